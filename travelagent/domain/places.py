"""From what a traveler calls a place to a city and its airports."""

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
    Terminal,
    gazetteer,
)
from travelagent.domain.spelling import name_key, name_words
from travelagent.domain.trips import Place, Region

MAX_NAME_LENGTH = 120
_MAX_READINGS = 5
# London is meant 30 times as often as London, Ontario; Portland, Oregon only 3 times Maine's.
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
_LEGENDS = {"atlantis", "eden", "eldorado", "paradise", "shangrila"}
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
    """Of the likeliest: about 1 for a world city, 0.005 for a town of 100,000."""

    def __bool__(self) -> bool:
        return bool(self.places)

    @property
    def certain(self) -> Place | None:
        return self.places[0] if len(self.places) == 1 and not self.area else None


def find_places(text: str) -> list[Place]:
    """The places that a name, code or label can mean, best first. Several call for a question."""
    return list(look_up(text).places)


def look_up(text: str, *, respell: bool = True) -> Lookup:
    text = text.strip()
    if len(text) > MAX_NAME_LENGTH:
        return Lookup()
    if label := _LABEL.fullmatch(text):
        return _labelled(label["name"], label["airport"])
    found = _coded(text) if text.isupper() else Lookup()
    found = found or _named(name_key(text)) or _coded(text.upper()) or _qualified(text)
    if not respell:
        return found
    return _with_near_miss(found, name_key(text)) if found else _respelled(name_key(text))


def look_up_from(text: str, country: str | None) -> Lookup:
    """As `look_up`, for a trip with an end in this country: from Denver, "Manchester" is two."""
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
    towns = [each for each in local if each.city.population > 15_000]
    if len(towns) < _COMMON_NAME and not any(
        each.city.traffic
        and each.city.population > _SIZEABLE
        and each.weight * _DOMINANCE_ABROAD > found.prominence
        for each in local
    ):
        return found
    local = [each for each in local if each.city.traffic] or local
    near = (_place(each.city) for each in local[: _MAX_READINGS - 1])
    abroad = (
        place.replace(qualifier=place.qualifier or index.country_names[place.country])
        for place in found.places
    )
    places = (*(each for each in near if each.airports), *abroad)
    return Lookup(places[:_MAX_READINGS], prominence=found.prominence)


def find_region(text: str) -> Region | None:
    """The state or province with this name or code, even if a city or a country shares it."""
    index, key = gazetteer(), name_key(_STATE_OF.sub("", text))
    areas = index.areas.get(key) or (index.area_codes.get(key, []) if text.isupper() else [])
    regions = [Region(name=a.name, code=a.region, country=a.country) for a in areas if a.region]
    # WA is also Western Australia, whose people write it out for anyone abroad.
    return min(regions, key=lambda each: each.country != "US", default=None)


def find_country(text: str) -> Lookup:
    """The busiest cities of the country with this name, even if a state shares it."""
    areas = tuple(each for each in gazetteer().areas.get(name_key(text), ()) if not each.region)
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
    traffic = [each.traffic for each in (index.terminals.get(code), index.cities.get(code)) if each]
    return max(traffic) if code in index.terminals or any(traffic) else None


def is_area(text: str) -> bool:
    """Whether this is the name or the code of a state or country."""
    index, key = gazetteer(), name_key(text)
    return key in index.areas or key in index.area_codes


def place_of_airport(code: str) -> Place:
    index = gazetteer()
    terminal = index.terminals.get(code.upper())
    city = terminal and index.city_of(terminal)
    if not (terminal and city):
        raise UnknownAirportError(f"No airport has the code {code!r}.")
    return _place(city, terminal.code)


def airport_name(code: str) -> str:
    return gazetteer().terminals[code].name


def suggest_places(prefix: str, limit: int = 8) -> list[Place]:
    """For autocomplete. A city with several airports gives "any airport", then each of them."""
    key = name_key(prefix[:MAX_NAME_LENGTH])
    if not key:
        return []
    keys = _sorted_keys()
    matching = keys[bisect_left(keys, key) : bisect_left(keys, key + "\uffff")]
    entries = (entry for each in matching for entry in gazetteer().names[each])
    best = nlargest(limit * 3, entries, key=lambda entry: entry.weight)
    places = [*_coded(prefix.strip().upper()).places, *(_place(e.city, e.airport) for e in best)]
    # Three letters that begin a big city's name ("chi", "san") seldom mean a small airport.
    if best and not prefix.isupper() and _coded(key.upper()).prominence < best[0].weight:
        places = places[-len(best) :]
    suggestions = (
        each
        for place in places or find_places(prefix)
        if place.airports
        for each in (place.at_any_airport(), *map(place.at, place.airports))
    )
    return list(dict.fromkeys(suggestions))[:limit]


