"""Currency conversion. Every comparison between currencies goes through this module."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Context, Decimal
from typing import NamedTuple

from pydantic import Field

from policy.engine import wording
from travelagent.domain.money import Currency
from travelagent.domain.value import Value

_CROSS_RATE = Context(prec=10)


class ExchangeRate(Value):
    """On `day`, one unit of `base` was worth `rate` units of `quote`."""

    base: Currency
    quote: Currency
    rate: Decimal = Field(gt=0)
    day: date
    source: str = ""

    def __str__(self) -> str:
        return f"1 {self.base} = {wording.plain(self.rate)} {self.quote} on {wording.day(self.day)}"

    def convert(self, amount: Decimal, currency: str) -> Decimal:
        """Converts from either of the rate's currencies into the other, without rounding."""
        return amount * self.rate if currency == self.base else amount / self.rate

    def other(self, currency: str) -> str | None:
        return {self.base: self.quote, self.quote: self.base}.get(currency)


class MissingRateError(LookupError):
    """Its message says which rate is missing or too old."""


class Conversion(NamedTuple):
    rate: ExchangeRate
    sources: tuple[ExchangeRate, ...]
    """The stated rate, or the two stated rates from which a cross rate was computed."""


class Exchange:
    """Converts at the freshest rate, and notes in `used` each conversion that it makes."""

    def __init__(self, rates: Iterable[ExchangeRate], today: date, max_age_days: int) -> None:
        self.used: list[Conversion] = []
        # Sorted, so that a replay from a verdict's own rates breaks ties as the first run did.
        self._rates = sorted(rates, key=lambda rate: (rate.day, rate.base, rate.quote))
        self._oldest = today - timedelta(max_age_days)
        self._max_age_days = max_age_days
        self._best: dict[tuple[str, str], Conversion | None] = {}

    def convert(self, amount: Decimal, currency: str, into: str) -> Decimal:
        if currency == into:
            return amount
        pair = (currency, into)
        if pair not in self._best:
            self._best[pair] = max(self._between(*pair), key=lambda way: way.rate.day, default=None)
        conversion = self._best[pair]
        if conversion is None:
            raise MissingRateError(f"There is no exchange rate from {currency} to {into}")
        self.used.append(conversion)
        rate = conversion.rate
        if rate.day < self._oldest:
            raise MissingRateError(
                f"The exchange rate from {currency} to {into} is from {wording.day(rate.day)}, "
                f"more than {wording.counted(self._max_age_days, 'day')} ago"
            )
        return rate.convert(amount, currency)

    def _between(self, currency: str, into: str) -> Iterator[Conversion]:
        """Yields direct rates, then cross rates, which the ECB's euro-only rates require."""
        leaving = [rate for rate in self._rates if rate.other(currency)]
        yield from (Conversion(rate, (rate,)) for rate in leaving if rate.other(currency) == into)
        arriving = {via: rate for rate in self._rates if (via := rate.other(into))}
        for first in leaving:
            if (via := first.other(currency)) and (second := arriving.get(via)):
                value = second.convert(first.convert(Decimal(1), currency), via)
                rate = ExchangeRate(
                    base=currency,
                    quote=into,
                    rate=_CROSS_RATE.plus(value),
                    day=min(first.day, second.day),
                    source=f"through {via}",
                )
                yield Conversion(rate, (first, second))
