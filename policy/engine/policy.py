"""One version of a company's policy."""

from collections.abc import Iterable
from enum import StrEnum

from pydantic import Field

from policy.engine import wording
from policy.engine.exchange import ExchangeRate
from policy.engine.fares import FareFamily
from policy.engine.rules import AnyRule, CapTableRule, HotelCapRule, Product
from policy.engine.scope import FUNDING, PURPOSE, Scope
from policy.engine.verdicts import PolicyQuestion
from travelagent.domain.money import Money
from travelagent.domain.value import Value, omitted_if

_OTHER = "Other"


class Silence(StrEnum):
    """What it means when the approver lets the deadline pass."""

    APPROVE = "approve"
    REJECT = "reject"
    ESCALATE = "escalate"


class ApprovalTerms(Value):
    deadline_hours: int = Field(default=24, ge=1)
    reminder_hours: int = Field(default=8, ge=1)
    silence: Silence = Silence.ESCALATE
    fallback_approver: int | None = None
    """A user's id."""
    allowance: Money | None = omitted_if(None)
    """What a stranded traveler may book without waiting for approval."""

    def waives(self, cost: Money | None) -> bool:
        limit = self.allowance
        return (
            cost is not None
            and limit is not None
            and cost.currency == limit.currency
            and cost <= limit
        )

    @property
    def sentence(self) -> str:
        then = {
            Silence.APPROVE: "the trip counts as approved",
            Silence.REJECT: "the trip counts as rejected",
            Silence.ESCALATE: "the request is passed on to someone else",
        }
        sentence = (
            f"An approver has {wording.counted(self.deadline_hours, 'hour')} to answer, with a "
            f"reminder after {wording.counted(self.reminder_hours, 'hour')}; "
            f"without an answer, {then[self.silence]}."
        )
        if self.allowance is None:
            return sentence
        return (
            f"{sentence} A stranded traveler may book a way on for up to {self.allowance.brief} "
            "at once, and the approver is told afterwards."
        )


class Policy(Value):
    version: int = 0
    """0 for a draft, and before anything is published."""
    rules: tuple[AnyRule, ...] = ()
    fare_families: tuple[FareFamily, ...] = ()
    approvals: ApprovalTerms = ApprovalTerms()
    rate_max_age_days: int = 31
    rates: tuple[ExchangeRate, ...] = ()
    """The rates in force. They change daily, so verdicts record them and versions do not."""

    @property
    def scope_questions(self) -> tuple[PolicyQuestion, PolicyQuestion]:
        purposes = (name for rule in self.rules for name in rule.scope.purposes)
        funding = (name for rule in self.rules for name in rule.scope.funding)
        return (
            PolicyQuestion(key=PURPOSE, text="What is the trip for?", answers=_answers(purposes)),
            PolicyQuestion(key=FUNDING, text="Who pays for the trip?", answers=_answers(funding)),
        )

    def rules_for(self, groups: Iterable[str]) -> list[AnyRule]:
        """The rules for a traveler in these groups, less those that a group rule overrides."""
        names = frozenset(groups)
        rules = [rule for rule in self.rules if rule.scope.includes(names)]
        theirs = [rule for rule in rules if rule.topic and _is_for_every_trip_of_a_group(rule)]
        return [
            rule
            for rule in rules
            if rule.scope.groups
            or not any(
                other.topic == rule.topic and other.judges in (Product.BOTH, rule.judges)
                for other in theirs
            )
        ]

    def sentences(self, groups: Iterable[str]) -> list[str]:
        return [rule.sentence for rule in self.rules_for(groups)]


def _answers(names: Iterable[str]) -> tuple[str, ...]:
    answers: dict[str, str] = {}
    for name in (*names, _OTHER):
        answers.setdefault(name.casefold(), name)
    return tuple(answers.values())


def _is_for_every_trip_of_a_group(rule: AnyRule) -> bool:
    if isinstance(rule, CapTableRule) or (isinstance(rule, HotelCapRule) and rule.cities):
        return False
    return bool(rule.scope.groups) and rule.scope == Scope(groups=rule.scope.groups)
