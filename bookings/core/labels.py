"""Translatable names for the words of the pure packages, which know no language but English."""

from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from travelagent.assistant.proposal import Refinement
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import TripRequest

CABINS = {
    Cabin.ECONOMY: _("economy"),
    Cabin.PREMIUM_ECONOMY: _("premium economy"),
    Cabin.BUSINESS: _("business"),
    Cabin.FIRST: _("first"),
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
    elif origin:
        title = gettext("%(origin)s to %(cities)s")
    else:
        title = gettext("Trip to %(cities)s")
    listed = get_text_list(cities, gettext("and"))
    return title % {"origin": origin and origin.city, "cities": listed}
