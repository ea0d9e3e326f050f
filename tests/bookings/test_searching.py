"""Searches cost money, and suppliers have limits."""

from collections import Counter
from decimal import Decimal

import pytest

from bookings import worker
from tests.proofs.orders import verdict
from tests.world import RETURN_TRIP

FLIGHT = "Flight from ORD to SFO on {} February"


@pytest.fixture
def world(small_world):
    return small_world


def searches(world):
    return len(world.calls("flight.search"))


def test_repeating_a_search_uses_the_cache(world):
    first = world.ask().say(RETURN_TRIP)
    second = world.ask(role="colleague")
    assert (first["state"], second["state"], searches(world)) == ("offered", "offered", 1)
    assert second["search_spend"]["cost"]["amount"] == "0.00"


def test_an_old_search_is_not_reused(world):
    world.ask()
    world.wait(minutes=16)
    world.ask()
    assert searches(world) == 2


def test_identical_searches_at_the_same_moment_share_one_call(world):
    first, second = world.ask(wait=False), world.ask(role="colleague", wait=False)
    reading = worker.claim(first.row.pk)
    searching = worker.record(reading, reading.job.call())
    worker.advance(second.row.pk)
    assert (second["state"], searches(world)) == ("searching", 0)

    worker.record(searching, searching.job.call())
    world.run()
    assert (first["state"], second["state"], searches(world)) == ("offered", "offered", 1)


@pytest.mark.long
def test_a_search_whose_owner_died_is_taken_over(world):
    first, second = world.ask(wait=False), world.ask(role="colleague", wait=False)
    reading = worker.claim(first.row.pk)
    worker.record(reading, reading.job.call())
    world.run()
    assert (first["state"], second["state"], searches(world)) == ("offered", "offered", 1)


@pytest.mark.long
def test_two_bookings_never_spend_one_single_use_offer(world):
    trips = [world.ask().choose(), world.ask(role="colleague").choose()]
    held = [worker.claim(trip.confirm(wait=False).row.pk) for trip in trips]
    while any(held):
        held = [claim and worker.record(claim, claim.job.call()) for claim in held]

    assert [(trip["state"], verdict(trip)) for trip in trips] == [("confirmed", [])] * 2
    assert len(world.calls("flight.hold")) == searches(world) == 2


@pytest.mark.long
def test_a_used_up_search_leaves_the_cache(world):
    world.ask().choose().confirm()
    trip = world.ask(role="colleague").choose().confirm()
    assert (trip["search_spend"]["flight_searches"], searches(world)) == (1, 2)


def test_the_fee_is_a_setting(world, settings):
    settings.SEARCH_FEE = Decimal("0.40")
    trip = world.ask(FLIGHT.format(9)).say("Make it 10 February")
    assert trip["search_spend"]["cost"]["amount"] == "0.80"


@pytest.mark.long
def test_a_traveler_over_budget_is_told_when_they_can_search_again(world, settings):
    settings.SEARCH_BUDGET = 2
    quoted = world.ask(FLIGHT.format(9)).choose()
    world.ask(FLIGHT.format(10))
    trip = world.ask(FLIGHT.format(11))
    assert (trip["state"], searches(world)) == ("collecting", 2)
    assert "again from Wed 13 Jan, 09:00 CST" in trip.last_words
    assert world.ask(FLIGHT.format(10))["state"] == "offered"
    assert world.ask(FLIGHT.format(11), role="colleague")["state"] == "offered"

    world.wait(hours=1)
    assert quoted.confirm()["state"] == "confirmed"
    world.wait(days=1)
    assert trip.say("search again")["state"] == "offered"


def test_no_results_bring_an_offer_to_try_three_days_either_side(world):
    world.arm("flight.search", "no_results", 2)
    trip = world.ask(FLIGHT.format(9))
    assert (trip.buttons, searches(world)) == (["Try three days either side"], 1)

    trip.say("yes")
    assert (trip["state"], trip["request"]["depart_date"]) == ("offered", "2027-02-08")
    assert "Monday 8 February" in trip.last_words


def test_trying_other_days_ends(world):
    trip = world.ask("Flight from PVD to RAI on 9 February").say("Try three days either side")
    assert (trip["state"], trip.buttons, searches(world)) == ("collecting", [], 7)
    assert trip["request"]["depart_date"] == "2027-02-09"


def test_a_search_that_keeps_failing_is_given_up(world):
    world.arm("flight.search", "error", 100)
    trip = world.ask(FLIGHT.format(9))
    assert (trip["state"], searches(world)) == ("collecting", 4)
    assert "My search failed" in trip.last_words


@pytest.mark.long
def test_the_rate_limit_binds_all_bookings_together(world, settings):
    settings.SUPPLIER_RATE_LIMITS = {"duffel.search": "2/60"}
    trips = [world.ask(FLIGHT.format(day), wait=False) for day in range(9, 14)]
    world.run()
    minutes = Counter(call["at"][:16] for call in world.sandbox.ledger()["calls"])
    assert list(minutes.values()) == [2, 2, 1]
    assert {trip["state"] for trip in trips} == {"offered"}


def test_one_bookings_429_pauses_the_others(world):
    world.arm("flight.search", "rate_limit")
    trips = [world.ask(FLIGHT.format(day), wait=False) for day in (9, 10)]
    world.work()
    assert searches(world) == 1
    world.run()
    assert {trip["state"] for trip in trips} == {"offered"}


@pytest.mark.long
def test_a_supplier_that_is_down_is_not_hammered(world):
    world.arm("flight.search", "error", 1000)
    for day in range(1, 21):
        world.ask(FLIGHT.format(day), wait=False)
    world.run()
    assert searches(world) < 10

    world.sandbox.clear_faults()
    assert world.ask(FLIGHT.format(22))["state"] == "offered"
