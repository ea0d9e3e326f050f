"""Comparing names however they were typed."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base letter and an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "\u0131": "i"})
_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}
_FOREIGN_SHORT_FORMS = _SHORT_FORMS | {"sankt": "st", "sainte": "ste"}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# Hebrew spells a foreign name with or without an inner alef, and may double a vav or a yod.
# Short words keep them, or too many common ones would pass for names.
_INNER_ALEF = re.compile(r"\B\u05d0\B")
_DOUBLED = re.compile(r"([\u05d5\u05d9])(?=\1)")
_HEBREW = re.compile(r"[\u05d0-\u05ea]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return "".join(char for char in letters if not unicodedata.combining(char))


def name_key(name: str) -> str:
    """The same for "St. Louis", "saint louis" and "StLouis"."""
    return "".join(name_words(name))


def name_words(name: str) -> list[str]:
    return [_SHORT_FORMS.get(word, word) for word in _WORD.findall(fold(name))]


def proper_words(name: str) -> list[str]:
    """Like `name_words`, and also the same for the usual ways to spell a foreign name."""
    words = _WORD.findall(fold(name))
    if is_hebrew(name):
        return [_without_optional_letters(word) for word in words]
    return [_FOREIGN_SHORT_FORMS.get(word, word) for word in words]


def proper_key(name: str) -> str:
    return "".join(proper_words(name))


def spellings(name: str) -> tuple[str, ...]:
    """The name, and how a keyboard without umlauts writes it: München, then muenchen."""
    if name.isascii() or (plain := name.lower().translate(_UMLAUTS)) == name.lower():
        return (name,)
    return (name, plain)


def is_hebrew(text: str) -> bool:
    return not text.isascii() and bool(_HEBREW.search(text))


def _without_optional_letters(word: str) -> str:
    word = _DOUBLED.sub("", word) if len(word) >= 5 else word
    return _INNER_ALEF.sub("", word) if len(word) >= 6 else word
