"""What was understood of a request, as labelled facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.core.labels import place_label, stop_label
from bookings.core.products.entries import Certainty
from bookings.models import Reservation
from bookings.summary import itinerary
from travelagent.domain.trips import TripRequest
from travelagent.formats import local


@dataclass(frozen=True)
class Fact:
    label: str
    value: str | None
    """None while it is still open."""


def facts_of(request: TripRequest, *, settled: bool) -> list[Fact]:
    """`settled` says that nothing is left to ask, so no return date means one way."""
    origin, destination = request.origin, request.destination
    facts = []
    if request.wants_flight:
        back = _day(request.return_date) or (_("One way") if settled else None)
        facts += [
            Fact(_("From"), place_label(origin) if origin else None),
            *(
                _stops(request, _("To"))
                or [Fact(_("To"), place_label(destination) if destination else None)]
            ),
            Fact(_("Depart"), _day(request.depart_date)),
            Fact(_("Return"), back),
        ]
        if request.wants_hotel:
            facts.append(
                Fact(_("Hotel"), _hotel_cities(request) if request.stops else _stay(request))
            )
    else:
        city = Fact(_("Hotel in"), destination.full_name if destination else None)
        facts += [
            *(_stops(request, city.label) or [city]),
            Fact(_("Check in"), _day(request.check_in)),
            Fact(_("Check out"), _day(request.check_out)),
        ]
    return facts


def facts_of_itinerary(parts: Sequence[Reservation]) -> list[Fact]:
    """Each flight and stay of one traveler's, for a trip that is booked only in part."""
    entries = itinerary.entries_of(parts, parts[0].traveler_id or 0)
    wordings = {
        Certainty.CANCELLED: _("Cancelled: %(when)s"),
        Certainty.TENTATIVE: _("Not confirmed: %(when)s"),
    }
    return [
        Fact(entry.title, wordings.get(entry.certainty, "%(when)s") % {"when": entry.when})
        for entry in entries
    ]


def _hotel_cities(request: TripRequest) -> str:
    cities = [stop.place.city for stop in request.stops if stop.hotel]
    if len(cities) == len(request.stops):
        return _("In each city")
    return (
        _("Only in %(cities)s") % {"cities": get_text_list(cities, _("and"))}
        if cities
        else _("None")
    )


def _stops(request: TripRequest, first: str) -> list[Fact]:
    later = _("And, in any order") if request.any_order else _("Then")
    return [
        # The first city's day is that of the departure.
        Fact(later if at else first, stop_label(stop, dated=bool(at) or request.any_order))
        for at, stop in enumerate(request.stops)
    ]


def _day(day: date | None) -> str | None:
    return local(day, "day_year") if day else None


def _stay(request: TripRequest) -> str | None:
    if not (request.check_in and request.check_out):
        return None
    nights = (request.check_out - request.check_in).days
    days = " – ".join(local(day, "day") for day in (request.check_in, request.check_out))
    text = ngettext("%(days)s, %(n)d night", "%(days)s, %(n)d nights", nights)
    return text % {"days": days, "n": nights}
