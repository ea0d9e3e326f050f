"""A booked trip gains a flight, a room or more nights, and pays only for what is new."""

import pytest
from django.urls import reverse

from tests.bookings.disruptions import flights_of, nights, standing, take, travel_until
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.plans.trips import booked_plan
from tests.proofs.orders import PARTY
from tests.web.pages import Visitor, url_of
from tests.world import FARES, FLIGHT_ONLY


@pytest.fixture
def world(small_world):
    yield small_world
    assert not small_world.worker_raised
    assert on_the_card(small_world) == at_suppliers(small_world)


@pytest.mark.parametrize("room", ["prepaid", "refundable"])
def test_one_more_night_books_only_that_night(world, room):
    trip = world.booked(room=room)
    hotel = trip.part("hotel")["name"]
    trip.say("One more night")
    option = trip["options"][0]
    assert trip.select(option)["quote"]["total"] == option["price"]
    trip.confirm()
    assert (nights(trip), trip.part("hotel")["name"]) == ([("09", "12"), ("12", "13")], hotel)
    assert (world.calls("hotel.cancel"), trip["request"]["check_out"]) == ([], "2027-02-13")


@pytest.mark.long
def test_a_guest_who_has_checked_in_extends_twice_and_keeps_tonights_bed(world):
    trip = world.booked()
    travel_until(trip, 1, days=1)
    for words in ("I'm checked in, extend my stay by one night", "Add a night to my hotel"):
        take(trip.say(words))
    assert nights(trip) == [("09", "12"), ("12", "13"), ("13", "14")]
    over_another = {"check_in": "2027-02-12", "check_out": "2027-02-13"}
    refusal = trip.post("change", {"reservation": trip.part("hotel")["id"], **over_another})
    assert refusal.data["code"] == "already_booked"


def test_someone_who_arrives_earlier_gets_the_extra_night_before_the_stay(world):
    trip = world.booked().say("I need to arrive a day earlier, keep the hotel and add a night")
    stay = trip.option("hotel")["details"]
    assert (stay["check_in"], stay["check_out"]) == ("2027-02-08", "2027-02-09")


@pytest.mark.long
def test_everyone_in_a_party_gets_the_extra_night(world):
    trip = world.booked(role="arranger", travelers=PARTY)
    take(trip.say("Extend the hotel to 13 February"))
    assert nights(trip) == [("09", "12")] * 2 + [("12", "13")] * 2


@pytest.mark.long
def test_a_room_is_added_for_the_nights_between_the_flights(world):
    trip = take(world.booked(room=None).say("Add a hotel"))
    assert (nights(trip), trip["request"]["kind"]) == ([("09", "12")], "both")
    assert len(standing(trip, "flight")) == 1


def test_a_room_is_added_from_the_page_and_bad_input_changes_nothing(world):
    trip, traveler = world.booked(room=None), Visitor(world.people["traveler"])
    traveler.open(url_of(trip) + "add/?kind=hotel")
    assert traveler.press("See the options", check_out="2027-02-08").status == 400
    assert trip.read()["change"] is None
    traveler.press("See the options", check_out="2027-02-11")
    world.run()
    assert nights(take(trip)) == [("09", "11")]
    stay = {"destination": "San Francisco", "check_in": "2027-02-10", "check_out": "2027-02-12"}
    assert trip.post("addition", stay).data["code"] == "already_booked"
    assert trip.post("addition", stay | {"destination": "Nowhereville"}).status_code == 400


def test_an_addition_that_fails_leaves_the_trip_as_it_was(world):
    trip = world.booked(room=None).say("Add a hotel")
    world.arm("hotel.book", "refuse")
    take(trip)
    assert trip.last_words.startswith("Your trip is not changed")
    assert (trip["state"], trip.reservations) == ("confirmed", [("flight", "ticketed")])


@pytest.mark.long
def test_a_flight_home_is_added_to_a_one_way_trip(world):
    trip = world.ask("One way flight from ORD to SFO on 9 February").choose().confirm()
    take(trip.say("Add a flight home on 12 February"))
    ((home, *_),) = flights_of(trip.part("flight"))
    assert (home["origin"], home["departs_at"][:10]) == ("SFO", "2027-02-12")
    assert (len(standing(trip, "flight")), trip["request"]["return_date"]) == (2, "2027-02-12")


def test_a_flight_elsewhere_is_added_and_the_first_ticket_stands(world):
    trip = take(world.booked().say("Add a flight from SFO to LAX on 11 February"))
    ((added, *_),) = flights_of(trip.part("flight"))
    assert (added["origin"], added["departs_at"][:10]) == ("SFO", "2027-02-11")
    assert (world.statuses("flights"), trip["request"]["return_date"]) == (
        ["ticketed"] * 2,
        "2027-02-12",
    )


