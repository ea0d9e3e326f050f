"""Looking a place up in the light of the rest of the trip, and asking when that is not enough."""

from collections import Counter
from collections.abc import Iterable

from travelagent.assistant.dialogue import Choice, Problem, Question
from travelagent.assistant.resolve.draft import Draft, quoted
from travelagent.domain.airports import find_airport
from travelagent.domain.places import Lookup, look_up, look_up_from
from travelagent.domain.trips import Place, Region

_MAX_ALTERNATIVES = 3


def look_up_for(
    draft: Draft,
    quote: str,
    *,
    offered: Iterable[Place],
    countries: Iterable[str],
    within: Region | None,
) -> Lookup:
    """After "Which Portland?", "Maine" is the one in Maine.

    `countries` are those of the message's other places. Without any, the trip's are used.
    """
    for city, count in Counter(place.city for place in offered).items():
        if count > 1 and (narrowed := look_up(f"{city}, {quote}", respell=False)).certain:
            return narrowed
    either = [look_up(name) for name in quote.split(" or ")[:_MAX_ALTERNATIVES]]
    if len(either) > 1 and all(either):
        return Lookup(tuple(place for lookup in either for place in lookup.places))
    if within and (inside := look_up(f"{quote}, {within.name}", respell=False)):
        return inside
    found = look_up(quote)
    nearer = (look_up_from(quote, country) for country in countries or _countries(draft))
    return next((lookup for lookup in nearer if lookup != found), found)


def offered_places(draft: Draft, field: str) -> list[Place]:
    doubt = draft.doubt_about(field)
    return [choice.place for choice in doubt.question.choices if choice.place] if doubt else []


def refined(held: Place | None, new: Place) -> Place:
    """Naming a city again keeps the airport that was chosen; "Newark" picks one of New York's."""
    if held is None:
        return new
    if held.is_same_city(new):
        return new if new.settled else held
    return held.at(new.code) if len(held.airports) > 1 and new.code in held.airports else new


def which_place(field: str, quote: str, lookup: Lookup) -> Question:
    if lookup.area:
        verb = "leaving from" if field == "origin" else "going to"
        text = f"Which city in {lookup.area} are you {verb}?"
    else:
        text = f"Which {quoted(quote)} do you mean?"
    choices = (Choice(label=place.full_name, place=place) for place in lookup.places)
    return Question(
        field=field, text=text, choices=tuple({choice.label: choice for choice in choices}.values())
    )


def unknown_place(quote: str) -> Problem:
    text = f"I cannot find a place called {quoted(quote)}. Try a nearby city or an airport code."
    return Problem(code="unknown_place", text=text)


def _countries(draft: Draft) -> list[str]:
    request = draft.request
    if known := request.origin or request.destination:
        return [known.country]
    if offered := offered_places(draft, "origin"):
        return [place.country for place in offered]
    home = draft.context.home_airport and find_airport(draft.context.home_airport)
    return [home.country] if home else []
