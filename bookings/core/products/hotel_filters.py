"""The filters and orders of a list of hotels. Pure."""

from collections.abc import Iterator
from math import inf

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.core.measures import kilometres
from bookings.core.products.browsing import Filter, Order, Tick
from bookings.core.products.hotel_wishes import FACILITIES
from travelagent.domain.offers import HotelOffer

DISTANCES_KM = (0.5, 1, 2, 5)
RATINGS = (9, 8, 7)


def filters() -> list[Filter[HotelOffer]]:
    """Each label is worded once, and not again for every offer."""
    within = {
        km: Tick(str(km), _("Within %(distance)s") % {"distance": kilometres(km)}, km)
        for km in DISTANCES_KM
    }
    rated = {
        least: Tick(str(least), _("%(rating)d or more") % {"rating": least}, -least)
        for least in RATINGS
    }
    starred = {
        stars: Tick(str(stars), ngettext("%d star", "%d stars", stars) % stars, -stars)
        for stars in range(1, 6)
    }
    listed = {name.value: Tick(name.value, str(label)) for name, label in FACILITIES.items()}
    free, breakfast = Tick("free", _("Free cancellation")), Tick("breakfast", _("Breakfast"))
    no_fees = Tick("no_fees", _("No fees at the hotel"), 1)

    def distances(offer: HotelOffer) -> Iterator[Tick]:
        distance = _distance(offer)
        return (tick for km, tick in within.items() if distance <= km)

    def ratings(offer: HotelOffer) -> Iterator[Tick]:
        return (tick for least, tick in rated.items() if (offer.rating or 0) >= least)

    def stars(offer: HotelOffer) -> Iterator[Tick]:
        return (tick for count, tick in starred.items() if int(offer.stars or 0) == count)

    def facilities(offer: HotelOffer) -> Iterator[Tick]:
        return (listed[name] for name in offer.facilities)

    def terms(offer: HotelOffer) -> Iterator[Tick]:
        met = {free: offer.refundable, breakfast: offer.breakfast, no_fees: not offer.due_at_hotel}
        return (tick for tick, is_met in met.items() if is_met)

    def chains(offer: HotelOffer) -> list[Tick]:
        return [Tick(offer.chain, offer.chain)] if offer.chain else []

    return [
        Filter("distance", _("Distance"), distances),
        Filter("rating", _("Guest rating"), ratings),
        Filter("stars", _("Stars"), stars),
        Filter("terms", _("Rate"), terms, needs_all=True),
        Filter("facilities", _("Facilities"), facilities, needs_all=True),
        Filter("chain", _("Chain"), chains),
    ]


def orders() -> list[Order[HotelOffer]]:
    return [
        Order("distance", _("Distance"), _distance),
        Order("rating", _("Guest rating"), lambda offer: -(offer.rating or 0)),
        Order("stars", _("Stars"), lambda offer: -(offer.stars or 0)),
    ]


def _distance(offer: HotelOffer) -> float:
    distance = offer.distance_km
    return inf if distance is None else distance
