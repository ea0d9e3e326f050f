"""Applying what is to be booked, and the traveler's wishes about it."""

from typing import TypeVar

from travelagent.assistant.dialogue import Problem
from travelagent.assistant.grammar.budget import Budget, read_budget
from travelagent.assistant.grammar.hotels import ANY_HOTEL
from travelagent.assistant.grammar.times import read_limits
from travelagent.assistant.grammar.wishes import ANY_AIRLINE
from travelagent.assistant.proposal import Proposal, Stated, TimeLimit, Wish
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import Draft, quoted
from travelagent.assistant.resolve.schedule import fly_on_stay_dates, pair_of
from travelagent.domain.airlines import find_airline
from travelagent.domain.money import Money
from travelagent.domain.trips import TimeWindow, Transport, TripKind

T = TypeVar("T")

MAX_HOTEL_NAME_LENGTH = 120
MAX_WISHES = 10


def apply_kind(draft: Draft, proposal: Proposal) -> None:
    proposal = _apply_transport(draft, proposal)
    if proposal.hotel:
        draft.remember(hotel_declined=not proposal.hotel.value)
    request, kind = draft.request, _kind(draft, proposal)
    if kind is not request.kind:
        draft.set(kind=kind)
        _carry_dates_over(draft, was=request.kind)
    if proposal.round_trip and draft.request.wants_flight:
        set_round_trip(draft, proposal.round_trip.value)


def _apply_transport(draft: Draft, proposal: Proposal) -> Proposal:
    """Returns the proposal with a flight wanted again, if this lifts a ban on flying."""
    was = draft.request
    # The mere word "flight" lifts an earlier ban, but not one in the same message.
    asks = proposal.flight and proposal.flight.value
    banned = tuple(mode for mode in was.banned_transport if not (asks and mode is Transport.FLIGHT))
    bans = tuple(wish.replace(wanted=not wish.wanted) for wish in proposal.transport)
    draft.set(banned_transport=_updated(banned, bans))
    if was.goes_overland and not draft.request.goes_overland:
        return proposal.replace(flight=Stated[bool](quote="", value=True))
    return proposal


def _updated(held: tuple[T, ...], wishes: tuple[Wish[T], ...]) -> tuple[T, ...]:
    wanted = dict.fromkeys(held, True) | {wish.value: wish.wanted for wish in wishes}
    return tuple(value for value, is_wanted in wanted.items() if is_wanted)[:MAX_WISHES]


def set_round_trip(draft: Draft, round_trip: bool) -> None:
    draft.remember(round_trip=round_trip)
    if not round_trip:
        if draft.request.check_out:
            draft.set(stay_follows_flights=False)
        draft.set(return_date=None, return_times=TimeWindow())


def _kind(draft: Draft, proposal: Proposal) -> TripKind | None:
    request = draft.request
    if request.goes_overland:
        return TripKind.HOTEL
    multi_city = _is_multi_city(proposal)
    flight = bool(request.kind in (TripKind.FLIGHT, TripKind.BOTH) or request.origin)
    hotel = request.wants_hotel
    flies = proposal.origin or proposal.cabin or proposal.airline or proposal.nonstop
    lodges: object = proposal.hotel_name or proposal.check_in or proposal.check_out
    lodges = lodges or (proposal.room_type and proposal.room_type.value)
    lodges = lodges or (multi_city and not draft.dialogue.hotel_declined)
    if proposal.flight:
        flight = proposal.flight.value
    elif (
        proposal.origin
        or (flies and not (hotel or proposal.hotel))
        or (multi_city and request.kind is not TripKind.HOTEL)
    ):
        flight = True
    if proposal.hotel:
        hotel = proposal.hotel.value
    elif lodges or (proposal.flight and not flight) or (not flight and _only_stays(proposal)):
        hotel = True
    if hotel:
        return TripKind.BOTH if flight else TripKind.HOTEL
    stated = proposal.flight or proposal.hotel or request.kind
    return (
        TripKind.FLIGHT
        if stated or (proposal.round_trip and not proposal.round_trip.value)
        else None
    )


def _is_multi_city(proposal: Proposal) -> bool:
    """Whether the message makes the trip multi-city."""
    actions = [stop.action for stop in proposal.stops]
    several = proposal.region and proposal.city_count and proposal.city_count.value > 1
    return (
        bool(several) or actions.count("visit") > 1 or actions.count("add") > actions.count("drop")
    )


def _only_stays(proposal: Proposal) -> bool:
    """Whether only a stay is meant: "two nights from Friday", unlike "Boston for two nights"."""
    if not proposal.stay:
        return False
    named = proposal.destination or proposal.place
    return not (named and proposal.stay.lower().startswith("night"))


