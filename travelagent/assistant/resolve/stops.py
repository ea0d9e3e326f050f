"""Applying several cities to a trip, and changes to them."""

from dataclasses import dataclass

from travelagent.assistant.dialogue import Ambiguity, Problem, Question, Visit
from travelagent.assistant.proposal import Day, Proposal, StopWords
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import Draft, quoted
from travelagent.assistant.resolve.lookups import (
    look_up_for,
    offered_places,
    refined,
    unknown_place,
    which_airport,
    which_place,
)
from travelagent.domain.places import look_up
from travelagent.domain.spelling import name_key
from travelagent.domain.trips import Place, Stop


@dataclass
class Leg:
    """A visit while a message is being applied, with the words for its days."""

    visit: Visit
    arrive: Day | None = None
    leave: Day | None = None


def as_changes(draft: Draft, proposal: Proposal) -> Proposal:
    """In a multi-city trip, reads a place that is named alone as a change to its cities."""
    visits, quote = draft.dialogue.visits, proposal.place or proposal.hotel_place
    if proposal.stops or proposal.origin or len(visits) < 2:
        return proposal
    new = quote or proposal.destination
    doubted = next((visit.words for visit in visits if visit.place is None), None)
    old = proposal.instead_of if index_of(visits, proposal.instead_of) is not None else None
    if new and (old or (doubted and "stops" in draft.asked)):
        words = StopWords(name=new, action="add", instead_of=old or doubted)
    elif old:
        words = StopWords(name=old, action="drop")
    elif quote and index_of(visits, quote) is None and not _is_about_origin(draft, proposal, quote):
        text = f"Is {quoted(quote)} one more city? Say “add”, or which city it is instead of."
        draft.refuse(Problem(code="unclear_stop", text=text))
        return proposal.replace(place=None, hotel_place=None)
    elif index_of(visits, quote) is not None:
        # "Just Boston" keeps that city alone.
        return proposal.replace(place=None, destination=quote)
    else:
        return proposal
    return proposal.replace(stops=(words,), place=None, destination=None, hotel_place=None)


def apply_stops(draft: Draft, proposal: Proposal) -> tuple[list[Leg], bool]:
    """Returns the trip's cities after this message, and whether the change was accepted."""
    held = draft.dialogue.visits
    named = [stop for stop in proposal.stops if stop.action == "visit"]
    legs = [] if named else [Leg(visit) for visit in held]
    problems = len(draft.problems)
    if proposal.nights_each:
        draft.remember(nights_each=proposal.nights_each.nights)
        legs = [Leg(leg.visit.replace(nights=None)) for leg in legs]
    for words in proposal.stops:
        _apply(draft, legs, words, kept=() if proposal.nights_each else held)
    if proposal.hotel:
        legs = [
            Leg(leg.visit.replace(hotel=True), leg.arrive, leg.leave) if not proposal.stops else leg
            for leg in legs
        ]
    if any(words.hotel for words in proposal.stops):
        _keep_only_named_hotels(legs, proposal)
    if proposal.reversed_route and len(legs) > 1:
        legs = _undated(legs[::-1])
    if problem := limits.stops_problem([leg.visit.place for leg in legs], draft.request.origin):
        draft.refuse(problem)
    if problem or (len(draft.problems) > problems and not named):
        return legs, False
    any_order = _any_order(draft, proposal)
    if any_order and not draft.request.any_order:
        legs = _undated(legs)
    if proposal.stops or len(legs) > 1:
        set_visits(draft, [leg.visit for leg in legs], any_order=any_order)
    return legs, True


def _keep_only_named_hotels(legs: list[Leg], proposal: Proposal) -> None:
    """To want "a hotel only in Boston" declines the others."""
    for leg in legs:
        named = (index_of((leg.visit,), words.name) == 0 for words in proposal.stops if words.hotel)
        leg.visit = leg.visit.replace(hotel=any(named))


def choose_city(draft: Draft, place: Place) -> None:
    """Settles the first ambiguous city."""
    visits = list(draft.dialogue.visits)
    index = next(index for index, visit in enumerate(visits) if visit.place is None)
    visits[index] = visits[index].replace(place=place.at_any_airport(), question=None)
    if problem := limits.stops_problem([visit.place for visit in visits], draft.request.origin):
        draft.refuse(problem)
    else:
        set_visits(draft, visits)


