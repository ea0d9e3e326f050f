"""Rules that map a supplier's errors to outcomes, and the exception that carries a failure."""

import re
from dataclasses import dataclass
from datetime import timedelta

from travelagent.suppliers.outcomes import Failure, NotSent, Recovery, Refused, Unknown


class CallError(Exception):
    """Ends an adapter's method early. It never leaves the adapter."""

    def __init__(self, failure: Failure, *, look_first: bool = False) -> None:
        super().__init__(failure.code)
        self.failure = failure
        self.look_first = look_first


@dataclass(frozen=True)
class Rule:
    """The outcome and the recovery for one of a supplier's errors."""

    outcome: type[Failure]
    recovery: Recovery
    meaning: str
    """Our own words. A supplier's message can quote a name, a card or a key."""
    look_first: bool = False
    """The write may have taken effect. The rule applies only if a look-up shows that it has not."""

    def error(
        self, code: str, evidence: str = "", retry_after: timedelta | None = None
    ) -> CallError:
        detail = f"{self.meaning} ({evidence})" if evidence else self.meaning
        failure: Failure
        if self.outcome is NotSent:
            failure = NotSent(code, self.recovery, detail, retry_after)
        else:
            failure = self.outcome(code=code, recovery=self.recovery, detail=detail)
        return CallError(failure, look_first=self.look_first)


RATE_LIMITED = Rule(NotSent, Recovery.WAIT, "The rate limit was reached.")
UNAUTHORIZED = Rule(NotSent, Recovery.REFRESH_TOKEN, "The credentials were not accepted.")
INVALID = Rule(Refused, Recovery.PERSON, "The request was rejected.")
UNRECOGNISED = Rule(Unknown, Recovery.LOOK_UP, "The error does not say what happened.")


def choose_rule(status: int, listed: Rule | None, *, writing: bool) -> Rule:
    """The rule for an error reply, given what the supplier's table has for it."""
    if status == 429:
        return RATE_LIMITED
    if status == 401:
        return UNAUTHORIZED
    if listed:
        return listed
    final = 400 <= status < 500 and status not in (408, 409)
    return INVALID if final and not writing else UNRECOGNISED


def token(value: object) -> str:
    """A code, field name or request id from a reply. Empty if it looks like free text."""
    text = str(value) if isinstance(value, str | int) else ""
    return text if re.fullmatch(r"[\w./\[\]-]{1,64}", text, re.ASCII) else ""


def evidence(status: int, *, field: object = None, request: object = None) -> str:
    """The details that a supplier's support desk will ask for."""
    parts = {"HTTP": status, "field": field, "request": request}
    return ", ".join(f"{name} {token(value)}" for name, value in parts.items() if token(value))
