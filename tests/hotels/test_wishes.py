"""What a traveler asks of a hotel is applied to every rate that was found, or said to be unmet."""

from statistics import median

import pytest

from bookings.core.products import PRODUCTS
from tests.hotels.asking import STAY, hotels_of, wish_for
from tests.plans.trips import TWO_CITIES, offers_in
from travelagent.domain.money import Money
from travelagent.domain.trips import Facility

WISHES = [
    ({"hotel_names": ("Hyatt", "Hiltn")}, lambda hotel: hotel["chain"] in ("Hyatt", "Hilton")),
    ({"hotel_names": ("Westin San Francisco",)}, lambda hotel: "Westin" in hotel["name"]),
    (
        {"avoided_hotels": ("Marriott", "IHG")},
        lambda hotel: hotel["chain"] not in ("Marriott", "IHG"),
    ),
    ({"breakfast": True}, lambda hotel: hotel["breakfast"]),
    (
        {"facilities": (Facility.GYM, Facility.POOL)},
        lambda hotel: {"gym", "pool"} <= set(hotel["facilities"]),
    ),
    ({"refundable": True}, lambda hotel: hotel["free_until"]),
    (
        {"nightly_budget": Money.of(120, "USD")},
        lambda hotel: float(hotel["price"]["amount"]) <= 360,
    ),
    ({"near": "Moscone Center"}, lambda hotel: hotel["distance_km"] <= 2),
]


def every_hotel(trip):
    url, hotels = f"/api/v1/bookings/{trip.id}/options/?kind=hotel", []
    while url:
        page = trip.world.client().get(url).json()
        hotels += [option["details"] for option in page["results"]]
        url = page["next"]
    return hotels


@pytest.mark.long
def test_each_wish_narrows_all_three_hundred_rates(large_world):
    trip = large_world.ask(STAY)
    unwished = every_hotel(trip)
    for wishes, is_met in WISHES:
        with large_world.rewinding():
            hotels = every_hotel(wish_for(trip, **wishes))
            assert len(hotels) < len(unwished), wishes
            assert all(map(is_met, hotels)), wishes
            if "near" not in wishes:
                assert len(hotels) == sum(bool(is_met(hotel)) for hotel in unwished) > 0, wishes


def test_the_best_room_is_not_the_cheapest_but_near_well_rated_and_free_to_cancel(large_world):
    trip = wish_for(large_world.ask(STAY), near="Moscone Center")
    hotels = every_hotel(trip)
    best, cheapest = hotels[0], min(hotels, key=lambda hotel: float(hotel["price"]["amount"]))
    assert best["free_until"]
    assert best["distance_km"] < median(hotel["distance_km"] for hotel in hotels)
    assert best["stars"] > cheapest["stars"] == 2
    assert best["rating"] > cheapest["rating"]


def test_a_fee_at_the_hotel_weighs_as_much_as_the_price(world):
    booking, hotel = world.offered(STAY).row, PRODUCTS["hotel"]
    room, fee = booking.shown_options()[0].offer.replace(due_at_hotel=()), Money.of(90, "USD")
    plain, with_fee, dearer = (
        hotel.score(offer, booking.request)
        for offer in (room, room.replace(due_at_hotel=(fee,)), room.replace(price=room.price + fee))
    )
    assert plain < with_fee == dearer


@pytest.mark.parametrize(
    ("wishes", "words"),
    [
        ({"breakfast": True}, "I found no suitable hotel with breakfast."),
        ({"hotel_names": ("Ritz", "Savoy")}, "I cannot find a hotel called “Ritz” or “Savoy”"),
        ({"nightly_budget": Money.of(20, "USD")}, "no suitable hotel within $20.00 a night."),
    ],
)
def test_a_wish_that_nothing_meets_is_named_and_other_hotels_are_shown(world, wishes, words):
    trip = wish_for(world.offered(STAY), **wishes)
    assert words in trip.last_words
    assert hotels_of(trip)


def test_of_several_facilities_the_one_that_is_lacking_is_named(world):
    trip = world.offered(STAY)
    lacking = next(hotel for hotel in hotels_of(trip) if "pool" not in hotel["facilities"])
    wish_for(trip, hotel_names=(lacking["name"],), facilities=(Facility.WIFI, Facility.POOL))
    assert "that lists a pool." in trip.last_words
    assert "Wi-Fi" not in trip.last_words


@pytest.mark.long
def test_a_plan_meets_the_wishes_in_every_city(large_world):
    wishes = {"hotel_names": ("Marriott",), "breakfast": True, "facilities": (Facility.GYM,)}
    trip = wish_for(large_world.ask(TWO_CITIES), **wishes)
    options = offers_in(trip, trip["plans"][0])
    hotels = [option["details"] for option in options if option["kind"] == "hotel"]
    assert [(hotel["chain"], hotel["breakfast"]) for hotel in hotels] == [("Marriott", True)] * 2
    assert all("gym" in hotel["facilities"] for hotel in hotels)


def test_a_plan_leaves_out_a_hotel_that_is_avoided(world):
    trip = world.offered(TWO_CITIES)
    before = hotels_of(trip)[0]["name"]
    assert wish_for(trip, avoided_hotels=(before,))["plans"]
    assert before not in [hotel["name"] for hotel in hotels_of(trip)]


def test_a_wish_that_no_plan_meets_is_named_and_can_be_given_up(world):
    trip = wish_for(world.offered(TWO_CITIES), breakfast=True)
    assert not trip["plans"]
    assert "a hotel with breakfast" in trip.last_words
    assert trip.say("Do without a hotel with breakfast")["plans"]
    assert trip.row.request.breakfast is None
