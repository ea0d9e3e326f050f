"""Applies a policy: finds the rules in force, checks the offers and weighs what was found."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from policy.engine.case import AnyOffer, Case
from policy.engine.exchange import Conversion, Exchange, ExchangeRate, MissingRateError
from policy.engine.policy import Policy
from policy.engine.rules import BudgetRule, GroundRule, QuestionRule, Stance, Subject
from policy.engine.rules.base import BaseRule, Breach, SelectionRule
from policy.engine.rules.suppliers import SupplierRule
from policy.engine.scope import FUNDING, PURPOSE, Ends, Fit, Narrowness, Trip
from policy.engine.verdicts import RANKS, Finding, Outcome, PolicyQuestion, Verdict

_PRICES = (Subject.FLIGHT_PRICE, Subject.HOTEL_PRICE)


def questions_before_search(policy: Policy, trip: Trip) -> tuple[PolicyQuestion, ...]:
    """The trip's purpose and funding, where still unanswered and some rule turns on them."""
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
    """One verdict each, in order. The offers are one search's, so each other's comparables."""
    judge = _Judge(policy, trip)
    files = judge.survey(offers)
    for file in files:
        judge.check(file, file.plan.comparing)
    return [judge.weigh(file) for file in files]


def judge_selection(
    policy: Policy, trip: Trip, selected: Sequence[AnyOffer], comparables: Sequence[AnyOffer]
) -> Verdict:
    """One verdict on everything that is to be booked together."""
    judge = _Judge(policy, trip)
    plans = [judge.plan_for(offer) for offer in selected]
    whole = _File(
        selected, _Plan.of({id(rule): rule for plan in plans for rule in plan.rules}.values())
    )
    if whole.plan.comparing:
        # A repriced offer takes the place of what the search said of it.
        chosen = {(each.supplier, each.id) for each in selected}
        rivals = (each for each in comparables if (each.supplier, each.id) not in chosen)
        for file in judge.survey([*selected, *rivals]):
            whole.conversions += file.conversions
    for offer, plan in zip(selected, plans, strict=True):
        part = _File((offer,), plan, whole.breaches, whole.conversions)
        judge.check(part, [rule for rule in plan.rules if not isinstance(rule, SelectionRule)])
    judge.check_together(whole)
    return judge.weigh(whole)


class _Plan(NamedTuple):
    """The rules in force, by the part that they play."""

    rules: list[BaseRule]
    outright: list[BaseRule]
    comparing: list[BaseRule]
    preferring: list[BaseRule]
    questions: list[QuestionRule]
    grounds: list[GroundRule]

    @classmethod
    def of(cls, in_force: Iterable[BaseRule]) -> "_Plan":
        plan = cls(list(in_force), [], [], [], [], [])
        for rule in plan.rules:
            if isinstance(rule, GroundRule):
                plan.grounds.append(rule)
            elif isinstance(rule, SupplierRule) and rule.stance is Stance.PREFER:
                plan.preferring.append(rule)
            else:
                (plan.comparing if rule.compares else plan.outright).append(rule)
            if isinstance(rule, QuestionRule):
                plan.questions.append(rule)
        return plan


@dataclass(slots=True)
class _File:
    """What has been found so far against an offer, or a selection."""

    offers: Sequence[AnyOffer]
    plan: _Plan
    breaches: list[tuple[BaseRule, Breach, ExchangeRate | None]] = field(default_factory=list)
    conversions: list[Conversion] = field(default_factory=list)

    @property
    def is_hidden(self) -> bool:
        """Before any exception is claimed."""
        return any(r.action is b.ceiling is Outcome.HIDDEN for r, b, _ in self.breaches)


class _Ruling(NamedTuple):
    finding: Finding
    needs_reason: bool


