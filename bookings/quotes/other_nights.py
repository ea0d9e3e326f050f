"""Quotes a chosen room again, once the chosen flights have called for other nights."""

from bookings.core.products import PRODUCTS
from bookings.engine.unit_of_work import transition
from bookings.messaging.replies import say
from bookings.models import Booking, Listing
from bookings.quotes.selector import pick
from bookings.shopping import stay, summarize


def finish_refit(booking: Booking, flights: Listing, hotels: Listing) -> None:
    """Find the chosen room among the rates for the new nights, and quote it."""
    flight, before = stay.picked(flights), stay.picked(stay.earlier_hotels(booking))
    room = before.offer if before else None
    judged = summarize.candidates(booking, hotels)
    rates = (found.offer for found in judged)
    is_same = PRODUCTS[hotels.kind].is_same_on_other_days
    same = {rate.identity for rate in rates if room and is_same(room, rate)}
    shown = summarize.fill(booking, hotels, judged, same)
    landing = flight and PRODUCTS[flights.kind].arrival_for(flight.offer, stay.stay_of(hotels))
    stay.adopt(booking, hotels, follows=bool(landing) and booking.request.stay_follows_flights)
    transition(booking, booking.offer)
    found = stay.picked(hotels)
    say(
        booking,
        "other_nights",
        landing=landing,
        room=room,
        found=found,
        barred=bool(same),
        results=shown,
    )
    if found:
        pick(booking, [str(found.pk)], keep_extras=True)
