"""Amounts and dates as people write them. What could mean two things is refused, never guessed."""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision, get_currency_symbol, is_currency

from policy.engine.caps import ANY_YEAR
from travelagent.domain.money import Money
from travelagent.sheets import Cell, Number

_SYMBOLS = {"$": "USD", "US$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_SYMBOLS |= {"A$": "AUD", "C$": "CAD", "CA$": "CAD", "R$": "BRL", "HK$": "HKD", "S$": "SGD"}
_AMOUNT = re.compile(r"([^\d\s.,(-]*) ?(\d[\d.,' ’]{0,24}?) ?([^\d\s.,]*)")
_DIGITS = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<group>[.,' ’])(?:\d{2,3}(?P=group))*\d{3})"
    r"(?:(?!(?P=group))[.,](?P<fraction>\d+))?"
)
_MONTHS = "january february march april may june july august september october november december"
_TIME = re.compile(r"[T ]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M|Z|[+-]\d\d:?\d\d)?$", re.I)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}|\d\d)?)?")
_EXCEL_EPOCH = date(1899, 12, 30)


class CellError(ValueError):
    pass


class Day(NamedTuple):
    date: date
    yearless: bool = False


def read_currency(text: str, *, likely: str) -> str:
    """Reads a currency code or symbol. A shared symbol ($, ¥) means `likely`, if that uses it."""
    if is_currency(text.upper()):
        return text.upper()
    if text in "$¥" and get_currency_symbol(likely, "en_US").endswith(text):
        return likely
    if text.upper() in _SYMBOLS:
        return _SYMBOLS[text.upper()]
    raise CellError(f"“{text}” is not a currency. Use a code such as USD")


def read_money(cell: Cell, *, stated: str | None, default: str) -> Money:
    """`stated` is the currency that the file gives elsewhere, and the cell must agree."""
    cell = without_exponent(cell)
    match = None if isinstance(cell, Number) else _AMOUNT.fullmatch(str(cell).lstrip("'"))
    if isinstance(cell, Number):
        symbol = cell.symbol
    elif match and not (match[1] and match[3]):
        symbol = match[1] or match[3]
    else:
        raise CellError(
            f"“{cell}” is not an amount above zero" if cell else "the amount is missing"
        )
    currency = read_currency(symbol, likely=stated or default) if symbol else stated or default
    if stated and currency != stated:
        raise CellError(f"the amount is in {currency}, but the currency is given as {stated}")
    places = get_currency_precision(currency)
    amount = cell.value if isinstance(cell, Number) else _amount(match[2] if match else "", places)
    if not 0 < amount < 10**12:
        raise CellError(f"“{cell}” is not an amount above zero and of at most 12 digits")
    if amount != round(amount, places):
        raise CellError(f"“{cell}” has more decimals than {currency} has")
    return Money.of(amount, currency)


def without_exponent(cell: Cell) -> Cell:
    """Spreadsheets write 1.25050E+03 into a CSV file when the column is set to scientific."""
    if isinstance(cell, str) and re.fullmatch(r"[0-9](\.[0-9]{1,20})?[eE][+-]?[0-9]{1,2}", cell):
        return Number(Decimal(cell))
    return cell


def _amount(text: str, places: int) -> Decimal:
    if doubt := re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", text):
        whole, mark, rest = doubt.groups()
        # In English, a comma there separates thousands and a point begins three decimals.
        if (mark == ".") != (places == 3):
            raise CellError(
                f"“{text}” could mean {whole}{rest} or {whole}.{rest}. "
                "Write it without a thousands separator, and with a point before any decimals"
            )
        return Decimal(text.replace(",", ""))
    match = _DIGITS.fullmatch(text)
    if match is None:
        raise CellError(f"“{text}” is not an amount")
    return Decimal(f"{re.sub(r'[^0-9]', '', match['whole'])}.{match['fraction'] or 0}")


def day_comes_first(cells: Iterable[Cell]) -> bool | None:
    """Infers the order of day and month from a file's unambiguous dates, such as 30/09/2026."""
    matches = (_YEAR_LAST.fullmatch(_TIME.sub("", cell)) for cell in cells if isinstance(cell, str))
    pairs = [(int(match[1]), int(match[2])) for match in matches if match]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def read_day(cell: Cell, *, day_first: bool | None) -> Day:
    if isinstance(cell, date):
        return Day(cell)
    text = _TIME.sub("", str(cell))
    if re.fullmatch(r"[3-6]\d{4}", text):
        return Day(_EXCEL_EPOCH + timedelta(int(text)))
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = match[1], int(match[3]), int(match[4])
    elif match := re.fullmatch(r"--(\d\d)-(\d\d)", text):
        year, month, day = "", int(match[1]), int(match[2])
    elif match := _YEAR_LAST.fullmatch(text):
        year, (month, day) = match[3], _month_and_day(text, int(match[1]), int(match[2]), day_first)
    else:
        year, month, day = _in_words(text)
    try:
        full_year = int(year) + (2000 if len(year) == 2 else 0) if year else ANY_YEAR
        return Day(date(full_year, month, day), yearless=not year)
    except ValueError:
        raise CellError(f"“{cell}” is not a date in the calendar") from None


def with_leap_day(end: date) -> date:
    """Moves a season's end from 28 to 29 February in a leap year."""
    leaps = (end.month, end.day) == (2, 28) and calendar.isleap(end.year)
    return end.replace(day=29) if leaps else end


def _month_and_day(text: str, first: int, second: int, day_first: bool | None) -> tuple[int, int]:
    if first == second or max(first, second) > 12:
        return min(first, second), max(first, second)
    if day_first is None:
        raise CellError(f"“{text}” could have the day or the month first. Write it as YYYY-MM-DD")
    return (second, first) if day_first else (first, second)


def _in_words(text: str) -> tuple[str, int, int]:
    """Such as "October 1", "1-Oct" or "Thursday, 1st October 2026"."""
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b[a-z]+day\b|\bof\b", " ", text.lower())
    words, numbers = re.findall(r"[^\W\d]+", plain), re.findall(r"\d+", plain)
    if (
        len(words) == 1
        and len(words[0]) >= 3
        and re.fullmatch(r"\d\d?( \d\d| \d{4})?", " ".join(numbers))
    ):
        for month, name in enumerate(_MONTHS.split(), start=1):
            if name.startswith(words[0]):
                return "".join(numbers[1:]), month, int(numbers[0])
    raise CellError(f"“{text}” is not a date. Write it as YYYY-MM-DD, or like “October 1”")
