"""What a reservation system's segment statuses say about a traveler's seats."""

from collections.abc import Iterable
from enum import StrEnum


class Seats(StrEnum):
    """From best to worst."""

    CONFIRMED = "confirmed"
    REQUESTED = "requested"
    """The airline has not answered yet."""
    RETIMED = "retimed"
    """Confirmed, but at other times than the traveler agreed to."""
    NONE = "none"
    """Refused (UC, NO), waitlisted (HL, UU), cancelled (HX, UN), or a code that we do not know."""


_MEANINGS = {
    **dict.fromkeys(("HK", "KK", "KL", "RR"), Seats.CONFIRMED),
    **dict.fromkeys(("SS", "HS", "NN", "PN", "HN"), Seats.REQUESTED),
    "TK": Seats.RETIMED,
}


def seats_of(codes: Iterable[str]) -> Seats:
    """A journey is as good as its worst segment, and one with no segments has no seats."""
    meanings = (_MEANINGS.get(code.strip().upper(), Seats.NONE) for code in codes)
    return max(meanings, key=list(Seats).index, default=Seats.NONE)
