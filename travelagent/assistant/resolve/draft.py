"""The dialogue while one turn is being applied to it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from travelagent.assistant.dialogue import Context, Dialogue, Doubt, Problem
from travelagent.domain.trips import TripRequest

_MAX_ECHO = 60


@dataclass
class Draft:
    dialogue: Dialogue
    context: Context
    problems: list[Problem] = field(default_factory=list)

    @property
    def request(self) -> TripRequest:
        return self.dialogue.request

    @property
    def asked(self) -> tuple[str, ...]:
        """The fields of the question that this turn answers."""
        return self.dialogue.question.fields if self.dialogue.question else ()

    def set(self, **fields: Any) -> None:
        """Changes the request, which ends any doubt about those fields."""
        doubts = tuple(each for each in self.dialogue.doubts if each.question.field not in fields)
        self.remember(request=self.request.replace(**fields), doubts=doubts)

    def remember(self, **notes: Any) -> None:
        self.dialogue = self.dialogue.replace(**notes)

    def refuse(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def doubt(self, doubt: Doubt) -> None:
        self.set(**{doubt.question.field: None})
        self.remember(doubts=(*self.dialogue.doubts, doubt))

    def doubt_about(self, name: str) -> Doubt | None:
        return next((each for each in self.dialogue.doubts if each.question.field == name), None)


def spoken(day: date) -> str:
    """Always with its weekday, by which people notice a wrong date."""
    return f"{day:%A} {day.day} {day:%B} {day.year}"


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words[:_MAX_ECHO]}…”" if len(words) > _MAX_ECHO else f"“{words}”"
