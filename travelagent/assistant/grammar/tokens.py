"""Cuts a message into tokens, and tags each with what its shape and its language say of it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from travelagent.assistant.languages import Language, Tags, key
from travelagent.domain.airlines import longest_airline
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import longest_name

_LOOKALIKES = {"'": "’‘`\u00b4\u05f3", "-": "–—\u2212\u2011־", '"': "“”„«»״"}
_PLAIN = str.maketrans({other: sign for sign, others in _LOOKALIKES.items() for other in others})
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_HYPHENED_ROUTE = re.compile(r"(?<=\w)-to-(?=[A-Z0-9])")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50}[\w,])\n(?=\w(?![\w -]{0,20}:))")
_SIGNS = {
    ".": "dot stop",
    **dict.fromkeys("!;|", "stop"),
    "\n": "stop newline",
    "?": "stop question_mark",
    ",": "comma",
    ":": "colon filler",
    "-": "dash through arrow",
    "~": "through",
    "/": "slash through arrow or",
    **dict.fromkeys(["→", ">", "->", "-->", "=>", "➔"], "through arrow"),
    "(": "open",
    ")": "close",
    "+": "and plus",
    "&": "and",
    "@": "at",
    **dict.fromkeys("#\"'", "filler"),
}
_MOST_PREFIXES = 3
_WEAK = {"harmless", "filler", "is", "somewhere", "should", "borrowed"}


@dataclass(eq=False)
class Token:
    start: int
    end: int
    text: str
    """In lower case, and without accents."""
    tags: Tags
    index: int = 0

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags

    def __getitem__(self, tag: str) -> Any:
        return self.tags[tag]

    def has(self, *tags: str) -> bool:
        return not self.tags.keys().isdisjoint(tags)


def tidy(text: str) -> str:
    """Normalizes spaces and punctuation, and removes control characters."""
    text = _TERMINAL_COLOUR.sub("", text)
    lines = unicodedata.normalize("NFC", text).translate(_PLAIN).splitlines()
    printable = ("".join(char if char.isprintable() else " " for char in line) for line in lines)
    return "\n".join(filter(None, (" ".join(line.split()) for line in printable)))


def unwrapped(text: str) -> str:
    """Joins the lines that a mail program broke in the middle of a sentence."""
    return _HYPHENED_ROUTE.sub(" to ", _WRAPPED_LINE.sub(" ", tidy(text)))


def scan(typed: str, language: Language) -> list[Token]:
    pieces = [Token(start, end, key(typed[start:end]), {}) for start, end in language.pieces(typed)]
    if language.prefixes:
        pieces = list(_without_prefixes(pieces, language))
    tokens, index, shouts = [], 0, typed.isupper()
    while index < len(pieces):
        token, end = _longest_phrase(typed, pieces, index, language)
        # "To be" gives way to "be there".
        is_weak = end - index > 1 and token.tags.keys() <= _WEAK
        if is_weak and _longest_phrase(typed, pieces, end - 1, language)[1] > end:
            token, end = _longest_phrase(typed, pieces[: end - 1], index, language)
        index = end
        words = typed[token.start : token.end]
        if not token.tags:
            token.tags |= _number(words) if words[0].isdecimal() else _sign(words)
        elif isinstance(token.tags.get("num"), int):
            token.tags |= counts(token["num"])
        if words[0].isalpha():
            token.tags |= _case(words, shouts=shouts) | ({} if token.tags else {"unknown": True})
            if token.text.endswith(language.past_tense) and len(token.text) > 4:
                token.tags["tells"] = True
        if token.start and not typed[token.start - 1].isspace():
            token.tags["glued"] = True
        tokens.append(token)
    return tokens


def _longest_phrase(
    typed: str, pieces: list[Token], first: int, language: Language
) -> tuple[Token, int]:
    """The token that starts at a piece, and the index of the piece after it."""
    start, name = pieces[first].start, pieces[first].text
    best = Token(start, pieces[first].end, name, {}), first + 1
    for index in range(first, len(pieces)):
        piece = pieces[index]
        if index > first:
            if piece.text == "-" and piece.start == pieces[index - 1].end:
                continue
            name = f"{name} {piece.text}"
        in_capitals = typed[start : piece.end].isupper() and language.phrases.get(name.upper())
        if tags := in_capitals or language.word(name):
            best = Token(start, piece.end, name, dict(tags)), index + 1
        if name not in language.beginnings:
            break
    return best


def _without_prefixes(pieces: list[Token], language: Language) -> Iterator[Token]:
    """Splits "toLondon" into "to" and "London", where that makes the word a known one."""
    for index, piece in enumerate(pieces):
        word, following = piece.text, [later.text for later in pieces[index + 1 : index + 4]]
        letters = len(word) - len(word.lstrip(language.prefixes))
        sizes = range(min(letters, _MOST_PREFIXES) + 1)
        size = max(sizes, key=lambda cut: _familiarity([word[cut:], *following], language))
        for offset in range(size):
            yield Token(piece.start + offset, piece.start + offset + 1, word[offset], {})
        is_hyphen = word == "-" and index and not pieces[index - 1].text.strip(language.prefixes)
        if size < len(word) and not is_hyphen:
            yield Token(piece.start + size, piece.end, word[size:], {})


def _familiarity(words: list[str], language: Language) -> int:
    if not words[0] or words[0] in language.phrases:
        return 3
    if " ".join(words[:2]) in language.phrases or " ".join(words[:2]) in language.beginnings:
        return 3
    if len(words[0]) < 2:
        return 0
    place = longest_name(words)
    return 2 if longest_airline(words) or (place and place.prominence >= BUSY) else bool(place)


def _case(words: str, *, shouts: bool) -> Tags:
    """Scripts without capitals, and messages in capitals, give no sign of a name."""
    tags: Tags = {"word": True}
    if words.isupper():
        tags["upper"] = True
    if words[0].isupper() and not shouts:
        tags["capital"] = True
    if words[0].islower():
        tags["lower"] = True
    return tags


def _sign(words: str) -> Tags:
    if words[0].isalpha():
        return {}
    return dict.fromkeys([*_SIGNS.get(words, "").split(), "sign", "harmless"], True)


def counts(number: int) -> Tags:
    """What a whole number can be."""
    ranges = {"day": range(1, 32), "hour": range(25), "year": range(1900, 2200)}
    tags: Tags = {name: number for name, within in ranges.items() if number in within}
    return (
        tags | {"num": number, "amount": Decimal(number)} | ({"large": True} if number > 59 else {})
    )


def _number(words: str) -> Tags:
    numbers = [int(digits) for digits in re.findall(r"\d+", words)]
    shape = re.sub(r"\d", "0", words)
    if len(numbers) == 1:
        return counts(numbers[0]) | {"digits": True, f"digits_{len(words)}": True}
    if re.match(r"0000([-/.])00?\1", shape):
        return {"iso": numbers[:3]}
    if re.fullmatch(r"00?([-/.])00?\1(00|0000)|00?/00?", shape):
        return {"numeric": numbers}
    if ":" in words:
        return {"clock": numbers}
    whole, fraction = re.sub(r"[.,](\d\d?)$", r" \1", words).partition(" ")[::2]
    tags: Tags = {"amount": Decimal(f"{re.sub('[^0-9]', '', whole) or 0}.{fraction or 0}")}
    if re.fullmatch(r"00?\.00?", shape):
        return tags | {"dotted": numbers} | ({"dotted_clock": numbers} if fraction[1:] else {})
    return tags | {"large": True}
