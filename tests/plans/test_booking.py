"""A plan is bought as one saga, and is then a trip like any other."""

import pytest

from bookings.replay import Replay
from tests.conversation.talk import SEARCHES, reply
from tests.plans.trips import TWO_CITIES, amount, booked_plan, choose, fail_after, quoted_plan
from tests.replay.evidence import download


def on_offer(trip):
    return {option.offer.identity for option in trip.row.shown_options()}


def test_a_failure_in_the_last_hotel_undoes_the_rest_and_brings_other_plans(world):
    trip = quoted_plan(world)
    last_room = [line.offer for line in trip.row.quote.lines if line.offer.kind == "hotel"][-1]

    fail_after(trip, "hotel.book", 1)

    assert trip["state"] == "rolled_back"
    assert world.statuses("hotels") == ["cancelled"]
    assert set(world.statuses("flights")) <= {"cancelled"}
    assert world.statuses("payments") == ["released"]
    assert "Nothing was charged" in reply(trip)
    assert trip["plans"]
    assert last_room.identity not in on_offer(trip)
    assert len(world.calls(*SEARCHES)) == 5

    total = trip["plans"][0]["total"]
    assert choose(trip).confirm()["state"] == "confirmed"
    assert world.statuses("hotels")[1:] == ["booked"] * 2
    assert world.statuses("flights")[-3:] == ["ticketed"] * 3
    assert world.sandbox.ledger()["payments"][-1]["amount"] == total["amount"]
    replay = Replay()
    replay.add(download(world, trip))
    assert replay.replayed["gatekeeper"]
    assert (replay.differences, replay.skipped) == ([], {})


@pytest.mark.long
def test_a_price_rise_asks_again_and_an_offer_that_is_gone_brings_other_plans(world):
    trip = quoted_plan(world)
    before = trip["quote"]

    world.arm("hotel.price", "price_up")
    assert trip.confirm()["state"] == "quoted"
    assert amount(trip["quote"]["total"]) > amount(before["total"])
    assert len(trip.row.quote.lines) == 5

    gone = trip.row.quote.lines[1].offer
    world.arm("hotel.price", "refuse", times=3)
    assert trip.confirm()["state"] == "rolled_back"
    assert trip["plans"]
    assert gone.identity not in on_offer(trip)
    assert not world.statuses("payments")


@pytest.mark.long
def test_what_could_not_be_undone_is_kept_and_planned_around(world):
    trip = choose(world.ask(TWO_CITIES).say("Allow prepaid rooms"))
    fail_after(trip, "hotel.book", 1)
    assert trip["state"] == "incomplete"

    plan = trip["plans"][0]
    kept = [cost["name"] for cost in plan["costs"] if cost["option"] is None]
    assert plan["days"][0]["hotel"] in kept
    assert choose(trip)["quote"]["total"] == plan["total"]
    assert trip.confirm()["state"] == "confirmed"
    assert world.statuses("hotels") == ["booked"] * 2
    assert world.statuses("flights").count("ticketed") == 3


@pytest.mark.long
def test_one_leg_is_changed_one_hotel_cancelled_and_then_the_rest(world):
    trip = booked_plan(world, f"{TWO_CITIES}, not United")  # Its cheapest fares cannot be changed.
    out, boston, *_ = trip["reservations"]
    assert trip.last_words.count("Your flight is ticketed") == 3

    trip.do("change", {"reservation": out["id"], "depart_date": "2027-05-06"})
    assert "You could not take both" in str(trip.select(trip.option("flight"))["quote"]["terms"])
    trip.do("change", {"reservation": out["id"], "depart_date": "2027-05-04"})
    trip.select(trip.option("flight")).confirm()
    assert "Your trip is changed" in trip.last_words
    assert f"The nights at {boston['name']} no longer fit" in trip.last_words

    trip.say("cancel the hotel in Boston").cancel()
    assert (trip["state"], world.statuses("hotels")) == ("confirmed", ["cancelled", "booked"])

    assert trip.cancel()["state"] == "cancelled"
    assert set(world.statuses("flights") + world.statuses("hotels")) <= {"voided", "cancelled"}


@pytest.mark.long
def test_a_partys_budget_covers_everyone_and_each_gets_every_part(world):
    party = {"role": "arranger", "travelers": ["traveler", "colleague"]}
    trip = world.ask(f"{TWO_CITIES}, under $1,500", **party)
    assert not trip["plans"]

    plan = trip.say(trip.buttons[0])["plans"][0]
    assert choose(trip)["quote"]["total"] == plan["total"] == trip["request"]["budget"]
    assert trip.confirm()["state"] == "confirmed"
    assert world.statuses("flights") == ["ticketed"] * 6
    assert world.statuses("hotels") == ["booked"] * 4


@pytest.mark.long
def test_words_single_out_a_plans_parts_by_city_and_direction(world):
    trip = booked_plan(world)
    out, boston, onward, new_york, home = (
        reservation["id"] for reservation in trip["reservations"]
    )
    for words, parts in {
        "cancel the New York hotel": {new_york},
        "cancel the hotel in NYC": {new_york},
        "cancel the Boston and New York hotels": {boston, new_york},
        "cancel the hotels but keep the one in Boston": {new_york},
        "cancel everything except the New York hotel": {out, boston, onward, home},
        "cancel the flight to New York": {onward},
        "cancel the flight from New York": {home},
        "cancel the flight home": {home},
        "cancel the flights and the Boston hotel": {out, boston, onward, home},
        "cancel my trip to Boston and New York": {out, boston, onward, new_york, home},
    }.items():
        lines = trip.say(words)["cancellation_quote"]["lines"]
        assert {line["reservation"] for line in lines} == parts, words
    assert trip.say("Move my flight home to 9 May")["change"]["reservation"] == home
