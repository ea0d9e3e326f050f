"""Finds the place that a hotel should be near: an office, an airport, or through a supplier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.states import Kind
from bookings.engine.jobs import Job, Sleep
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Office, PlaceLookup
from bookings.models.landmarks import MAX_KM_FROM_CITY, is_in
from bookings.providers import gateway, rate_limits, registry
from bookings.shopping.plans.slots import places_of
from travelagent.domain import place_words
from travelagent.domain.airports import Airport, find_airport
from travelagent.domain.landmarks import Landmark
from travelagent.domain.place_words import Meaning
from travelagent.domain.places import kilometres_between
from travelagent.domain.trips import Place
from travelagent.locales import as_company
from travelagent.suppliers.outcomes import Done, Outcome, Refused

MAX_TEXT_LENGTH = 200
"""Of what is sent to a supplier, before the city."""


class Miss(StrEnum):
    """Why hotels are searched around a city's centre, and not the place asked for."""

    NO_OFFICE = "no_office"
    VAGUE = "vague"
    NO_FINDER = "no_finder"
    NOT_FOUND = "not_found"
    FAILED = "failed"


@dataclass(frozen=True)
class Location:
    """What the traveler's words come to in one city of the trip."""

    city: Place
    landmark: Landmark | None = None
    miss: Miss | None = None
    to_look_up: str = ""


def locate(booking: Booking) -> list[Location]:
    """An office or an airport is sought in every city, and any other place until it is found."""
    request = booking.request
    if not (request.near and request.wants_hotel):
        return []
    with_own_bed = [stop.place for stop in request.stops if not stop.hotel]
    cities = [city for city in places_of(request) if city not in with_own_bed]
    return list(_Locator(booking, request.near).locate(cities))


def landmark_in(city: Place, locations: Sequence[Location]) -> Landmark | None:
    return next((found.landmark for found in locations if found.city.is_same_city(city)), None)


def forget_failures(booking: Booking) -> None:
    """A new search asks again where the supplier gave no answer."""
    if booking.request.near:
        booking.place_lookups.filter(answered=False).delete()


def is_pending(booking: Booking) -> bool:
    return any(location.to_look_up for location in locate(booking))


def next_step(booking: Booking) -> Job[Outcome[Landmark | None]] | Sleep | None:
    text = next((found.to_look_up for found in locate(booking) if found.to_look_up), None)
    if text is None:
        return None
    lookup, supplier = booking.place_lookups.get_or_create(text=text)[0], _finders()[0]
    if lookup.due_at > timezone.now():
        return Sleep(lookup.due_at, busy=True)
    if turn := rate_limits.admit(supplier):
        return Sleep(turn, busy=True)
    ask = partial(gateway.call, supplier, lambda adapter: adapter.find_place(text))
    return Job(ask, partial(_record, text))


def _record(text: str, booking: Booking, outcome: Outcome[Landmark | None]) -> None:
    lookup = booking.place_lookups.filter(text=text).first()
    if lookup is None:
        return
    if not isinstance(outcome, Done):
        lookup.count_failure(final=isinstance(outcome, Refused))
        return
    lookup.answered, lookup.found = True, outcome.value
    lookup.save(update_fields=["answered", "found"])
    audit_decision(
        booking,
        "locate",
        f"The supplier found {'a' if lookup.found else 'no'} place to be near",
        given=text,
        rule=f"The best match is used if it is within {MAX_KM_FROM_CITY} km of the city.",
        verdict=lookup.found and lookup.found.to_json(),
    )


def _finders() -> list[str]:
    suppliers = registry.switched_on(Kind.HOTEL)
    return [name for name in suppliers if gateway.supplier(name).capabilities.find_places]


class _Locator:
    def __init__(self, booking: Booking, near: str) -> None:
        self._near = near
        self._lookups: dict[str, PlaceLookup] = {
            lookup.text: lookup for lookup in booking.place_lookups.all()
        }
        self._offices = {office: office.place for office in Office.objects.all() if office.place}

    def locate(self, cities: Sequence[Place]) -> Iterator[Location]:
        named = [city for city in cities if place_words.mentions(self._near, city.city)]
        settled, addresses = [], []
        for city in named or cities:
            if location := self._without_a_search(city):
                settled.append(location)
            else:
                addresses.append(city)
        yield from settled
        if not any(location.landmark or location.to_look_up for location in settled):
            yield from self._in_the_first_that_has_it(addresses)

    @as_company()
    def _without_a_search(self, city: Place) -> Location | None:
        """What the words mean to the company or in any city. None for an address or a venue."""
        distances = {office: kilometres_between(at, city) for office, at in self._offices.items()}
        nearby = (office for office, km in distances.items() if km <= MAX_KM_FROM_CITY)
        offices = sorted(nearby, key=distances.__getitem__)
        for office in offices:
            if place_words.is_same_name(self._near, office.name):
                return self._at_office(office, city, office.name)
        match place_words.meaning_of(self._near, city.city):
            case Meaning.OFFICE if offices:
                is_plain = len(offices) == 1 and not distances[offices[0]]
                name = _("the office") if is_plain else offices[0].name
                return self._at_office(offices[0], city, name)
            case Meaning.OFFICE:
                return Location(city, miss=Miss.NO_OFFICE)
            case Meaning.CENTRE:
                return Location(city, _landmark(_("the centre"), city))
            case Meaning.AIRPORT if airport := find_airport(next(iter(city.airports), "")):
                return Location(city, _landmark(airport.code, airport))
            case Meaning.VAGUE:
                return Location(city, miss=Miss.VAGUE)
        airport = find_airport(place_words.airport_code(self._near))
        if airport and is_in(city, airport.latitude, airport.longitude):
            return Location(city, _landmark(airport.code, airport))
        return None

    def _at_office(self, office: Office, city: Place, name: str) -> Location:
        point, place = office.point, self._offices[office]
        found = Location(city, point) if point else self._look_up(office.address, place)
        return replace(
            found, city=city, landmark=found.landmark and _landmark(name, found.landmark)
        )

    def _in_the_first_that_has_it(self, cities: Sequence[Place]) -> list[Location]:
        tried = [self._look_up(self._near, city) for city in cities]
        return [location for location in tried if not location.miss][:1] or tried

    def _look_up(self, address: str, city: Place) -> Location:
        text = f"{address[:MAX_TEXT_LENGTH]}, {city.full_name}, {city.country}"
        lookup = self._lookups.get(text)
        if lookup is None or not lookup.is_over:
            if _finders():
                return Location(city, to_look_up=text)
            return Location(city, miss=Miss.NO_FINDER)
        if lookup.found and is_in(city, lookup.found.latitude, lookup.found.longitude):
            return Location(city, lookup.found)
        return Location(city, miss=Miss.NOT_FOUND if lookup.answered else Miss.FAILED)


def _landmark(name: str, at: Airport | Landmark | Place) -> Landmark:
    return Landmark(name=name, latitude=at.latitude, longitude=at.longitude)
