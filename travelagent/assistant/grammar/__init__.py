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
    dates,
    hotels,
    intents,
    party,
    places,
    route,
    schedule,
    times,
    wishes,
)
from travelagent.assistant.grammar.message import Message
from travelagent.assistant.proposal import Intent, Proposal

_DATE_FIELDS = {"depart_date", "return_date", "check_in", "check_out"}
_PLACE_FIELDS = {"origin", "destination", "origin_airport", "destination_airport"}
# A message that says any of these describes a trip, whatever else it says.
_SUBSTANCE = {
    "origin",
    "destination",
    "place",
    "hotel_place",
    "date",
    "hotel_name",
    "nights",
    *_DATE_FIELDS,
}


def propose(text: str, dialogue: Dialogue) -> Proposal:
    message = Message(text)
    intents.claim_mail_furniture(message)
    asides.erase_asides(message)
    if not (dialogue.request.origin or dialogue.request.destination):
        asides.erase_going_home(message)
    intent = intents.find_intent(message)
    if intent and intent.value in (Intent.CANCEL, Intent.STATUS):
        return Proposal(intent=intent)
    found = _read(message, dialogue)
    if not _SUBSTANCE & found.keys():
        declines = any(each in found and not found[each].value for each in ("flight", "hotel"))
        intent = intent or (None if declines else intents.find_giving_up(message))
    if intent and intent.value is Intent.QUESTION and found.keys() - {"stay"}:
        intent = None
    if not (intent or found):
        intent = intents.find_any_question(message)
    # Not validated: every value was built by a typed rule.
    return Proposal().replace(intent=intent, **found)


def _read(message: Message, dialogue: Dialogue) -> dict[str, Any]:
    asked = dialogue.question.fields if dialogue.question else ()
    found: dict[str, Any] = {"hotel_name": hotels.find_hotel_name(message)}
    codes = places.claim_route_codes(message)
    found["budget"] = budget.find_budget(message)
    clock_times = times.find_clock_times(message)
    days = dates.find_dates(
        message, expected=bool(_DATE_FIELDS & {*asked}) and "nights" not in asked
    )
    open_end = schedule.find_vague_length(message)
    found["nights"] = schedule.find_nights(message, expected="nights" in asked)
    found["times"] = (*times.find_parts_of_day(message), *clock_times)
    found |= wishes.find_airlines(message)
    found |= wishes.find_preferences(message)
    found["round_trip"] = found["round_trip"] or open_end
    found["passengers"] = party.find_party(message, expected="passengers" in asked)
    asked_places = [each for each in asked if each in _PLACE_FIELDS]
    named = places.find_places(message, codes, expected=bool(asked_places))
    request = dialogue.request
    found |= route.assign_places(
        message,
        named,
        asked_origin=asked_places[:1] == ["origin"],
        has_route=bool(request.origin and request.destination),
    )
    found["refinement"] = wishes.find_refinement(message)
    found |= wishes.find_services(message)
    found["stay"] = wishes.find_stay(message)
    only_stays = found["hotel"] and not (
        found["flight"] or "destination" in found or request.destination
    )
    if only_stays and "origin" in found and route.begins_with_whereabouts(message, named):
        found.setdefault("hotel_place", found.pop("origin"))
    flying = bool(found["flight"] or found.get("origin"))
    checked_in = not request.wants_flight and bool(request.check_in or "check_out" in asked)
    days = schedule.drop_background(message, days, named)
    found |= schedule.assign_dates(message, days, flying=flying, checked_in=checked_in)
    comes_back = found["round_trip"].value if found["round_trip"] else dialogue.round_trip
    if comes_back and "other_date" in found:
        found.setdefault("return_date", found.pop("other_date"))
    return {name: value for name, value in found.items() if value}
