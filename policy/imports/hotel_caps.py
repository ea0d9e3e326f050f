"""Reads a table of hotel caps: GSA's as published, or a travel manager's own. All or nothing."""

import re
from collections import defaultdict
from datetime import date
from typing import Any

from babel.numbers import is_currency

from policy.engine import wording
from policy.engine.caps import Cap, city_key, lapses, last_night
from policy.imports import gsa
from policy.imports.areas import has_airport_codes, is_default, read_area
from policy.imports.cells import (
    CellError,
    Day,
    day_comes_first,
    read_currency,
    read_day,
    read_money,
    with_leap_day,
)
from policy.imports.geography import find_country, find_state
from travelagent.domain.value import Value
from travelagent.sheets import Row, Table, UnreadableFileError, read_table

MAX_CAPS = 5000
MAX_SEASONS = 60
MAX_NAME_LENGTH = 120
_COLUMNS = {
    "place": r"(primary )?(place|destination|city|location|town)( name)?",
    "region": r"region|state|province|state (or )?province",
    "country": r"country( code| name)?",
    "county": r"county.*",
    "start": r"(season |valid )?(start|begin|from)s?( date)?|first night",
    "end": r"(season |valid )?(end|to|until)s?( date)?|last night",
    "amount": r"(fy ?\d+ )?((hotel|lodging|nightly|night|max|maximum|room) )*"
    r"(amount|cap|rate|limit|price|lodging|max|maximum)( (per|a) night)?",
    "currency": r"currency( code)?|ccy",
}
_TOTAL = re.compile(r"((grand |sub[ -]?)?totals?|sum|average)( of .*| ?\(.*\))?:?", re.I)
_NOTHING = {"-", "–", "n/a", "null", "none", "all year"}


class CapFile(Value):
    caps: tuple[Cap, ...]
    from_gsa: bool = False
    notes: tuple[str, ...] = ()
    """Remarks for the manager that do not prevent the import."""

    def warnings(self, today: date) -> list[str]:
        found = []
        if (last := last_night(self.caps)) and last < today:
            found.append(
                f"This table expired on {wording.day(last)}. No later night will pass by it."
            )
        if ended := lapses(self.caps, before=today):
            found.append(f"These rates have expired, and no later night will pass there: {ended}.")
        return [*found, *self.notes]

    def added_to(self, existing: tuple[Cap, ...]) -> tuple[Cap, ...]:
        """Merges the file into a table, keeping only old rows dated wholly outside its period."""
        starts, ends = zip(*map(_period, self.caps), strict=True)
        first, last = min(starts), max(ends)
        kept = (cap for cap in existing if _period(cap)[1] < first or _period(cap)[0] > last)
        return (*kept, *self.caps)


def read_hotel_caps(data: bytes, *, currency: str) -> CapFile:
    """`currency` is for amounts whose currency the file does not give."""
    table = read_table(data, _is_header, "columns such as “place” and “amount”")
    if len(table.rows) > MAX_CAPS:
        raise UnreadableFileError(f"A table holds at most {MAX_CAPS:,} rates.")
    return _Reader(table, currency).read()


def describe(cap: Cap) -> dict[str, Any]:
    """A cap as a dry run prints it. A yearly season uses ISO 8601's form: --06-01."""

    def day(when: date | None) -> str | None:
        if when is None:
            return None
        return f"--{when:%m-%d}" if cap.yearly else when.isoformat()

    return {
        "place": cap.place or "Standard rate",
        "region": cap.region,
        "country": cap.country,
        "start": day(cap.start),
        "end": day(cap.end),
        **cap.limit.to_json(),
    }


