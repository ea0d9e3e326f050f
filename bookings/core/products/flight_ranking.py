"""How flights are weighed against each other, and what can be said for one. Pure."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from math import prod

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.core.products.browsing import Liking, Reason
from bookings.core.products.flight_wishes import is_basic, is_red_eye, lands
from travelagent.domain.offers import FlightOffer, Slice
from travelagent.domain.preferences import Preferences
from travelagent.domain.trips import TimeWindow, TripRequest
from travelagent.formats import duration, local

# How much dearer each inconvenience makes a fare seem. Factors hold in any currency.
AN_HOUR = 1.12
A_STOP = 1.08
A_RED_EYE = 1.15
UNSOCIABLE_HOURS = 1.06
A_BASIC_FARE = 1.2
AN_IDLE_HOUR = 1.1
"""On the day before an appointment, for each hour of leaving before the evening."""
EVENING_HOUR = 17

EARLY, LATE = time(6), time(23)
A_PREFERRED_AIRLINE = Decimal("0.2")
THE_USUAL_BAGS = Decimal("0.1")


def score(offer: FlightOffer, request: TripRequest) -> Decimal:
    """The fare, raised by the mean inconvenience of its journeys."""
    cost = offer.price.amount
    penalty = offer.refund_penalty
    if request.refundable and penalty and penalty.currency == offer.price.currency:
        cost += penalty.amount
    factor = prod(map(_inconvenience, offer.slices)) ** (1 / len(offer.slices))
    factor *= AN_IDLE_HOUR ** _idle_hours(offer.slices[0], request)
    return cost * Decimal(factor * (A_BASIC_FARE if is_basic(offer) else 1))


def likings(offer: FlightOffer, preferences: Preferences) -> Iterator[Liking]:
    if offer.airline in preferences.airlines:
        yield Liking(offer.airline_name, A_PREFERRED_AIRLINE)
    if (bags := preferences.checked_bags) and (offer.checked_bags or 0) >= bags:
        text = ngettext("%(n)d checked bag", "%(n)d checked bags", bags)
        yield Liking(text % {"n": bags}, THE_USUAL_BAGS)


def reasons(
    offer: FlightOffer, request: TripRequest, rivals: Sequence[FlightOffer]
) -> Iterator[Reason]:
    yield from _margin(offer.slices[0], request)
    if not any(journey.stops for journey in offer.slices):
        both_ways = len(offer.slices) > 1
        yield Reason("nonstop", _("Nonstop both ways") if both_ways else _("Nonstop"))
    times = {_travel_time(rival) for rival in rivals}
    if len(times) > 1 and _travel_time(offer) == min(times):
        yield Reason("fastest", _("The shortest travel time"))
    if bags := offer.checked_bags:
        text = ngettext("%(n)d checked bag included", "%(n)d checked bags included", bags)
        yield Reason("checked_bags", text % {"n": bags})
    if offer.fully_refundable:
        yield Reason("refundable", _("Refundable in full"))


def _margin(journey: Slice, request: TripRequest) -> Iterator[Reason]:
    meeting = request.appointment
    if not (meeting and meeting.first_day and meeting.starts_at):
        return
    margin = datetime.combine(meeting.first_day, meeting.starts_at) - lands(journey)
    if margin <= timedelta() or margin < timedelta(minutes=meeting.minutes_before):
        return
    if lands(journey).date() < meeting.first_day:
        text = _("Lands %(when)s, ahead of your meeting")
        yield Reason("appointment", text % {"when": local(lands(journey), "day time")})
    elif margin < timedelta(hours=2):
        minutes = margin // timedelta(minutes=1)
        text = ngettext(
            "Lands %(n)d minute before your meeting",
            "Lands %(n)d minutes before your meeting",
            minutes,
        )
        yield Reason("appointment", text % {"n": minutes})
    else:
        text = _("Lands %(margin)s before your meeting")
        yield Reason("appointment", text % {"margin": duration(margin)})


def _idle_hours(journey: Slice, request: TripRequest) -> float:
    """Someone who flies in the day before, and names no time, would rather keep the working day."""
    meeting, leaves = request.appointment, journey.first.departs_at
    is_the_eve = meeting and meeting.first_day == leaves.date() + timedelta(days=1)
    if not is_the_eve or leaves.date() != request.depart_date:
        return 0
    if request.outbound_times != TimeWindow():
        return 0
    return max(EVENING_HOUR - leaves.hour - leaves.minute / 60, 0)


def _inconvenience(journey: Slice) -> float:
    factor: float = AN_HOUR ** (journey.duration / timedelta(hours=1)) * A_STOP**journey.stops
    if is_red_eye(journey):
        return factor * A_RED_EYE
    ends = journey.first.departs_at.time(), journey.last.arrives_at.time()
    return factor if all(EARLY <= moment <= LATE for moment in ends) else factor * UNSOCIABLE_HOURS


def _travel_time(offer: FlightOffer) -> timedelta:
    return sum((journey.duration for journey in offer.slices), timedelta())
