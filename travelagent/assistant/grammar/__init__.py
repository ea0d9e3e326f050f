"""The built-in parser: rules that turn one message into a proposal.

Each module knows one kind of phrase. They run in the order below, and each claims the words that
it reads, so the least ambiguous go first: the 9 of "$9", "9 pm" or "9 May" is gone before
anything looks for a head count, and place names are sought only among the words that remain.
"""

from typing import Any

from travelagent.assistant.dialogue import Question
from travelagent.assistant.grammar import (
    budget,
    dates,
    hotels,
    intents,
    party,
    places,
    schedule,
    times,
    wishes,
)
from travelagent.assistant.grammar.message import Message
from travelagent.assistant.proposal import Intent, Proposal

_DATE_FIELDS = {"depart_date", "return_date", "check_in", "check_out"}
_PLACE_FIELDS = {"origin", "destination", "origin_airport", "destination_airport"}
# A message that says any of these describes a trip, whatever else it says.
_SUBSTANCE = {"origin", "destination", "place", "date", "hotel_name", "nights", *_DATE_FIELDS}


def propose(text: str, question: Question | None) -> Proposal:
    message = Message(text)
    intents.claim_mail_furniture(message)
    intent = intents.find_intent(message)
    if intent and intent.value in (Intent.CANCEL, Intent.STATUS):
        return Proposal(intent=intent)
    found = _read(message, set(question.fields) if question else set())
    if not _SUBSTANCE & found.keys():
        declines = any(each in found and not found[each].value for each in ("flight", "hotel"))
        intent = intent or (None if declines else intents.find_giving_up(message))
    if intent and intent.value is Intent.QUESTION and found.keys() - {"stay"}:
        intent = None
    # Not validated: every value was built by a typed rule.
    return Proposal().replace(intent=intent, **found)


def _read(message: Message, asked: set[str]) -> dict[str, Any]:
    found: dict[str, Any] = {"hotel_name": hotels.find_hotel_name(message)}
    codes = places.claim_route_codes(message)
    found["budget"] = budget.find_budget(message)
    clock_times = times.find_clock_times(message)
    days = dates.find_dates(message, expected=bool(asked & _DATE_FIELDS) and "nights" not in asked)
    found["nights"] = schedule.find_nights(message, expected="nights" in asked)
    found["times"] = (*times.find_parts_of_day(message), *clock_times)
    found["airline"] = wishes.find_airline(message)
    found |= wishes.find_preferences(message)
    found["passengers"] = party.find_party(message, expected="passengers" in asked)
    found |= places.find_places(message, codes, expected=bool(asked & _PLACE_FIELDS))
    found["refinement"] = wishes.find_refinement(message)
    found |= wishes.find_services(message)
    found["stay"] = wishes.find_stay(message)
    flying = bool(found["flight"] or found.get("origin"))
    found |= schedule.assign_dates(message, days, flying=flying)
    return {name: value for name, value in found.items() if value and name in Proposal.model_fields}
