"""The end of every turn: fill in what follows, clear what is impossible, and list what to ask."""

from collections.abc import Iterator

from travelagent.assistant.dialogue import Ambiguity, Problem, Question
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.arrival import check_arrival
from travelagent.assistant.resolve.draft import QUESTIONS, Draft, spoken
from travelagent.assistant.resolve.legs import check_days
from travelagent.assistant.resolve.lookups import which_airport
from travelagent.assistant.resolve.regions import more_cities
from travelagent.assistant.resolve.route import ENDS
from travelagent.assistant.resolve.schedule import JOURNEY, STAY, DateFields
from travelagent.domain.places import UnknownAirportError, place_of_airport
from travelagent.domain.trips import Place, TripKind


def complete(draft: Draft) -> tuple[str, ...]:
    """Sets the next question, and returns every field that is still to be asked about."""
    request = draft.request
    if request.wants_flight:
        _use_home_airport(draft)
        if problem := limits.route_problem(draft.request.origin, request.destination):
            draft.refuse(problem)
            draft.set(destination=None)
        _check_dates(draft, JOURNEY)
        check_arrival(draft)
    _check_stops(draft)
    if request.kind is TripKind.BOTH:
        _fit_stay_to_flights(draft)
    if request.wants_hotel:
        _check_dates(draft, STAY)
    if request.kind is TripKind.HOTEL:
        _travel_on_stay_dates(draft)
    _check_amounts(draft)
    questions = list(_questions(draft))
    draft.remember(question=questions[0] if questions else None)
    return tuple(question.field for question in questions)


def _use_home_airport(draft: Draft) -> None:
    try:
        home = place_of_airport(draft.context.home_airport or "")
    except UnknownAirportError:
        return
    for name in ENDS:
        place: Place | None = getattr(draft.request, name)
        if place and not place.settled and home.code in place.airports:
            draft.set(**{name: place.at(home.code)})
    request = draft.request
    if request.origin or draft.doubt_about("origin") or not draft.dialogue.visits:
        return
    # Someone flying to their own city is away from home.
    if not any(limits.route_problem(home, visit.place) for visit in draft.dialogue.visits):
        draft.set(origin=home)
        draft.remember(origin_assumed=True)


def _check_stops(draft: Draft) -> None:
    places = [visit.place for visit in draft.dialogue.visits]
    if problem := limits.stops_problem(places, draft.request.origin):
        draft.refuse(problem)
        draft.set(destination=None, stops=(), any_order=False)
    check_days(draft)


def _travel_on_stay_dates(draft: Draft) -> None:
    """A trip without flights still gets travel dates if it has a route."""
    request = draft.request
    if request.goes_overland or request.stops:
        draft.set(depart_date=request.check_in, return_date=request.check_out)
    elif request.depart_date:
        draft.set(depart_date=None, return_date=None)


def _check_dates(draft: Draft, pair: DateFields) -> None:
    for name in (pair.start, pair.end):
        day = getattr(draft.request, name)
        if day and (problem := limits.day_problem(draft, day)):
            _ask_again(draft, name, problem)
    start, end = getattr(draft.request, pair.start), getattr(draft.request, pair.end)
    if start and end and (problem := pair.problem(start, end)):
        _ask_again(draft, pair.end, problem)


def _ask_again(draft: Draft, name: str, problem: Problem) -> None:
    draft.refuse(problem)
    draft.doubt(Ambiguity(question=QUESTIONS[name]))
    if name in (STAY.start, STAY.end):
        draft.set(stay_follows_flights=False)


def _fit_stay_to_flights(draft: Draft) -> None:
    request = draft.request
    if draft.doubt_about("check_in") or draft.doubt_about("check_out"):
        return
    if request.stay_follows_flights or not (request.check_in or request.check_out):
        draft.set(check_in=request.depart_date, check_out=request.return_date)
        draft.set(stay_follows_flights=True)
        return
    check_in = request.check_in or request.depart_date
    check_out = request.check_out or request.return_date
    draft.set(check_in=check_in, check_out=check_out)
    too_early = check_out and request.depart_date and check_out < request.depart_date
    too_late = check_in and request.return_date and check_in > request.return_date
    if check_in and (too_early or too_late):
        text = f"The hotel stay from {spoken(check_in)} is outside the dates of the flights."
        draft.set(check_out=None)
        _ask_again(draft, "check_in", Problem(code="stay_outside_trip", text=text))


def _check_amounts(draft: Draft) -> None:
    request = draft.request
    size = request.passengers
    if size is not None and (problem := limits.party_problem(size, flying=request.wants_flight)):
        draft.refuse(problem)
        draft.doubt(Ambiguity(question=QUESTIONS["passengers"]))
    if request.budget is not None and (problem := limits.budget_problem(request.budget)):
        draft.refuse(problem)
        draft.set(budget=None)


def _questions(draft: Draft) -> Iterator[Question]:
    request = draft.request
    needed = _needed(draft)
    if doubt := draft.doubt_about("stops"):
        needed.discard("destination")
        yield doubt.question
    elif question := more_cities(draft):
        yield question
    for name in ("destination", "origin", "depart_date", "return_date", "check_in", "check_out"):
        if doubt := draft.doubt_about(name):
            yield doubt.question
        elif name in needed and getattr(request, name) is None:
            yield QUESTIONS[name]
    for name in ("return_from", "passengers", "kind"):
        if doubt := draft.doubt_about(name):
            yield doubt.question
    for name in (*ENDS, "return_from") if request.wants_flight else ():
        place: Place | None = getattr(request, name)
        if place and not place.settled:
            yield which_airport(f"{name}_airport", place)


def _needed(draft: Draft) -> set[str]:
    request, round_trip = draft.request, draft.dialogue.round_trip
    if not request.wants_flight:
        return {"destination", "check_in", "check_out"}
    needed = {"destination", "origin", "depart_date"}
    endless_stay = request.wants_hotel and request.check_out is None
    multi_city = len(draft.dialogue.visits) > 1
    if round_trip or (round_trip is None and (endless_stay or multi_city)):
        needed.add("return_date")
    elif endless_stay:
        needed.add("check_out")
    return needed
