"""Makes one supplier write: commit the intent, send it, record what came of it."""

import uuid
from datetime import datetime
from functools import partial
from typing import Any

from django.utils import timezone

from bookings.core import timing
from bookings.core.products import COMPENSATIONS, PRODUCTS, PURCHASES
from bookings.core.states import DesiredState, StepStatus
from bookings.decisions.actions import Send, verdict_of
from bookings.decisions.doubt import took_effect
from bookings.decisions.snapshot import Snapshot
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import add_step, audit
from bookings.models import Booking, CompanyCard, Reservation, Step
from bookings.models.speech import remark_for
from bookings.providers import gateway
from bookings.saga import price_check
from bookings.saga.exchanges import landed_change, take_over
from bookings.saga.records import update_record
from bookings.saga.snapshots import unfinished_refund
from travelagent.domain.money import Money
from travelagent.domain.people import Passenger
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Doubt, Operation, Record, Status, Write


def begin(
    booking: Booking, reservation: Reservation, send: Send, basis: Snapshot, decided_at: datetime
) -> Job[Any]:
    """The Step, and its compensation, are committed with the claim: before anything is sent."""
    key, agreed, record = uuid.uuid4(), reservation.agreed, reservation.record
    again = unfinished_refund(reservation)
    write = again if again and again.amount == send.amount else _write(reservation, send, key)
    step = Step(
        reservation=reservation,
        operation=send.operation,
        compensation=COMPENSATIONS.get(send.operation, ""),
        key=key,
        write=write,
        doubt=gateway.supplier(reservation.supplier).doubt(write),
        undo_by=agreed.valid_until if agreed else record.free_until if record else None,
        sends=0,
    )
    _mark_sent(step)
    add_step(booking, step)
    audit(
        booking,
        "write.intended",
        f"About to send {step.operation} for {send.amount} to {reservation.supplier}",
        **describe(step),
        undone_by=step.compensation or None,
        input=grounds(basis, decided_at),
        verdict=verdict_of(send),
    )
    return _job(step)


def grounds(snapshot: Snapshot, decided_at: datetime) -> dict[str, Any]:
    """All that a replay needs in order to decide again."""
    return {"snapshot": snapshot.to_json(), "now": decided_at.isoformat()}


def _write(reservation: Reservation, send: Send, key: uuid.UUID) -> Write:
    exchanging = reservation.is_exchange and send.operation in PURCHASES
    acted_on = reservation.replaces if exchanging else reservation
    passengers = _passengers(reservation) if send.operation in PURCHASES else ()
    return Write(
        operation=send.operation,
        key=str(key),
        reference=reservation.our_reference,
        booking=str(reservation.booking_id),
        created_at=timezone.now(),
        amount=send.amount,
        credit=_credit_due(reservation),
        offer=reservation.offer,
        passengers=passengers,
        programmes=_programmes(reservation, passengers),
        remark=_remark(reservation) if send.operation in PURCHASES else "",
        card=CompanyCard.current() if send.operation is Operation.AUTHORIZE else None,
        target=acted_on.record if acted_on else None,
    )


def _credit_due(reservation: Reservation) -> Money | None:
    """What a cancellation must give as credit. In a rollback, that is all that a credit paid."""
    if reservation.agreed:
        return reservation.agreed.all_credit or None
    return reservation.record.paid_by_credit if reservation.record else None


def _programmes(reservation: Reservation, passengers: tuple[Passenger, ...]) -> tuple[str, ...]:
    if not (passengers and reservation.offer):
        return ()
    product, supplier = PRODUCTS[reservation.kind], gateway.supplier(reservation.supplier)
    return product.programmes_sent(passengers[0].documents, reservation.offer, supplier)


def _remark(reservation: Reservation) -> str:
    text = remark_for(reservation.kind, reservation.booking.remarks)
    return text if gateway.supplier(reservation.supplier).capabilities.takes_remark(text) else ""


