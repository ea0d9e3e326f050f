"""An order's current flights, after any schedule change or cancellation by the airline."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import AwareDatetime

from travelagent.domain.offers import Slice
from travelagent.suppliers.duffel import wire
from travelagent.suppliers.reading import UNREADABLE, Wire

# Duffel has no segment statuses, so we use the equivalent GDS codes.
CONFIRMED = "HK"
CANCELLED = "UN"


class AirlineChange(Wire):
    id: str = ""
    created_at: AwareDatetime | None = None
    available_actions: tuple[str, ...] = ()
    removed: tuple[Any, ...] = ()
    added: tuple[Any, ...] = ()
    action_taken: str = ""

    @property
    def leaves_a_gap(self) -> bool:
        """The airline removed more slices than it added, and nobody has rebooked."""
        return len(self.added) < len(self.removed) and self.action_taken != "changed"

    @property
    def awaits_acceptance(self) -> bool:
        """With "update" alone, it must be accepted at the airline, and then reported to Duffel."""
        is_asked = not {"accept", "update"}.isdisjoint(self.available_actions)
        return is_asked and not (self.action_taken or self.leaves_a_gap)

    def lost(self) -> list[Slice]:
        kept = {_route(_read(journey)) for journey in self.added}
        return [journey for journey in map(_read, self.removed) if _route(journey) not in kept]


@dataclass(frozen=True)
class OrderSlice:
    slice: Slice
    id: str | None
    """None for cancelled flights that the order no longer lists."""
    cancelled: bool


@dataclass(frozen=True)
class Itinerary:
    """Cancelled flights keep their place, so that slice positions match the offer's."""

    parts: tuple[OrderSlice, ...]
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
        flights = (part.cancelled for part in self.parts for _ in part.slice.segments)
        return tuple(CANCELLED if cancelled else CONFIRMED for cancelled in flights) or (CANCELLED,)


def read_itinerary(slices: Sequence[Any], changes: Sequence[AirlineChange]) -> Itinerary:
    gaps = [change for change in changes if change.leaves_a_gap]
    try:
        parts = _parts(slices, [lost for gap in gaps for lost in gap.lost()])
    except UNREADABLE:
        return Itinerary((), cancelled=bool(gaps))
    return Itinerary(tuple(parts), cancelled=any(part.cancelled for part in parts))


def _parts(slices: Sequence[Any], lost: Sequence[Slice]) -> list[OrderSlice]:
    """Works whether or not an order still lists cancelled flights. Duffel does not say which."""
    cancelled = {journey.schedule for journey in lost}
    listed = [(_read(journey), journey.get("id")) for journey in slices]
    parts = [
        OrderSlice(journey, slice_id, journey.schedule in cancelled) for journey, slice_id in listed
    ]
    routes = {_route(part.slice) for part in parts}
    unlisted = {_route(journey): journey for journey in lost if _route(journey) not in routes}
    if unlisted:
        parts += [OrderSlice(journey, None, cancelled=True) for journey in unlisted.values()]
        parts.sort(key=lambda part: part.slice.first.departs_at)
    return parts


def _read(payload: Any) -> Slice:
    return wire.Slice.model_validate(payload).read()


def _route(journey: Slice) -> tuple[str, str]:
    return journey.first.origin, journey.last.destination
