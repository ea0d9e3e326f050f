"""A language is data: Babel's names of months, weekdays and currencies, and one file of words.

Each file lists phrases under the tag that the grammar knows them by. `en.toml` explains the form.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies
from rapidfuzz import process
from rapidfuzz.distance import OSA

from travelagent.domain.spelling import fold

CODES = ("en", "de", "fr", "es", "he")

Tags = dict[str, Any]

PIECE = re.compile(
    r"""\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)(?:T[\d:]{5,8}Z?)?
    | \d\d?(?P<by>[-/.])\d\d?(?P=by)(?:\d{4}|(?<![-])\d\d)(?![\d/])
    | \d{1,3}(?:,\d\d)*(?:[,.']\d{3})+(?:[.,]\d\d?)?(?!\d)
    | \d\d?[/:]\d\d?(?!\d) | \d{1,9}[.,]\d\d?(?!\d) | \d{1,12}
    | [^\W\d_]+(?:["'][^\W\d_]+)*(?:(?<=[א-ת])')?
    | -+> | =+> | [^ ]""",
    re.VERBOSE,
)
"""A date, a number, a word or a sign."""
_CHOICE = re.compile(r"\(([^)]*)\)")
_SHORTEST_STEM = 3
_SHORTEST_SLIP = 5
_SHORTEST_MISSPELLING = 7


@dataclass
class Language:
    code: str
    day_first: bool
    """Whether its writers always put the day before the month."""
    elisions: tuple[str, ...]
    """Words that an apostrophe joins to the next, as in "d'Orly"."""
    prefixes: str
    """Letters that are words of their own at the start of another, as in Hebrew."""
    past_tense: tuple[str, ...]
    """The endings of a verb that tells what happened."""
    people_endings: tuple[str, ...]
    """The endings of most words for several people of one trade."""
    phrases: dict[str, Tags] = field(default_factory=dict)
    """By their `key`. Those that count only in capitals are in capitals."""
    sayings: dict[str, str] = field(default_factory=dict)
    """What each fixed phrase means when it is a whole message, by its `plain` words."""
    beginnings: set[str] = field(default_factory=set)
    """The first words of every longer phrase."""
    spellings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The words that a slip of the finger may stand for, by their first letter."""

    def pieces(self, text: str) -> Iterator[tuple[int, int]]:
        for match in PIECE.finditer(text):
            start, end = match.span()
            head, apostrophe, _ = match[0].partition("'")
            if apostrophe and head.lower() in self.elisions:
                yield start, (start := start + len(head) + 1)
            yield start, end

    def word(self, word: str) -> Tags | None:
        """The tags of one word, by itself, its stem ("arriv*") or its ending ("*termin")."""
        if found := self.phrases.get(word) or self.phrases.get(word.removesuffix("'s")):
            return found
        if " " in word:
            return None
        sizes = range(len(word), _SHORTEST_STEM - 1, -1)
        forms = (form for size in sizes for form in (f"{word[:size]}*", f"*{word[-size:]}"))
        return {tag: value for form in forms for tag, value in self.phrases.get(form, {}).items()}

    def misspelt(self, word: str) -> Tags | None:
        """Two letters swapped, or one edit in a long word."""
        if len(word) < _SHORTEST_SLIP:
            return None
        near = process.extractOne(
            word, self.spellings[word[0]], scorer=OSA.distance, score_cutoff=1
        )
        if near is None:
            return None
        tags = self.phrases[near[0]]
        is_safe = len(near[0]) >= _SHORTEST_MISSPELLING or (
            "month" in tags and len(word) != len(near[0])
        )
        return tags if is_safe or sorted(word) == sorted(near[0]) else None

    def add(self, phrase: str, tags: Tags) -> None:
        if "*" in phrase:
            words = [key(phrase)]
        else:
            words = [key(phrase[start:end]) for start, end in self.pieces(phrase)]
            words = [word for word in words if word not in ("-", "'")] or words
        name = " ".join(words).upper() if phrase.isupper() else " ".join(words)
        self.phrases.setdefault(name, {}).update(tags)
        self.beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))
        if name.isalpha() and "background" not in tags:
            self.spellings[name[0]].append(name)


def key(word: str) -> str:
    """The same for "Düsseldorf" and "dusseldorf", and for "d'" and "d"."""
    return fold(word).replace('"', "").rstrip("'") or word


def plain(text: str) -> str:
    """In lower case, without punctuation."""
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", fold(text))))


@cache
def language(code: str) -> Language:
    source = tomllib.loads(files(__package__).joinpath(f"{code}.toml").read_text("utf-8"))
    made = Language(
        code,
        day_first=source.get("day_first", False),
        elisions=tuple(source.get("elisions", ())),
        past_tense=tuple(source.get("past_tense", ())),
        people_endings=tuple(source.get("people_endings", ())),
        prefixes=source.get("prefixes", ""),
    )
    for phrase, tags in _from_babel(code):
        made.add(phrase, tags)
    for section, shared in (("cues", {"harmless": True}), ("terms", {})):
        for tag, entry in source[section].items():
            for value, listing in entry.items() if isinstance(entry, dict) else [("", entry)]:
                tags = {tag: _typed(value), f"{tag}_{value}": True} if value else {tag: True}
                for phrase in _expanded(listing):
                    made.add(phrase, tags | shared)
    for name, listing in source["sayings"].items():
        made.sayings |= dict.fromkeys(map(plain, _expanded(listing)), name)
    for phrase, tags in list(made.phrases.items()):
        # "Dont" is "don't", but "wed" is not "we'd".
        if (bare := phrase.replace("'", "")) not in made.phrases:
            made.add(bare, tags)
    if code != "en":
        _borrow(made, language("en"))
    return made


def guess_language(text: str, earlier: str | None) -> Language:
    """The language that knows most of the words. A tie goes to the conversation's."""
    if re.search("[א-ת]{2}", text):
        return language("he")
    words = [key(word) for word in re.findall(r"[^\W\d_]+(?:'[st])?", text[:1000])]

    def known(code: str) -> float:
        phrases = language(code).phrases
        own = sum("borrowed" not in phrases.get(word, {"borrowed": True}) for word in words)
        return own + {earlier or "en": 1.5, "en": 0.5 + (earlier in (None, "en"))}.get(code, 0)

    return language(max(CODES[:-1], key=known))


def _borrow(own: Language, english: Language) -> None:
    """Travelers mix English terms into every language. Its short words mean other things there."""
    for name, tags in english.phrases.items():
        if name not in own.phrases and (len(name) > 3 or {"currency", "month"} & tags.keys()):
            own.phrases[name] = tags | {"borrowed": True}
    own.beginnings |= english.beginnings


def _from_babel(code: str) -> Iterator[tuple[str, Tags]]:
    locale = Locale(code)
    for width in ("wide", "abbreviated"):
        for number, name in locale.months["format"][width].items():
            yield name.rstrip(".\u05f3"), {"month": number}
    for number, name in locale.days["format"]["wide"].items():
        yield name, {"weekday": number}
    for currency in _currencies():
        names = (get_currency_name(currency, count, locale).lower() for count in (1, 2))
        yield from (
            (name, {"currency": currency})
            for name in (currency, *names)
            if name != currency.lower()
        )


@cache
def _currencies() -> set[str]:
    countries = Locale("en").territories
    return {code for country in countries for code in get_territory_currencies(str(country))}


def _expanded(listing: str) -> Iterator[str]:
    """The listing "(come|get) back, home" is "come back", "get back" and "home"."""
    for entry in filter(None, map(str.strip, re.split(r"[,\n]", listing))):
        parts = _CHOICE.split(entry)
        choices = (part.split("|") if index % 2 else [part] for index, part in enumerate(parts))
        yield from (" ".join("".join(chosen).split()) for chosen in product(*choices))


def _typed(value: str) -> object:
    if re.fullmatch(r"-?\d+", value):
        return int(value)
    return {"yes": True, "no": False, "any": None}.get(value, value)
