"""What is offered for a trip through several cities, and what finding it costs."""

from itertools import pairwise

import pytest
from django.test import override_settings

from bookings.models import Plan
from bookings.privacy.trips import erase_trip
from bookings.shopping.plans.queries import MAX_FLIGHT_QUERIES
from bookings.shopping.policy_preview import past_searches
from policy.engine import Outcome, Scope
from policy.engine.caps import Locality
from policy.engine.rules import BudgetRule, HotelCapRule, Product
from tests.conversation.talk import SEARCHES, add_rules, audited, price, reply
from tests.plans.trips import FREE_DAY, TWO_CITIES, amount, choose, offers_in
from tests.policy.builders import usd
from tests.world import RETURN_TRIP

FLIGHTS_ONLY = "Boston to Seattle on 3 May, then Miami on the 5th, home on the 8th, flights only"


@pytest.mark.long
def test_a_plan_has_every_leg_and_a_bed_for_every_night_within_the_budget(world):
    trip = world.ask(f"{FREE_DAY}, under $2,000 all in")
    plan = trip["plans"][0]
    days, offers = plan["days"], offers_in(trip, plan)
    flights = [flight for day in days for flight in day["flights"]]

    assert [day["date"] for day in days] == [f"2027-05-0{day}" for day in range(3, 7)]
    assert [bool(day["hotel"]) for day in days] == [True, True, True, False]
    assert (flights[0]["origin"], flights[0]["destination"]) == ("ORD", "BOS")
    assert (flights[1]["origin"], flights[2]["destination"]) == ("BOS", "ORD")
    assert flights[0]["departs_at"].endswith("-05:00")
    assert amount(plan["total"]) == round(sum(map(price, offers)), 2) <= 2000
    assert [amount(part["cost"]) for part in plan["costs"]] == list(map(price, offers))
    assert str(trip.row) == "Chicago to Boston and New York"
    # Both days between the cities were searched, so nothing is held back.
    assert (len(world.calls("flight.search")), len(world.calls("hotel.search"))) == (4, 4)
    assert "may exist" not in trip.last_words
    assert len(audited(trip, "node.verify_gate")) == 4

    world.ask(FREE_DAY, role="colleague")
    assert len(world.calls(*SEARCHES)) == 8

    erase_trip(trip.row, reason="It was asked for.")
    assert not Plan.objects.filter(booking=trip.id).exists()


@pytest.mark.long
def test_either_plan_is_chosen_in_words_or_by_exactly_its_options(world):
    trip = world.offered(FLIGHTS_ONLY)
    cheapest, convenient = trip["plans"]
    assert (cheapest["label"], convenient["label"]) == ("cheapest", "most convenient")
    assert amount(cheapest["total"]) < amount(convenient["total"])

    for ids in (cheapest["options"][1:], {*cheapest["options"], *convenient["options"]}):
        assert trip.post("selection", {"options": list(ids)}).data["code"] == "not_a_plan"
    assert "only as whole plans" in reply(trip.say("anything cheaper?"))

    assert trip.say("I'll take the most convenient one")["quote"]["total"] == convenient["total"]
    assert trip.say("the cheapest")["quote"]["total"] == cheapest["total"]
    assert choose(trip, 1)["quote"]["total"] == convenient["total"]


def test_a_free_order_is_the_solvers_and_the_cap_is_owned_up_to(world):
    trip = world.ask("Boston, Seattle and New York in any order, 3 to 9 May, flights only")
    cities = [day["city"] for day in trip["plans"][0]["days"] if day["flights"]]

    assert {"Boston", "New York"} in [set(pair) for pair in pairwise(cities)]
    assert len(world.calls("flight.search")) <= MAX_FLIGHT_QUERIES
    assert "only some of the possible days and orders, so a better plan may" in trip.last_words


