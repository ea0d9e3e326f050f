"""A whole trip: what is bought, what it costs, and what happens on each day."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from enum import StrEnum
from itertools import zip_longest
from typing import Literal, NamedTuple

from travelagent.domain.money import Money
from travelagent.domain.trips import Transport
from travelagent.domain.value import Value
from travelagent.planner.catalogue import Fare, Leg, Penalty, Stay, Venue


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


class Lodging(Value):
    stay: Stay
    check_in: date
    check_out: date


class Outing(Value):
    day: date
    slot: Slot
    venue: Venue


class Charge(Value):
    """One line of the cost breakdown, for the whole party."""

    heading: Literal["travel", "lodging", "meals", "sights"]
    item_id: str
    name: str
    cost: Money


class Visit(NamedTuple):
    arrival: Leg
    departure: Leg | None
    """None where a one-way trip ends."""

    @property
    def city(self) -> str:
        return self.arrival.destination


class Day(NamedTuple):
    day: date
    city: str | None
    """Where it ends. None on the way."""
    departures: tuple[Leg, ...]
    arrivals: tuple[Leg, ...]
    outings: tuple[Outing, ...]
    lodging: Lodging | None
    """For the night that follows."""


class Plan(Value):
    fares: tuple[Fare, ...]
    lodgings: tuple[Lodging, ...] = ()
    outings: tuple[Outing, ...] = ()
    charges: tuple[Charge, ...]
    cost: Money

    @property
    def legs(self) -> tuple[Leg, ...]:
        return in_order(self.fares)

    @property
    def visits(self) -> tuple[Visit, ...]:
        return visits_of(self.legs)

    @property
    def travel_time(self) -> timedelta:
        return sum((leg.duration for leg in self.legs), timedelta())

    @property
    def penalties(self) -> tuple[Penalty, ...]:
        """Each kind once."""
        stays, venues = (x.stay for x in self.lodgings), (x.venue for x in self.outings)
        items: tuple[Fare | Stay | Venue, ...] = (*self.fares, *stays, *venues)
        return tuple(dict.fromkeys(item.penalty for item in items if item.penalty))

    @property
    def subtotals(self) -> dict[str, Money]:
        """By heading."""
        sums: dict[str, Money] = {}
        for charge in self.charges:
            sums[charge.heading] = sums.get(charge.heading, charge.cost * 0) + charge.cost
        return sums

    @property
    def days(self) -> tuple[Day, ...]:
        """The timeline, from the first departure or check-in to the last arrival or check-out."""
        return tuple(map(self._day, self._dates()))

    def _dates(self) -> Iterator[date]:
        marks = [day for leg in self.legs for day in (leg.day, leg.arrives_at.date())]
        marks += [day for each in self.lodgings for day in (each.check_in, each.check_out)]
        marks += [each.day for each in self.outings]
        first, last = min(marks), max(marks)
        return (first + timedelta(n) for n in range((last - first).days + 1))

    def _day(self, day: date) -> Day:
        legs = self.legs
        city: str | None = legs[0].origin
        for leg in legs:
            if leg.day <= day:
                city = leg.destination if leg.arrives_at.date() <= day else None
        beds = (x for x in reversed(self.lodgings) if x.check_in <= day < x.check_out)
        return Day(
            day=day,
            city=city,
            departures=tuple(leg for leg in legs if leg.day == day),
            arrivals=tuple(leg for leg in legs if leg.arrives_at.date() == day),
            outings=tuple(each for each in self.outings if each.day == day),
            lodging=next(beds, None),
        )


def in_order(fares: tuple[Fare, ...]) -> tuple[Leg, ...]:
    legs = (leg for fare in fares for leg in fare.legs)
    return tuple(sorted(legs, key=lambda leg: leg.departs_at.timestamp()))


def visits_of(legs: tuple[Leg, ...]) -> tuple[Visit, ...]:
    visits = (Visit(*pair) for pair in zip_longest(legs, legs[1:]))
    return tuple(each for each in visits if each.city != legs[0].origin)
