"""Deletes data that is older than the retention settings allow."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from audit.evidence.hashing import PARTIAL_ERASURE
from audit.models import Event
from bookings.core.erased import NOBODY
from bookings.core.states import State
from bookings.engine.unit_of_work import locked
from bookings.models import Booking, ExtrasListing, LegalHold, Listing, Notice, Reservation, Search
from bookings.privacy import obstacles
from bookings.privacy.trips import erase_trip
from bookings.reporting import facts
from travelagent.accounts.models import User

FINISHED = (State.CONFIRMED, State.CANCELLED, State.SETTLED, State.CLOSED)


def apply_retention() -> None:
    for days, expire in [
        (settings.RETAIN_BOOKINGS_DAYS, _expire_bookings),
        (settings.RETAIN_SEARCH_RESULTS_DAYS, _expire_search_results),
        (settings.RETAIN_EMAILS_DAYS, _expire_emails),
    ]:
        if days > 0:
            expire(timezone.now() - timedelta(days))


def _expire_bookings(cutoff: datetime) -> None:
    old = Booking.objects.filter(created_at__lt=cutoff).exclude(traveler__email=NOBODY)
    # Someone else's erasure does not start the period again.
    recent = Event.objects.filter(at__gte=cutoff).exclude(type=PARTIAL_ERASURE)
    for booking_id in list(old.values_list("pk", flat=True)):
        with locked(booking_id) as booking:
            is_recent = recent.filter(chain=booking.chain).exists()
            if not (is_recent or obstacles.why_live(booking) or obstacles.why_held([booking])):
                erase_trip(booking, reason="the retention period ended")


def _expire_search_results(cutoff: datetime) -> None:
    """The policy compares a choice with its search, so results stay while they can be chosen."""
    facts.refresh_stale()  # The lowest fare is measured from these results.
    old = Search.objects.filter(created_at__lt=cutoff).exclude(offers=()).defer("offers")
    held = obstacles.bookings_involving(_held_people())
    old = old.exclude(paid_by__in=held)
    old = old.exclude(inquiries__listing__booking__in=held)
    old = old.exclude(
        pk__in=Reservation.objects.filter(booking__in=held, search__isnull=False).values("search")
    )
    unfinished = Booking.objects.exclude(state__in=FINISHED)
    for search in list(old):
        listed = Q(listings__inquiries__search=search)
        users = unfinished.filter(listed | Q(reservations__search=search))
        if search.query.first_day >= cutoff.date() and users.exists():
            continue
        # Without a trip, a listing is left out of the policy's preview.
        Listing.objects.filter(inquiries__search=search).update(trip=None)
        ExtrasListing.objects.filter(search=search).delete()
        Search.objects.filter(pk=search.pk).update(offers=(), shared=False)


def _expire_emails(cutoff: datetime) -> None:
    """Those that were sent, or given up on. A booking's audit chain keeps its own copy."""
    held = User.objects.filter(pk__in=_held_people())
    old = Notice.objects.filter(created_at__lt=cutoff, due_at=None)
    old = old.exclude(
        recipient__in={address for person in held for address in (person.email, person.mailbox)}
    )
    old.exclude(booking__in=obstacles.bookings_involving(_held_people())).delete()


def _held_people() -> list[int]:
    return list(LegalHold.objects.in_force().values_list("person", flat=True))
