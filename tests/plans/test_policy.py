"""Through several cities, each part is judged where it is, and a total over the whole trip."""

from policy.engine import Outcome, Reach, Scope, questions_before_search
from policy.engine.rules import BudgetRule, FareCapRule, HotelCapRule, MarginRule, StayRule
from tests.policy.builders import (
    CHICAGO,
    LONDON,
    NEW_YORK,
    flight,
    hotel,
    leg,
    policy,
    selection,
    trip,
    usd,
    verdict,
)
from travelagent.domain.trips import Stop

DOMESTIC, ABROAD = Scope(reach=Reach.DOMESTIC), Scope(reach=Reach.INTERNATIONAL)


def hop(origin, destination, day, price=300):
    journey = leg(leaves=f"2026-02-{day:02}T09:00Z")
    segment = journey.first.replace(origin=origin, destination=destination)
    return flight(price, legs=[journey.replace(segments=(segment,))])


OUT, ON, HOME = hop("ORD", "JFK", 9), hop("JFK", "LHR", 11), hop("LHR", "ORD", 13)
# Each stands in a suburb.
FIRST = hotel(nights=2, city="Hoboken")
SECOND = hotel(nights=2, check_in="2026-02-11", property_id="p2", city="Slough", country="GB")
STOPS = (
    Stop(place=NEW_YORK.replace(airports=("JFK",))),
    Stop(place=LONDON.replace(airports=("LHR",))),
)
TOUR = trip(origin=CHICAGO.replace(airports=("ORD",)), request={"stops": STOPS})
TOUR = TOUR.with_hotels([(FIRST, 0), (SECOND, 1)])


def breaches(rule, *offers):
    return [verdict(policy(rule), offer, TOUR).outcome is not Outcome.ALLOWED for offer in offers]


def test_a_rules_scope_is_that_of_each_leg_and_each_stay():
    def cap(scope):
        return FareCapRule(limit=usd(100), scope=scope)

    assert breaches(cap(DOMESTIC), OUT, ON, HOME) == [True, False, False]
    assert breaches(cap(Scope(countries=("GB",))), OUT, ON, HOME) == [False, True, True]
    assert breaches(HotelCapRule(limit=usd(100), scope=ABROAD), FIRST, SECOND) == [False, True]


def test_a_limit_on_the_total_is_that_of_the_whole_trip():
    limits = policy(
        BudgetRule(limit=usd(1000), scope=DOMESTIC), BudgetRule(limit=usd(1500), scope=ABROAD)
    )
    [finding] = selection(limits, OUT, FIRST, ON, SECOND, HOME, on=TOUR).findings

    assert finding.explanation == "$1,700 of travel is above the $1,500 limit"


def test_a_stay_falls_between_the_flights_of_its_own_city():
    rule, overlong = policy(StayRule()), FIRST.replace(check_out=SECOND.check_out)

    assert not selection(rule, OUT, FIRST, ON, SECOND, HOME, on=TOUR).findings
    [finding] = selection(rule, OUT, overlong, ON, SECOND, HOME, on=TOUR).findings
    assert "the flight onward leaves on 11 February" in finding.explanation


def test_a_fare_is_compared_only_with_those_of_its_own_leg():
    same_day = hop("JFK", "LHR", 9, price=900)

    assert not selection(policy(MarginRule()), OUT, same_day, on=TOUR).findings


def test_the_purpose_is_asked_when_it_matters_to_one_leg():
    rule = FareCapRule(limit=usd(100), scope=DOMESTIC.replace(purposes=("Training",)))

    assert questions_before_search(policy(rule, purposes=("Training", "Sales")), TOUR)
