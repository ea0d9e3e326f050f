"""Samples of `benchmarks/disruptions.py`."""

import pytest

from tests.proofs import disrupted_trips

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_the_first_remedy_puts_each_kind_of_disruption_right_with_no_person():
    results = list(disrupted_trips.run(disrupted_trips.draw(12)))
    assert all(result.problems for result in results)
    assert [result for result in results if result.violations or not result.is_resolved] == []


@pytest.mark.long
def test_a_storm_shares_searches_keeps_the_rate_limit_and_serves_early_flights_first(settings):
    settings.SUPPLIER_RATE_LIMITS = {"duffel": "5/1", "duffel.search": "6/60"}
    storm = disrupted_trips.storm(20, days=4)
    assert (storm.served, storm.searches_wanted, storm.searches_made) == (20, 40, 8)
    assert storm.busiest_period <= storm.limit
    assert storm.out_of_turn < 0.1
