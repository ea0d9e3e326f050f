"""Adds countries and states to the gazetteer, under their names in each language."""

import json
from collections.abc import Iterator
from gettext import GNUTranslations
from pathlib import Path

import pycountry
from babel import Locale

from travelagent.domain.gazetteer.everyday_words import is_everyday
from travelagent.domain.gazetteer.index import Area, Gazetteer
from travelagent.domain.gazetteer.nicknames import (
    COUNTRY_NICKNAMES,
    STATE_TRANSLATIONS,
    split_names,
)
from travelagent.domain.geodata import LANGUAGES, points
from travelagent.domain.spelling import proper_key

# Where people name the state or province, as in "Austin, TX" or "a flight to Queensland".
_FEDERATIONS = {"US", "CA", "AU", "IN", "GB"}
# Where they name it only after a city, as in "Frankfurt, Hessen".
_WITH_KNOWN_STATES = {"AT", "BR", "CH", "DE", "ES", "FR", "IT", "MX"}
_WITHOUT_AIRPORTS = {"PS": "Palestine", "SM": "San Marino", "VA": "Vatican"}


def add_areas(index: Gazetteer) -> dict[tuple[str, str], Area]:
    """Adds the English names. Returns every state, by its country and GeoNames code."""
    states = {}
    for point in points():
        country = point.country
        if point.country_name:
            index.country_names.setdefault(country, point.country_name)
        if (country, point.admin_code) not in states and point.region and point.region_name:
            states[country, point.admin_code] = Area(point.region_name, country, point.region)
    index.country_names = _WITHOUT_AIRPORTS | index.country_names
    for country, name in index.country_names.items():
        area, nicknames = Area(name, country), split_names(COUNTRY_NICKNAMES.get(country, ""))
        for known_as in (name, *nicknames):
            index.add_area(known_as, area)
        for code in (country, *nicknames):
            index.area_codes.setdefault(proper_key(code), []).append(area)
    for state in states.values():
        if state.country in _FEDERATIONS:
            index.add_area(state.name, state)
            index.area_codes.setdefault(proper_key(state.region or ""), []).append(state)
    return states


def add_translated_areas(index: Gazetteer, states: list[Area]) -> None:
    """Runs after the cities are in: Granada is a city before it is the Spanish for Grenada."""
    for name, area in (*_translated_countries(index), *_translated_states(states)):
        key = proper_key(name)
        is_a_city = any(
            entry.city.population > 100_000 and entry.city.country != area.country
            for entry in index.names.get(key, ())
        )
        stands_alone = area.region is None or area.country in _FEDERATIONS
        if stands_alone and not (is_a_city or is_everyday(name) or key in index.areas):
            index.add_area(name, area)
        elif area not in (*index.areas.get(key, ()), *index.qualifiers.get(key, ())):
            index.qualifiers.setdefault(key, []).append(area)


def _translated_countries(index: Gazetteer) -> Iterator[tuple[str, Area]]:
    for language in LANGUAGES:
        territories = Locale(language).territories
        for country, name in index.country_names.items():
            yield territories.get(country, name), Area(name, country)


def _translated_states(states: list[Area]) -> Iterator[tuple[str, Area]]:
    # pycountry's own loader would keep five thousand objects for good.
    listed = json.loads(Path(pycountry.DATABASE_DIR, "iso3166-2.json").read_bytes())["3166-2"]
    native = {row["code"]: row["name"] for row in listed}
    catalogues = [_catalogue(language) for language in ("de", "fr")]
    for state in states:
        if state.country in _FEDERATIONS or state.country in _WITH_KNOWN_STATES:
            code = f"{state.country}-{state.region}"
            name = native.get(code, state.name)
            names = [state.name, name, *(catalogue.gettext(name) for catalogue in catalogues)]
            names += split_names(STATE_TRANSLATIONS.get(code, ""))
            yield from ((known_as, state) for known_as in dict.fromkeys(names))


def _catalogue(language: str) -> GNUTranslations:
    with Path(pycountry.LOCALES_DIR, language, "LC_MESSAGES", "iso3166-2.mo").open("rb") as file:
        return GNUTranslations(file)
