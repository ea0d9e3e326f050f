"""Advances one booking: claim, call, record, until there is nothing to do but wait."""

import logging
import time
import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from bookings.approvals import workflow
from bookings.cases.lifecycle import close_stall, report_stall
from bookings.conversation import route, search
from bookings.core import timing
from bookings.core.states import CancellationStatus, ChangeStatus, State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.queues import WorkerScope
from bookings.engine.unit_of_work import locked, mark_due, resumed
from bookings.models import Booking
from bookings.models.booking import CHOOSING
from bookings.quotes import revision
from bookings.saga import outcomes, runner
from bookings.servicing import cancellation, change
from bookings.servicing.rescue import search as rescue
from bookings.servicing.rescue import watch
from travelagent.database import return_connection
from travelagent.outbound import deadlines

logger = logging.getLogger(__name__)

MAX_MOVES = 50
"""Between two calls. Far above any real path, so reaching it means a loop."""
MAX_WORKER_FAILURES = 6
RECORD_PAUSES = (0, 0.5, 1, 2, 4, 8, 15)
"""Seconds. A worker that holds a supplier's answer waits out a database restart."""
ENDLESS = WorkerScope()
RECORDING_SECONDS = 0.5
"""The end of a lease that is kept for recording what came of its call."""
LEASE_SLACK = timedelta(seconds=RECORDING_SECONDS / 2)
"""A lease that was taken this recently is not worth a second write."""


@dataclass(frozen=True)
class Claim:
    """A job, with the booking as it was committed when its lease was taken."""

    booking: Booking
    version: int
    lease_id: uuid.UUID
    job: Job[Any]
    scope: WorkerScope
    deadline: float
    """The `time.monotonic` value at which its calls are cut off, however late they began."""


def advance(booking_id: uuid.UUID, scope: WorkerScope = ENDLESS) -> None:
    """Safe to run at any time, any number of times, and beside other workers."""
    held = None
    try:
        held = claim(booking_id, scope)
        while held:
            return_connection()
            with deadlines.within(held.deadline - time.monotonic()):
                result = held.job.call()
            held = _record_patiently(held, result)
    except (Booking.DoesNotExist, InterfaceError, OperationalError) as error:
        logger.warning("Booking %s cannot be advanced now: %s", booking_id, error)
    except Exception:
        logger.exception("A worker failed on booking %s.", booking_id)
        _back_off(booking_id, held)


def claim(booking_id: uuid.UUID, scope: WorkerScope = ENDLESS) -> Claim | None:
    lease = _new_lease(timing.lease())
    with locked(booking_id, **lease) as booking:
        if booking.lease_id == lease["lease_id"] or booking.lease_until is None:
            return _claim_next(booking, scope, renewed=True)
        if booking.lease_until > timezone.now():
            booking.next_run_at = booking.lease_until
            return None
        _count_failure(booking)
        return _claim_next(booking, scope)


def record(held: Claim, result: Any) -> Claim | None:
    """Record a result and claim the next job, in one commit."""
    # Most turns end with another call, so the version check takes the next lease as it goes.
    with resumed(held.booking, held.version, **_new_lease(timing.lease())) as booking:
        renewed = booking is held.booking
        if renewed or booking.lease_id == held.lease_id:
            held.job.record(booking, result)
            _forget_failures(booking)
            return _claim_next(booking, held.scope, renewed=renewed)
        if not held.job.record_late:
            return None
        held.job.record(booking, result)
        # Whoever took the lease over will see this. If they have finished, carry on from here.
        return None if booking.lease_id else _claim_next(booking, held.scope)


def _record_patiently(held: Claim, result: Any) -> Claim | None:
    pauses = list(RECORD_PAUSES)
    while True:
        try:
            return record(held, result)
        except (InterfaceError, OperationalError):
            if not pauses:
                raise
            connection.close()
            time.sleep(pauses.pop(0))
        except Exception:
            # The fault may lie in what comes next, and must not take a supplier's answer with it.
            if held.job.record_late:
                with locked(held.booking.pk) as booking:
                    held.job.record(booking, result)
            raise


