"""Masks payment details, document numbers, passwords and keys in text.

`shapes` finds secrets by their format, and `nearness` finds them by the words around them. Both run
in linear time.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from audit.redaction import nearness, shapes
from audit.redaction.shapes import Span
from audit.redaction.vocabulary import REMOVED

__all__ = ["REMOVED", "SECRET_FIELDS", "redact", "redact_recorded", "validate_no_secret"]

SECRET_FIELDS = frozenset(
    {
        "api_key",
        "card_number",
        "client_secret",
        "cvc",
        "cvv",
        "identity_documents",
        "known_traveler_number",
        "loyalty",
        "loyalty_programme_accounts",
        "passport",
        "passport_number",
        "password",
    }
)


_CARRIED_OVER = 60
"""How many characters of the previous message can introduce a number in this one."""
_MAY_HOLD_SECRET = re.compile(r"(?:\d\D{0,8}){4}|[A-Z\d]{7}|[_-][\w-]{8}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]{5,21})?")


def redact(text: str, *, earlier: Sequence[str] = ()) -> str:
    """Masks secrets in what a person typed. `earlier` are their past messages, oldest first."""
    plain, offsets = _simplify(text)
    before = [_simplify(message)[0] for message in earlier]
    lead_in = f"{before[-1][-_CARRIED_OVER:]}\n" if before else ""
    announced = any(map(nearness.names_document, before))
    cued = nearness.find_typed(lead_in + plain, announced=announced)
    shift = len(lead_in)
    spans = [(max(start - shift, 0), end - shift) for start, end in cued if end > shift]
    return _mask(text, offsets, [*shapes.find(plain), *spans])


def redact_recorded(text: str) -> str:
    """Masks secrets in any audited text, such as a supplier's error that quotes a passport.

    Such text is full of references that are evidence, so a number is masked only by its format or
    by a label right beside it.
    """
    if _INSTANT.fullmatch(text) or not _MAY_HOLD_SECRET.search(text):
        return text
    plain, offsets = _simplify(text)
    return _mask(text, offsets, [*shapes.find(plain), *nearness.find_labelled(plain)])


def validate_no_secret(text: str) -> None:
    """Refuses a form field that holds a secret, since the user can correct it."""
    if redact(text) != text:
        raise ValidationError(
            _("Leave out card, bank, passport and membership numbers, and passwords."),
            code="secret",
        )


def _simplify(text: str) -> tuple[str, Sequence[int]]:
    """Normalizes digits, spaces and dashes to ASCII, with each character's original offset."""
    plain = _NOT_ASCII.sub(lambda found: _simplify_character(found[0]), text)
    if len(plain) == len(text):
        return plain, range(len(text))
    return plain, [at for at, char in enumerate(text) if unicodedata.category(char) != "Cf"]


def _simplify_character(char: str) -> str:
    if unicodedata.category(char) == "Cf":
        return ""
    if char.isdigit():
        return str(unicodedata.digit(char))
    if unicodedata.category(char) == "Pd" or char == "\N{MINUS SIGN}":
        return "-"
    if char == "\N{RIGHT SINGLE QUOTATION MARK}":
        return "'"
    compatible = unicodedata.normalize("NFKC", char)
    return compatible if len(compatible) == 1 else char


def _mask(text: str, offsets: Sequence[int], spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if offsets[start] >= done:
            pieces += [text[done : offsets[start]], REMOVED]
        done = max(done, offsets[end - 1] + 1)
    return "".join([*pieces, text[done:]])
