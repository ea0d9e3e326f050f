"""Why an attempt to book or to change was given up, as the traveler is told it."""

from enum import StrEnum, auto

from bookings.core.states import Kind
from bookings.models import Booking, Reservation
from bookings.models.booking import BookingFailure
from travelagent.suppliers.outcomes import Recovery


class Cause(StrEnum):
    """Each is worded by a template of its name, in replies/KIND/why or else in replies/why."""

    STOPPED = auto()
    EXPLAINED = auto()
    """The failure brings its own sentence."""
    TERMS_ENDED = auto()
    OVERTAKEN = auto()
    TICKET_DISRUPTED = auto()
    POLICY_CHANGED = auto()
    NAME_CHANGED = auto()
    AUTHENTICATION_REQUIRED = auto()
    NOT_TICKETED = auto()
    SEATS_RETIMED = auto()
    EXTRA_GONE = auto()
    REPRICED = auto()
    DECLINED = auto()
    UNCONFIRMED = auto()
    SOLD_OUT = auto()
    UNANSWERED = auto()
    REFUSED = auto()


NAMED_BY_CODE = (
    *(Cause.TERMS_ENDED, Cause.OVERTAKEN, Cause.TICKET_DISRUPTED, Cause.POLICY_CHANGED),
    *(Cause.NAME_CHANGED, Cause.AUTHENTICATION_REQUIRED, Cause.NOT_TICKETED, Cause.SEATS_RETIMED),
    Cause.EXTRA_GONE,
)
BY_RECOVERY = {
    Recovery.REPRICE: Cause.REPRICED,
    Recovery.REPLACE_OFFER: Cause.UNCONFIRMED,
    Recovery.AWAIT_SEATS: Cause.UNCONFIRMED,
    Recovery.DROP_OFFER: Cause.SOLD_OUT,
    Recovery.SEARCH_AGAIN: Cause.SOLD_OUT,
    Recovery.WAIT: Cause.UNANSWERED,
    Recovery.LOOK_UP: Cause.UNANSWERED,
}


def cause_templates(failure: BookingFailure, failed: Reservation | None) -> list[str]:
    """Those that may word it, the most particular first."""
    cause = _cause_of(failure, failed)
    of_its_kind = [f"replies/{failed.kind}/why/{cause}.txt"] if failed else []
    return [*of_its_kind, f"replies/why/{cause}.txt", f"replies/why/{Cause.REFUSED}.txt"]


def card_was_refused(booking: Booking) -> bool:
    """Any other option would be charged to the same card, so none is worth offering."""
    failure = booking.failure
    if failure is None or failure.reservation is None:
        return False
    is_final = failure.recovery in (Recovery.DECLINE, Recovery.PERSON)
    return is_final and booking.reservation(failure.reservation).kind == Kind.PAYMENT


def _cause_of(failure: BookingFailure, failed: Reservation | None) -> Cause:
    if failure.code == Cause.STOPPED:
        return Cause.STOPPED
    if failure.detail:
        return Cause.EXPLAINED
    if failure.code in NAMED_BY_CODE:
        return Cause(failure.code)
    if failed and failed.kind == Kind.PAYMENT and failure.recovery is not Recovery.REPRICE:
        return Cause.DECLINED if failure.recovery is Recovery.DECLINE else Cause.REFUSED
    return BY_RECOVERY.get(failure.recovery, Cause.REFUSED)
