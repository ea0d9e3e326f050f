"""Finds a person's name in text, in any case, order or transliteration. Pure."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product

from travelagent.domain.names import NO_GIVEN_NAME, UnticketableNameError, spell

_WORD = re.compile(r"(?!(?<=&#)x)(?:[^\W\d_][\u0300-\u036f]*)+")
"""Letters, but not the x of an escaped apostrophe."""
_WITHIN_A_NAME = re.compile(r"[\s,/<._'’ʼ`\-‐‑]{1,8}|&#x27;|&#39;")  # noqa: RUF001
_UNMARKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i"})  # noqa: RUF001
_TITLES = ("", "mr", "ms", "mrs", "miss", "dr")
"""A GDS joins one to the given name: MUELLER/ZOEMS."""
_BEFORE_A_PERSON = re.compile(
    r"\b(?:with|ask|asked|tell|told|meet|meeting|join|joining|cc|as|thanks|colleague|boss"
    r"|mr|ms|mrs|dr)\.?\s$",
    re.IGNORECASE,
)
_EVERYDAY_NAMES = """
    january march april may june august monday friday sunday spring summer autumn winter day week
    will can are the and for you her his him she one two ten too not new any all our out who how
    van von der den del des dos das los las bin ben ibn san mac saint son man sun kim lee
    art bill bob chase dawn don drew earl faith frank grace grant guy hope jack joy mark max miles
    pat penny ray rich rob rose sue victor king queen prince price cash card banks fair fare free
    best good long short young early late little small large low high strong sharp swift love case
    black white brown green gray grey gold silver north south east west hall house home inn park
    hill lake lane street wood woods field ford bridge church castle beach bay bell cook page post
    book read more moon star stone wall ward way well wells winner law close key rice berg
    agent approver arranger colleague guest manager officer person travel traveler traveller"""
_EVERYDAY = frozenset(_EVERYDAY_NAMES.split())
_SHORTEST_DISTINCTIVE_WORD = 3


@lru_cache(maxsize=10_000)
def spellings(word: str) -> frozenset[str]:
    """A word's plain spellings: Müller gives "muller", and "mueller" as in a passport."""
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_UNMARKED))
    found = {"".join(char for char in letters if not unicodedata.combining(char))}
    with suppress(UnticketableNameError):
        found.add(spell(word).lower())
    return frozenset(found - {""})


def words_in(texts: Iterable[str]) -> set[str]:
    """Each spelling of each word."""
    words = {word for text in texts for word in _WORD.findall(text)}
    return {spelling for word in words for spelling in spellings(word)}


def parts_of(names: Iterable[str]) -> set[str]:
    """What a person may be called for short: "O'Dwyer-Lane", "ODWYERLANE", "Dwyer" or "Lane"."""
    pieces = [piece for name in names for piece in name.split() if piece != NO_GIVEN_NAME]
    joined = {spelling for piece in pieces for spelling in _joined(_WORD.findall(piece))}
    return {part for part in joined | words_in(pieces) if len(part) > 1}


def whole_forms(names: Iterable[str]) -> set[str]:
    """Each name without its spaces: family name first or last, with or without middle names."""
    forms: set[str] = set()
    for name in names:
        pieces = [_WORD.findall(piece) for piece in name.split()]
        for split in range(1, len(pieces)):
            family = [word for piece in pieces[split:] for word in piece]
            for given in ([word for piece in pieces[:split] for word in piece], pieces[0]):
                forms |= _joined(given + family) | _joined(family + given)
    return {form + title for form in forms for title in _TITLES}


def is_everyday(part: str) -> bool:
    return part in _EVERYDAY or (part.isascii() and len(part) < _SHORTEST_DISTINCTIVE_WORD)


def _joined(words: Sequence[str]) -> set[str]:
    """Few names have more than two words with a second spelling, so the product stays small."""
    choices = [sorted(spellings(word)) for word in words]
    if sum(len(choice) > 1 for choice in choices) > 4:
        return {"".join(choice[end] for choice in choices if choice) for end in (0, -1)}
    return set(map("".join, product(*choices))) - {""}


class NameFinder:
    def __init__(
        self,
        forms: Collection[str],
        *,
        doubtful: Collection[str] = (),
        other_people: Collection[str] = (),
    ) -> None:
        """A `doubtful` form is also a word or a place. It counts only as in "with May".

        The forms of `other_people` are passed over, so Zoë Müller's erasure spares Zoë Smith.
        """
        self._forms, self._doubtful = set(forms), set(doubtful)
        self._known = {*forms, *doubtful, *other_people}
        self._beginnings = {form[:end] for form in self._known for end in range(1, len(form) + 1)}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        words, position = list(_WORD.finditer(text)), 0
        while position < len(words):
            last, forms = self._longest_name(text, words, position)
            start = words[position].start()
            is_person = text[start].isupper() and _BEFORE_A_PERSON.search(
                text, max(start - 12, 0), start
            )
            if forms & self._forms or (forms & self._doubtful and is_person):
                yield start, words[last].end()
            position = last + 1

    def replace(self, text: str, mark: str) -> str:
        pieces, done = [], 0
        for start, end in self.find(text):
            pieces += [text[done:start], mark]
            done = end
        return "".join([*pieces, text[done:]])

    def _longest_name(
        self, text: str, words: Sequence[re.Match[str]], first: int
    ) -> tuple[int, set[str]]:
        """The last word of the longest name that starts at this word, and its spellings."""
        longest: tuple[int, set[str]] = first, set()
        so_far = {""}
        for last in range(first, len(words)):
            if last > first and not _joins(text, words[last - 1], words[last]):
                break
            spelled = spellings(words[last][0])
            so_far = {start + end for start in so_far for end in spelled} & self._beginnings
            if not so_far:
                break
            if complete := so_far & self._known:
                longest = last, complete
        return longest


def _joins(text: str, word: re.Match[str], following: re.Match[str]) -> bool:
    return bool(_WITHIN_A_NAME.fullmatch(text, word.end(), following.start()))
