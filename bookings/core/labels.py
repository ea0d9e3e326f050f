"""Translatable names for the words of the pure packages, which know no language but English."""

from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from travelagent.assistant.proposal import Refinement
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import Facility, Place, Stop, TripKind, TripRequest
from travelagent.formats import local

CABINS = {
    Cabin.ECONOMY: _("economy"),
    Cabin.PREMIUM_ECONOMY: _("premium economy"),
    Cabin.BUSINESS: _("business"),
    Cabin.FIRST: _("first"),
}
SEATS = {"aisle": _("aisle"), "window": _("window")}
FACILITIES = {
    Facility.GYM: _("gym"),
    Facility.PARKING: _("parking"),
    Facility.WIFI: _("Wi-Fi"),
    Facility.POOL: _("pool"),
    Facility.AIRPORT_SHUTTLE: _("airport shuttle"),
}
TRIP_KINDS = {
    TripKind.BOTH: _("Flight and hotel"),
    TripKind.FLIGHT: _("Flight only"),
    TripKind.HOTEL: _("Hotel only"),
}
REFINEMENTS = {
    Refinement.CHEAPER: _("cheaper"),
    Refinement.EARLIER: _("earlier"),
    Refinement.LATER: _("later"),
    Refinement.MORE: _("more"),
}


def title_of(request: TripRequest) -> str:
    origin, destination = request.origin, request.destination
    if destination is None:
        return gettext("New trip")
    cities = [stop.place.city for stop in request.stops] or [destination.city]
    if not request.wants_flight:
        title = ngettext("Hotel in %(cities)s", "Hotels in %(cities)s", len(cities))
    elif origin and _home_from(request):
        title = gettext("%(origin)s to %(cities)s, home from %(other)s")
    elif origin:
        title = gettext("%(origin)s to %(cities)s")
    else:
        title = gettext("Trip to %(cities)s")
    listed = get_text_list(cities, gettext("and"))
    return title % {
        "origin": origin and origin.city,
        "cities": listed,
        "other": _home_from(request),
    }


def _home_from(request: TripRequest) -> str | None:
    other, destination = request.return_from, request.destination
    if not (other and destination and request.return_date) or request.stops:
        return None
    return None if other.is_same_city(destination) else other.city


def place_label(place: Place) -> str:
    """`Place.description`, translated: with the distance, if it is served from elsewhere."""
    if not (transfer := place.transfer):
        return place.label
    wording = gettext("%(town)s, by %(airport)s, %(kilometres)d km away")
    if transfer.country_name:
        wording = gettext("%(town)s, by %(airport)s in %(country_name)s, %(kilometres)d km away")
    return wording % {"town": place.full_name, **dict(transfer)}


def stop_label(stop: Stop, *, dated: bool) -> str:
    said = [place_label(stop.place) if stop.place.transfer else stop.place.full_name]
    if dated and stop.arrive_on:
        said.append(local(stop.arrive_on, "day"))
    if nights := stop.nights:
        least = ngettext("at least %(n)d night", "at least %(n)d nights", nights)
        said.append(least % {"n": nights})
    if not stop.hotel:
        said.append(gettext("no hotel"))
    return ", ".join(said)
