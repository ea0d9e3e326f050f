"""Code decides: a proposal's values become places, dates and amounts, or questions."""

from travelagent.assistant.dialogue import Choice
from travelagent.assistant.proposal import Proposal, StopWords
from travelagent.assistant.resolve import (
    appointments,
    kinds,
    legs,
    regions,
    route,
    schedule,
    stops,
    wishes,
)
from travelagent.assistant.resolve.draft import Draft


def apply_proposal(draft: Draft, proposal: Proposal) -> None:
    before = draft.dialogue
    proposal = stops.as_changes(draft, proposal)
    kinds.apply_kind(draft, proposal)
    route.apply_places(draft, proposal, had_hotel=before.request.wants_hotel)
    regions.apply_region(draft, proposal)
    cities, accepted = stops.apply_stops(draft, proposal)
    route.apply_way_home(draft, proposal)
    proposal = appointments.with_travel_days(draft, proposal)
    # The days of cities that were refused still say when the trip starts and ends.
    proposal = legs.with_ends(draft, proposal, cities)
    schedule.apply_dates(draft, proposal)
    legs.apply_days(draft, proposal, cities if accepted else [], was=before.request)
    wishes.apply_wishes(draft, proposal)
    appointments.apply_times(draft, proposal, was=before.request)
    visits = list(draft.dialogue.visits)
    if len(visits) > 1 and not any(visit.hotel for visit in visits):
        kinds.decline_every_hotel(draft)
    clash = legs.conflict(visits, draft.request) if len(visits) > 1 else None
    if before.request.destination and (clash or not accepted):
        # A change to the cities is applied in full or not at all.
        draft.dialogue = before
        if clash:
            draft.refuse(clash)


def apply_choice(draft: Draft, field: str, choice: Choice) -> bool:
    """Returns False for a button with no value, whose label is still to be read."""
    if choice.place and field == "stops":
        stops.choose_city(draft, choice.place)
    elif choice.place and (end := field.removesuffix("_airport")) in (*route.ENDS, "return_from"):
        route.set_places(draft, {end: choice.place})
    elif choice.place:
        draft.forget(field)
        apply_proposal(
            draft, Proposal(stops=(StopWords(name=choice.place.full_name, action="add"),))
        )
    elif choice.day:
        schedule.apply_chosen_day(draft, field, choice)
    elif choice.one_way:
        kinds.set_round_trip(draft, round_trip=False)
    elif choice.enough:
        draft.set(region=None, city_count=None)
    else:
        draft.forget(field)
        return False
    return True
