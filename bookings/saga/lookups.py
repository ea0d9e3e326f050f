"""Asks the supplier what became of a write."""

from copy import copy
from datetime import datetime, timedelta
from functools import partial

from django.utils import timezone

from bookings.core import timing
from bookings.core.products import PURCHASES
from bookings.core.states import DesiredState, StepStatus
from bookings.decisions.doubt import (
    LOOKS_BEFORE_HANDING_OVER,
    WATCH,
    Finding,
    judge_look,
    next_watch,
)
from bookings.decisions.escalations import BOOKED
from bookings.engine.jobs import Continue, Job
from bookings.engine.unit_of_work import audit
from bookings.models import Booking, Reservation, Step
from bookings.providers import gateway
from bookings.saga import writes
from travelagent.suppliers.outcomes import Done, Outcome, Recovery, Refused
from travelagent.suppliers.protocols import PAYMENT_FAILED, Doubt, Record

Answer = Outcome[Record | None]

NUDGE_RETRY = timedelta(minutes=5)
"""How long to wait if the read that a webhook asked for fails."""
NUDGE_RETRY_IF_REFUSED = timedelta(hours=1)


def look_up(booking: Booking, step: Step, *, quiet: bool) -> Job[Answer] | Continue:
    if step.doubt == Doubt.PERSON and step.status == StepStatus.IN_DOUBT:
        step.handed_over, step.look_at = True, None
        return Continue()
    return Job(
        call=partial(
            gateway.call,
            step.reservation.supplier,
            lambda adapter: adapter.look_up(step.write),
            urgent=step.operation not in PURCHASES,
        ),
        record=partial(_record, step.pk, timezone.now()),
        quiet=quiet,
    )


def reread(reservation: Reservation, *, quiet: bool) -> Job[Answer]:
    known, step = reservation.record, next(reversed(reservation.attempts), None)
    identifier = reservation.reread or (known.id if known else "")
    # Amadeus forgets a cancelled order, so its adapter needs our last record to read the answer.
    ours = step.write.replace(target=known) if step and known and known.id == identifier else None
    return Job(
        call=partial(
            gateway.call,
            reservation.supplier,
            lambda adapter: adapter.look_up(ours) if ours else adapter.retrieve(identifier),
            urgent=True,
        ),
        record=partial(_record_reread, copy(reservation), identifier),
        quiet=quiet,
    )


def _record_reread(asked: Reservation, identifier: str, booking: Booking, answer: Answer) -> None:
    """`asked` is a copy from when the read began. A request made since then needs another read."""
    reservation = booking.reservation(asked.pk)
    known, before = reservation.record, reservation.news
    routine = reservation.is_secured and not (asked.reread or asked.nudged_at)
    if asked.nudged_at and reservation.nudged_at == asked.nudged_at:
        reservation.nudged_at = _next_nudge(reservation, answer)
    if reservation.reread == asked.reread:
        reservation.reread = ""
    reservation.read_at, record = timezone.now(), None
    if isinstance(answer, Done):
        reservation.seen_at = reservation.read_at
        record = answer.value or _vanished(reservation, identifier)
    if record is None:
        result = "nothing was found" if isinstance(answer, Done) else f"no answer ({answer.code})"
    elif not _belongs_to(reservation, record):
        result = "it is another reservation's"
    else:
        result = str(record.status)
        writes.learn(booking, reservation, record)
    if reservation.news != before and _is_accepted_part_of(booking, reservation):
        # The desk accepted an earlier change, not this one.
        reservation.desired_state = DesiredState.KEEP
    if routine and reservation.record == known:
        return  # A poll that finds nothing new is no event.
    summary = f"Read {identifier} from {reservation.supplier}: {result}"
    audit(
        booking,
        "record.read",
        summary,
        reservation=reservation.pk,
        reference=identifier,
        result=result,
        supplier=reservation.supplier,
        record=reservation.record.to_json() if reservation.record else None,
    )


