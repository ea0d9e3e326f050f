"""What a trip's page shows of its travelers' profiles."""

from django import template
from django.utils.translation import ngettext

from bookings.models import Booking
from bookings.quotes.reminders import reminders_for
from bookings.shopping.preferences import from_profile, preferences_for, reasons
from travelagent.accounts.models import User
from travelagent.domain.airlines import airline_name
from travelagent.domain.preferences import HOTEL_PROGRAMMES

register = template.Library()
register.filter("reminders_for", reminders_for)
register.filter("profile_reasons", reasons)


@register.filter
def applied_preferences(booking: Booking) -> list[str]:
    preferences, names = preferences_for(booking), []
    if booking.request.wants_flight:
        if preferences.seat:
            names.append(str(User.Seat(preferences.seat).label))
        if bags := preferences.checked_bags:
            names.append(ngettext("%(n)d checked bag", "%(n)d checked bags", bags) % {"n": bags})
        names += map(airline_name, preferences.airlines)
    if booking.request.wants_hotel:
        names += (HOTEL_PROGRAMMES[key].name for key in preferences.hotel_programmes)
    return [from_profile(name, booking) for name in names]
