"""Lays the solver's choice of items out as a plan, with its dates and its charges."""

from typing import NamedTuple

from travelagent.domain.money import Money
from travelagent.planner.catalogue import Fare, Item, Listing, Rate, Stay
from travelagent.planner.measures import first_night, unit_cost
from travelagent.planner.plans import Charge, Lodging, Plan, Visit, in_order, visits_of
from travelagent.planner.trip import Trip


class Selection(NamedTuple):
    items: tuple[Item, ...]
    missed: frozenset[str]
    """The names of the constraints that the selection does not meet."""


def assemble(selection: Selection, trip: Trip) -> Plan:
    chosen = (item for item in selection.items if isinstance(item, Fare))
    fares = tuple(sorted(chosen, key=lambda fare: fare.legs[0].departs_at.timestamp()))
    visits = visits_of(in_order(fares))
    lodgings = tuple(
        _lodging(stay, visit, trip)
        for visit in visits
        for stay in selection.items
        if isinstance(stay, Stay) and stay.city == visit.city
    )
    charges = [charge_for("travel", fare, trip) for fare in fares]
    for lodging in lodgings:
        nights = (lodging.check_out - lodging.check_in).days
        charges.append(charge_for("lodging", lodging.stay, trip, nights))
    cost = Money.total((charge.cost for charge in charges), trip.currency)
    return Plan(fares=fares, lodgings=lodgings, charges=tuple(charges), cost=cost)


def charge_for(heading: str, item: Item, trip: Trip, nights: int = 1) -> Charge:
    units = unit_cost(item, trip.party) * (nights if isinstance(item, Listing) else 1)
    cost = Money.from_minor_units(units, trip.currency)
    return Charge(heading=heading, item_id=item.id, name=item.name, cost=cost)


def _lodging(stay: Stay, visit: Visit, trip: Trip) -> Lodging:
    if isinstance(stay, Rate):
        return Lodging(stay=stay, check_in=stay.check_in, check_out=stay.check_out)
    leaves = visit.departure.day if visit.departure else trip.end
    check_in, check_out = trip.stay_dates or (first_night(visit.arrival, trip), leaves)
    return Lodging(stay=stay, check_in=check_in, check_out=check_out)
