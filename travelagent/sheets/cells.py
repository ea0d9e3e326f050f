"""What a row holds, whichever kind of file it came from."""

import unicodedata
from datetime import date
from decimal import Decimal
from typing import NamedTuple

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
# As East Asian keyboards type ASCII. NFKC would also make a digit of a footnote's mark.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _INVISIBLE | _FULL_WIDTH
_LONGEST_NORMALIZED = 300
"""Longer than any name. Normalizing a run of accents takes time by the square of its length."""


class Number(NamedTuple):
    """A workbook's numeric cell, whose decimal mark is never in doubt."""

    value: Decimal
    symbol: str = ""
    """The currency that the cell's format shows."""

    def __str__(self) -> str:
        return f"{self.value:f}"


Cell = str | Number | date


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    """Longer than `MAX_COLUMNS` only if something is written beyond that column."""

    def at(self, column: int | None) -> Cell:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def plain_text(cell: str) -> str:
    if len(cell) <= _LONGEST_NORMALIZED:
        cell = unicodedata.normalize("NFC", cell)
    return " ".join(cell.translate(_PLAIN).split())
