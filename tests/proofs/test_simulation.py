"""SEEDS=10000 runs more, and SEEDS=41-41 repeats one. `make test-slow` runs a few hundred."""

import gc
import os
from collections import Counter

import pytest

from tests.proofs.orders import quoted_trip
from tests.proofs.simulation import ALL_ORDERS, Simulation, order_for
from tests.world import open_world

pytestmark = pytest.mark.django_db

BATCH = 63


def chosen_seeds():
    first, dash, last = os.environ.get("SEEDS", "400").partition("-")
    return range(int(first), int(last) + 1) if dash else range(int(first))


def batches(seeds):
    """Seeds that share an order share the work of getting to its quote."""
    for order in ALL_ORDERS:
        ours = [each for each in seeds if order_for(each) is order]
        yield from (ours[start : start + BATCH] for start in range(0, len(ours), BATCH))


def simulate(seeds):
    """Each seed's end state, the calls that it made, and what the judge found."""
    order = order_for(seeds[0])
    with open_world(compact=True, **order.settings) as world:
        trips = [quoted_trip(world, order, role) for role in ("traveler", "colleague")]
        gc.freeze()  # The collector would otherwise walk the gazetteer again and again.
        for seed in seeds:
            with world.rewinding():
                findings = Simulation(world, trips, seed).run()
                yield seed, trips[0].row.state, world.sandbox.ledger()["calls"], findings


def check(seeds, record_property):
    runs = list(simulate(seeds))
    record_property("order", str(order_for(seeds[0])))
    record_property("end_states", dict(Counter(state for _, state, _, _ in runs)))
    assert {seed: findings for seed, _, _, findings in runs if findings} == {}


@pytest.mark.parametrize("seeds", list(batches(range(26))), ids=lambda seeds: f"from-{seeds[0]}")
def test_a_few_storms_strand_nobody(seeds, record_property):
    check(seeds, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", list(batches(chosen_seeds())), ids=lambda s: f"from-{s[0]}")
def test_no_storm_strands_anybody(seeds, record_property):
    check(seeds, record_property)


def test_a_seed_reproduces_its_run():
    first, other, again = (calls for _, _, calls, _ in simulate([1, 1 + len(ALL_ORDERS), 1]))
    assert first == again != other
