"""What makes a request impossible, whether it was typed, came from a form or has grown stale."""

from collections.abc import Sequence
from datetime import date
from itertools import combinations

from travelagent.assistant.dialogue import Problem
from travelagent.assistant.resolve.draft import Draft, spoken
from travelagent.domain.money import Money
from travelagent.domain.trips import MAX_NIGHTS, Place

MAX_DAYS_AHEAD = 365
MAX_PASSENGERS = 9
MAX_GUESTS = 30
MAX_STOPS = 4


def day_problem(draft: Draft, day: date) -> Problem | None:
    today = draft.context.today
    if day in draft.booked_days:
        return None
    if day < today:
        return Problem(code="past_date", text=f"{spoken(day)} is in the past.")
    if (day - today).days > MAX_DAYS_AHEAD:
        text = f"{spoken(day)} is too far ahead: I can book up to a year from today."
        return Problem(code="too_far_ahead", text=text)
    return None


def journey_problem(depart: date, back: date) -> Problem | None:
    if back >= depart:
        return None
    text = f"The return, {spoken(back)}, is before the departure, {spoken(depart)}."
    return Problem(code="return_before_departure", text=text)


def stay_problem(check_in: date, check_out: date) -> Problem | None:
    nights = (check_out - check_in).days
    if nights < 1:
        text = (
            f"The check-out, {spoken(check_out)}, must be after the check-in, {spoken(check_in)}."
        )
        return Problem(code="check_out_before_check_in", text=text)
    if nights > MAX_NIGHTS:
        text = f"That is {nights} nights, and I can book a hotel for at most {MAX_NIGHTS}."
        return Problem(code="too_many_nights", text=text)
    return None


def route_problem(origin: Place | None, destination: Place | None) -> Problem | None:
    if not (origin and destination):
        return None
    if origin.is_same_city(destination):
        text = f"The trip would start and end in the same place, {origin.city}."
    elif shared := [airport for airport in origin.airports if airport in destination.airports]:
        text = f"{origin.city} and {destination.city} are served by the same airport, {shared[0]}."
    else:
        return None
    return Problem(code="same_place", text=text)


def city_count_problem(count: int) -> Problem | None:
    if 1 <= count <= MAX_STOPS:
        return None
    return Problem(code="too_many_stops", text=f"A trip can visit 1 to {MAX_STOPS} cities.")


def stops_problem(places: Sequence[Place | None], origin: Place | None) -> Problem | None:
    """Checks a trip's cities. None in `places` is a city that is still ambiguous."""
    if len(places) < 2:
        return None
    for one, other in combinations(filter(None, (origin, *places)), 2):
        if one.is_same_city(other):
            text = f"The trip would be in {one.city} twice, and I can plan each city only once."
            return Problem(code="repeated_stop", text=text)
        if problem := route_problem(one, other):
            return problem
    return city_count_problem(len(places))


def party_problem(size: int, *, flying: bool) -> Problem | None:
    most = MAX_PASSENGERS if flying else MAX_GUESTS
    if 1 <= size <= most:
        return None
    return Problem(code="party_size", text=f"I can book for 1 to {most} people at a time.")


def budget_problem(limit: Money) -> Problem | None:
    if limit.amount > 0:
        return None
    return Problem(code="empty_budget", text="A budget must be more than zero.")
