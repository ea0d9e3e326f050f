"""Writes a panel as CSV that a spreadsheet opens as UTF-8, and finds no formula in."""

import csv
import io
import re
from datetime import date
from decimal import Decimal

from bookings.reporting.cells import Cell, Share
from bookings.reporting.panels import Panel
from travelagent.domain.money import Money

# Where the list separator is a semicolon, a spreadsheet starts a cell after each, quoted or not.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def to_csv(panel: Panel) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_written, row) for row in (panel.headings, *panel.rows))
    return text.getvalue().encode("utf-8-sig")


def _written(cell: Cell) -> str | int | Decimal | None:
    match cell:
        case None | int():
            return cell
        case Money():
            return cell.amount
        case Share():
            return cell.percent
        case date():
            return f"{cell:%Y-%m}"
    one_line = "".join(char if char.isprintable() else " " for char in str(cell))
    return _FORMULA.sub(r"\1'", one_line)
