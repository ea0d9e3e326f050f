"""Places the chosen meals and sights in a plan's days, and adds what else the budget allows."""

from collections.abc import Iterator
from math import inf

from travelagent.domain.money import Money
from travelagent.planner.assembly import charge_for
from travelagent.planner.constraints import Budget
from travelagent.planner.leisure.catalogue import LeisureCatalogue, Venue
from travelagent.planner.leisure.plans import LeisurePlan, Outing, Slot
from travelagent.planner.leisure.slots import SLOTS, Timetable
from travelagent.planner.measures import unit_cost
from travelagent.planner.plans import Plan, Visit
from travelagent.planner.trip import Objective, Trip


def with_outings(
    plan: Plan,
    venues: tuple[Venue, ...],
    trip: Trip,
    catalogue: LeisureCatalogue,
    objective: Objective,
) -> LeisurePlan:
    least = _priced(plan, venues, trip)
    extras = _extras(least, trip, catalogue, _spare_money(least, trip, objective))
    return _priced(plan, (*venues, *extras), trip)


def _priced(plan: Plan, venues: tuple[Venue, ...], trip: Trip) -> LeisurePlan:
    outings = _placed(venues, plan.visits, trip)
    added = (charge_for(f"{outing.venue.kind}s", outing.venue, trip) for outing in outings)
    charges = (*plan.charges, *added)
    cost = Money.total((charge.cost for charge in charges), trip.currency)
    return LeisurePlan(
        fares=plan.fares, lodgings=plan.lodgings, outings=outings, charges=charges, cost=cost
    )


def _placed(venues: tuple[Venue, ...], visits: tuple[Visit, ...], trip: Trip) -> tuple[Outing, ...]:
    outings = []
    for visit in visits:
        placed = []
        for kind, slots in SLOTS.items():
            here = [venue for venue in venues if (venue.kind, venue.city) == (kind, visit.city)]
            pairs = zip(here, Timetable(trip, slots).of(visit), strict=False) if here else ()
            placed += [Outing(day=day, slot=slot, venue=venue) for venue, (day, slot) in pairs]
        outings += sorted(placed, key=lambda outing: (outing.day, list(Slot).index(outing.slot)))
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


def _extras(
    plan: LeisurePlan, trip: Trip, catalogue: LeisureCatalogue, spare: float
) -> Iterator[Venue]:
    """Affordable venues for the slots that are still free on travel days, cheapest first."""
    room = {
        (kind, visit.city): len(Timetable(trip, slots).of(visit))
        for visit in plan.visits
        for kind, slots in SLOTS.items()
    }
    for outing in plan.outings:
        room[outing.venue.kind, outing.venue.city] -= 1
    used = {outing.venue.id for outing in plan.outings}
    for venue in sorted(catalogue.venues, key=lambda venue: (venue.price.amount, venue.id)):
        cost, where = unit_cost(venue, trip.party), (venue.kind, venue.city)
        usable = not (venue.hidden or venue.penalty or venue.id in used)
        if usable and room.get(where) and cost <= spare:
            room[where] -= 1
            spare -= cost
            yield venue
