"""The built-in parser: rules that turn one message into a proposal.

Each module knows one kind of phrase. They run in the order below, and each claims the words that
it reads, so the least ambiguous go first: the 9 of "$9", "9 pm" or "9 May" is gone before
anything looks for a head count, and place names are sought only among the words that remain.
"""

from typing import Any

from travelagent.assistant.dialogue import Dialogue
from travelagent.assistant.grammar import (
    asides,
    budget,
    cuisines,
    dates,
    hotel_cities,
    hotels,
    intents,
    leftovers,
    lengths,
    lodging,
    party,
    places,
    regions,
    route,
    schedule,
    stays,
    stops,
    times,
    transport,
    wishes,
)
from travelagent.assistant.grammar.message import Message, Span
from travelagent.assistant.proposal import Intent, Proposal

_DATE_FIELDS = {"depart_date", "return_date", "check_in", "check_out"}
_PLACE_FIELDS = {"origin", "destination", "origin_airport", "destination_airport", "stops"}
# A message that fills any of these fields describes a trip, whatever else it says.
_SUBSTANCE = {
    "origin",
    "destination",
    "place",
    "hotel_place",
    "date",
    "hotel_name",
    "nights",
    "days",
    "stops",
    "region",
    "hotel_cities",
    *_DATE_FIELDS,
}


def propose(text: str, dialogue: Dialogue) -> Proposal:
    message = Message(text)
    intents.claim_mail_boilerplate(message)
    asides.erase_asides(message)
    if not (dialogue.request.origin or dialogue.request.destination):
        asides.erase_going_home(message)
    intent = intents.find_intent(message)
    if intent and intent.value in (Intent.CANCEL, Intent.STATUS):
        return Proposal(intent=intent)
    found = _read(message, dialogue)
    if not _SUBSTANCE & found.keys():
        declines = any(name in found and not found[name].value for name in ("flight", "hotel"))
        declines = declines or "transport" in found
        intent = intent or (None if declines else intents.find_giving_up(message))
    asks = intent and intent.value is Intent.QUESTION
    if asks and found.keys() - {"stay", "house_rules", "cuisines"}:
        intent = None
    if not (intent or found):
        intent = intents.find_any_question(message)
    # Not validated: every value was built by a typed rule.
    return Proposal().replace(intent=intent, **found)


def _read(message: Message, dialogue: Dialogue) -> dict[str, Any]:
    asked = dialogue.question.fields if dialogue.question else ()
    request = dialogue.request
    found: dict[str, Any] = {"hotel_name": hotels.find_hotel_name(message)}
    codes = places.claim_route_codes(message)
    cities, order = regions.find_cities(message), stops.find_order(message)
    found["room_type"] = lodging.find_room_type(message)
    found["house_rules"] = lodging.find_house_rules(message)
    found["cuisines"] = cuisines.find_cuisines(message)
    budgets = budget.find_budgets(message, prior=request.budget is not None)
    found |= dict(zip(("budget", "second_budget"), budgets, strict=False))
    group = party.find_group(message)
    clock_times = times.find_clock_times(message)
    days = dates.find_dates(
        message, expected=bool(_DATE_FIELDS & {*asked}) and "nights" not in asked
    )
    open_end = lengths.find_vague_length(message)
    stated = lengths.find_lengths(message, expected="nights" in asked)
    found["times"] = (*times.find_parts_of_day(message), *clock_times)
    found |= wishes.find_airlines(message)
    found |= wishes.find_preferences(message)
    found["transport"] = transport.find_transport(message)
    found["round_trip"] = found["round_trip"] or open_end
    heads = party.find_party(message, expected="passengers" in asked)
    found["passengers"] = group or heads
    named = places.find_places(message, codes, expected=bool(_PLACE_FIELDS & {*asked}))
    found["nights_each"], stated = stays.find_nights_each(message, stated)
    prior = stops.PriorTrip(
        origin=request.origin,
        cities=tuple(visit.place for visit in dialogue.visits),
        asked=asked,
        wants_cities=(request.city_count or 0) > 1,
    )
    found["hotel_cities"], named = hotel_cities.find_hotel_cities(message, named, prior)
    multi_city = _read_places(message, prior, named, cities, stops.MultiCity({}, days, stated))
    found["left_out"] = leftovers.find_left_out(message, named, multi_city.fields, prior)
    found |= multi_city.fields | lengths.state_length(message, multi_city.lengths)
    found["any_order"] = order or found.get("any_order")
    found["city_count"] = regions.state_count(message, cities)
    found["refinement"] = wishes.find_refinement(message)
    found |= wishes.find_services(message)
    found["stay"] = wishes.find_stay(message)
    found = {name: value for name, value in found.items() if value}
    _note_hotel_alone(message, dialogue, named, found)
    return found | _read_dates(message, dialogue, multi_city.dates, named, found)


def _read_places(
    message: Message,
    prior: stops.PriorTrip,
    named: list[Span],
    cities: regions.Cities | None,
    whole: stops.MultiCity,
) -> stops.MultiCity:
    """Reads the places as cities in a state, or as several stops, or as a route's two ends."""
    if cities and (fields := regions.read_region(message, cities, named)):
        return whole._replace(fields=fields)
    if multi_city := stops.read_multi_city(message, named, whole.dates, whole.lengths, prior):
        return multi_city
    ends = route.assign_places(
        message,
        named,
        asked_origin=[name for name in prior.asked if name in _PLACE_FIELDS][:1] == ["origin"],
        has_route=bool(prior.origin and any(prior.cities[:1])),
    )
    return whole._replace(fields=ends)


def _note_hotel_alone(
    message: Message, dialogue: Dialogue, named: list[Span], found: dict[str, Any]
) -> None:
    """Recognizes a request for hotels alone, whose places would otherwise imply a flight."""
    if "hotel" not in found or "flight" in found or dialogue.request.destination:
        return
    ends = found.keys() & {"origin", "destination", "region", "stops"}
    if ends == {"stops"} and route.cue_before(message, named[0].start) == "hotel_place":
        found["flight"] = found["hotel"].replace(value=False)
    elif ends == {"origin"} and route.begins_with_whereabouts(message, named):
        found.setdefault("hotel_place", found.pop("origin"))


def _read_dates(
    message: Message,
    dialogue: Dialogue,
    days: list[dates.DateWords],
    named: list[Span],
    found: dict[str, Any],
) -> dict[str, str]:
    request, asked = dialogue.request, dialogue.question.fields if dialogue.question else ()
    flying = "flight" in found or "origin" in found
    checked_in = not request.wants_flight and bool(request.check_in or "check_out" in asked)
    days = schedule.drop_background(message, days, named)
    roles = schedule.assign_dates(message, days, flying=flying, checked_in=checked_in)
    comes_back = found["round_trip"].value if "round_trip" in found else dialogue.round_trip
    if comes_back and "other_date" in roles:
        roles.setdefault("return_date", roles.pop("other_date"))
    return roles
