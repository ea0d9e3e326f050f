"""Applying places to a trip."""

from travelagent.assistant.dialogue import Ambiguity, Choice, Problem, Question
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import QUESTIONS, Draft, quoted
from travelagent.assistant.resolve.lookups import (
    look_up_for,
    offered_places,
    refined,
    unknown_place,
    which_place,
)
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import Lookup, find_region, kilometres_between, look_up
from travelagent.domain.trips import Place

ENDS = ("origin", "destination")
_NEARBY_KM = 100


def apply_places(draft: Draft, proposal: Proposal, *, had_hotel: bool) -> None:
    quotes = {name: quote for name in ENDS if (quote := getattr(proposal, name))}
    has_goal = draft.request.destination and (draft.request.wants_flight or not had_hotel)
    flies_there = proposal.destination or proposal.place or has_goal
    if proposal.hotel_place and not flies_there:
        quotes["destination"] = proposal.hotel_place
    if proposal.place:
        role = _end_named(draft, proposal.instead_of or "") or _role_of(draft, proposal.place)
        quotes.setdefault(role, proposal.place)
    if proposal.goes_home and draft.context.home_airport:
        quotes.setdefault("destination", draft.context.home_airport)
    if _asks_before_moving(draft, proposal, quotes):
        del quotes["destination"]
    if proposal.reversed_route and not (quotes or draft.request.stops):
        _turn_round(draft)
    if not (draft.request.wants_flight or draft.request.goes_overland):
        quotes.pop("origin", None)
    for name in proposal.doubted.keys() & quotes.keys():
        _ask_whether_meant(draft, name, proposal.doubted[name], quotes.pop(name))
    first_stop = next((stop.name for stop in proposal.stops if stop.action == "visit"), None)
    _apply_ends(draft, quotes, beyond=proposal.region or first_stop)
    if proposal.any_airport:
        _accept_any_airport(draft, list(quotes))
    if proposal.hotel_place and flies_there:
        _stay_nearby(draft, proposal.hotel_place)


def _asks_before_moving(draft: Draft, proposal: Proposal, quotes: dict[str, str]) -> bool:
    """Asks about a new destination that no correcting word, origin or question announced."""
    was_asked = any(name.startswith("destination") for name in draft.asked)
    if proposal.corrects or proposal.instead_of or "origin" in quotes or was_asked:
        return False
    if "destination" not in quotes or len(draft.dialogue.visits) != 1:
        return False
    in_passing = proposal.place or (proposal.goes_there == "likely" and draft.request.wants_flight)
    return _ask_whether_it_moves(draft, quotes["destination"], is_explicit=not in_passing)


def _apply_ends(draft: Draft, quotes: dict[str, str], *, beyond: str | None) -> None:
    """Applies the origin and destination. `beyond` is a region or first stop, if one is named."""
    draft.written.update(quotes)
    other = {"origin": quotes.get("destination", beyond), "destination": quotes.get("origin")}
    other["return_from"] = beyond
    lookups = {name: _look_up(draft, name, quote, other[name]) for name, quote in quotes.items()}
    for name, lookup in lookups.items():
        if not lookup:
            _refuse_unknown(draft, name, quotes[name])
        elif not lookup.certain:
            draft.doubt(Ambiguity(question=which_place(name, quotes[name], lookup)))
            if name == "destination":
                _leave_for_area(draft, lookup)
    places = {name: lookup.certain for name, lookup in lookups.items() if lookup.certain}
    if beyond and "origin" in places and draft.request.destination:
        # The new origin may be the old destination.
        draft.set(destination=None)
    set_places(draft, places)
    if ends := [name for name in quotes if name in ENDS]:
        draft.remember(last_place=ends[-1])


def _ask_whether_meant(draft: Draft, name: str, words: str, guess: str) -> None:
    draft.doubt(Ambiguity(question=which_place(name, words, look_up(guess))))


def _leave_for_area(draft: Draft, lookup: Lookup) -> None:
    draft.set(stops=(), any_order=False)
    if lookup.area:
        region = find_region(lookup.area)
        is_state = region and any(place.region == region.code for place in lookup.places)
        draft.set(region=region if is_state else None, city_count=None)


def set_places(draft: Draft, places: dict[str, Place]) -> None:
    """Sets both ends at once, so that a route can be reversed."""
    if not places:
        return
    request = draft.request
    places = {name: refined(getattr(request, name), place) for name, place in places.items()}
    assumed = draft.dialogue.origin_assumed and "origin" not in places
    origin = places.get("origin", request.origin)
    problem = limits.route_problem(origin, places.get("destination", request.destination))
    if problem and not (assumed and request.destination is None):
        draft.refuse(problem)
        return
    draft.set(**places)
    draft.remember(origin_assumed=assumed)
    if new := places.get("destination"):
        draft.set(stops=(), any_order=False)
        if (request.city_count or 0) < 2:
            draft.set(region=None, city_count=None)
    if new and request.destination and not new.is_same_city(request.destination):
        draft.set(hotel_names=(), near=None, return_from=None)


