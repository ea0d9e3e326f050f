"""The outcomes of a call to a supplier. Adapters return these and never raise."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Generic, TypeVar

T = TypeVar("T")


class CutShort(list[T]):
    """Search results that reached a limit on their number, so that others may be on sale."""


class Recovery(StrEnum):
    """What to do about an error. Each adapter maps its supplier's codes to these."""

    SEARCH_AGAIN = "search_again"
    """The offer is too old or used up; a new search may have the same thing."""
    DROP_OFFER = "drop_offer"
    """The offer cannot be sold. Show others, and never this one again."""
    REPLACE_OFFER = "replace_offer"
    """The airline gave no seat, so its other offers are stale too. Drop it and search again."""
    AWAIT_SEATS = "await_seats"
    """The airline has not answered for a segment yet. Ask again, and then replace the offer."""
    REPRICE = "reprice"
    REFRESH_TOKEN = "refresh_token"
    WAIT = "wait"
    LOOK_UP = "look_up"
    DECLINE = "decline"
    """A final no that leaves nothing to repair, such as a declined card."""
    PERSON = "person"


@dataclass(frozen=True)
class Done(Generic[T]):
    value: T


@dataclass(frozen=True)
class Refused:
    """The supplier said no, and nothing changed on its side. Asking again will not help."""

    code: str
    recovery: Recovery
    detail: str = ""


@dataclass(frozen=True)
class NotSent:
    """The supplier certainly did not act, and the same call may succeed later."""

    code: str
    recovery: Recovery = Recovery.WAIT
    detail: str = ""
    retry_after: timedelta | None = None
    """Set when the supplier's rate limit was hit. Every worker then waits this long."""


@dataclass(frozen=True)
class Unknown:
    """The supplier may have acted, or may still: a time-out, a new error, an unreadable reply."""

    code: str
    detail: str = ""
    pending_for: timedelta | None = None
    """Set when the supplier accepted the request and may take this long to finish it."""
    recovery: Recovery = Recovery.LOOK_UP


Failure = Refused | NotSent | Unknown
Outcome = Done[T] | Failure
