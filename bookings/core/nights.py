"""Which hotel nights a flight calls for, by the clocks where it lands and leaves. Pure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from typing import NamedTuple

from bookings.core.open_jaws import gap_between
from travelagent.domain.airports import find_airport
from travelagent.domain.distance import great_circle_km
from travelagent.domain.layovers import airport_nights
from travelagent.domain.offers import AnyOffer, FlightOffer, HotelOffer, Slice
from travelagent.domain.trips import DAWN

DEAD_OF_NIGHT = time(2)
MORNING = time(10)
"""Whoever lands before this waits hours for a room, and may want the earlier night."""
DAY = timedelta(days=1)


class Stay(NamedTuple):
    check_in: date
    check_out: date


def landing(flight: FlightOffer) -> datetime:
    return flight.slices[0].last.arrives_at


def lands_at_night(flight: FlightOffer) -> bool:
    return landing(flight).time() < DAWN


def waits_for_room(flight: FlightOffer, check_in: date) -> bool:
    return landing(flight).date() == check_in and _lands_sleepless(flight.slices[0])


def _lands_sleepless(journey: Slice) -> bool:
    """Early, after a night in the air. Whoever flies out at dawn has slept at home."""
    lands = journey.last.arrives_at
    flew_by_night = lands - journey.duration < lands.replace(hour=DEAD_OF_NIGHT.hour, minute=0)
    return lands.time() < MORNING and flew_by_night


def first_night(flight: FlightOffer) -> date:
    return _night_of(flight.slices[0])


def stay_for(flight: FlightOffer, planned: Stay) -> Stay:
    """The planned stay stands if the flights leave no night between them."""
    stay = Stay(first_night(flight), _leaving(flight) or planned.check_out)
    return stay if stay.check_in < stay.check_out else planned


def usual_stay(flights: Sequence[FlightOffer], planned: Stay) -> Stay:
    """The one that most of the flights call for. A tie goes to the first."""
    stays = Counter(stay_for(flight, planned) for flight in flights)
    return max(stays, key=stays.__getitem__, default=planned)


def pair(offers: Sequence[AnyOffer]) -> tuple[FlightOffer, HotelOffer] | None:
    flight = next((offer for offer in offers if isinstance(offer, FlightOffer)), None)
    room = next((offer for offer in offers if isinstance(offer, HotelOffer)), None)
    return (flight, room) if flight and room else None


def remarks(offers: Sequence[AnyOffer]) -> list[str]:
    """What one traveler must know about how their rooms meet their flights, and where none does."""
    stays = _rooms_with_journeys(offers)
    found = [text for room, came, goes in stays for text in _remarks(room, came, goes)]
    journeys = (journey for offer in offers for journey in offer.journeys)
    return found + [
        f"You have no bed for the night of {spoken(wait.night)}: you wait at {wait.airport} "
        f"from {wait.lands:%H:%M} to {wait.leaves:%H:%M}."
        for journey in journeys
        for wait in airport_nights(journey)
    ]


def misfits(offers: Sequence[AnyOffer]) -> list[tuple[HotelOffer, Stay]]:
    """Each room whose nights are not those that the flights call for, with those that are."""
    found = []
    for room, came, goes in _rooms_with_journeys(offers):
        needed = Stay(_night_of(came), goes.first.departs_at.date() if goes else room.check_out)
        if goes and gap_between(came, goes):  # The last nights may be spent in the other city.
            needed = needed._replace(check_out=min(needed.check_out, room.check_out))
        # The night before an early landing is one that people book on purpose.
        early = _lands_sleepless(came) and room.check_in == needed.check_in - DAY
        fits = room.check_out == needed.check_out and (room.check_in == needed.check_in or early)
        if not fits and any(room is offer for offer in offers):  # Joined rooms move one by one.
            found.append((room, needed))
    return found


def _rooms_with_journeys(
    offers: Sequence[AnyOffer],
) -> Iterator[tuple[HotelOffer, Slice, Slice | None]]:
    """Each room, with the journey that arrives for it and the one that leaves after it."""
    flights = [offer for offer in offers if isinstance(offer, FlightOffer)]
    journeys = [journey for flight in flights for journey in flight.slices]
    journeys.sort(key=lambda journey: journey.first.departs_at)
    rooms = _joined([offer for offer in offers if isinstance(offer, HotelOffer)], journeys)
    every_pair = list(zip_longest(journeys, journeys[1:]))
    pairs = every_pair.copy()
    if len(pairs) > max(len(rooms), 1) and not _ends_at_a_hotel(journeys, rooms):
        pairs.pop()  # The way home.
    for position, room in enumerate(rooms if pairs else ()):
        city = _nearest_city(room, journeys)
        there = [pair for pair in every_pair if city and _city(pair[0].last.destination) == city]
        there = there or pairs
        if len(pairs) == len(rooms) and pairs[position] in there:
            there = [pairs[position]]
        came, goes = min(there, key=lambda pair: abs(_night_of(pair[0]) - room.check_in))
        is_at_home = city is not None and city == _city(journeys[0].first.origin)
        if not (is_at_home and room.check_out <= _night_of(came)):
            yield room, came, goes


def position_of(room: HotelOffer) -> tuple[float, float] | None:
    if room.latitude is not None and room.longitude is not None:
        return room.latitude, room.longitude
    centre = room.measured_from
    return (centre.latitude, centre.longitude) if centre else None


def _nearest_city(room: HotelOffer, journeys: Sequence[Slice]) -> str | None:
    """Of those where a journey ends."""
    point = position_of(room)
    airports = list(filter(None, (find_airport(way.last.destination) for way in journeys)))
    if point is None or not airports:
        return None
    return min(airports, key=lambda end: great_circle_km(end.latitude, end.longitude, *point)).city


def _city(airport_code: str) -> str:
    airport = find_airport(airport_code)
    return airport.city if airport else airport_code


def _joined(rooms: Sequence[HotelOffer], journeys: Sequence[Slice]) -> list[HotelOffer]:
    """In order. Nights that were added to a stay count as one room with it."""
    days_of_travel = {journey.first.departs_at.date() for journey in journeys}
    stays: list[HotelOffer] = []
    for room in sorted(rooms, key=lambda room: room.check_in):
        follows = bool(stays) and stays[-1].check_out == room.check_in
        if follows and (room.check_in not in days_of_travel or stays[-1].city == room.city):
            stays[-1] = stays[-1].replace(check_out=room.check_out)
        else:
            stays.append(room)
    return stays


def _ends_at_a_hotel(journeys: Sequence[Slice], rooms: Sequence[HotelOffer]) -> bool:
    """As a one-way trip does, which has fewer rooms than journeys if it skips a city's hotel."""
    start, end = find_airport(journeys[0].first.origin), find_airport(journeys[-1].last.destination)
    is_home = start is None or end is None or start.city == end.city
    return not is_home and any(room.check_in >= _night_of(journeys[-1]) for room in rooms)


