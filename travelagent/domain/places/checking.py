"""Resolves the city that a language model names, and checks it against the traveler's words."""

import re
from dataclasses import replace
from functools import lru_cache

from rapidfuzz.distance import OSA

from travelagent.domain.gazetteer import MIN_RESPELLED_LENGTH, Match, gazetteer
from travelagent.domain.gazetteer.everyday_words import is_everyday
from travelagent.domain.geodata import names_in_every_language
from travelagent.domain.places.lookup import MAX_NAME_LENGTH, look_up
from travelagent.domain.places.namesakes import Lookup, likeliest
from travelagent.domain.places.scanning import key_of, name_prominence
from travelagent.domain.places.serving import place_of
from travelagent.domain.spelling import proper_key, proper_words
from travelagent.domain.trips import Place

_KNOWN_BY_CODE = 0.08
# Territories with codes of their own, which a model may give as part of another country.
_TERRITORIES = {
    "CN": ("HK", "MO"),
    "FR": ("GF", "GP", "MQ", "NC", "PF", "RE"),
    "GB": ("GG", "GI", "IM", "JE"),
    "US": ("GU", "PR", "VI"),
}
# Hebrew joins "and", "to", "from" and "in" to the name.
_HEBREW_PREFIX = re.compile(r"^\u05d5?[\u05dc\u05de\u05d1]?-?")


def find_city(name: str, country: str) -> Lookup:
    """By English name and ISO code. The name may add a state, or be an airport's name or code.

    Nothing is respelled, and namesakes within the country (Portland, US) stay ambiguous.
    """
    country = country.strip().upper().replace("UK", "GB")
    countries = (country, *_TERRITORIES.get(country, ()))
    found = look_up(name, respell=False)
    inside = tuple(place for place in found.places if place.country in countries)
    if inside and len(inside) == len(found.places):
        return found
    entries = gazetteer().names.get(proper_key(name[:MAX_NAME_LENGTH]), [])
    local = likeliest([entry for entry in entries if entry.city.country in countries])
    return local or (replace(found, places=inside) if inside else Lookup())


def can_name(words: str, place: Place) -> bool:
    """Whether these words, all of them, can be a name of the place or its airport in any language.

    A lesser namesake counts: "Paris" can name Paris, Texas. A state or a country names no city.
    """
    words = words.strip()
    if len(words) > MAX_NAME_LENGTH:
        return False
    readings = dict.fromkeys([words, words.removeprefix("\u05d5"), _HEBREW_PREFIX.sub("", words)])
    return any(_can_name(reading, place) for reading in readings)


def _can_name(words: str, place: Place) -> bool:
    found, key = look_up(words), key_of(proper_words(words))
    # In small letters, "the" and "for" are not the airports of Teresina and Fortaleza.
    if found.matched_by is Match.CODE and not words.isupper():
        return found.prominence >= _KNOWN_BY_CODE and _agree(found.places[0], place)
    meanings = [place_of(entry.city, entry.airport) for entry in gazetteer().names.get(key, ())]
    if found.certain or not found.area:
        meanings += found.places
    if any(_agree(meaning, place) for meaning in meanings):
        return True
    # The words are known to mean something else, such as another airport of the same city.
    if is_everyday(words) or found.area or any(map(place.is_same_city, meanings)):
        return False
    names = _all_names(place.city, place.latitude, place.longitude)
    if key in names:
        return True
    # Many languages inflect a name: "do Warszawy".
    unknown = len(key) >= MIN_RESPELLED_LENGTH and name_prominence(words) is None
    return unknown and any(OSA.distance(key, name, score_cutoff=1) <= 1 for name in names)


def _agree(meaning: Place, place: Place) -> bool:
    """Newark's airport is one of New York's, but Palo Alto is not San Francisco."""
    if not set(meaning.airports) & set(place.airports):
        return False
    return meaning.is_same_city(place) or not (meaning.transfers or place.transfers)


@lru_cache(maxsize=256)
def _all_names(city: str, latitude: float, longitude: float) -> frozenset[str]:
    return frozenset(
        proper_key(name)
        for entry in gazetteer().names.get(proper_key(city), ())
        if (entry.city.latitude, entry.city.longitude) == (latitude, longitude)
        for name in names_in_every_language(entry.city.geoname_id)
    ) - {""}
