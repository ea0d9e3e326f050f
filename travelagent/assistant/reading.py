"""Reads one message of a conversation, which may hold a request, a question or a new trip."""

from dataclasses import dataclass
from typing import Any

from travelagent.assistant import phrases
from travelagent.assistant.dialogue import Ambiguity, Context, Dialogue, Understanding
from travelagent.assistant.model import Model
from travelagent.assistant.proposal import Intent
from travelagent.assistant.resolve.draft import QUESTIONS
from travelagent.assistant.understanding import understand
from travelagent.domain.trips import TripKind, TripRequest


@dataclass(frozen=True)
class Reading:
    understood: Understanding
    afresh: bool = False
    """Whether it asks for another trip or an added flight, which inherit nothing from this one."""
    question: str = ""
    """A question that was asked in the same message as a request."""
    doubted: bool = False
    """True when the model reads a cancellation and the grammar does not."""

    def facts(self) -> dict[str, Any]:
        """The result as JSON, without the reader's identity."""
        understood = self.understood.model_dump(mode="json", exclude={"reader"})
        return understood | {"afresh": self.afresh, "question": self.question}


def circumstances(dialogue: Dialogue, context: Context, *, planned: bool) -> dict[str, Any]:
    """The inputs of `read` as JSON, apart from the text and the model."""
    payloads = {"options": {"__all__": {"offer": {"payload"}}}}
    return {
        "dialogue": dialogue.to_json(),
        "context": context.model_dump(mode="json", exclude=payloads),
        "planned": planned,
    }


def read(
    text: str, dialogue: Dialogue, context: Context, model: Model | None, *, planned: bool
) -> Reading:
    """`planned` says that a complete trip is under way."""
    plain = understand(text, dialogue, context)
    afresh = planned and _is_another_trip(text, dialogue, context)
    if context.is_booked and _is_an_addition(text, dialogue, context):
        afresh, dialogue, context = True, _beside(dialogue, text), context.replace(options=())
    elif afresh:
        dialogue, context = Dialogue(day_first=dialogue.day_first), context.replace(options=())
    understood = understand(text, dialogue, context, model) if model or afresh else plain
    question = understood.question if understood.intent is Intent.BOOK else ""
    doubted = understood.intent is Intent.CANCEL and plain.intent is not Intent.CANCEL
    return Reading(understood, afresh, question, doubted)


def _alone(text: str, context: Context) -> Understanding:
    return understand(text, Dialogue(), context.replace(options=()))


def _beside(trip: Dialogue, text: str) -> Dialogue:
    """An empty dialogue, in which "the 15th" is the one nearest to the trip."""
    is_room = phrases.kind_named(text) is TripKind.HOTEL
    start = QUESTIONS["check_in" if is_room else "depart_date"]
    near = trip.request.depart_date or trip.request.check_in
    return Dialogue(
        request=TripRequest(kind=TripKind.HOTEL if is_room else None),
        doubts=(Ambiguity(question=start, near=near),),
        day_first=trip.day_first,
    )


def _is_an_addition(text: str, dialogue: Dialogue, context: Context) -> bool:
    """Whether it adds a flight from somewhere, or a room somewhere from some day."""
    if not phrases.adds(text):
        return False
    alone = understand(
        text, _beside(dialogue, text), context.replace(home_airport=None, options=())
    )
    asked = alone.dialogue.request
    if asked.kind is TripKind.HOTEL:
        return bool(asked.destination and asked.check_in and dialogue.request.wants_hotel)
    return asked.origin is not None


def _is_another_trip(text: str, dialogue: Dialogue, context: Context) -> bool:
    """Whether it names a new city with its own dates, and is no correction or further stop."""
    alone = _alone(text, context)
    new, old = alone.dialogue.request, dialogue.request.destination
    if alone.intent is not Intent.BOOK or new.destination is None or old is None:
        return False
    if phrases.starts_over(text):
        return True
    going_home = dialogue.request.origin and new.destination.is_same_city(dialogue.request.origin)
    visited = [old, *(stop.place for stop in dialogue.request.stops)]
    elsewhere = not (any(map(new.destination.is_same_city, visited)) or going_home)
    is_amendment = phrases.corrects(text) or phrases.extends(text)
    return elsewhere and bool(new.depart_date or new.check_in) and not is_amendment