class _Judge:
    def __init__(self, policy: Policy, trip: Trip) -> None:
        self.policy = policy
        self.trip = _with_recognized_answers(policy, trip)
        exchange = Exchange(policy.rates, trip.today, policy.rate_max_age_days)
        self.case = Case(self.trip, exchange, policy.fare_families)
        self._unanswered = questions_before_search(policy, trip)
        self._legs: dict[Ends, Case] = {}
        self._plans: dict[Hashable, _Plan] = {}
        self._rulings: dict[Hashable, _Ruling] = {}

    def plan_for(self, offer: AnyOffer) -> _Plan:
        case = self._case_for(offer)
        key: Hashable = id(case)
        if offer.kind == "hotel":
            key = (key, offer.city, offer.country, offer.check_in, offer.check_out)
        if key not in self._plans:
            fits = (
                (rule, rule.fit(offer, self.case if isinstance(rule, SelectionRule) else case))
                for rule in self.policy.rules
            )
            self._plans[key] = _Plan.of(_in_force([(rule, fit) for rule, fit in fits if fit]))
        return self._plans[key]

    def survey(self, offers: Sequence[AnyOffer]) -> list[_File]:
        """Check what needs no comparison. Whatever that does not hide makes up the market."""
        files = [_File((offer,), self.plan_for(offer)) for offer in offers]
        for file in files:
            self.check(file, file.plan.outright)
        self.case.market = [file.offers[0] for file in files if not file.is_hidden]
        for case in self._legs.values():
            case.market = [each for each in self.case.market if self._case_for(each) is case]
        return files

    def _case_for(self, offer: AnyOffer) -> Case:
        """Through several cities, each leg and each stay is a trip, with a market of its own."""
        ends = self.trip.ends_of(offer)
        if ends is None:
            return self.case
        if ends not in self._legs:
            trip, families = self.trip.leg(ends), self.policy.fare_families
            self._legs[ends] = Case(trip, self.case.exchange, families)
        return self._legs[ends]

    def check(self, file: _File, rules: Iterable[BaseRule]) -> None:
        offer, used = file.offers[0], self.case.exchange.used
        case = self._case_for(offer)
        for rule in rules:
            try:
                breach = rule.check(offer, case)
            except MissingRateError as error:
                breach = _incomparable(error)
            if breach or used:
                self._note(file, rule, breach)

    def check_together(self, file: _File) -> None:
        for rule in file.plan.rules:
            if isinstance(rule, SelectionRule):
                try:
                    breach = rule.check_selection(list(filter(rule.covers, file.offers)), self.case)
                except MissingRateError as error:
                    breach = _incomparable(error)
                self._note(file, rule, breach)
        for rule in self._open_questions(file):
            # Never hidden for it: the traveler must be left something to answer about.
            unanswered = Breach(f"“{rule.text}” has not been answered", Outcome.NEEDS_APPROVAL)
            self._note(file, rule, unanswered)

    def weigh(self, file: _File) -> Verdict:
        case, plan = self.case, file.plan
        findings, grounds, needs_reason = [], {}, False
        for rule, breach, rate in file.breaches:
            claimed = None
            for ground in plan.grounds:
                if ground.can_excuse(rule.subject, file.offers, case):
                    grounds[ground.name] = True
                    claimed = ground if ground.name == self.trip.ground else claimed
            key = (id(rule), breach, id(rate), id(claimed))
            ruling = self._rulings.get(key)
            if ruling is None:
                ruling = self._rulings[key] = self._rule_on(rule, breach, rate, claimed)
            findings.append(ruling.finding)
            needs_reason |= ruling.needs_reason
        if len(findings) > 1:
            findings.sort(key=_gravity, reverse=True)
        return Verdict(
            outcome=findings[0].outcome if findings else Outcome.ALLOWED,
            findings=findings,
            preferred=self._is_preferred(file),
            version=self.policy.version,
            grounds=tuple(grounds),
            questions=[
                *self._unanswered,
                *[question.question for question in self._open_questions(file)],
            ],
            needs_reason=needs_reason,
            rates=list(
                {
                    id(source): source for each in file.conversions for source in each.sources
                }.values()
            ),
        )

    def _is_preferred(self, file: _File) -> bool:
        for rule in file.plan.preferring:
            for offer in file.offers:
                if rule.covers(offer) and rule.prefers(offer):
                    return True
        return False

    def _note(self, file: _File, rule: BaseRule, breach: Breach | None) -> None:
        used = self.case.exchange.used
        if breach:
            file.breaches.append((rule, breach, used[0].rate if used else None))
        file.conversions += used
        used.clear()

    def _open_questions(self, file: _File) -> list[QuestionRule]:
        return [
            rule
            for rule in file.plan.questions
            if rule.answer(self.case) is None
            and any(rule.covers(offer) and rule.is_asked(offer, self.case) for offer in file.offers)
        ]

    def _rule_on(
        self, rule: BaseRule, breach: Breach, rate: ExchangeRate | None, ground: GroundRule | None
    ) -> _Ruling:
        outcome = rule.action.at_most(breach.ceiling)
        with_reason, notes = (
            rule.with_reason,
            [self.case.once(id(rate), lambda: f"at {rate}")] if rate else [],
        )
        if ground:
            outcome, with_reason = outcome.at_most(ground.action), ground.with_reason
            notes.append(ground.claim)
        if outcome is Outcome.HIDDEN and self.trip.exception_requested:
            outcome, with_reason = Outcome.NEEDS_APPROVAL, True
        finding = Finding(
            rule=self.case.once((id(rule), "sentence"), lambda: rule.sentence),
            outcome=outcome,
            explanation=breach.explanation + (f" ({'; '.join(notes)})" if notes else ""),
            rate=rate,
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
    lifted = any(isinstance(r, BudgetRule) and r.lifts_caps and f.certain for r, f in standing)
    return [
        rule
        for rule, fit in standing
        if not (lifted and rule.subject in _PRICES)
        # A ground is a favour, so it is not granted on a doubt.
        and (fit.certain or not isinstance(rule, GroundRule))
    ]


def _gravity(finding: Finding) -> int:
    return RANKS[finding.outcome]


def _incomparable(error: MissingRateError) -> Breach:
    return Breach(f"{error}, so the price cannot be checked")


def _with_recognized_answers(policy: Policy, trip: Trip) -> Trip:
    """A purpose or funding source that was not on offer must not slip past the rules for one."""
    answers = dict(trip.answers)
    for question in policy.scope_questions:
        if answer := question.recognize(answers.pop(question.key, None)):
            answers[question.key] = answer
    return trip.replace(answers=answers)
