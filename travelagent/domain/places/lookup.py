"""Looks up a name, a code or a label, with or without a qualifier or a slip of the pen."""

import re
from dataclasses import replace
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from travelagent.domain.airport_changes import current_code
from travelagent.domain.gazetteer import BUSY, MIN_RESPELLED_LENGTH, Entry, Match, gazetteer
from travelagent.domain.gazetteer.everyday_words import is_everyday
from travelagent.domain.places.areas import STATE_OF, busiest_in, cities_of, find_region
from travelagent.domain.places.namesakes import Lookup, likeliest, narrowed, with_local_namesakes
from travelagent.domain.places.ranking import DOMINANCE, MAX_READINGS, MYTHS, city_beats_area
from travelagent.domain.places.scanning import key_of
from travelagent.domain.places.serving import (
    MAX_DRIVE_KM,
    kilometres_to,
    place_of,
    place_of_airport,
)
from travelagent.domain.spelling import fold, proper_key, proper_words
from travelagent.domain.trips import Place

MAX_NAME_LENGTH = 120
_LABEL = re.compile(r"(?P<name>.+)\((?:(?P<airport>[a-z]{3})|any airport)\)", re.I)
_DESCRIPTION = re.compile(r"(?P<name>.+), by (?P<airport>[A-Z]{3})(?: in .+)?, \d+ km away")
_AIRPORT_WORDS = re.compile(
    r"""^(?:flughafen|(?:l['’])?a[eé]roport|aeropuerto|airport|(?:שדה|נמל)\ ה?תעופה)
    (?:\ internationa?l|\ internacional)?[ -](?:de\ |d['’]|של\ )?
    |[ -](?:international\ )?(?:airport|flughafen)$""",
    re.I | re.X,
)
_ARTICLE = re.compile(r"^the ", re.I)
# Between a city and its country, as in "San José de Costa Rica".
_LINK = re.compile(r"^(?:(?:in|en|de|au|aux)(?: the| den| der)? |ש?ב)", re.I)
# The French call Mexico City "Mexico", and the country "Mexique".
_CITY_NOT_COUNTRY = {("fr", "mexico"): "Mexico City"}


def find_places(text: str) -> list[Place]:
    """The places that a name, code or label can mean, best first. If several, ask which."""
    return list(look_up(text).places)


def look_up(
    text: str, *, respell: bool = True, language: str | None = None, other_end: Place | None = None
) -> Lookup:
    """The writer's `language` and the trip's `other_end` help to tell between namesakes."""
    text = text.strip()
    if len(text) > MAX_NAME_LENGTH or _is_particle(text, language):
        return Lookup()
    if label := _LABEL.fullmatch(text) or _DESCRIPTION.fullmatch(text):
        return _by_label(label["name"], label["airport"])
    text = _CITY_NOT_COUNTRY.get((language or "", fold(text)), text)
    key = key_of(proper_words(text))
    found = by_code(text) if text.isupper() else Lookup()
    found = found or _by_name(key) or by_code(text.upper()) or _qualified(text)
    if respell:
        found = _with_near_miss(found, key) if found else _respelled(text)
    if other_end and found.matched_by is not Match.CODE:
        widened = with_local_namesakes(found, text, other_end.country)
        if widened != found:
            return widened
    return narrowed(found, language, other_end)


def by_code(code: str) -> Lookup:
    index, code = gazetteer(), current_code(code)
    airport, city = index.airports.get(code), index.cities.get(code)
    # Where a code is both (HOU, IST), it means the airport.
    if airport and (airport.traffic or not (city and city.traffic)):
        return Lookup((place_of_airport(code),), prominence=airport.traffic, matched_by=Match.CODE)
    if city and city.traffic and (place := place_of(city)).airports:
        return Lookup((place,), prominence=city.traffic, matched_by=Match.CODE)
    return Lookup()


def entries_in(name: str, area_name: str) -> list[Entry]:
    """What a name can mean within a state or country."""
    index, key = gazetteer(), proper_key(area_name)
    tables = (index.areas, index.area_codes, index.qualifiers)
    areas = [area for table in tables for area in table.get(key, ())]
    entries = index.names.get(proper_key(name), [])
    # A translation is often recorded only for the best known of several namesakes.
    if entries and entries[0].matched_by is Match.OTHER_NAME and not entries[0].airport:
        namesakes = index.names[proper_key(entries[0].city.name)]
        cities = {entry.city for entry in entries}
        entries = entries + [entry for entry in namesakes if entry.city not in cities]
    return [entry for entry in entries if any(area.holds(entry.city) for area in areas)]


