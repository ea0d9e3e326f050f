"""Hotel caps by place and season."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from travelagent.domain.money import Money
from travelagent.domain.spelling import name_key
from travelagent.domain.value import Value

ANY_YEAR = 2000
"""Stands in for the year of a season that returns every year. It has a 29 February."""


class Locality(Value):
    city: str
    region: str | None = None
    country: str

    def __str__(self) -> str:
        return self.city

    def may_be(self, other: "Locality") -> bool:
        return (
            self.country == other.country
            and city_key(self.city) == city_key(other.city)
            and (self.region == other.region or None in (self.region, other.region))
        )


class Cap(Value):
    """One row of a table."""

    place: str = ""
    """One city, or several separated by slashes. Empty for a default."""
    region: str | None = None
    country: str | None = None
    start: date | None = None
    end: date | None = None
    yearly: bool = False
    """The season returns every year, and may run across New Year."""
    limit: Money
    also: tuple[Locality, ...] = ()
    """Cities that the row takes in without naming them."""
    except_regions: tuple[str, ...] = ()

    @property
    def area(self) -> tuple[str, str | None, str | None]:
        return (city_key(self.place), self.region, self.country)

    def holds(self, night: date) -> bool:
        start, end = self.start or date.min, self.end or date.max
        if self.yearly:
            night = night.replace(year=ANY_YEAR)
            if start > end:
                return night >= start or night <= end
        return start <= night <= end


@lru_cache(maxsize=8192)
def city_key(name: str) -> str:
    """The same for "New York" and "New York City"."""
    return name_key(name).removesuffix("city")


class CapIndex:
    def __init__(self, caps: Iterable[Cap]) -> None:
        self._by_city: dict[str, list[tuple[Cap | Locality, Cap]]] = defaultdict(list)
        self._defaults: list[Cap] = []
        for cap in caps:
            if not cap.place:
                self._defaults.append(cap)
                continue
            for name in cap.place.split("/"):
                self._by_city[city_key(name)].append((cap, cap))
            for city in cap.also:
                self._by_city[city_key(city.city)].append((city, cap))

    def layers(self, where: Locality) -> list[list[Cap]]:
        """The rows for a place, closest first: its own, its state's, its country's, the rest."""
        named = [
            cap
            for entry, cap in self._by_city.get(city_key(where.city), ())
            if entry.country in (None, where.country)
            and (entry.region == where.region or None in (entry.region, where.region))
        ]
        defaults = (
            [
                cap
                for cap in self._defaults
                if (cap.region, cap.country) == area and where.region not in cap.except_regions
            ]
            for area in dict.fromkeys(
                [(where.region, where.country), (None, where.country), (None, None)]
            )
        )
        return [layer for layer in (named, *defaults) if layer]
