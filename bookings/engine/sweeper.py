"""Wakes whatever is due, so that a lost message or a dead worker costs only time."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from redis import RedisError

from bookings.engine.queues import ADVANCE, queue_for
from bookings.engine.unit_of_work import wake
from bookings.models import Booking

BATCH = 500
REDELIVERY = timedelta(seconds=3)
"""How long a woken booking may wait in the queue before it is woken again."""
LONGEST_MEASURED_WAIT = timedelta(days=1)
MOST_MEASURED = 5000


class Due(NamedTuple):
    state: str
    since: datetime


def sweep() -> None:
    for booking_id, due in take_due().items():
        # Remember when it fell due: `take_due` moved next_run_at, which would hide a stuck queue.
        with suppress(RedisError):
            cache.add(_waiting(booking_id), due.since, LONGEST_MEASURED_WAIT.total_seconds())
        wake(ADVANCE, str(booking_id), queue=queue_for(due.state))


def take_due() -> dict[UUID, Due]:
    now = timezone.now()
    due = Booking.objects.filter(next_run_at__lte=now).order_by("next_run_at")
    if not due.exists():
        return {}
    with transaction.atomic():
        unlocked = due.select_for_update(skip_locked=True, no_key=True)
        rows = unlocked.values_list("pk", "state", "next_run_at")[:BATCH]
        taken = {pk: Due(state, since or now) for pk, state, since in rows}
        Booking.objects.filter(pk__in=taken).update(next_run_at=now + REDELIVERY)
    return taken


def stop_waiting(booking_id: str) -> None:
    with suppress(RedisError):
        cache.delete(_waiting(booking_id))


def longest_waiting_since() -> datetime | None:
    """When the booking fell due that has waited longest for a worker."""
    soon = Booking.objects.filter(next_run_at__lte=timezone.now() + REDELIVERY)
    due = dict(soon.order_by("next_run_at").values_list("pk", "next_run_at")[:MOST_MEASURED])
    moments = list(due.values())
    with suppress(RedisError):
        moments += cache.get_many(map(_waiting, due)).values()
    return min(filter(None, moments), default=None)


def _waiting(booking_id: UUID | str) -> str:
    return f"waiting:{booking_id}"
