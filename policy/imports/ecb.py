"""Reads the European Central Bank's euro reference rates: its CSV, its zip of that, or its XML."""

import re
import zipfile
import zlib
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

from babel.numbers import is_currency

from policy.engine import ExchangeRate, wording
from policy.imports.cells import CellError, day_comes_first, read_day, without_exponent
from travelagent.sheets import (
    MAX_BYTES,
    Cell,
    Number,
    UnreadableFileError,
    check_size,
    decode,
    open_zip,
    read_table,
)

SOURCE = "ECB"
MAX_XML_TAGS = 500_000
"""About twice the ECB's whole history."""
_NO_RATE = {"", "N/A", "NA", "-"}
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(\d\d?|\d{4,})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ’])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")
_Days = list[tuple[str, date, dict[str, Cell]]]
"""Each day's place in the file, its date and its rates."""


def read_ecb_rates(data: bytes) -> list[ExchangeRate]:
    """Reads the file's latest day only. No history is needed: verdicts keep their own rates."""
    check_size(data)
    data = _unzipped(data)
    is_xml = not data.startswith((b"PK", b"\xd0\xcf")) and decode(data).lstrip().startswith("<")
    days = _from_xml(decode(data)) if is_xml else _from_table(data)
    latest = max((day for _, day, _ in days), default=None)
    entries = [day for day in days if day[1] == latest]
    if any(cells != entries[0][2] for _, _, cells in entries):
        raise UnreadableFileError(f"{entries[-1][0]}: this day already has other rates.")
    rates, problems = [], []
    earlier = max((day for day in days if day[1] != latest), key=lambda day: day[1], default=None)
    for where, day, cells in entries[:1]:
        # The ECB writes N/A when it drops a currency, so a newly blank cell is lost data.
        problems += [
            f"{where}: the rate for {code} is missing. Write N/A if there is none."
            for code, cell in cells.items()
            if cell == "" and earlier and str(earlier[2].get(code, "")).upper() not in _NO_RATE
        ]
        quoted = {code: cell for code, cell in cells.items() if str(cell).upper() not in _NO_RATE}
        commas = any(_DECIMAL_COMMA.fullmatch(str(cell)) for cell in quoted.values())
        for code, cell in quoted.items():
            try:
                rates.append(_rate(code, cell, day, decimal_comma=commas))
            except CellError as error:
                problems.append(f"{where}: {error}.")
    if problems or not rates:
        raise UnreadableFileError(*problems or ["The file holds no rates."])
    return rates


def _rate(code: str, cell: Cell, day: date, *, decimal_comma: bool) -> ExchangeRate:
    if not is_currency(code) or code == "EUR":
        raise CellError(f"“{code}” is not a currency that the euro has a rate in")
    cell = without_exponent(cell)
    text = str(cell)
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "").replace(",", ".")
    elif decimal_comma and not isinstance(cell, Number):
        text = text.replace(",", ".") if "." not in text else ""
    if not (re.fullmatch(r"\d{1,9}(\.\d{1,10})?", text) and Decimal(text)):
        raise CellError(f"“{cell}” is not a rate for {code}. Write it like 1.0842")
    return ExchangeRate(base="EUR", quote=code, rate=Decimal(text), day=day, source=SOURCE)


def _unzipped(data: bytes) -> bytes:
    if not data.startswith(b"PK"):
        return data
    archive = open_zip(data)
    names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
    if "xl/workbook.xml" in names:
        return data
    if len(names) != 1:
        raise UnreadableFileError("The archive should hold one file of rates.")
    try:
        with archive.open(names[0]) as file:
            unzipped = file.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UnreadableFileError("The archive is damaged or has a password.") from error
    check_size(unzipped)
    return unzipped


def _from_table(data: bytes) -> _Days:
    def is_header(cells: list[str]) -> bool:
        names = [cell.upper() for cell in cells]
        return "DATE" in names and any(map(is_currency, names))

    table = read_table(data, is_header, "“Date” and a column for each currency, as the ECB has it")
    header = [heading.upper() for heading in table.header]
    codes = [name for name in header if re.fullmatch("[A-Z]{3}", name)]
    if twice := sorted({code for code in codes if codes.count(code) > 1}):
        raise UnreadableFileError(f"There are two columns for {wording.listed(twice, 'and')}.")
    columns = {code: header.index(code) for code in codes}
    dates = header.index("DATE")
    day_first = day_comes_first(row.at(dates) for row in table.rows)
    days = []
    for row in table.rows:
        where = f"Row {row.number}"
        filled = len(row.cells) > max(columns.values())
        if any(row.cells[max(at for at, name in enumerate(header) if name) + 1 :]) or not (
            filled or data.startswith(b"PK")
        ):
            raise UnreadableFileError(f"{where}: its cells do not line up with the header.")
        cells = {code: row.at(at) for code, at in columns.items()}
        days.append((where, _date(where, row.at(dates), day_first), cells))
    return days


def _from_xml(text: str) -> _Days:
    if "<!DOCTYPE" in text.upper():
        raise UnreadableFileError("This is not the ECB's XML, which has no DOCTYPE.")
    if text.count("<") > MAX_XML_TAGS:
        raise UnreadableFileError(f"The XML has more than {MAX_XML_TAGS:,} tags.")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise UnreadableFileError(f"The XML is damaged: {error}.") from error
    return [
        (
            f"The day {when}",
            _date("The XML", when, None),
            {row.get("currency", "").strip(): row.get("rate", "").strip() for row in cube},
        )
        for cube in root.iterfind(".//{*}Cube[@time]")
        if (when := cube.get("time", "").strip())
    ]


def _date(where: str, cell: Cell, day_first: bool | None) -> date:
    if not cell:
        raise UnreadableFileError(f"{where}: the date is missing.")
    try:
        day = read_day(cell, day_first=day_first)
    except CellError as error:
        raise UnreadableFileError(f"{where}: {error}.") from error
    if day.yearless:
        raise UnreadableFileError(f"{where}: “{cell}” has no year.")
    return day.date