def _claim_next(booking: Booking, scope: WorkerScope, *, renewed: bool = False) -> Claim | None:
    for _ in range(MAX_MOVES):
        # Before deciding, since a write that is decided on is already in doubt.
        if not scope.covers(booking):
            booking.lease_id = booking.lease_until = None
            mark_due(booking)
            return None
        match _next(booking):
            case Continue():
                continue
            case Sleep(until, busy):
                _forget_failures(booking)
                booking.lease_id = booking.lease_until = None
                booking.next_run_at, booking.busy = until, busy
                return None
            case Job() as job:
                return _lease(booking, job, scope, renewed=renewed)
    raise RuntimeError(f"Booking {booking.pk} went round in circles in state {booking.state}.")


def _lease(booking: Booking, job: Job[Any], scope: WorkerScope, *, renewed: bool) -> Claim:
    lease, taken_until = _new_lease(job.lease), booking.lease_until
    if not (renewed and taken_until and abs(lease["lease_until"] - taken_until) < LEASE_SLACK):
        vars(booking).update(lease)
    booking.busy = not job.quiet or booking.is_asking_suppliers
    assert booking.lease_id is not None
    deadline = time.monotonic() + job.lease.total_seconds() - RECORDING_SECONDS
    return Claim(booking, booking.version, booking.lease_id, job, scope, deadline)


def _new_lease(length: timedelta) -> dict[str, Any]:
    until = timezone.now() + length
    return {"lease_id": uuid.uuid4(), "lease_until": until, "next_run_at": until}


def _next(booking: Booking) -> Next:
    """The traveler's words come first, then what is owed to suppliers, then the rest."""
    has_words = booking.has_unread_messages or booking.pending_reply
    work = (route.next_step(booking) if has_words else None) or runner.next_step(booking)
    if not isinstance(work, Sleep) or work.busy:
        return work
    if watch.follow_problems(booking):
        return Continue()
    if not (held_until := watch.news_is_held_until(booking)):
        outcomes.tell_news(booking)
    timers = (work.until, held_until, watch.next_look(booking))
    work = Sleep(min(filter(None, timers), default=None))
    if booking.state == State.SEARCHING:
        return search.next_step(booking)
    if booking.cancellation and booking.cancellation.status == CancellationStatus.ASKING_SUPPLIERS:
        return cancellation.next_step(booking, booking.cancellation)
    if booking.change and booking.change.status == ChangeStatus.SEARCHING:
        step = (rescue.next_step if booking.rescue else change.next_step)(booking, booking.change)
        if isinstance(step, Sleep) and step.until and held_until:
            return Sleep(min(step.until, held_until), step.busy)
        return step
    if booking.awaits_approval:
        return workflow.next_step(booking, not_after=work.until)
    return revision.next_step(booking, work) if booking.state in CHOOSING else work


def _back_off(booking_id: uuid.UUID, held: Claim | None) -> None:
    with locked(booking_id) as booking:
        if held and booking.lease_id == held.lease_id:
            booking.lease_id = booking.lease_until = None
        _count_failure(booking)
        if booking.worker_failures >= MAX_WORKER_FAILURES // 2:
            route.set_aside(booking)
        booking.next_run_at = timezone.now() + timing.backoff(booking.worker_failures)
        booking.busy = booking.busy and booking.worker_failures < MAX_WORKER_FAILURES


def _count_failure(booking: Booking) -> None:
    if booking.worker_failures < MAX_WORKER_FAILURES:
        booking.worker_failures += 1
        if booking.worker_failures == MAX_WORKER_FAILURES:
            report_stall(booking)


def _forget_failures(booking: Booking) -> None:
    if booking.worker_failures == MAX_WORKER_FAILURES:
        close_stall(booking)
    booking.worker_failures = 0
