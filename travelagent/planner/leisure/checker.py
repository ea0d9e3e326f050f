"""Re-validates a plan's meals, sights and ground transport, sharing no logic with the solver."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from travelagent.domain.trips import Transport
from travelagent.planner.checker import Fault, Stop, check, dates_between, stops_of
from travelagent.planner.leisure.catalogue import LeisureCatalogue, Meal
from travelagent.planner.leisure.plans import HOURS, OUTING, TRANSFER, LeisurePlan, Slot
from travelagent.planner.trip import Trip


def check_leisure_plan(plan: LeisurePlan, trip: Trip, catalogue: LeisureCatalogue) -> list[Fault]:
    faults = check(plan, trip, catalogue)
    if len({leg.mode is Transport.DRIVING for leg in plan.legs}) > 1:
        faults.append(Fault("mixed_transport", "Driving is mixed with other transport."))
    stops = stops_of(plan.legs, trip) if plan.legs else []
    return [
        *faults,
        *_check_outings(plan, trip, stops),
        *_check_full_days(plan, trip, catalogue, stops),
    ]


def _has_time(stop: Stop, day: date, slot: Slot, trip: Trip) -> bool:
    opens, closes = (datetime.combine(day, hour) for hour in HOURS[slot])
    free = stop.arrival.arrives_at.replace(tzinfo=None) + TRANSFER[stop.arrival.mode]
    gone = datetime.combine(trip.end, time())
    if stop.departure:
        gone = stop.departure.departs_at.replace(tzinfo=None) - TRANSFER[stop.departure.mode]
    return min(closes, gone) - max(opens, free) >= OUTING


def _check_outings(plan: LeisurePlan, trip: Trip, stops: list[Stop]) -> Iterator[Fault]:
    by_city = {stop.city: stop for stop in stops}
    taken = Counter((outing.venue.city, outing.day, outing.slot) for outing in plan.outings)
    for outing in plan.outings:
        venue, day, slot = outing.venue, outing.day, outing.slot
        stop = by_city.get(venue.city)
        if isinstance(venue, Meal) == (slot is Slot.SIGHTSEEING):
            yield Fault("wrong_slot", f"{venue.name} is no place for {slot}.")
        if stop is None or not _has_time(stop, day, slot, trip):
            yield Fault("not_there", f"Nobody is in {venue.city} for {slot} on {day}.")
        elif taken[venue.city, day, slot] + taken[stop.arrival.origin, day, slot] > 1:
            yield Fault("slot_twice", f"{day} has {slot} twice.")


def _check_full_days(
    plan: LeisurePlan, trip: Trip, catalogue: LeisureCatalogue, stops: list[Stop]
) -> Iterator[Fault]:
    filled = {(outing.venue.city, outing.day, outing.slot) for outing in plan.outings}
    slots = [
        slot for slot in Slot if (catalogue.sights if slot is Slot.SIGHTSEEING else catalogue.meals)
    ]
    for stop in stops:
        leaves = stop.departure.day if stop.departure else trip.end
        for day in dates_between(stop.arrival.day + timedelta(days=1), leaves):
            for slot in slots:
                if _has_time(stop, day, slot, trip) and (stop.city, day, slot) not in filled:
                    yield Fault("empty_slot", f"{day} has no {slot}.")
