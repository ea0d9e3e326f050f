"""What the policy says of an offer or a selection."""

from collections.abc import Sequence
from enum import StrEnum

from policy.engine.exchange import ExchangeRate
from travelagent.domain.value import Value, omitted_if


class Outcome(StrEnum):
    """From mildest to strictest. Compare by `rank`, since strings sort alphabetically."""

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
    is_waived: bool = omitted_if(False)
    """It would need approval, but for the allowance. The approver is told afterwards."""


class PolicyQuestion(Value):
    key: str
    text: str
    answers: tuple[str, ...]

    def recognize(self, reply: str | None) -> str | None:
        """The listed answer that a reply matches, ignoring case, or None."""
        wanted = (reply or "").strip().casefold()
        return next((answer for answer in self.answers if answer.casefold() == wanted), None)


class Verdict(Value):
    outcome: Outcome
    findings: tuple[Finding, ...] = ()
    """The strictest first."""
    preferred: bool = False
    version: int
    grounds: tuple[str, ...] = ()
    """The names of the grounds on which the traveler may claim an exception."""
    questions: tuple[PolicyQuestion, ...] = ()
    """What the traveler must still answer before a quote."""
    needs_reason: bool = False
    rates: tuple[ExchangeRate, ...] = ()
    """Every stated rate that was used, by checks that passed too. A replay needs no others."""


def strictest(verdicts: Sequence[Verdict]) -> Verdict:
    """Merges a party's verdicts into one that requires everything that any of them does."""
    if len(verdicts) == 1:
        return verdicts[0]
    findings = dict.fromkeys(finding for verdict in verdicts for finding in verdict.findings)
    return Verdict(
        outcome=max((verdict.outcome for verdict in verdicts), key=RANKS.__getitem__),
        findings=tuple(sorted(findings, key=lambda finding: -finding.outcome.rank)),
        preferred=all(verdict.preferred for verdict in verdicts),
        version=verdicts[0].version,
        grounds=tuple(dict.fromkeys(ground for verdict in verdicts for ground in verdict.grounds)),
        questions=tuple(
            dict.fromkeys(asked for verdict in verdicts for asked in verdict.questions)
        ),
        needs_reason=any(verdict.needs_reason for verdict in verdicts),
        rates=tuple(dict.fromkeys(rate for verdict in verdicts for rate in verdict.rates)),
    )
