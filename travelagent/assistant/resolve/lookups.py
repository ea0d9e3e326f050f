"""Looking a place up in the light of the rest of the trip, and asking when that is not enough."""

from collections import Counter
from collections.abc import Iterable

from travelagent.assistant.dialogue import Choice, Problem, Question
from travelagent.assistant.resolve.draft import Draft, quoted
from travelagent.domain.places import Lookup, airport_name, look_up
from travelagent.domain.trips import Place, Region

_MAX_ALTERNATIVES = 3


def look_up_for(
    draft: Draft,
    quote: str,
    *,
    offered: Iterable[Place],
    other_end: Place | None,
    within: Region | None,
) -> Lookup:
    """After "Which Portland?", "Maine" is the one in Maine.

    `other_end` is the message's other place. Without one, the trip's is used.
    """
    for city, count in Counter(place.city for place in offered).items():
        if count > 1 and (narrowed := look_up(f"{city}, {quote}", respell=False)).certain:
            return narrowed
    either = [look_up(name) for name in quote.split(" or ")[:_MAX_ALTERNATIVES]]
    if len(either) > 1 and all(either):
        return Lookup(tuple(place for lookup in either for place in lookup.places))
    if within and (inside := look_up(f"{quote}, {within.name}", respell=False)):
        return inside
    return look_up(
        quote, language=draft.dialogue.language, other_end=other_end or _known_end(draft)
    )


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


def which_airport(field: str, place: Place) -> Question:
    if place.crosses_border:
        served = (
            Choice(label=place.at(code).description, place=place.at(code))
            for code in place.airports
        )
        text = f"The nearest airport to {place.city} is in another country. Which will you use?"
        return Question(field=field, text=text, choices=tuple(served))
    anywhere = Choice(label=f"Any {place.city} airport", place=place.at_any_airport())
    airports = (
        Choice(label=f"{airport_name(code)} ({code})", place=place.at(code))
        for code in place.airports
    )
    verb = "fly to" if field.startswith("destination") else "leave from"
    text = f"You can {verb} {len(place.airports)} airports in {place.city}. Which airport?"
    return Question(field=field, text=text, choices=(anywhere, *airports))


def unknown_place(quote: str) -> Problem:
    text = f"I cannot find a place called {quoted(quote)}. Try a nearby city or an airport code."
    return Problem(code="unknown_place", text=text)


def _known_end(draft: Draft) -> Place | None:
    request = draft.request
    home = look_up(draft.context.home_airport).certain if draft.context.home_airport else None
    return (
        request.origin or request.destination or next(iter(offered_places(draft, "origin")), home)
    )
