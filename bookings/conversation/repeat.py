"""Plans an earlier trip again: its route, wishes, airline and hotel, on new days."""

from datetime import date, timedelta

from django.db.models import Min, Q

from bookings.conversation import collect
from bookings.core import appointments
from bookings.core.states import DesiredState, Kind, State
from bookings.messaging.replies import say
from bookings.models import Booking
from bookings.summary.trip import TripSummary
from travelagent.assistant import review, shift_dates
from travelagent.domain.offers import FlightOffer
from travelagent.domain.trips import TripKind, TripRequest

WEEK = timedelta(weeks=1)
REPEATABLE = (State.CONFIRMED, State.SETTLED, State.CANCELLED)
NOTHING_NEW = TripRequest()
_DAYS = ("depart_date", "return_date", "check_in", "check_out")


def as_before(booking: Booking, text: str, stated: TripRequest = NOTHING_NEW) -> None:
    """Answer "same as last week". `stated` is what else the message said, such as new days."""
    if earlier := _meant(booking, text, stated):
        plan_again(booking, earlier, stated)
    else:
        say(booking, "no_earlier_trip", destination=stated.destination)


def plan_again(booking: Booking, earlier: Booking, stated: TripRequest = NOTHING_NEW) -> None:
    summary = TripSummary(earlier, booking.traveler)
    request = _as_traveled(summary)
    began, asked = _first_day(request), _first_day(stated)
    assert began is not None
    today = booking.traveler.today
    # Unless a day was named: the same weekday, in the first later week that is still to come.
    start = asked or began + WEEK * max((today - began) // WEEK + 1, 1)
    request = _with_stated(shift_dates(request, (start - began).days), stated)
    say(booking, "repeating", title=summary.title, began=began, start=start, is_stated=bool(asked))
    understood = review(request, collect.context(booking))
    collect.collect(booking, understood, given={"again": request.to_json()})


def _meant(booking: Booking, text: str, stated: TripRequest) -> Booking | None:
    """Last week's trip if the words say so, or else the latest that has begun, or else the next."""
    traveler, today = booking.traveler, booking.traveler.today
    own = Q(reservations__traveler=traveler, reservations__desired_state=DesiredState.KEEP)
    trips = Booking.objects.filter(own, state__in=REPEATABLE)
    began = dict(trips.values_list("pk").annotate(day=Min("reservations__first_day")))
    last_monday = today - timedelta(today.weekday()) - WEEK

    def remoteness(day: date) -> tuple[bool, bool, timedelta]:
        is_meant = "last week" in text.casefold() and last_monday <= day < last_monday + WEEK
        return not is_meant, day > today, abs(today - day)

    requests = {pk: dialogue.request for pk, dialogue in trips.values_list("pk", "dialogue")}
    fitting = [pk for pk, request in requests.items() if _goes_where_stated(request, stated)]
    nearest = min(fitting, key=lambda pk: remoteness(began[pk]), default=None)
    return Booking.objects.get(pk=nearest) if nearest else None


def _goes_where_stated(request: TripRequest, stated: TripRequest) -> bool:
    places = [request.destination, *(stop.place for stop in request.stops)]
    wanted = stated.destination
    return wanted is None or any(place and place.is_same_city(wanted) for place in places)


def _as_traveled(summary: TripSummary) -> TripRequest:
    """With the days as they were changed, and without what held for that occasion alone."""
    request = summary.booking.request if summary.outline.has_gaps else summary.outline.route
    if request.appointment:
        own = appointments.without_limits(summary.booking.request)
        request = request.replace(outbound_times=own.outbound_times, return_times=own.return_times)
    # Cuisines and house rules are never applied, and may be a fellow traveler's private words.
    request = request.replace(appointment=None, passengers=None, cuisines=(), house_rules=())
    for part in () if request.stops else summary.outlined:
        if isinstance(part.offer, FlightOffer) and not request.airlines:
            request = request.replace(airlines=(part.offer.airline,))
        elif part.offer and part.kind == Kind.HOTEL:
            request = request.replace(hotel_names=(part.offer.name,))
    return request


def _with_stated(request: TripRequest, stated: TripRequest) -> TripRequest:
    """The message's own words win. Its destination only said which trip was meant."""
    changes = {name: value for name, value in stated if value != getattr(NOTHING_NEW, name)}
    for name in ("destination", "stay_follows_flights", *_DAYS):
        changes.pop(name, None)
    if stated.kind is TripKind.FLIGHT:  # A bare day reads as a flight's.
        changes.pop("kind", None)
    if last_day := stated.return_date or stated.check_out:
        changes["return_date"] = last_day if request.wants_flight else None
        changes["check_out"] = last_day if request.wants_hotel else None
    airlines = tuple(code for code in request.airlines if code not in stated.avoided_airlines)
    hotel_names = () if stated.avoided_hotels or stated.near else request.hotel_names
    return request.replace(**{"airlines": airlines, "hotel_names": hotel_names, **changes})


def _first_day(request: TripRequest) -> date | None:
    return request.depart_date or request.check_in
