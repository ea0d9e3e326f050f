"""Secrets that their shape or their check digits give away, with no word beside them."""

import re
from collections.abc import Iterator, Sequence

from audit.redaction import vocabulary

Span = tuple[int, int]

_UNMISTAKABLE = re.compile(
    r"""\b(?:
    # Keys and tokens: ours, suppliers' and model vendors'.
      (?:sk|rk|duffel)_(?:live|test)_[\w-]{8,} | (?:sk-|ta_|prod_|sand_|whsec_)[\w-]{32,}
    | pi_[^\W_]+_secret_\w+
    # Most PreCheck numbers begin so, and nothing else that a traveler types does.
    | (?<![\w/+-]) TT(?=[A-Z]{0,6}\d)[A-Z\d]{7,8} (?![\w/+=-])
    # A US Social Security number.
    | (?<![\w+-]) \d{3}-\d\d-\d{4} (?!\w|-\w)
    # The second machine-readable line of a passport.
    | [A-Z\d<]{9}\d[A-Z<]{3}\d{7}[MFX<]\d{7}[A-Z\d<]{0,16}
    )""",
    re.VERBOSE,
)
_IBAN = re.compile(
    r"(?<![\w-])(?=([A-Z]{2}[ ]?\d\d(?:[\s-]{0,3}[A-Z\d]){11,30}))", re.IGNORECASE | re.ASCII
)
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FO GL NL",
        19: "MK SI",
        20: "AT BA EE KZ LT LU XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA",
        23: "AE GI IL IQ OM",
        24: "AD CZ ES MD PK RO SA SE SK TN VG",
        25: "PT",
        26: "IS TR",
        27: "FR GR IT MC SM",
        28: "AL AZ BY CY DO GT HU LB PL",
        29: "BR EG QA UA",
        30: "JO KW MU",
        31: "MT",
    }.items()
    for country in countries.split()
}
_DIGIT_GROUPS = re.compile(
    r"(?<![A-Za-z\d_+])(?<!\w-)(?<!\d\.)\d++(?:[\s.,/_*·-]{1,8}+\d++)*", re.ASCII
)
_DIGITS = re.compile(r"\d+")
_PART_OF_A_CODE = re.compile(r"\w|-\w", re.ASCII)
_LONG_ENOUGH_FOR_A_CARD = re.compile(r"\d(?:[\s.,/_*·-]{0,8}+\d){13}")
# Ticket numbers have 13 or 14 digits, so an unbroken run of those is left alone.
_PRINTED_GROUPINGS = {
    *((length,) for length in range(15, 20)),
    *((4, 4, 4, last) for last in (2, 3, 4)),
    (4, 4, 4, 4, 3),
    (4, 6, 4),
    (4, 6, 5),
    (8, 8),
}
_ISSUED = re.compile(r"3[47]\d{13}|(?:[456]\d|2[2-7]|35)\d{14}")
_CODE_AFTER_CARD = re.compile(
    r"""(?:\s{1,2}[a-z .'-]{2,40}(?=\r?\n))?  # The holder's name, on a line of its own.
    [\s,;|/]{1,4} (?:(?:exp\w{0,7}[.:]?\s{0,2})? \d\d?\s?[/-]\s?(?:20)?\d\d [\s,;|/]{1,4})?
    (?:(?:cid|code):?\s{1,2})? (\d{3,4}) (?=\s{0,4}(?:$|\n|[,;.](?!\d)|and\b|thanks|please))""",
    re.IGNORECASE | re.VERBOSE,
)


def find(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _UNMISTAKABLE.finditer(text))
    yield from _find_ibans(text)
    if _LONG_ENOUGH_FOR_A_CARD.search(text):
        for start, end in _find_cards(text):
            if not vocabulary.NOT_A_CARD.search(text, max(start - 30, 0), start):
                yield start, end
                if code := _CODE_AFTER_CARD.match(text, end):
                    yield code.span(1)


def _find_ibans(text: str) -> Iterator[Span]:
    for found in _IBAN.finditer(text):
        length = _IBAN_LENGTHS.get(found[1][:2].upper(), 0)
        places = [at for at in range(*found.span(1)) if text[at].isalnum()][:length]
        if length and len(places) == length:
            rotated = "".join(str(int(text[at], 36)) for at in places[4:] + places[:4])
            if int(rotated) % 97 == 1:
                yield places[0], places[-1] + 1


def _find_cards(text: str) -> Iterator[Span]:
    """One number in ten passes Luhn's check, so an odd grouping needs an issuer's prefix too."""
    for run in _DIGIT_GROUPS.finditer(text):
        groups = list(_DIGITS.finditer(text, *run.span()))
        if _PART_OF_A_CODE.match(text, run.end()):
            groups.pop()
        for first in range(len(groups)):
            for count in range(1, 6):
                window = groups[first : first + count]
                is_fraction = (
                    first > 0 and len(window) == 1 and text.endswith(".", 0, window[0].start())
                )
                if not is_fraction and _is_printed_card([group[0] for group in window]):
                    yield window[0].start(), window[-1].end()
                    break
    for run in _DIGIT_GROUPS.finditer(vocabulary.blank_dates_and_prices(text)):
        digits = "".join(_DIGITS.findall(run[0]))
        is_whole = not _PART_OF_A_CODE.match(text, run.end())
        if is_whole and "," not in run[0] and _ISSUED.fullmatch(digits) and _passes_luhn(digits):
            yield run.span()


def _is_printed_card(groups: Sequence[str]) -> bool:
    is_grouped = tuple(map(len, groups)) in _PRINTED_GROUPINGS
    return is_grouped and groups[0][0] in "23456" and _passes_luhn("".join(groups))


def _passes_luhn(number: str) -> bool:
    digits = [int(char) for char in reversed(number)]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0
