"""Resolves a traveler's name for a place to a city and its airports."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import nlargest
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from travelagent.domain.distance import great_circle_km
from travelagent.domain.gazetteer import (
    BUSY,
    MIN_RESPELLED_LENGTH,
    Area,
    City,
    Entry,
    IndexedAirport,
    gazetteer,
)
from travelagent.domain.spelling import name_key, name_words
from travelagent.domain.trips import Place, Region

MAX_NAME_LENGTH = 120
_MAX_READINGS = 5
# A reading wins outright if it is this many times likelier. London is 30 times likelier than
# London, Ontario; Portland, Oregon is only 3 times likelier than Portland, Maine.
_DOMINANCE = 4
# Set against a city abroad, a town in the trip's own country needs far less to be worth a question.
_DOMINANCE_ABROAD = 50
_WORLD_CITY = 0.6
_SIZEABLE = 25_000
_COMMON_NAME = 4
# A second airport with less traffic than this is not worth a question.
_MAJOR = 0.05
_MAX_DRIVE_KM = 250
_AREA_PROMINENCE = 0.1
# The traffic rank counts routes, and so overrates airfields with many short ones.
_AIRPORTS_BY_CITY = {
    "BKK": ("BKK", "DMK"),
    "BRU": ("BRU",),
    "LAX": ("LAX",),
    "MDE": ("MDE", "EOH"),
    "NBO": ("NBO",),
    "NOU": ("NOU",),
    "REK": ("KEF",),
    "SEL": ("ICN", "GMP"),
    "THR": ("IKA", "THR"),
}
# Small towns have these names, but whoever types one without a country does not mean the town.
_MYTHS = {"atlantis", "eden", "eldorado", "paradise", "shangrila"}
_STATE_OF = re.compile(r"^(?:the )?(?:state|province) of | state$", re.I)
_LABEL = re.compile(r"(?P<name>.+)\((?:(?P<airport>[a-z]{3})|any airport)\)", re.I)


class UnknownAirportError(ValueError):
    """No airport has this IATA code."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """What a name can mean, the likeliest first."""

    places: tuple[Place, ...] = ()
    area: str | None = None
    """The state or country that was named. `places` are then its busiest cities."""
    respelled: bool = False
    prominence: float = 0.0
    """The likeliest place's prominence: about 1 for a world city, 0.005 for a town of 100,000."""

    def __bool__(self) -> bool:
        return bool(self.places)

    @property
    def certain(self) -> Place | None:
        return self.places[0] if len(self.places) == 1 and not self.area else None


def find_places(text: str) -> list[Place]:
    """The places that a name, code or label can mean, best first. If several, ask which."""
    return list(look_up(text).places)


def look_up(text: str, *, respell: bool = True) -> Lookup:
    text = text.strip()
    if len(text) > MAX_NAME_LENGTH:
        return Lookup()
    if label := _LABEL.fullmatch(text):
        return _by_label(label["name"], label["airport"])
    found = _by_code(text) if text.isupper() else Lookup()
    found = found or _by_name(name_key(text)) or _by_code(text.upper()) or _qualified(text)
    if not respell:
        return found
    return _with_near_miss(found, name_key(text)) if found else _respelled(name_key(text))


def look_up_from(text: str, country: str | None) -> Lookup:
    """Like `look_up`, adding namesakes in `country`: from Denver, "Manchester" is ambiguous."""
    found, index, key = look_up(text), gazetteer(), name_key(text)
    if (
        not found
        or found.prominence > _WORLD_CITY
        or country in {place.country for place in found.places}
    ):
        return found
    entries = index.names.get(key, [])
    local = [
        entry
        for entry in entries
        if entry.city.country == country and name_key(entry.city.name) == key
    ]
    towns = [entry for entry in local if entry.city.population > 15_000]
    if len(towns) < _COMMON_NAME and not any(
        entry.city.traffic
        and entry.city.population > _SIZEABLE
        and entry.weight * _DOMINANCE_ABROAD > found.prominence
        for entry in local
    ):
        return found
    local = [entry for entry in local if entry.city.traffic] or local
    near = (_place(entry.city) for entry in local[: _MAX_READINGS - 1])
    abroad = (
        place.replace(qualifier=place.qualifier or index.country_names[place.country])
        for place in found.places
    )
    places = (*(place for place in near if place.airports), *abroad)
    return Lookup(places[:_MAX_READINGS], prominence=found.prominence)