def set_visits(draft: Draft, visits: list[Visit], *, any_order: bool | None = None) -> None:
    """Stores the visits. They become the request's stops only once none is ambiguous."""
    request, several = draft.request, len(visits) > 1
    each_for = draft.dialogue.nights_each
    visits = [
        visit if visit.nights is not None else visit.replace(nights=each_for) for visit in visits
    ]
    first = visits[0].place if visits else None
    if not (first and request.destination and first.is_same_city(request.destination)):
        draft.set(hotel_names=())
    stops = tuple(
        Stop(
            place=visit.place.at_any_airport(),
            arrive_on=visit.arrive_on,
            nights=visit.nights,
            hotel=visit.hotel,
        )
        for visit in visits
        if visit.place
    )
    draft.set(
        destination=first and first.at_any_airport(),
        stops=stops if several and len(stops) == len(visits) else (),
        any_order=several and (request.any_order if any_order is None else any_order),
    )
    if len(visits) >= (request.city_count or 0):
        draft.set(region=None, city_count=None)
    if question := next((visit.question for visit in visits if visit.question), None):
        draft.ask(Ambiguity(question=question, visits=tuple(visits)))


def _any_order(draft: Draft, proposal: Proposal) -> bool:
    if proposal.any_order is not None:
        return proposal.any_order
    placed = any(
        stop.before or stop.after or stop.position or stop.leave for stop in proposal.stops
    )
    return (draft.request.any_order or bool(draft.request.city_count)) and not placed


def _apply(draft: Draft, legs: list[Leg], words: StopWords, kept: tuple[Visit, ...]) -> None:
    visits = tuple(leg.visit for leg in legs)
    if words.action in ("visit", "add"):
        leg, index = Leg(_visit(draft, words, kept, visits)), index_of(visits, words.instead_of)
        if index is None:
            legs.append(leg)
        else:
            old = legs[index].visit
            leg.visit = leg.visit.replace(arrive_on=old.arrive_on, nights=old.nights)
            legs[index] = leg
    elif (index := index_of(visits, words.name)) is None:
        text = f"{quoted(words.name)} is not one of this trip's cities."
        draft.refuse(Problem(code="not_a_stop", text=text))
        return
    elif words.action == "drop":
        del legs[index]
        return
    else:
        leg, place = legs[index], look_up(words.name).certain
        if place and leg.visit.place and place.settled and place.code in leg.visit.place.airports:
            leg.visit = leg.visit.replace(place=refined(leg.visit.place, place))
    leg.arrive, leg.leave = words.arrive or leg.arrive, words.leave or leg.leave
    if words.nights is not None:
        leg.visit = leg.visit.replace(nights=words.nights)
    if words.hotel is not None:
        leg.visit = leg.visit.replace(hotel=words.hotel)
    _move(legs, leg, words)


def _visit(
    draft: Draft, words: StopWords, kept: tuple[Visit, ...], earlier: tuple[Visit, ...]
) -> Visit:
    quote = words.name
    if (index := index_of(kept, quote)) is not None and kept[index].place:
        return kept[index].replace(arrive_on=None)
    lookup = look_up_for(
        draft,
        quote,
        offered=offered_places(draft, "stops"),
        other_end=next((visit.place for visit in reversed(earlier) if visit.place), None),
        within=draft.request.region,
    )
    if (place := lookup.certain) and place.crosses_border and not place.settled:
        return Visit(words=quote, question=which_airport("stops", place))
    if place:
        return Visit(words=quote, place=place)
    if lookup:
        return Visit(words=quote, question=which_place("stops", quote, lookup))
    draft.refuse(unknown_place(quote))
    text = f"Which city do you mean by {quoted(quote)}?"
    return Visit(words=quote, question=Question(field="stops", text=text))


def _move(legs: list[Leg], leg: Leg, words: StopWords) -> None:
    others = [other for other in legs if other is not leg]
    beside = index_of(tuple(other.visit for other in others), words.before or words.after)
    if words.position:
        index = 0 if words.position == "first" else len(others)
    elif beside is not None:
        index = beside + (not words.before)
    else:
        return
    moved = [*others[:index], leg, *others[index:]]
    if any(old is not new for old, new in zip(legs, moved, strict=True)):
        # The days were those of the old order, and the first was the departure's.
        stale = moved if words.action == "amend" else moved[1:2] if index == 0 else []
        _undated(stale)
        legs[:] = moved


def _undated(legs: list[Leg]) -> list[Leg]:
    for leg in legs:
        leg.visit = leg.visit.replace(arrive_on=None)
    return legs


def index_of(visits: tuple[Visit, ...], quote: str | None) -> int | None:
    """The index of the visit that these words name."""
    if not quote:
        return None
    places = look_up(quote).places
    for index, visit in enumerate(visits):
        held = visit.place
        if held and any(
            held.is_same_city(place) or place.code in held.airports for place in places
        ):
            return index
        if not held and name_key(visit.words) == name_key(quote):
            return index
    return None


def _is_about_origin(draft: Draft, proposal: Proposal, quote: str) -> bool:
    origin = draft.request.origin
    named = (Visit(words=origin.city, place=origin),) if origin else ()
    names = (index_of(named, words) is not None for words in (quote, proposal.instead_of))
    return any(field.startswith("origin") for field in draft.asked) or any(names)
