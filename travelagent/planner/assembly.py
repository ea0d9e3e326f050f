"""Lays the solver's choice of items out as a plan, with its dates and its charges."""

from collections.abc import Iterator
from math import inf
from typing import Literal, NamedTuple

from travelagent.domain.money import Money
from travelagent.planner.activity_slots import MEALS, SIGHTS, Sittings
from travelagent.planner.catalogue import Catalogue, Fare, Listing, Rate, Stay, Venue
from travelagent.planner.constraints import Budget
from travelagent.planner.measures import first_night, unit_cost
from travelagent.planner.plans import (
    Charge,
    Lodging,
    Outing,
    Plan,
    Slot,
    Visit,
    in_order,
    visits_of,
)
from travelagent.planner.trip import Objective, Trip

_HEADINGS: dict[str, Literal["travel", "lodging", "meals", "sights"]] = {
    "fare": "travel",
    "rate": "lodging",
    "listing": "lodging",
    "meal": "meals",
    "sight": "sights",
}


class Selection(NamedTuple):
    fares: tuple[Fare, ...]
    stays: tuple[Stay, ...]
    venues: tuple[Venue, ...]
    missed: frozenset[str]
    """The names of the constraints that were given any slack."""


def assemble(selection: Selection, trip: Trip, catalogue: Catalogue, objective: Objective) -> Plan:
    fares = tuple(sorted(selection.fares, key=lambda fare: fare.legs[0].departs_at.timestamp()))
    visits = visits_of(in_order(fares))
    lodgings = tuple(
        _lodging(stay, visit, trip)
        for visit in visits
        for stay in selection.stays
        if stay.city == visit.city
    )
    plan = _priced(trip, fares, lodgings, _placed(selection.venues, visits, trip))
    extras = _extras(plan, trip, catalogue, _spare_money(plan, trip, objective))
    return _priced(trip, fares, lodgings, _placed((*selection.venues, *extras), visits, trip))


def _lodging(stay: Stay, visit: Visit, trip: Trip) -> Lodging:
    if isinstance(stay, Rate):
        return Lodging(stay=stay, check_in=stay.check_in, check_out=stay.check_out)
    leaves = visit.departure.day if visit.departure else trip.end
    check_in, check_out = trip.stay_dates or (first_night(visit.arrival, trip), leaves)
    return Lodging(stay=stay, check_in=check_in, check_out=check_out)


def _placed(venues: tuple[Venue, ...], visits: tuple[Visit, ...], trip: Trip) -> tuple[Outing, ...]:
    outings = []
    for visit in visits:
        placed = []
        for kind, slots in (("meal", MEALS), ("sight", SIGHTS)):
            here = [each for each in venues if (each.kind, each.city) == (kind, visit.city)]
            pairs = zip(here, Sittings(trip, slots).of(visit), strict=False) if here else ()
            placed += [Outing(day=day, slot=slot, venue=venue) for venue, (day, slot) in pairs]
        outings += sorted(placed, key=lambda each: (each.day, list(Slot).index(each.slot)))
    return tuple(outings)


def _spare_money(plan: Plan, trip: Trip, objective: Objective) -> float:
    if objective is Objective.CHEAPEST:
        return 0
    limits = [
        constraint.limit.minor_units
        for constraint in trip.constraints
        if isinstance(constraint, Budget)
    ]
    return max(0, min(limits, default=inf) - plan.cost.minor_units)


def _extras(plan: Plan, trip: Trip, catalogue: Catalogue, spare: float) -> Iterator[Venue]:
    """For the slots of travel days, the cheapest first."""
    room = {
        (kind, visit.city): len(Sittings(trip, slots).of(visit))
        for visit in plan.visits
        for kind, slots in (("meal", MEALS), ("sight", SIGHTS))
    }
    for outing in plan.outings:
        room[outing.venue.kind, outing.venue.city] -= 1
    used = {each.venue.id for each in plan.outings}
    venues: tuple[Venue, ...] = (*catalogue.meals, *catalogue.sights)
    for venue in sorted(venues, key=lambda each: (each.price.amount, each.id)):
        cost, where = unit_cost(venue, trip.party), (venue.kind, venue.city)
        usable = not (venue.hidden or venue.penalty or venue.id in used)
        if usable and room.get(where) and cost <= spare:
            room[where] -= 1
            spare -= cost
            yield venue


def _priced(
    trip: Trip, fares: tuple[Fare, ...], lodgings: tuple[Lodging, ...], outings: tuple[Outing, ...]
) -> Plan:
    def charge(item: Fare | Stay | Venue, nights: int = 1) -> Charge:
        units = unit_cost(item, trip.party) * (nights if isinstance(item, Listing) else 1)
        cost = Money.from_minor_units(units, trip.currency)
        return Charge(heading=_HEADINGS[item.kind], item_id=item.id, name=item.name, cost=cost)

    charges = (
        *map(charge, fares),
        *(charge(each.stay, (each.check_out - each.check_in).days) for each in lodgings),
        *(charge(each.venue) for each in outings),
    )
    cost = Money.total((charge.cost for charge in charges), trip.currency)
    return Plan(fares=fares, lodgings=lodgings, outings=outings, charges=charges, cost=cost)
