"""Finishes a change or a cancellation, whether or not it succeeded."""

from django.utils.translation import gettext_lazy as _

from bookings.core.products import PURCHASES
from bookings.core.states import CancellationStatus, ChangeStatus, DesiredState, State, StepStatus
from bookings.engine.unit_of_work import audit, transition
from bookings.models import Booking, Reservation
from bookings.models.booking import CANCELLED
from bookings.models.conditions import keeps_a_part, no_part_left
from bookings.saga import outcomes
from bookings.saga.snapshots import agreed_parts, is_called_off
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Status


def drop_change(booking: Booking, *, made: bool = False) -> None:
    """Close the change, and restore the quote that the booking had before it."""
    if change := booking.change:
        booking.quote, booking.change = change.quote_before, None
        change.move_to(ChangeStatus.CLOSED)
        summary = "The change is made" if made else "The change is not made"
        audit(booking, "change.closed", summary, change=change.pk, made=made)


def drop_cancellation(booking: Booking) -> None:
    if cancellation := booking.cancellation:
        booking.cancellation = None
        summary = "The cancellation has ended"
        if cancellation.status != CancellationStatus.AGREED:
            cancellation.status, summary = CancellationStatus.WITHDRAWN, "Nothing is cancelled"
            cancellation.save(update_fields=["status"])
        audit(booking, "cancellation.closed", summary, digest=cancellation.digest)


def finish_change(booking: Booking) -> None:
    change = booking.change
    assert change is not None
    new = next(part for part in booking.quoted_parts() if part.replaces_id)
    changed = new.desired_state != DesiredState.CANCEL
    if not changed:
        change.part.agreed = None
    elif len(booking.party) == 1 and not new.is_exchange:
        dates = change.request.model_dump(include={"check_in", "check_out", "stay_follows_flights"})
        booking.dialogue = booking.dialogue.replace(request=booking.request.replace(**dates))
    drop_change(booking, made=changed)
    transition(booking, booking.stand)
    topic = "changed" if changed else "not_changed"
    outcomes.tell_amendment(booking, topic, _("changed") if changed else _("not changed"))
    booking.failure = None


def begin_cancelling(booking: Booking, *, by: User | None = None) -> None:
    """Hand the parts that were just given up to the saga."""
    wanted = booking.trip_parts()
    # What a supplier has cancelled already must not keep an emptied trip confirmed.
    if not any(part.is_live for part in wanted):
        for part in wanted:
            part.desired_state = DesiredState.CANCEL
    if booking.state != State.CONFIRMED:
        booking.failure = CANCELLED
    booking.listings.update(current=False)
    transition(booking, booking.cancel, actor=by)


def call_off_cancellation(booking: Booking) -> None:
    """Parts that were already cancelled stay cancelled. The others get a new quote."""
    parts = agreed_parts(booking, booking.all_reservations())
    standing = [part for part in parts if part.is_live and not part.is_in_doubt]
    for part in standing:
        if parts[part] != DesiredState.CANCEL and part.status is not Status.HELD:
            part.desired_state, part.agreed = parts[part], None
    ids = [part.pk for part in standing]
    audit(booking, "cancellation.called_off", "What still stands is quoted again", parts=ids)
    booking.cancellation = booking.cancellations.create(parts=ids)


def finish_cancellation(booking: Booking) -> None:
    called_off = is_called_off(booking)
    if not called_off:
        drop_cancellation(booking)
    parts = agreed_parts(booking, booking.all_reservations())
    stuck = any(part.is_live or part.is_in_doubt for part in parts)
    # Calling off can bring back a trip that the travel desk already had.
    if booking.trip_parts() or (booking.failure is None and keeps_a_part(booking)):
        booking.failure = None
        transition(booking, booking.stand)
    elif not no_part_left(booking):
        booking.failure = CANCELLED
        transition(booking, booking.hand_over)
    else:
        booking.failure = CANCELLED
        transition(
            booking, booking.stay_settled if keeps_a_part(booking) else booking.finish_cancellation
        )
    subject = _("not all cancelled") if stuck or called_off else _("cancellation")
    outcomes.tell_amendment(booking, "cancelled", subject, stuck=stuck, called_off=called_off)


def give_up(part: Reservation) -> None:
    part.desired_state = DesiredState.CANCEL
    excuse_earlier_undos(part)


def excuse_earlier_undos(part: Reservation) -> None:
    """Stop counting earlier undos against the retry limit: they were sent on other terms."""
    for step in part.attempts:
        if step.operation not in PURCHASES and step.status != StepStatus.IN_DOUBT:
            step.excused = True
