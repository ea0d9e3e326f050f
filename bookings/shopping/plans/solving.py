"""Asks the planner for the cheapest and the most convenient plan that policy allows. Pure."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bookings.shopping.plans.problem import Item, Problem
from bookings.shopping.plans.slots import stop_in
from bookings.shopping.shortlist import why_hidden
from policy.engine import Outcome, Policy, Trip, Verdict, judge_selection, strictest
from policy.engine.rules import BudgetRule
from travelagent import planner
from travelagent.planner import Objective
from travelagent.planner.requests import NO_AIRPORT_NIGHT

logger = logging.getLogger(__name__)

EFFORT = 2.0
"""For each answer, in the planner's deterministic seconds."""
MAX_ATTEMPTS = 6
"""How many plans are tried for each objective, to find one whose total the policy allows."""


@dataclass(frozen=True)
class Proposal:
    plan: planner.Plan
    items: Sequence[Item]
    """In the order in which they are used."""
    verdict: Verdict
    proven: bool
    cheapest: bool = False
    convenient: bool = False

    @property
    def burden(self) -> int:
        """How much the policy asks of the traveler. A warning counts the same as nothing."""
        return max(self.verdict.outcome.rank, Outcome.WARNING.rank)


@dataclass(frozen=True)
class Solution:
    proposals: Sequence[Proposal] = ()
    defers_to_policy: bool = False
    """A cheaper plan may have been passed over for what the policy would ask of it."""
    obstacle: str = ""
    """Why there are no proposals."""
    remedies: Sequence[planner.Remedy] = ()
    lacking: bool = False
    """No change of the traveler's wishes would help."""
    barred: bool = False
    """An exception to the policy might help."""
    conceded: str = ""
    """The change that was made unasked, to complete a trip of which a part is booked."""


