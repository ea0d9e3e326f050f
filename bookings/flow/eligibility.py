"""Which of a search's offers a traveler could book. No other is shown, or sets a price to beat."""

from copy import copy

from django.conf import settings

from bookings.flow import verify_gate
from bookings.flow.shortlist import AnyOffer, serves
from bookings.models import Booking, Search
from bookings.states import Kind


def eligible(booking: Booking, search: Search) -> list[AnyOffer]:
    return [
        each
        for each in verify_gate.verified(_with_register(booking, search))
        if each.identity not in booking.dropped_offers
        and each.price.currency == settings.COMPANY_CURRENCY
        and serves(each, booking.request)
    ]


def _with_register(booking: Booking, search: Search) -> Search:
    """A search made only to find an offer again never passes the verification gate."""
    if search.kind != Kind.HOTEL or search.register is not None:
        return search
    listed = Search.objects.filter(listings__booking=booking, key=search.key)
    lent = copy(search)
    lent.register = listed.filter(register__isnull=False).values_list("register", flat=True).last()
    return lent