def find_region(text: str) -> Region | None:
    """The state or province with this name or code, even if a city or a country shares it."""
    index, key = gazetteer(), name_key(_STATE_OF.sub("", text))
    areas = index.areas.get(key) or (index.area_codes.get(key, []) if text.isupper() else [])
    regions = [
        Region(name=area.name, code=area.region, country=area.country)
        for area in areas
        if area.region
    ]
    # WA is also Western Australia, whose people write it out for anyone abroad.
    return min(regions, key=lambda region: region.country != "US", default=None)


def find_country(text: str) -> Lookup:
    """The busiest cities of the country with this name, even if a state shares it."""
    areas = tuple(area for area in gazetteer().areas.get(name_key(text), ()) if not area.region)
    return _busiest_in(areas) if areas else Lookup()


def cities_of(region: Region) -> Lookup:
    return _busiest_in((Area(region.name, region.country, region.code),))


def kilometres_between(one: Place, other: Place) -> float:
    return great_circle_km(one.latitude, one.longitude, other.latitude, other.longitude)


def name_prominence(name: str) -> float | None:
    """None unless something has exactly this name. Quick enough to try on every word of a text."""
    index, words = gazetteer(), name_words(name)
    # A space may be left out ("newyork") but not put in: "LA on" is not Laon.
    if len(words) > 1 and " ".join(words) not in index.phrases:
        return None
    if (key := "".join(words)) in index.areas:
        return _AREA_PROMINENCE
    entries = index.names.get(key)
    return max(entries[0].weight, entries[0].city.prominence / 5) if entries else None


def begins_name(words: str) -> bool:
    """Whether a longer name starts with these words."""
    return " ".join(name_words(words)) in gazetteer().openings


def code_prominence(code: str) -> float | None:
    """None unless an airport, or a city with flights, has this IATA code."""
    index = gazetteer()
    traffic = [hit.traffic for hit in (index.airports.get(code), index.cities.get(code)) if hit]
    return max(traffic) if code in index.airports or any(traffic) else None


def is_area(text: str) -> bool:
    """Whether this is the name or the code of a state or country."""
    index, key = gazetteer(), name_key(text)
    return key in index.areas or key in index.area_codes


def place_of_airport(code: str) -> Place:
    index = gazetteer()
    airport = index.airports.get(code.upper())
    city = airport and index.city_of(airport)
    if not (airport and city):
        raise UnknownAirportError(f"No airport has the code {code!r}.")
    return _place(city, airport.code)


def airport_name(code: str) -> str:
    return gazetteer().airports[code].name


def suggest_places(prefix: str, limit: int = 8) -> list[Place]:
    """For autocomplete. A city with several airports gives "any airport", then each of them."""
    key = name_key(prefix[:MAX_NAME_LENGTH])
    if not key:
        return []
    keys = _sorted_keys()
    matching = keys[bisect_left(keys, key) : bisect_left(keys, key + "\uffff")]
    entries = (entry for name in matching for entry in gazetteer().names[name])
    best = nlargest(limit * 3, entries, key=lambda entry: entry.weight)
    by_name = (_place(entry.city, entry.airport) for entry in best)
    places = [*_by_code(prefix.strip().upper()).places, *by_name]
    # Three letters that begin a big city's name ("chi", "san") seldom mean a small airport.
    if best and not prefix.isupper() and _by_code(key.upper()).prominence < best[0].weight:
        places = places[-len(best) :]
    suggestions = (
        choice
        for place in places or find_places(prefix)
        if place.airports
        for choice in (place.at_any_airport(), *map(place.at, place.airports))
    )
    return list(dict.fromkeys(suggestions))[:limit]


