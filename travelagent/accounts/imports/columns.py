"""Which column holds what, by the names that people and HR systems give them."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from travelagent.sheets import UnreadableFileError

_BOSSES = ("manager", "managers", "linemanager", "supervisor", "reportsto", "approver")
_ADDRESSES = ("email", "emailaddress", "mail")
_WORK = ("work", "business", "company", "employee", "primary", "user")

# Earlier sets win: given both "Manager e-mail" and "Manager", the latter is taken for a name.
_NAMES: dict[str, list[set[str]]] = {
    "email": [{prefix + address for prefix in _WORK for address in _ADDRESSES}, {*_ADDRESSES}],
    "first_name": [
        {"legalfirstname"},
        {"firstname", "firstnames", "first", "givenname", "givennames", "forename"},
    ],
    "last_name": [{"legallastname"}, {"lastname", "last", "familyname", "surname"}],
    "name": [{"legalname"}, {"name", "fullname", "employeename"}],
    "manager": [{boss + address for boss in _BOSSES for address in _ADDRESSES}, {*_BOSSES}],
    "groups": [
        {f"travel{ending}group{plural}" for ending in ("", "er", "ler") for plural in ("", "s")},
        {"group", "groups"},
    ],
    "home_airport": [{"homeairport", "homeairportcode"}, {"airport", "airportcode"}],
    "time_zone": [{"timezone", "tz"}],
    "active": [{"active", "isactive", "enabled", "accountenabled"}, {"status", "employmentstatus"}],
}


def is_header(cells: list[str]) -> bool:
    return any(_key(cell) in names for cell in cells for names in _NAMES["email"])


def find_columns(header: Sequence[str]) -> dict[str, int]:
    keys = [_key(heading) for heading in header]
    columns = {}
    for subject, choices in _NAMES.items():
        matches = ([at for at, key in enumerate(keys) if key in names] for names in choices)
        found = next(filter(None, matches), [])
        if len(found) > 1:
            raise UnreadableFileError(
                _("The columns “%(one)s” and “%(other)s” mean the same. Keep one of them.")
                % {"one": header[found[0]], "other": header[found[1]]}
            )
        if found:
            columns[subject] = found[0]
    if "first_name" in columns or "last_name" in columns:
        columns.pop("name", None)
    return columns


def _key(heading: str) -> str:
    """Normalizes a heading: drops case, spaces, punctuation and remarks such as "(optional)"."""
    plain = heading.lower()
    # In "Manager (e-mail)" and "E-mail (home)" the brackets tell one address from another.
    if "mail" not in plain or re.search(r"\((required|optional|work)\)", plain):
        plain = re.sub(r"\(.*?\)", "", plain)
    return re.sub(r"[\W_]", "", plain)
