"""The only way to change a booking: lock it, move it, audit it and save it, in one transaction."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from kombu.exceptions import OperationalError

from audit.log import record
from bookings.engine.queues import ADVANCE, Queue, queue_of
from bookings.models import Booking
from travelagent.accounts.models import User
from travelagent.celery import app

logger = logging.getLogger(__name__)

before_commit = Signal()
"""Sent as the last act of every transaction that holds a booking. The proofs crash here."""


@contextmanager
def locked(booking_id: UUID) -> Iterator[Booking]:
    """Lock order: the booking first, then its searches, then its audit chain."""
    with transaction.atomic():
        # no_key: rows that merely refer to the booking need not wait for it.
        booking = Booking.objects.select_for_update(no_key=True).get(pk=booking_id)
        yield booking
        booking.version += 1
        booking.save(force_update=True)
        before_commit.send(Booking, booking=booking)


def transition(booking: Booking, method: Callable[[], None], *, actor: User | None = None) -> None:
    """Run one of the locked booking's transitions. Raises if its conditions do not hold."""
    before = booking.state
    method()
    if booking.state != before:
        change: dict[str, Any] = {"from": before, "to": booking.state}
        audit(booking, "state.changed", f"From {before} to {booking.state}", actor=actor, **change)


def audit(
    booking: Booking, event: str, summary: str, /, *, actor: User | None = None, **payload: Any
) -> None:
    record(booking.chain, event, {"summary": summary, **payload}, actor=actor)


def request_work(booking: Booking) -> None:
    booking.busy = True
    mark_due(booking)


def mark_due(booking: Booking) -> None:
    """Mark the locked booking as due, and wake a worker of its queue once that is committed."""
    booking.next_run_at = timezone.now()
    wake_after_commit(ADVANCE, str(booking.pk), queue=queue_of(booking))


def wake_after_commit(task: str, *args: str, queue: Queue = Queue.CONVERSATION) -> None:
    transaction.on_commit(partial(wake, task, *args, queue=queue), robust=True)


def wake(task: str, *args: str, queue: Queue = Queue.CONVERSATION) -> None:
    """The work is already in the database, so a message that is lost costs only time."""
    try:
        app.send_task(task, args, queue=queue.value, retry=False, ignore_result=True)
    except OperationalError:
        logger.warning("The broker is unreachable; %s is left to the sweeper.", task)


def audit_decision(
    booking: Booking, node: str, summary: str, *, given: Any, rule: str, verdict: Any, **more: Any
) -> None:
    """Record what one of the agent's nodes decided, from which input and by which rule."""
    audit(booking, f"node.{node}", summary, input=given, rule=rule, verdict=verdict, **more)