@dataclass(frozen=True)
class Solver:
    problem: Problem
    policy: Policy
    trips: Sequence[Trip]
    """One for each policy that applies to someone in the party."""

    def solve(self, *, insist: bool = False) -> Solution:
        """With `insist`, the first remedy for a conflict is applied."""
        try:
            solution = self._solve(self.problem.trip)
            eased = {fix.constraint.name for way in solution.remedies for fix in way.changes}
            if eased == {NO_AIRPORT_NIGHT.name}:  # There is no other way, and the plan will say so.
                return self._solve(solution.remedies[0].trip)
            if insist and solution.remedies:
                remedy = solution.remedies[0]
                return replace(self._solve(remedy.trip), conceded=remedy.text, remedies=())
        except planner.BrokenPlanError:
            logger.exception("The checker refused a plan.")
            return Solution(obstacle="A plan that I made failed its check, so I show none.")
        except planner.PlanningError as error:
            return Solution(obstacle=str(error))
        return solution

    def _solve(self, trip: planner.Trip) -> Solution:
        found, costs = [], []
        for objective in Objective:
            answer = planner.plan_trip(trip, self.problem.catalogue, objective, effort=EFFORT)
            if isinstance(answer, planner.Found):
                costs.append(answer.plan.cost)
                found.append(
                    min(self._attempts(trip, objective, answer), key=lambda tried: tried.burden)
                )
            elif not found:
                return self._explain(answer)
        allowed = [option for option in found if option.verdict.outcome is not Outcome.HIDDEN]
        if not allowed:
            return _barred(found[0].verdict)
        cheapest = min(allowed, key=lambda option: (option.burden, option.plan.cost))
        convenient = found[1] if len(found) > 1 and found[1] in allowed else None
        same = convenient is not None and convenient.plan == cheapest.plan
        proposals = [replace(cheapest, cheapest=True, convenient=same)]
        if convenient and not same:
            proposals.append(replace(convenient, convenient=True))
        penalised = any(item.penalty for item in self.problem.catalogue.items)
        return Solution(proposals, defers_to_policy=penalised or min(costs) < cheapest.plan.cost)

    def _attempts(
        self, trip: planner.Trip, objective: Objective, answer: planner.Answer
    ) -> Iterator[Proposal]:
        """The planner knows the policy offer by offer, so a limit on a total takes more tries."""
        catalogue = self.problem.catalogue
        for attempt in range(MAX_ATTEMPTS):
            if attempt:
                answer = planner.plan_trip(trip, catalogue, objective, effort=EFFORT)
            if not isinstance(answer, planner.Found):
                return
            proposal = self._propose(answer.plan, proven=answer.proven)
            yield proposal
            if not (proposal.proven and (too_dear := self._too_dear(proposal))):
                return
            catalogue = catalogue.replace(
                fares=tuple(fare for fare in catalogue.fares if fare.id not in too_dear),
                stays=tuple(stay for stay in catalogue.stays if stay.id not in too_dear),
            )

    def _too_dear(self, proposal: Proposal) -> set[str]:
        """Offers to exclude next: the part with most to save, and any as dear in its slot."""
        limits = self._broken_limits(proposal.verdict)
        if not limits:
            return set()
        floors = {item.slot: self._floors[item.slot] for item in proposal.items}
        unavoidable = self._broken_limits(self._judge(list(floors.values())))
        avoidable = [rule for finding, rule in limits.items() if finding not in unavoidable]
        parts = [
            item for item in proposal.items if any(rule.covers(item.offer) for rule in avoidable)
        ]
        if not parts:
            return set()
        worst = max(parts, key=lambda item: item.offer.price - floors[item.slot].offer.price)
        items = self.problem.items.items()
        rivals = ((key, item) for key, item in items if item.slot == worst.slot)
        return {key for key, item in rivals if worst.offer.price <= item.offer.price}

    @cached_property
    def _floors(self) -> dict[str, Item]:
        allowed = (item for item in self.problem.items.values() if not item.candidate.hidden)
        dearest_first = sorted(allowed, key=lambda item: item.offer.price, reverse=True)
        return {item.slot: item for item in dearest_first}

    def _broken_limits(self, verdict: Verdict) -> dict[str, BudgetRule]:
        mild = Outcome.WARNING.rank
        grave = {finding.rule for finding in verdict.findings if finding.outcome.rank > mild}
        limits = (rule for rule in self.policy.rules if isinstance(rule, BudgetRule))
        return {limit.sentence: limit for limit in limits if limit.sentence in grave}

    def _propose(self, plan: planner.Plan, *, proven: bool) -> Proposal:
        known = self.problem.items
        starts = [(fare.legs[0].day, 0, fare.id) for fare in plan.fares if fare.id in known]
        starts += [(room.check_in, 1, room.stay.id) for room in plan.lodgings]
        items = [known[key] for *_, key in sorted(starts, key=lambda start: start[:2])]
        return Proposal(plan, items, self._judge(items), proven)

    def _judge(self, items: Sequence[Item]) -> Verdict:
        slots = {item.query: item.slot for item in items}
        rivals = [
            (candidate.offer, stop_in(slots[query]))
            for query, candidates in self.problem.results
            if query in slots
            for candidate in candidates
        ]
        selected, comparables = [item.offer for item in items], [offer for offer, _ in rivals]
        return strictest(
            [
                judge_selection(self.policy, trip.with_hotels(rivals), selected, comparables)
                for trip in self.trips
            ]
        )

    def _explain(self, answer: planner.Conflict | planner.Lacking | planner.Unfinished) -> Solution:
        if isinstance(answer, planner.Lacking):
            return self._explain_gaps(answer)
        if isinstance(answer, planner.Unfinished):
            return Solution(obstacle=answer.text)
        judged = [
            (remedy, self._propose(remedy.plan, proven=False).verdict) for remedy in answer.remedies
        ]
        remedies = tuple(fix for fix, verdict in judged if verdict.outcome is not Outcome.HIDDEN)
        if judged and not remedies:
            return _barred(judged[0][1])
        return Solution(obstacle=answer.replace(remedies=remedies).text, remedies=remedies)

    def _explain_gaps(self, answer: planner.Lacking) -> Solution:
        """Missing flights come first: no hotel was searched for a day that has no flight."""
        legs = [gap for gap in answer.gaps if isinstance(gap, planner.MissingLeg)]
        beds = [gap for gap in answer.gaps if isinstance(gap, planner.MissingBed)]
        gaps = (legs or beds) if self.problem.request.wants_flight else beds
        hidden = [self.problem.items[gap.hidden_id].candidate for gap in gaps if gap.hidden_id]
        reasons = dict.fromkeys(f"{why_hidden([candidate])}." for candidate in hidden)
        obstacle = " ".join([answer.replace(gaps=tuple(gaps)).text, *reasons])
        return Solution(obstacle=obstacle, lacking=True, barred=bool(hidden))


def _barred(verdict: Verdict) -> Solution:
    findings = (finding for finding in verdict.findings if finding.outcome is Outcome.HIDDEN)
    because = "; ".join(finding.explanation.rstrip(".") for finding in findings)
    obstacle = f"The travel policy allows no plan that I could make: {because}."
    return Solution(obstacle=obstacle, barred=True)
