"""Lays charts out in percentages, so that a template draws them with attributes alone."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from babel.numbers import format_compact_currency, format_compact_decimal

from bookings.reporting.cells import Cell, money, shown
from travelagent.formats import brief, local
from travelagent.locales import current_locale

MAX_BARS = 8
MAX_LABELS = 6
"""How many columns get a label: as many as fit on a phone."""
ROUND_TOPS = (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Bar:
    label: str
    value: str
    length: str


@dataclass(frozen=True)
class Bars:
    template: ClassVar = "admin/dashboard/_bars.html"
    bars: list[Bar]
    left_out: int


@dataclass(frozen=True)
class Block:
    series: int
    top: str
    height: str
    title: str


@dataclass(frozen=True)
class Column:
    label: str
    year: str
    blocks: list[Block]


@dataclass(frozen=True)
class Columns:
    template: ClassVar = "admin/dashboard/_columns.html"
    legend: list[str]
    ticks: list[str]
    """From the top down."""
    columns: list[Column]


def bars(values: Sequence[tuple[str, int]], *, of_money: bool = False) -> Bars:
    """Bars for the first few values, scaled to the largest."""
    figure = _figure(of_money)
    largest = max((value for _, value in values), default=0)
    first = values[:MAX_BARS]
    drawn = [Bar(name, shown(figure(value)), _percent(value, largest)) for name, value in first]
    return Bars(drawn, len(values) - len(drawn))


def columns(
    months: Sequence[date], series: Mapping[str, Sequence[int]], *, of_money: bool = False
) -> Columns:
    """One column a month, with the series stacked from the bottom."""
    stacks = [dict(zip(series, row, strict=True)) for row in zip(*series.values(), strict=True)]
    top = _round_top(max(sum(stack.values()) for stack in stacks))
    labelled = months[:: math.ceil(len(months) / MAX_LABELS)]
    first_of_year = {month.year: month for month in reversed(labelled)}
    return Columns(
        legend=list(series) if len(series) > 1 else [],
        ticks=[_tick(value, of_money) for value in (top, top // 2, 0)],
        columns=[
            Column(
                label=local(month, "month") if month in labelled else "",
                year=str(month.year) if month in first_of_year.values() else "",
                blocks=list(_blocks(month, stack, top, _figure(of_money))),
            )
            for month, stack in zip(months, stacks, strict=True)
        ],
    )


def _blocks(
    month: date, stack: dict[str, int], top: int, figure: Callable[[int], Cell]
) -> Iterator[Block]:
    reached = 0
    for number, (name, value) in enumerate(stack.items(), start=1):
        reached += value
        if value > 0:
            title = f"{shown(month)} · {name}: {shown(figure(value))}"
            yield Block(number, _percent(top - reached, top), _percent(value, top), title)


def _round_top(highest: int) -> int:
    """The top of the axis: the smallest even, round number that is at least `highest`."""
    scale: int = 10 ** (len(str(max(highest, 1))) - 1)
    tops = (round(factor * scale) for factor in ROUND_TOPS)
    return next(top for top in tops if top >= highest and top % 2 == 0)


def _tick(value: int, of_money: bool) -> str:
    if not of_money:
        return format_compact_decimal(value, locale=current_locale(), fraction_digits=1)
    figure = money(value)
    if figure.amount < 1000:
        return brief(figure)
    return format_compact_currency(
        figure.amount, figure.currency, locale=current_locale(), fraction_digits=1
    )


def _figure(of_money: bool) -> Callable[[int], Cell]:
    return money if of_money else int


def _percent(part: int, whole: int) -> str:
    return f"{100 * max(part, 0) / whole:.2f}%" if whole > 0 else "0%"
