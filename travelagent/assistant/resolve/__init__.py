"""Code decides: a proposal's quotations become places, dates and amounts, or questions."""

from travelagent.assistant.dialogue import Choice
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import gaps, legs, preferences, regions, route, schedule, stops
from travelagent.assistant.resolve.draft import Draft


def apply_proposal(draft: Draft, proposal: Proposal) -> None:
    before = draft.dialogue
    proposal = stops.as_changes(draft, proposal)
    preferences.apply_kind(draft, proposal)
    route.apply_places(draft, proposal, had_hotel=before.request.wants_hotel)
    regions.apply_region(draft, proposal)
    cities, accepted = stops.apply_stops(draft, proposal)
    if route.refuse_further_stop(draft, proposal.further_stop) and proposal.return_date:
        # That date may be for the refused stop, so the return date is asked for.
        proposal = proposal.replace(return_date=None, other_date=proposal.return_date)
    # The days of cities that were refused still say when the trip starts and ends.
    proposal = legs.with_ends(draft, proposal, cities)
    schedule.apply_dates(draft, proposal)
    legs.apply_days(draft, proposal, cities if accepted else [], was=before.request)
    preferences.apply_preferences(draft, proposal)
    gaps.apply_hotel_cities(draft, proposal)
    gaps.ask_about_left_out(draft, proposal)
    visits = list(draft.dialogue.visits)
    clash = legs.conflict(visits, draft.request) if len(visits) > 1 else None
    if before.request.destination and (clash or not accepted):
        # A change to the cities is applied in full or not at all.
        draft.dialogue = before
        if clash:
            draft.refuse(clash)


def apply_choice(draft: Draft, field: str, choice: Choice) -> None:
    if field in (gaps.HOTELS, gaps.LEFT_OUT):
        apply_proposal(draft, gaps.as_proposal(draft, field, choice))
    elif choice.place and field == "stops":
        stops.choose_city(draft, choice.place)
    elif choice.place:
        route.set_places(draft, {field.removesuffix("_airport"): choice.place})
    elif choice.day:
        schedule.apply_chosen_day(draft, field, choice)
    elif choice.one_way:
        preferences.set_round_trip(draft, round_trip=False)
    elif choice.enough:
        draft.set(region=None, city_count=None)
