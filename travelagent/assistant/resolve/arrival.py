"""Asks when to leave, if a flight on the requested arrival day would land too late."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from travelagent.assistant.dialogue import Ambiguity, Choice, Question
from travelagent.assistant.resolve.draft import Draft, spoken
from travelagent.domain.places import kilometres_between
from travelagent.domain.trips import Place, TripRequest

_KM_AN_HOUR = 800
_FIRST_DEPARTURE = time(6)
# Where even the first departure lands later than this, nearly all flights go through the night.
_LAST_FIRST_LANDING = time(17)


def check_arrival(draft: Draft) -> None:
    """Checks the arrival day once, as soon as both places are known."""
    request, day = draft.request, draft.dialogue.arrives_on
    if day is None or not (request.origin and request.destination):
        return
    draft.remember(arrives_on=None)
    if day != request.depart_date or day <= draft.context.today:
        return
    if _lands_in_time(request, request.origin, request.destination, day):
        return
    eve = day - timedelta(1)
    question = Question(
        field="depart_date",
        text=f"To arrive on {spoken(day)} you may have to leave earlier. What day do you leave?",
        choices=tuple(Choice(label=spoken(option), day=option) for option in (eve, day)),
    )
    draft.doubt(Ambiguity(question=question, near=eve))


def _lands_in_time(request: TripRequest, origin: Place, destination: Place, day: date) -> bool:
    window = request.outbound_times
    leaves = datetime.combine(
        day, window.depart_after or _FIRST_DEPARTURE, ZoneInfo(origin.time_zone)
    )
    lands = leaves + timedelta(hours=0.5 + kilometres_between(origin, destination) / _KM_AN_HOUR)
    latest = window.arrive_before or (time.max if window.depart_after else _LAST_FIRST_LANDING)
    return lands <= datetime.combine(day, latest, ZoneInfo(destination.time_zone))
