"""A whole trip: what is bought, what it costs, and what happens on each day."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import zip_longest
from typing import NamedTuple

from travelagent.domain.money import Money
from travelagent.domain.value import Value
from travelagent.planner.catalogue import Fare, Item, Leg, Penalty, Stay


class Lodging(Value):
    stay: Stay
    check_in: date
    check_out: date


class Charge(Value):
    """One line of the cost breakdown, for the whole party."""

    heading: str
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
    """The city in which the day ends, or None when it ends in transit."""
    departures: tuple[Leg, ...]
    arrivals: tuple[Leg, ...]
    lodging: Lodging | None
    """The lodging for the night that follows."""


class Plan(Value):
    fares: tuple[Fare, ...]
    lodgings: tuple[Lodging, ...] = ()
    charges: tuple[Charge, ...]
    cost: Money

    @property
    def items(self) -> tuple[Item, ...]:
        return (*self.fares, *(lodging.stay for lodging in self.lodgings))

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
        """The distinct penalties of the plan's items."""
        return tuple(dict.fromkeys(item.penalty for item in self.items if item.penalty))

    @property
    def subtotals(self) -> dict[str, Money]:
        """The total of the charges under each heading."""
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
        marks += [day for lodging in self.lodgings for day in (lodging.check_in, lodging.check_out)]
        first, last = min(marks), max(marks)
        return (first + timedelta(offset) for offset in range((last - first).days + 1))

    def _day(self, day: date) -> Day:
        legs = self.legs
        city: str | None = legs[0].origin
        for leg in legs:
            if leg.day <= day:
                city = leg.destination if leg.arrives_at.date() <= day else None
        beds = (stay for stay in reversed(self.lodgings) if stay.check_in <= day < stay.check_out)
        return Day(
            day=day,
            city=city,
            departures=tuple(leg for leg in legs if leg.day == day),
            arrivals=tuple(leg for leg in legs if leg.arrives_at.date() == day),
            lodging=next(beds, None),
        )


def in_order(fares: tuple[Fare, ...]) -> tuple[Leg, ...]:
    legs = (leg for fare in fares for leg in fare.legs)
    return tuple(sorted(legs, key=lambda leg: leg.departs_at.timestamp()))


def visits_of(legs: tuple[Leg, ...]) -> tuple[Visit, ...]:
    visits = (Visit(*pair) for pair in zip_longest(legs, legs[1:]))
    return tuple(visit for visit in visits if visit.city != legs[0].origin)
