"""The plans that can be chosen now, each with its options and its days."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from bookings.models import Booking, Option, Plan, PlanPart
from bookings.models.booking import CHOOSING
from travelagent import planner
from travelagent.domain.layovers import AirportNight
from travelagent.domain.offers import FlightOffer, Slice


@dataclass(frozen=True)
class Part:
    planned: PlanPart
    option: Option | None
    """None for what is booked already."""


@dataclass(frozen=True)
class Journey:
    part: Part
    leg: planner.Leg
    flights: Slice


@dataclass(frozen=True)
class Day:
    date: date
    city: str | None
    """Where the traveler is at the end of the day. None if in the air."""
    journeys: Sequence[Journey]
    """The journeys that depart on this day."""
    room: Part | None
    """For the night that follows."""
    checks_in: bool
    airport_night: AirportNight | None
    is_away: bool
    """The night is spent in one of the trip's cities."""


@dataclass(frozen=True)
class ShownPlan:
    plan: Plan
    parts: Sequence[Part]

    @property
    def options(self) -> list[Option]:
        return [part.option for part in self.parts if part.option]

    @property
    def option_ids(self) -> list[str]:
        return [str(option.pk) for option in self.options]

    @property
    def days(self) -> list[Day]:
        journeys, days = list(self._journeys()), []
        at_airports = {wait.night: wait for wait in self.plan.airport_nights}
        layout = self.plan.layout
        cities = {visit.city for visit in layout.visits}
        for day in layout.days:
            bed = day.lodging
            days.append(
                Day(
                    date=day.day,
                    city=day.city,
                    journeys=[journey for journey in journeys if journey.leg in day.departures],
                    room=self._by_id[bed.stay.id] if bed else None,
                    checks_in=bed is not None and bed.check_in == day.day,
                    airport_night=at_airports.get(day.day),
                    is_away=day.city in cities and day != layout.days[-1],
                )
            )
        return days

    @cached_property
    def _by_id(self) -> dict[str, Part]:
        return {part.planned.offer.identity: part for part in self.parts}

    def _journeys(self) -> Iterator[Journey]:
        for fare in self.plan.layout.fares:
            part = self._by_id.get(fare.id)
            if part and isinstance(ticket := part.planned.offer, FlightOffer):
                for leg, flights in zip(fare.legs, ticket.slices, strict=True):
                    yield Journey(part, leg, flights)


def shown_plans(booking: Booking) -> list[ShownPlan]:
    may_have = booking.state in CHOOSING and (booking.request.stops or booking.request.budget)
    plans = list(booking.plans.all()) if may_have else []
    on_screen = booking.shown_options() if plans else []
    options = {(option.offer.identity, option.offer.price): option for option in on_screen}
    shown = []
    for plan in plans:
        parts = [
            Part(
                part, options.get((part.offer.identity, part.offer.price)) if part.buyers else None
            )
            for part in plan.parts
        ]
        if all(part.option or not part.planned.buyers for part in parts):
            shown.append(ShownPlan(plan, parts))
    return shown


def plan_of(booking: Booking, option_ids: Collection[str]) -> ShownPlan | None:
    """The shown plan that has exactly these options."""
    return next(
        (plan for plan in shown_plans(booking) if set(plan.option_ids) == set(option_ids)), None
    )


def planned_offers(booking: Booking) -> set[str]:
    """The identities of the offers that must be among the options for the plans to be shown."""
    plans = booking.plans.all() if booking.request.budget and not booking.change else ()
    return {part.offer.identity for plan in plans for part in plan.parts}
