"""Maps Amadeus's errors to outcomes."""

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
from travelagent.suppliers.http import LONGEST_WAIT, Reply
from travelagent.suppliers.outcomes import Recovery, Refused, Unknown
from travelagent.suppliers.reading import error_body

NOT_FOUND = "1797"
INVALID_DATA = "4926"
TICKETING_FAILED = "9112"
QUOTA_SPENT = "38195"

_FAILED = Rule(Unknown, Recovery.LOOK_UP, "Amadeus failed, and may have acted first.")
_PAYMENT_REFUSED = Rule(Refused, Recovery.PERSON, "The form of payment was not accepted.")

CODES = {
    "37200": Rule(Refused, Recovery.REPRICE, "The price has changed."),
    "34651": Rule(Refused, Recovery.REPLACE_OFFER, "The airline gave no seat."),
    "34107": Rule(Refused, Recovery.SEARCH_AGAIN, "The fare no longer applies."),
    "38034": Rule(Refused, Recovery.REPRICE, "A service in the offer is not available."),
    TICKETING_FAILED: Rule(Refused, Recovery.PERSON, "Amadeus refused the ticketing."),
    NOT_FOUND: Rule(Refused, Recovery.PERSON, "Amadeus has no such order."),
    "38196": Rule(Refused, Recovery.PERSON, "The host does not serve this API."),
    **dict.fromkeys(("1304", "34733"), _PAYMENT_REFUSED),
    **dict.fromkeys(("425", "477", "572", "2668", "2781", INVALID_DATA, "10661", "32171"), INVALID),
    **dict.fromkeys(("38187", "38190", "38191", "38192"), UNAUTHORIZED),
    **dict.fromkeys(("38194", QUOTA_SPENT), RATE_LIMITED),
    **dict.fromkeys(("141", "36870", "38189"), _FAILED),
    # Amadeus documents the rest for hotels. Its codes mean the same in all its APIs.
    **dict.fromkeys(
        ("36801", "38420"), Rule(Refused, Recovery.SEARCH_AGAIN, "The offer is stale.")
    ),
    **dict.fromkeys(("1146", "1427", "3682", "8517"), _PAYMENT_REFUSED),
    **dict.fromkeys(("21934", "38660"), _FAILED),
}


def check(reply: Reply, *, writing: bool) -> None:
    succeeded = 200 <= reply.status < 300
    if succeeded and b'"errors"' not in reply.content:
        return
    body = error_body(reply)
    # An order that comes with errors still exists, and the caller needs its id.
    if succeeded and (body.get("data") or not body.get("errors")):
        return
    rules = [(_rule(reply.status, issue, writing=writing), issue) for issue in _issues(body)]
    # If any one error has an unknown outcome, so does the whole reply.
    rule, issue = max(rules, key=lambda pair: pair[0].outcome is Unknown)
    code, source = token(issue.get("code")), issue.get("source")
    field = (source.get("pointer") or source.get("parameter")) if isinstance(source, dict) else None
    wait = LONGEST_WAIT if code == QUOTA_SPENT else reply.retry_after
    raise rule.error(
        code or f"http_{reply.status}",
        evidence(reply.status, field=field, request=reply.headers.get("ama-request-id")),
        wait if rule is RATE_LIMITED else None,
    )


def _rule(status: int, issue: dict[str, Any], *, writing: bool) -> Rule:
    listed = CODES.get(token(issue.get("code")))
    # Whatever its code, a server error does not prove that nothing happened.
    trusted = status < 500 or listed is _FAILED
    return choose_rule(status, listed if trusted else None, writing=writing)


def _issues(body: dict[str, Any]) -> list[dict[str, Any]]:
    """The token endpoint has no list: its body is the one error."""
    listed = body.get("errors")
    if not (listed and isinstance(listed, list)):
        return [body]
    return [issue if isinstance(issue, dict) else {} for issue in listed]
