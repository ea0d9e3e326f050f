"""Comparing names however they were typed."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base letter and an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "\u0131": "i"})
_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}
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
