from collections import Counter

import pytest

from tests.planner import brute_force
from tests.planner.chance import like_the_benchmark, like_the_product
from travelagent.planner import Objective, plan_trip
from travelagent.planner.leisure import (
    plan_leisure_trip,
)

PLANNERS = {like_the_product: plan_trip, like_the_benchmark: plan_leisure_trip}


def compare(solve, trip, catalogue):
    """Asserts that the planner's answer is brute force's, and says what sort of answer it is."""
    everything = list(brute_force.candidates(trip, catalogue))
    fitting = [candidate for candidate in everything if not candidate.missed]
    answer = solve(trip, catalogue)

    assert answer.kind == ("found" if fitting else "conflict" if everything else "lacking")
    if answer.kind == "conflict":
        return compare_conflict(answer, trip, everything)
    if answer.kind == "lacking":
        return "lacking"
    assert answer.proven
    cheapest = min(
        fitting, key=lambda candidate: (candidate.penalty, candidate.cost, candidate.hassle)
    )
    assert answer.plan.cost.amount == cheapest.cost
    assert brute_force.hassle_of(answer.plan, trip) == cheapest.hassle
    easiest = min(fitting, key=lambda candidate: (candidate.penalty, candidate.hassle))
    convenient = solve(trip, catalogue, Objective.CONVENIENT).plan
    assert brute_force.hassle_of(convenient, trip) == easiest.hassle
    order = tuple(visit.city for visit in answer.plan.visits)
    return "reordered" if len(order) > 1 and order != trip.cities else "found"


def compare_conflict(answer, trip, everything):
    misses = {candidate.missed for candidate in everything}
    names = {constraint.name for constraint in answer.constraints}
    assert answer.proven
    assert all(names & missed for missed in misses)
    assert all(any(names & missed == {name} for missed in misses) for name in names)

    fewest = min(map(len, misses))
    offered = {
        frozenset(change.constraint.name for change in remedy.changes) for remedy in answer.remedies
    }
    smallest = {missed for missed in misses if len(missed) == fewest}
    assert offered == smallest if fewest == 1 else len(offered & smallest) == len(offered) == 1
    if {"budget"} in offered:
        least = min(candidate.cost for candidate in everything if candidate.missed == {"budget"})
        assert answer.remedies[0].changes[0].becomes.limit.amount == least
    return "one change" if fewest == 1 else "several changes"


def compare_many(make, seeds):
    seen = Counter()
    for seed in seeds:
        try:
            seen[compare(PLANNERS[make], *make(seed))] += 1
        except Exception as error:
            error.add_note(f"In {make.__name__}({seed})")
            raise
    return seen


@pytest.mark.parametrize("make", PLANNERS)
def test_the_planner_agrees_with_brute_force(make):
    seen = compare_many(make, range(60))

    assert seen.keys() == {"found", "reordered", "one change", "several changes", "lacking"}


@pytest.mark.slow
@pytest.mark.parametrize("make", PLANNERS)
def test_it_agrees_on_a_thousand_more(make):
    seen = compare_many(make, range(60, 1060))

    assert len(seen) == 5
    assert min(seen.values()) >= 20