def _labelled(name: str, airport: str | None) -> Lookup:
    if airport is None:
        return Lookup(tuple(place.at_any_airport() for place in look_up(name).places), prominence=1)
    terminal = gazetteer().terminals.get(airport.upper())
    if terminal is None:
        return Lookup()
    if (home := place_of_airport(terminal.code)).full_name == name.strip():
        return Lookup((home,), prominence=1)
    city_name, _, area = name.partition(",")
    entries = gazetteer().names.get(name_key(name)) or _entries_in(city_name, area)
    places = (
        _place(entry.city, terminal.code)
        for entry in entries
        if _kilometres(entry.city, terminal) < _MAX_DRIVE_KM
    )
    return Lookup(tuple(islice(places, 1)), prominence=1)


def _coded(code: str) -> Lookup:
    index = gazetteer()
    terminal, city = index.terminals.get(code), index.cities.get(code)
    # Where a code is both (HOU, IST), it means the airport.
    if terminal and (terminal.traffic or not (city and city.traffic)):
        return Lookup((place_of_airport(code),), prominence=terminal.traffic)
    if city and city.traffic and (place := _place(city)).airports:
        return Lookup((place,), prominence=city.traffic)
    return Lookup()


def _named(key: str) -> Lookup:
    index = gazetteer()
    entries = [] if key in _LEGENDS else index.names.get(key, [])
    areas = index.areas.get(key, [])
    # Singapore, New York and Washington are cities; Mexico and Georgia are not.
    if areas and not (entries and _outshines(entries[0], areas)):
        return _busiest_in(tuple(areas))
    return _likeliest(entries)


def _outshines(entry: Entry, areas: list[Area]) -> bool:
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
    """A slip of one letter in a well-known name, or of two in a long one."""
    if len(key) < MIN_RESPELLED_LENGTH:
        return Lookup()
    candidates = gazetteer().well_known.get(key[0], [])
    slips = 1 if len(key) < 9 else 2
    matches = process.extract(key, candidates, scorer=OSA.distance, score_cutoff=slips)
    closest = [_named(name) for name, distance, _ in matches if distance == matches[0][1]]
    if key in _LEGENDS or not closest:
        return Lookup()
    closest.sort(key=lambda each: -each.prominence)
    best = closest[0]
    rivals = [each for each in closest if each.prominence * _DOMINANCE > best.prominence]
    places = tuple(dict.fromkeys(place for each in rivals for place in each.places))
    return Lookup(places[:_MAX_READINGS], best.area, respelled=True, prominence=best.prominence)


def _with_near_miss(found: Lookup, key: str) -> Lookup:
    """Whoever is asked "Which Pittsburg?" most likely meant Pittsburgh."""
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
    if entries and key not in _LEGENDS and [each.city for each in _contenders(entries)] == [city]:
        areas = index.areas.get(key)
        if not areas or _outshines(entries[0], areas):
            return None
    if city.country in ("US", "CA") and city.region:
        return city.region
    return index.country_names.get(city.country)


def _airports_of(city: City) -> tuple[str, ...]:
    if city.code in _AIRPORTS_BY_CITY:
        return _AIRPORTS_BY_CITY[city.code]
    serving = gazetteer().serving.get(city.code or "", [])
    # Fort Lauderdale's airport also serves Miami, which has one of its own.
    own = [each for each in serving if each.city_codes[0] == city.code and each.traffic >= BUSY]
    if busy := own or [each for each in serving[:1] if each.traffic >= BUSY]:
        return (busy[0].code, *(each.code for each in busy[1:] if each.traffic >= _MAJOR))
    return _nearest_airport(city, serving)


def _nearest_airport(city: City, own: list[Terminal]) -> tuple[str, ...]:
    """The airport with the most pull: a hub an hour away beats an airfield in town."""
    distances = {each: _kilometres(city, each) for each in _terminals_in(city.country)}
    within_reach = [each for each, km in distances.items() if km < _MAX_DRIVE_KM]
    hubs = [each for each in within_reach if each.traffic >= BUSY and distances[each] < 100]
    next_door = [each for each in hubs if each.traffic >= _MAJOR and distances[each] < 65]
    candidates = next_door or [*own, *hubs] or within_reach
    best = nlargest(1, candidates, key=lambda t: t.traffic / (_kilometres(city, t) + 25) ** 3)
    return tuple(each.code for each in best)


def _kilometres(city: City, terminal: Terminal) -> float:
    """On a flat map, which is close enough within a day's drive."""
    east = (city.longitude - terminal.longitude) * math.cos(math.radians(city.latitude))
    return 111 * math.hypot(city.latitude - terminal.latitude, east)


@cache
def _terminals_in(country: str) -> list[Terminal]:
    """Or abroad, for a country with none, such as Monaco."""
    served = [each for each in gazetteer().terminals.values() if each.traffic]
    return [each for each in served if each.country == country] or served


@cache
def _sorted_keys() -> list[str]:
    return sorted(gazetteer().names)
