"""Replaying a recorded conversation through the same code as a live one."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt, StrictStr, field_validator

from travelagent.assistant.dialogue import Context, Dialogue, Understanding
from travelagent.assistant.grammar.coverage import in_pieces
from travelagent.assistant.model import Model
from travelagent.assistant.understanding import note_agent_turn, understand
from travelagent.domain.trips import Place
from travelagent.domain.value import Value

MAX_TURNS = 200


class Turn(Value):
    speaker: Literal["user", "agent"]
    text: str


class Transcript(Value):
    id: StrictStr | StrictInt
    today: Annotated[date, Field(ge=date(1970, 1, 1), le=date(2100, 1, 1))]
    turns: tuple[Turn, ...] = Field(max_length=MAX_TURNS)

    @field_validator("turns")
    @classmethod
    def _has_a_user_turn(cls, turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
        if not any(turn.speaker == "user" for turn in turns):
            raise ValueError("there is no turn by the user")
        return turns


def replay(transcript: Transcript, model: Model | None = None) -> dict[str, Any]:
    """What is held after the last turn, as JSON."""
    context, dialogue = Context(today=transcript.today), Dialogue()
    turns: list[Understanding] = []
    for turn in transcript.turns:
        if turn.speaker == "agent":
            dialogue = note_agent_turn(turn.text, dialogue)
        else:
            turns.append(understand(turn.text, dialogue, context, model))
            dialogue = turns[-1].dialogue
    last, request = turns[-1], dialogue.request
    return {
        "id": transcript.id,
        "intent": last.intent.value,
        **request.to_json(),
        "origin": _brief(request.origin),
        "destination": _brief(request.destination),
        "return_from": _brief(request.return_from),
        "stops": [stop.to_json() | {"place": _brief(stop.place)} for stop in request.stops],
        "unused": list(dialogue.unused),
        # A question is answered apart from the request, or the reply says that it cannot be.
        "noted": [words for turn in turns for words in (*turn.noted, *in_pieces(turn.question))],
        "asks": list(last.asks),
        "problems": [problem.to_json() for problem in last.problems],
    }


def _brief(place: Place | None) -> dict[str, Any] | None:
    return place.model_dump(mode="json", include={"city", "country", "airports"}) if place else None
