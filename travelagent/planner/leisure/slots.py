"""Which meals and sights a visit has time for.

The slots of one kind are numbered through the whole trip, so a visit's are a range: its arrival
alone gives the start, and its departure alone gives the end.
"""

from dataclasses import dataclass
from datetime import date, datetime, time

from travelagent.planner.catalogue import Leg
from travelagent.planner.leisure.plans import HOURS, OUTING, TRANSFER, Slot
from travelagent.planner.measures import DAY, MINUTE
from travelagent.planner.plans import Visit
from travelagent.planner.trip import Trip

SLOTS = {"meal": (Slot.BREAKFAST, Slot.LUNCH, Slot.DINNER), "sight": (Slot.SIGHTSEEING,)}
"""By the kind of venue that fills them."""
DAY_MINUTES = DAY // MINUTE
OUTING_MINUTES = OUTING // MINUTE


@dataclass(frozen=True)
class Timetable:
    """Moments are minutes since the trip's first midnight, by the local clock."""

    trip: Trip
    slots: tuple[Slot, ...]

    def free_from(self, arrival: Leg) -> int:
        return self._moment(arrival.arrives_at + TRANSFER[arrival.mode])

    def free_until(self, departure: Leg | None) -> int:
        if departure is None:
            return (self.trip.end - self.trip.start) // MINUTE
        return self._moment(departure.departs_at - TRANSFER[departure.mode])

    def first(self, arrival: Leg) -> int:
        """The first slot on arrival. One that fits both cities is the earlier's, unless home."""
        days, clock = divmod(self.free_from(arrival), DAY_MINUTES)
        missed = sum(clock + OUTING_MINUTES > _minutes(HOURS[slot][1]) for slot in self.slots)
        first = days * len(self.slots) + missed
        return first if arrival.origin == self.trip.home else max(first, self.stop(arrival))

    def stop(self, departure: Leg | None) -> int:
        days, clock = divmod(self.free_until(departure), DAY_MINUTES)
        had = sum(_minutes(HOURS[slot][0]) + OUTING_MINUTES <= clock for slot in self.slots)
        return days * len(self.slots) + had

    def first_due(self, arrival: Leg) -> int:
        """The first slot that must be filled. Only days on which no leg departs must be."""
        return max(self.first(arrival), self._first_on(arrival.day + DAY))

    def stop_due(self, departure: Leg | None) -> int:
        return self._first_on(departure.day if departure else self.trip.end)

    def of(self, visit: Visit) -> list[tuple[date, Slot]]:
        """A visit's slots: those that must be filled, and then the rest."""
        arrival, departure = visit
        if self.free_until(departure) - self.free_from(arrival) < OUTING_MINUTES:
            return []
        due = range(self.first_due(arrival), self.stop_due(departure))
        rest = (
            number
            for number in range(self.first(arrival), self.stop(departure))
            if number not in due
        )
        numbers = (divmod(number, len(self.slots)) for number in (*due, *rest))
        return [(self.trip.start + DAY * days, self.slots[slot]) for days, slot in numbers]

    def _first_on(self, day: date) -> int:
        return (day - self.trip.start).days * len(self.slots)

    def _moment(self, moment: datetime) -> int:
        return (moment.date() - self.trip.start) // MINUTE + _minutes(moment.time())


def _minutes(clock: time) -> int:
    return 60 * clock.hour + clock.minute
