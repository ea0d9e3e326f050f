"""Finds airlines by name or code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from travelagent.domain.airline_directory import AIRLINES, HEBREW_NAMES
from travelagent.domain.alliances import find_alliance
from travelagent.domain.spelling import proper_key

_MAX_WORDS = 6
# As `proper_key` spells them.
_SUFFIX = re.compile(r"(?:airlines?|airways?|air|אירלינס|אירויז)$")
# The codes that people write in lower case, as though they were names.
_CODES_IN_USE = {"aa", "af", "ba", "dl", "lh", "ua"}
# Names that are also common words, first names, nationalities or places.
_EVERYDAY = """aa aegean aerolineas af alaska american ana aua austrian azul ba boliviana breeze
    condor copa corsair cubana delta dl edelweiss emirates ethiopian eva flair frontier gol hawaiian
    helvetic iberia indigo ita lan lh lot mea mexicana norse norwegian peach pia porter qatar saa
    sas sata scandinavian scoot sia southwest spirit srilankan swiss tap thai thy turkish ua
    united virgin viva אמריקן איטה לוט"""


@dataclass(frozen=True, slots=True)
class AirlineFound:
    length: int
    """How many of the given words it takes."""
    codes: tuple[str, ...]
    """One airline, or the members of an alliance."""
    everyday_word: bool
    """It is also a common word, like LOT or Swiss, and so needs a cue or capitals."""


def airline_name(code: str) -> str:
    """The code itself for an airline that is not listed."""
    return AIRLINES[code][1] if code in AIRLINES else code


def airline_country(code: str) -> str | None:
    return AIRLINES[code][0] if code in AIRLINES else None


def airline_names() -> list[str]:
    """Every name in Latin letters that `find_airline` knows, short forms included."""
    return [name for _, *names in AIRLINES.values() for name in names]


def find_airline(text: str) -> str | None:
    """The IATA code for a name ("Delta", "delta airlines") or a code ("DL")."""
    key = proper_key(text)
    return key.upper() if key.upper() in AIRLINES else _by_name(key)


def longest_airline(words: Sequence[str], start: int = 0) -> AirlineFound | None:
    """The longest name of an airline or an alliance that begins at `words[start]`.

    Most codes are not looked for, since so many are words: ask `find_airline` about capitals.
    """
    found, key = None, ""
    for length, word in enumerate(words[start : start + _MAX_WORDS], start=1):
        if not (letters := proper_key(word)):
            break
        key += letters
        if length > 1 and not _is_spaced_well(words[start : start + length], key):
            continue
        code = key.upper() if key in _CODES_IN_USE else _by_name(key)
        if codes := (code,) if code else find_alliance(key):
            found = AirlineFound(length, codes, everyday_word=key in _everyday_keys())
    return found


def _by_name(key: str) -> str | None:
    codes = _codes_by_name()
    plural = codes.get(key + "s") if key.endswith(("airline", "airway")) else None
    return codes.get(key) or plural or codes.get(_SUFFIX.sub("", key))


def _is_spaced_well(words: Sequence[str], key: str) -> bool:
    """The words "jet blue" are JetBlue, but "an a" is not ANA, nor "it a" ITA."""
    return len(key) > 6 or " ".join(map(proper_key, words)) in _short_phrases()


@cache
def _names() -> dict[str, str]:
    latin = {name: code for code, (_, *names) in AIRLINES.items() for name in names}
    return latin | {
        name: code for code, names in HEBREW_NAMES.items() for name in names.split(", ")
    }


@cache
def _codes_by_name() -> dict[str, str]:
    return {proper_key(name): code for name, code in _names().items()}


@cache
def _short_phrases() -> set[str]:
    return {" ".join(map(proper_key, name.split())) for name in _names() if " " in name}


@cache
def _everyday_keys() -> set[str]:
    return set(map(proper_key, _EVERYDAY.split()))
