"""The itineraries of a search at full size: each of an airline's ways out with each way home."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, islice

from travelagent.sandbox.flights.airlines import Airline, partner_of
from travelagent.sandbox.flights.network import path_of, path_through_hub
from travelagent.sandbox.flights.timetable import (
    DAILY_DEPARTURES,
    Journey,
    journey,
    through_flight,
    with_overnight_wait,
)
from travelagent.sandbox.geography import airports_at
from travelagent.sandbox.sizes import Size

WAYS_BY_RANK = {Size.REAL: (10, 7, 6, 4, 3), Size.HUGE: (20, 17, 14, 11, 3)}
"""How many ways each network airline has of flying one leg of a busy route, best suited first."""
FEW_WAYS = 3
BUSY_TRAFFIC = 0.1

REGULAR_DEPARTURES = (2, 0, 4, 1, 5, 3)
"""In an order that spreads the first few over the day."""
EXTRA_DEPARTURES = [slot + part for part in (0.5, 0.25) for slot in range(DAILY_DEPARTURES)]


def count_ways(size: Size, rank: int | None, origin: str, destination: str, legs: int) -> int:
    """A low-cost airline has no rank. More legs than two have fewer ways each."""
    busy = min(airports_at(code)[0].traffic for code in (origin, destination)) >= BUSY_TRAFFIC
    ways = WAYS_BY_RANK[size][rank] if busy and rank is not None else FEW_WAYS
    return ways if legs <= 2 else round(ways ** (2 / legs))


def ways_to_fly(
    airline: Airline, origin: str, destination: str, day: date, count: int, seed: int
) -> Sequence[Journey]:
    """The regular departures come first, so only a frequent airline has the awkward ways."""
    path = path_of(airline, origin, destination)
    regular = (journey(airline, path, day, slot, seed) for slot in REGULAR_DEPARTURES)
    extra = (journey(airline, path, day, slot, seed) for slot in EXTRA_DEPARTURES)
    other = _other_ways(airline, origin, destination, day, seed)
    return list(islice(chain(regular, other, extra), count))


def _other_ways(
    airline: Airline, origin: str, destination: str, day: date, seed: int
) -> Iterator[Journey]:
    if partner := partner_of(airline):
        path = path_of(partner, origin, destination)
        if len(path) == 2 and {airport.code for airport in path} & set(partner.hubs):
            yield (journey(partner, path, day, 3, seed)[0].sold_by(airline),)
    if path := path_through_hub(airline, origin, destination):
        yield journey(airline, path, day, 1.75, seed)
        yield (through_flight(journey(airline, path, day, 2.75, seed)),)
        yield with_overnight_wait(airline, path, day, seed)