def _next_nudge(reservation: Reservation, answer: Answer) -> datetime | None:
    """When to retry a webhook's read. It is retried until it is answered or the trip ends."""
    now, offer = timezone.now(), reservation.offer
    if isinstance(answer, Done) or not offer or offer.last_day < (now - timedelta(days=1)).date():
        return None
    return now + (NUDGE_RETRY_IF_REFUSED if isinstance(answer, Refused) else NUDGE_RETRY)


def _vanished(reservation: Reservation, identifier: str) -> Record | None:
    """A flight or room that its supplier no longer shows may be paid for, but is not confirmed."""
    known = reservation.record
    gone = known and known.id == identifier and reservation.offer and reservation.is_live
    return known.replace(segment_statuses=()) if known and gone else None


def _is_accepted_part_of(booking: Booking, reservation: Reservation) -> bool:
    quote = booking.change.quote_before if booking.change else booking.quote
    if quote is None or booking.state not in BOOKED:
        return False
    quoted = reservation.quote_id == quote.pk or reservation.pk in quote.keeps
    # The room of a change that failed replaces nothing.
    replacing = (
        reservation.replaces is not None
        and reservation.replaces.desired_state == DesiredState.CANCEL
    )
    accepted = reservation.desired_state == DesiredState.ACCEPTED and reservation.offer is not None
    return accepted and (quoted or replacing) and reservation.agreed is None


def _belongs_to(reservation: Reservation, record: Record) -> bool:
    """A reference that a person typed may be anyone's."""
    if reservation.record:
        return record.id == reservation.record.id
    if record.our_reference or not reservation.is_watched_for:  # Our PNRs all have the remark.
        return record.our_reference == reservation.our_reference
    return record.amount == reservation.amount


def give_up_for_lost(booking: Booking, step: Step) -> None:
    step.code, step.recovery = step.code or "no_reply", Recovery.LOOK_UP
    step.retry_at = writes.retry_time(step)
    step.look_at = None if step.doubt == Doubt.PERSON else next_watch(step.sent_at, timezone.now())
    writes.settle(booking, step, StepStatus.ABSENT)


def _record(step_id: int, asked_at: datetime, booking: Booking, answer: Answer) -> None:
    step = booking.step(step_id)
    finding = judge_look(step.write, answer, asked_at=asked_at, lands_by=_wait_until(step))
    step.looks += 1
    audit(
        booking,
        "write.looked_up",
        f"Looked up {step.operation}: {finding}",
        **writes.describe(step),
        finding=finding,
        failure=None if isinstance(answer, Done) else answer.code,
    )
    if isinstance(answer, Done) and answer.value:
        writes.adopt(booking, step, answer.value)
    if step.status not in (StepStatus.IN_DOUBT, StepStatus.ABSENT):
        step.look_at = None
    elif step.status == StepStatus.ABSENT:
        still_recent = asked_at - step.sent_at < WATCH
        step.look_at = next_watch(step.sent_at, timezone.now()) if still_recent else None
    elif finding is Finding.FAILED:
        step.code, step.recovery = PAYMENT_FAILED, Recovery.PERSON
        writes.settle(booking, step, StepStatus.REFUSED)
    elif finding is Finding.ABSENT and step.doubt != Doubt.ASK_IF_ABSENT:
        give_up_for_lost(booking, step)
    else:
        step.handed_over |= finding is Finding.ABSENT
        _look_again(step, asked_at)


def _wait_until(step: Step) -> datetime:
    """When a write may be judged absent. An urgent undo need not wait, as it is safe to repeat."""
    urgent = step.undo_by and step.undo_by < step.lands_by + timing.landing_window()
    return step.sent_at if urgent and step.operation not in PURCHASES else step.lands_by


def _look_again(step: Step, asked_at: datetime) -> None:
    now = timezone.now()
    overdue = asked_at >= step.sent_at + 2 * timing.landing_window()
    step.handed_over |= overdue and step.looks >= LOOKS_BEFORE_HANDING_OVER
    if step.handed_over:
        step.look_at = next_watch(step.sent_at, now)
    else:
        step.look_at = now + timing.backoff(step.looks)
    if asked_at < step.lands_by:
        step.look_at = min(step.look_at, step.lands_by)
