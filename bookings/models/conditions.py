"""The conditions of a booking's transitions. transitions.py says which needs which."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bookings.core.states import CancellationStatus, CaseKind, DesiredState, State
from travelagent.suppliers.protocols import Status

if TYPE_CHECKING:
    from bookings.models.booking import Booking


def all_of(*conditions: Callable[["Booking"], bool]) -> list[Any]:
    """django-fsm types a condition as taking any model, which none of these does."""
    return list(conditions)


def request_is_complete(booking: "Booking") -> bool:
    return booking.dialogue.question is None and booking.request.destination is not None


def has_fresh_quote(booking: "Booking") -> bool:
    return booking.quote is not None and not booking.quote.is_consented


def is_consented(booking: "Booking") -> bool:
    return booking.quote is not None and booking.quote.is_consented


def needs_approval(booking: "Booking") -> bool:
    return booking.quote is not None and booking.quote.needs_approval


def is_approved_if_needed(booking: "Booking") -> bool:
    return booking.quote is not None and (not needs_approval(booking) or booking.quote.is_approved)


def is_repriced(booking: "Booking") -> bool:
    return all(part.priced_at for part in booking.trip_parts())


def holds_everything_quoted(booking: "Booking") -> bool:
    quote, parts = booking.quote, booking.trip_parts()
    expected = len(quote.lines) + len(quote.keeps) if quote else None
    return len(parts) == expected and all(part.is_secured for part in parts)


def has_queued_flight(booking: "Booking") -> bool:
    return any(part.status is Status.QUEUED for part in booking.trip_parts())


def nothing_in_doubt(booking: "Booking") -> bool:
    return not any(reservation.is_in_doubt for reservation in booking.all_reservations())


def nothing_left(booking: "Booking") -> bool:
    return not any(reservation.is_left_over for reservation in booking.all_reservations())


def no_part_left(booking: "Booking") -> bool:
    """The card may still hold a penalty, or wait for its refund."""
    return not any(part.is_left_over and part.offer for part in booking.all_reservations())


def cancellation_is_agreed(booking: "Booking") -> bool:
    """With none open, the latest is being resumed."""
    asked = booking.cancellation or booking.agreed_cancellations().last()
    return asked is not None and asked.status == CancellationStatus.AGREED


def keeps_a_part(booking: "Booking") -> bool:
    parts = (part for part in booking.all_reservations() if part.offer)
    kept = (part for part in parts if part.desired_state != DesiredState.CANCEL)
    return any(part.desired_state == DesiredState.KEEP or part.is_live for part in kept)


def nothing_kept(booking: "Booking") -> bool:
    return not booking.quote_keeps


def nothing_wanted_stands(booking: "Booking") -> bool:
    """Parts that are to be cancelled do not count: the saga undoes them in any state."""
    left = (part for part in booking.all_reservations() if part.is_left_over)
    return not any(part.desired_state == DesiredState.KEEP for part in left)


def no_rollback_is_cut_short(booking: "Booking") -> bool:
    return booking.state != State.ROLLING_BACK or nothing_left(booking)


def has_open_case(booking: "Booking") -> bool:
    """Only Cases about a reservation count. Others can close without anything being resolved."""
    return any(case.reservation_id and case.kind != CaseKind.REQUEST for case in booking.open_cases)
