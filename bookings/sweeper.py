"""Wakes whatever is due, so that a lost message or a dead worker costs only time."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from bookings.guard import wake
from bookings.models import Booking, Notice

BATCH = 500
REDELIVERY = timedelta(seconds=3)
"""How long a woken booking may wait in the queue before it is woken again."""


def sweep() -> None:
    for booking_id in take_due():
        wake("bookings.tasks.advance", str(booking_id))
    if Notice.objects.filter(due_at__lte=timezone.now()).exists():
        wake("bookings.tasks.deliver_mail")


def take_due() -> list[UUID]:
    now = timezone.now()
    due = Booking.objects.filter(next_run_at__lte=now).order_by("next_run_at")
    if not due.exists():
        return []
    with transaction.atomic():
        unlocked = due.select_for_update(skip_locked=True, no_key=True)
        ids = list(unlocked.values_list("pk", flat=True)[:BATCH])
        Booking.objects.filter(pk__in=ids).update(next_run_at=now + REDELIVERY)
    return ids
