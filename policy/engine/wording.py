"""The phrases that rules and verdicts are made of."""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import ROUND_UP, Decimal
from functools import cache

import pycountry
from babel import Locale
from babel.numbers import get_currency_precision

from travelagent.domain.money import Money

_TAKES_THE = ("United ", "Netherlands", "Philippines", "Bahamas", "Maldives")


def listed(words: Iterable[str], joiner: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(number: float | Decimal, noun: str) -> str:
    return f"{plain(number)} {noun}{'' if number == 1 else 's'}"


def plain(number: int | float | Decimal) -> str:
    """Formats a number without trailing zeros or an exponent."""
    return f"{Decimal(str(number)).normalize():f}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def duration(length: timedelta) -> str:
    hours, minutes = divmod(length // timedelta(minutes=1), 60)
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"


def price(amount: Decimal, currency: str) -> str:
    """Formats like `Money.brief`, but fast enough for every offer of a search.

    It rounds up, so that an amount just above a cap never reads as equal to it.
    """
    symbol, unit = _notation(currency)
    amount = amount.quantize(unit, ROUND_UP)
    return f"{symbol}{amount:,}" if amount % 1 else f"{symbol}{amount:,.0f}"


@cache
def _notation(currency: str) -> tuple[str, Decimal]:
    symbol = Money.of(0, currency).brief.removesuffix("0")
    return symbol, Decimal(1).scaleb(-get_currency_precision(currency))


@cache
def territory(code: str) -> str:
    """The name of a country ("GB") or state ("US-HI"), with "the" where English needs it."""
    if "-" in code:
        state = pycountry.subdivisions.get(code=code)  # type: ignore[no-untyped-call]
        return str(state.name) if state else code
    name = str(Locale("en").territories.get(code, code))
    return f"the {name}" if name.startswith(_TAKES_THE) else name
