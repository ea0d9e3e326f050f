"""What a request asks of hotels, and how each wish is worded. Pure."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rapidfuzz import fuzz

from bookings.core.measures import kilometres
from travelagent.domain.offers import HotelOffer
from travelagent.domain.spelling import name_words
from travelagent.domain.trips import Facility, TripRequest
from travelagent.formats import joined, money

NEAR_KM = 2
FILLER = {"the", "hotel", "hotels", "a", "an", "and", "any", "s"}
FACILITIES = {
    Facility.WIFI: gettext_lazy("Wi-Fi"),
    Facility.GYM: gettext_lazy("Gym"),
    Facility.PARKING: gettext_lazy("Parking"),
    Facility.POOL: gettext_lazy("Pool"),
    Facility.AIRPORT_SHUTTLE: gettext_lazy("Airport shuttle"),
}
FACILITY_PHRASES = {
    Facility.WIFI: gettext_lazy("that lists Wi-Fi"),
    Facility.GYM: gettext_lazy("that lists a gym"),
    Facility.PARKING: gettext_lazy("that lists parking"),
    Facility.POOL: gettext_lazy("that lists a pool"),
    Facility.AIRPORT_SHUTTLE: gettext_lazy("that lists an airport shuttle"),
}


class HotelWish(NamedTuple):
    name: str
    phrase: str
    """What follows "no suitable hotel", such as "with breakfast"."""
    is_met: Callable[[HotelOffer], bool]


def wishes_of(request: TripRequest) -> Iterator[HotelWish]:
    """The weightiest first."""
    if avoided := request.avoided_hotels:
        phrase = _("other than %(hotels)s") % {"hotels": _quoted(avoided)}
        yield HotelWish("avoided_hotels", phrase, lambda offer: not is_any_of(offer, avoided))
    if names := request.hotel_names:
        phrase = _("at %(hotels)s") % {"hotels": _quoted(names)}
        yield HotelWish("hotel_name", phrase, lambda offer: is_any_of(offer, names))
    if nightly := request.nightly_budget:
        phrase = _("within %(amount)s a night") % {"amount": money(nightly)}
        yield HotelWish(
            "nightly_budget",
            phrase,
            # The reply says that a budget in another currency was not applied.
            lambda offer: offer.price.currency != nightly.currency or offer.nightly <= nightly,
        )
    if request.refundable:
        phrase = _("with free cancellation")
        yield HotelWish("free_cancellation", phrase, lambda offer: offer.refundable)
    if request.near:
        values = {"distance": kilometres(NEAR_KM), "place": request.near}
        yield HotelWish("near", _("within %(distance)s of “%(place)s”") % values, _is_near)
    for facility in request.facilities:
        yield HotelWish(facility.value, str(FACILITY_PHRASES[facility]), partial(_has, facility))
    if request.breakfast:
        yield HotelWish("breakfast", _("with breakfast"), lambda offer: offer.breakfast)


def is_any_of(offer: HotelOffer, names: Iterable[str]) -> bool:
    """Whether one of the names is the hotel's, or its chain's."""
    theirs = f"{offer.name} {offer.chain or ''}"
    return any(_is_named(theirs, offer.city, name) for name in names)


@lru_cache(maxsize=4096)
def _is_named(theirs: str, city: str, name: str) -> bool:
    """Every word that the traveler used must be there, give or take the city and a typing slip."""
    words = set(name_words(name)) - FILLER
    their_words = name_words(theirs)
    return bool(words) and all(
        any(fuzz.ratio(word, their_word) >= 80 for their_word in their_words)
        for word in words - set(name_words(city)) or words
    )


def _is_near(offer: HotelOffer) -> bool:
    """Where the place was not found, the reply says so and no hotel is ruled out."""
    if not (offer.measured_from and offer.measured_from.name):
        return True
    return offer.distance_km is not None and offer.distance_km <= NEAR_KM


def _has(facility: Facility, offer: HotelOffer) -> bool:
    return facility in offer.facilities


def _quoted(names: Iterable[str]) -> str:
    return joined((f"“{name}”" for name in names), _("or"))
