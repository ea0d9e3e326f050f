"""Countries, states and cities as a travel manager names them."""

import re
from collections import defaultdict
from functools import cache

import pycountry
from babel import Locale
from neobase import NeoBase

from policy.engine.caps import Locality
from travelagent.domain.places import look_up
from travelagent.domain.spelling import name_key

_NICKNAMES = {"uk": "GB", "britain": "GB", "greatbritain": "GB", "uae": "AE", "turkey": "TR"}
_COUNTY = re.compile(r"\b(?:count(?:y|ies)|parish(?:es)?)\b", re.I)


def find_country(name: str) -> str | None:
    """The ISO code for a name or a code."""
    return _countries().get(name_key(name))


def find_state(name: str, country: str | None = None) -> tuple[str, str] | None:
    """The (country, state) codes for the name of a US state or a Canadian province."""
    found = _states().get(name_key(name))
    return found if found and country in (None, found[0]) else None


def find_cities(name: str, region: str | None = None, country: str | None = None) -> list[Locality]:
    """The cities that a name can mean, spelled as in searches. Misspellings are not corrected."""
    for qualifier in dict.fromkeys([region, country]) if region or country else [None]:
        found = look_up(f"{name}, {qualifier}" if qualifier else name, respell=False)
        cities = [
            Locality(city=place.city, region=place.region, country=place.country)
            for place in found.places
            if country in (None, place.country)
        ]
        if region and find_state(region, country):
            cities = [city for city in cities if city.region == region]
        if cities and not found.area:
            return cities
    return []


def cities_of_county(state: str, county: str) -> list[str]:
    """A county's cities in Open Travel Data: those with an airport, a heliport or a station."""
    return _counties().get((state, _county_key(county)), [])


def _county_key(name: str) -> str:
    return name_key(_COUNTY.sub("", name))


@cache
def _counties() -> dict[tuple[str, str], list[str]]:
    class Places(NeoBase):
        FIELDS = (*NeoBase.FIELDS, ("state", 20, None), ("county", 24, None))

    places, counties = Places(), defaultdict(set)
    for row in map(places.get, places):
        if row["country_code"] == "US" and "C" in row["location_type"] and row["county"]:
            counties[row["state"], _county_key(row["county"])].add(row["city_name_list"][0])
    return {key: sorted(names) for key, names in counties.items()}


@cache
def _countries() -> dict[str, str]:
    english = Locale("en").territories
    names = dict(_NICKNAMES)
    for country in pycountry.countries:
        code = country.alpha_2
        spellings = (code, country.alpha_3, country.name, english.get(code, code))
        others = (getattr(country, field, code) for field in ("official_name", "common_name"))
        names |= {name_key(name): code for name in (*spellings, *others)}
    return names | {f"the{key}": code for key, code in names.items()}


@cache
def _states() -> dict[str, tuple[str, str]]:
    states = {}
    for state in pycountry.subdivisions:
        if state.country_code in ("US", "CA"):
            country, code = state.code.split("-")
            for spelling in (code, state.code, state.name):
                states[name_key(spelling)] = (country, code)
    return states
