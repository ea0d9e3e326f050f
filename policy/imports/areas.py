"""Whether a name in a manager's own table is a city, a state, a country or everywhere else."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from policy.engine import wording
from policy.engine.caps import Locality, city_key
from policy.imports.cells import CellError
from policy.imports.geography import find_cities, find_country, find_state
from travelagent.domain.places import code_prominence
from travelagent.domain.spelling import name_key

_PLACES = r"(?:cit(?:y|ies)|countr(?:y|ies)|(?:place|location|destination|area|town|region)s?)"
_OTHER = r"(?:(?:all|any) )?(?:others?|remaining|unlisted)"
_ELSEWHERE = r"(?:(?:any|every)where(?: else)?|elsewhere)"
_REST = rf"(?:{_OTHER}(?: {_PLACES})?|{_ELSEWHERE})"
_DEFAULT = re.compile(
    rf"\*|default(?: rate| cap)?|standard|standard(?: conus)? rate.*|row|worldwide|{_REST}|"
    rf"(?:all|any)(?: {_PLACES})?|(?:the )?rest(?: of (?:the )?(?:world|country|state))?",
    re.I,
)
_REST_OF = re.compile(
    rf"(?:the )?rest of (.+)|{_REST} in (.+)|{_OTHER} (.+) {_PLACES}|"
    rf"(.+?)(?: \(|, | [-–] )(?:{_REST}|rest)\)?",
    re.I,
)
_STATE = re.compile(r"(?:state|province) of (.+)|(.+?) \(?(?:state|province)\)?", re.I)
# ISO 3166 lists these as countries and as parts of the US. Searches have them as countries.
_US_TERRITORIES = {"AS", "GU", "MP", "PR", "UM", "VI"}
_BUSY_AIRPORT = 0.05


class Area(NamedTuple):
    """A country, or one of its states."""

    country: str
    region: str | None = None

    def __str__(self) -> str:
        name = wording.territory("-".join(filter(None, self)))
        kind = "province" if self.country == "CA" else "state"
        return f"{name} (the {kind if self.region else 'country'})"


def is_default(name: str) -> bool:
    return bool(_DEFAULT.fullmatch(name.rstrip(":.")))


def has_airport_codes(names: Iterable[str]) -> bool:
    """Whether a table uses airport codes, so that PHL may mean Philadelphia or the Philippines."""
    return any(_is_busy_airport(name) and not find_country(name) for name in set(names))


def read_area(
    place: str, region: str | None, country: str | None, *, among_airports: bool
) -> tuple[dict[str, Any], list[str]]:
    """Returns the location fields of a `Cap`, and notes for the manager on how they were read."""
    if match := _REST_OF.fullmatch(place) or _STATE.fullmatch(place):
        name = match[match.lastindex or 0]
        areas = _areas(name, region, country)
        if match.re is _STATE:
            areas = [area for area in areas if area.region]
        if len(areas) > 1:
            raise _ambiguity(name, areas, [])
        if areas:
            return areas[0]._asdict(), []
        if match.re is _REST_OF:
            within = f" in {wording.territory(country)}" if country else ""
            raise CellError(f"“{name}” is not a country or a state{within}. List its places")

    names = [name.strip() for name in place.split("/")]
    cities: list[Locality] = []
    notes: list[str] = []
    for name in names:
        meant, note = _meaning(name, region, country, among_airports=among_airports)
        notes += filter(None, [note])
        if isinstance(meant, Area):
            if len(names) > 1:
                raise CellError(f"{meant} needs a row of its own")
            return meant._asdict(), notes
        cities += filter(None, [meant])
    if len(cities) == len(names) and len({city.country for city in cities}) == 1:
        country = cities[0].country
    return {"place": place, "region": region, "country": country, "also": cities}, notes


def _meaning(
    name: str, region: str | None, country: str | None, *, among_airports: bool
) -> tuple[Area | Locality | None, str]:
    areas, cities = _areas(name, region, country), find_cities(name, region, country)
    if not areas:
        if len(cities) > 1:
            readings = wording.listed(
                f"{city.city} ({city.region}, {city.country})" for city in cities
            )
            return None, f"{name} will stand for any of {readings}"
        return (cities[0], "") if cities else (None, f"no city called {name} is known")
    if len(areas) > 1:
        raise _ambiguity(name, areas, cities)
    if not cities:
        return areas[0], ""
    area, city = areas[0], cities[0]
    if area.region and area.region != city.region:
        raise _ambiguity(name, areas, cities)
    if area.region:
        return city, "" if region else f"{name} is read as the city, not as {area}"
    if country and name_key(name) == name_key(city.city):
        return city, ""
    is_airport = _is_busy_airport(name) and city.country != area.country
    if is_airport and among_airports:
        raise _ambiguity(name, areas, cities)
    if is_airport or city_key(name) == city_key(city.city):
        whole = wording.territory(area.country)
        return area, f"{name} is read as {whole}, not as the city of {city.city}"
    return area, ""


def _areas(name: str, region: str | None, country: str | None) -> list[Area]:
    """The countries and states of that name that agree with the row's other columns."""
    whole, state = find_country(name), find_state(name, country)
    if state and state[0] == "US" and state[1] in _US_TERRITORIES:
        whole, state, country = state[1], None, None
    in_state = region and find_state(region, country)
    areas = [Area(whole)] if whole and not in_state and country in (None, whole) else []
    return [*areas, Area(*state)] if state and region in (None, state[1]) else areas


def _ambiguity(name: str, areas: list[Area], cities: list[Locality]) -> CellError:
    readings = [*map(str, areas), *(f"the city of {city.city}" for city in cities)]
    return CellError(
        f"“{name}” could be {wording.listed(readings)}. "
        "Write the name in full, and fill in its region or country"
    )


def _is_busy_airport(name: str) -> bool:
    return len(name) == 3 and (code_prominence(name.upper()) or 0) >= _BUSY_AIRPORT
