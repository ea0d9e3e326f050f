"""What the gazetteer holds."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from travelagent.domain.spelling import proper_words, spellings

BUSY = 0.03
"""The traffic rank below which an airport may have only private or island flights."""
MIN_RESPELLED_LENGTH = 5


class Match(StrEnum):
    """How written words led to a place."""

    MAIN_NAME = "main_name"
    OTHER_NAME = "other_name"
    """A translation, a nickname, a former name or an airport's name."""
    CODE = "code"
    RESPELLING = "respelling"


@dataclass(slots=True, eq=False)
class City:
    name: str
    region: str | None
    country: str
    latitude: float
    longitude: float
    time_zone: str
    population: int
    geoname_id: int
    is_capital: bool = False
    code: str | None = None
    """Its IATA city code. Most towns have none."""
    traffic: float = 0.0

    @property
    def prominence(self) -> float:
        """How likely a traveler is to mean it. Two million people count as a mid-sized airport."""
        traffic = self.traffic if self.traffic >= BUSY else self.traffic / 3
        return traffic + self.population / 20_000_000 + (0.01 if self.is_capital else 0)

    def is_alike(self, namesake: "City") -> bool:
        """Whether two towns of one name would get the same label."""
        if self.country != namesake.country:
            return False
        return self.country not in ("US", "CA") or self.region == namesake.region


@dataclass(slots=True, eq=False)
class IndexedAirport:
    """An airport, with the cities that it serves, the main one first."""

    code: str
    name: str
    city_codes: tuple[str, ...]
    country: str
    latitude: float
    longitude: float
    traffic: float
    scheduled: bool
    """Whether airlines are known to fly there."""


@dataclass(frozen=True, slots=True)
class Area:
    """A country, or a state or province of one."""

    name: str
    country: str
    region: str | None = None

    def holds(self, city: City) -> bool:
        return city.country == self.country and self.region in (None, city.region)


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing that a name can mean."""

    city: City
    weight: float
    airport: str | None = None
    matched_by: Match = Match.MAIN_NAME
    is_nickname: bool = False
    """The name is from our own tables, and has no other likely meaning."""


@dataclass
class Gazetteer:
    """Every mapping from a name is keyed by its `proper_key`."""

    names: dict[str, list[Entry]] = field(default_factory=dict)
    phrases: set[str] = field(default_factory=set)
    """The names of several words, with their spaces."""
    openings: set[str] = field(default_factory=set)
    """The leading words of those names, such as "salt" and "salt lake"."""
    areas: dict[str, list[Area]] = field(default_factory=dict)
    area_codes: dict[str, list[Area]] = field(default_factory=dict)
    """Such as "il" and "fr", which mean an area only after a city."""
    qualifiers: dict[str, list[Area]] = field(default_factory=dict)
    """Names that mean an area only after a city, such as "Hessen", or "Island" in German."""
    well_known: dict[str, list[str]] = field(default_factory=dict)
    """The keys that a misspelling may match, by first letter, which people seldom get wrong."""
    country_names: dict[str, str] = field(default_factory=dict)
    cities: dict[str, City] = field(default_factory=dict)
    """By IATA city code."""
    capitals: dict[str, City] = field(default_factory=dict)
    airports: dict[str, IndexedAirport] = field(default_factory=dict)
    serving: dict[str, list[IndexedAirport]] = field(default_factory=lambda: defaultdict(list))
    """The airports with flights, by the code of each city that they serve."""

    def city_of(self, airport: IndexedAirport) -> City | None:
        # BWI's main city is Washington, but it is Baltimore's airport.
        namesake = self.cities.get(airport.code)
        if namesake and namesake.code in airport.city_codes and namesake.population > 250_000:
            return namesake
        return next((self.cities[code] for code in airport.city_codes if code in self.cities), None)

    def key_for(self, name: str) -> str:
        """Return a new name's key, and record its words in `phrases` and `openings`."""
        words = proper_words(name)
        if len(words) > 1:
            self.phrases.add(" ".join(words))
            self.openings.update(" ".join(words[:count]) for count in range(1, len(words)))
        return "".join(words)

    def add_name(self, name: str, entry: Entry) -> None:
        for key in filter(None, map(self.key_for, spellings(name))):
            entries = self.names.setdefault(key, [])
            if not any(known.city is entry.city for known in entries):
                entries.append(entry)

    def add_area(self, name: str, area: Area) -> None:
        for key in map(self.key_for, spellings(name)):
            if area not in self.areas.setdefault(key, []):
                self.areas[key].append(area)
