"""Fills the gazetteer: main names first, then the other names that do not get in their way."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from babel.languages import get_official_languages

from travelagent.domain.airport_changes import FORMER_CODES, NO_AIRLINES, RANKS_PRIVATE_JETS
from travelagent.domain.distance import great_circle_km
from travelagent.domain.gazetteer.areas import add_areas, add_translated_areas
from travelagent.domain.gazetteer.everyday_words import is_everyday
from travelagent.domain.gazetteer.index import (
    BUSY,
    MIN_RESPELLED_LENGTH,
    Area,
    City,
    Entry,
    Gazetteer,
    IndexedAirport,
    Match,
)
from travelagent.domain.gazetteer.nicknames import (
    AIRPORT_NICKNAMES,
    CITY_NICKNAMES,
    ISLANDS_AND_RESORTS,
    TOWN_NICKNAMES,
    USUAL_NAMES,
    split_names,
)
from travelagent.domain.geodata import Point, Town, capitals, points, scheduled_airports, towns
from travelagent.domain.spelling import is_hebrew, proper_key, spellings

_AIRPORT_WORDS = re.compile(r"\b(?:international|intercontinental|regional|airport)\b", re.I)
# What people leave out of "Kythira Island", "Halle (Saale)" and "Freiburg im Breisgau".
_LEFT_OUT = re.compile(
    r"^(?:Nisí|Pulau) | (?:Island|\(.+\)|(?:am|an der|im|in der) .+|de Compostela)$"
)
_SEAPLANES = re.compile("Sea ?plane|Water Aerodrome|Water Airport|Heliport")
# A city less prominent than this is not known abroad, so its other names count for little.
_KNOWN_ABROAD = 0.01
# An airport this busy is known by a word of its name, such as Gatwick.
_FAMOUS = 0.1
# What an airport listed as having airlines, but without a traffic rank, counts as.
_LEAST_TRAFFIC = 0.003


@cache
def gazetteer() -> Gazetteer:
    index = Gazetteer()
    states = add_areas(index)
    cities = _add_cities(index)
    hebrew_names = _add_towns(index, states, {city.geoname_id: city for city, _ in cities})
    _promote_capitals(index)
    for city, point in cities:
        _add_other_names(index, city, point.translations, city.prominence / 2)
        # An old or informal name seldom outweighs a town that really has it.
        _add_other_names(index, city, point.informal_names, city.prominence / 20)
    for city, names in hebrew_names.items():
        _add_other_names(index, city, names, city.prominence / 2)
    _add_airports(index)
    _add_nicknames(index)
    for entries in index.names.values():
        entries.sort(key=lambda entry: -entry.weight)
    add_translated_areas(index, list(states.values()))
    _add_well_known(index)
    return index


def _add_cities(index: Gazetteer) -> list[tuple[City, Point]]:
    added = []
    found = (point for point in points() if "C" in point.kinds)
    # Of several cities with one code (Raleigh and Durham), the largest is added last and keeps it.
    for point in sorted(found, key=lambda point: point.population):
        city = _city(point, point.region or None)
        city.code, city.traffic = point.code, point.traffic
        index.cities[point.code] = city
        _add_main_names(index, city, point.name)
        added.append((city, point))
    return added


def _add_towns(
    index: Gazetteer,
    states: dict[tuple[str, str], Area],
    known: dict[int, City],
) -> dict[City, tuple[str, ...]]:
    """Returns the Hebrew names, of the `known` cities too."""
    hebrew_names = {}
    for town in sorted(towns(), key=lambda town: -town.population):
        city = known.get(town.geoname_id) or _add_town(index, town, states)
        if city and town.hebrew_names:
            hebrew_names[city] = town.hebrew_names
    return hebrew_names


def _add_town(index: Gazetteer, town: Town, states: dict[tuple[str, str], Area]) -> City | None:
    state = states.get((town.country, town.admin_code))
    city = _city(town, state.region if state else None)
    namesakes = index.names.get(proper_key(city.name), ())
    if town.country not in index.country_names or any(
        city.is_alike(entry.city) for entry in namesakes
    ):
        return None
    _add_main_names(index, city, town.name)
    return city


def _city(source: Point | Town, region: str | None) -> City:
    return City(
        name=USUAL_NAMES.get(source.name, source.name),
        region=region,
        country=source.country,
        latitude=source.latitude,
        longitude=source.longitude,
        time_zone=source.time_zone,
        population=source.population,
        geoname_id=source.geoname_id,
    )


def _add_main_names(index: Gazetteer, city: City, name_in_data: str) -> None:
    entry = Entry(city, city.prominence)
    for name in {city.name, name_in_data}:
        index.add_name(name, entry)
    short = _LEFT_OUT.sub("", city.name)
    if short != city.name and _stands_alone(short, city):
        index.add_name(short, entry)


def _promote_capitals(index: Gazetteer) -> None:
    """A small capital, such as Douglas, is a likelier destination than its size suggests."""
    for country, name in capitals().items():
        entries = index.names.get(proper_key(name), [])
        local = [entry for entry in entries if entry.city.country == country]
        if local:
            entry = max(local, key=lambda entry: entry.weight)
            entry.city.is_capital = True
            index.capitals[country] = entry.city
            entries[entries.index(entry)] = Entry(entry.city, entry.city.prominence)


def _stands_alone(part: str, city: City) -> bool:
    """Whether part of a name can be a name. In English, one word seldom can: "Long", "King"."""
    if " " in part:
        return True
    english = "en" in get_official_languages(city.country, de_facto=True)
    return len(part) >= 5 and not english


def _add_other_names(index: Gazetteer, city: City, names: Iterable[str], weight: float) -> None:
    entry = Entry(city, weight, matched_by=Match.OTHER_NAME)
    for name in names:
        if name != city.name and _is_distinctive(index, name, city):
            index.add_name(name, entry)


def _is_distinctive(index: Gazetteer, name: str, city: City) -> bool:
    """A small town's other name must be too long to be a word, and not another town's own."""
    key = proper_key(name)
    if len(key) < 3 or is_everyday(name):
        return False
    if city.prominence >= _KNOWN_ABROAD or (city.country == "IL" and is_hebrew(name)):
        return True
    shortest = 4 if city.traffic >= _KNOWN_ABROAD else 6
    return len(key) >= shortest and not _really_named(index, key)


def _really_named(index: Gazetteer, key: str) -> list[City]:
    return [entry.city for entry in index.names.get(key, ()) if entry.matched_by is Match.MAIN_NAME]


def _add_airports(index: Gazetteer) -> None:
    listed = scheduled_airports()
    # Some codes, such as ZZZ, are the trade's placeholders: on no map and with no flights.
    found = [
        point
        for point in points()
        if "A" in point.kinds
        and (point.traffic or point.geoname_id)
        and point.code not in FORMER_CODES
    ]
    for point in sorted(found, key=lambda point: -point.traffic):
        least = _LEAST_TRAFFIC if point.code in listed else 0.0
        airport = IndexedAirport(
            code=point.code,
            name=point.name,
            city_codes=point.city_codes,
            country=point.country,
            latitude=point.latitude,
            longitude=point.longitude,
            traffic=0.0 if point.code in NO_AIRLINES else point.traffic or least,
            scheduled=_has_airlines(point, listed),
        )
        city = index.city_of(airport)
        if city is None or airport.code in index.airports:
            continue
        index.airports[airport.code] = airport
        if airport.traffic:
            for code in airport.city_codes:
                index.serving[code].append(airport)
            entry = Entry(city, airport.traffic / 20, airport.code, Match.OTHER_NAME)
            for name in _airport_names(airport, city, point):
                if not (is_everyday(name.strip(" -–/")) or _is_another_town(index, name, airport)):
                    index.add_name(name, entry)


def _has_airlines(airport: Point, listed: set[str]) -> bool:
    """Neither source will do alone: the list has airstrips, and the rank has business jets."""
    if not airport.traffic or airport.code in NO_AIRLINES or _SEAPLANES.search(airport.name):
        return False
    return airport.code in listed or airport.country not in RANKS_PRIVATE_JETS


def _is_another_town(index: Gazetteer, name: str, airport: IndexedAirport) -> bool:
    """Tacoma is not Seattle-Tacoma, nor Douglas Charlotte's airport. A village beside it may be."""
    return any(
        town.population > 100_000
        or great_circle_km(town.latitude, town.longitude, airport.latitude, airport.longitude) > 30
        for town in _really_named(index, proper_key(name))
    )


