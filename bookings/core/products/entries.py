"""A line of an itinerary or a calendar, which each product makes from its own offers."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from travelagent.domain.seats import Seats
from travelagent.formats import local


class Certainty(StrEnum):
    """The values of an iCalendar event's STATUS."""

    CONFIRMED = "CONFIRMED"
    TENTATIVE = "TENTATIVE"
    CANCELLED = "CANCELLED"


@dataclass(frozen=True)
class Entry:
    key: str
    """Its place in the trip, which whatever replaces it takes over."""
    title: str
    location: str
    starts: date
    """A flight's is a datetime in its airport's own zone."""
    ends: date
    notes: tuple[str, ...]
    certainty: Certainty

    @property
    def when(self) -> str:
        first = last = "day"
        if isinstance(self.starts, datetime) and isinstance(self.ends, datetime):
            first = "day time"
            last = "time" if self.starts.date() == self.ends.date() else first
        return f"{local(self.starts, first)} – {local(self.ends, last)}"

    @property
    def is_cancelled(self) -> bool:
        return self.certainty is Certainty.CANCELLED


def certainty_of(seats: Seats) -> Certainty:
    known = {Seats.CONFIRMED: Certainty.CONFIRMED, Seats.NONE: Certainty.CANCELLED}
    return known.get(seats, Certainty.TENTATIVE)
