"""Finishes a change or a cancellation, whether or not it succeeded."""

from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.core.products import PURCHASES
from bookings.core.states import CancellationStatus, ChangeStatus, DesiredState, State, StepStatus
from bookings.engine.unit_of_work import audit, transition
from bookings.models import Booking, Reservation
from bookings.models.booking import CANCELLED
from bookings.models.conditions import keeps_a_part, no_part_left
from bookings.saga import outcomes, stranded
from bookings.saga.snapshots import accepted_parts, agreed_parts, is_called_off
from bookings.shopping import searches
from bookings.summary.outline import follow_parts
from bookings.summary.trip import TripSummary
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Status

change_made = Signal()
"""Sent with the `booking`, the `quote`, and the `travelers` whose part of it was bought."""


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


def give_up_attempt(booking: Booking, *, failed: Reservation | None = None) -> None:
    """On a booked trip, a traveler who has all their new parts keeps them, and pays for them."""
    attempt = booking.present_attempt()
    served = set()
    for traveler in {part.traveler_id for part in attempt if part.offer and part.amends}:
        theirs = [part for part in attempt if part.traveler_id == traveler]
        is_whole = failed not in theirs and all(part.is_secured for part in theirs)
        if is_whole or any(part.is_exchange and part.record for part in theirs):
            served |= {traveler, None}
    for part in attempt:
        if booking.state != State.CHANGING or part.traveler_id not in served:
            part.desired_state = DesiredState.CANCEL


def finish_change(booking: Booking) -> None:
    quote, rescue, failure = booking.quote, booking.rescue, booking.failure
    assert quote is not None
    assert quote.amendment is not None
    amendment, new = quote.amendment, booking.quoted_parts()
    served = {part.traveler_id for part in new if part.desired_state != DesiredState.CANCEL}
    served |= set() if failure else {*amendment.travelers}
    for release in amendment.releases:
        if (old := booking.reservation(release.reservation)).desired_state != DesiredState.CANCEL:
            old.agreed = None
    for ticket in accepted_parts(booking):
        if ticket.traveler_id in served:
            ticket.accepted_at = timezone.now()
    if failure and failure.reservation:  # Its price or its seats may no longer be as listed.
        searches.stop_sharing(booking.reservation(failure.reservation).search_id or 0)
    drop_change(booking, made=bool(served))
    transition(booking, booking.stand)
    travelers = [person for person in booking.party if person.pk in served]
    if travelers == booking.party and not all(part.is_exchange for part in new):
        request = follow_parts(booking.request, TripSummary(booking).timeline_of(booking.traveler))
        booking.dialogue = booking.dialogue.replace(request=request)
    troubled = {problem.part.traveler_id for problem in TripSummary(booking).problems}
    if rescue and troubled.intersection(amendment.travelers):
        stranded.call_the_desk(booking)
    elif not troubled:
        stranded.stand_the_desk_down(booking)
    topic, subject = ("changed", _("changed")) if served else ("not_changed", _("not changed"))
    in_part = any(part.desired_state == DesiredState.CANCEL for part in new)
    outcomes.tell_amendment(booking, topic, subject, in_part=in_part)
    change_made.send(Booking, booking=booking, quote=quote, travelers=travelers)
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
