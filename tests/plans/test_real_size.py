"""Plans among as many offers as a real search has."""

import pytest

from tests.plans.trips import TWO_CITIES, amount, choose, offers_in
from tests.web.test_preferences import prefer
from tests.world import FLIGHT_ONLY, open_world

pytestmark = pytest.mark.long


@pytest.fixture
def busy(db):
    with open_world(size="real") as opened:
        yield opened
        assert not opened.worker_raised


def parts(trip, plan, kind):
    return [option for option in offers_in(trip, plan) if option["kind"] == kind]


def test_the_most_convenient_plan_has_better_rooms_than_the_cheapest(busy):
    trip = busy.ask(TWO_CITIES)
    cheapest, convenient = trip["plans"]

    assert {room["details"]["stars"] for room in parts(trip, cheapest, "hotel")} == {2}
    assert all(room["details"]["stars"] >= 3 for room in parts(trip, convenient, "hotel"))
    assert "most promising offers" not in trip.last_words
    assert choose(trip, 1)["quote"]["total"] == convenient["total"]


def test_a_profiles_preferences_shape_the_most_convenient_plan_and_not_the_cheapest(busy):
    def liked(trip):
        chosen = offers_in(trip, trip["plans"][-1])
        return [sum(name in option["name"] for option in chosen) for name in ("Delta", "Hyatt")]

    prefer(busy, preferred_airlines=["DL"], hotel_programmes=["hyatt"])
    usual, own = busy.ask(TWO_CITIES, role="colleague"), busy.ask(TWO_CITIES)

    assert all(more > fewer for more, fewer in zip(liked(own), liked(usual), strict=True))
    assert amount(own["plans"][0]["total"]) == amount(usual["plans"][0]["total"])


def test_the_traveler_is_told_when_a_plan_weighs_only_some_offers(busy):
    trip = busy.ask(f"{FLIGHT_ONLY}, under $900")
    assert trip["plans"]
    assert "I weigh the 140 most promising offers of each search" in trip.last_words


def test_a_plan_names_the_supplier_whose_limit_was_reached(db, monkeypatch):
    monkeypatch.setattr("travelagent.suppliers.amadeus.requests.MAX_OFFERS", 5)
    with open_world(FLIGHT_SUPPLIERS=["amadeus"]) as world:
        trip = world.ask(TWO_CITIES)
        assert trip["plans"]
        assert trip.last_words.count("the most results that I can get from Amadeus") == 1


def test_one_citys_hotel_is_left_out_in_words(busy):
    trip = busy.ask(TWO_CITIES).say("no hotel in Boston")
    assert [len(parts(trip, plan, "hotel")) for plan in trip["plans"]] == [1, 1]
    assert "There is no hotel in Boston" in trip.last_words
    trip.say("a hotel every night")
    assert [len(parts(trip, plan, "hotel")) for plan in trip["plans"]] == [2, 2]
