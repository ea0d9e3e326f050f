"""Where one person's flights and rooms put them on each day, by the local calendar. Pure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from bookings.models import PresenceFact
from travelagent.domain.airports import find_airport
from travelagent.domain.offers import HotelOffer, Segment, Slice

Basis = PresenceFact.Basis

PRESUMED_DAYS = 14
"""How long after landing someone with no flight onward is taken to be there."""


@dataclass(frozen=True)
class Presence:
    basis: Basis
    since: date
    place: str
    countries: frozenset[str]
    """Every one that the person may be in, if only to change planes."""
    detail: str = ""


def days_away(
    journeys: Sequence[Slice], rooms: Sequence[HotelOffer], *, home: str
) -> dict[date, Presence]:
    """Where the person is on each day. A flight outranks a room, and a room outranks a landing."""
    journeys = sorted(journeys, key=lambda journey: journey.first.departs_at)
    returns = bool(journeys) and any(
        _same_city(journeys[-1].last.destination, code) for code in (home, journeys[0].first.origin)
    )
    days = dict(_on_the_ground(journeys, returns))
    for room in sorted(rooms, key=lambda stay: stay.check_in):
        first, last = _occupied(room, journeys, returns)
        place, country = f"{room.city}, {room.country}", frozenset([room.country.upper()])
        there = Presence(Basis.ROOM, first, place, country, room.name)
        days |= dict.fromkeys(_days(first, last), there)
    flown = defaultdict(list)
    for journey in journeys:
        # Across the date line, a flight can land on the day before it left.
        for day in _days(*sorted([_leaves(journey), _lands(journey)])):
            flown[day].append(journey)
    for day, flights in flown.items():
        route = f"{_place(flights[0].first.origin)} → {_place(flights[-1].last.destination)}"
        details = [*map(_describe, flights), days[day].detail if day in days else ""]
        legs = (leg for journey in flights for leg in journey.segments)
        countries = _countries(*(code for leg in legs for code in (leg.origin, leg.destination)))
        days[day] = Presence(Basis.FLIGHT, day, route, countries, "; ".join(filter(None, details)))
    return days


def days_until_stopped(
    journeys: Sequence[Slice], rooms: Sequence[HotelOffer], cancelled: Segment, *, home: str
) -> dict[date, Presence]:
    """As `days_away`, for someone who gets no further than a cancelled flight.

    If it is their first, they are listed where it leaves from, for as long as the trip would last.
    """
    day = cancelled.departs_at.date()
    if flown := [way for way in journeys if way.first.departs_at < cancelled.departs_at]:
        return days_away(flown, [room for room in rooms if room.check_in < day], home=home)
    last = max([day, *map(_lands, journeys), *(room.check_out for room in rooms)])
    origin = cancelled.origin
    detail = f"{cancelled.flight} to {cancelled.destination} is cancelled"
    there = Presence(Basis.STRANDED, day, _place(origin), _countries(origin), detail)
    earlier = days_away([], [room for room in rooms if room.check_out <= day], home=home)
    return earlier | dict.fromkeys(_days(day, last), there)


def _on_the_ground(journeys: Sequence[Slice], returns: bool) -> Iterator[tuple[date, Presence]]:
    stays: list[tuple[Slice, date, Basis, Slice | None]] = [
        (leg, _leaves(onward), Basis.BETWEEN, onward) for leg, onward in pairwise(journeys)
    ]
    if journeys and not returns:
        last = journeys[-1]
        stays.append((last, _lands(last) + timedelta(PRESUMED_DAYS), Basis.LANDED, None))
    for journey, until, basis, later in stays:
        airport, detail = journey.last.destination, _moving_on(journey, later) if later else ""
        countries = _countries(airport, later.first.origin if later else airport)
        there = Presence(basis, _lands(journey), _place(airport), countries, detail)
        yield from ((day, there) for day in _days(there.since, until))


def _moving_on(came: Slice, goes: Slice) -> str:
    """Nothing says on which day someone with an open jaw reaches the second city."""
    if _same_city(came.last.destination, goes.first.origin):
        return ""
    return f"Flies on from {_place(goes.first.origin)}"


def _occupied(room: HotelOffer, journeys: Sequence[Slice], returns: bool) -> tuple[date, date]:
    """A room keeps its nights when a flight moves, but nobody is in it before they have landed."""
    first, last = room.check_in, room.check_out
    round_trip = returns and len(journeys) > 1
    if journeys and (round_trip or last > _lands(journeys[0])):
        first = max(first, _lands(journeys[0]))
    if round_trip:
        last = min(last, _leaves(journeys[-1]))
    return first, last


def _leaves(journey: Slice) -> date:
    return journey.first.departs_at.date()


def _lands(journey: Slice) -> date:
    return journey.last.arrives_at.date()


def _days(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(count) for count in range((last - first).days + 1))


def _describe(journey: Slice) -> str:
    numbers = ", ".join(segment.flight for segment in journey.segments)
    first, last = journey.first, journey.last
    later = (_lands(journey) - _leaves(journey)).days
    return (
        f"{numbers} {first.origin} {first.departs_at:%H:%M} – "
        f"{last.destination} {last.arrives_at:%H:%M}{f' ({later:+})' if later else ''}"
    )


def _place(code: str) -> str:
    airport = find_airport(code)
    return f"{airport.city}, {airport.country}" if airport else code


def _countries(*codes: str) -> frozenset[str]:
    return frozenset(airport.country for airport in map(find_airport, codes) if airport)


def _same_city(code: str, other: str) -> bool:
    one, two = find_airport(code), find_airport(other)
    return code == other or bool(one and two and set(one.city_codes) & set(two.city_codes))
