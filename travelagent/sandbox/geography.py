"""Distances, and the cities that airports serve."""

from collections import defaultdict
from datetime import datetime
from functools import cache, lru_cache
from math import cos, radians, sin, tau

from travelagent.domain.airports import Airport, all_airports, find_airport
from travelagent.domain.distance import great_circle_km
from travelagent.domain.geodata import points

MAIN_AIRPORTS = 4
KM_A_DEGREE = 111.2


def _kilometres(latitude: float, longitude: float, to: Airport) -> float:
    return great_circle_km(latitude, longitude, to.latitude, to.longitude)


def distance(origin: Airport, destination: Airport) -> float:
    """Kilometres along the great circle."""
    return _kilometres(origin.latitude, origin.longitude, destination)


def eastward(origin: Airport, destination: Airport) -> float:
    """Degrees of longitude gained the short way round; negative going west."""
    return (destination.longitude - origin.longitude + 180) % 360 - 180


def local_time(moment: datetime, airport: str) -> datetime:
    return moment.astimezone(all_airports()[airport].zone)


@cache
def cities() -> dict[str, tuple[Airport, ...]]:
    """Each IATA city code with its main airports, busiest first."""
    served = defaultdict(list)
    for airport in sorted(all_airports().values(), key=lambda airport: -airport.traffic):
        served[airport.city_codes[0]].append(airport)
    return {
        code: tuple(
            [airport for airport in airports if airport.traffic][:MAIN_AIRPORTS] or airports[:1]
        )
        for code, airports in served.items()
    }


@cache
def _centres() -> dict[str, tuple[float, float]]:
    towns = (point for point in points() if "C" in point.kinds)
    return {town.code: (town.latitude, town.longitude) for town in towns}


def centre_of(city: str) -> tuple[float, float]:
    """The latitude and longitude of the city with an IATA code, or else of its airport."""
    airport = cities()[city][0]
    return _centres().get(city, (airport.latitude, airport.longitude))


def displaced(point: tuple[float, float], kilometres: float, turn: float) -> tuple[float, float]:
    """The point so far away, at a bearing that is given as a fraction of the compass."""
    latitude, longitude = point
    north = kilometres * cos(turn * tau) / KM_A_DEGREE
    east = kilometres * sin(turn * tau) / KM_A_DEGREE / cos(radians(latitude))
    return round(latitude + north, 5), round((longitude + east + 180) % 360 - 180, 5)


def airports_at(code: str) -> tuple[Airport, ...]:
    """A code that names both an airport and a city means the airport."""
    airport = find_airport(code)
    return (airport,) if airport else cities().get(code, ())


@lru_cache(maxsize=1024)
def city_near(latitude: float, longitude: float) -> str:
    """The nearest city, weighted so that a busy airport beats a closer airstrip."""
    nearest = min(
        all_airports().values(),
        key=lambda port: _kilometres(latitude, longitude, port) / (port.traffic + 1e-6) ** 0.3,
    )
    return nearest.city_codes[0]


@lru_cache(maxsize=1024)
def city_named(name: str, country: str) -> str | None:
    name = name.casefold()
    local = [airport for airport in all_airports().values() if airport.country == country]
    matches = [airport for airport in local if airport.city.casefold() == name] or [
        airport for airport in local if f" {name} " in f" {airport.name.casefold()} "
    ]
    return max(matches, key=lambda airport: airport.traffic).city_codes[0] if matches else None
