from datetime import timedelta

import pytest

from policy.engine import Outcome, Policy, Trip, Verdict
from policy.engine.rules import CapTableRule, QuestionRule
from policy.imports.hotel_caps import read_hotel_caps
from tests.policy import real_policies as real
from tests.policy.builders import (
    LONDON,
    PARIS,
    TODAY,
    flight,
    hotel,
    place,
    policy,
    rate,
    selection,
    trip,
    verdict,
    why,
)
from tests.policy.real_policies import FACTS, PREMIUM
from tests.reference import reference_file
from travelagent.domain.money import Money


def judged(fact):
    rules = policy(*fact.rules, approvals=fact.approvals)
    return [
        selection(rules, *booking.offers, on=booking.on, among=booking.among)
        for booking in fact.bookings
    ]


@pytest.mark.parametrize("name", FACTS)
def test_a_real_rule_tells_a_booking_that_meets_it_from_one_that_does_not(name):
    verdicts = judged(FACTS[name])

    assert [result.outcome for result in verdicts] == [
        booking.outcome for booking in FACTS[name].bookings
    ]
    meets, fails = verdicts[:2]
    assert (meets.outcome.rank, not meets.preferred) < (fails.outcome.rank, not fails.preferred)


@pytest.mark.parametrize("name", FACTS)
def test_a_verdict_is_worked_out_again_from_json(name):
    fact = FACTS[name]
    recorded = Policy.model_validate(policy(*fact.rules, approvals=fact.approvals).to_json())

    for booking, first in zip(fact.bookings, judged(fact), strict=True):
        on = Trip.model_validate(booking.on.to_json())
        again = selection(recorded, *booking.offers, on=on, among=booking.among)
        assert again == Verdict.model_validate(first.to_json())


def test_a_question_stands_in_only_where_no_fact_of_an_offer_could():
    asking = {
        name
        for name, facts in FACTS.items()
        if any(isinstance(rule, QuestionRule) for rule in facts.rules)
    }

    assert asking == {"GL4", "UC6", "CA4", "CO6"}
    assert len(FACTS) == 48


def test_the_approver_is_told_what_a_policy_wants_to_see():
    assert judged(FACTS["LE3"])[1].needs_reason
    assert "a professional’s letter" in why(judged(FACTS["LE4"])[0])[0]
    assert FACTS["GL6"].approvals.sentence.endswith("the trip counts as approved.")


def test_a_room_of_280_plus_45_tax_is_over_gitlabs_cap_and_within_californias():
    room = hotel(280, tax=45)

    assert why(verdict(policy(real.GL7), room)) == [
        "$325 a night is above the $300 cap for New York"
    ]
    assert verdict(policy(real.UC4), room).outcome is Outcome.ALLOWED


def test_two_flights_of_four_hours_earn_premium_economy_only_when_the_stop_counts():
    offer, abroad = flight(hours=(4, 2, 4), cabin=PREMIUM), trip(LONDON)

    assert verdict(policy(real.GL3), offer, abroad).outcome is Outcome.HIDDEN
    assert why(verdict(policy(real.US2), offer, abroad)) == [
        "Premium economy needs approval on a journey of 10 h"
    ]


def test_exactly_five_hours_is_not_more_than_five():
    assert why(verdict(policy(real.GL3), flight(hours=(5,), cabin=PREMIUM))) == [
        "Premium economy is above economy, the highest cabin allowed on a flight of 5 h"
    ]


def test_one_aircraft_meets_fly_america_only_under_its_us_flight_number():
    rules, granted = policy(real.US7, real.US9), trip(PARIS, answers=real.FEDERAL)

    as_delta = verdict(rules, flight(carrier="DL", operator="AF"), granted)
    as_air_france = verdict(rules, flight(carrier="AF", operator="AF"), granted)

    assert as_delta.outcome is Outcome.ALLOWED
    assert (as_air_france.outcome, as_air_france.grounds) == (Outcome.HIDDEN, ("Open Skies",))


def test_a_paris_rate_in_euros_meets_a_cap_in_pounds_only_at_a_dated_rate():
    room, paris = hotel(Money.of(220, "EUR")), real.british(PARIS)
    yesterday = rate("EUR", "GBP", "0.87", TODAY - timedelta(1))

    converted = verdict(policy(*real.LE2, rates=[yesterday]), room, paris)
    unconverted = verdict(policy(*real.LE2), room, paris)

    assert (converted.outcome, converted.rates) == (Outcome.ALLOWED, (yesterday,))
    assert why(unconverted) == [
        "There is no exchange rate from EUR to GBP, so the price cannot be checked"
    ]


@pytest.fixture(scope="module")
def gsa():
    workbook = reference_file("data/gsa/FY2026_PerDiemMasterRatesFile.xlsx").read_bytes()
    caps = read_hotel_caps(workbook, currency="USD").caps
    return policy(CapTableRule(name="GSA", caps=caps, with_tax=False))


def test_the_last_night_of_a_stay_over_new_year_fails_although_the_average_passes(gsa):
    assert verdict(gsa, hotel(250, check_in="2025-12-30", nights=2)).outcome is Outcome.ALLOWED
    assert why(verdict(gsa, hotel(250, check_in="2025-12-30", nights=3))) == [
        "$250 a night (before tax) is above the $179 cap for New York on 1 January 2026"
    ]


def test_portland_has_a_cap_only_once_its_state_is_known(gsa):
    def in_portland(state):
        return verdict(gsa, hotel(200, check_in="2026-07-10"), trip(place("Portland", state, "US")))

    assert why(in_portland(None)) == [
        "Which Portland is meant: Portland, ME ($211) or Portland, OR ($155)?"
    ]
    assert in_portland("ME").outcome is Outcome.ALLOWED
    assert "$155 cap for Portland" in why(in_portland("OR"))[0]


def test_an_expired_table_is_reported_and_not_reused(gsa):
    assert verdict(gsa, hotel(50, check_in="2026-09-30")).outcome is Outcome.ALLOWED
    assert why(verdict(gsa, hotel(50, check_in="2026-09-30", nights=2))) == [
        "The table “GSA” expired on 30 September 2026"
    ]


@pytest.mark.parametrize(
    ("city", "state", "expected"),
    [
        ("Washington", "DC", "$196 cap for Washington"),
        ("Arlington", "VA", "$196 cap for Arlington"),
        ("San Jose", "CA", "$192 cap for San Jose"),
        ("Mountain View", "CA", "$192 cap for Mountain View"),
        ("Saint Louis", "MO", "$150 cap for Saint Louis"),
        ("Fargo", "ND", "$110 cap for Fargo, by the table’s default rate"),
        ("Honolulu", "HI", "has no cap for Honolulu"),
    ],
)
def test_gsa_rates_reach_the_cities_of_their_counties_in_the_48_states(gsa, city, state, expected):
    assert why(verdict(gsa, hotel(900), trip(place(city, state, "US"))))[0].endswith(expected)
