"""Applies a policy: finds the rules in force, checks the offers and weighs what was found."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from policy.engine.context import AnyOffer, RuleContext
from policy.engine.exchange import Conversion, Exchange, ExchangeRate, MissingRateError
from policy.engine.policy import Policy
from policy.engine.rules import BudgetRule, GroundRule, QuestionRule, Stance, Subject
from policy.engine.rules.base import BaseRule, Breach, SelectionRule
from policy.engine.rules.suppliers import SupplierRule
from policy.engine.scope import FUNDING, PURPOSE, Ends, Fit, Narrowness, Trip
from policy.engine.verdicts import RANKS, Finding, Outcome, PolicyQuestion, Verdict

_PRICES = (Subject.FLIGHT_PRICE, Subject.HOTEL_PRICE)
_AT_SHORT_NOTICE = (*_PRICES, Subject.BUDGET, Subject.TIMING)
"""The rules that someone who must book at the last minute may be unable to keep."""


def questions_before_search(policy: Policy, trip: Trip) -> tuple[PolicyQuestion, ...]:
    """Asks for the trip's purpose and funding, if a rule depends on them and they are unknown."""
    trip = _with_recognized_answers(policy, trip)
    request = trip.request
    unwanted = {"flight": not request.wants_flight, "hotel": request.kind == "flight"}
    parts = [trip, *trip.possible_legs]
    scopes = [
        rule.scope
        for rule in policy.rules
        if not unwanted.get(rule.judges) and any(map(rule.scope.fit, parts))
    ]
    matters = {
        PURPOSE: any(scope.purposes for scope in scopes),
        FUNDING: any(scope.funding for scope in scopes),
    }
    return tuple(
        question
        for question in policy.scope_questions
        if matters[question.key] and question.key not in trip.answers
    )


def judge_offers(policy: Policy, trip: Trip, offers: Sequence[AnyOffer]) -> list[Verdict]:
    """A verdict for each offer of one search, in order. Offers are compared with each other."""
    judge = _Judge(policy, trip)
    tallies = judge.survey(offers)
    for tally in tallies:
        judge.check(tally, tally.ruleset.comparing)
    return [judge.verdict_on(tally) for tally in tallies]


def judge_selection(
    policy: Policy, trip: Trip, selected: Sequence[AnyOffer], comparables: Sequence[AnyOffer]
) -> Verdict:
    """One verdict on everything that is to be booked together."""
    judge = _Judge(policy, trip)
    rulesets = [judge.rules_for(offer) for offer in selected]
    in_force = {id(rule): rule for ruleset in rulesets for rule in ruleset.rules}
    whole = _Tally(selected, _RuleSet.of(in_force.values()))
    if whole.ruleset.comparing:
        # A repriced offer replaces its older copy in the search results.
        chosen = {(offer.supplier, offer.id) for offer in selected}
        rivals = (offer for offer in comparables if (offer.supplier, offer.id) not in chosen)
        for tally in judge.survey([*selected, *rivals]):
            whole.conversions += tally.conversions
    for offer, ruleset in zip(selected, rulesets, strict=True):
        part = _Tally((offer,), ruleset, whole.breaches, whole.conversions)
        judge.check(part, [rule for rule in ruleset.rules if not isinstance(rule, SelectionRule)])
    judge.check_together(whole)
    return judge.verdict_on(whole)


def rules_in_force(
    policy: Policy, trip: Trip, offer: AnyOffer
) -> tuple[list[BaseRule], RuleContext]:
    judge = _Judge(policy, trip)
    return judge.rules_for(offer).rules, judge.context


class _RuleSet(NamedTuple):
    """The rules in force, grouped by how they are applied."""

    rules: list[BaseRule]
    outright: list[BaseRule]
    comparing: list[BaseRule]
    preferring: list[BaseRule]
    questions: list[QuestionRule]
    grounds: list[GroundRule]

    @classmethod
    def of(cls, in_force: Iterable[BaseRule]) -> "_RuleSet":
        ruleset = cls(list(in_force), [], [], [], [], [])
        for rule in ruleset.rules:
            if isinstance(rule, GroundRule):
                ruleset.grounds.append(rule)
            elif isinstance(rule, SupplierRule) and rule.stance is Stance.PREFER:
                ruleset.preferring.append(rule)
            else:
                (ruleset.comparing if rule.compares else ruleset.outright).append(rule)
            if isinstance(rule, QuestionRule):
                ruleset.questions.append(rule)
        return ruleset


