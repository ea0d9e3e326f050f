"""Airports by IATA code, from Open Travel Data (through neobase)."""

from dataclasses import dataclass
from functools import cache
from zoneinfo import ZoneInfo

from neobase import NeoBase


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
    base = NeoBase()
    rows = (base.get(key) for key in base)
    airports = (
        Airport(
            code=row["iata_code"],
            name=row["name"],
            city=row["city_name_list"][0],
            city_codes=tuple(row["city_code_list"]),
            country=row["country_code"],
            latitude=float(row["lat"]),
            longitude=float(row["lng"]),
            time_zone=row["timezone"],
            traffic=row["page_rank"] or 0.0,
        )
        for row in rows
        if "A" in row["location_type"] and row["lat"] and row["timezone"]
    )
    # Where a code was reused, the busier airport wins.
    return {each.code: each for each in sorted(airports, key=lambda each: each.traffic)}