def _remarks(room: HotelOffer, came: Slice, goes: Slice | None) -> Iterator[str]:
    needed, arrival = _night_of(came), came.last.arrives_at
    lands = f"The flight lands on {spoken(arrival)} at {arrival:%H:%M}"
    if room.check_in > needed:
        yield f"{lands}, and you have no room until {spoken(room.check_in)}."
    elif room.check_in < arrival.date():
        why = "so" if room.check_in == needed else "but"
        yield (
            f"{lands}, {why} the room is paid for from the night of {spoken(room.check_in)}. "
            "Tell the hotel when you will arrive, or it may give the room away."
        )
    if goes and room.check_out != (leaves := goes.first.departs_at.date()):
        which = "home" if goes.last.destination == came.first.origin else "onward"
        yield (
            f"The stay ends on {spoken(room.check_out)}, "
            f"but the flight {which} leaves on {spoken(leaves)}."
        )


def _night_of(journey: Slice) -> date:
    arrival = journey.last.arrives_at
    return arrival.date() - DAY * (arrival.time() < DAWN)


def _leaving(flight: FlightOffer) -> date | None:
    return flight.slices[-1].first.departs_at.date() if len(flight.slices) > 1 else None


def spoken_landing(flight: FlightOffer) -> str:
    return f"{spoken(landing(flight))} at {landing(flight):%H:%M}"


def spoken(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
