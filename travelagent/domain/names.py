"""A name as it is printed on a ticket: capitals from A to Z, and spaces."""

import re
import unicodedata
from dataclasses import dataclass

NO_GIVEN_NAME = "FNU"
"""First name unknown: what airlines print for a person who has one name."""

# As in a passport's machine-readable line (ICAO Doc 9303, part 3), which the ticket must match.
_SPELLED_OUT = str.maketrans(
    {"Ä": "AE", "Å": "AA", "Æ": "AE", "Ö": "OE", "Ø": "OE", "Œ": "OE", "Ü": "UE", "Þ": "TH"}
    | {"ẞ": "SS", "Ð": "D", "Đ": "D", "Ħ": "H", "Ł": "L", "Ŋ": "N", "Ŧ": "T"}
)
# Punctuation, and the invisible marks that come along with pasted text.
_DROPPED = re.compile(r"['’‘`´ʼʻ.,\-‐‑–\u00ad\u200b-\u200f\u202a-\u202e\ufeff]")  # noqa: RUF001


class UnticketableNameError(ValueError):
    """The name cannot be put on a ticket. The message never quotes the name."""


@dataclass(frozen=True)
class TicketName:
    given: str
    family: str

    def __str__(self) -> str:
        return f"{self.family}/{self.given}"


@dataclass(frozen=True)
class NameLimits:
    """What a supplier takes, in characters. None where its documents state no limit."""

    longest_part: int | None = None
    longest_whole: int | None = None
    shortest_family: int = 1

    def require_fit(self, name: TicketName) -> None:
        if self.longest_part and max(len(name.given), len(name.family)) > self.longest_part:
            limit = f"{self.longest_part} characters for given names, and as many for family names"
            raise UnticketableNameError(f"The supplier takes at most {limit}.")
        if self.longest_whole and len(name.given + name.family) > self.longest_whole:
            limit = f"{self.longest_whole} characters"
            raise UnticketableNameError(f"The supplier takes a name of at most {limit}.")
        if len(name.family) < self.shortest_family:
            limit = f"{self.shortest_family} letters"
            raise UnticketableNameError(f"The supplier needs a family name of at least {limit}.")


def ticket_name(given: str, family: str) -> TicketName:
    """A name is never shortened, and one in another script is never guessed at."""
    given, family = spell(given), spell(family)
    if not (given or family):
        raise UnticketableNameError("The name is empty.")
    return (
        TicketName(given, family)
        if given and family
        else TicketName(NO_GIVEN_NAME, given or family)
    )


def spell(name: str) -> str:
    """One part of a name. Raises UnticketableNameError."""
    capitals = unicodedata.normalize("NFC", _DROPPED.sub("", name)).upper().translate(_SPELLED_OUT)
    letters = unicodedata.normalize("NFKD", capitals)
    spelled = " ".join("".join(char for char in letters if not unicodedata.combining(char)).split())
    if not re.fullmatch("[A-Z ]*", spelled):
        raise UnticketableNameError("The name needs the Latin letters of the passport.")
    return spelled
