"""The reader that needs no model. Its rules are the same for every language.

A message is cut into tokens that its language's file tags. Patterns over the tags join tokens into
values, cues give the values their roles, and the words that are left are reported as unused.
"""

from typing import Any

from travelagent.assistant.dialogue import Context, Dialogue
from travelagent.assistant.grammar import (
    amounts,
    asides,
    coverage,
    dates,
    intents,
    labels,
    names,
    numbers,
    party,
    places,
    route,
    schedule,
    times,
    wishes,
)
from travelagent.assistant.grammar.refusals import mark_refusals
from travelagent.assistant.grammar.stops import Tour, read_beds
from travelagent.assistant.grammar.text import Text
from travelagent.assistant.grammar.tokens import unwrapped
from travelagent.assistant.languages import guess_language
from travelagent.assistant.proposal import Intent, Occasion, Proposal

_DATE_FIELDS = {"depart_date", "return_date", "check_in", "check_out"}
_CORRECTS = "( correction|instead|instead_of|change|try / ^ not (?! hotel|flight) )"
_MARGIN = {"sign": True, "harmless": True}
_PLACE_FIELDS = {"origin", "destination", "origin_airport", "destination_airport", "stops"}


def tokenize(
    message: str, earlier_language: str | None = None, *, keep_people: bool = False
) -> Text:
    typed = unwrapped(asides.without_trimmings(message))
    text = Text(typed, guess_language(typed, earlier_language))
    text.mark(
        "_!sign [ dash!glued ] _!glued|day|ordinal|numeric|month|weekday|name|code", pause=True
    )
    text.rewrite("( ^ / newline ) [ arrow!dash ]", lambda _: _MARGIN | {"quoted": True})
    text.rewrite("( ^ / newline ) [ dash ]", lambda _: _MARGIN | {"bullet": True})
    names.mark_names(text)
    if not keep_people:
        asides.take_people(text)
    return text


def is_plain_stop(message: str) -> bool:
    return intents.is_plain_stop(tokenize(message))


def find_values(text: Text, dialogue: Dialogue, context: Context) -> None:
    """In an order that lets the surest reading of a number or a name have it first."""
    asked = {*(dialogue.question.fields if dialogue.question else ())}
    labels.find_cost_codes(text)
    numbers.join_numbers(text)
    text.take("give_or_take dash? num|a unit")
    dates.find_calendar_dates(text)
    amounts.find_sums(text, context.currency, held=dialogue.request.budget is not None)
    places.find_cities_with_states(text)
    labels.find_hotels_and_spots(text)
    times.find_clocks(text)
    if len(dialogue.visits) == 1:
        text.mark("[ another ] unit_night", more=True)
    dates.find_dates(text, expected=bool(_DATE_FIELDS & asked) and "nights" not in asked)
    asides.set_aside(text)


def propose(message: str, dialogue: Dialogue, context: Context) -> Proposal:
    text = tokenize(message, dialogue.language)
    find_values(text, dialogue, context)
    intent, question = intents.find_intent(text)
    about = Proposal(intent=intent, language=text.language.code, question=question)
    if intent in (Intent.CANCEL, Intent.STATUS):
        return about
    # Not validated: every value was built by a typed rule.
    proposal = about.replace(**_read(text, dialogue))
    unused = coverage.unused_words(text)
    # "Are there compassionate fares?" speaks of flying, and asks for no flight.
    details = proposal.replace(flight=None, hotel=None) if unused else proposal
    if not intent and (proposal.is_empty or (details.is_empty and text.tagged("question_mark"))):
        intent = intents.intent_without_a_trip(text)
    elif intent is Intent.QUESTION and not proposal.is_empty:
        intent = None
    if intent is None and coverage.is_unreadable(text):
        return Proposal(is_unreadable=True)
    return proposal.replace(intent=intent, unused=unused)


