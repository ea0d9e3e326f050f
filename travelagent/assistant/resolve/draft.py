"""The dialogue while one turn is being applied to it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from travelagent.assistant.dialogue import Ambiguity, Choice, Context, Dialogue, Problem, Question
from travelagent.domain.trips import TripRequest

_MAX_ECHO = 60
QUESTIONS = {
    "destination": Question(field="destination", text="Where are you going?"),
    "origin": Question(field="origin", text="Where are you flying from?"),
    "depart_date": Question(field="depart_date", text="What day do you leave?"),
    "return_date": Question(
        field="return_date",
        text="What day do you come back?",
        choices=(Choice(label="One way", one_way=True),),
    ),
    "passengers": Question(field="passengers", text="How many are traveling?"),
    "check_in": Question(field="check_in", text="What day do you check in?"),
    "check_out": Question(field="check_out", text="What day do you check out?"),
}


@dataclass
class Draft:
    dialogue: Dialogue
    context: Context
    problems: list[Problem] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    """Words that were read, and that this trip has no use for."""
    noted: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        held = self.request
        days = (held.depart_date, held.return_date, held.check_in, held.check_out)
        self.booked_days = days if self.context.is_booked else ()

    @property
    def request(self) -> TripRequest:
        return self.dialogue.request

    @property
    def asked(self) -> tuple[str, ...]:
        """The fields of the question that this turn answers."""
        return self.dialogue.question.fields if self.dialogue.question else ()

    def set(self, **fields: Any) -> None:
        """Changes the request's fields, and drops any pending question about them."""
        self.forget(*fields)
        self.remember(request=self.request.replace(**fields))

    def forget(self, *fields: str) -> None:
        kept = (doubt for doubt in self.dialogue.doubts if doubt.question.field not in fields)
        self.remember(doubts=tuple(kept))

    def ask(self, doubt: Ambiguity) -> None:
        self.remember(doubts=(*self.dialogue.doubts, doubt))

    def remember(self, **notes: Any) -> None:
        self.dialogue = self.dialogue.replace(**notes)

    def refuse(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def doubt(self, doubt: Ambiguity) -> None:
        self.set(**{doubt.question.field: None})
        self.ask(doubt)

    def doubt_about(self, name: str) -> Ambiguity | None:
        return next((doubt for doubt in self.dialogue.doubts if doubt.question.field == name), None)


def spoken(day: date) -> str:
    """Formats a day with its weekday, which helps people to notice a wrong date."""
    return f"{day:%A} {day.day} {day:%B} {day.year}"


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words[:_MAX_ECHO]}…”" if len(words) > _MAX_ECHO else f"“{words}”"
