from functools import partial

import pytest

from bookings.lab.baselines.choice import baseline_for
from bookings.shopping import verify_gate
from tests.lab import reliability
from tests.replay.evidence import EvidenceCheck


@pytest.mark.parametrize("title", ["Price jump", "Lost reply", "Void refused"])
def test_a_benchmark_booking_exports_validates_verifies_and_replays(db, title):
    trials = reliability.draw(reliability.MIX + reliability.UNRESOLVABLE, 0)
    trial, check = next(trial for trial in trials if trial.scenario.title == title), EvidenceCheck()

    reliability.run(trial, baseline_for(None), partial(check.inspect, title))

    assert check.faults == []
    assert str(check).startswith("Evidence: 1/1 bookings")


def test_the_benchmarks_check_can_fail(small_world, monkeypatch):
    trip, check = small_world.ask(), EvidenceCheck()
    monkeypatch.setattr(verify_gate, "rejected", lambda claimed, register: ["any"])

    check.inspect("A trip", small_world, trip)

    assert str(check).startswith("Evidence: 0/1 bookings")
    assert "verify gate" in check.faults[0]
