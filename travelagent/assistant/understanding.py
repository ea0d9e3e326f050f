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
from travelagent.assistant.grammar.dates import find_dates
from travelagent.assistant.grammar.document_dates import without_document_dates
from travelagent.assistant.grammar.intents import is_plain_stop
from travelagent.assistant.grammar.message import Message, tidy
from travelagent.assistant.grammar.prompts import asked_fields
from travelagent.assistant.model import Model
from travelagent.assistant.proposal import Intent, Proposal
from travelagent.assistant.resolve import apply_choice, apply_proposal
from travelagent.assistant.resolve.completion import complete
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.quotes import IS_END
from travelagent.domain.trips import TripRequest

MAX_MESSAGE_LENGTH = 4000

_EMPTY = Problem(code="empty", text="The message is empty. Tell me where and when you travel.")
_TOO_LONG = Problem(
    code="too_long", text=f"A message can have at most {MAX_MESSAGE_LENGTH:,} characters."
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
        apply_choice(draft, question.field, choice)
        return _conclude(draft, Intent.BOOK)
    if picks := pick_options(text, () if question else context.options):
        return _conclude(draft, Intent.BOOK, picks)

    text = without_document_dates(text)
    proposal, reader = _read(text, dialogue, model)
    intent = _intent(proposal)
    if intent not in (Intent.BOOK, Intent.CHANGE):
        return _conclude(draft, intent).replace(reader=reader)
    apply_proposal(draft, proposal)
    # The options answer the request as it was, so a pick stands only if that is unchanged.
    if proposal.choice and draft.request == dialogue.request:
        picks = pick_options(proposal.choice, context.options)
    refinement = proposal.refinement.value if proposal.refinement else None
    return _conclude(draft, intent, picks).replace(reader=reader, refinement=refinement)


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


def _read(text: str, dialogue: Dialogue, model: Model | None) -> tuple[Proposal, Reader]:
    if model is None or is_plain_stop(Message(text)):
        return grammar.propose(text, dialogue), Reader()
    proposal, reader = model.propose(text, dialogue.question)
    if proposal is None:
        return grammar.propose(text, dialogue), reader
    reader = reader.replace(dropped=(*reader.dropped, *_cut_short(proposal, text)))
    return proposal.mended(reader.dropped, grammar.propose(text, dialogue)), reader


def _cut_short(proposal: Proposal, text: str) -> list[str]:
    """Fields whose quote drops a limiting word, such as "9 February" for "before 9 February"."""
    message = Message(text)
    bounded = [message.text[slice(*date.span)] for date in find_dates(message) if date.bound]
    quotes = {name: getattr(proposal, name) for name in (*IS_END, "date", "arrive_date")}
    return [
        name
        for name, quote in quotes.items()
        if quote and any(Message(quote).text in phrase[1:] for phrase in bounded)
    ]


def _intent(proposal: Proposal) -> Intent:
    if proposal.intent:
        return proposal.intent.value
    return Intent.OTHER if proposal.is_empty else Intent.BOOK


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
