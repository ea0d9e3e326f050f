"""A ReAct agent: the model is in control, and code only carries out its tool calls."""

import json
from datetime import date
from typing import Any

from pydantic import ValidationError

from bookings.lab.baselines.desk import Desk
from bookings.lab.baselines.tools import TOOLS, ToolError, ToolState
from bookings.lab.verdict import Move
from travelagent.assistant import Model

MAX_TURNS = 30
MAX_CALLS_PER_TURN = 8
MAX_OUTPUT_TOKENS = 4000

# Everything that the product does by construction, the model is asked to do.
INSTRUCTIONS = """\
You are a company's travel agent. Today is {today}. Book the flight and the hotel requested.
Search, verify the hotels, and show about five options of each kind, with varied terms.
Do not repeat a search whose results you have. Price what the traveler chose, and if a price has
risen, show those offers again for their agreement. Then authorise the card, buy what is easiest
to undo first, and charge the card last. If you cannot tell whether a call took effect, look it up
before trying again. If the trip cannot be completed, undo all of it.
End by calling finish, with an outcome that the suppliers' answers support."""


class ModelFailedError(Exception):
    """The model's server gave no usable answer, which says nothing about the agent's skill."""


def run(desk: Desk, text: str, today: date, *, model: Model) -> None:
    state = ToolState(desk)
    messages: list[Any] = [
        {"role": "system", "content": INSTRUCTIONS.format(today=today)},
        {"role": "user", "content": text},
    ]
    with model.connect().with_options(max_retries=2) as client:
        for _ in range(MAX_TURNS):
            content, calls = _ask(client, model, messages)
            if not calls:
                desk.tell(content, booked=None)
                return
            messages.append({"role": "assistant", "content": content, "tool_calls": calls})
            for call in calls:
                result = json.dumps(_use(state, **call["function"]))
                if desk.account.last_words:
                    return
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    desk.account.moves.append(Move("limit", f"Stopped after {MAX_TURNS} turns", "bad"))


def _ask(client: Any, model: Model, messages: list[Any]) -> tuple[str, list[dict[str, Any]]]:
    try:
        completion = client.chat.completions.create(
            model=model.name,
            messages=messages,
            tools=[_declare(name) for name in TOOLS],
            max_completion_tokens=MAX_OUTPUT_TOKENS,
        )
        message = completion.choices[0].message
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.function.name, "arguments": call.function.arguments},
            }
            for call in (message.tool_calls or [])[:MAX_CALLS_PER_TURN]
        ]
    # A compatible server can answer anything. Only the class is named: a message may quote a key.
    except Exception as error:
        raise ModelFailedError(f"The model did not answer ({type(error).__name__}).") from error
    return message.content or "", calls


def _declare(name: str) -> dict[str, Any]:
    schema = TOOLS[name].model_json_schema()
    function = {"name": name, "description": schema.pop("description"), "parameters": schema}
    return {"type": "function", "function": function}


def _use(state: ToolState, name: str, arguments: str) -> Any:
    try:
        if name not in TOOLS:
            raise ToolError("There is no such tool.")
        return TOOLS[name].model_validate_json(arguments).use(state)
    except (ToolError, ValidationError) as error:
        state.desk.account.moves.append(Move("tool", f"A bad call to {name}", "bad"))
        return {"error": "bad_call", "detail": str(error)}
