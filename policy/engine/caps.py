"""Hotel caps by place and season."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from policy.engine import wording
from travelagent.domain.gazetteer.nicknames import USUAL_NAMES
from travelagent.domain.money import Money
from travelagent.domain.spelling import name_key
from travelagent.domain.value import Value

ANY_YEAR = 2000
"""Stands in for the year of a season that returns every year. It has a 29 February."""
_NAMED_LAPSES = 10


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
    """Other cities that the row covers, such as the rest of a county."""
    except_regions: tuple[str, ...] = ()

    @property
    def area(self) -> tuple[str, str | None, str | None]:
        return (city_key(self.place), self.region, self.country)

    @property
    def name(self) -> str:
        if self.place or not self.country:
            return self.place or "the default"
        return wording.territory("-".join(filter(None, [self.country, self.region])))

    def succeeds(self, expired_on: date) -> bool:
        """Whether this row's dates show that it is meant to follow a rate that expired then."""
        return not self.yearly and (self.end is not None or (self.start or date.min) > expired_on)

    def holds(self, night: date) -> bool:
        start, end = self.start or date.min, self.end or date.max
        if self.yearly:
            night = night.replace(year=ANY_YEAR)
            if start > end:
                return night >= start or night <= end
        return start <= night <= end


@lru_cache(maxsize=8192)
def city_key(name: str) -> str:
    """A key for comparing names, equal for "New York" and "New York City", or Gent and Ghent."""
    return name_key(USUAL_NAMES.get(name, name)).removesuffix("city")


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
        """The rows for a place, narrowest first: city, state, country, then the default."""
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


class Night(NamedTuple):
    """The rows that set a night's cap."""

    day: date
    rows: list[Cap]
    expired_on: date | None = None
    """Set when there are no rows because the place's rate has expired."""

    @property
    def is_known(self) -> bool:
        return len({row.area for row in self.rows}) == 1


def night_in(layers: list[list[Cap]], day: date) -> Night:
    """Finds a night's rows. An expired rate is not replaced by an open-ended default."""
    expired_on = None
    for layer in layers:
        if rows := [cap for cap in layer if cap.holds(day)]:
            if expired_on is None or any(cap.succeeds(expired_on) for cap in rows):
                return Night(day, rows)
            break
        if expired_on is None and (last := last_night(layer)) and last < day:
            expired_on = last
    return Night(day, [], expired_on)


def last_night(caps: Iterable[Cap]) -> date | None:
    """The last night that the rows cover, or None when one of them has no end."""
    last = max(date.max if cap.yearly else cap.end or date.max for cap in caps)
    return None if last == date.max else last


def lapses(caps: Sequence[Cap], *, before: date) -> str:
    """Lists the places whose rates expire before their table does, with no later rate."""
    index, before = CapIndex(caps), min(before, last_night(caps) or date.max)
    found = {}
    for cap in caps:
        if cap.end and not cap.yearly and cap.end < before:
            city = cap.place.partition("/")[0]
            named = Locality(city=city, region=cap.region, country=cap.country or "")
            layers = index.layers(cap.also[0] if len(cap.also) == 1 else named)
            if night_in(layers, cap.end + timedelta(1)).expired_on == cap.end:
                found[cap.area] = f"{cap.name} ({wording.day(cap.end)})"
    names = list(found.values())
    if len(names) > _NAMED_LAPSES:
        names[_NAMED_LAPSES:] = [f"{len(names) - _NAMED_LAPSES:,} more"]
    return wording.listed(names, "and") if names else ""
