"""One turn of the conversation: read the message, apply it, and decide what to ask next."""

from datetime import timedelta

from travelagent.assistant import grammar
from travelagent.assistant.choosing import Picks, pick_options, pressed_button
from travelagent.assistant.dialogue import (
    Context,
    Dialogue,
    Problem,
    Question,
    Reader,
    Understanding,
)
from travelagent.assistant.grammar.prompts import asked_fields
from travelagent.assistant.grammar.tokens import tidy
from travelagent.assistant.model import Model
from travelagent.assistant.proposal import Intent, Proposal
from travelagent.assistant.resolve import apply_choice, apply_proposal
from travelagent.assistant.resolve.completion import complete
from travelagent.assistant.resolve.draft import Draft
from travelagent.domain.trips import TripRequest

MAX_MESSAGE_LENGTH = 4000
MAX_UNUSED = 40
"""The most pieces of unused words that a conversation keeps. A reply still shows its own."""

_EMPTY = Problem(code="empty", text="The message is empty. Tell me where and when you travel.")
_TOO_LONG = Problem(
    code="too_long", text=f"A message can have at most {MAX_MESSAGE_LENGTH:,} characters."
)
_UNREADABLE = Problem(
    code="unreadable",
    text="I could not read that. I read English, German, French, Spanish and Hebrew.",
)


def understand(
    text: str, dialogue: Dialogue, context: Context, model: Model | None = None
) -> Understanding:
    """Runs one turn, and raises on no text. Buttons, "stop" and picks need no model."""
    draft = Draft(dialogue, context)
    if len(text) > MAX_MESSAGE_LENGTH or not (text := tidy(text)):
        draft.refuse(_TOO_LONG if text else _EMPTY)
        return _conclude(draft, Intent.OTHER)
    question = dialogue.question
    if question and (choice := pressed_button(text, question)):
        if apply_choice(draft, question.field, choice):
            return _conclude(draft, Intent.BOOK)
        text, model = choice.label, None
    if picks := pick_options(text, () if question else context.options):
        return _conclude(draft, Intent.BOOK, picks)
    proposal, reader = grammar.propose(text, dialogue, context), Reader()
    if model and not grammar.is_plain_stop(text):
        proposal, reader = model.propose(text, dialogue, context, fallback=proposal)
    return _apply(draft, proposal).replace(reader=reader, question=proposal.question)


def _apply(draft: Draft, proposal: Proposal) -> Understanding:
    before = draft.dialogue
    intent = proposal.intent or (Intent.OTHER if proposal.is_empty else Intent.BOOK)
    if proposal.is_unreadable:
        draft.refuse(_UNREADABLE)
        return _conclude(draft, Intent.BOOK)
    if intent not in (Intent.BOOK, Intent.CHANGE, Intent.OTHER):
        return _conclude(draft, intent)
    if intent is not Intent.OTHER:
        draft.remember(language=proposal.language or before.language)
        apply_proposal(draft, proposal)
    # The options answer the request as it was, so a pick stands only if that is unchanged.
    is_same = draft.request == before.request
    picks = (
        pick_options(proposal.choice, draft.context.options)
        if proposal.choice and is_same
        else None
    )
    unused = _distinct([*proposal.unused, *draft.unused])
    draft.remember(unused=tuple(dict.fromkeys((*before.unused, *unused)))[-MAX_UNUSED:])
    return _conclude(draft, intent, picks).replace(
        refinement=proposal.refinement,
        unused=unused,
        noted=_distinct([*proposal.noted, *draft.noted]),
    )


def _distinct(pieces: list[str]) -> tuple[str, ...]:
    """Without repeats, and without those that are part of a longer one."""
    distinct = dict.fromkeys(filter(None, pieces))
    return tuple(
        piece
        for piece in distinct
        if not any(piece != other and piece in other for other in distinct)
    )


def review(request: TripRequest, context: Context) -> Understanding:
    """Checks a request from a form, or a stale one, and finds the next question."""
    # A stay with an end and no flight home is one way on purpose.
    round_trip = True if request.return_date else False if request.check_out else None
    return _conclude(Draft(Dialogue(request=request, round_trip=round_trip), context), Intent.BOOK)


def shift_dates(request: TripRequest, days: int) -> TripRequest:
    """The same trip, so many days later. `review` says whether it is still possible."""
    names = ("depart_date", "return_date", "check_in", "check_out")
    dates = {name: day for name in names if (day := getattr(request, name))}
    shift = timedelta(days)
    stops = (
        stop.replace(arrive_on=stop.arrive_on and stop.arrive_on + shift) for stop in request.stops
    )
    if appointment := request.appointment:
        days_of = {name: getattr(appointment, name) for name in ("first_day", "last_day")}
        moved = {name: day + shift for name, day in days_of.items() if day}
        request = request.replace(appointment=appointment.replace(**moved))
    return request.replace(stops=tuple(stops), **{name: day + shift for name, day in dates.items()})


def note_agent_turn(text: str, dialogue: Dialogue) -> Dialogue:
    """Takes an agent's turn in a transcript as the question that the next message answers."""
    ours = dialogue.question
    if ours and ours.text in text:
        return dialogue
    fields = asked_fields(text[:MAX_MESSAGE_LENGTH])
    if not fields:
        return dialogue
    choices = ours.choices if ours and ours.field == fields[0] else ()
    question = Question(field=fields[0], also=fields[1:], text=tidy(text), choices=choices)
    return dialogue.replace(question=question)


def _conclude(draft: Draft, intent: Intent, picks: Picks | None = None) -> Understanding:
    asks = complete(draft)
    picks = picks or Picks()
    return Understanding(
        intent=intent,
        dialogue=draft.dialogue,
        problems=(*draft.problems, *picks.problems),
        asks=asks,
        chosen=tuple(picks.ids),
        written=draft.written,
    )
