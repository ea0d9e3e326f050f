"""What a model is asked to word."""

import re
from enum import StrEnum

from travelagent.domain.value import Value

PLACEHOLDER = re.compile(r"\{(\w+)\}")

# Each placeholder is a whole phrase, so that no draft can attach a price to the wrong thing.
MEANINGS = {
    "flights": "a noun phrase: how many flights are shown, and from what price",
    "hotels": "a noun phrase: how many hotel rates are shown, and from what price",
    "destination": "the city",
    "dates": "the day or days of the trip",
    "question": "the whole question, with its question mark",
}
_OPTIONAL = frozenset({"destination", "dates"})


class Task(StrEnum):
    SUMMARY = "summary"
    QUESTION = "question"


class Brief(Value):
    task: Task
    facts: dict[str, str]
    """The text of each placeholder. The model is told their names, never this text."""
    about: str
    """One of our own labels, such as "return_date", for the model to set its tone by."""

    @property
    def required(self) -> set[str]:
        return self.facts.keys() - _OPTIONAL

    def fill(self, draft: str) -> str:
        """Fills in the placeholders in one pass, so that braces in a fact stay text."""
        return PLACEHOLDER.sub(lambda match: self.facts[match[1]], " ".join(draft.split()))
