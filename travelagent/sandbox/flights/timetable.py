"""When flights leave and land. A flight keeps its number and local time from day to day."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from travelagent.domain.airports import Airport, all_airports
from travelagent.sandbox import chance
from travelagent.sandbox.flights.airlines import Airline
from travelagent.sandbox.flights.network import NARROW_BODY_KM, Path
from travelagent.sandbox.geography import distance, eastward

DAILY_DEPARTURES = 6
FIRST_DEPARTURE_HOUR = 6
THROUGH_FLIGHT_NUMBERS = 3_000
CODESHARE_NUMBERS = 6_000


@dataclass(frozen=True, slots=True)
class Stop:
    airport: str
    arrives_at: datetime
    departs_at: datetime

    @property
    def duration(self) -> timedelta:
        return self.departs_at - self.arrives_at


@dataclass(frozen=True, slots=True)
class Flight:
    airline: str
    number: int
    origin: str
    destination: str
    departs_at: datetime
    """In UTC, as is `arrives_at`."""
    arrives_at: datetime
    kilometres: int
    operator: str | None = None
    """The other airline that flies a codeshare."""
    stop: Stop | None = None
    """A landing on the way, under the same flight number."""

    @property
    def operating_airline(self) -> str:
        return self.operator or self.airline

    @property
    def operating_number(self) -> int:
        return self.number - CODESHARE_NUMBERS if self.operator else self.number

    def sold_by(self, airline: Airline) -> "Flight":
        number = CODESHARE_NUMBERS + self.number
        return replace(self, airline=airline.code, number=number, operator=self.airline)

    @property
    def local_departure(self) -> datetime:
        return self.departs_at.astimezone(all_airports()[self.origin].zone)

    @property
    def local_date(self) -> date:
        return self.local_departure.date()

    def moved(self, by: timedelta) -> "Flight":
        stop = self.stop
        if stop:
            stop = Stop(stop.airport, stop.arrives_at + by, stop.departs_at + by)
        departs_at, arrives_at = self.departs_at + by, self.arrives_at + by
        return replace(self, departs_at=departs_at, arrives_at=arrives_at, stop=stop)


Journey = tuple[Flight, ...]


def journey(airline: Airline, path: Path, day: date, departure: float, seed: int) -> Journey:
    """The flights along a path, starting with one of the day's departures, counted from 0."""
    opens, closes = _departure_hours(path[0], path[1])
    share = departure + 0.9 * chance.fraction(seed, airline.code, path[0].code, path[1].code)
    minutes = 60 * (opens + (closes - opens) * share / DAILY_DEPARTURES)
    leaves = datetime.combine(day, time(), path[0].zone) + _to_five(minutes)
    flights: list[Flight] = []
    for origin, destination in pairwise(path):
        if flights:
            leaves = _connection(flights[-1], origin, seed)
        route = (seed, airline.code, origin.code, destination.code)
        kilometres = distance(origin, destination)
        # Any two departures of a day are less than 288 five-minute steps apart.
        number = chance.between(10, 900 if kilometres > NARROW_BODY_KM else 2_600, *route)
        number += leaves.hour * 12 + leaves.minute // 5
        departs_at = leaves.astimezone(UTC)
        arrives_at = departs_at + _flying_time(kilometres, eastward(origin, destination))
        flights.append(
            Flight(
                airline.code,
                number,
                origin.code,
                destination.code,
                departs_at,
                arrives_at,
                round(kilometres),
            )
        )
    return tuple(flights)


def through_flight(connection: Journey) -> Flight:
    """Two connecting flights, flown as one."""
    first, second = connection
    return replace(
        first,
        number=THROUGH_FLIGHT_NUMBERS + first.number,
        destination=second.destination,
        arrives_at=second.arrives_at,
        kilometres=first.kilometres + second.kilometres,
        stop=Stop(first.destination, first.arrives_at, second.departs_at),
    )


def with_overnight_wait(airline: Airline, path: Path, day: date, seed: int) -> Journey:
    """The day's last flight to the hub, and the first one onward on the next morning."""
    [inbound] = journey(airline, path[:2], day, DAILY_DEPARTURES - 1, seed)
    earliest = (inbound.arrives_at + timedelta(hours=4)).astimezone(path[1].zone)
    days = (earliest.date(), earliest.date() + timedelta(days=1))
    onward = (journey(airline, path[1:], next_day, 0, seed)[0] for next_day in days)
    return inbound, next(flight for flight in onward if flight.departs_at >= earliest)


def _departure_hours(origin: Airport, destination: Airport) -> tuple[float, float]:
    if distance(origin, destination) < NARROW_BODY_KM:
        return FIRST_DEPARTURE_HOUR, 21
    return (17.5, 23) if eastward(origin, destination) > 0 else (8.5, 17.5)


def _flying_time(kilometres: float, degrees_east: float) -> timedelta:
    tailwind = 55 * max(-1, min(1, degrees_east * 85 / (kilometres + 1)))
    return _to_five(35 + 60 * kilometres / (825 + tailwind))


def _connection(inbound: Flight, hub: Airport, seed: int) -> datetime:
    wait = _to_five(chance.between(60, 150, seed, inbound.airline, inbound.number))
    leaves = (inbound.arrives_at + wait).astimezone(hub.zone)
    return leaves.replace(hour=max(leaves.hour, FIRST_DEPARTURE_HOUR))


def _to_five(minutes: float) -> timedelta:
    return timedelta(minutes=5 * round(minutes / 5))
