"""Which offers set the price that a margin is measured from."""

from decimal import Decimal
from statistics import median

from hypothesis import given, settings
from hypothesis import strategies as st

from policy.engine import Outcome, judge_offers
from policy.engine.rules import MarginRule
from policy.sample import SAMPLE_RULES
from tests.policy.builders import flight, policy, selection, trip, usd, verdict, why
from travelagent.domain.offers import Cabin

ALLOWED, WARNING, REASON, APPROVAL, HIDDEN = Outcome


def test_a_hidden_offer_sets_no_benchmark():
    rules = policy(*SAMPLE_RULES, MarginRule())

    assert verdict(rules, flight(300), among=[flight(99, carrier="NK")]).outcome is ALLOWED


def test_another_days_flight_sets_no_benchmark():
    tomorrow = flight(99, leaves="2026-02-10T09:00Z")

    assert verdict(policy(MarginRule()), flight(300), among=[tomorrow]).outcome is ALLOWED


def test_a_lower_cabin_can_be_left_out():
    rules, business = policy(MarginRule(same_cabin=True)), {"cabin": Cabin.BUSINESS}

    judged = verdict(rules, flight(900, **business), among=[flight(99), flight(800, **business)])

    assert why(judged) == ["$900 is above the lowest comparable price, $800"]


def test_the_larger_of_two_margins_holds():
    rules = policy(MarginRule(percent=10, amount=usd(50)))

    assert verdict(rules, flight(150), among=[flight(100)]).outcome is ALLOWED
    assert why(verdict(rules, flight(151), among=[flight(100)])) == [
        "$151 is more than 10% or $50 above the lowest comparable price, $100"
    ]


def test_a_repriced_offer_is_not_compared_with_its_old_self():
    searched = flight(300)
    repriced = searched.replace(price=usd(330))

    assert selection(policy(MarginRule()), repriced, among=[searched]).outcome is ALLOWED


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(100, 120), st.integers(0, 23)), min_size=1, max_size=12),
    st.sampled_from(["lowest", "median"]),
)
def test_each_flight_is_measured_against_those_in_its_own_window(fares, benchmark):
    offers = [flight(price, leaves=f"2026-02-09T{hour:02}:00Z") for price, hour in fares]
    measure = min if benchmark == "lowest" else median

    verdicts = judge_offers(policy(MarginRule(benchmark=benchmark, window_hours=3)), trip(), offers)

    for (price, hour), judged in zip(fares, verdicts, strict=True):
        usual = measure(Decimal(price) for price, leaves in fares if abs(leaves - hour) <= 3)
        over = f"${price} is above the {benchmark} comparable price, {usd(usual).brief}"
        assert why(judged) == ([over] if price > usual else [])
