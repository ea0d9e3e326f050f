"""Airports by IATA code, from Open Travel Data (through neobase)."""

from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from zoneinfo import ZoneInfo

from travelagent.domain.airport_changes import FORMER_CODES, current_code
from travelagent.domain.geodata import points


@dataclass(frozen=True, slots=True)
class Airport:
    code: str
    name: str
    city: str
    city_codes: tuple[str, ...]
    """The IATA codes of the cities it serves, the main one first."""
    country: str
    latitude: float
    longitude: float
    time_zone: str
    traffic: float
    """From 0 to 1; 0 where the airport has no scheduled flights."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


def find_airport(code: str) -> Airport | None:
    return all_airports().get(code)


@cache
def all_airports() -> dict[str, Airport]:
    """Former codes are here too, with no traffic, since stored trips and profiles hold them."""
    airports = (
        Airport(
            code=point.code,
            name=point.name,
            city=point.city_name,
            city_codes=point.city_codes,
            country=point.country,
            latitude=point.latitude,
            longitude=point.longitude,
            time_zone=point.time_zone,
            traffic=point.traffic,
        )
        for point in points()
        if "A" in point.kinds
    )
    # Where a code was reused, the busier airport wins.
    by_code = {airport.code: airport for airport in sorted(airports, key=attrgetter("traffic"))}
    for code in sorted(FORMER_CODES - by_code.keys()):
        by_code[code] = replace(by_code[current_code(code)], code=code, traffic=0.0)
    return by_code
