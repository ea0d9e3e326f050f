"""Code decides: a proposal's quotations become places, dates and amounts, or questions."""

from travelagent.assistant.dialogue import Choice
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import preferences, route, schedule
from travelagent.assistant.resolve.draft import Draft


def apply_proposal(draft: Draft, proposal: Proposal) -> None:
    had_hotel = draft.request.wants_hotel
    preferences.apply_kind(draft, proposal)
    route.apply_places(draft, proposal, had_hotel=had_hotel)
    if route.refuse_further_stop(draft, proposal.further_stop) and proposal.return_date:
        # That day may be the one for going on, so the return is asked for.
        proposal = proposal.replace(return_date=None, other_date=proposal.return_date)
    schedule.apply_dates(draft, proposal)
    preferences.apply_preferences(draft, proposal)


def apply_choice(draft: Draft, field: str, choice: Choice) -> None:
    if choice.place:
        route.set_places(draft, {field.removesuffix("_airport"): choice.place})
    elif choice.day:
        schedule.apply_chosen_day(draft, field, choice)
    elif choice.one_way:
        preferences.set_round_trip(draft, round_trip=False)
