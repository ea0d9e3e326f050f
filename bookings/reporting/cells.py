"""What a panel's table holds, and how each kind of figure is written."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.conf import settings

from travelagent.domain.money import Money
from travelagent.formats import local, number
from travelagent.locales import current_locale


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def percent(self) -> Decimal | None:
        return round(Decimal(100 * self.part) / self.whole, 1) if self.whole else None

    def __str__(self) -> str:
        """Never rounds to 100% or to 0%."""
        if self.percent is None:
            return "–"
        percent = round(self.percent)
        if 0 < self.part < self.whole and percent in (0, 100):
            return ">99%" if percent else "<1%"
        return f"{percent}%"


@dataclass(frozen=True)
class Link:
    text: str
    url: str

    def __str__(self) -> str:
        return self.text


Cell = str | int | date | Money | Share | Link | None
"""A date stands for its month."""


def money(minor_units: int) -> Money:
    return Money.from_minor_units(minor_units, settings.COMPANY_CURRENCY)


def in_currency(heading: str) -> str:
    return f"{heading} ({settings.COMPANY_CURRENCY})"


def shown(cell: Cell) -> str:
    match cell:
        case None:
            return "–"
        case int():
            return number(cell)
        case date():
            return local(cell, "month_year")
        case Money():
            return cell.written(current_locale())
    return str(cell)
