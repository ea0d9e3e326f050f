"""A panel is one table, which is drawn as a chart and downloads as it is."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Aggregate, DateField, QuerySet
from django.db.models.functions import Trunc

from bookings.reporting.cells import Cell, Link, shown
from bookings.reporting.charts import Bars, Columns
from bookings.reporting.period import Period

MAX_ROWS_ON_PAGE = 50


@dataclass(frozen=True)
class ShownCell:
    text: str
    url: str
    is_figure: bool


@dataclass(frozen=True, kw_only=True)
class Panel:
    title: str
    figure: str = ""
    """The panel's headline number."""
    caption: str
    """What it means, and how far it can be trusted."""
    chart: Bars | Columns
    headings: list[str]
    rows: list[tuple[Cell, ...]]
    is_empty: bool
    when_empty: str
    names_people: bool = False

    @property
    def shown_rows(self) -> list[tuple[ShownCell, list[ShownCell]]]:
        """Each row as its heading cell and its other cells."""
        rows = self.rows[:MAX_ROWS_ON_PAGE]
        return [(_shown_cell(first), list(map(_shown_cell, rest))) for first, *rest in rows]

    @property
    def shown_headings(self) -> list[ShownCell]:
        """Each is aligned as its column is."""
        pairs = zip(self.headings, map(_shown_cell, self.rows[0]), strict=True)
        return [ShownCell(heading, "", cell.is_figure) for heading, cell in pairs]

    @property
    def rows_left_out(self) -> int:
        return max(len(self.rows) - MAX_ROWS_ON_PAGE, 0)


def _shown_cell(cell: Cell) -> ShownCell:
    url = cell.url if isinstance(cell, Link) else ""
    return ShownCell(shown(cell), url, not isinstance(cell, str | date | Link))


def monthly(
    rows: QuerySet[Any], period: Period, by: str = "day", /, **totals: Aggregate
) -> dict[str, list[Any]]:
    """Each total for every month of the period, in one query. A month with no rows has 0."""
    by_month = rows.values(month=Trunc(by, "month", output_field=DateField()))
    found = {row["month"]: row for row in by_month.annotate(**totals)}
    return {key: [found.get(month, {}).get(key) or 0 for month in period.months] for key in totals}