def _by_label(name: str, code: str | None) -> Lookup:
    if code is None:
        return Lookup(tuple(place.at_any_airport() for place in look_up(name).places), prominence=1)
    airport = gazetteer().airports.get(code.upper())
    if airport is None:
        return Lookup()
    if (home := place_of_airport(airport.code)).full_name == name.strip():
        return Lookup((home,), prominence=1)
    city_name, _, area = name.partition(",")
    entries = gazetteer().names.get(name_key(name)) or _entries_in(city_name, area)
    places = (
        _place(entry.city, airport.code)
        for entry in entries
        if _kilometres(entry.city, airport) < _MAX_DRIVE_KM
    )
    return Lookup(tuple(islice(places, 1)), prominence=1)


def _by_code(code: str) -> Lookup:
    index = gazetteer()
    airport, city = index.airports.get(code), index.cities.get(code)
    # Where a code is both (HOU, IST), it means the airport.
    if airport and (airport.traffic or not (city and city.traffic)):
        return Lookup((place_of_airport(code),), prominence=airport.traffic)
    if city and city.traffic and (place := _place(city)).airports:
        return Lookup((place,), prominence=city.traffic)
    return Lookup()


def _by_name(key: str) -> Lookup:
    index = gazetteer()
    entries = [] if key in _MYTHS else index.names.get(key, [])
    areas = index.areas.get(key, [])
    # Singapore, New York and Washington are cities; Mexico and Georgia are not.
    if areas and not (entries and _city_beats_area(entries[0], areas)):
        return _busiest_in(tuple(areas))
    return _likeliest(entries)


def _city_beats_area(entry: Entry, areas: list[Area]) -> bool:
    return entry.weight >= BUSY and any(area.country == entry.city.country for area in areas)


def _qualified(text: str) -> Lookup:
    """Such as "Portland, Maine", "Paris France", "Chicago airport" or "Washington state"."""
    if _STATE_OF.search(text) and (region := find_region(text)):
        return cities_of(region)
    words = text.replace(",", " ").split()
    for split in range(len(words) - 1, 0, -1):
        name, rest = " ".join(words[:split]), " ".join(words[split:])
        if name_key(rest) in ("airport", "internationalairport"):
            return look_up(name, respell=False)
        if found := _likeliest(_entries_in(name, rest)):
            return Lookup(found.places, prominence=max(found.prominence, BUSY))
    return Lookup()


def _entries_in(name: str, area_name: str) -> list[Entry]:
    index, key = gazetteer(), name_key(area_name)
    areas = [*index.areas.get(key, ()), *index.area_codes.get(key, ())]
    entries = index.names.get(name_key(name), ())
    return [entry for entry in entries if any(area.holds(entry.city) for area in areas)]


def _respelled(key: str) -> Lookup:
    """Match a well-known name with one wrong letter, or two if the name is long."""
    if len(key) < MIN_RESPELLED_LENGTH:
        return Lookup()
    candidates = gazetteer().well_known.get(key[0], [])
    slips = 1 if len(key) < 9 else 2
    matches = process.extract(key, candidates, scorer=OSA.distance, score_cutoff=slips)
    closest = [_by_name(name) for name, distance, _ in matches if distance == matches[0][1]]
    if key in _MYTHS or not closest:
        return Lookup()
    closest.sort(key=lambda match: -match.prominence)
    best = closest[0]
    rivals = [match for match in closest if match.prominence * _DOMINANCE > best.prominence]
    places = tuple(dict.fromkeys(place for rival in rivals for place in rival.places))
    return Lookup(places[:_MAX_READINGS], best.area, respelled=True, prominence=best.prominence)


def _with_near_miss(found: Lookup, key: str) -> Lookup:
    """Offer a well-known near spelling first: "Pittsburg" most likely means Pittsburgh."""
    if found.certain or found.area or found.prominence >= BUSY / 3:
        return found
    meant = _respelled(key).certain
    if meant is None or meant in found.places:
        return found
    return Lookup((meant, *found.places), prominence=found.prominence)


