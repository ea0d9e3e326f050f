"""Finds the header in a file's rows, and the table under it."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from travelagent.sheets.cells import Row
from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, check_size
from travelagent.sheets.text import DELIMITERS, csv_rows, decode, split_lines

_HEADER_WITHIN = 30


class Table(NamedTuple):
    title: str
    """Whatever stands above the header."""
    header: list[str]
    rows: list[Row]


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableFileError(f"{path} cannot be read: {error.strerror}.") from error


def read_table(data: bytes, is_header: Callable[[list[str]], bool], wanted: str) -> Table:
    """`wanted` describes the header, for the message when there is none."""
    check_size(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFileError(
            "This is an old or password-protected Excel file. Save it as a plain .xlsx or as CSV."
        )
    if data.startswith(b"PK"):
        # It imports openpyxl: a fifth of a second, which only an upload should pay.
        from travelagent.sheets.workbook import visible_sheets

        found = {name: t for name, rows in visible_sheets(data) if (t := _table(rows, is_header))}
        if len(found) > 1:
            raise UnreadableFileError(
                f"Several sheets hold a table ({', '.join(found)}). Keep one of them."
            )
        table = next(iter(found.values()), None)
    else:
        lines = split_lines(decode(data))
        tables = (_table(csv_rows(lines, delimiter), is_header) for delimiter in DELIMITERS)
        table = next(filter(None, tables), None)
    if table is None:
        raise UnreadableFileError(f"No header row was found. It needs {wanted}.")
    if not table.rows:
        raise UnreadableFileError("The file has a header, but no rows under it.")
    return table


def _table(rows: Iterator[Row], is_header: Callable[[list[str]], bool]) -> Table | None:
    title: list[str] = []
    for row in islice(rows, _HEADER_WITHIN):
        if row.number > _HEADER_WITHIN:
            break
        header = [str(cell) for cell in row.cells]
        if is_header(header):
            return Table(" ".join(title), header, _rows_under(row, rows))
        title += filter(None, header)
    return None


def _rows_under(header: Row, rows: Iterator[Row]) -> list[Row]:
    _check_width(header)
    body, repeated_headers = [], 0
    for row in rows:
        _check_width(row)
        # A header that is repeated on each printed page is no row.
        if row.cells == header.cells:
            repeated_headers += 1
        else:
            body.append(row)
        if max(len(body), repeated_headers) > MAX_ROWS:
            raise UnreadableFileError(f"The file has more than {MAX_ROWS:,} rows.")
    return body


def _check_width(row: Row) -> None:
    if len(row.cells) > MAX_COLUMNS:
        raise UnreadableFileError(
            f"Row {row.number} has more than {MAX_COLUMNS} columns. Delete those not needed."
        )
