"""A trip and its catalogue as a CP-SAT model.

Each item is one Boolean. A city has one arrival and one departure, so any fact about either is a
weighted sum, and the model grows with the catalogue and not with its pairs. Time only moves
forward, which rules out loops that do not touch home. Each constraint has a slack: by how much it
is missed. Holding a constraint is fixing its slack at zero.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import chain
from math import ceil, floor
from operator import attrgetter
from typing import TypeVar

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from travelagent.planner import constraints as c
from travelagent.planner import measures
from travelagent.planner.answers import Gap
from travelagent.planner.assembly import Selection, assemble
from travelagent.planner.catalogue import Catalogue, Fare, Item, Leg, Listing, Rate, Stay
from travelagent.planner.checker import Fault, check
from travelagent.planner.errors import BrokenPlanError
from travelagent.planner.measures import MINUTE
from travelagent.planner.plans import Plan
from travelagent.planner.trip import Beds, Objective, Trip

T = TypeVar("T")
ItemT = TypeVar("ItemT", bound=Item)
Choices = list[tuple[T, IntVar]]

MAX_SLACK = 10**16
"""More than the dearest trip that the limits allow."""


def _total(choices: Iterable[tuple[T, IntVar]], measure: Callable[[T], int]) -> LinearExpr:
    pairs = list(choices)
    weights = [measure(item) for item, _ in pairs]
    return LinearExpr.weighted_sum([taken for _, taken in pairs], weights)


def count_taken(choices: Iterable[tuple[object, IntVar]]) -> LinearExpr:
    return LinearExpr.sum([taken for _, taken in choices])


@dataclass(frozen=True)
class City:
    name: str
    visited: IntVar
    is_last: IntVar
    """True if a one-way trip ends here."""
    nights: IntVar
    arrivals: Choices[Leg]
    departures: Choices[Leg]

    def on_arrival(self, measure: Callable[[Leg], int]) -> LinearExpr:
        return _total(self.arrivals, measure)

    def on_leaving(self, measure: Callable[[Leg | None], int]) -> LinearExpr:
        return _total(self.departures, measure) + measure(None) * self.is_last


class Model:
    other_gaps: tuple[Gap, ...] = ()
    """The gaps to report when nothing fits, although no leg or bed is missing."""

    def __init__(self, trip: Trip, catalogue: Catalogue) -> None:
        self.trip, self.catalogue, self.cp = trip, catalogue, CpModel()
        # A stay can start two days before the trip, across the date line and before dawn.
        self._most_nights = (trip.end - trip.start).days + 3
        self._listing_nights: Choices[Listing] = []

        needs_bed = set() if trip.beds is Beds.NONE else {*trip.cities} - {*trip.own_beds}
        self.fares = self._choices(
            fare
            for fare in catalogue.fares
            if all(measures.fits_dates(leg, trip) for leg in fare.legs)
        )
        self.stays: Choices[Stay] = self._choices(
            stay for stay in catalogue.stays if stay.city in needs_bed
        )
        self.items: Choices[Item] = [*self.fares, *self.stays]
        self._legs = [(leg, taken) for fare, taken in self.fares for leg in fare.legs]
        self._cities = {name: self._add_city(name) for name in trip.cities}

        self._add_route()
        for city in self._cities.values():
            if city.name in needs_bed:
                self._add_bed(city)
        self._extend()

        self.cost = self._cost()
        drawbacks = _total(self.items, attrgetter("drawback"))
        self.hassle = _total(self._legs, measures.hassle) + self._hurry() + drawbacks
        penalised = [(item.penalty, taken) for item, taken in self.items if item.penalty]
        self.penalty = _total(penalised, attrgetter("weight")) if penalised else None
        self.slack = {
            constraint.name: self._add_constraint(constraint) for constraint in trip.constraints
        }
        self.missed = {name: self._is_positive(slack) for name, slack in self.slack.items()}

    def plan(self, selection: Selection, objective: Objective) -> Plan:
        return assemble(selection, self.trip)

    def faults(self, plan: Plan, trip: Trip) -> list[Fault]:
        return check(plan, trip, self.catalogue)

    def verified(self, plan: Plan, trip: Trip) -> Plan:
        if faults := self.faults(plan, trip):
            raise BrokenPlanError(" ".join(fault.text for fault in faults))
        return plan

    def _extend(self) -> None:
        """Where a subclass adds its own items and rules, before anything is priced."""

    def _choices(self, items: Iterable[ItemT]) -> Choices[ItemT]:
        """A Boolean for each visible item, sorted so that the catalogue's order breaks no tie."""
        usable = sorted((item for item in items if not item.hidden), key=attrgetter("id"))
        return [(item, self.cp.new_bool_var("")) for item in usable]

    def _add_city(self, name: str) -> City:
        city = City(
            name=name,
            visited=self.cp.new_bool_var(""),
            is_last=self.cp.new_bool_var(""),
            nights=self.cp.new_int_var(0, self._most_nights, ""),
            arrivals=[(leg, taken) for leg, taken in self._legs if leg.destination == name],
            departures=[(leg, taken) for leg, taken in self._legs if leg.origin == name],
        )
        self.cp.add(count_taken(city.arrivals) == city.visited)
        self.cp.add(count_taken(city.departures) + city.is_last == city.visited)
        self.cp.add(self._minutes_in(city) >= 0).only_enforce_if(~city.is_last)
        first = city.on_arrival(lambda leg: self._day(measures.first_night(leg, self.trip)))
        last = city.on_leaving(lambda leg: self._day(leg.day if leg else self.trip.end))
        self.cp.add_max_equality(city.nights, [last - first, 0])
        return city

    def _add_route(self) -> None:
        trip, cities = self.trip, self._cities.values()
        self.cp.add_exactly_one(taken for leg, taken in self._legs if leg.origin == trip.home)
        self.cp.add(sum(city.is_last for city in cities) == int(not trip.returns))
        self.cp.add(sum(city.visited for city in cities) == (trip.city_count or len(cities)))

    def _add_bed(self, city: City) -> None:
        stays = [(stay, taken) for stay, taken in self.stays if stay.city == city.name]
        rates = [(stay, taken) for stay, taken in stays if isinstance(stay, Rate)]
        listings = [(stay, taken) for stay, taken in stays if isinstance(stay, Listing)]
        nights, most = city.nights, self._most_nights
        if dates := self.trip.stay_dates:
            most = (dates[1] - dates[0]).days
            nights = self.cp.new_constant(most)
        self.cp.add(count_taken(stays) == self._is_positive(nights))

        by_dates: dict[tuple[date, date], Choices[Rate]] = defaultdict(list)
        for rate, taken in rates:
            by_dates[rate.check_in, rate.check_out].append((rate, taken))
        if dates:
            self.cp.add(count_taken(rates) == count_taken(by_dates[dates]))
        else:
            self._match_rates(city, by_dates)

        slept = [(listing, self.cp.new_int_var(0, most, "")) for listing, _ in listings]
        for (listing, taken), (_, count) in zip(listings, slept, strict=True):
            self.cp.add(count >= min(listing.min_nights, most + 1) * taken)
            self.cp.add(count <= most * taken)
        if slept:
            self.cp.add(count_taken(slept) <= nights)
            self.cp.add(count_taken(slept) >= nights - most * count_taken(rates))
        self._listing_nights += slept

    def _match_rates(self, city: City, rates: dict[tuple[date, date], Choices[Rate]]) -> None:
        arriving: dict[date, list[IntVar]] = defaultdict(list)
        leaving: dict[date, list[IntVar]] = defaultdict(list, {self.trip.end: [city.is_last]})
        for leg, taken in city.arrivals:
            for day in measures.check_ins(leg, self.trip):
                arriving[day].append(taken)
        for leg, taken in city.departures:
            leaving[leg.day].append(taken)
        for end, legs in enumerate((arriving, leaving)):
            for day in sorted({dates[end] for dates in rates}):
                booked = chain.from_iterable(rates[dates] for dates in rates if dates[end] == day)
                self.cp.add(count_taken(booked) <= LinearExpr.sum(legs[day]))

    def _cost(self) -> LinearExpr:
        once = [(item, taken) for item, taken in self.items if not isinstance(item, Listing)]
        bought: Choices[Item] = [*once, *self._listing_nights]
        return _total(bought, lambda item: measures.unit_cost(item, self.trip.party))

    def _hurry(self) -> LinearExpr:
        hurried = []
        if (self.trip.city_count or len(self._cities)) > 1:
            for city in self._cities.values():
                hurried.append(self.cp.new_bool_var(""))
                unhurried = self.cp.add(city.nights >= measures.UNHURRIED_NIGHTS)
                unhurried.only_enforce_if([city.visited, ~hurried[-1]])
        return measures.HURRIED_CITY * LinearExpr.sum(hurried)

    def _add_constraint(self, constraint: c.AnyConstraint) -> IntVar:
        slack = self.cp.new_int_var(0, MAX_SLACK, "")
        match constraint:
            case c.Budget(limit=limit):
                self.cp.add(self.cost - slack <= limit.minor_units)
            case c.MinNights(city=name, nights=nights):
                city = self._cities[name]
                self.cp.add(city.nights + slack >= nights * city.visited)
            case c.Connection(minimum=minimum):
                for city in self._cities.values():
                    enough = self.cp.add(self._minutes_in(city) + slack >= ceil(minimum / MINUTE))
                    enough.only_enforce_if([city.visited, ~city.is_last])
            case _:
                self._rule_out(measures.miss_of(constraint, self.trip), slack)
        return slack

    def _rule_out(self, miss: Callable[[Fare | Stay], int], slack: IntVar) -> None:
        """An item can be used only if the slack covers its miss."""
        by_miss: dict[int, list[IntVar]] = defaultdict(list)
        items: Choices[Fare | Stay] = [*self.fares, *self.stays]
        for item, taken in items:
            if amount := int(miss(item)):
                by_miss[amount].append(taken)
        for amount, choices in by_miss.items():
            covered = self.cp.new_bool_var("")
            self.cp.add(slack >= amount * covered)
            self.cp.add_bool_and([~choice for choice in choices]).only_enforce_if(~covered)

    def _is_positive(self, number: IntVar) -> IntVar:
        positive = self.cp.new_bool_var("")
        self.cp.add(number > 0).only_enforce_if(positive)
        self.cp.add(number == 0).only_enforce_if(~positive)
        return positive

    def _minutes_in(self, city: City) -> LinearExpr:
        origin = datetime.combine(self.trip.start, time(), UTC)
        leaves = _total(city.departures, lambda leg: floor((leg.departs_at - origin) / MINUTE))
        return leaves - city.on_arrival(lambda leg: ceil((leg.arrives_at - origin) / MINUTE))

    def _day(self, day: date) -> int:
        return (day - self.trip.start).days
