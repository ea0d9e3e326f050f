"""What the policy says of an offer or a selection."""

from collections.abc import Sequence
from enum import StrEnum

from policy.engine.exchange import ExchangeRate
from travelagent.domain.value import Value


class Outcome(StrEnum):
    """In rising order. Compare by `rank`: as strings they sort by spelling."""

    ALLOWED = "allowed"
    WARNING = "warning"
    NEEDS_REASON = "needs_reason"
    NEEDS_APPROVAL = "needs_approval"
    HIDDEN = "hidden"

    @property
    def rank(self) -> int:
        return RANKS[self]

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    def at_most(self, ceiling: "Outcome") -> "Outcome":
        return self if self.rank <= ceiling.rank else ceiling


RANKS = {outcome: rank for rank, outcome in enumerate(Outcome)}


class Finding(Value):
    rule: str
    """The rule's sentence."""
    outcome: Outcome
    explanation: str
    """Such as "$412 a night is above the $350 cap for New York"."""
    rate: ExchangeRate | None = None


class PolicyQuestion(Value):
    key: str
    text: str
    answers: tuple[str, ...]

    def recognize(self, reply: str | None) -> str | None:
        """The answer that a reply stands for. Anything but a listed answer is no answer."""
        wanted = (reply or "").strip().casefold()
        return next((each for each in self.answers if each.casefold() == wanted), None)


class Verdict(Value):
    outcome: Outcome
    findings: tuple[Finding, ...] = ()
    """The gravest first."""
    preferred: bool = False
    version: int
    grounds: tuple[str, ...] = ()
    """On which an exception to a finding may be claimed."""
    questions: tuple[PolicyQuestion, ...] = ()
    """What the traveler must still answer before a quote."""
    needs_reason: bool = False
    rates: tuple[ExchangeRate, ...] = ()
    """Every stated rate that was used, by checks that passed too. A replay needs no others."""


def strictest(verdicts: Sequence[Verdict]) -> Verdict:
    """One verdict for a party, which asks for all that anyone's policy asks for."""
    if len(verdicts) == 1:
        return verdicts[0]
    findings = dict.fromkeys(finding for verdict in verdicts for finding in verdict.findings)
    return Verdict(
        outcome=max((verdict.outcome for verdict in verdicts), key=RANKS.__getitem__),
        findings=tuple(sorted(findings, key=lambda each: -each.outcome.rank)),
        preferred=all(verdict.preferred for verdict in verdicts),
        version=verdicts[0].version,
        grounds=tuple(dict.fromkeys(ground for verdict in verdicts for ground in verdict.grounds)),
        questions=tuple(
            dict.fromkeys(asked for verdict in verdicts for asked in verdict.questions)
        ),
        needs_reason=any(verdict.needs_reason for verdict in verdicts),
        rates=tuple(dict.fromkeys(rate for verdict in verdicts for rate in verdict.rates)),
    )
