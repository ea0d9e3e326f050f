"""SEEDS=10000 runs more, and SEEDS=41-41 repeats one. `make test-slow` runs a few hundred."""

import os
from collections import Counter, namedtuple

import pytest

from tests.proofs.amendments import Confirmed
from tests.proofs.simulation import ALL_ORDERS, Simulation, order_for
from tests.world import open_world

pytestmark = pytest.mark.django_db

BATCH = 63
Run = namedtuple("Run", "seed state calls reach findings")


def chosen_seeds():
    first, dash, last = os.environ.get("SEEDS", "400").partition("-")
    return range(int(first), int(last) + 1) if dash else range(int(first))


def batches(seeds):
    """Seeds that share an order share the work of getting to its quote."""
    for order in ALL_ORDERS:
        ours = [seed for seed in seeds if order_for(seed) is order]
        yield from (ours[start : start + BATCH] for start in range(0, len(ours), BATCH))


def name(seeds):
    return f"{order_for(seeds[0])} from {seeds[0]}".replace(" ", "-")


def simulate(seeds):
    """Each seed's end state, the calls that it made, how far it got, and what the judge found."""
    order = order_for(seeds[0])
    roles = ["arranger"] if order.party else ["traveler", "colleague"]
    with open_world(compact=True, **order.settings) as world:
        trips = [
            order.quote(world, role)
            for role in roles[: 1 if isinstance(order, Confirmed) else None]
        ]
        for seed in seeds:
            with world.rewinding():
                simulation = Simulation(world, trips, seed)
                findings = simulation.run()
                calls = world.sandbox.ledger()["calls"]
                yield Run(seed, trips[0].row.state, calls, simulation.reach(), findings)


def check(seeds, record_property):
    runs = list(simulate(seeds))
    reach = sum((run.reach for run in runs), Counter())
    record_property("order", str(order_for(seeds[0])))
    record_property("end_states", dict(Counter(run.state for run in runs)))
    record_property("reach", dict(reach))
    assert {run.seed: run.findings for run in runs if run.findings} == {}
    return reach


@pytest.mark.long
def test_a_few_storms_reach_changes_cancellations_and_refunds(record_property):
    reach = check([47, 239], record_property)
    assert reach.keys() >= {"flight.change", "hotel.cancel, by consent", "payment.refund"}


@pytest.mark.slow
@pytest.mark.parametrize("seeds", list(batches(chosen_seeds())), ids=name)
def test_no_storm_strands_anybody(seeds, record_property):
    check(seeds, record_property)


@pytest.mark.long
def test_a_seed_reproduces_its_run():
    first, other, again = (run.calls for run in simulate([1, 1 + len(ALL_ORDERS), 1]))
    assert first == again != other
