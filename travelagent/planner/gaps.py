"""Finds what a catalogue lacks, by planning with placeholder items and using the fewest."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from itertools import permutations

from travelagent.domain.money import Money
from travelagent.planner.answers import Gap, Lacking, MissingBed, MissingLeg
from travelagent.planner.assembly import Selection, assemble
from travelagent.planner.catalogue import Catalogue, Fare, Item, Leg, Listing, Penalty
from travelagent.planner.constraints import ArriveOn, MinNights, Order
from travelagent.planner.measures import DAY, MINUTE, fits_dates
from travelagent.planner.model import ItemT, Model
from travelagent.planner.plans import Plan
from travelagent.planner.search import NoSelection, Search
from travelagent.planner.trip import Trip

_HIDDEN = Penalty(name="hidden", weight=1)
STAND_IN = Penalty(name="stand-in", weight=2)


def find_gaps(model: Model, search: Search) -> Lacking:
    """Lists the missing legs and beds, when no plan exists even without constraints."""
    trip, catalogue = model.trip, model.catalogue
    # Keep the schedule, so that gaps are reported for the days and order that were asked for.
    schedule = (wish for wish in trip.constraints if isinstance(wish, Order | ArriveOn | MinNights))
    trip = trip.replace(constraints=tuple(schedule))
    padded = type(catalogue)(
        fares=(*map(_unhidden, catalogue.fares), *_stand_in_fares(trip, catalogue)),
        stays=(*map(_unhidden, catalogue.stays), *_stand_in_beds(trip)),
    )
    model = type(model)(trip, padded)
    goals = [] if model.penalty is None else [model.penalty]
    selection = search.best(model, model.slack, goals)
    if selection is NoSelection.INFEASIBLE:
        selection = search.best(model, (), goals)
    if not isinstance(selection, Selection) or not search.proven:
        return Lacking(gaps=())
    gaps = tuple(_gaps(assemble(selection, trip)))
    return Lacking(gaps=gaps or model.other_gaps)


def _gaps(plan: Plan) -> Iterator[Gap]:
    for fare in plan.fares:
        for leg in fare.legs if fare.penalty else ():
            yield MissingLeg(
                origin=leg.origin,
                destination=leg.destination,
                day=leg.day,
                hidden_id=_hidden_id(fare),
            )
    for lodging in plan.lodgings:
        if lodging.stay.penalty:
            yield MissingBed(
                city=lodging.stay.city,
                check_in=lodging.check_in,
                check_out=lodging.check_out,
                hidden_id=_hidden_id(lodging.stay),
            )


def _hidden_id(item: Item) -> str | None:
    return item.id if item.penalty == _HIDDEN else None


def _unhidden(item: ItemT) -> ItemT:
    return item.replace(hidden=False, penalty=_HIDDEN if item.hidden else None)


def _stand_in_beds(trip: Trip) -> Iterator[Listing]:
    free = Money.of(0, trip.currency)
    for city in trip.cities:
        yield Listing(id="", name="", price=free, penalty=STAND_IN, city=city, sleeps=1)


def _stand_in_fares(trip: Trip, catalogue: Catalogue) -> Iterator[Fare]:
    free = Money.of(0, trip.currency)
    for leg in _stand_in_legs(trip, catalogue.legs):
        if fits_dates(leg, trip):
            yield Fare(id="", name="", price=free, penalty=STAND_IN, legs=(leg,))


def _stand_in_legs(trip: Trip, real: tuple[Leg, ...]) -> Iterator[Leg]:
    zones = {leg.destination: leg.arrives_at.tzinfo for leg in real}
    zones |= {leg.origin: leg.departs_at.tzinfo for leg in real}
    for origin, destination in permutations((trip.home, *trip.cities), 2):
        zone = zones.get(origin if destination == trip.home else destination, UTC)
        for day, hour in _departures(trip, origin, destination):
            moment = datetime.combine(day, time(hour), zone)
            yield Leg(
                origin=origin,
                destination=destination,
                departs_at=moment,
                arrives_at=moment + MINUTE,
            )


def _departures(trip: Trip, origin: str, destination: str) -> list[tuple[date, int]]:
    if origin == trip.home:
        return [(trip.start, 6)]
    if destination == trip.home:
        return [(trip.end, 23)]
    return [(trip.start + DAY * offset, 14) for offset in range((trip.end - trip.start).days + 1)]
