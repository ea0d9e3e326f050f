"""An exact amount in one currency."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Annotated, Self

from babel import Locale
from babel.numbers import format_currency, get_currency_precision
from pydantic import StringConstraints, model_validator

from travelagent.domain.value import Value

Currency = Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]

_precision = cache(get_currency_precision)


class CurrencyMismatchError(ValueError):
    """Amounts in different currencies were combined without an exchange rate."""


class Money(Value):
    """Held at the currency's own precision: JPY 48500, USD 412.60, KWD 85.250."""

    amount: Decimal
    currency: Currency

    @classmethod
    def of(cls, amount: Decimal | int | str, currency: str) -> Self:
        return cls(amount=Decimal(amount), currency=currency)

    @classmethod
    def from_minor_units(cls, units: int, currency: str) -> Self:
        return cls.of(Decimal(units).scaleb(-_precision(currency)), currency)

    @classmethod
    def total(cls, parts: Iterable["Money"], currency: str) -> "Money":
        return sum(parts, start=cls.of(0, currency))

    @model_validator(mode="after")
    def _round_to_minor_unit(self) -> Self:
        unit = Decimal(1).scaleb(-_precision(self.currency))
        if self.amount.adjusted() > 15:
            raise ValueError("An amount has at most 16 digits before the decimal point.")
        self.__dict__["amount"] = self.amount.quantize(unit, ROUND_HALF_UP)
        return self

    @property
    def minor_units(self) -> int:
        return int(self.amount.scaleb(_precision(self.currency)))

    def __add__(self, other: "Money") -> "Money":
        return Money.of(self.amount + self._amount_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money.of(self.amount - self._amount_of(other), self.currency)

    def __mul__(self, factor: Decimal | int) -> "Money":
        return Money.of(self.amount * factor, self.currency)

    def __truediv__(self, divisor: Decimal | int) -> "Money":
        return Money.of(self.amount / divisor, self.currency)

    def __lt__(self, other: "Money") -> bool:
        return self.amount < self._amount_of(other)

    def __le__(self, other: "Money") -> bool:
        return self.amount <= self._amount_of(other)

    def __bool__(self) -> bool:
        return bool(self.amount)

    def __str__(self) -> str:
        """Independent of the user's locale, since digests and the audit log hold it."""
        return self.written("en_US")

    @property
    def brief(self) -> str:
        """As people write a limit: "$350", but "$412.60"."""
        return self.written("en_US", brief=True)

    def written(self, locale: Locale | str, *, brief: bool = False) -> str:
        if not brief or self.amount % 1:
            return format_currency(self.amount, self.currency, locale=locale)
        whole = Locale.parse(locale).currency_formats["standard"].pattern.replace(".00", "")
        return format_currency(self.amount, self.currency, whole, locale, currency_digits=False)

    def _amount_of(self, other: "Money") -> Decimal:
        if other.currency != self.currency:
            raise CurrencyMismatchError(f"{self.currency} cannot be mixed with {other.currency}.")
        return other.amount