class _Reader:
    def __init__(self, table: Table, currency: str) -> None:
        self.table = table
        self.columns = _columns(table.header)
        self.year = gsa.fiscal_year(table)
        self.currency = currency
        self.header_currency = _split(table.header[self.columns["amount"]])[1]
        dates = (row.at(self.columns.get(end)) for row in table.rows for end in ("start", "end"))
        self.day_first = day_comes_first(dates)
        self.among_airports = has_airport_codes(self._text(row, "place") for row in table.rows)
        self.notes: dict[str, None] = {}
        read = self.columns.values()
        unread = [f"“{name}”" for at, name in enumerate(table.header) if name and at not in read]
        if unread and not self.year:
            self.notes[f"Not read: {wording.listed(unread, 'and')}."] = None

    def read(self) -> CapFile:
        problems, rows = [], []
        seasons: dict[object, list[tuple[int, Cap]]] = defaultdict(list)
        for row in self.table.rows:
            try:
                cap = self._cap(row)
                others = seasons[cap.also[0] if len(cap.also) == 1 else cap.area]
                _check_season(cap, others)
            except CellError as error:
                problems.append(f"Row {row.number}: {error}.")
            else:
                others.append((row.number, cap))
                rows.append((cap, self._text(row, "county")))
        if problems:
            raise UnreadableFileError(*problems)
        caps = gsa.with_counties(rows) if self.year else [cap for cap, _ in rows]
        return CapFile(caps=caps, from_gsa=bool(self.year), notes=tuple(self.notes))

    def _cap(self, row: Row) -> Cap:
        if any(_TOTAL.fullmatch(str(cell)) for cell in (row.at(0), *self._names(row))):
            raise CellError("a total is not a cap. Take the row out")
        if stray := next(filter(None, row.cells[len(self.table.header) :]), None):
            raise CellError(f"“{stray}” is under no heading. Put quotes around a cell with a comma")
        stated = self._text(row, "currency") or self.header_currency or ("USD" if self.year else "")
        cell = row.at(self.columns["amount"])
        currency = read_currency(stated, likely=self.currency) if stated else None
        limit = read_money(cell, stated=currency, default=self.currency)
        if not stated and limit.currency == self.currency:
            self.notes[f"Amounts that name no currency are read as {self.currency}."] = None
        return Cap(limit=limit, **self._season(row), **self._area(row))

    def _season(self, row: Row) -> dict[str, Any]:
        start, end = self._day(row, "start"), self._day(row, "end")
        first, last = (day and day.date for day in (start, end))
        if self.year:
            first, last = gsa.season(self.year, start, end)
        elif (start and start.yearless) or (end and end.yearless):
            if not (start and end and start.yearless and end.yearless):
                raise CellError(
                    "a season without a year needs a start and an end, both without one"
                )
            return {"start": first, "end": with_leap_day(end.date), "yearly": True}
        if first and last and first > last:
            raise CellError(f"the season ends on {wording.day(last)}, before it starts")
        return {"start": first, "end": last}

    def _area(self, row: Row) -> dict[str, Any]:
        place = self._text(row, "place")
        region, country = self._territory(row)
        everywhere = any(map(is_default, self._names(row)))
        if not place and (self.year or not (region or country or everywhere)):
            raise CellError("the place is missing. Write “Default” for a rate for everywhere else")
        if is_default(place) or not place:
            if region and not find_state(region, country):
                raise CellError(
                    f"“{region}” needs a city: only a US or Canadian region stands alone"
                )
            outside = gsa.OUTSIDE_CONUS if self.year else ()
            return {"region": region, "country": country, "except_regions": outside}
        if len(place) > MAX_NAME_LENGTH:
            raise CellError(f"the place has more than {MAX_NAME_LENGTH} characters")
        if not all(map(city_key, place.split("/"))):
            raise CellError(f"“{place}” is not the name of a place")
        if self.year:
            if not (region and find_state(region, "US")):
                raise CellError(f"{place} needs its US state")
            return {"place": place, "region": region, "country": country}
        area, notes = read_area(place, region, country, among_airports=self.among_airports)
        self.notes |= dict.fromkeys(f"Row {row.number}: {note}." for note in notes)
        return area

    def _names(self, row: Row) -> list[str]:
        return [self._text(row, column) for column in ("place", "region", "country")]

    def _territory(self, row: Row) -> tuple[str | None, str | None]:
        _, region, name = ("" if is_default(name) else name for name in self._names(row))
        country = find_country(name) if name else "US" if self.year else None
        if name and not country:
            raise CellError(f"“{name}” is not a country")
        if len(region) > MAX_NAME_LENGTH:
            raise CellError(f"the region has more than {MAX_NAME_LENGTH} characters")
        if state := find_state(region, country):
            return state[1], state[0]
        if region and country in ("US", "CA"):
            raise CellError(
                f"“{region}” is not a state or province of {wording.territory(country)}"
            )
        return region or None, country

    def _text(self, row: Row, column: str) -> str:
        text = str(row.at(self.columns.get(column)))
        return "" if text.lower() in _NOTHING else text

    def _day(self, row: Row, column: str) -> Day | None:
        if not self._text(row, column):
            return None
        return read_day(row.at(self.columns[column]), day_first=self.day_first)


def _split(heading: str) -> tuple[str, str]:
    """A heading's words, and the currency that it names, as in "Cap (GBP)"."""
    words = re.findall(r"[^\W_]+|[$£€¥]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    if len(words) > 1 and (words[-1] in "$£€¥" or is_currency(words[-1].upper())):
        return " ".join(words[:-1]).lower().removesuffix(" in"), words[-1]
    return " ".join(words).lower(), ""


def _candidates(header: list[str]) -> dict[str, list[int]]:
    names = [_split(heading[:80])[0] for heading in header]
    return {
        column: found
        for column, pattern in _COLUMNS.items()
        if (found := [at for at, name in enumerate(names) if re.fullmatch(pattern, name)])
    }


def _is_header(header: list[str]) -> bool:
    found = _candidates(header)
    return "amount" in found and not found.keys().isdisjoint(("place", "region", "country"))


def _columns(header: list[str]) -> dict[str, int]:
    found = _candidates(header)
    for column, places in found.items():
        if len(places) > 1:
            names = wording.listed((f"“{header[at]}”" for at in places), "and")
            raise UnreadableFileError(f"The columns {names} could each be the {column}. Keep one.")
    return {column: places[0] for column, places in found.items()}


def _check_season(cap: Cap, others: list[tuple[int, Cap]]) -> None:
    name = cap.name
    if len(others) >= MAX_SEASONS:
        raise CellError(f"{name} has more than {MAX_SEASONS} seasons")
    for number, other in others:
        if _overlap(cap, other):
            raise CellError(f"{name} already has a rate for some of these nights, in row {number}")


def _overlap(one: Cap, other: Cap) -> bool:
    """A season may lie inside an all-year rate, which it overrides, but in no other season."""
    all_year = [not (cap.start or cap.end) for cap in (one, other)]
    if any(all_year):
        return all(all_year)
    if one.yearly == other.yearly:
        return one.holds(other.start or date.min) or other.holds(one.start or date.min)
    yearly, dated = (one, other) if one.yearly else (other, one)
    first, last = (day.toordinal() for day in _period(dated))
    ordinals = range(first, min(last, first + 366) + 1)
    return any(yearly.holds(date.fromordinal(ordinal)) for ordinal in ordinals)


def _period(cap: Cap) -> tuple[date, date]:
    return (date.min, date.max) if cap.yearly else (cap.start or date.min, cap.end or date.max)
