import pytest

from bookings.models import Booking
from tests.web.pages import Page, url_of

TRIP = {"destination": "SFO", "depart_date": "2027-02-09", "return_date": "2027-02-12"}


def test_the_form_alone_is_enough_to_reach_options(world, traveler):
    traveler.open("/trips/new/")
    traveler.press("Search", **TRIP)
    world.run()

    booking = Booking.objects.get()
    assert str(booking) == "Chicago to San Francisco"
    assert {option.offer.kind for option in booking.shown_options()} == {"flight", "hotel"}
    assert booking.messages.first().topic == "notice"


def test_what_is_hidden_for_a_hotel_only_trip_is_ignored(world, traveler):
    traveler.open("/trips/new/")
    stay = {"check_in": "2027-02-09", "check_out": "2027-02-12"}
    traveler.press("Search", kind="hotel", origin="Zzyzxq", **TRIP, **stay)

    request = Booking.objects.get().request
    assert (request.origin, request.depart_date, request.check_in.day) == (None, None, 9)


def test_editing_one_field_keeps_all_else_that_was_understood(world, traveler):
    trip = world.ask(
        "Nonstop on United to San Francisco, 9 to 12 February, leaving after 9am, "
        "with a hotel under $300 a night"
    )
    before = trip.row.request
    assert all([before.airlines, before.nightly_budget, before.outbound_times.depart_after])

    traveler.open(url_of(trip) + "edit/")
    traveler.press("Search", return_date="2027-02-13")

    later = before.return_date.replace(day=13)
    assert trip.row.request == before.replace(return_date=later, check_out=later)


def test_an_airline_that_was_ruled_out_is_on_screen_and_can_be_edited(world, traveler):
    trip = world.ask("Flight to San Francisco, 9 to 12 February, not United")
    assert "Not United Airlines" in traveler.open(url_of(trip)).text
    traveler.open(url_of(trip) + "edit/")
    traveler.press("Search", return_date="2027-02-13")
    assert trip.row.request.avoided_airlines == ("UA",)
    world.run()
    traveler.open(url_of(trip) + "edit/")
    traveler.press("Search", avoided_airlines="delta, Spirit")
    assert trip.row.request.avoided_airlines == ("DL", "NK")


@pytest.mark.parametrize(
    ("entered", "complaint"),
    [
        ({"destination": "Zzyzxq"}, "No city or airport is called “Zzyzxq”"),
        ({"destination": "Portland"}, "could be several places"),
        ({"destination": "ORD"}, "same place"),
        ({"depart_date": "2026-02-09"}, "in the past"),
        ({"depart_date": "03/04/2027"}, "year-month-day"),
        ({"depart_date": ""}, "required"),
        ({"return_date": "2027-02-01"}, "before the departure"),
        ({"airline": "Qzxw Air"}, "No airline is called"),
        ({"avoided_airlines": "Delta, Qzxw Air"}, "No airline is called “Qzxw Air”"),
        ({"airline": "Delta", "avoided_airlines": "Delta"}, "also the airline that you ask for"),
        ({"budget": "1e400"}, "no more than 12 digits"),
    ],
)
def test_bad_input_is_named_and_kept_and_opens_no_trip(traveler, entered, complaint):
    traveler.open("/trips/new/")
    page = traveler.press("Search", **TRIP | entered)

    assert page.status == 400
    assert complaint in page.text
    assert entered.items() <= page.values(page.one(class_="plan")).items()
    assert not Booking.objects.exists()


def test_a_trip_that_was_booked_meanwhile_is_not_changed(world, traveler):
    trip = world.ask().choose()
    traveler.open(url_of(trip) + "edit/")
    trip.confirm()

    page = traveler.press("Search", return_date="2027-02-13")

    assert page.status == 409
    assert trip.row.request.return_date.day == 12


def test_a_suggested_place_is_read_back_as_itself(traveler):
    headers = {"HX-Request": "true", "HX-Trigger-Name": "destination"}
    options = Page(traveler.client.get("/places/", {"destination": "lond"}, headers=headers))
    label = options.all("option")[0]["value"]

    traveler.open("/trips/new/")
    traveler.press("Search", **TRIP | {"destination": label})

    assert label == Booking.objects.get().request.destination.label == "London (any airport)"
