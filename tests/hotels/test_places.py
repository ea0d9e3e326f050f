"""Hotels are searched around the place that was asked for, or the traveler is told why not."""

import httpx
import pytest
from django.test import Client

from bookings.models import Office
from tests.hotels.asking import STAY, hotels_of, save_office, wish_for
from tests.plans.trips import TWO_CITIES
from tests.world import open_world
from travelagent.domain.distance import great_circle_km
from travelagent.sandbox.hotels import venues

CENTRE = 37.77493, -122.41942
PIER = {"latitude": 37.78, "longitude": -122.41}


def are_measured_from(trip, latitude, longitude):
    hotels = hotels_of(trip)
    return hotels and all(
        hotel["distance_km"]
        == round(great_circle_km(latitude, longitude, hotel["latitude"], hotel["longitude"]), 2)
        for hotel in hotels
    )


def test_with_no_place_distances_are_from_the_centre(world):
    assert are_measured_from(world.offered(STAY), *CENTRE)
    assert not world.calls("hotel.place")


def test_an_address_is_looked_up_once_and_distances_are_from_it(world):
    trip = wish_for(world.offered(STAY), near="500 Howard St")
    venue = venues.find("500 Howard St, San Francisco, US")
    assert are_measured_from(trip, venue.latitude, venue.longitude)
    assert "I searched for hotels in San Francisco around 500 Howard St." in trip.last_words

    wish_for(trip, refundable=True)
    assert len(world.calls("hotel.place")) == 2  # The match, and its position.
    assert len(world.calls("hotel.search")) == 2


@pytest.mark.parametrize(
    ("near", "name"),
    [
        ("the office", "the office"),
        ("our San Francisco office", "the office"),
        ("HQ", "the office"),
        ("the harbour office", "Harbour office"),
    ],
)
def test_a_saved_office_needs_no_supplier(world, near, name):
    trip = world.offered(STAY)
    save_office(**PIER)
    save_office(name="Berlin", city="Berlin")
    assert are_measured_from(wish_for(trip, near=near), *PIER.values())
    assert f"around {name}." in trip.last_words
    assert not world.calls("hotel.place")


def test_an_office_saved_with_only_its_address_is_looked_up(world):
    trip = world.offered(STAY)
    save_office()
    venue = venues.find("1 Pier Road, San Francisco, US")
    assert are_measured_from(wish_for(trip, near="the office"), venue.latitude, venue.longitude)


@pytest.mark.parametrize("near", ["the airport", "SFO"])
def test_with_no_hotel_close_to_the_place_the_traveler_is_told(world, near):
    trip = wish_for(world.offered(STAY), near=near)
    assert f"I found no suitable hotel within 2 km of “{near}”." in trip.last_words
    assert all(14 < hotel["distance_km"] < 21 for hotel in hotels_of(trip))


@pytest.mark.parametrize(
    ("near", "fault", "words"),
    [
        ("Nowhere Hall", "no_results", "I cannot find “Nowhere Hall” in San Francisco."),
        ("Moscone Center", "error", "I could not look up “Moscone Center”"),
        ("the office", None, "no company office is saved in San Francisco."),
        ("the client's office", None, "without its name or address."),
    ],
)
def test_a_place_that_cannot_be_found_is_named_and_the_centre_is_used(world, near, fault, words):
    trip = world.offered(STAY)
    if fault:
        world.arm("hotel.place", fault, 50)
    assert words in wish_for(trip, near=near).last_words
    assert "I searched around the centre of San Francisco instead." in trip.last_words
    assert are_measured_from(trip, *CENTRE)


def test_a_look_up_that_failed_is_made_again_with_the_next_search(world):
    trip = world.offered(STAY)
    world.arm("hotel.place", "refuse")
    wish_for(trip, near="Moscone Center")
    assert "around Moscone Center." in trip.say("Search again").last_words


def test_a_namesake_in_another_city_is_not_used(db):
    class InBoston(httpx.BaseTransport):
        def __init__(self, transport):
            self.transport = transport

        def handle_request(self, request):
            if "textQuery" in request.url.params:
                request.url = request.url.copy_set_param("textQuery", "Fenway Park, Boston, US")
            return self.transport.handle_request(request)

    with open_world(size="compact", wrap=InBoston) as world:
        trip = wish_for(world.ask(STAY), near="Fenway Park")
        assert "I cannot find “Fenway Park” in San Francisco." in trip.last_words


def test_a_supplier_that_looks_up_no_places_is_named_as_the_cause(world, settings):
    settings.HOTEL_SUPPLIERS = ["sabre_hotels"]
    trip = wish_for(world.ask(STAY), near="Moscone Center")
    assert "because the hotel supplier looks up no places" in trip.last_words
    save_office(**PIER)
    assert are_measured_from(wish_for(trip, near="the office"), *PIER.values())


@pytest.mark.parametrize(
    ("near", "words"),
    [
        ("Fenway Park", "in Boston around Fenway Park."),
        ("1 Broadway, New York", "in New York around 1 Broadway."),
    ],
)
def test_through_several_cities_an_address_is_in_one_of_them(world, near, words):
    trip = wish_for(world.offered(TWO_CITIES), near=near)
    assert words in trip.last_words
    assert trip.last_words.count("I searched") == 1


def test_a_place_is_not_sought_in_a_city_that_needs_no_hotel(world):
    trip = world.offered(TWO_CITIES)
    first, second = trip.row.request.stops
    wish_for(trip, near="Javits Center", stops=(first.replace(hotel=False), second))
    assert "in New York around Javits Center." in trip.last_words


@pytest.mark.parametrize(
    ("entered", "complaint"),
    [
        ({"city": "Xyzzyville"}, "No city of that name was found."),
        ({"city": "Springfield"}, "Say which: Springfield, "),
        ({"latitude": "52.5"}, "Give both the latitude and the longitude"),
        ({"latitude": "13.4", "longitude": "52.5"}, "That point is over 80 km from Berlin."),
        ({}, "was added successfully"),
    ],
)
def test_a_manager_saves_an_office_or_is_told_what_is_wrong(world, entered, complaint):
    manager = Client()
    manager.force_login(world.people["travel_manager"])
    office = {"name": "Mitte", "address": "Torstraße 1", "city": "Berlin"} | entered
    page = manager.post("/admin/bookings/office/add/", office, follow=True)
    assert complaint in page.text
    assert Office.objects.exists() == (not entered)


@pytest.mark.parametrize(
    ("messages", "place"),
    [
        ([f"{STAY}, near 500 Howard Street"], "500 Howard Street"),
        ([f"{STAY}, walking distance from 1 Market St"], "1 Market St"),
        ([STAY, "closer to Union Square"], "Union Square"),
    ],
)
def test_a_place_in_typed_words_is_searched_around(world, messages, place):
    trip = world.ask(messages[0])
    for message in messages[1:]:
        trip.say(message)
    venue = venues.find(f"{place}, San Francisco, US")
    assert are_measured_from(trip, venue.latitude, venue.longitude)
    assert trip["unused"] == []


def test_near_the_office_in_typed_words_is_the_saved_office(world):
    save_office(**PIER)
    assert are_measured_from(world.ask(f"{STAY}, near the office"), *PIER.values())
