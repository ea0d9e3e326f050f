"""Rules that depend on a person's answer or decision: questions, approvals and exceptions."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from pydantic import Field

from policy.engine import wording
from policy.engine.context import AnyOffer, RuleContext
from policy.engine.rules.base import BaseRule, Breach, Product, ProductRule, SelectionRule, Subject
from policy.engine.rules.cabins import highest_cabin
from policy.engine.verdicts import PolicyQuestion
from travelagent.domain.offers import Cabin


class QuestionRule(ProductRule, SelectionRule):
    kind: Literal["question"] = "question"
    text: str
    passing: tuple[str, ...] = Field(default=("Yes",), min_length=1)
    failing: tuple[str, ...] = ("No",)
    from_cabin: Cabin | None = None
    """Asked only for flights in this cabin or above."""

    @property
    def question(self) -> PolicyQuestion:
        return _question(self.text, (*self.passing, *self.failing))

    @property
    def statement(self) -> str:
        what = f"{self.from_cabin.label} or above" if self.from_cabin else self.product.plural
        asking = f"before booking {what}, the traveler is asked “{self.text}”"
        if not self.failing:
            return f"{asking} and the answer is recorded"
        answers = wording.listed(f"“{answer}”" for answer in self.failing)
        return f"{asking} With the answer {answers}, the booking {self.consequence}"

    def is_asked(self, offer: AnyOffer, context: RuleContext) -> bool:
        if self.from_cabin is None:
            return True
        return offer.kind == "flight" and highest_cabin(offer, context) >= self.from_cabin.rank

    def answer(self, context: RuleContext) -> str | None:
        def recognize() -> str | None:
            question = self.question
            return question.recognize(context.trip.answers.get(question.key))

        return context.cached(id(self), recognize)

    def check_selection(self, offers: Sequence[AnyOffer], context: RuleContext) -> Breach | None:
        answer = self.answer(context)
        if answer in self.failing and any(self.is_asked(offer, context) for offer in offers):
            return Breach(f"The answer to “{self.text}” is “{answer}”")
        return None


class EveryBookingRule(ProductRule, SelectionRule):
    kind: Literal["every_booking"] = "every_booking"

    @property
    def statement(self) -> str:
        what = "booking" if self.product is Product.BOTH else self.product
        return f"every {what} {self.consequence}"

    def check_selection(self, offers: Sequence[AnyOffer], context: RuleContext) -> Breach:
        return context.cached(id(self), lambda: Breach(self.sentence.removesuffix(".")))


class GroundRule(BaseRule):
    """A named ground for an exception. Its action replaces an excused rule's stricter one."""

    kind: Literal["ground"] = "ground"
    name: str
    excuses: tuple[Subject, ...] = Field(min_length=1)
    up_to_cabin: Cabin | None = None
    evidence: str = ""

    @property
    def judges(self) -> Product:
        return Product.BOTH

    @property
    def statement(self) -> str:
        subjects = wording.listed((subject.label for subject in self.excuses), "and")
        cabin = f", up to {self.up_to_cabin.label}" if self.up_to_cabin else ""
        evidence = f", with {self.evidence} as evidence" if self.evidence else ""
        return (
            f"“{self.name}” is a ground for an exception to the {subjects} rules{cabin}{evidence}; "
            f"the booking then {self.consequence}"
        )

    @property
    def claim(self) -> str:
        evidence = f", to be shown by {self.evidence}" if self.evidence else ""
        return f"exception claimed: {self.name}{evidence}"

    def can_excuse(
        self, subject: Subject, offers: Sequence[AnyOffer], context: RuleContext
    ) -> bool:
        if subject not in self.excuses:
            return False
        if subject is not Subject.CABIN or self.up_to_cabin is None:
            return True
        flights = (offer for offer in offers if offer.kind == "flight")
        return all(highest_cabin(flight, context) <= self.up_to_cabin.rank for flight in flights)


@lru_cache(maxsize=256)
def _question(text: str, answers: tuple[str, ...]) -> PolicyQuestion:
    # The key is a hash of the text, so that an answer never carries over to a reworded question.
    key = hashlib.sha256(text.encode()).hexdigest()[:12]
    return PolicyQuestion(key=key, text=text, answers=answers)