def _passengers(reservation: Reservation) -> tuple[Passenger, ...]:
    """Under the name that was confirmed, even if the profile is edited between two writes."""
    if reservation.traveler is None:
        return ()
    passenger = reservation.traveler.as_passenger()
    quote = reservation.booking.quote
    names = quote.consent.ticket_names if quote else {}
    if name := names.get(reservation.traveler.pk):
        passenger = passenger.replace(given_name=name.given, family_name=name.family)
    return (passenger,)


def replay(booking: Booking, step: Step) -> Job[Any]:
    summary = f"About to resend {step.operation} under the same key"
    audit(booking, "write.replayed", summary, **describe(step))
    booking.reload_party()
    if traveler := step.reservation.traveler:  # A stored Write has no documents.
        documents = traveler.documents
        passengers = (passenger.replace(documents=documents) for passenger in step.write.passengers)
        step.write = step.write.replace(passengers=tuple(passengers))
        # Either send may be the one that lands, so only what both carry is known to be sent.
        carried = _programmes(step.reservation, step.write.passengers)
        both = tuple(code for code in step.write.programmes if code in carried)
        step.write = step.write.replace(programmes=both)
    _mark_sent(step)
    return _job(step)


def _mark_sent(step: Step) -> None:
    now = timezone.now()
    step.sends += 1
    step.sent_at, step.lands_by = now, now + timing.landing_window()
    step.look_at = now + timing.lease()


def _job(step: Step) -> Job[Any]:
    return Job(
        call=partial(_send, step.reservation.supplier, step.write, step.sent_at + timing.lease()),
        record=partial(_record, step.pk),
        record_late=True,
    )


def _send(supplier: str, write: Write, lease_ends: datetime) -> Outcome[Record]:
    # This narrows the race with whoever took over. It is no fence: late writes are watched for.
    if timezone.now() >= lease_ends:
        return NotSent("lease_lapsed", detail="The worker stalled before it could send.")
    urgent = write.operation not in PURCHASES
    return gateway.call(supplier, lambda adapter: adapter.send(write), urgent=urgent)


def _record(step_id: int, booking: Booking, outcome: Outcome[Record]) -> None:
    step = booking.step(step_id)
    if isinstance(outcome, Done):
        adopt(booking, step, outcome.value)
        outcome = Unknown("pending", "The supplier took the write and has not finished it.")
    if step.status != StepStatus.IN_DOUBT:
        return None
    step.code, step.recovery, step.detail = outcome.code[:100], outcome.recovery, outcome.detail
    if isinstance(outcome, Refused):
        return _refuse(booking, step)
    # A resend that was not sent says nothing about the send before it.
    if isinstance(outcome, NotSent) and step.sends == 1:
        step.retry_at = retry_time(step, at_least=outcome)
        return settle(booking, step, StepStatus.NOT_SENT)
    return _leave_in_doubt(booking, step, outcome)


def _refuse(booking: Booking, step: Step) -> None:
    target = step.write.target
    if step.reservation.record is None and step.recovery == Recovery.SEARCH_AGAIN:
        step.excused = price_check.mark_stale(step.reservation)
    elif target and step.operation not in PURCHASES:
        # Something is left standing, and what the traveler is told of it must be current.
        step.reservation.reread = target.id
    settle(booking, step, StepStatus.REFUSED)


def _leave_in_doubt(booking: Booking, step: Step, outcome: NotSent | Unknown) -> None:
    now = timezone.now()
    if isinstance(outcome, Unknown) and outcome.pending_for:
        step.lands_by = max(step.lands_by, now + outcome.pending_for)
    step.look_at = now if step.doubt == Doubt.PERSON else now + timing.backoff(1)
    summary = f"The outcome of {step.operation} is unknown ({step.code}), so it is looked up"
    audit(booking, "write.in_doubt", summary, **describe(step))


