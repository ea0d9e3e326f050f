"""Re-validates a plan by walking through it.

It shares the types and the hour of dawn with the solver's model, and no logic, so a rule that
appears in both is written twice on purpose.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from travelagent.domain.money import Money
from travelagent.domain.trips import DAWN
from travelagent.planner import constraints as c
from travelagent.planner.catalogue import Catalogue, Leg, Listing, Rate
from travelagent.planner.plans import Lodging, Plan
from travelagent.planner.trip import Beds, Trip

_DAY = timedelta(days=1)


class Fault(NamedTuple):
    code: str
    """The name of the general rule or of the trip's constraint that is broken."""
    text: str


class Stop(NamedTuple):
    city: str
    arrival: Leg
    departure: Leg | None
    nights: list[date]


def check(plan: Plan, trip: Trip, catalogue: Catalogue) -> list[Fault]:
    """Returns a plan's faults. Beds, cost and constraints need valid items and a valid route."""
    legs = [leg for fare in plan.fares for leg in fare.legs]
    legs.sort(key=lambda leg: leg.departs_at.timestamp())
    if faults := [*_check_items(plan, catalogue), *_check_route(legs, trip)]:
        return faults
    stops = stops_of(legs, trip)
    unmet = [
        constraint
        for constraint in trip.constraints
        if not _meets(constraint, plan, trip, legs, stops)
    ]
    return [
        *_check_beds(plan, trip, stops),
        *_check_cost(plan, trip),
        *(
            Fault(constraint.name, f"The plan does not fit {constraint.text}.")
            for constraint in unmet
        ),
    ]


def stops_of(legs: Sequence[Leg], trip: Trip) -> list[Stop]:
    return [
        Stop(arrival.destination, arrival, departure, _nights(arrival, departure, trip))
        for arrival, departure in zip(legs, [*legs[1:], None], strict=True)
        if arrival.destination != trip.home
    ]


def _check_items(plan: Plan, catalogue: Catalogue) -> Iterator[Fault]:
    offered = {item.id: item for item in catalogue.items}
    uses = Counter(item.id for item in plan.items)
    for item in plan.items:
        if offered.get(item.id) != item:
            yield Fault("unknown_item", f"{item.name} is not in the catalogue as shown.")
        if item.hidden:
            yield Fault("hidden_item", f"Policy hides {item.name}.")
        if uses[item.id] > 1:
            yield Fault("repeat", f"{item.name} is used more than once.")


def _check_route(legs: list[Leg], trip: Trip) -> Iterator[Fault]:
    if not legs or legs[0].origin != trip.home:
        yield Fault("route", f"The trip does not start in {trip.home}.")
        return
    for before, after in pairwise(legs):
        if before.destination != after.origin:
            yield Fault("route", f"Nothing leads from {before.destination} to {after.origin}.")
        if _wait(before, after) < timedelta():
            yield Fault("overlap", f"A leg leaves {after.origin} before the last one arrives.")
    visited = [leg.destination for leg in legs]
    if trip.returns and visited.pop() != trip.home:
        yield Fault("route", f"The trip does not end in {trip.home}.")
    count = trip.city_count or len(trip.cities)
    if not len(visited) == len(set(visited) & set(trip.cities)) == count:
        yield Fault("cities", f"The trip does not visit {count} of its cities once each.")
    on_time = legs[0].day == trip.start and (legs[-1].day == trip.end or not trip.returns)
    if not on_time or not all(trip.start <= leg.day <= trip.end for leg in legs):
        yield Fault("dates", "A leg departs on the wrong day.")


def _wait(arrival: Leg, departure: Leg) -> timedelta:
    return timedelta(seconds=departure.departs_at.timestamp() - arrival.arrives_at.timestamp())


def dates_between(first: date, stop: date) -> list[date]:
    return [first + _DAY * offset for offset in range((stop - first).days)]


def _nights(arrival: Leg, departure: Leg | None, trip: Trip) -> list[date]:
    """A night is named for the day on which it begins, and lasts until dawn."""
    leaves = departure.day if departure else trip.end
    if trip.beds is Beds.EVERY_NIGHT:
        return dates_between(arrival.day, leaves)
    lands = arrival.arrives_at.replace(tzinfo=None)
    nights = dates_between(lands.date() - _DAY, leaves)
    return [night for night in nights if lands < datetime.combine(night + _DAY, DAWN)]


