"""Reads a PNR's flights. They are only informative, so a failure here never fails the record."""

from collections.abc import Iterable

from travelagent.domain.offers import Slice
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Record
from travelagent.suppliers.reading import UNREADABLE, instants_at


def flight_number(shown: str) -> str:
    """A PNR may pad the number that a search gave bare."""
    return shown.lstrip("0")


def with_itinerary(record: Record, slices: Iterable[Slice]) -> Record:
    """Add the flights, unless they could be mistaken for a schedule change. Reads `slices` lazily.

    For example, a flight without a seat stays in the PNR beside the one that replaces it.
    """
    if record.seats is Seats.NONE:
        return record
    try:
        itinerary = tuple(slices)
        return record if any(map(_is_ambiguous, itinerary)) else record.replace(itinerary=itinerary)
    except UNREADABLE:
        return record


def _is_ambiguous(journey: Slice) -> bool:
    """A PNR has only local times, which are ambiguous in the hour when the clocks go back."""
    return any(
        len(set(instants_at(airport, moment))) > 1
        for segment in journey.segments
        for airport, moment in (
            (segment.origin, segment.departs_at),
            (segment.destination, segment.arrives_at),
        )
    )
