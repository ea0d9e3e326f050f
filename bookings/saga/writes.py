"""Makes one supplier write: commit the intent, send it, record what came of it."""

import uuid
from datetime import datetime
from functools import partial
from typing import Any

from django.utils import timezone

from bookings.core import timing
from bookings.core.states import DesiredState, StepStatus
from bookings.decisions.actions import Send, verdict_of
from bookings.decisions.doubt import took_effect
from bookings.decisions.ordering import COMPENSATIONS
from bookings.decisions.retries import PURCHASES
from bookings.decisions.snapshot import Snapshot
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import audit
from bookings.models import Booking, CompanyCard, Consent, Reservation, Step
from bookings.providers import gateway
from bookings.saga import price_check
from bookings.saga.exchanges import landed_change, take_over
from bookings.saga.records import update_record
from bookings.saga.snapshots import unfinished_refund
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
    job = dispatch(step)
    audit(
        booking,
        "write.intended",
        f"About to send {step.operation} for {send.amount} to {reservation.supplier}",
        **describe(step),
        undone_by=step.compensation or None,
        input=grounds(basis, decided_at),
        verdict=verdict_of(send),
    )
    return job


def grounds(snapshot: Snapshot, decided_at: datetime) -> dict[str, Any]:
    """All that a replay needs in order to decide again."""
    return {"snapshot": snapshot.to_json(), "now": decided_at.isoformat()}


def _write(reservation: Reservation, send: Send, key: uuid.UUID) -> Write:
    agreed = reservation.agreed
    acted_on = reservation.replaces if send.operation is Operation.CHANGE_FLIGHT else reservation
    return Write(
        operation=send.operation,
        key=str(key),
        reference=reservation.our_reference,
        booking=str(reservation.booking_id),
        created_at=timezone.now(),
        amount=send.amount,
        credit=agreed.credit if agreed and agreed.credit else None,
        offer=reservation.offer,
        passengers=_passengers(reservation) if send.operation in PURCHASES else (),
        card=CompanyCard.current() if send.operation is Operation.AUTHORIZE else None,
        target=acted_on.record if acted_on else None,
    )


def _passengers(reservation: Reservation) -> tuple[Passenger, ...]:
    """Under the name that was confirmed, even if the profile is edited between two writes."""
    if reservation.traveler is None:
        return ()
    passenger = reservation.traveler.as_passenger()
    names = Consent.objects.get(quote=reservation.quote_id).ticket_names
    if name := names.get(reservation.traveler.pk):
        passenger = passenger.replace(given_name=name.given, family_name=name.family)
    return (passenger,)


def replay(booking: Booking, step: Step) -> Job[Any]:
    summary = f"About to resend {step.operation} under the same key"
    audit(booking, "write.replayed", summary, **describe(step))
    if traveler := step.reservation.traveler:  # A stored Write has no documents.
        passengers = (
            passenger.replace(documents=traveler.documents) for passenger in step.write.passengers
        )
        step.write = step.write.replace(passengers=tuple(passengers))
    return dispatch(step)


def dispatch(step: Step) -> Job[Any]:
    now = timezone.now()
    lease_ends = now + timing.lease()
    step.sends += 1
    step.sent_at, step.look_at, step.lands_by = now, lease_ends, now + timing.landing_window()
    step.save()
    return Job(
        call=partial(_send, step.reservation.supplier, step.write, lease_ends),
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
    step = Step.objects.select_related("reservation").get(pk=step_id)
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
        ask_to_reread(step.reservation, target.id)
    settle(booking, step, StepStatus.REFUSED)


def _leave_in_doubt(booking: Booking, step: Step, outcome: NotSent | Unknown) -> None:
    now = timezone.now()
    if isinstance(outcome, Unknown) and outcome.pending_for:
        step.lands_by = max(step.lands_by, now + outcome.pending_for)
    step.look_at = now if step.doubt == Doubt.PERSON else now + timing.backoff(1)
    step.save()
    summary = f"The outcome of {step.operation} is unknown ({step.code}), so it is looked up"
    audit(booking, "write.in_doubt", summary, **describe(step))


def settle(booking: Booking, step: Step, status: StepStatus) -> None:
    if step.status == status:
        return
    step.status, step.handed_over = status, False
    if status is not StepStatus.ABSENT:
        step.look_at = None
    step.save()
    if status is StepStatus.DONE and step.write.target:
        # It has had the effect that earlier attempts were watched for, and none can have it again.
        earlier = step.reservation.steps.filter(operation=step.operation, status=StepStatus.ABSENT)
        earlier.update(look_at=None)
    summary = f"{step}{f' ({step.code})' if step.code and status is not StepStatus.DONE else ''}"
    audit(booking, "write.settled", summary, **describe(step))


def adopt(booking: Booking, step: Step, record: Record) -> None:
    """Take the supplier's record as the truth about the Step, and about its reservation."""
    if step.status != StepStatus.DONE and _notice_change(booking, record):
        step.refresh_from_db(fields=["reservation", "status", "look_at", "handed_over"])
    reservation, known = step.reservation, step.reservation.record
    if reservation.is_exchange and known is None:
        return  # The order is still another reservation's.
    if known and known.id != record.id:
        # An attempt that was given up for lost landed beside the one that replaced it.
        twins = booking.reservations.filter(our_reference=reservation.our_reference)
        step.reservation = next(
            (each for each in twins if is_record_of(each, record)), None
        ) or booking.reservations.create(
            traveler=reservation.traveler,
            kind=reservation.kind,
            supplier=reservation.supplier,
            our_reference=reservation.our_reference,
            desired_state=DesiredState.CANCEL,
            amount=reservation.amount,
            offer=reservation.offer,
        )
        step.save(update_fields=["reservation"])
    # A stalled worker's answer must not undo what a later read said of the seats.
    old_news = step.status == StepStatus.DONE and known and known.status is record.status
    if not (old_news and step.reservation == reservation):
        update_record(step.reservation, record)
    step.undo_by = record.free_until or step.undo_by
    if took_effect(step.write, record):
        settle(booking, step, StepStatus.DONE)


def learn(booking: Booking, reservation: Reservation, record: Record) -> None:
    """Take up a record that was read for its own sake."""
    if step := reservation.steps.filter(status=StepStatus.IN_DOUBT).first():
        adopt(booking, step, record)
    elif not _notice_change(booking, record) and (
        reservation.record or not reservation.is_exchange
    ):
        update_record(reservation, record)


def _notice_change(booking: Booking, record: Record) -> bool:
    """Any sight of an order may be the first of a change, and must not pass for the airline's."""
    if landed := landed_change(booking, record):
        step, holder = landed
        take_over(booking, step.reservation, holder)
        update_record(step.reservation, record)
        settle(booking, step, StepStatus.DONE)
    return landed is not None


def is_record_of(reservation: Reservation, record: Record) -> bool:
    known = reservation.record
    return known is not None and known.id == record.id and known.status is not Status.EXCHANGED


def ask_to_reread(reservation: Reservation, identifier: str) -> None:
    reservation.reread = identifier
    reservation.save(update_fields=["reread"])


def retry_time(step: Step, *, at_least: NotSent | None = None) -> datetime:
    """Back off, but leave room for more attempts before an undo starts to cost money."""
    now = timezone.now()
    wait = timing.backoff(step.reservation.steps.filter(operation=step.operation).count())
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
