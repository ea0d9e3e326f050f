"""The only way to change a booking: load it, change it in memory, and commit it as a whole.

The booking, its reservations and their steps are read once. Code changes those objects and does
not save them. The unit of work ends by writing the rows that changed, then its audit events.
Every commit raises the booking's version, so a worker can keep the objects from one supplier call
to the next, for as long as nobody else has written.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from kombu.exceptions import OperationalError

from audit.log import batch, record
from bookings.engine.access import is_desk_agent
from bookings.engine.queues import ADVANCE, Queue, queue_of
from bookings.models import Booking, Case, Message, Reservation, Step
from bookings.models.tracking import TrackedModel, loaded_rows
from travelagent import row_writes
from travelagent.accounts.models import User
from travelagent.celery import app
from travelagent.compiled_queries import compiled_once

logger = logging.getLogger(__name__)

before_commit = Signal()
"""Sent as the last act of every transaction that holds a booking. The proofs crash here."""


@contextmanager
def locked(booking_id: UUID, **lease: Any) -> Iterator[Booking]:
    """Lock order: the booking first, then its searches, then its audit chain.

    The fields of a `lease` are written with the lock, unless the booking is leased already.
    """
    with transaction.atomic():
        # The update takes the lock. Only a later statement sees all that its last holder wrote.
        row, version = Booking.objects.filter(pk=booking_id), F("version") + 1
        if not (lease and row.filter(lease_until=None).update(version=version, **lease)):
            row.update(version=version)
        with _working_on(_load(UUID(str(booking_id)))) as booking:
            yield booking


@contextmanager
def locked_for(user: User, booking_id: UUID) -> Iterator[Booking]:
    """For what a person does to a trip. The travel desk's doings are put down to its agent."""
    with locked(booking_id) as booking:
        if is_desk_agent(user, booking):
            audit(
                booking,
                "desk.acted",
                "The travel desk did what follows for the traveler",
                actor=user,
            )
        yield booking


@contextmanager
def resumed(booking: Booking, version: int, **fields: Any) -> Iterator[Booking]:
    """Lock a booking that was committed at `version`, without reading it again if that holds.

    The check also writes `fields`. If the version does not hold, a fresh booking is yielded.
    """
    fields["version"] = version + 1
    with transaction.atomic():
        # After a rollback, the object is ahead of its row and cannot be used again.
        # Nor can one with a change, which leads to searches that other bookings share.
        is_reusable = booking.version == version and not booking.change_id
        if is_reusable and row_writes.update(booking, fields, version=version):
            vars(booking).update(fields)
            booking.mark_stored(fields)
            unit = _working_on(booking)
        else:
            unit = locked(booking.pk)
        with unit as current:
            yield current


def add_step(booking: Booking, step: Step) -> None:
    """Insert it now, since events name it by its id, in one statement with the changed steps."""
    changed = [known for known in booking.all_steps() if known.changed_fields()]
    fields = {name for known in changed for name in known.changed_fields()}
    row_writes.insert([*changed, step], key="key", fields=fields)
    for written in (*changed, step):
        written.mark_stored()
    step.reservation.attempts.append(step)
    step.join_unit_of_work()


@compiled_once
def _with_flags(booking_id: UUID) -> QuerySet[Any]:
    """Each flag saves a query for what the booking does not have."""
    outer = OuterRef("pk")
    bookings = Booking.objects.select_related("traveler", "quote__consent")
    return bookings.filter(pk=booking_id).annotate(  # type: ignore[no-redef]
        has_unread_messages=Exists(Message.objects.filter(booking=outer, unread=True)),
        has_open_cases=Exists(Case.objects.filter(booking=outer, closed_at=None)),
        has_companions=Exists(Booking.companions.through.objects.filter(booking=outer)),
        has_reservations=Exists(Reservation.objects.filter(booking=outer)),
        has_steps=Exists(Step.objects.filter(reservation__booking=outer)),
    )


@compiled_once
def _reservations_of(booking_id: UUID) -> QuerySet[Reservation]:
    return Reservation.objects.filter(booking=booking_id)


def _load(booking_id: UUID) -> Booking:
    if not (found := _with_flags(booking_id)):
        raise Booking.DoesNotExist(f"There is no booking {booking_id}.")
    (booking,) = found
    if not booking.has_open_cases:
        booking.open_cases = []
    if not booking.has_companions:
        booking.party = [booking.traveler]
    if not booking.has_steps:
        booking.begin_with(_reservations_of(booking_id) if booking.has_reservations else [])
    return cast(Booking, booking)


@contextmanager
def _working_on(booking: Booking) -> Iterator[Booking]:
    rows: list[TrackedModel] = [booking, *booking.all_reservations(), *booking.all_steps()]
    token = loaded_rows.set(rows)
    try:
        with row_writes.combining(), batch(booking.chain):
            yield booking
            for model in (Booking, Reservation, Step):
                _write_changes([row for row in rows if type(row) is model])
    finally:
        loaded_rows.reset(token)
    before_commit.send(Booking, booking=booking)


def _write_changes(rows: list[TrackedModel]) -> None:
    changes = {
        row: {name: row.serializable_value(name) for name in fields}
        for row in rows
        if (fields := row.changed_fields())
    }
    if changes:
        row_writes.update_soon(changes)
    for row, values in changes.items():
        row.mark_stored(values)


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