def _airport_names(airport: IndexedAirport, city: City, point: Point) -> Iterator[str]:
    """Such as "London Heathrow Airport", then "London Heathrow" and "Heathrow"."""
    yield airport.name
    if airport.traffic < BUSY:
        # Islands and resorts are known by such names as "Stord Airport".
        short = _AIRPORT_WORDS.sub("", airport.name).strip()
        if airport.scheduled and _stands_alone(short, city):
            yield short
        return
    yield from point.translations
    for name in (airport.name, *point.informal_names):
        short = _AIRPORT_WORDS.sub("", name)
        own = short.replace(city.name, "")
        yield from (name, short)
        if len(proper_key(own)) > 3 and proper_key(own) not in ("city", "county", "national"):
            yield f"{city.name} {own}"
            if airport.traffic >= _FAMOUS or _stands_alone(own.strip(" -–/"), city):
                yield own


def _add_nicknames(index: Gazetteer) -> None:
    meanings = [(names, [_nickname(index.cities[code])]) for code, names in CITY_NICKNAMES.items()]
    for town, names in TOWN_NICKNAMES.items():
        largest = max(_really_named(index, proper_key(town)), key=lambda city: city.population)
        meanings.append((names, [_nickname(largest)]))
    of_airports = [(names, code) for code, names in AIRPORT_NICKNAMES.items()]
    for names, codes in (*of_airports, *ISLANDS_AND_RESORTS.items()):
        cities = {code: index.city_of(index.airports[code]) for code in codes.split()}
        meanings.append((names, [_nickname(city, code) for code, city in cities.items() if city]))
    for names, entries in meanings:
        for name in split_names(names):
            for key in map(index.key_for, spellings(name)):
                others = (other for other in index.names.get(key, ()) if _is_apart(other, entries))
                index.names[key] = [*entries, *others]


def _is_apart(other: Entry, meant: list[Entry]) -> bool:
    """The village of Schiphol is no rival to Amsterdam's airport."""
    here = (other.city.latitude, other.city.longitude)
    return all(
        great_circle_km(*here, entry.city.latitude, entry.city.longitude) > 50 for entry in meant
    )


def _nickname(city: City, airport: str | None = None) -> Entry:
    return Entry(city, 1.0, airport, Match.OTHER_NAME, is_nickname=True)


def _add_well_known(index: Gazetteer) -> None:
    cities = [
        key
        for key, (best, *_) in index.names.items()
        if best.city.traffic >= BUSY and best.weight >= 0.01
    ]
    for key in dict.fromkeys([*cities, *index.areas]):
        if len(key) >= MIN_RESPELLED_LENGTH:
            index.well_known.setdefault(key[0], []).append(key)
