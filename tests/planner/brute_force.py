"""Every plan of a small catalogue, by trying everything. Written from docs/planner.md alone."""

from datetime import datetime, time, timedelta
from itertools import combinations, pairwise, permutations, product
from math import ceil
from typing import NamedTuple

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
MEAL_HOURS = [(6, 11), (11.5, 14.5), (18, 23)]
SIGHT_HOURS = [(14.5, 18)]


class Candidate(NamedTuple):
    penalty: int
    cost: int
    hassle: int
    missed: frozenset
    """The names of the constraints that it does not meet."""


def candidates(trip, catalogue):
    for fares, legs in _journeys(trip, catalogue):
        pairs = zip(legs, [*legs[1:], None], strict=True)
        visits = [(came, goes) for came, goes in pairs if came.destination != trip.home]
        nights = {came.destination: _nights(trip, came, goes) for came, goes in visits}
        fare_cost = sum(
            fare.price.amount * ceil(trip.party / (fare.seats or trip.party)) for fare in fares
        )
        beds = [_beds(trip, catalogue, *visit) for visit in visits]
        meals = [_outings(trip, catalogue.meals, MEAL_HOURS, *visit) for visit in visits]
        sights = [_outings(trip, catalogue.sights, SIGHT_HOURS, *visit) for visit in visits]
        for picks in product(*beds, *meals, *sights):
            items = [*fares, *(item for pick in picks for item, _ in pick)]
            cost = fare_cost + sum(price for pick in picks for _, price in pick)
            met = {
                constraint.name: _meets(constraint, trip, legs, nights, items, cost)
                for constraint in trip.constraints
            }
            yield Candidate(
                penalty=sum(item.penalty.weight for item in items if item.penalty),
                cost=cost,
                hassle=hassle(legs, nights),
                missed=frozenset(name for name in met if not met[name]),
            )


def hassle_of(plan, trip):
    return hassle(plan.legs, {visit.city: _nights(trip, *visit) for visit in plan.visits})


def hassle(legs, nights):
    minutes = sum((leg.arrives_at - leg.departs_at) // timedelta(minutes=1) for leg in legs)
    unsocial = sum(
        not 6 <= moment.hour < 22 for leg in legs for moment in (leg.departs_at, leg.arrives_at)
    )
    hurried = sum(count < 2 for count in nights.values()) if len(nights) > 1 else 0
    return minutes + 60 * sum(leg.stops for leg in legs) + 120 * (unsocial + hurried)


def _journeys(trip, catalogue):
    count = trip.city_count or len(trip.cities)
    routes = {
        tuple(pairwise([trip.home, *cities, *[trip.home] * trip.returns]))
        for cities in permutations(trip.cities, count)
    }
    visible = [fare for fare in catalogue.fares if not fare.hidden]
    for size in range(1, count + 2):
        for fares in combinations(visible, size):
            legs = sorted(
                (leg for fare in fares for leg in fare.legs), key=lambda leg: leg.departs_at
            )
            if (
                tuple((leg.origin, leg.destination) for leg in legs) in routes
                and legs[0].day == trip.start
                and (legs[-1].day == trip.end or not trip.returns)
                and all(trip.start <= leg.day <= trip.end for leg in legs)
                and all(came.arrives_at <= goes.departs_at for came, goes in pairwise(legs))
                and len({leg.mode == "driving" for leg in legs}) == 1
            ):
                yield fares, legs


def _first_night(trip, arrival):
    return arrival.day if trip.beds == "every_night" else (arrival.arrives_at - 6 * HOUR).date()


def _nights(trip, arrival, departure):
    return max(0, ((departure.day if departure else trip.end) - _first_night(trip, arrival)).days)


def _beds(trip, catalogue, arrival, departure):
    first, nights = _first_night(trip, arrival), _nights(trip, arrival, departure)
    starts = {first, max(first - DAY, min(arrival.day, first))}
    if trip.stay_dates:
        first, nights = trip.stay_dates[0], (trip.stay_dates[1] - trip.stay_dates[0]).days
        starts = {first}
    if trip.beds == "none" or not nights:
        return [[]]
    picks = []
    for stay in catalogue.stays:
        if stay.hidden or stay.city != arrival.destination:
            continue
        if stay.kind == "listing" and nights >= stay.min_nights:
            picks.append([(stay, stay.price.amount * nights * ceil(trip.party / stay.sleeps))])
        if (
            stay.kind == "rate"
            and stay.check_in in starts
            and stay.check_out == first + DAY * nights
        ):
            picks.append([(stay, stay.price.amount)])
    return picks


def _outings(trip, venues, hours, arrival, departure):
    if not venues:
        return [[]]

    def clock(leg, moment, sign):
        return moment.replace(tzinfo=None) + sign * HOUR * (leg.mode == "flight")

    free, left = clock(arrival, arrival.arrives_at, 1), clock(arrival, arrival.departs_at, -1)
    last_day = departure.day if departure else trip.end
    gone = datetime.combine(trip.end, time())
    if departure:
        gone = clock(departure, departure.departs_at, -1)
    possible = due = 0
    for offset, (opens, closes) in product(range(-1, (trip.end - trip.start).days + 1), hours):
        midnight = datetime.combine(trip.start + DAY * offset, time())
        opens, closes = midnight + HOUR * opens, midnight + HOUR * closes
        had_before_leaving = arrival.origin != trip.home and opens + HOUR <= left
        if min(closes, gone) - max(opens, free) >= HOUR and not had_before_leaving:
            possible += 1
            due += arrival.day < midnight.date() < last_day
    here = [venue for venue in venues if venue.city == arrival.destination and not venue.hidden]
    priced = [(venue, venue.price.amount * trip.party) for venue in here]
    return [pick for size in range(due, possible + 1) for pick in combinations(priced, size)]


def _on_time(limit, trip, legs):
    if limit.homeward and not trip.returns:
        return True
    leg = legs[-1 if limit.homeward else 0]
    clock = (leg.departs_at if "depart" in limit.bound else leg.arrives_at).time()
    return clock >= limit.at if "after" in limit.bound else clock <= limit.at


def _meets(c, trip, legs, nights, items, cost):
    stays = [item for item in items if item.kind in ("rate", "listing")]
    return {
        "budget": lambda: cost <= c.limit.amount,
        "nightly_budget": lambda: all(stay.nightly.amount <= c.limit.amount for stay in stays),
        "stops": lambda: max(leg.stops for leg in legs) <= c.stops,
        "time": lambda: _on_time(c, trip, legs),
        "connection": lambda: all(
            goes.departs_at - came.arrives_at >= c.minimum for came, goes in pairwise(legs)
        ),
        "order": lambda: tuple(nights) == trip.cities,
        "arrive_on": lambda: all(
            leg.arrives_at.date() == c.day for leg in legs if leg.destination == c.city
        ),
        "nights": lambda: nights.get(c.city, c.nights) >= c.nights,
        "ban": lambda: c.mode not in [leg.mode for leg in legs],
        "room_type": lambda: all(
            stay.room_type
            in (("entire", "private") if c.room_type == "not_shared" else (c.room_type,))
            for stay in stays
        ),
        "house_rule": lambda: all(c.rule in stay.allows for stay in stays),
        "cuisine": lambda: any(
            item.kind == "meal" and c.cuisine in item.cuisines for item in items
        ),
        "wish": lambda: not any(item.id in c.unmet_by for item in items),
    }[c.kind]()
