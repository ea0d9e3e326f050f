"""Completes a place's name as it is typed."""

from bisect import bisect_left
from functools import cache
from heapq import nlargest

from travelagent.domain.gazetteer import City, Entry, Match, gazetteer
from travelagent.domain.places.lookup import MAX_NAME_LENGTH, by_code, find_places
from travelagent.domain.places.serving import place_of
from travelagent.domain.spelling import proper_key
from travelagent.domain.trips import Place


def suggest_places(prefix: str, limit: int = 8) -> list[Place]:
    """A city with several airports gives "any airport", then each of them."""
    key = proper_key(prefix[:MAX_NAME_LENGTH])
    if not key:
        return []
    keys = _sorted_keys()
    weights: dict[tuple[City, str | None], float] = {}
    for name in keys[bisect_left(keys, key) : bisect_left(keys, key + "\uffff")]:
        for entry in gazetteer().names[name]:
            meaning = (entry.city, entry.airport)
            weights[meaning] = max(weights.get(meaning, 0), _weight(entry, whole=name == key))
    best = nlargest(limit * 3, weights, key=weights.__getitem__)
    places = [place_of(city, airport) for city, airport in best]
    # Three letters that begin a big city's name ("chi", "san") seldom mean a small airport.
    coded = by_code(prefix.strip().upper())
    if not best or prefix.isupper() or coded.prominence >= weights[best[0]]:
        places = [*coded.places, *places]
    suggestions = (
        choice
        for place in places or find_places(prefix)
        if place.airports
        for choice in _choices(place)
    )
    return list(dict.fromkeys(suggestions))[:limit]


def _weight(entry: Entry, *, whole: bool) -> float:
    """The start of a main name says more than the start of a nickname or a translation."""
    if whole or entry.matched_by is Match.MAIN_NAME:
        return entry.weight
    return min(entry.weight, entry.city.prominence) / 5


def _choices(place: Place) -> list[Place]:
    at_each = [place.at(code) for code in place.airports]
    return at_each if place.crosses_border else [place.at_any_airport(), *at_each]


@cache
def _sorted_keys() -> list[str]:
    return sorted(gazetteer().names)