def settle(booking: Booking, step: Step, status: StepStatus) -> None:
    if step.status == status:
        return
    step.status, step.handed_over = status, False
    if status is not StepStatus.ABSENT:
        step.look_at = None
    if status is StepStatus.DONE and step.write.target:
        # Earlier lost attempts can no longer take effect, so stop watching for them.
        for earlier in step.reservation.attempts:
            if earlier.operation == step.operation and earlier.status == StepStatus.ABSENT:
                earlier.look_at = None
    summary = f"{step}{f' ({step.code})' if step.code and status is not StepStatus.DONE else ''}"
    audit(booking, "write.settled", summary, **describe(step))


def adopt(booking: Booking, step: Step, record: Record) -> None:
    """Take the supplier's record as the truth about the Step, and about its reservation."""
    if step.status != StepStatus.DONE:
        _notice_change(booking, record)
    reservation, known = step.reservation, step.reservation.record
    if reservation.is_exchange and known is None:
        return  # The order is still another reservation's.
    if known and known.id != record.id:
        # An attempt that was given up for lost landed beside the one that replaced it.
        _duplicate(booking, reservation, record).take_over(step)
    # A stalled worker's answer must not undo what a later read said of the seats.
    old_news = step.status == StepStatus.DONE and known and known.status is record.status
    if not (old_news and step.reservation == reservation):
        update_record(step.reservation, record)
    step.undo_by = record.free_until or step.undo_by
    if took_effect(step.write, record):
        settle(booking, step, StepStatus.DONE)


def _duplicate(booking: Booking, original: Reservation, record: Record) -> Reservation:
    """The reservation for a duplicate order, which nobody wants."""
    for duplicate in booking.all_reservations():
        if duplicate.our_reference == original.our_reference and is_record_of(duplicate, record):
            return duplicate
    return booking.add_reservation(
        traveler=original.traveler,
        kind=original.kind,
        supplier=original.supplier,
        our_reference=original.our_reference,
        desired_state=DesiredState.CANCEL,
        amount=original.amount,
        offer=original.offer,
    )


def learn(booking: Booking, reservation: Reservation, record: Record) -> None:
    """Apply a record that came from a reread, not from a write or its look-up."""
    if step := reservation.step_in_doubt:
        adopt(booking, step, record)
    elif not _notice_change(booking, record) and (
        reservation.record or not reservation.is_exchange
    ):
        update_record(reservation, record)


def _notice_change(booking: Booking, record: Record) -> bool:
    """Apply our own unanswered change if the record shows it, lest it pass for the airline's."""
    if landed := landed_change(booking, record):
        step, holder = landed
        take_over(booking, step.reservation, holder)
        update_record(step.reservation, record)
        settle(booking, step, StepStatus.DONE)
    return landed is not None


def is_record_of(reservation: Reservation, record: Record) -> bool:
    known = reservation.record
    return known is not None and known.id == record.id and known.status is not Status.EXCHANGED


def retry_time(step: Step, *, at_least: NotSent | None = None) -> datetime:
    """Back off, but leave room for more attempts before an undo starts to cost money."""
    now = timezone.now()
    tried = sum(attempt.operation == step.operation for attempt in step.reservation.attempts)
    wait = timing.backoff(tried)
    if step.operation not in PURCHASES and step.undo_by and step.undo_by > now:
        wait = min(wait, (step.undo_by - now) / 3)
    if at_least and at_least.retry_after:
        wait = max(wait, min(at_least.retry_after, timing.LONGEST_PAUSE))
    return now + wait


def describe(step: Step) -> dict[str, Any]:
    record = step.reservation.record
    return {
        "step": step.pk,
        "operation": step.operation,
        "supplier": step.reservation.supplier,
        "compensation": step.operation in COMPENSATIONS.values(),
        "status": step.status,
        "code": step.code or None,
        "reference": record.reference if record else None,
        "record": record.to_json() if record else None,
    }
