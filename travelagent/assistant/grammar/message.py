"""A message being read. Each rule claims the words that it understood, and hides them."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from travelagent.domain.spelling import fold

T = TypeVar("T")

# How many characters from a value its cue can be. The limit keeps parsing time linear.
REACH = 80
_PUNCTUATION = str.maketrans(dict.fromkeys("’‘`\u00b4", "'") | dict.fromkeys("–—\u2212\u2011", "-"))
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50}[\w,])\n(?=\w(?![\w -]{0,20}:))")
_HYPHENED_ROUTE = re.compile(r"(?<=\w)-to-(?=[A-Z0-9])")
_SENTENCE_END = re.compile(r"[!?;\n]|(?<!\b[ap]\.m)(?<!\b[sfm]t)(?<!\bste)\.(?= |$)")


class Mark(StrEnum):
    """Placeholders for claimed words. They are private-use characters, which `tidy` removes."""

    DATE = "\ue000"
    PLACE = "\ue001"
    OTHER = "\ue002"
    LENGTH = "\ue003"


CLAIMED = "[\ue000-\ue003]"


class Span(NamedTuple):
    start: int
    end: int


def pattern(source: str) -> re.Pattern[str]:
    """Matches whole words only. A line break in the source, with its indentation, is ignored."""
    source = re.sub(r"\n *", "", source)
    return re.compile(rf"(?<![a-z0-9])(?:{source})(?![a-z0-9])", re.ASCII)


def ending(source: str) -> re.Pattern[str]:
    """Matches words that come last in a text, such as those just before a place."""
    return re.compile(pattern(source).pattern + r"""[ :,"'(]*$""", re.ASCII)


class Cues(Generic[T]):
    """Words that give a nearby value its role, as "back" makes a date the return."""

    def __init__(self, sources: dict[T, str]) -> None:
        self._roles = list(sources)
        self._pattern = pattern("|".join(f"({source})" for source in sources.values()))

    def all_in(self, text: str) -> list[T]:
        return [self._roles[(match.lastindex or 1) - 1] for match in self._pattern.finditer(text)]

    def last_in(self, text: str) -> T | None:
        return next(reversed(self.all_in(text)), None)


def tidy(text: str) -> str:
    """Normalizes spaces and punctuation, and removes control characters."""
    text = _TERMINAL_COLOUR.sub("", text)
    lines = unicodedata.normalize("NFC", text).translate(_PUNCTUATION).splitlines()
    printable = ("".join(char if char.isprintable() else " " for char in line) for line in lines)
    return "\n".join(filter(None, (" ".join(line.split()) for line in printable)))


def _marked(text: str, spans: Iterable[tuple[int, int]], mark: Mark) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        start, end = max(start, done), max(end, done)
        pieces += [text[done:start], mark * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


class Message:
    """Three aligned strings: as `typed`, in lower case (`text`), and still unclaimed (`free`)."""

    def __init__(self, typed: str) -> None:
        self.typed = _HYPHENED_ROUTE.sub(" to ", _WRAPPED_LINE.sub(" ", tidy(typed)))
        if self.typed.isascii():
            self.text = self.typed.lower()
        else:
            self.text = "".join(fold(char)[:1] or " " for char in self.typed)
        self.free = self.text

    def find(self, rule: re.Pattern[str]) -> list[re.Match[str]]:
        return list(rule.finditer(self.free))

    def take(self, rule: re.Pattern[str], mark: Mark = Mark.OTHER) -> list[re.Match[str]]:
        matches = self.find(rule)
        self.claim((match.span() for match in matches), mark)
        return matches

    def take_last(self, rule: re.Pattern[str]) -> str | None:
        """The last match as it was typed: a later statement corrects an earlier one."""
        matches = self.take(rule)
        return self.quote(matches[-1].span()) if matches else None

    def claim(self, spans: Iterable[tuple[int, int]], mark: Mark = Mark.OTHER) -> None:
        self.free = _marked(self.free, spans, mark)

    def erase(self, spans: Iterable[tuple[int, int]]) -> None:
        """Claims words and also hides them in `text`, so that they are no cue for other words."""
        spans = list(spans)
        self.text = _marked(self.text, spans, Mark.OTHER)
        self.claim(spans)

    def quote(self, span: tuple[int, int]) -> str:
        return self.typed[span[0] : span[1]]

    def before(self, position: int, since: int = 0, *, reach: int = REACH) -> str:
        """The words that lead up to a position, within its sentence."""
        return _SENTENCE_END.split(self.text[max(since, position - reach) : position])[-1]

    def after(self, position: int) -> str:
        return _SENTENCE_END.split(self.text[position : position + REACH], maxsplit=1)[0]

    def sentences(self) -> list[Span]:
        ends = [match.end() for match in _SENTENCE_END.finditer(self.text)]
        return [Span(*bounds) for bounds in zip([0, *ends], [*ends, len(self.text)], strict=True)]
