"""A state and a number of its cities, which are then asked for by name."""

from travelagent.assistant.dialogue import Ambiguity, Choice, Question
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.lookups import offered_places, which_place
from travelagent.domain.places import (
    Lookup,
    cities_of,
    find_country,
    find_region,
    kilometres_between,
    look_up,
)
from travelagent.domain.trips import Region

_EXAMPLES = 3
NO_MORE = Choice(label="No more cities", enough=True)


def region_named(quote: str) -> Region | None:
    """Finds a state by its name, its adjective ("Texan") or a misspelling."""
    return find_region(quote) or find_region(look_up(quote).area or "")


def apply_region(draft: Draft, proposal: Proposal) -> None:
    request = draft.request
    if proposal.region:
        draft.written["destination"] = proposal.region
        region = _region(draft, proposal.region, as_country=proposal.region_is_country)
        cities = cities_of(region) if region else find_country(proposal.region)
        cities = cities or look_up(proposal.region)
    elif proposal.city_count and request.region and not (proposal.stops or request.destination):
        region, cities = request.region, cities_of(request.region)
    else:
        return
    count = request.city_count if proposal.city_count is None else proposal.city_count
    if count is not None and (problem := limits.city_count_problem(count)):
        draft.refuse(problem)
        if request.destination:
            return
        count = None
    draft.set(region=region, city_count=count, stops=(), any_order=False, hotel_names=())
    draft.doubt(Ambiguity(question=_which_cities(cities, count)))


def more_cities(draft: Draft) -> Question | None:
    """Asks for more cities while fewer are named than the traveler asked for."""
    request, named = draft.request, len(draft.dialogue.visits)
    if not (named and request.city_count and named < request.city_count):
        return None
    missing = request.city_count - named
    which = "other city" if missing == 1 else f"{missing} other cities"
    where = f" in {request.region.name}" if request.region else ""
    return Question(field="stops", text=f"Which {which}{where} will you visit?", choices=(NO_MORE,))


def _region(draft: Draft, quote: str, *, as_country: bool) -> Region | None:
    """Georgia is the state or the country as the words say, or else whichever is nearer."""
    region, country = region_named(quote), find_country(quote)
    if not (region and country):
        return region
    origins = [draft.request.origin] if draft.request.origin else offered_places(draft, "origin")
    here, there = cities_of(region).places[0], country.places[0]
    farther = (
        kilometres_between(origin, here) > kilometres_between(origin, there) for origin in origins
    )
    return None if as_country or (origins and all(farther)) else region


def _which_cities(cities: Lookup, count: int | None) -> Question:
    if count in (None, 1):
        return which_place("destination", "", cities)
    *most, last = [place.city for place in cities.places[:_EXAMPLES]] or [""]
    examples = f" For example: {', '.join(most)} and {last}." if most else ""
    text = f"Which {count} cities in {cities.area} will you visit?{examples}"
    return Question(field="destination", text=text)
