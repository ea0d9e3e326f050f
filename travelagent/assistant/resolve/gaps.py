"""Asks instead of silently ignoring a city, or a wish for no hotel in just one city."""

from travelagent.assistant.dialogue import Ambiguity, Choice, Question
from travelagent.assistant.proposal import Proposal, Stated, StopWords
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.preferences import apply_kind
from travelagent.assistant.resolve.stops import index_of
from travelagent.domain.places import look_up

HOTELS, LEFT_OUT = "hotels", "left_out"
_EVERYWHERE, _NOWHERE = Choice(label="Hotels in every city"), Choice(label="No hotels")


def apply_hotel_cities(draft: Draft, proposal: Proposal) -> None:
    """A plan cannot skip one city's hotel, so all are kept and the traveler is asked."""
    visits, wishes = draft.dialogue.visits, proposal.hotel_cities
    pending = draft.doubt_about(HOTELS)
    applies = pending and any(visit.name in pending.question.text for visit in visits)
    if proposal.hotel or wishes or len(visits) < 2 or not applies:
        draft.forget(HOTELS)
    only = {index_of(visits, wish.quote) for wish in wishes if wish.wanted} - {None}
    declined = {index_of(visits, wish.quote) for wish in wishes if not wish.wanted}
    bare = [
        visit.name for i, visit in enumerate(visits) if i in declined or (only and i not in only)
    ]
    if not (only or (bare and not draft.dialogue.hotel_declined)):
        return
    apply_kind(draft, _hotels(wanted=len(bare) < len(visits)))
    if 0 < len(bare) < len(visits):
        text = (
            f"A plan has a hotel in every city or in none, so I cannot leave out only "
            f"{' and '.join(bare)}. You can book them all and cancel a room that you do not need "
            "while it is free to cancel, or say “no hotels”. Which do you want?"
        )
        choices = (_EVERYWHERE, _NOWHERE)
        draft.ask(Ambiguity(question=Question(field=HOTELS, text=text, choices=choices)))


def ask_about_left_out(draft: Draft, proposal: Proposal) -> None:
    """Asks once about a city that was named but not used. Any answer settles it."""
    if LEFT_OUT in draft.asked or proposal.left_out or proposal.stops or proposal.destination:
        draft.forget(LEFT_OUT)
    place = look_up(proposal.left_out).certain if proposal.left_out else None
    if place and draft.dialogue.visits:
        text = f"You also named {place.city}, which is not on this trip. Do you go there too?"
        choices = (Choice(label="Yes", place=place), Choice(label="No"))
        draft.ask(Ambiguity(question=Question(field=LEFT_OUT, text=text, choices=choices)))


def as_proposal(draft: Draft, field: str, choice: Choice) -> Proposal:
    """The proposal that a button of one of these questions stands for."""
    draft.forget(field)
    if field == HOTELS:
        return _hotels(wanted=choice == _EVERYWHERE)
    added = (StopWords(quote=choice.place.full_name, action="add"),) if choice.place else ()
    return Proposal(stops=added)


def _hotels(*, wanted: bool) -> Proposal:
    return Proposal(hotel=Stated[bool](quote="", value=wanted))
