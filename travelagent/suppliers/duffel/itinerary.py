"""An order's flights as they stand, after whatever the airline has done to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from travelagent.domain.offers import Slice
from travelagent.suppliers.duffel import wire
from travelagent.suppliers.reading import UNREADABLE, Wire

# Duffel has no segment statuses. These are a GDS's words for the same things.
CONFIRMED = "HK"
CANCELLED = "UN"


class AirlineChange(Wire):
    removed: tuple[Any, ...] = ()
    added: tuple[Any, ...] = ()
    action_taken: str = ""

    @property
    def leaves_a_gap(self) -> bool:
        """The airline took away more than it gave, and nobody has rebooked."""
        return len(self.added) < len(self.removed) and self.action_taken != "changed"

    def lost(self) -> list[Slice]:
        kept = {_route(_read(each)) for each in self.added}
        return [each for each in map(_read, self.removed) if _route(each) not in kept]


@dataclass(frozen=True)
class Part:
    slice: Slice
    id: str | None
    """None for cancelled flights that the order no longer lists."""
    cancelled: bool


@dataclass(frozen=True)
class Itinerary:
    """Cancelled flights keep their place, so that positions mean what they did on the offer."""

    parts: tuple[Part, ...]
    """Empty unless every flight could be read."""
    cancelled: bool

    @property
    def slices(self) -> tuple[Slice, ...]:
        return tuple(part.slice for part in self.parts)

    @property
    def departs_at(self) -> datetime | None:
        return self.parts[0].slice.first.departs_at if self.parts else None

    @property
    def statuses(self) -> tuple[str, ...] | None:
        """One for each flight, and only if some were cancelled."""
        if not self.cancelled:
            return None
        flights = (part for part in self.parts for _ in part.slice.segments)
        return tuple(CANCELLED if flight.cancelled else CONFIRMED for flight in flights) or (
            CANCELLED,
        )


def read_itinerary(slices: Sequence[Any], changes: Sequence[AirlineChange]) -> Itinerary:
    gaps = [change for change in changes if change.leaves_a_gap]
    try:
        parts = _parts(slices, [lost for gap in gaps for lost in gap.lost()])
    except UNREADABLE:
        return Itinerary((), cancelled=bool(gaps))
    return Itinerary(tuple(parts), cancelled=any(part.cancelled for part in parts))


def _parts(slices: Sequence[Any], lost: Sequence[Slice]) -> list[Part]:
    """Duffel does not say whether an order goes on listing cancelled flights. Either will do."""
    cancelled = {each.schedule for each in lost}
    listed = [(_read(journey), journey.get("id")) for journey in slices]
    parts = [Part(each, name, each.schedule in cancelled) for each, name in listed]
    routes = {_route(part.slice) for part in parts}
    unlisted = {_route(each): each for each in lost if _route(each) not in routes}
    if unlisted:
        parts += [Part(each, None, cancelled=True) for each in unlisted.values()]
        parts.sort(key=lambda each: each.slice.first.departs_at)
    return parts


def _read(payload: Any) -> Slice:
    return wire.Slice.model_validate(payload).read()


def _route(journey: Slice) -> tuple[str, str]:
    return journey.first.origin, journey.last.destination
