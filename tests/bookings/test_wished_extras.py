"""What policy makes of seats and bags, and what becomes of a request's wish for them."""

import pytest

from policy.engine import Outcome
from policy.engine.rules import BudgetRule, ExtrasRule, FareCapRule, MarginRule, Product
from tests.bookings.extras import (
    cheapest,
    extras_of,
    ids,
    in_ledger,
    quote_with_extras,
    wishing,
)
from tests.bookings.money import amount
from tests.conversation.talk import add_rules
from tests.proofs.orders import PARTY
from tests.web.pages import Visitor, url_of
from tests.world import FLIGHT_ONLY, open_world
from travelagent.domain.money import Money


@pytest.fixture
def world(small_world):
    return small_world


def usd(dollars):
    return Money.of(dollars, "USD")


def select_on_the_page(trip):
    visitor = Visitor(trip.world.people[trip.role])
    visitor.open(url_of(trip))
    visitor.post(f"{url_of(trip)}selection/", flight=trip.option("flight", holdable=True)["id"])
    trip.world.run()
    return trip["quote"]


def kinds(quote):
    return sorted(extra["position"] or extra["kind"] for extra in quote["extras"])


@pytest.mark.parametrize(
    ("limit", "explanation"),
    [
        ({"seat_limit": usd(0)}, "$12 is above the $0 limit for a seat"),
        ({"most_bags": 0}, "1 added bag one way is above the limit of 0"),
        ({"limit": usd(40)}, "$47 is above the $40 limit for seats and bags"),
    ],
)
def test_a_manager_can_limit_extras(world, limit, explanation):
    trip = world.offered(FLIGHT_ONLY)
    add_rules(ExtrasRule(**limit, action=Outcome.NEEDS_APPROVAL))
    quote_with_extras(trip)
    [finding] = trip["quote"]["findings"]
    assert explanation in finding["explanation"]
    assert trip.confirm()["state"] == "awaiting_approval"


def test_extras_that_policy_hides_are_not_listed_and_cannot_be_selected(world):
    trip = world.offered(FLIGHT_ONLY)
    flight = trip.option("flight", holdable=True)
    window = cheapest(extras_of(trip, flight), "seat", position="window")
    add_rules(ExtrasRule(seat_limit=usd(15), action=Outcome.HIDDEN))
    assert {extra["position"] for extra in extras_of(trip, flight)} == {"middle", None}
    response = trip.post("selection", {"options": [flight["id"]], "extras": ids(window)})
    assert (response.status_code, response.data["code"]) == (409, "out_of_policy")


def test_extras_count_in_a_budget_and_not_against_a_fare(world):
    trip = world.offered(FLIGHT_ONLY)
    fare = usd(trip.option("flight", holdable=True)["price"]["amount"])
    warn = {"limit": fare, "action": Outcome.WARNING}
    add_rules(FareCapRule(per="trip", **warn), BudgetRule(product=Product.BOTH, **warn))
    add_rules(MarginRule(amount=fare - usd(trip.option("flight")["price"]["amount"]) + usd(40)))
    quote_with_extras(trip)
    [finding] = trip["quote"]["findings"]
    assert "of travel is above" in finding["explanation"]


def test_wishes_are_added_to_a_quote_that_is_chosen_on_the_page(world):
    trip = wishing(world, seat="aisle", checked_bags=2)
    quote = select_on_the_page(trip)
    assert kinds(quote) == ["aisle", "aisle", "bag", "bag"]  # The fare includes the first bag.
    assert "The aisle seat that you prefer is included" in trip.last_words
    assert "The 2 checked bags that you want are included." in trip.last_words
    assert f"The total is {usd(amount(quote['total']))}" in trip.last_words
    assert in_ledger(world) == []


def test_a_profile_s_preferences_apply_where_the_request_does_not_say(world):
    person = world.people["traveler"]
    person.preferred_seat, person.usual_checked_bags = "window", 2
    person.save()
    trip = wishing(world, checked_bags=0)
    assert kinds(select_on_the_page(trip)) == ["window", "window"]
    shown = Visitor(person).open(url_of(trip)).one(class_="extras-invitation").text
    assert "From the profile’s preferences: The window seat that you prefer is included" in shown


def test_a_plain_selection_through_the_api_buys_none_and_says_so(world):
    trip = wishing(world, seat="window", checked_bags=2).choose()
    assert "The window seat that you prefer is not included" in trip.last_words
    assert "The 2 checked bags that you want are not all included." in trip.last_words
    trip.confirm()
    assert (in_ledger(world), world.calls("flight.hold")) == ([[]], ["flight.hold"])


def test_a_bag_that_the_fare_includes_is_not_bought(world):
    trip = wishing(world, checked_bags=1)
    quote = select_on_the_page(trip)
    assert (quote["extras"], world.calls("flight.extras")) == ([], [])
    assert "The checked bag that you want is included." in trip.last_words


def test_a_wish_never_makes_a_trip_need_approval(world):
    trip = wishing(world, seat="window", checked_bags=2)
    add_rules(ExtrasRule(seat_limit=usd(0)))
    quote = select_on_the_page(trip)
    assert (kinds(quote), quote["policy"]) == (["bag", "bag"], "allowed")
    assert "I added nothing that the travel policy limits." in trip.last_words


def test_a_wish_is_said_to_be_unmet_when_the_airline_does_not_answer(world):
    trip = wishing(world, seat="window")
    world.arm("flight.extras", "error", times=10)
    assert select_on_the_page(trip)["extras"] == []
    assert "is not included" in trip.last_words
    assert "The airline did not list its seats and bags." in trip.last_words


def test_a_party_is_not_wished_into_one_seat(world):
    trip = wishing(world, role="arranger", travelers=PARTY, seat="window")
    assert len({extra["name"] for extra in select_on_the_page(trip)["extras"]}) == 4
    assert trip.confirm()["state"] == "confirmed"


def test_a_flight_that_is_added_to_a_booked_trip_leaves_extras_to_the_airline(world):
    trip = wishing(world, seat="window").choose().confirm()
    trip.do("addition", {"origin": "ORD", "destination": "BOS", "depart_date": "2027-02-15"})
    flight = trip.option("flight", holdable=True)
    assert extras_of(trip, flight) == []
    trip.select(flight)
    assert "The window seat that you prefer is not included" in trip.last_words
    assert "Seats and further bags are bought from" in trip.last_words


def test_at_another_supplier_a_wish_is_left_to_the_airline(db):
    with open_world(compact=True, FLIGHT_SUPPLIERS=["sabre"]) as world:
        trip = wishing(world, seat="window")
        select_on_the_page(trip)
        page = Visitor(world.people["traveler"]).open(url_of(trip))
        shown = [trip.last_words, page.one(class_="extras-invitation").text]
    assert all("The window seat that you prefer is not included" in text for text in shown)
    assert all("Seats and further bags are bought from" in text for text in shown)