@pytest.mark.long
def test_an_earlier_flight_home_is_offered_in_the_middle_of_the_trip(world):
    trip = world.booked(room=None)
    take(trip.say("I need a later flight home"))
    travel_until(trip, 1, days=1)
    before = flights_of(trip.part("flight"))[1][0]["departs_at"]
    take(trip.say("I need an earlier flight home"))
    assert "2027-02-12" < flights_of(trip.part("flight"))[1][0]["departs_at"] < before


@pytest.mark.long
def test_a_plan_gains_a_night_in_the_city_that_is_named(world):
    trip = take(booked_plan(world).say("Another night in New York"))
    assert nights(trip) == [("03", "05"), ("05", "08"), ("08", "09")]
    assert "Say in which city" in trip.say("One more night").last_words
    assert "move its flight out" in trip.say("Two more nights in Boston").last_words


@pytest.mark.long
def test_a_flight_that_the_trip_has_already_is_not_added_again(world):
    trip = world.ask("Hotel in San Francisco, 9 to 12 February").choose().confirm()
    take(trip.say("Add a flight from ORD"))
    held = trip.part("flight")
    place = {"origin": "ORD", "destination": "SFO"}
    trip.do("addition", {**place, "depart_date": "2027-02-09"})
    same = trip.find("flight", lambda offer: offer.segments[0].flight in held["name"])
    response = trip.post("selection", {"options": [same["id"]]})
    assert (response.status_code, response.data["code"]) == (409, "already_booked")


def test_a_later_flight_on_the_same_day_is_a_change(world):
    trip = world.booked(room=None)
    before = flights_of(trip.part("flight"))
    take(trip.say("Can I take a later flight?"))
    after = flights_of(trip.part("flight"))
    assert before[0][0]["departs_at"] < after[0][0]["departs_at"] < "2027-02-10"
    assert (after[1], world.statuses("flights")) == (before[1], ["ticketed"])


@pytest.mark.long
def test_a_plan_is_changed_in_words(world):
    trip = booked_plan(world)
    take(trip.say("Come home on 9 May instead"))
    assert flights_of(trip.part("flight"))[0][0]["departs_at"].startswith("2027-05-09")
    assert len(standing(trip, "flight")) == 3
    assert [problem["code"] for problem in trip["problems"]] == ["no_bed"]
    assert nights(take(trip))[-1] == ("08", "09")


@pytest.mark.long
def test_a_ticket_that_its_supplier_cannot_change_is_bought_anew_and_then_cancelled(
    world, settings
):
    settings.FLIGHT_SUPPLIERS = ["sabre"]
    trip = world.ask(FLIGHT_ONLY)
    trip.select(trip.find("flight", FARES["held"])).confirm()
    trip.say("Move my flight home to 13 February")
    assert "buy a new ticket and then cancel the old one" in trip.last_words
    option = trip["options"][0]
    assert amount(trip.select(option)["quote"]["total"]) == amount(option["price"])
    assert "the ticket is voided" in trip["quote"]["terms"][0]
    assert trip.confirm()["open_cases"] == 0
    assert world.statuses("flights") == ["voided", "ticketed"]


def test_a_fare_that_cannot_be_changed_says_so_before_asking_for_dates(world, client):
    trip = world.ask(FLIGHT_ONLY)
    trip.select(trip.find("flight", lambda offer: not offer.changeable)).confirm()
    client.force_login(world.people["traveler"])
    page = client.get(reverse("bookings:change", args=[trip.id, trip.part("flight")["id"]])).text
    assert page.index("This fare cannot be changed") < page.index("New day for")


@pytest.mark.parametrize(
    ("words", "added"),
    [
        ("add a hotel in Denver on the 15th for two nights", ("15", "17")),
        ("I need a room in San Francisco on Saturday the 13th", ("13", "14")),
    ],
)
def test_a_room_is_added_beside_the_stay_that_the_trip_has(world, words, added):
    trip = take(world.booked().say(words))
    assert nights(trip) == [("09", "12"), added]
    assert (trip.row.request.destination.city, trip["request"]["check_in"]) == (
        "San Francisco",
        "2027-02-09",
    )


def test_a_flight_is_added_without_the_word_add(world):
    trip = take(world.booked().say("I also need to fly from Chicago to Denver on the 15th"))
    ((added, *_),) = flights_of(trip.part("flight"))
    assert (added["origin"], added["departs_at"][:10]) == ("ORD", "2027-02-15")
