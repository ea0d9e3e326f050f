"""Maps Travelport's errors to outcomes. Most of them arrive inside a 200."""

from typing import Any

from travelagent.suppliers.errors import (
    INVALID,
    RATE_LIMITED,
    UNAUTHORIZED,
    CallError,
    Rule,
    choose_rule,
    evidence,
    token,
)
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.reading import UNREADABLE
from travelagent.suppliers.travelport import wire

NO_OFFERS = "1576"
NO_SUCH_RESERVATION = "4132"
NOT_PROCESSED = "Not Processed"

_EXPIRED = Rule(NotSent, Recovery.WAIT, "The workbench has expired.")
_CUT_OFF = Rule(Unknown, Recovery.LOOK_UP, "Travelport lost touch with its host or the airline.")

SPOILED_WORKBENCH = {
    **dict.fromkeys(("4100", "4367", "4434", "8506"), _EXPIRED),
    "4350": Rule(NotSent, Recovery.WAIT, "An earlier workbench is still open."),
}
"""Before a commit, these call for a new workbench."""

CODES = {
    **SPOILED_WORKBENCH,
    **dict.fromkeys(("2560", "2595", "2599"), _CUT_OFF),
    **dict.fromkeys(("1568", "1569", "1570", "2500"), UNAUTHORIZED),
    NO_OFFERS: Rule(Refused, Recovery.DROP_OFFER, "There are no offers."),
    NO_SUCH_RESERVATION: Rule(Refused, Recovery.PERSON, "Travelport has no such reservation."),
    "4012": Rule(Refused, Recovery.REPLACE_OFFER, "The airline gave no seat."),
    "4101": Rule(Refused, Recovery.SEARCH_AGAIN, "The search's results have expired."),
    "4188": Rule(NotSent, Recovery.WAIT, "The reservation cannot be read just now."),
    "4227": Rule(Refused, Recovery.PERSON, "The agency may not issue this airline's tickets."),
    "4357": Rule(Refused, Recovery.PERSON, "The form of payment is missing."),
    "9010": Rule(Refused, Recovery.DROP_OFFER, "There is no fare for these flights."),
}

SAME_AS = {
    "NO OFFERS FOUND": NO_OFFERS,
    "RECORD LOCATOR DOES NOT EXIST": NO_SUCH_RESERVATION,
    "BOOKING CLASS/PREFERENCE NOT AVAIL": "4012",
    "NO FARE FOUND": "9010",
}
"""Errors that are known only by how their message starts, and the code that means the same."""

UNAVAILABLE = Rule(NotSent, Recovery.WAIT, "Travelport is unavailable.")
GONE_AT_COMMIT = Rule(Unknown, Recovery.LOOK_UP, "The workbench was unusable at its commit.")
"""The workbench worked a moment earlier, and a successful commit would have ended it too."""


def check(reply: Reply, *, writing: bool) -> None:
    succeeded = 200 <= reply.status < 300
    if reply.status == 204:
        return
    try:
        body = wire.contents(reply)
        codes = _codes(body)
    except UNREADABLE:
        if succeeded:
            raise CallError(Unknown("unreadable", "The reply is not Travelport's.")) from None
        body, codes = {}, []
    if succeeded and not codes:
        return
    # A reply with a PNR or a stopped commit goes to the caller, whatever errors it also has.
    if writing and succeeded and (stopped(body) or wire.host_locator(body.get("Reservation"))):
        return
    rules = {code: _rule(reply.status, code, writing=writing) for code in codes or [""]}
    code = max(rules, key=lambda code: (writing and rules[code].outcome is Unknown, code in CODES))
    raise rules[code].error(
        code or f"http_{reply.status}",
        evidence(reply.status, request=body.get("transactionId")),
        reply.retry_after if rules[code] is RATE_LIMITED else None,
    )


def stopped(body: dict[str, Any]) -> bool:
    """Whether a two-step commit halted at a warning, having changed nothing."""
    halted = dict(body.get("Result") or {}).get("status") == NOT_PROCESSED
    return halted and "Reservation" in body and not any(code in CODES for code in _codes(body))


def _codes(body: dict[str, Any]) -> list[str]:
    return [_code(dict(error)) for error in dict(body.get("Result") or {}).get("Error") or ()]


def _code(problem: dict[str, Any]) -> str:
    code = token(problem.get("SourceCode"))
    message = str(problem.get("Message")).upper()
    alike = (same for start, same in SAME_AS.items() if message.startswith(start))
    return code if code in CODES else next(alike, code)


def _rule(status: int, code: str, *, writing: bool) -> Rule:
    listed = CODES.get(code) if status < 500 else None
    if writing and code in SPOILED_WORKBENCH:
        listed = GONE_AT_COMMIT
    elif status == 400 and not code:
        # The gateway's own refusal, of a request that never reached the host.
        listed = INVALID
    elif status == 503 and not writing:
        listed = UNAVAILABLE
    return choose_rule(status, listed, writing=writing)