def _turn_round(draft: Draft) -> None:
    origin, destination = draft.request.origin, draft.request.destination
    if origin and destination:
        set_places(draft, {"origin": destination, "destination": origin})


def _end_named(draft: Draft, quote: str) -> str | None:
    """Which end of the current route these words name, if either."""
    place = look_up(quote).certain
    for name in ENDS:
        held: Place | None = getattr(draft.request, name)
        if held and place and (held.is_same_city(place) or place.code in held.airports):
            return name
    return None


def _role_of(draft: Draft, quote: str) -> str:
    """Which end of the route a place is, when it was named with no "from" or "to"."""
    request = draft.request
    if not request.wants_flight:
        return "destination"
    if name := _end_named(draft, quote):
        return name
    if asked := [name for name in draft.asked if name in ENDS]:
        return asked[0]
    return draft.dialogue.last_place if request.destination else "destination"


def _look_up(draft: Draft, name: str, quote: str, elsewhere: str | None) -> Lookup:
    """`elsewhere` is the message's other place, whose country this one may share."""
    others = look_up(elsewhere, language=draft.dialogue.language).places if elsewhere else ()
    within = draft.request.region if name == "destination" and not elsewhere else None
    offered = offered_places(draft, name)
    found = look_up_for(
        draft, quote, offered=offered, other_end=next(iter(others), None), within=within
    )
    held: Place | None = getattr(draft.request, name)
    # A name that was settled once is not asked about again.
    if held and not found.area and " or " not in quote and len(found.places) > 1:
        return Lookup((held,)) if any(map(held.is_same_city, found.places)) else found
    return found


def _refuse_unknown(draft: Draft, name: str, quote: str) -> None:
    draft.refuse(unknown_place(quote))
    if name == "origin" and draft.request.origin is None:
        # Ask, or the home airport would silently become the origin.
        draft.doubt(Ambiguity(question=QUESTIONS["origin"]))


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
    """A hotel in a district or a nearby town is one to be near. Another city is another trip."""
    there, town = draft.request.destination, look_up(quote)
    if there is None or any(map(there.is_same_city, town.places)):
        return
    is_far = town.certain and kilometres_between(there, town.certain) > _NEARBY_KM
    # Buenos Aires has a Palermo, and London a Victoria.
    if is_far and town.prominence >= BUSY and town.places[0].country == there.country:
        text = f"I can look for a hotel in {there.city}, but not in {quoted(quote)} on this trip."
        draft.refuse(Problem(code="several_destinations", text=text))
    else:
        draft.set(near=quote)


def apply_way_home(draft: Draft, proposal: Proposal) -> None:
    """The way home may start from another city or airport, and must end where the trip began."""
    request = draft.request
    if proposal.return_from and "return_from" in proposal.doubted:
        _ask_whether_meant(
            draft, "return_from", proposal.doubted["return_from"], proposal.return_from
        )
    elif proposal.return_from and (request.wants_flight or not draft.request.destination):
        _apply_ends(draft, {"return_from": proposal.return_from}, beyond=proposal.destination)
        last = draft.dialogue.visits[-1].place if draft.dialogue.visits else None
        if (
            last
            and (start := draft.request.return_from)
            and set(last.airports) <= set(start.airports)
        ):
            draft.set(return_from=None)
        draft.remember(round_trip=True)
    if not proposal.return_to:
        return
    home = look_up(proposal.return_to)
    if request.origin is None and home.certain:
        set_places(draft, {"origin": home.certain})
    elif not (request.origin and any(map(request.origin.is_same_city, home.places))):
        text = (
            f"A trip ends where it began, so I cannot bring you back to "
            f"{quoted(proposal.return_to)}. Ask for one way, and then for another trip."
        )
        draft.refuse(Problem(code="several_destinations", text=text))


def _ask_whether_it_moves(draft: Draft, quote: str, *, is_explicit: bool) -> bool:
    """Another city with no word like "instead" may be a correction, a further stop, or neither.

    Until the answer, the request holds the likelier of the two. Returns whether it asked.
    """
    held, new = draft.request.destination, look_up(quote).certain
    if (
        not (held and new)
        or held.is_same_city(new)
        or limits.route_problem(draft.request.origin, new)
    ):
        return False
    if set(held.airports) & set(new.airports):
        is_district = bool(new.transfers) and draft.request.wants_hotel
        draft.set(**{"near": quote} if is_district else {})
        return is_district
    choices = (
        Choice(label=f"Go to {new.city}", place=new),
        Choice(label=f"Keep {held.city}", place=held),
    )
    text = (
        f"This trip was to {held.city}. Should it go to {new.city} instead? "
        f"To visit both, say “{held.city} then {new.city}”."
    )
    draft.set(destination=new if is_explicit else held)
    draft.ask(Ambiguity(question=Question(field="destination", text=text, choices=choices)))
    return True
