"""Keeps card numbers, passport numbers and keys out of the log, should anyone type one.

This is a filter for the usual ways of writing them, and not a guarantee.
"""

import re

SECRET_FIELDS = frozenset(
    {
        "api_key",
        "card_number",
        "client_secret",
        "cvc",
        "cvv",
        "identity_documents",
        "passport",
        "passport_number",
        "password",
    }
)
REMOVED = "[removed]"

# Ticket numbers have 13 or 14 digits, so a run of those is left alone.
_CARD = re.compile(
    r"""(?<![\w-])(?<!\d\.)[2-6]\d{3}
    (?: \d{11,15} | ([\s.-])\d{4}\1\d{4}\1\d{4} | ([\s.-])\d{6}\2\d{4,5} )
    (?!\w|-\w)""",
    re.VERBOSE,
)
_PASSPORT = re.compile(
    r"(\bpassport\b[^\d\n]{0,24}?)\b(?=(?:[a-z]{0,3}\d){5})[a-z\d]{6,10}\b", re.IGNORECASE
)
_KEY = re.compile(
    r"\b(?:(?:sk|rk|duffel)_(?:live|test)_[\w-]{8,}|(?:sk-|ta_|prod_|sand_)[\w-]{32,}"
    r"|pi_[^\W_]+_secret_\w+)"
)
_SHORTEST = 15


def redact(text: str) -> str:
    if len(text) < _SHORTEST:
        return text
    text = _CARD.sub(lambda found: REMOVED if _passes_luhn(found[0]) else found[0], text)
    return _KEY.sub(REMOVED, _PASSPORT.sub(rf"\1{REMOVED}", text))


def _passes_luhn(number: str) -> bool:
    digits = [int(char) for char in reversed(number) if char.isdigit()]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0
