"""Items as the numbers that the solver weighs. The checker uses none of this."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import pairwise
from math import ceil

from travelagent.domain.trips import DAWN
from travelagent.planner import constraints as c
from travelagent.planner.catalogue import Fare, Item, Leg, Listing, Rate, Stay
from travelagent.planner.trip import Beds, Trip

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)
LATE = time(22)

# What each nuisance is worth, in minutes of travel.
STOP = 60
UNSOCIAL_HOUR = 120
HURRIED_CITY = 120
UNHURRIED_NIGHTS = 2


def unit_cost(item: Item, party: int) -> int:
    """An item's cost for the party, in minor units. For a listing, that is one night's cost."""
    match item:
        case Fare(seats=seats):
            shared_by = seats or party
        case Rate():
            shared_by = party
        case Listing(sleeps=sleeps):
            shared_by = sleeps
        case _:
            shared_by = 1
    return item.price.minor_units * ceil(party / shared_by)


def hassle(leg: Leg) -> int:
    unsocial = sum(not DAWN <= moment.time() < LATE for moment in (leg.departs_at, leg.arrives_at))
    return leg.duration // MINUTE + STOP * leg.stops + UNSOCIAL_HOUR * unsocial


def first_night(arrival: Leg, trip: Trip) -> date:
    if trip.beds is Beds.EVERY_NIGHT:
        return arrival.day
    return arrival.arrives_at.date() - DAY * (arrival.arrives_at.time() < DAWN)


def check_ins(arrival: Leg, trip: Trip) -> tuple[date, ...]:
    """The possible check-in days. A rate may start a night early, so that the room is ready."""
    first = first_night(arrival, trip)
    return (first, first - DAY) if arrival.day < first else (first,)


def fits_dates(leg: Leg, trip: Trip) -> bool:
    if leg.origin == trip.home:
        return leg.destination in trip.cities and leg.day == trip.start
    if leg.destination == trip.home:
        return trip.returns and leg.origin in trip.cities and leg.day == trip.end
    return {leg.origin, leg.destination} <= {*trip.cities} and trip.start <= leg.day <= trip.end


def miss_of(constraint: c.AnyConstraint, trip: Trip) -> Callable[[Fare | Stay], int]:
    """How far an item falls short of the constraint, in the constraint's own unit."""
    if isinstance(constraint, c.CustomConstraint):
        return constraint.rules_out
    if isinstance(constraint, c.Wish):
        unmet = frozenset(constraint.unmet_by)
        return lambda item: item.id in unmet
    return partial(_miss, constraint, trip)


def _miss(constraint: c.AnyConstraint, trip: Trip, item: Fare | Stay) -> int:
    if isinstance(item, Fare):
        return max(0, *(_leg_miss(constraint, trip, leg) for leg in item.legs))
    if isinstance(constraint, c.NightlyBudget):
        return max(0, item.nightly.minor_units - constraint.limit.minor_units)
    return 0


def _leg_miss(constraint: c.AnyConstraint, trip: Trip, leg: Leg) -> int:
    match constraint:
        case c.MaxStops(stops=stops):
            return leg.stops - stops
        case c.Order():
            route = (trip.home, *trip.cities, trip.home)
            return (leg.origin, leg.destination) not in pairwise(route)
        case c.ArriveOn(city=city, day=day) if leg.destination == city:
            return abs((leg.arrives_at.date() - day).days)
        case c.TimeLimit(homeward=homeward, bound=bound, at=at):
            if (leg.destination if homeward else leg.origin) == trip.home:
                moment = leg.departs_at if bound.startswith("depart") else leg.arrives_at
                late = (moment - datetime.combine(moment, at, moment.tzinfo)) / MINUTE
                return ceil(late if bound.endswith("before") else -late)
    return 0