@dataclass(slots=True)
class _Tally:
    """The breaches found so far in an offer or a selection."""

    offers: Sequence[AnyOffer]
    ruleset: _RuleSet
    breaches: list[tuple[BaseRule, Breach, ExchangeRate | None]] = field(default_factory=list)
    conversions: list[Conversion] = field(default_factory=list)

    @property
    def is_hidden(self) -> bool:
        """Whether a breach hides the offer, ignoring any exception that is claimed."""
        return any(
            rule.action is breach.ceiling is Outcome.HIDDEN for rule, breach, _ in self.breaches
        )


class _Ruling(NamedTuple):
    finding: Finding
    needs_reason: bool


class _Judge:
    def __init__(self, policy: Policy, trip: Trip) -> None:
        self.policy = policy
        self.trip = _with_recognized_answers(policy, trip)
        exchange = Exchange(policy.rates, trip.today, policy.rate_max_age_days)
        self.context = RuleContext(self.trip, exchange, policy.fare_families)
        self._unanswered = questions_before_search(policy, trip)
        self._legs: dict[Ends, RuleContext] = {}
        self._rulesets: dict[Hashable, _RuleSet] = {}
        self._rulings: dict[Hashable, _Ruling] = {}

    def rules_for(self, offer: AnyOffer) -> _RuleSet:
        context = self._context_for(offer)
        key: Hashable = id(context)
        if offer.kind == "hotel":
            key = (key, offer.city, offer.country, offer.check_in, offer.check_out)
        if key not in self._rulesets:
            fits: list[tuple[BaseRule, Fit]] = []
            for rule in self.policy.rules:
                where = self.context if isinstance(rule, SelectionRule) else context
                if fit := rule.fit(offer, where):
                    fits.append((rule, fit))
            self._rulesets[key] = _RuleSet.of(_in_force(fits))
        return self._rulesets[key]

    def survey(self, offers: Sequence[AnyOffer]) -> list[_Tally]:
        """Applies the rules that need no comparison. The offers left visible form the market."""
        tallies = [_Tally((offer,), self.rules_for(offer)) for offer in offers]
        for tally in tallies:
            self.check(tally, tally.ruleset.outright)
        self.context.market = [tally.offers[0] for tally in tallies if not tally.is_hidden]
        for context in self._legs.values():
            context.market = [
                offer for offer in self.context.market if self._context_for(offer) is context
            ]
        return tallies

    def _context_for(self, offer: AnyOffer) -> RuleContext:
        """In a multi-city trip, each leg and stay is judged as a trip with its own market."""
        ends = self.trip.ends_of(offer)
        if ends is None:
            return self.context
        if ends not in self._legs:
            trip, families = self.trip.leg(ends), self.policy.fare_families
            self._legs[ends] = RuleContext(trip, self.context.exchange, families)
        return self._legs[ends]

    def check(self, tally: _Tally, rules: Iterable[BaseRule]) -> None:
        offer, used = tally.offers[0], self.context.exchange.used
        context = self._context_for(offer)
        for rule in rules:
            try:
                breach = rule.check(offer, context)
            except MissingRateError as error:
                breach = _incomparable(error)
            if breach or used:
                self._note(tally, rule, breach)

    def check_together(self, tally: _Tally) -> None:
        for rule in tally.ruleset.rules:
            if isinstance(rule, SelectionRule):
                covered = list(filter(rule.covers, tally.offers))
                try:
                    breach = rule.check_selection(covered, self.context)
                except MissingRateError as error:
                    breach = _incomparable(error)
                self._note(tally, rule, breach)
        for rule in self._open_questions(tally):
            # An unanswered question hides nothing, or there would be no offer to ask about.
            unanswered = Breach(f"“{rule.text}” has not been answered", Outcome.NEEDS_APPROVAL)
            self._note(tally, rule, unanswered)

    def verdict_on(self, tally: _Tally) -> Verdict:
        context, ruleset = self.context, tally.ruleset
        findings, grounds, needs_reason = [], {}, False
        for rule, breach, rate in tally.breaches:
            claimed = None
            for ground in ruleset.grounds:
                if ground.can_excuse(rule.subject, tally.offers, context):
                    grounds[ground.name] = True
                    claimed = ground if ground.name == self.trip.ground else claimed
            key = (id(rule), breach, id(rate), id(claimed))
            ruling = self._rulings.get(key)
            if ruling is None:
                ruling = self._rulings[key] = self._rule_on(rule, breach, rate, claimed)
            findings.append(ruling.finding)
            needs_reason |= ruling.needs_reason
        if len(findings) > 1:
            findings.sort(key=lambda finding: RANKS[finding.outcome], reverse=True)
        rates = {id(rate): rate for used in tally.conversions for rate in used.sources}
        return Verdict(
            outcome=findings[0].outcome if findings else Outcome.ALLOWED,
            findings=findings,
            preferred=self._is_preferred(tally),
            version=self.policy.version,
            grounds=tuple(grounds),
            questions=[*self._unanswered, *(rule.question for rule in self._open_questions(tally))],
            needs_reason=needs_reason,
            rates=list(rates.values()),
        )

    def _is_preferred(self, tally: _Tally) -> bool:
        return any(
            rule.covers(offer) and rule.prefers(offer)
            for rule in tally.ruleset.preferring
            for offer in tally.offers
        )

    def _note(self, tally: _Tally, rule: BaseRule, breach: Breach | None) -> None:
        used = self.context.exchange.used
        if breach:
            tally.breaches.append((rule, breach, used[0].rate if used else None))
        tally.conversions += used
        used.clear()

    def _open_questions(self, tally: _Tally) -> list[QuestionRule]:
        return [
            rule
            for rule in tally.ruleset.questions
            if rule.answer(self.context) is None
            and any(
                rule.covers(offer) and rule.is_asked(offer, self.context) for offer in tally.offers
            )
        ]

    def _rule_on(
        self, rule: BaseRule, breach: Breach, rate: ExchangeRate | None, ground: GroundRule | None
    ) -> _Ruling:
        outcome = rule.action.at_most(breach.ceiling)
        with_reason = rule.with_reason
        notes = [self.context.cached(id(rate), lambda: f"at {rate}")] if rate else []
        if ground:
            outcome, with_reason = outcome.at_most(ground.action), ground.with_reason
            notes.append(ground.claim)
        if outcome is Outcome.HIDDEN and self.trip.is_stranded and rule.subject in _AT_SHORT_NOTICE:
            outcome = Outcome.NEEDS_APPROVAL
        approvals = self.policy.approvals
        is_waived = outcome is Outcome.NEEDS_APPROVAL and approvals.waives(self.trip.cost_of_way_on)
        if is_waived:
            outcome = Outcome.WARNING
            notes.append("within the allowance for a stranded traveler")
        if outcome is Outcome.HIDDEN and self.trip.exception_requested:
            outcome, with_reason = Outcome.NEEDS_APPROVAL, True
        finding = Finding(
            rule=self.context.cached((id(rule), "sentence"), lambda: rule.sentence),
            outcome=outcome,
            explanation=breach.explanation + (f" ({'; '.join(notes)})" if notes else ""),
            rate=rate,
            is_waived=is_waived,
        )
        wanted = with_reason and outcome is Outcome.NEEDS_APPROVAL
        return _Ruling(finding, wanted or outcome is Outcome.NEEDS_REASON)


