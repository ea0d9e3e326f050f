"""Marks the record that an event names, so that the saga reads it again."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from bookings.engine.unit_of_work import audit, locked, request_work
from bookings.models import Reservation, WebhookEvent

KEPT_FOR = timedelta(days=30)
"""An event that came again after this would cost one needless read."""
TICK = timedelta(microseconds=1)


@transaction.atomic
def receive(supplier: str, *, event_id: str, event_type: str, record_id: str | None) -> None:
    now = timezone.now()
    _, is_new = WebhookEvent.objects.get_or_create(supplier=supplier, event_id=event_id)
    if not (is_new and record_id):
        return
    named = Reservation.objects.filter(supplier=supplier, record_id=record_id)
    # An unknown record is left to reconciliation, which reports it as an orphan.
    for booking_id in set(named.values_list("booking", flat=True)):
        with locked(booking_id) as booking:
            live = [part for part in named.filter(booking=booking) if part.is_live]
            for part in live:
                # A read in progress clears the timestamp it saw, so a new event must change it.
                part.nudged_at = min(part.nudged_at, now) - TICK if part.nudged_at else now
            if live:
                summary = f"{supplier.capitalize()} sent word of {record_id}, which is read again"
                audit(booking, "record.nudged", summary, event=event_id, type=event_type)
                request_work(booking)


def forget_old_events() -> None:
    WebhookEvent.objects.filter(received_at__lt=timezone.now() - KEPT_FOR).delete()
