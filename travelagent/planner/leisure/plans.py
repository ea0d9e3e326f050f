"""A plan whose days also have meals and sights."""

from datetime import date, time, timedelta
from enum import StrEnum

from travelagent.domain.trips import Transport
from travelagent.domain.value import Value
from travelagent.planner.catalogue import Item
from travelagent.planner.leisure.catalogue import Venue
from travelagent.planner.plans import Plan


class Slot(StrEnum):
    BREAKFAST = "breakfast"
    LUNCH = "lunch"
    SIGHTSEEING = "sightseeing"
    DINNER = "dinner"


HOURS = {
    Slot.BREAKFAST: (time(6), time(11)),
    Slot.LUNCH: (time(11, 30), time(14, 30)),
    Slot.SIGHTSEEING: (time(14, 30), time(18)),
    Slot.DINNER: (time(18), time(23)),
}
OUTING = timedelta(hours=1)
"""How long the traveler must be free within a slot's hours."""
TRANSFER = {
    Transport.FLIGHT: timedelta(hours=1),
    Transport.DRIVING: timedelta(),
    Transport.TAXI: timedelta(),
}
"""How long before and after a leg the traveler is not free."""


class Outing(Value):
    day: date
    slot: Slot
    venue: Venue


class LeisurePlan(Plan):
    outings: tuple[Outing, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return (*super().items, *(outing.venue for outing in self.outings))

    def outings_on(self, day: date) -> list[Outing]:
        return [outing for outing in self.outings if outing.day == day]
