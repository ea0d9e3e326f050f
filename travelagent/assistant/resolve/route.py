"""Applying places to a trip."""

from collections import Counter

from travelagent.assistant.dialogue import Choice, Doubt, Problem, Question
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import Draft, quoted
from travelagent.domain.places import Lookup, look_up
from travelagent.domain.trips import Place

ENDS = ("origin", "destination")
_MAX_ALTERNATIVES = 3


def apply_places(draft: Draft, proposal: Proposal, *, had_hotel: bool) -> None:
    quotes = {name: quote for name in ENDS if (quote := getattr(proposal, name))}
    flies_there = draft.request.wants_flight and (
        proposal.destination or (draft.request.destination and not had_hotel)
    )
    if proposal.hotel_place and not flies_there:
        quotes["destination"] = proposal.hotel_place
    if proposal.place:
        role = _end_named(draft, proposal.instead_of or "") or _role_of(draft, proposal.place)
        quotes.setdefault(role, proposal.place)
    if proposal.reversed_route and not quotes:
        _turn_round(draft)
    if not draft.request.wants_flight:
        quotes.pop("origin", None)
    _apply_ends(draft, quotes)
    if proposal.any_airport:
        _accept_any_airport(draft, list(quotes))
    if proposal.hotel_place and flies_there:
        _stay_nearby(draft, proposal.hotel_place)


def _apply_ends(draft: Draft, quotes: dict[str, str]) -> None:
    lookups = {name: _look_up(draft, name, quote) for name, quote in quotes.items()}
    for name, lookup in lookups.items():
        if not lookup:
            _refuse_unknown(draft, name, quotes[name])
        elif not lookup.certain:
            draft.doubt(Doubt(question=_which_place(name, quotes[name], lookup)))
    set_places(draft, {name: each.certain for name, each in lookups.items() if each.certain})
    if quotes:
        draft.remember(last_place=list(quotes)[-1])


def set_places(draft: Draft, places: dict[str, Place]) -> None:
    """Both ends at once, so that a route can be turned round."""
    if not places:
        return
    request = draft.request
    places = {name: _refined(getattr(request, name), place) for name, place in places.items()}
    assumed = draft.dialogue.origin_assumed and "origin" not in places
    origin = places.get("origin", request.origin)
    problem = limits.route_problem(origin, places.get("destination", request.destination))
    if problem and not (assumed and request.destination is None):
        draft.refuse(problem)
        return
    draft.set(**places)
    draft.remember(origin_assumed=assumed)
    new = places.get("destination")
    if new and request.destination and not new.is_same_city(request.destination):
        draft.set(hotel_name=None)


def _refined(held: Place | None, new: Place) -> Place:
    """Naming a city again keeps the airport that was chosen; "Newark" picks one of New York's."""
    if held is None:
        return new
    if held.is_same_city(new):
        return new if new.settled else held
    return held.at(new.code) if not held.settled and new.code in held.airports else new


def _turn_round(draft: Draft) -> None:
    origin, destination = draft.request.origin, draft.request.destination
    if origin and destination:
        set_places(draft, {"origin": destination, "destination": origin})


def _end_named(draft: Draft, quote: str) -> str | None:
    """The end of the held route that these words name."""
    place = look_up(quote).certain
    for name in ENDS:
        held: Place | None = getattr(draft.request, name)
        if held and place and (held.is_same_city(place) or place.code in held.airports):
            return name
    return None


def _role_of(draft: Draft, quote: str) -> str:
    """Of a place that was named with no "from" or "to"."""
    request = draft.request
    if not request.wants_flight:
        return "destination"
    if name := _end_named(draft, quote):
        return name
    if asked := [name for name in draft.asked if name in ENDS]:
        return asked[0]
    return draft.dialogue.last_place if request.destination else "destination"


def _look_up(draft: Draft, name: str, quote: str) -> Lookup:
    """After "Which Portland?", "Maine" is the one in Maine."""
    doubt = draft.doubt_about(name)
    offered = [each.place for each in doubt.question.choices if each.place] if doubt else []
    for city, count in Counter(each.city for each in offered).items():
        if count > 1 and (narrowed := look_up(f"{city}, {quote}", respell=False)).certain:
            return narrowed
    either = [look_up(each) for each in quote.split(" or ")[:_MAX_ALTERNATIVES]]
    if len(either) > 1 and all(either):
        return Lookup(tuple(place for each in either for place in each.places))
    return look_up(quote)


def _refuse_unknown(draft: Draft, name: str, quote: str) -> None:
    text = f"I cannot find a place called {quoted(quote)}. Try a nearby city or an airport code."
    draft.refuse(Problem(code="unknown_place", text=text))
    if name == "origin" and draft.request.origin is None:
        # Or the home airport would quietly take its place.
        draft.doubt(Doubt(question=Question(field=name, text="Where are you flying from?")))


def _which_place(name: str, quote: str, lookup: Lookup) -> Question:
    if lookup.area:
        verb = "leaving from" if name == "origin" else "going to"
        text = f"Which city in {lookup.area} are you {verb}?"
    else:
        text = f"Which {quoted(quote)} do you mean?"
    choices = (Choice(label=place.full_name, place=place) for place in lookup.places)
    return Question(field=name, text=text, choices=tuple({c.label: c for c in choices}.values()))


def _accept_any_airport(draft: Draft, named: list[str]) -> None:
    asked = [name for name in ENDS if f"{name}_airport" in draft.asked]
    for name in named or asked or ENDS:
        place: Place | None = getattr(draft.request, name)
        if place and not place.settled:
            draft.set(**{name: place.at_any_airport()})
        elif place and not named and not (name == "origin" and draft.dialogue.origin_assumed):
            whole = look_up(place.full_name).certain or place
            draft.set(**{name: whole.at_any_airport()})


def _stay_nearby(draft: Draft, quote: str) -> None:
    """With a flight to SFO and a hotel in Palo Alto, the destination is Palo Alto by way of SFO."""
    flown_to, town = draft.request.destination, look_up(quote).certain
    if flown_to is None or (town and town.is_same_city(flown_to)):
        return
    labels = (f"{town.full_name} ({code})" for code in flown_to.airports) if town else ()
    if nearby := next(filter(None, (look_up(label).certain for label in labels)), None):
        draft.set(destination=nearby)
    else:
        text = (
            f"I can look for a hotel in {flown_to.city}, but not in {quoted(quote)} on this trip."
        )
        draft.refuse(Problem(code="several_destinations", text=text))


def refuse_further_stop(draft: Draft, quote: str | None) -> bool:
    """Whether there was one to refuse, and not just an end of the route named again."""
    if not quote:
        return False
    stop, ends = look_up(quote).certain, (draft.request.origin, draft.request.destination)
    if stop and any(end and set(end.airports) & set(stop.airports) for end in ends):
        return False
    text = f"I can book one destination at a time, so {quoted(quote)} needs a trip of its own."
    draft.refuse(Problem(code="several_destinations", text=text))
    return True
