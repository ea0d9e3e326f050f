"""Works out how far a constraint must be relaxed for a plan that misses it."""

from datetime import UTC

from travelagent.planner import constraints as c
from travelagent.planner.answers import Relaxation
from travelagent.planner.measures import first_night
from travelagent.planner.plans import Plan
from travelagent.planner.trip import Trip
from travelagent.planner.wording import counted, lasting, listed, spoken

Eased = tuple[c.Constraint | None, str]


def ease(constraint: c.AnyConstraint, plan: Plan, trip: Trip) -> Relaxation:
    becomes, text = _moved(constraint, plan, trip) or (None, _given_up(constraint, plan))
    return Relaxation(constraint=constraint, becomes=becomes, text=text)


def _moved(constraint: c.AnyConstraint, plan: Plan, trip: Trip) -> Eased | None:
    """The constraint relaxed just enough for the plan, or None if it can only be dropped."""
    match constraint:
        case c.Budget(limit=limit):
            return c.Budget(limit=plan.cost), f"{(plan.cost - limit).brief} more"
        case c.NightlyBudget(limit=limit):
            most = max(lodging.stay.nightly for lodging in plan.lodgings)
            return c.NightlyBudget(limit=most), f"{(most - limit).brief} more a night"
        case c.MaxStops():
            stops = max(leg.stops for leg in plan.legs)
            return c.MaxStops(stops=stops), f"allow {counted(stops, 'stop')}"
        case c.TimeLimit():
            return _other_time(constraint, plan)
        case c.Connection():
            least = min(
                departure.departs_at.astimezone(UTC) - arrival.arrives_at.astimezone(UTC)
                for arrival, departure in plan.visits
                if departure
            )
            text = f"allow {lasting(least)} between arriving and leaving"
            return c.Connection(minimum=least), text
        case c.ArriveOn(city=city):
            day = next(leg.arrives_at.date() for leg in plan.legs if leg.destination == city)
            return c.ArriveOn(city=city, day=day), f"reach {city} on {spoken(day)}"
        case c.MinNights(city=city):
            return _fewer_nights(city, plan, trip)
    return None


def _other_time(limit: c.TimeLimit, plan: Plan) -> Eased:
    leg, way = (plan.legs[-1], "home") if limit.homeward else (plan.legs[0], "out")
    leaves = limit.bound.startswith("depart")
    at = (leg.departs_at if leaves else leg.arrives_at).time()
    text = f"{'leave' if leaves else 'arrive'} at {at:%H:%M} on the way {way}"
    return limit.replace(at=at), text


def _fewer_nights(city: str, plan: Plan, trip: Trip) -> Eased:
    arrival, departure = next(visit for visit in plan.visits if visit.city == city)
    nights = ((departure.day if departure else trip.end) - first_night(arrival, trip)).days
    if nights < 1:
        return None, f"spend no night in {city}"
    return c.MinNights(city=city, nights=nights), f"stay {counted(nights, 'night')} in {city}"


def _given_up(constraint: c.AnyConstraint, plan: Plan) -> str:
    match constraint:
        case c.Order():
            return f"visit {listed([visit.city for visit in plan.visits])} in that order"
        case c.Wish() | c.CustomConstraint():
            return constraint.waiver
    return f"go without {constraint.text}"
