"""Closes the requests that were never booked, and that nobody has come back to."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django_fsm import can_proceed

from bookings.core.states import ASKED_BY_TRAVELERS
from bookings.engine.unit_of_work import locked, transition
from bookings.messaging.replies import say
from bookings.models import Booking, Case, Message
from bookings.models.transitions import PLANNING


def is_draft() -> Q:
    """With a Case that the traveler did not ask for, it may hold something at a supplier."""
    return Q(~Exists(_open_cases().exclude(kind__in=ASKED_BY_TRAVELERS)), state__in=PLANNING)


def has_expired() -> Q:
    """Of a draft. One stays while it waits for the desk, or is watched for a late order."""
    if settings.DRAFT_DAYS <= 0:
        return Q(pk=None)
    cutoff = timezone.now() - timedelta(settings.DRAFT_DAYS)
    recent = Message.objects.filter(booking=OuterRef("pk"), created_at__gte=cutoff)
    return Q(~Exists(recent), ~Exists(_open_cases()), next_run_at=None, created_at__lt=cutoff)


def close_expired() -> None:
    expired = Booking.objects.filter(is_draft() & has_expired())
    for booking_id in list(expired.values_list("pk", flat=True)):
        with locked(booking_id) as booking:
            if expired.filter(pk=booking_id).exists() and can_proceed(booking.close):
                booking.listings.update(current=False)
                transition(booking, booking.close)
                say(booking, "closed", idle_days=settings.DRAFT_DAYS)


def _open_cases() -> QuerySet[Case]:
    return Case.objects.filter(booking=OuterRef("pk"), closed_at=None)
