"""Maps LiteAPI's errors to outcomes. The HTTP status says little: 5000 comes as a 400."""

from typing import Any

from travelagent.suppliers.errors import (
    INVALID,
    RATE_LIMITED,
    UNAUTHORIZED,
    Rule,
    choose_rule,
    evidence,
    token,
)
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.reading import error_body

STALE = Rule(Refused, Recovery.SEARCH_AGAIN, "The rate is out of date.")

CODES = {
    "204": Rule(Refused, Recovery.PERSON, "LiteAPI has no such booking."),
    "304": Rule(Refused, Recovery.PERSON, "The cancellation was not processed.", look_first=True),
    "400": INVALID,
    "401": UNAUTHORIZED,
    "2001": Rule(Refused, Recovery.DROP_OFFER, "Nothing is available."),
    "2010": Rule(Unknown, Recovery.LOOK_UP, "The booking is not confirmed.", look_first=True),
    "2013": Rule(Refused, Recovery.DROP_OFFER, "The booking failed.", look_first=True),
    "2014": Rule(Unknown, Recovery.LOOK_UP, "The booking is incomplete.", look_first=True),
    "4000": INVALID,
    "4002": INVALID,  # But STALE when it is the offer or prebook id that is not accepted.
    "4005": Rule(Unknown, Recovery.LOOK_UP, "The reference is already in use.", look_first=True),
    "4010": STALE,
    "4016": Rule(NotSent, Recovery.WAIT, "The hotel did not confirm the rate in time."),
    "4040": STALE,
    "5000": Rule(Unknown, Recovery.LOOK_UP, "LiteAPI or its payment failed."),
}

FOUND_NOTHING = ("204", "2001")
"""The codes for no such booking, and for no availability."""


def check(reply: Reply, *, writing: bool) -> None:
    # Checking the bytes first avoids parsing a large search reply twice.
    error = error_body(reply, "error") if b'"error"' in reply.content else {}
    # 204 and 304 are failures here, and HTTP lets neither carry the body that the spec gives it.
    bodiless = reply.status in (204, 304)
    if 200 <= reply.status < 300 and not bodiless and not error:
        return
    code = str(reply.status) if bodiless else token(error.get("code"))
    # The spec says what 204 and 304 mean for a cancellation, but not for a booking.
    undocumented = bodiless and writing and reply.method != "PUT"
    listed = None if undocumented else _listed(reply.status, code, error)
    rule = choose_rule(reply.status, listed, writing=writing)
    raise rule.error(
        code or f"http_{reply.status}",
        evidence(reply.status),
        reply.retry_after if rule is RATE_LIMITED else None,
    )


def _listed(status: int, code: str, error: dict[str, Any]) -> Rule | None:
    description = str(error.get("description", ""))
    if code == "4002" and description.startswith(("invalid offerId", "invalid prebookId")):
        return STALE
    rule = CODES.get(code)
    return rule if rule and (status < 500 or rule.outcome is Unknown) else None
