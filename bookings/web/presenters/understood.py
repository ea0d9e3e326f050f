"""What was understood of a request, as labelled facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bookings.core.labels import CABINS
from bookings.models import Reservation
from bookings.summary import itinerary
from travelagent.domain.airlines import airline_name
from travelagent.domain.trips import RoomType, Stop, TripRequest
from travelagent.formats import brief, local

TIME_LIMITS = {
    ("outbound_times", "depart_after"): gettext_lazy("Outbound departs after %(time)s"),
    ("outbound_times", "depart_before"): gettext_lazy("Outbound departs before %(time)s"),
    ("outbound_times", "arrive_after"): gettext_lazy("Outbound arrives after %(time)s"),
    ("outbound_times", "arrive_before"): gettext_lazy("Outbound arrives before %(time)s"),
    ("return_times", "depart_after"): gettext_lazy("Return departs after %(time)s"),
    ("return_times", "depart_before"): gettext_lazy("Return departs before %(time)s"),
    ("return_times", "arrive_after"): gettext_lazy("Return arrives after %(time)s"),
    ("return_times", "arrive_before"): gettext_lazy("Return arrives before %(time)s"),
}
UNAVAILABLE_ROOMS = {
    RoomType.ENTIRE: gettext_lazy("entire room"),
    RoomType.SHARED: gettext_lazy("shared room"),
}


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
            Fact(_("From"), origin.label if origin else None),
            *(
                _stops(request, _("To"))
                or [Fact(_("To"), destination.label if destination else None)]
            ),
            Fact(_("Depart"), _day(request.depart_date)),
            Fact(_("Return"), back),
        ]
        if request.wants_hotel:
            facts.append(Fact(_("Hotel"), _("In each city") if request.stops else _stay(request)))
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
    return [Fact(entry.title, entry.when) for entry in entries]


def wishes_of(request: TripRequest, *, named: int) -> Iterator[str]:
    """`named` is how many travelers the trip has."""
    yield from _of_flights(request)
    for hotel in request.hotel_names:
        yield _("Asked for “%(hotel)s”") % {"hotel": hotel}
    if request.nightly_budget:
        yield _("Up to %(amount)s a night") % {"amount": brief(request.nightly_budget)}
    if request.budget:
        yield _("Up to %(amount)s in all") % {"amount": brief(request.budget)}
    if request.goes_overland:
        yield _("No flights")
    room = [str(name) for kind, name in UNAVAILABLE_ROOMS.items() if kind == request.room_type]
    if unused := [*room, *request.house_rules, *request.cuisines]:
        yield _("Not applied: %(wishes)s") % {"wishes": ", ".join(unused)}
    if (request.passengers or 1) > named:
        numbers = {"asked": request.passengers, "named": named}
        yield _("Asked for %(asked)d travelers, priced for the %(named)d named") % numbers


def _of_flights(request: TripRequest) -> Iterator[str]:
    if request.cabin:
        yield capfirst(str(CABINS[request.cabin]))
    yield from map(airline_name, request.airlines)
    for airline in request.avoided_airlines:
        yield _("Not %(airline)s") % {"airline": airline_name(airline)}
    if request.nonstop:
        yield _("Nonstop")
    for (direction, bound), wording in TIME_LIMITS.items():
        if (limit := getattr(getattr(request, direction), bound)) is not None:
            yield wording % {"time": local(limit, "time")}


def _stops(request: TripRequest, first: str) -> list[Fact]:
    later = _("And, in any order") if request.any_order else _("Then")
    return [
        # The first city's day is that of the departure.
        Fact(later if at else first, _stop(stop, dated=bool(at) or request.any_order))
        for at, stop in enumerate(request.stops)
    ]


def _stop(stop: Stop, *, dated: bool) -> str:
    said = [stop.place.full_name]
    if dated and stop.arrive_on:
        said.append(local(stop.arrive_on, "day"))
    if nights := stop.nights:
        least = ngettext("at least %(n)d night", "at least %(n)d nights", nights)
        said.append(least % {"n": nights})
    return ", ".join(said)


def _day(day: date | None) -> str | None:
    return local(day, "day_year") if day else None


def _stay(request: TripRequest) -> str | None:
    if not (request.check_in and request.check_out):
        return None
    nights = (request.check_out - request.check_in).days
    days = " – ".join(local(day, "day") for day in (request.check_in, request.check_out))
    text = ngettext("%(days)s, %(n)d night", "%(days)s, %(n)d nights", nights)
    return text % {"days": days, "n": nights}
