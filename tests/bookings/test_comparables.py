"""A price is compared only with offers that the traveler could have booked."""

import pytest

from bookings.models import Approval, Search
from policy.engine import Outcome
from policy.engine.rules import AdvanceRule, MarginRule, Product
from tests.conversation.talk import add_rules, audited
from tests.world import NEEDS_APPROVAL
from travelagent import columns

HOTEL = "A hotel in San Francisco, 9 to 12 February"


@pytest.fixture
def margin(small_world):
    add_rules(MarginRule(product=Product.HOTEL, percent=10))


def test_a_hotel_that_the_register_lacks_sets_no_price_to_beat(small_world, margin):
    small_world.arm("hotel.search", "unlisted_property", 5, name="Nowhere Lodge")
    trip = small_world.ask(HOTEL)
    trip.select(trip.option("hotel", policy="allowed"))
    assert trip.row.quote.verdict.outcome is Outcome.ALLOWED
    assert trip.confirm()["state"] == "confirmed"


def test_an_offer_that_failed_to_sell_sets_no_price_to_beat(small_world):
    add_rules(MarginRule(product=Product.HOTEL))
    trip = small_world.ask(HOTEL)
    small_world.arm("hotel.price", "refuse", 5)
    trip.select(trip.option("hotel")).confirm()
    assert trip.row.dropped_offers
    trip.select(trip.option("hotel", policy="allowed"))
    assert trip.row.quote.verdict.outcome is Outcome.ALLOWED


def test_a_room_that_is_found_again_is_compared_with_the_hotels_known_to_exist(small_world, margin):
    small_world.arm("hotel.search", "unlisted_property", 5, name="Nowhere Lodge")
    trip = small_world.ask(HOTEL)
    trip.select(trip.option("hotel", policy="needs_approval")).confirm()
    small_world.wait(hours=2)
    assert trip.decide("approve")["state"] == "confirmed"
    assert Search.objects.count() == 2
    lists = {listed["digest"]: listed["offers"] for listed in audited(trip, "offers.listed")}
    quoted, *_, last = (
        {offer["name"] for offer in columns.unpack(lists[judged["input"]["markets"][0]["digest"]])}
        for judged in audited(trip, "node.gatekeeper")
    )
    assert quoted == last
    assert last
    assert "Nowhere Lodge" not in last


def test_a_choice_that_needs_only_a_reason_is_put_to_the_approver_as_the_alternative(small_world):
    add_rules(AdvanceRule(days=60, action=Outcome.NEEDS_REASON))
    trip = small_world.ask(NEEDS_APPROVAL)
    cheapest = trip.option("flight", policy="needs_reason")
    trip.select(trip.option("flight", policy="needs_approval"), reason="A late call.").confirm()
    assert Approval.objects.get().alternative.names == (cheapest["name"],)
