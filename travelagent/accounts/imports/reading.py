"""Parses a file into one entry for each person, without using the database."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from travelagent.accounts.imports.columns import find_columns, is_header
from travelagent.domain.airports import find_airport
from travelagent.domain.value import Value
from travelagent.sheets import Row, read_table

DETAILS = ("first_name", "last_name", "home_airport", "time_zone")
LONGEST_ADDRESS = 254
LONGEST_NAME = 150
LONGEST_GROUP = 80
MAX_GROUPS = 20

# Null and None are real family names, so they do not count as empty in a name column.
_NO_NAME = {"", "-", "–", "—", "n/a"}
_NOTHING = _NO_NAME | {"none", "null"}
_YES = {"yes", "y", "true", "t", "1", "1.0", "active", "enabled"}
_NO = {"no", "n", "false", "f", "0", "0.0", "inactive", "disabled", "deactivated", "terminated"}
# Mail programs copy an address with its name, and Excel keeps the apostrophe that marks text.
_ADDRESS = re.compile(r"[^<>@]*<([^<>]+)>|'?(?:mailto:)?(.+)")

Problem = tuple[int, str]


class Entry(Value):
    """One row. None, or an absent detail, means that the file does not give that value."""

    row: int
    email: str
    details: dict[str, str] = {}
    manager: str | None = None
    groups: tuple[str, ...] | None = None
    active: bool | None = None


class PeopleFile(Value):
    entries: tuple[Entry, ...]
    ignored_columns: tuple[str, ...]
    problems: tuple[Problem, ...]
    """Reported later by the plan, together with the problems that need the database."""


class _CellError(ValueError):
    pass


def read_people(data: bytes) -> PeopleFile:
    """Raises UnreadableFileError if there is no table of people in it."""
    table = read_table(data, is_header, _("a column named Email"))
    columns = find_columns(table.header)
    entries: dict[str, Entry] = {}
    problems: list[Problem] = []
    for row in table.rows:
        entry, complaints = _read_row(row, columns)
        if any(row.cells[len(table.header) :]):
            complaints.append(_("it has more cells than the header. Put a list in quotes"))
        if entry and (first := entries.setdefault(entry.email, entry)) is not entry:
            complaints.append(
                _("%(email)s is also in row %(row)d") % {"email": entry.email, "row": first.row}
            )
        problems += [(row.number, complaint) for complaint in complaints]
    ignored = [name for at, name in enumerate(table.header) if name and at not in columns.values()]
    return PeopleFile(entries=tuple(entries.values()), ignored_columns=ignored, problems=problems)


def group_key(name: str) -> str:
    return name.casefold().rstrip(".")


def _read_row(row: Row, columns: dict[str, int]) -> tuple[Entry | None, list[str]]:
    """A row with a bad cell still gives an entry, or rows naming it as manager would fail too."""
    read: dict[str, Any] = {}
    complaints = []
    for subject, column in columns.items():
        text = str(row.at(column))
        nothing = _NO_NAME if subject.endswith("name") else _NOTHING
        try:
            read[subject] = _READERS[subject]("" if text.lower() in nothing else text)
        except _CellError as error:
            complaints.append(str(error))
    if "email" not in read:
        return None, complaints
    read |= read.pop("name", {})
    # Travelers fill these in themselves, so an empty cell must not wipe them.
    details = {name: value for name in DETAILS if (value := read.pop(name, ""))}
    return Entry(row=row.number, details=details, **read), complaints


def _email(text: str) -> str:
    if not text:
        raise _CellError(_("the e-mail address is missing"))
    return _address(text, _("“%(text)s” is not an e-mail address"))


def _manager(text: str) -> str:
    return text and _address(text, _("the manager must be an e-mail address, not “%(text)s”"))


def _address(text: str, complaint: str) -> str:
    match = _ADDRESS.fullmatch(text.lower()[: 2 * LONGEST_ADDRESS])
    address = match[1] or match[2] if match else ""
    try:
        validate_email(address)
    except ValidationError:
        raise _complaint(complaint, text) from None
    if len(address) > LONGEST_ADDRESS:
        raise _complaint(complaint, text)
    # The rows of guests and of erased people have such addresses.
    if address.endswith(".invalid"):
        raise _complaint(_("“%(text)s” is not an address that a person can have"), text)
    return address


def _name(text: str) -> str:
    if not _is_name(text, LONGEST_NAME):
        raise _complaint(_("“%(text)s” is not a name"), text)
    return text


def _is_name(text: str, longest: int) -> bool:
    """Rejects an address, which means shifted cells, and #N/A, which means a failed formula."""
    # Persian and Sinhala names are spelled with these invisible joiners.
    is_printable = re.sub("[\u200c\u200d]", "", text).isprintable()
    return is_printable and len(text) <= longest and "@" not in text and not text.startswith("#")


def _whole_name(text: str) -> dict[str, str]:
    """Splits a full name, refusing to guess at one like "Ana María López Ruiz" for a ticket."""
    family, comma, given = _name(text).partition(",")
    if comma and "," not in given:
        return {"first_name": given.strip(), "last_name": family.strip()}
    if comma or len(text.split()) > 2:
        complaint = _("“%(text)s” could be divided several ways. Use First name and Last name")
        raise _complaint(complaint, text)
    given, _space, family = text.rpartition(" ")
    return {"first_name": given, "last_name": family}


def _groups(text: str) -> tuple[str, ...]:
    """Splits on ; or |, and on commas only without those, so that a name can hold a comma."""
    parts = re.split("[;|]" if re.search("[;|]", text) else ",", text)
    names = {group_key(name): name for part in parts if (name := part.strip())}
    if len(names) > MAX_GROUPS:
        raise _CellError(_("a person can be in at most %(limit)d groups") % {"limit": MAX_GROUPS})
    for name in names.values():
        if not _is_name(name, LONGEST_GROUP):
            raise _complaint(_("“%(text)s” is not the name of a group"), name)
    return tuple(names.values())


def _airport(text: str) -> str:
    code = match[1] if (match := re.search(r"\((\w{3})\)$", text)) else text.lstrip("'")
    if text and find_airport(code.upper()) is None:
        raise _complaint(_("“%(text)s” is not an airport’s IATA code, such as ORD"), text)
    return code.upper()


def _time_zone(text: str) -> str:
    zone = text and _time_zones().get(text.lower().replace(" ", "_"))
    if zone is None:
        raise _complaint(_("“%(text)s” is not a time zone, such as America/Chicago"), text)
    return zone


def _active(text: str) -> bool | None:
    word = text.lower().lstrip("'")
    if word and word not in _YES | _NO:
        raise _complaint(_("“%(text)s” does not say whether they are active. Use yes or no"), text)
    return word in _YES if word else None


@cache
def _time_zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


def _complaint(message: str, text: str) -> _CellError:
    shown = "".join(char if char.isprintable() else "?" for char in text[:60])
    return _CellError(message % {"text": shown + "…" * (len(text) > 60)})


_READERS: dict[str, Callable[[str], Any]] = {
    "email": _email,
    "first_name": _name,
    "last_name": _name,
    "name": _whole_name,
    "manager": _manager,
    "groups": _groups,
    "home_airport": _airport,
    "time_zone": _time_zone,
    "active": _active,
}