def _check_beds(plan: Plan, trip: Trip, stops: list[Stop]) -> Iterator[Fault]:
    spare = list(plan.lodgings)
    away = [stop for stop in stops if stop.city not in trip.own_beds]
    for stop in away if trip.beds is not Beds.NONE else ():
        needed = dates_between(*trip.stay_dates) if trip.stay_dates else stop.nights
        lodging = next((lodging for lodging in spare if lodging.stay.city == stop.city), None)
        if needed and lodging:
            spare.remove(lodging)
            yield from _check_lodging(lodging, needed, stop, trip)
        elif needed:
            yield Fault("no_bed", f"There is no bed in {stop.city}.")
    for lodging in spare:
        yield Fault("spare_bed", f"Nobody sleeps at {lodging.stay.name}.")


def _check_lodging(lodging: Lodging, needed: list[date], stop: Stop, trip: Trip) -> Iterator[Fault]:
    stay, booked = lodging.stay, dates_between(lodging.check_in, lodging.check_out)
    eve = needed[0] - _DAY
    room_may_wait = isinstance(stay, Rate) and not trip.stay_dates and stop.arrival.day <= eve
    if set(needed) - set(booked):
        yield Fault("no_bed", f"A night in {stop.city} has no bed.")
    if set(booked) - set(needed) - ({eve} if room_may_wait else set()):
        yield Fault("spare_bed", f"{stay.name} is booked for a night spent elsewhere.")
    if isinstance(stay, Rate) and booked != dates_between(stay.check_in, stay.check_out):
        yield Fault("rate_dates", f"The rate at {stay.name} is for other dates.")
    if isinstance(stay, Listing) and len(booked) < stay.min_nights:
        yield Fault("min_nights", f"{stay.name} is not let for so few nights.")


def _costs(plan: Plan, party: int) -> dict[str, Money]:
    def needed(each_takes: int) -> int:
        return len(range(0, party, each_takes))

    # Whatever is neither a fare nor a stay is priced for one person.
    costs = {item.id: item.price * party for item in plan.items}
    costs |= {fare.id: fare.price * needed(fare.seats or party) for fare in plan.fares}
    for lodging in plan.lodgings:
        stay, nights = lodging.stay, (lodging.check_out - lodging.check_in).days
        rooms = needed(stay.sleeps) * nights if isinstance(stay, Listing) else 1
        costs[stay.id] = stay.price * rooms
    return costs


def _check_cost(plan: Plan, trip: Trip) -> Iterator[Fault]:
    costs = _costs(plan, trip.party)
    if Counter((charge.item_id, charge.cost) for charge in plan.charges) != Counter(costs.items()):
        yield Fault("charges", "The breakdown does not match what is bought.")
    if (total := Money.total(costs.values(), trip.currency)) != plan.cost:
        yield Fault("cost", f"The plan costs {total}, not {plan.cost}.")


def _meets(
    constraint: c.AnyConstraint, plan: Plan, trip: Trip, legs: list[Leg], stops: list[Stop]
) -> bool:
    stays = [lodging.stay for lodging in plan.lodgings]
    match constraint:
        case c.Budget(limit=limit):
            return Money.total(_costs(plan, trip.party).values(), trip.currency) <= limit
        case c.NightlyBudget(limit=limit):
            return all(stay.nightly <= limit for stay in stays)
        case c.CustomConstraint():
            return constraint.is_met(plan)
        case c.Wish(unmet_by=unmet_by):
            return not any(item.id in unmet_by for item in (*plan.fares, *stays))
        case c.Order():
            return tuple(stop.city for stop in stops) == trip.cities
        case c.MinNights(city=city, nights=nights):
            return all(len(stop.nights) >= nights for stop in stops if stop.city == city)
    return _legs_meet(constraint, trip, legs)


def _legs_meet(
    constraint: c.MaxStops | c.Connection | c.ArriveOn | c.TimeLimit,
    trip: Trip,
    legs: list[Leg],
) -> bool:
    match constraint:
        case c.MaxStops(stops=stops):
            return all(leg.stops <= stops for leg in legs)
        case c.Connection(minimum=minimum):
            return all(_wait(*pair) >= minimum for pair in pairwise(legs))
        case c.ArriveOn(city=city, day=day):
            return all(leg.arrives_at.date() == day for leg in legs if leg.destination == city)
    if constraint.homeward and not trip.returns:
        return True
    leg = legs[-1] if constraint.homeward else legs[0]
    return {
        "depart_after": leg.departs_at.time() >= constraint.at,
        "depart_before": leg.departs_at.time() <= constraint.at,
        "arrive_after": leg.arrives_at.time() >= constraint.at,
        "arrive_before": leg.arrives_at.time() <= constraint.at,
    }[constraint.bound]