def _is_particle(text: str, language: str | None) -> bool:
    """In any language LA is Los Angeles, but "la" is so only in English."""
    foreign = language not in (None, "en")
    return foreign and len(text) <= 2 and not text.isupper() and is_everyday(text)


def _by_label(name: str, code: str | None) -> Lookup:
    if code is None:
        return Lookup(tuple(place.at_any_airport() for place in look_up(name).places), prominence=1)
    airport = gazetteer().airports.get(current_code(code.upper()))
    if airport is None:
        return Lookup()
    if (home := place_of_airport(airport.code)).full_name == name.strip():
        return Lookup((home,), prominence=1)
    city_name, _, area = name.partition(",")
    entries = gazetteer().names.get(proper_key(name)) or entries_in(city_name, area)
    places = (
        place_of(entry.city, airport.code)
        for entry in entries
        if kilometres_to(entry.city, airport) < MAX_DRIVE_KM
        or airport.code in place_of(entry.city).airports
    )
    return Lookup(tuple(islice(places, 1)), prominence=1)


def _by_name(key: str) -> Lookup:
    index = gazetteer()
    entries = [] if key in MYTHS else index.names.get(key, [])
    areas = index.areas.get(key, [])
    means_area = areas and not (entries and city_beats_area(entries[0], areas))
    if means_area and (found := busiest_in(tuple(areas))):
        is_main = key == proper_key(areas[0].name)
        return found if is_main else replace(found, matched_by=Match.OTHER_NAME)
    return likeliest(entries)


def _qualified(text: str) -> Lookup:
    """Such as "Portland, Maine", "Paris CDG", "Chicago airport" or "Washington state"."""
    if STATE_OF.search(text) and (region := find_region(text)):
        return cities_of(region)
    if (bare := _AIRPORT_WORDS.sub("", text)) != text:
        return look_up(bare, respell=False)
    words = re.split(r"[,/\s()-]+", text.strip(" ()"))
    for split in range(len(words) - 1, 0, -1):
        name, rest = " ".join(words[:split]), " ".join(words[split:])
        entries = entries_in(name, rest) or entries_in(name, _LINK.sub("", rest))
        if found := likeliest(entries) or _airport_of(name, rest):
            return replace(found, prominence=max(found.prominence, BUSY))
    # "The Bay Area" and "the UK" take an article, which no town's name does.
    found = _by_name(proper_key(_ARTICLE.sub("", text))) if _ARTICLE.match(text) else Lookup()
    return found if found.area or found.prominence == 1 else Lookup()


def _airport_of(city_name: str, airport_name: str) -> Lookup:
    """Such as "Mailand Linate", in which each half may be in any language."""
    index = gazetteer()
    named = (entry.airport for entry in index.names.get(proper_key(airport_name), ()))
    codes = [current_code(airport_name.upper()), *filter(None, named)]
    airports = [index.airports[code] for code in codes if code in index.airports]
    places = (
        place_of(entry.city, airport.code)
        for entry in index.names.get(proper_key(city_name), ())
        for airport in airports
        if airport.traffic and entry.city.code in airport.city_codes
    )
    return Lookup(tuple(islice(places, 1)), matched_by=Match.OTHER_NAME)


def _respelled(text: str) -> Lookup:
    """Match a well-known name with one wrong letter, or two if the name is long."""
    key = proper_key(text)
    if len(key) < MIN_RESPELLED_LENGTH or key in MYTHS or is_everyday(text):
        return Lookup()
    candidates = gazetteer().well_known.get(key[0], [])
    slips = 1 if len(key) < 9 else 2
    matches = process.extract(key, candidates, scorer=OSA.distance, score_cutoff=slips)
    closest = [_by_name(name) for name, distance, _ in matches if distance == matches[0][1]]
    if not closest:
        return Lookup()
    closest.sort(key=lambda match: -match.prominence)
    best = closest[0]
    rivals = [match for match in closest if match.prominence * DOMINANCE > best.prominence]
    places = tuple(dict.fromkeys(place for rival in rivals for place in rival.places))
    return replace(best, places=places[:MAX_READINGS], matched_by=Match.RESPELLING)


def _with_near_miss(found: Lookup, key: str) -> Lookup:
    """Offer a well-known near spelling first: "Pittsburg" most likely means Pittsburgh."""
    if found.certain or found.area or found.prominence >= BUSY / 3:
        return found
    meant = _respelled(key).certain
    if meant is None or meant in found.places:
        return found
    return replace(found, places=(meant, *found.places))
