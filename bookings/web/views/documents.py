"""What a traveler takes away from a trip's page: its receipt, and its calendar file."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from bookings.engine.access import get_booking
from bookings.engine.visibility import Visibility
from bookings.messaging.calendars import write_calendar
from bookings.models import Message
from bookings.summary.trip import TripSummary
from bookings.web.http import PageRequest, calendar_response, require_allowed


@login_required
@require_safe
@never_cache
def receipt(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    summary = TripSummary(booking)
    context = {
        "booking": booking,
        "summary": summary,
        "receipt": summary.receipt,
        "withheld": Visibility(request.user).withheld(booking),
        "is_being_checked": any(part.is_in_doubt for part in summary.reservations),
        "now": timezone.now(),
    }
    return render(request, "trips/receipt.html", context)


@login_required
@require_safe
@never_cache
def calendar(request: PageRequest, booking_id: UUID) -> HttpResponse:
    """Of the traveler named in the query, or else the viewer's own, or else the first's."""
    booking = get_booking(request.user, booking_id)
    usual = request.user if request.user in booking.party else booking.traveler
    named = request.GET.get("traveler", str(usual.pk))
    person = next((person for person in booking.party if str(person.pk) == named), None)
    entries = TripSummary(booking).itinerary_of(person) if person else []
    if person is None or not entries:
        raise Http404(_("Nothing was booked for that traveler."))
    withheld = Visibility(request.user).withheld(booking)
    require_allowed(person.pk not in withheld.people)
    latest_reply = booking.messages.filter(speaker=Message.Speaker.AGENT).latest("pk")
    return calendar_response(write_calendar(latest_reply, person.pk, entries))
