"""The flights that a PNR shows. They inform the traveler, so they may never cost us the record."""

from collections.abc import Iterable

from travelagent.domain.offers import Slice
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Record
from travelagent.suppliers.reading import UNREADABLE, instants_at


def flight_number(shown: str) -> str:
    """A PNR may pad the number that a search gave bare."""
    return shown.lstrip("0")


def with_itinerary(record: Record, slices: Iterable[Slice]) -> Record:
    """`slices` is read lazily. What might wrongly pass for a schedule change is left out.

    A flight without a seat stays in the PNR beside the one that replaces it.
    """
    if record.seats is Seats.NONE:
        return record
    try:
        itinerary = tuple(slices)
        return record if any(map(_is_ambiguous, itinerary)) else record.replace(itinerary=itinerary)
    except UNREADABLE:
        return record


def _is_ambiguous(journey: Slice) -> bool:
    """A PNR has local times, and one of those comes twice when the clocks go back."""
    return any(
        len(set(instants_at(airport, moment))) > 1
        for segment in journey.segments
        for airport, moment in (
            (segment.origin, segment.departs_at),
            (segment.destination, segment.arrives_at),
        )
    )
