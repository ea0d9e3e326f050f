"""Applying places to a trip."""

from travelagent.assistant.dialogue import Ambiguity, Problem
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
from travelagent.assistant.resolve.regions import region_named
from travelagent.domain.places import Lookup, find_region, look_up
from travelagent.domain.trips import Place

ENDS = ("origin", "destination")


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
    if proposal.reversed_route and not (quotes or draft.request.stops):
        _turn_round(draft)
    if not (draft.request.wants_flight or draft.request.goes_overland):
        quotes.pop("origin", None)
    first_stop = next((stop.quote for stop in proposal.stops if stop.action == "visit"), None)
    _apply_ends(draft, quotes, beyond=proposal.region or first_stop)
    if proposal.any_airport:
        _accept_any_airport(draft, list(quotes))
    if proposal.hotel_place and flies_there:
        _stay_nearby(draft, proposal.hotel_place)


def _apply_ends(draft: Draft, quotes: dict[str, str], *, beyond: str | None) -> None:
    """Applies the origin and destination. `beyond` is a region or first stop, if one is named."""
    draft.written.update(quotes)
    other = {"origin": quotes.get("destination", beyond), "destination": quotes.get("origin")}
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
    if quotes:
        draft.remember(last_place=list(quotes)[-1])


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
        draft.set(hotel_names=())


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
    region = region_named(elsewhere) if elsewhere else None
    others = look_up(elsewhere).places if elsewhere else ()
    countries = dict.fromkeys(place.country for place in (region, *others) if place)
    within = draft.request.region if name == "destination" and not elsewhere else None
    offered = offered_places(draft, name)
    found = look_up_for(draft, quote, offered=offered, countries=countries, within=within)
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
    """Refuses a further stop, and returns whether it did. A city already on the route is none."""
    if not quote:
        return False
    stop = look_up(quote).certain
    ends = (draft.request.origin, *(visit.place for visit in draft.dialogue.visits))
    if stop and any(end and set(end.airports) & set(stop.airports) for end in ends):
        return False
    text = (
        f"I cannot fit {quoted(quote)} in. A trip ends where it began, and comes home from its "
        "last city. To go there too, ask me to add it."
    )
    draft.refuse(Problem(code="several_destinations", text=text))
    return True
