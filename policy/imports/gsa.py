"""What is peculiar to the US General Services Administration's per diem workbook."""

import re
from collections.abc import Iterator
from datetime import date

from policy.engine.caps import Cap, Locality, city_key
from policy.imports.cells import CellError, Day, with_leap_day
from policy.imports.geography import cities_of_county, find_state
from travelagent.sheets import Table, UnreadableFileError

TABLE_NAME = "GSA per diem"
OUTSIDE_CONUS = ("AK", "HI")
_FISCAL_YEAR = re.compile(r"\bFY[ _]?(?:20)?(\d\d)(?!\d)", re.I)
_LIST = re.compile(r"(cities|counties) of (.+?)(?=,? and the |,? in [A-Z]|$)")


def fiscal_year(table: Table) -> int | None:
    """The fiscal year of a GSA table, or None for any other table."""
    header = " ".join(table.header).replace("_", " ").lower()
    if not all(word in header for word in ("state", "destination", "season", "lodging")):
        return None
    if match := _FISCAL_YEAR.search(header) or _FISCAL_YEAR.search(table.title):
        return 2000 + int(match[1])
    if any("standard conus" in str(row.cells).lower() for row in table.rows):
        raise UnreadableFileError("Neither the title nor the header names the year, like “FY2026”.")
    return None


def season(year: int, start: Day | None, end: Day | None) -> tuple[date, date]:
    """Dates a season in the fiscal year from October, ignoring the year that Excel fills in."""

    def in_year(day: date) -> date:
        leap_day = (day.month, day.day) == (2, 29)
        return date(year - (day.month >= 10), day.month, 28 if leap_day else day.day)

    if start is None and end is None:
        return date(year - 1, 10, 1), date(year, 9, 30)
    if start is None or end is None:
        raise CellError("a season needs both its beginning and its end")
    return in_year(start.date), with_leap_day(in_year(end.date))


def with_counties(rows: list[tuple[Cap, str]]) -> list[Cap]:
    """GSA sets rates by county, so each row also covers its counties' unlisted cities."""
    named = {(city_key(name), cap.region) for cap, _ in rows for name in cap.place.split("/")}
    caps = []
    for cap, counties in rows:
        cities = dict.fromkeys(_cities(cap.region or "", counties))
        also = (
            Locality(city=city, region=state, country="US")
            for city, state in cities
            if (city_key(city), state) not in named
        )
        caps.append(cap.replace(also=tuple(also)))
    return caps


def _cities(state: str, definition: str) -> Iterator[tuple[str, str]]:
    if state != "DC":
        for county in definition.split(" less ")[0].split("/"):
            yield from ((city, state) for city in cities_of_county(state, county.split(",")[0]))
        return
    # "Washington DC (also the cities of …, and the counties of …, in Virginia; and the …)"
    yield "Washington", state
    for clause in definition.rstrip(")").split(";"):
        if neighbour := find_state(clause.rpartition(" in ")[2], "US"):
            code = neighbour[1]
            for kind, names in _LIST.findall(clause):
                for name in re.split(r",? and |, ", names):
                    cities = [name] if kind == "cities" else [name, *cities_of_county(code, name)]
                    yield from ((city, code) for city in cities)
