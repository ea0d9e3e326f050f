"""The rows of an .xlsx workbook.

openpyxl's reader builds whatever a file describes, be it two billion rows, and cannot be stopped.
So the XML is streamed here, and openpyxl only interprets dates and formats.
"""

import math
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import lru_cache
from xml.parsers.expat import ExpatError

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from travelagent.sheets import limits
from travelagent.sheets.archives import check_sheet_bytes, open_zip
from travelagent.sheets.cells import Cell, Number, Row, plain_text
from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.parts import Attributes, Package, Part

_FORMAT_CURRENCY = re.compile(r"\[\$([^\]-]+)|\"([A-Z]{3})\s*\"|(?<!\[)([$£€¥₹₩])")
_LONGEST_FORMAT = 255
_ROW_DEPTH, _CELL_DEPTH = 3, 4
_PLAIN_CELL_ELEMENTS = 3
"""A formula, an inline string and its text. Any more in one cell are its formatting."""
_CLEAR = "Delete the empty rows and columns around the table, or save it as CSV."


def visible_sheets(data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each one's name, and its rows that are not empty. A sheet is read only as far as asked."""
    archive = open_zip(data)
    if "xl/workbook.xml" not in archive.namelist():
        raise UnreadableFileError("This is not an Excel workbook. Save it as .xlsx or as CSV.")
    with _refusing_damage():
        book = _Workbook(Package(archive))
    for name, path in book.sheets:
        yield name, _Sheet(book, path).rows()


@contextmanager
def _refusing_damage() -> Iterator[None]:
    unzipping = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    try:
        yield
    except UnreadableFileError:
        raise
    except (*unzipping, ExpatError, LookupError, ValueError, OverflowError) as error:
        raise UnreadableFileError("The workbook is damaged, and cannot be read.") from error


class _Workbook:
    """What its sheets share."""

    def __init__(self, package: Package) -> None:
        self.package = package
        index = _Index(package, "xl/workbook.xml")
        links = _Links(package, "xl/_rels/workbook.xml.rels")
        index.read()
        links.read()
        texts = _Texts(package, links.by_kind.get("sharedStrings", "xl/sharedStrings.xml"))
        styles = _Styles(package, links.by_kind.get("styles", "xl/styles.xml"))
        paths = set(package.archive.namelist())
        for part in (texts, styles):
            if part.path in paths:
                part.read()
        self.sheets = [
            (name, links.worksheets[link])
            for name, link in index.visible
            if links.worksheets.get(link) in paths
        ]
        self._epoch, self._texts, self._styles = index.epoch, texts.texts, styles

    def cell(self, stored: str, attributes: Attributes) -> Cell:
        match attributes.get("t", "n"):
            case "s":
                return self._texts[int(stored)]
            case "n":
                return self._number(float(stored), int(attributes.get("s") or 0))
            case "b":
                return str(bool(int(stored)))
            case "d":
                return _day(from_ISO8601(stored))
        return plain_text(stored)

    def _number(self, value: float, style: int) -> Cell:
        if not math.isfinite(value):
            raise ValueError("A cell's number is not finite.")
        is_date, is_duration, symbol = _read_format(self._styles.number_format(style))
        if not is_date:
            # Excel keeps 15 digits; the rest is binary noise.
            return Number(Decimal(f"{value:.15g}"), symbol)
        try:
            return _day(from_excel(value, self._epoch, timedelta=is_duration))
        except (OverflowError, ValueError):
            return "#VALUE!"


@lru_cache(maxsize=256)
def _read_format(code: str) -> tuple[bool, bool, str]:
    """Whether it shows a date or time, whether that is a duration, and its currency."""
    currency = _FORMAT_CURRENCY.search(code)
    symbol = currency[currency.lastindex or 0] if currency else ""
    return is_date_format(code), is_timedelta_format(code), symbol


def _day(moment: object) -> Cell:
    return date(moment.year, moment.month, moment.day) if isinstance(moment, date) else str(moment)


class _Index(Part):
    def __init__(self, package: Package, path: str) -> None:
        super().__init__(package, path)
        self.epoch = WINDOWS_EPOCH
        self.visible: list[tuple[str, str]] = []
        self._sheets = 0

    def start(self, name: str, attributes: Attributes) -> None:
        self.count_other()
        if name == "workbookPr" and attributes.get("date1904") in ("1", "true"):
            self.epoch = MAC_EPOCH
        elif name == "sheet":
            self._sheets += 1
            if self._sheets > limits.MAX_SHEETS:
                raise UnreadableFileError(f"The workbook has more than {limits.MAX_SHEETS} sheets.")
            if attributes.get("state", "visible") == "visible":
                link = next((attributes[key] for key in attributes if key.endswith(":id")), "")
                self.visible.append((attributes["name"], link))


class _Links(Part):
    def __init__(self, package: Package, path: str) -> None:
        super().__init__(package, path)
        self.by_kind: dict[str, str] = {}
        self.worksheets: dict[str, str] = {}

    def start(self, name: str, attributes: Attributes) -> None:
        self.count_other()
        if name == "Relationship":
            kind = attributes["Type"].rpartition("/")[2]
            path = posixpath.normpath(posixpath.join("/xl", attributes["Target"])).lstrip("/")
            self.by_kind[kind] = path
            if kind == "worksheet":
                self.worksheets[attributes["Id"]] = path


class _Texts(Part):
    holds = "pieces of formatted text"

    def __init__(self, package: Package, path: str) -> None:
        super().__init__(package, path)
        self.texts: list[str] = []
        self._previous = ""

    def start(self, name: str, attributes: Attributes) -> None:
        is_plain_text = name == "si" or (self._previous, name) == ("si", "t")
        self._previous = name
        if not is_plain_text:
            self.count_other()

    def end(self, name: str) -> None:
        if name == "si":
            # _x005F_ is how Excel escapes an underscore.
            self.texts.append(plain_text(self.take_text().replace("_x005F_", "_")))
            if len(self.texts) > limits.MAX_TEXTS:
                raise UnreadableFileError(f"The workbook has more than {limits.MAX_TEXTS:,} texts.")


class _Styles(Part):
    holds = "styles"

    def __init__(self, package: Package, path: str) -> None:
        super().__init__(package, path)
        self._codes = dict(BUILTIN_FORMATS)
        self._format_ids: list[int] = []
        self._section = ""

    def start(self, name: str, attributes: Attributes) -> None:
        self.count_other()
        if self.depth == 2:
            self._section = name
        elif (self._section, name) == ("numFmts", "numFmt"):
            self._codes[int(attributes["numFmtId"])] = attributes["formatCode"][:_LONGEST_FORMAT]
        elif (self._section, name) == ("cellXfs", "xf"):
            self._format_ids.append(int(attributes.get("numFmtId", 0)))

    def number_format(self, style: int) -> str:
        format_id = self._format_ids[style] if self._format_ids else 0
        return self._codes.get(format_id, "General")


class _Sheet(Part):
    holds = "merged ranges, links, rules or pieces of formatted text"

    def __init__(self, book: _Workbook, path: str) -> None:
        super().__init__(book.package, path)
        self._book = book
        self._finished: list[Row] = []
        self._cells: list[Cell] = []
        self._cell: Attributes | None = None
        self._row = self._column = self._cells_in_row = self._elements_in_cell = 0
        self._wide_rows = 0

    def rows(self) -> Iterator[Row]:
        with _refusing_damage():
            for size in self.read_chunks():
                self.package.sheet_bytes += size
                check_sheet_bytes(self.package.sheet_bytes)
                if self.package.sheet_elements > limits.MAX_SHEET_ELEMENTS:
                    raise UnreadableFileError(
                        f"The workbook has more than {limits.MAX_SHEET_ELEMENTS:,} rows, cells and "
                        f"values, empty or not. {_CLEAR}"
                    )
                yield from self._finished
                self._finished.clear()

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c" and self.depth == _CELL_DEPTH:
            self._start_cell(attributes)
        elif name == "row" and self.depth == _ROW_DEPTH:
            self._start_row(attributes)
        elif self._cell is not None and self._elements_in_cell < _PLAIN_CELL_ELEMENTS:
            self._elements_in_cell += 1
            self.package.sheet_elements += 1
        else:
            self.count_other()

    def end(self, name: str) -> None:
        if name == "c" and self._cell is not None:
            if self._elements_in_cell and (stored := self.take_text()).strip():
                self._keep(self._book.cell(stored, self._cell))
            self._cell = None
        elif name == "row" and self.depth == _ROW_DEPTH:
            self._end_row()

    def _start_row(self, attributes: Attributes) -> None:
        self.package.sheet_elements += 1
        self._row = int(float(attributes["r"])) if "r" in attributes else self._row + 1
        self._column = self._cells_in_row = 0
        if self._row > limits.LAST_ROW:
            raise UnreadableFileError(
                f"A sheet has a row numbered {self._row:,}. Excel’s last is {limits.LAST_ROW:,}."
            )

    def _start_cell(self, attributes: Attributes) -> None:
        self.package.sheet_elements += 1
        self._cell, self._elements_in_cell = attributes, 0
        self._cells_in_row += 1
        if address := attributes.get("r"):
            self._column = column_index_from_string(address.rstrip("0123456789").strip("$"))
        else:
            self._column += 1
        if self._column > limits.LAST_COLUMN or self._cells_in_row > limits.LAST_COLUMN:
            raise UnreadableFileError(
                f"Row {self._row} has more than {limits.LAST_COLUMN:,} cells, empty or not."
            )

    def _keep(self, cell: Cell) -> None:
        if cell == "":
            return
        self.package.characters += len(cell) if isinstance(cell, str) else 1
        if self.package.characters > limits.MAX_CHARACTERS:
            raise UnreadableFileError(
                f"The workbook’s cells hold more than {limits.MAX_CHARACTERS:,} characters."
            )
        column = min(self._column, limits.MAX_COLUMNS + 1)
        self._cells += [""] * (column - len(self._cells))
        self._cells[column - 1] = cell

    def _end_row(self) -> None:
        if self._cells:
            self._finished.append(Row(self._row, self._cells))
            self._cells = []
        self._wide_rows += self._column > limits.MAX_COLUMNS
        if self._wide_rows > limits.MAX_ROWS:
            raise UnreadableFileError(
                f"More than {limits.MAX_ROWS:,} rows have a cell beyond column "
                f"{limits.MAX_COLUMNS}, empty or not. {_CLEAR}"
            )
