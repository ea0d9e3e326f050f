"""Closes the requests that were never booked, and that nobody has come back to."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django_fsm import can_proceed

from bookings.engine.unit_of_work import locked, transition
from bookings.messaging.replies import say
from bookings.models import Booking, Case, Message
from bookings.models.transitions import PLANNING


def is_draft() -> Q:
    """One with an open Case may hold something at a supplier, so it is more than a draft."""
    open_cases = Case.objects.filter(booking=OuterRef("pk"), closed_at=None)
    return Q(~Exists(open_cases), state__in=PLANNING)


def has_expired() -> Q:
    """Of a draft. One with a timer running is still watched for a late order, and stays."""
    if settings.DRAFT_DAYS <= 0:
        return Q(pk=None)
    cutoff = timezone.now() - timedelta(settings.DRAFT_DAYS)
    recent = Message.objects.filter(booking=OuterRef("pk"), created_at__gte=cutoff)
    return Q(~Exists(recent), next_run_at=None, created_at__lt=cutoff)


def close_expired() -> None:
    expired = Booking.objects.filter(is_draft() & has_expired())
    for booking_id in list(expired.values_list("pk", flat=True)):
        with locked(booking_id) as booking:
            if expired.filter(pk=booking_id).exists() and can_proceed(booking.close):
                booking.listings.update(current=False)
                transition(booking, booking.close)
                say(booking, "closed", idle_days=settings.DRAFT_DAYS)