def _likeliest(entries: list[Entry]) -> Lookup:
    if not entries:
        return Lookup()
    places = (_place(entry.city, entry.airport) for entry in _contenders(entries))
    return Lookup(tuple(place for place in places if place.airports), prominence=entries[0].weight)


def _contenders(entries: list[Entry]) -> list[Entry]:
    best = entries[0]
    return [
        entry
        for entry in entries[:_MAX_READINGS]
        if entry.weight * _DOMINANCE >= best.weight
        # Redmond, Oregon has the airport, but Redmond, Washington is the larger.
        or (entry.city.name == best.city.name and entry.city.population > best.city.population)
    ]


@cache
def _busiest_in(areas: tuple[Area, ...]) -> Lookup:
    cities = (
        city for city in gazetteer().cities.values() if any(area.holds(city) for area in areas)
    )
    busiest = nlargest(_MAX_READINGS, cities, key=lambda city: city.prominence * city.population)
    places = tuple(place for place in map(_place, busiest) if place.airports)
    return Lookup(places, area=areas[0].name, prominence=_AREA_PROMINENCE)


@lru_cache(maxsize=4096)
def _place(city: City, airport: str | None = None) -> Place:
    airports = (airport,) if airport else _airports_of(city)
    return Place(
        city=city.name,
        region=city.region,
        country=city.country,
        latitude=city.latitude,
        longitude=city.longitude,
        time_zone=city.time_zone,
        code=airports[0] if len(airports) == 1 else city.code or "",
        airports=airports,
        qualifier=_qualifier(city),
    )


def _qualifier(city: City) -> str | None:
    index, key = gazetteer(), name_key(city.name)
    entries = index.names.get(key)
    if entries and key not in _MYTHS and [rival.city for rival in _contenders(entries)] == [city]:
        areas = index.areas.get(key)
        if not areas or _city_beats_area(entries[0], areas):
            return None
    if city.country in ("US", "CA") and city.region:
        return city.region
    return index.country_names.get(city.country)


def _airports_of(city: City) -> tuple[str, ...]:
    if city.code in _AIRPORTS_BY_CITY:
        return _AIRPORTS_BY_CITY[city.code]
    serving = gazetteer().serving.get(city.code or "", [])
    # Fort Lauderdale's airport also serves Miami, which has one of its own.
    own = [hub for hub in serving if hub.city_codes[0] == city.code and hub.traffic >= BUSY]
    if busy := own or [airport for airport in serving[:1] if airport.traffic >= BUSY]:
        return (busy[0].code, *(airport.code for airport in busy[1:] if airport.traffic >= _MAJOR))
    return _nearest_airport(city, serving)


def _nearest_airport(city: City, own: list[IndexedAirport]) -> tuple[str, ...]:
    """Weighs traffic against distance: a hub an hour away beats an airfield in town."""
    distances = {airport: _kilometres(city, airport) for airport in _airports_in(city.country)}
    within_reach = [airport for airport, km in distances.items() if km < _MAX_DRIVE_KM]
    hubs = [hub for hub in within_reach if hub.traffic >= BUSY and distances[hub] < 100]
    next_door = [hub for hub in hubs if hub.traffic >= _MAJOR and distances[hub] < 65]
    candidates = next_door or [*own, *hubs] or within_reach
    best = nlargest(1, candidates, key=lambda hub: hub.traffic / (_kilometres(city, hub) + 25) ** 3)
    return tuple(airport.code for airport in best)


def _kilometres(city: City, airport: IndexedAirport) -> float:
    """On a flat map, which is close enough within a day's drive."""
    east = (city.longitude - airport.longitude) * math.cos(math.radians(city.latitude))
    return 111 * math.hypot(city.latitude - airport.latitude, east)


@cache
def _airports_in(country: str) -> list[IndexedAirport]:
    """The country's airports with flights. All airports if it has none, such as Monaco."""
    served = [airport for airport in gazetteer().airports.values() if airport.traffic]
    return [airport for airport in served if airport.country == country] or served


@cache
def _sorted_keys() -> list[str]:
    return sorted(gazetteer().names)
