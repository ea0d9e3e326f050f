"""Applies wishes to a request. They add up over a conversation, and the latest word stands."""

from typing import Any

from babel.numbers import get_territory_currencies

from travelagent.assistant.dialogue import Problem
from travelagent.assistant.proposal import Budget, Proposal, Wish
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.schedule import pair_of
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import (
    Facility,
    HouseRule,
    Leg,
    RoomType,
    Transport,
    TripRequest,
)

MAX_LISTED = 30
"""Of airlines, hotels or any other list. The largest alliance has fewer members."""
_TYPES: dict[str, Any] = {
    "cabin": Cabin,
    "facilities": Facility,
    "house_rules": HouseRule,
    "room_type": RoomType,
}
_OF_FLIGHTS = {"cabin", "airlines", "nonstop", "seat", "checked_bags", "no_basic_fare"}
_OF_FLIGHTS |= {"avoided_airports", "avoided_departures", "no_red_eye", "use_credit"}
_ONE_FOR_BOTH_WAYS = {"seat", "checked_bags"}
_OF_HOTELS = {"near", "hotel_names", "breakfast", "facilities"}
_ALTERNATIVES = {"airlines": "avoided_airlines", "hotel_names": "avoided_hotels"}
"""Lists of which any entry will do, each with the list of those that will not."""
_NOTED = {
    "facilities",
    "no_basic_fare",
    "no_red_eye",
    "avoided_departures",
    "hotel_names",
    "transport",
    "use_credit",
}


def apply_wishes(draft: Draft, proposal: Proposal) -> None:
    if (size := proposal.passengers) is not None:
        if problem := limits.party_problem(size, flying=draft.request.wants_flight):
            draft.refuse(problem)
        else:
            draft.set(passengers=size)
    for budget in proposal.budgets:
        _apply_budget(draft, budget)
    for field in _ALTERNATIVES:
        # Those named together are alternatives, and replace those that were named before.
        named = [wish for wish in proposal.wishes if wish.field == field and wish.wanted]
        if any(wish.direction is None for wish in named):
            draft.set(**_withdrawn(draft.request, field))
    for wish in proposal.wishes:
        fits = _has_a_part_for(draft.request, wish) and not _contradicts(wish, proposal)
        changes = _changes(draft.request, wish) if fits else None
        draft.set(**changes or {})
        if changes is None:
            draft.unused.append(wish.phrase or wish.words)
        elif wish.field in _NOTED or wish.direction:
            draft.noted.append(wish.phrase or wish.words)


def _contradicts(wish: Wish, proposal: Proposal) -> bool:
    """A request holds one seat, so of "aisle out, window back" the second is not used."""
    if proposal.corrects or not wish.wanted or wish.field not in _ONE_FOR_BOTH_WAYS:
        return False
    first = next(other for other in proposal.wishes if other.field == wish.field and other.wanted)
    return bool(first.value != wish.value)


def _has_a_part_for(request: TripRequest, wish: Wish) -> bool:
    if wish.field in _OF_FLIGHTS:
        return request.wants_flight or request.goes_overland
    return request.wants_hotel or wish.field not in _OF_HOTELS


def _changes(request: TripRequest, wish: Wish) -> dict[str, Any] | None:
    """None if the request cannot express the wish, as with "not a middle seat"."""
    field = wish.field
    if wish.value is None:
        avoided = {_ALTERNATIVES[field]: ()} if field in _ALTERNATIVES else {}
        return _withdrawn(request, field) | avoided
    wish = wish.replace(value=_TYPES.get(field, lambda value: value)(wish.value))
    if field == "transport":
        ban = wish.replace(value=Transport(wish.value), wanted=not wish.wanted)
        return {"banned_transport": _updated(request.banned_transport, ban)}
    if field == "room_type" and wish.value is RoomType.SHARED and not wish.wanted:
        return {field: request.room_type or RoomType.NOT_SHARED}
    if wish.direction or field not in TripRequest.model_fields:
        return _for_directions(request, wish)
    changes = _assigned(request, wish)
    if changes and field in Leg.model_fields and field not in _ALTERNATIVES:
        return _withdrawn(request, field) | changes
    return changes


def _for_directions(request: TripRequest, wish: Wish) -> dict[str, Any] | None:
    changes: dict[str, Any] = {}
    for name in [wish.direction] if wish.direction else ["outbound", "homeward"]:
        leg: Leg = getattr(request, name)
        if (own := _assigned(leg, wish)) is None:
            return None
        changes[name] = leg.replace(**own)
    if wish.field == "airlines" and wish.wanted:
        changes["airlines"] = _updated(request.airlines, wish)
    return changes


def _assigned(holder: TripRequest | Leg, wish: Wish) -> dict[str, Any] | None:
    field, held = wish.field, getattr(holder, wish.field)
    if isinstance(held, tuple):
        changes = {field: _updated(held, wish)}
        if opposite := _ALTERNATIVES.get(field):
            refusal = wish.replace(wanted=not wish.wanted)
            changes[opposite] = _updated(getattr(holder, opposite), refusal)
        return changes
    if wish.wanted:
        return {field: wish.value}
    if wish.value is True:
        return {field: False}
    return {field: None} if held == wish.value else {} if held else None


def _withdrawn(request: TripRequest, field: str) -> dict[str, Any]:
    default = TripRequest.model_fields[field].default
    legs = ("outbound", "homeward") if field in Leg.model_fields else ()
    return {field: default} | {
        name: getattr(request, name).replace(**{field: default}) for name in legs
    }


def _updated(held: tuple[Any, ...], wish: Wish) -> tuple[Any, ...]:
    others = tuple(value for value in held if str(value).casefold() != str(wish.value).casefold())
    return (*others, wish.value)[-MAX_LISTED:] if wish.wanted else others


def _apply_budget(draft: Draft, budget: Budget) -> None:
    if budget.limit is None:
        draft.set(budget=None, nightly_budget=None)
    elif isinstance(limit := _limit(draft, budget, budget.limit), Problem):
        draft.refuse(limit)
    elif problem := limits.budget_problem(limit):
        draft.refuse(problem)
    else:
        draft.set(**{"nightly_budget" if budget.per == "night" else "budget": limit})


def _limit(draft: Draft, budget: Budget, amount: Money) -> Money | Problem:
    request = draft.request
    places = filter(None, (request.origin, request.destination))
    local = (code for place in places for code in get_territory_currencies(place.country))
    if amount.currency != draft.context.currency:
        meant = next((code for code in local if code in budget.currencies), amount.currency)
        amount = Money.of(amount.amount, meant)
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