def _read(text: Text, dialogue: Dialogue) -> dict[str, Any]:
    asked = {*(dialogue.question.fields if dialogue.question else ())}
    is_open_ended = amounts.find_lengths(text, expected="nights" in asked)
    stated = [*labels.read_labels(text), *amounts.read_bags(text), *wishes.read_credit(text)]
    wishes.find_airlines(text)
    heads, rooms = party.read_party(text, expected="passengers" in asked), party.read_rooms(text)
    is_uncounted = heads is None and not dialogue.request.passengers
    found: dict[str, Any] = {"passengers": rooms if is_uncounted else heads}
    places.find_places(text, expected=bool(_PLACE_FIELDS & asked))
    mentions = route.find_mentions(text, dialogue)
    mark_refusals(text, "hotel")
    beds = read_beds(text, mentions, dialogue)
    stated += route.avoided_airports(text, mentions, dialogue)
    found |= _read_places(text, mentions, dialogue)
    found["stops"] = (*found.get("stops", ()), *beds)
    stated += wishes.read_wishes(text)
    found |= wishes.read_services(text) | wishes.read_journey(text)
    found |= {"round_trip": True} if is_open_ended else {}
    found |= _read_calendar(text, dialogue, found)
    found["wishes"] = (*stated, *found["wishes"])
    at_hotel = found["hotel"] and not (found.get("origin") or found["flight"])
    counts_nights = not mentions and found["length"] and found["length"].unit == "nights"
    return found | {
        "noted": tuple(map(text.quote, text.tagged("round_trip_no", "own_room"))),
        "budgets": amounts.read_budgets(text, at_hotel=at_hotel),
        "corrects": bool(text.find(_CORRECTS)),
        "stays": bool(text.tagged("stay", "check_in", "check_out") or counts_nights),
        "goes_there": wishes.goes_there(text),
        "goes_home": any(token["goes_home"] for token in text.tagged("goes_home")),
    }


def _read_places(text: Text, mentions: list[route.Mention], dialogue: Dialogue) -> dict[str, Any]:
    """As cities in a state, or as several stops, or as a route's two ends."""
    origin = route.read_origin(text, mentions)
    region = route.read_region(text, mentions, origin)
    if "region" in region:
        return region
    tour = Tour(text, mentions, origin, dialogue)
    goals = tour.goals()
    fields = tour.read(goals) or route.read_ends(text, mentions, origin, goals)
    asked = dialogue.question.fields if dialogue.question else ()
    asks_origin = asked[:1] == ("origin",) or ("origin" in asked and text.tagged("is_there"))
    if (
        asks_origin
        and not origin
        and [goal.part for goal in goals] == ["location"]
        and "destination" in fields
    ):
        fields["origin"] = fields.pop("destination")  # Asked where from: "I'll be in Chicago".
    return region | fields


def _read_calendar(text: Text, dialogue: Dialogue, found: dict[str, Any]) -> dict[str, Any]:
    coverage.mark_narration(text)
    mark_refusals(text, "date")
    text.mark("change the|my|from{0,2} [ date ] to date", refused=True)
    request = dialogue.request
    flies = found["flight"] or found.get("origin") or (request.wants_flight and request.destination)
    at_hotel = not flies and bool(found["hotel"] or request.wants_hotel)
    days = schedule.Schedule(
        text, at_hotel, is_dated=bool(request.depart_date or request.check_in)
    ).read()
    fields: dict[str, Any] = dict(days)
    asked = dialogue.question.fields if dialogue.question else ()
    if (
        asked == ("return_date",)
        and list(days) == ["depart_date"]
        and not text.tagged("correction", "out")
    ):
        fields = {"return_date": days["depart_date"]}  # Asked when: "I leave on the 12th".
    if "return_date" not in days and days and not request.return_date:
        fields |= schedule.implied_return(text)
    fields |= times.read_times(text)
    parts = {name: fields.pop(name, None) for name in ("first", "last", "starts_at", "ends_at")}
    title = (
        coverage.take_purpose(text) if text.tagged("role", "occasion_day", "part", "time") else None
    )
    if title or any(parts.values()):
        fields["occasion"] = Occasion(title=title, **parts)
    lengths = [token["stated"] for token in text.tagged("stated") if "of_stop" not in token]
    return fields | {"times": tuple(fields["times"]), "length": lengths[-1] if lengths else None}
