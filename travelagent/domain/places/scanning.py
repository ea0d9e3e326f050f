"""Tests that are quick enough to try on every word of a message."""

from collections.abc import Sequence
from dataclasses import dataclass

from travelagent.domain.airport_changes import current_code
from travelagent.domain.gazetteer import Match, gazetteer
from travelagent.domain.gazetteer.everyday_words import is_everyday
from travelagent.domain.places.areas import AREA_PROMINENCE
from travelagent.domain.spelling import is_hebrew, proper_key, proper_words


@dataclass(frozen=True, slots=True)
class NameFound:
    length: int
    """How many of the given words it takes."""
    prominence: float
    matched_by: Match
    everyday_word: bool
    """It is also a common word, like Nice or Essen, and so needs a cue to be taken for a place."""


def longest_name(words: Sequence[str], start: int = 0) -> NameFound | None:
    """The longest name of a city, airport, state or country that begins at `words[start]`."""
    found, parts = None, []
    for end in range(start, len(words)):
        if not (more := proper_words(words[end])):
            break
        parts += more
        if known := _known(parts):
            everyday = is_everyday(" ".join(words[start : end + 1]))
            found = NameFound(end + 1 - start, *known, everyday_word=everyday)
        if " ".join(parts) not in gazetteer().openings:
            break
    return found


def name_prominence(name: str) -> float | None:
    """None unless something has exactly this name."""
    known = _known(proper_words(name))
    return known[0] if known else None


def code_prominence(code: str) -> float | None:
    """None unless an airport, or a city with flights, has or had this IATA code."""
    index, code = gazetteer(), current_code(code)
    traffic = [hit.traffic for hit in (index.airports.get(code), index.cities.get(code)) if hit]
    return max(traffic) if code in index.airports or any(traffic) else None


def key_of(words: list[str]) -> str:
    """Two Hebrew letters are a name only as initials: ת"א is Tel Aviv, and תא is a cabin."""
    is_short_word = len(words) == 1 and len(words[0]) <= 2 and is_hebrew(words[0])
    return "" if is_short_word else "".join(words)


def _known(words: list[str]) -> tuple[float, Match] | None:
    index, key = gazetteer(), key_of(words)
    # A space may be left out ("newyork") but not put in: "LA on" is not Laon.
    if len(words) > 1 and " ".join(words) not in index.phrases:
        return None
    if areas := index.areas.get(key):
        is_main = key == proper_key(areas[0].name)
        return AREA_PROMINENCE, Match.MAIN_NAME if is_main else Match.OTHER_NAME
    if entries := index.names.get(key):
        best = entries[0]
        return max(best.weight, best.city.prominence / 5), best.matched_by
    return None