def _carry_dates_over(draft: Draft, was: TripKind | None) -> None:
    request = draft.request
    if was is TripKind.HOTEL:
        fly_on_stay_dates(draft)
    elif request.kind is TripKind.BOTH:
        draft.set(stay_follows_flights=True)
    if request.kind is TripKind.HOTEL:
        draft.set(
            check_in=request.check_in or request.depart_date,
            check_out=request.check_out or request.return_date,
        )
        draft.set(origin=request.origin if request.goes_overland else None)
        draft.set(depart_date=None, return_date=None, stay_follows_flights=False)
    elif not request.wants_hotel:
        draft.set(check_in=None, check_out=None, hotel_names=(), stay_follows_flights=False)


def apply_preferences(draft: Draft, proposal: Proposal) -> None:
    if proposal.passengers:
        size = proposal.passengers.value
        if problem := limits.party_problem(size, flying=draft.request.wants_flight):
            draft.refuse(problem)
        else:
            draft.set(passengers=size)
    for quote in filter(None, (proposal.second_budget, proposal.budget)):
        _apply_budget(draft, quote)
    if proposal.room_type:
        draft.set(room_type=proposal.room_type.value)
    draft.set(
        house_rules=_updated(draft.request.house_rules, proposal.house_rules),
        cuisines=_updated(draft.request.cuisines, proposal.cuisines),
    )
    if proposal.hotel_name and draft.request.wants_hotel:
        name = " ".join(proposal.hotel_name.split())[:MAX_HOTEL_NAME_LENGTH]
        draft.set(hotel_names=() if ANY_HOTEL.search(name.lower()) else (name,))
    if draft.request.wants_flight:
        _apply_flight_preferences(draft, proposal)


def _apply_flight_preferences(draft: Draft, proposal: Proposal) -> None:
    if proposal.cabin:
        draft.set(cabin=proposal.cabin.value)
    if proposal.nonstop:
        draft.set(nonstop=proposal.nonstop.value)
    _apply_airlines(draft, proposal)
    for leg in ("outbound", "return"):
        _apply_times(draft, f"{leg}_times", [limit for limit in proposal.times if limit.leg == leg])


def _apply_airlines(draft: Draft, proposal: Proposal) -> None:
    """The latest statement about an airline wins: "United after all" cancels "not United"."""
    wanted, avoided = next(iter(draft.request.airlines), None), draft.request.avoided_airlines
    if proposal.airline and ANY_AIRLINE.search(proposal.airline.lower()):
        wanted, avoided = None, ()
    elif proposal.airline and (code := _airline_code(draft, proposal.airline)):
        wanted, avoided = code, tuple(other for other in avoided if other != code)
    for quote in proposal.avoided_airlines:
        if (code := _airline_code(draft, quote)) and code not in avoided:
            avoided = (*avoided, code)
    draft.set(
        airlines=(wanted,) if wanted and wanted not in avoided else (), avoided_airlines=avoided
    )


def _airline_code(draft: Draft, quote: str) -> str | None:
    if (code := find_airline(quote)) is None:
        text = f"I do not know an airline called {quoted(quote)}."
        draft.refuse(Problem(code="unknown_airline", text=text))
    return code


def _apply_times(draft: Draft, name: str, stated: list[TimeLimit]) -> None:
    """Limits in one message combine ("morning, not too early"), and replace any earlier ones."""
    changes = {}
    for limit in stated:
        bounds = read_limits(limit.quote)
        if bounds is None:
            text = f"I cannot read {quoted(limit.quote)} as a time of day."
            draft.refuse(Problem(code="unreadable_time", text=text))
            continue
        for side, bound in zip(("after", "before"), bounds, strict=True):
            key = f"{limit.event}_{side}"
            if bound or key not in changes:
                changes[key] = bound
    if changes:
        draft.set(**{name: getattr(draft.request, name).replace(**changes)})


def _apply_budget(draft: Draft, quote: str) -> None:
    budget = read_budget(quote, draft.context.currency)
    if budget is None:
        text = f"I cannot read {quoted(quote)} as an amount of money."
        draft.refuse(Problem(code="unreadable_budget", text=text))
    elif budget.limit is None:
        draft.set(budget=None, nightly_budget=None)
    elif isinstance(limit := _limit(draft, budget, budget.limit), Problem):
        draft.refuse(limit)
    elif problem := limits.budget_problem(limit):
        draft.refuse(problem)
    else:
        draft.set(**{"nightly_budget" if budget.per == "night" else "budget": limit})


def _limit(draft: Draft, budget: Budget, amount: Money) -> Money | Problem:
    request = draft.request
    if budget.each:
        amount *= request.passengers or 1
    if budget.per == "day":
        pair = pair_of(request)
        start, end = getattr(request, pair.start), getattr(request, pair.end)
        if not (start and end):
            text = "For a budget by the day I need both dates first. Or give the whole sum."
            return Problem(code="unreadable_budget", text=text)
        amount *= (end - start).days + 1
    if not budget.change:
        return amount
    held = request.nightly_budget if budget.per == "night" else request.budget
    if held is None or held.currency != amount.currency:
        text = f"There is no budget in {amount.currency} to change. Give the whole sum."
        return Problem(code="unreadable_budget", text=text)
    return held + amount * budget.change
