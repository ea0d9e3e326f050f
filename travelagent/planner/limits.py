"""Rejects a trip or catalogue that is too large or contradicts itself, before any search."""

from collections import Counter
from collections.abc import Iterable

from travelagent.domain.money import Money
from travelagent.planner.catalogue import Catalogue
from travelagent.planner.constraints import ArriveOn, Budget, MinNights, NightlyBudget, Order
from travelagent.planner.errors import PlanningError
from travelagent.planner.trip import Trip

MAX_CITIES = 12
MAX_DAYS = 366
MAX_DAYS_WITH_SEVERAL_CITIES = 60
MAX_PARTY = 50
MAX_CONSTRAINTS = 60
MAX_LEGS = 4000
MAX_STAYS = 2000
MAX_MINOR_UNITS = 10**11
"""The largest price or budget. With the other limits, it keeps every sum within 64 bits."""


def refuse_unsound(trip: Trip, catalogue: Catalogue) -> None:
    _refuse_large(trip, catalogue)
    _refuse_shape(trip)
    _refuse_repeats("city", (trip.home, *trip.cities))
    _refuse_repeats("constraint", (constraint.name for constraint in trip.constraints))
    _refuse_repeats("item", (item.id for item in catalogue.items))
    for item in catalogue.items:
        _refuse_amount(f"The price of {item.name}", item.price, trip.currency)
    for constraint in trip.constraints:
        if isinstance(constraint, Budget | NightlyBudget):
            _refuse_amount("The budget", constraint.limit, trip.currency)


def _refuse_large(trip: Trip, catalogue: Catalogue) -> None:
    most_days = MAX_DAYS if len(trip.cities) == 1 else MAX_DAYS_WITH_SEVERAL_CITIES
    first, last = trip.stay_dates or (trip.start, trip.end)
    sizes = (
        ("cities", len(trip.cities), MAX_CITIES),
        ("days", (max(trip.end, last) - min(trip.start, first)).days + 1, most_days),
        ("travelers", trip.party, MAX_PARTY),
        ("constraints", len(trip.constraints), MAX_CONSTRAINTS),
        ("legs", len(catalogue.legs), MAX_LEGS),
        ("stays", len(catalogue.stays), MAX_STAYS),
    )
    for name, size, most in sizes:
        refuse_over(name, size, most)


def refuse_over(name: str, size: int, most: int) -> None:
    if size > most:
        raise PlanningError("too_large", f"I can plan with {most:,} {name}, not {size:,}.")


def _refuse_shape(trip: Trip) -> None:
    count = trip.city_count or len(trip.cities)
    if trip.end < trip.start:
        raise PlanningError("bad_trip", "The trip ends before it starts.")
    if count > len(trip.cities):
        raise PlanningError("bad_trip", f"I cannot choose {count} cities of {len(trip.cities)}.")
    if trip.stay_dates and (len(trip.cities) > 1 or trip.stay_dates[0] >= trip.stay_dates[1]):
        raise PlanningError("bad_trip", "A stay's own dates are for one city, and a night or more.")
    for constraint in trip.constraints:
        if isinstance(constraint, Order) and count < len(trip.cities):
            raise PlanningError("bad_trip", "Cities that are yet to be chosen have no order.")
        places = (trip.home, *trip.cities) if isinstance(constraint, ArriveOn) else trip.cities
        if isinstance(constraint, ArriveOn | MinNights) and constraint.city not in places:
            raise PlanningError("bad_trip", f"The trip does not visit {constraint.city}.")


def _refuse_repeats(noun: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise PlanningError("repeated", f"The {noun} {name} is given twice.")


def _refuse_amount(subject: str, amount: Money, currency: str) -> None:
    if amount.currency != currency:
        raise PlanningError("currency", f"{subject} is in {amount.currency}, not {currency}.")
    if not 0 <= amount.minor_units <= MAX_MINOR_UNITS:
        most = Money.from_minor_units(MAX_MINOR_UNITS, currency)
        raise PlanningError("bad_amount", f"{subject} must be between nothing and {most.brief}.")
