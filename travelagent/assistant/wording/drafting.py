"""One call to a model for one short draft."""

import hashlib
import json
from typing import Any

from travelagent.assistant.model import Model, describe_failure
from travelagent.assistant.wording.brief import MEANINGS, Brief, Task
from travelagent.assistant.wording.guard import MAX_LENGTH, VOCABULARY, objection
from travelagent.domain.value import Value

MAX_OUTPUT_TOKENS = 4000
"""Room for a model that reasons first. The guard limits the draft itself."""

INSTRUCTIONS = f"""\
You word one short, friendly message from a company's travel agent: two sentences at most.
Facts are placeholders in braces, which are filled in later. Use each required one exactly once.
State no number, name, perk, rule or outcome of your own. Nothing has been booked.
Answer with the message alone. Apart from placeholders, use only these words:
{" ".join(sorted(VOCABULARY))}"""

_TASKS = {
    Task.SUMMARY: "Introduce the search results that are shown below the message.",
    Task.QUESTION: "Lead into a question that must be answered before searching.",
}
PROMPT_HASH = hashlib.sha256(json.dumps([INSTRUCTIONS, _TASKS, MEANINGS]).encode()).hexdigest()


class Draft(Value):
    """The result of one call. Its text may be shown only if there is no `fallback`."""

    model: str
    version: str | None = None
    prompt_hash: str = PROMPT_HASH
    input_tokens: int | None = None
    output_tokens: int | None = None
    text: str = ""
    fallback: str | None = None


def draft(brief: Brief, model: Model) -> Draft:
    """Asks the model for one draft. Never raises, and never retries."""
    result = Draft(model=model.name)
    try:
        completion = _complete(brief, model)
        name = str(completion.model or model.name)
        result = Draft(model=name, version=str(completion.system_fingerprint or name))
        if usage := completion.usage:
            tokens = int(usage.prompt_tokens), int(usage.completion_tokens)
            result = result.replace(input_tokens=tokens[0], output_tokens=tokens[1])
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return result.replace(fallback="refusal")
        text = choice.message.content.strip()
    # A compatible server can answer anything, and the traveler must get a reply regardless.
    except Exception as error:
        return result.replace(fallback=describe_failure(error))
    if not text or choice.finish_reason == "length":
        return result.replace(fallback="invalid reply")
    fault = objection(text, brief)
    kept = text[:MAX_LENGTH].encode(errors="replace").decode()
    return result.replace(text=kept, fallback=fault and f"guard: {fault}")


def _complete(brief: Brief, model: Model) -> Any:
    fields = {
        "task": _TASKS[brief.task],
        "about": brief.about,
        "placeholders": {f"{{{name}}}": MEANINGS[name] for name in brief.facts},
        "required": [f"{{{name}}}" for name in sorted(brief.required)],
    }
    with model.connect() as client:
        return client.chat.completions.create(
            model=model.name,
            messages=[
                {"role": "system", "content": INSTRUCTIONS},
                {"role": "user", "content": json.dumps(fields)},
            ],
            max_completion_tokens=MAX_OUTPUT_TOKENS,
            **model.options,
        )
