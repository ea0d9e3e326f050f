"""The rows of a CSV file."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from travelagent.decoding import decode_text
from travelagent.sheets.cells import Cell, Row, plain_text
from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.limits import LAST_COLUMN, LAST_ROW, MAX_COLUMNS

DELIMITERS = ",;\t|"


def decode(data: bytes) -> str:
    if (text := decode_text(data)) is None:
        raise UnreadableFileError("This is neither an .xlsx workbook nor CSV text. Save it as one.")
    return text


def split_lines(text: str) -> list[str]:
    lines = list(islice(io.StringIO(text, newline=None), LAST_ROW + 1))
    if len(lines) > LAST_ROW:
        raise UnreadableFileError(f"The file has more than {LAST_ROW:,} lines, empty or not.")
    return lines


def csv_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Those that are not empty."""
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for number, fields in enumerate(reader, start=1):
            # A stray quotation mark would otherwise swallow the rows after it without a word.
            spanned = lines[start : reader.line_num]
            if len(spanned) > 1 and not any(_is_one_row(spanned, mark) for mark in DELIMITERS):
                raise UnreadableFileError(f"A quotation mark on line {start + 1} is not closed.")
            if len(fields) > LAST_COLUMN:
                raise UnreadableFileError(f"Line {start + 1} has more than {LAST_COLUMN:,} cells.")
            start = reader.line_num
            if plain_text("".join(fields)):
                cells: list[Cell] = [plain_text(field) for field in fields[:MAX_COLUMNS]]
                beyond = plain_text("".join(fields[MAX_COLUMNS:]))
                yield Row(number, [*cells, beyond] if beyond else cells)
    except csv.Error as error:
        raise UnreadableFileError(f"Line {reader.line_num} is not valid CSV: {error}.") from error


def _is_one_row(lines: list[str], delimiter: str) -> bool:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return len(list(reader)) == 1
    except csv.Error:
        return False
