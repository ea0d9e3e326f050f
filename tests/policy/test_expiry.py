"""A rate that has run out is missing data: it passes nothing, and replaces nothing."""

from datetime import date

import pytest

from policy.engine import Outcome, Scope, judge_offers
from policy.engine.rules import CapTableRule, HotelCapRule
from policy.imports.hotel_caps import read_hotel_caps
from policy.review import concerns
from tests.policy.builders import PARIS, hotel, place, policy, trip, usd, verdict, why

pytestmark = pytest.mark.django_db

FLAT = HotelCapRule(limit=usd(350), action=Outcome.HIDDEN)
JANUARY = "New York,NY,US,2026-01-01,2026-01-31,500"
DEFAULT = "Default,,,,,600"


def file(*rows):
    content = "\n".join(["place,region,country,start,end,amount (USD)", *rows])
    return read_hotel_caps(content.encode(), currency="USD")


def table(*rows):
    return CapTableRule(name="Ours", caps=file(*rows).caps)


@pytest.mark.parametrize("step", [1, -1])
def test_a_table_replaces_a_flat_cap_only_for_a_stay_whose_every_night_has_a_rate(step):
    stays = [hotel(450, check_in="2026-01-31", nights=nights) for nights in (1, 2)][::step]

    inside, beyond = judge_offers(policy(table(JANUARY), FLAT), trip(), stays)[::step]

    assert inside.outcome is Outcome.ALLOWED
    assert beyond.outcome is Outcome.HIDDEN
    assert why(beyond) == [
        "$450 a night is above the $350 cap for New York",
        "The table “Ours” expired on 31 January 2026",
    ]


def test_a_table_that_cannot_tell_which_city_is_meant_replaces_no_flat_cap():
    rules = policy(table("Portland,ME,US,,,500", "Portland,OR,US,,,500"), FLAT)

    assert verdict(rules, hotel(450), trip(place("Portland", None, "US"))).outcome is Outcome.HIDDEN


def test_out_of_its_season_a_citys_row_does_not_lift_the_default_over_a_countrys_cap():
    country = FLAT.replace(scope=Scope(countries=["US"]))
    rules = policy(table("New York,NY,US,1 June,31 August,500", DEFAULT), country)

    assert verdict(rules, hotel(450, check_in="2026-06-09")).outcome is Outcome.ALLOWED
    assert verdict(rules, hotel(450, check_in="2026-02-09")).outcome is Outcome.HIDDEN


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        ((JANUARY, DEFAULT), "New York"),
        ((JANUARY, "Default,,,2020-01-01,,600"), "New York"),
        ((JANUARY, "Default,,,1 January,31 December,600"), "New York"),
        ((JANUARY, "Paris,,FR,,,600"), "New York"),
        ((",,US,,2026-01-31,500", DEFAULT), "United States"),
    ],
)
def test_an_expired_rate_is_reported_and_does_not_fall_to_a_default_without_an_end(rows, name):
    rules = policy(table(*rows))

    assert verdict(rules, hotel(50, check_in="2026-01-31")).outcome is Outcome.ALLOWED
    [explanation] = why(verdict(rules, hotel(50, check_in="2026-02-01")))
    assert explanation == "The rate for New York in the table “Ours” expired on 31 January 2026"
    assert verdict(rules, hotel(50), trip(PARIS)).outcome is Outcome.ALLOWED

    assert file(*rows).warnings(date(2026, 1, 31)) == []
    [warning] = file(*rows).warnings(date(2026, 2, 1))
    assert f"{name} (31 January 2026)" in warning
    assert concerns(rules, date(2025, 11, 1)) == []
    [concern] = concerns(rules, date(2026, 1, 1))
    assert f"{name} (31 January 2026)" in concern


@pytest.mark.parametrize(
    "successor",
    [
        "New York,NY,US,,,300",
        "NYC,,,2026-02-01,,300",
        "Default,,,2026-02-01,,300",
        "Default,,,2026-01-01,2026-12-31,300",
    ],
)
def test_a_rate_that_was_written_for_the_later_nights_takes_over(successor):
    rules = policy(table(JANUARY, successor))

    assert verdict(rules, hotel(300)).outcome is Outcome.ALLOWED
    assert "$300 cap" in why(verdict(rules, hotel(301)))[0]
    assert file(JANUARY, successor).warnings(date(2026, 2, 1)) == []
    assert concerns(rules, date(2026, 2, 1)) == []