def test_searches_stay_within_what_is_left_of_the_travelers_budget(world):
    with override_settings(SEARCH_BUDGET=4):
        trip = world.ask(FREE_DAY)
    assert "takes at least 5, and 4 are left" in trip.last_words
    assert not world.calls(*SEARCHES)

    with override_settings(SEARCH_BUDGET=7):
        trip.say("search again")
    assert trip["plans"]
    assert len(world.calls(*SEARCHES)) == 5
    assert "Your search allowance for the day covered only some" in trip.last_words


def test_a_search_that_fails_is_told_from_one_that_finds_nothing(world):
    world.arm("flight.search", "refuse")
    trip = world.ask(TWO_CITIES)
    assert (trip["state"], trip.buttons) == ("collecting", ["Search again"])

    world.arm("flight.search", "no_results")
    assert "I found no way from" in reply(trip.say("Search again"))
    assert not world.calls("hotel.search")


def test_the_night_in_the_air_is_not_paid_for(world):
    trip = world.ask("Chicago to Boston on 3 May, then London on the 6th, home on the 9th")
    days = {day["date"][-2:]: day for day in trip["plans"][0]["days"]}

    assert (days["05"]["city"], days["05"]["hotel"]) == (None, None)
    assert (days["06"]["city"], bool(days["06"]["hotel"])) == ("London", True)


def test_with_no_flights_only_rooms_are_planned_and_what_is_not_applied_is_named(world):
    trip = world.ask("Boston then New York, 3 to 5 May, no flights, pets allowed, Italian food")

    assert [offer["kind"] for offer in offers_in(trip, trip["plans"][0])] == ["hotel", "hotel"]
    for words in ("travel itself is not included", "“pets allowed”", "“Italian food”"):
        assert any(words in message["text"] for message in trip["messages"])


def test_each_hotel_is_held_to_its_own_citys_cap(world):
    new_york = Locality(city="New York", country="US")
    add_rules(HotelCapRule(limit=usd(50), cities=(new_york,), action=Outcome.HIDDEN))
    trip = world.ask(TWO_CITIES)

    assert (trip["state"], trip["options"]) == ("collecting", [])
    assert "in New York from Wednesday 5 May" in trip.last_words
    assert "above the $50 cap for New York" in trip.last_words

    [plan] = trip.say("Ask for an exception")["plans"]
    rooms = [offer for offer in offers_in(trip, plan) if offer["kind"] == "hotel"]
    assert [room["policy"] for room in rooms] == ["allowed", "needs_approval"]
    assert len(choose(trip, reason="The client is there.")["quote"]["findings"]) == 1
    [past] = past_searches(1)
    assert set(past.trip.hotel_stops.values()) == {0, 1}


def test_a_limit_on_the_total_steers_the_plans_and_can_bar_them_all(world):
    trip = world.offered(FLIGHTS_ONLY)
    cheapest, convenient = (amount(plan["total"]) for plan in trip["plans"])

    limit = usd(int(convenient) - 1)
    add_rules(BudgetRule(product=Product.FLIGHT, limit=limit, scope=Scope(countries=("US",))))
    plans = trip.say("search again")["plans"]
    assert {plan["policy"] for plan in plans} == {"allowed"}
    assert "most convenient" in plans[-1]["label"]

    add_rules(BudgetRule(limit=usd(int(cheapest) - 1), action=Outcome.HIDDEN))
    assert not trip.say("search again")["options"]
    assert "allows no plan" in trip.last_words


@pytest.mark.long
def test_a_return_trip_with_a_budget_keeps_its_lists_and_gains_plans(world):
    trip = world.ask(f"{RETURN_TRIP}, under $1,200")
    plan = trip["plans"][0]

    assert [offer["kind"] for offer in offers_in(trip, plan)] == ["flight", "hotel"]
    assert len(trip["options"]) > 4
    assert not trip.say("show me more")["plans"]
    assert trip.say("go back")["plans"][0]["total"] == plan["total"]
    assert trip.say("the cheapest")["quote"]["total"] == plan["total"]
    assert trip.choose()["quote"]["total"] != plan["total"]
    assert len(world.calls(*SEARCHES)) == 2