def _in_force(fitting: list[tuple[BaseRule, Fit]]) -> list[BaseRule]:
    """Of rules that set the same limit, the narrowest. All others add up."""
    narrowest: dict[str, Narrowness] = {}
    for rule, fit in fitting:
        if fit.certain and rule.topic:
            narrowest[rule.topic] = max(fit.narrowness, narrowest.get(rule.topic, fit.narrowness))
    standing = [
        (rule, fit)
        for rule, fit in fitting
        if rule.topic not in narrowest or fit.narrowness >= narrowest[rule.topic]
    ]
    lifted = any(
        isinstance(rule, BudgetRule) and rule.lifts_caps and fit.certain for rule, fit in standing
    )
    return [
        rule
        for rule, fit in standing
        if not (lifted and rule.subject in _PRICES)
        # A ground for an exception relaxes the policy, so it must apply for certain.
        and (fit.certain or not isinstance(rule, GroundRule))
    ]


def _incomparable(error: MissingRateError) -> Breach:
    return Breach(f"{error}, so the price cannot be checked")


def _with_recognized_answers(policy: Policy, trip: Trip) -> Trip:
    """Drops an unlisted purpose or funding source, which would otherwise evade scoped rules."""
    answers = dict(trip.answers)
    for question in policy.scope_questions:
        if answer := question.recognize(answers.pop(question.key, None)):
            answers[question.key] = answer
    return trip.replace(answers=answers)
