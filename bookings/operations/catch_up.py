"""Brings one restored booking in line with what its suppliers hold.

Whatever was said or decided after the backup is lost: a stop, a rejection, a choice to keep half a
trip. So nothing more is bought on an old consent, and no ticket or room is undone without a person.
"""

import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from bookings.core import timing
from bookings.core.products import COMPENSATIONS, PRODUCTS, PURCHASES
from bookings.core.states import BUYING, DesiredState, Kind, State, StepStatus
from bookings.decisions.doubt import took_effect
from bookings.decisions.snapshot import BOUGHT
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import add_step, audit, transition
from bookings.models import Booking, BookingFailure, Reservation, Step
from bookings.providers import gateway
from bookings.saga import endings, writes
from travelagent.suppliers.outcomes import Done, Recovery
from travelagent.suppliers.protocols import Doubt, Operation, Record, Status, Write

RESTORED = "restored_from_backup"
FAILURE = BookingFailure(
    code=RESTORED,
    recovery=Recovery.DECLINE,
    detail="This service was restored from a backup while your order was under way.",
)


@dataclass(frozen=True)
class Findings:
    listed: Mapping[tuple[str, str], Sequence[Record]]
    """By supplier and our reference."""
    reread: Mapping[int, tuple[Job[Any], Done[Record | None]]]
    """By reservation."""
    listing: Collection[str]
    """The suppliers whose records could be listed."""

    def is_certain_of(self, reservation: Reservation) -> bool:
        holder = _holder(reservation)
        is_over = holder.record is not None and not holder.is_live
        return is_over or holder.pk in self.reread or holder.supplier in self.listing

    def record_for(self, reservation: Reservation) -> Record | None:
        if reservation.is_exchange:
            read = self.reread.get(_holder(reservation).pk)
            return read[1].value if read else None
        found = self.listed.get((reservation.supplier, reservation.our_reference), ())
        return max(found, key=lambda record: record.status.live, default=None)


def learn(booking: Booking, findings: Findings) -> bool:
    """Apply the suppliers' records to the booking. Return whether anything changed."""
    before = [reservation.record for reservation in booking.all_reservations()]
    for reservation in [part for part in booking.all_reservations() if part.record is None]:
        if record := findings.record_for(reservation):
            _adopt(booking, reservation, record)
    for reservation in booking.all_reservations():
        if reservation.is_live and reservation.pk in findings.reread:
            job, answer = findings.reread[reservation.pk]
            job.record(booking, answer)
    return before != [reservation.record for reservation in booking.all_reservations()]


def stop_buying(booking: Booking, findings: Findings) -> None:
    """Hand an unfinished purchase to a person, or roll it back. A complete one may confirm."""
    for step in booking.all_steps():
        may_be_resent = step.doubt in (Doubt.REPLAY, Doubt.LOOK_UP)
        if step.status == StepStatus.IN_DOUBT and step.operation in PURCHASES and may_be_resent:
            step.doubt = Doubt.LOOK_UP_ONLY
    if booking.failure or booking.state not in (*BUYING, State.CHANGING, State.INCOMPLETE):
        return
    attempt = booking.present_attempt()
    missing = [part for part in attempt if part.offer and part.status not in BOUGHT]
    unknown = [part for part in missing if not findings.is_certain_of(part)]
    # The card comes first, so without it nothing else was ordered.
    never_began = any(part.kind == Kind.PAYMENT and not part.record for part in attempt)
    if unknown and not never_began:
        for reservation in unknown:
            _hand_over(booking, reservation)
    elif missing:
        booking.failure = FAILURE
        endings.give_up_attempt(booking)
        if booking.state != State.CHANGING:
            transition(booking, booking.roll_back)


def withdraw_from_approval(booking: Booking) -> None:
    """The approver may have rejected it after the backup, so a time-out must not approve it."""
    if booking.change:
        endings.drop_change(booking)
    elif booking.quote_keeps:
        booking.failure = FAILURE
        transition(booking, booking.roll_back)
    else:
        transition(booking, booking.offer)


def spare_what_is_bought(booking: Booking) -> None:
    """Record pending cancellations as refused, so that a Case asks a person to decide."""
    for reservation in booking.all_reservations():
        if reservation.desired_state != DesiredState.CANCEL or reservation.agreed:
            continue
        if reservation.status in BOUGHT and reservation.offer and not reservation.is_in_doubt:
            step = _presume(
                booking, reservation, _write(reservation, PRODUCTS[reservation.kind].undo)
            )
            step.recovery, step.detail = Recovery.PERSON, "Not sent: the traveler may rely on it."
            writes.settle(booking, step, StepStatus.REFUSED)


def _adopt(booking: Booking, reservation: Reservation, record: Record) -> None:
    write = _write(reservation, _purchase(reservation, holding=record.status is Status.HELD))
    if reservation.is_exchange and not took_effect(write, record):
        return
    step = reservation.step_in_doubt
    writes.adopt(booking, step or _presume(booking, reservation, write), record)
    _skip_price_check(reservation)


def _hand_over(booking: Booking, reservation: Reservation) -> None:
    offer = reservation.offer
    holding = bool(offer and offer.holdable and not offer.extras and not reservation.record)
    step = reservation.step_in_doubt or _presume(
        booking, reservation, _write(reservation, _purchase(reservation, holding=holding))
    )
    step.handed_over, step.look_at = True, None
    _skip_price_check(reservation)


def _skip_price_check(reservation: Reservation) -> None:
    """The price was checked before the order, and the order has used up the offer."""
    reservation.priced_at = reservation.priced_at or timezone.now()


def _purchase(reservation: Reservation, *, holding: bool) -> Operation:
    if reservation.offer is None:
        return Operation.AUTHORIZE
    product = PRODUCTS[reservation.kind]
    if reservation.is_exchange and product.exchange:
        return product.exchange
    can_hold = gateway.supplier(reservation.supplier).capabilities.hold
    return product.hold if holding and can_hold and product.hold else product.buy


def _holder(reservation: Reservation) -> Reservation:
    """The reservation that has the order. A change to a ticket has none until it is made."""
    pending = reservation.is_exchange and reservation.record is None
    return reservation.replaces if pending and reservation.replaces else reservation


def _write(reservation: Reservation, operation: Operation) -> Write:
    """A Write that is never sent. Look-ups use it to find the supplier's record."""
    traveler, quote = reservation.traveler, reservation.quote
    return Write(
        operation=operation,
        key=str(uuid.uuid4()),
        reference=reservation.our_reference,
        booking=str(reservation.booking_id),
        created_at=quote.created_at if quote else reservation.due_at,
        amount=reservation.amount,
        offer=reservation.offer,
        passengers=(traveler.as_passenger(),) if traveler and operation in PURCHASES else (),
        target=_holder(reservation).record,
    )


def _presume(booking: Booking, reservation: Reservation, write: Write) -> Step:
    """Add a Step for a write that may have been sent after the backup was made."""
    now = timezone.now()
    needs_person = gateway.supplier(reservation.supplier).doubt(write) is Doubt.PERSON
    step = Step(
        reservation=reservation,
        operation=write.operation,
        compensation=COMPENSATIONS.get(write.operation, ""),
        key=write.key,
        write=write,
        doubt=Doubt.PERSON if needs_person else Doubt.LOOK_UP_ONLY,
        code=RESTORED,
        sends=0,
        sent_at=reservation.due_at,
        lands_by=now + timing.landing_window(),
        look_at=now,
    )
    add_step(booking, step)
    summary = f"After a restore, {write.operation} is written down without being sent"
    audit(booking, "write.presumed", summary, **writes.describe(step))
    return step
