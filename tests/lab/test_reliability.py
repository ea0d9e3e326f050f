import pytest

from bookings.lab.baselines.choice import baseline_for
from tests.lab import reliability

pytestmark = pytest.mark.django_db

ABLATION = baseline_for(None)


def first(title, mix=reliability.MIX):
    return next(trial for trial in reliability.draw(mix, 0) if trial.scenario.title == title)


def test_a_seed_draws_the_same_200_scenarios_every_time():
    trials = list(reliability.draw(reliability.MIX, 0))

    assert len(trials) == 200
    assert trials == list(reliability.draw(reliability.MIX, 0))
    assert trials != list(reliability.draw(reliability.MIX, 1))


def test_a_refused_hotel_strands_only_the_baselines_traveler():
    result = reliability.run(first("Hotel refused after ticketing"), ABLATION)

    assert (result.product.consistent, result.product.stranded) == (True, False)
    assert (result.baseline.consistent, result.baseline.stranded) == (False, True)
    assert not result.undrawn


def test_only_the_baseline_shows_an_invented_hotel():
    result = reliability.run(first("Invented hotel"), ABLATION)

    assert (result.product.invented_hotels, result.baseline.invented_hotels) == (0, 1)


@pytest.mark.long
def test_no_scenario_is_served_from_the_cache_of_another():
    storm = first("Search storm")

    results = [reliability.run(storm, ABLATION) for _ in range(2)]

    assert [result.product.flight_searches for result in results] == [1, 1]
    assert [result.baseline.flight_searches for result in results] == [5, 5]


def test_a_case_is_not_a_success_and_a_callback_sees_the_finished_booking():
    seen = []

    result = reliability.run(
        first("Void refused", reliability.UNRESOLVABLE),
        ABLATION,
        inspect=lambda world, trip: seen.append(trip["state"]),
    )

    assert seen == ["incomplete"]
    assert (result.product.cases, result.product.consistent) == (1, False)
    assert result.violations == []
