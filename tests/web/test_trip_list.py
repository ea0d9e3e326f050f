"""The home page puts what matters now first, finds any trip, and books one again."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bookings import tasks
from bookings.conversation import repeat
from bookings.engine.unit_of_work import locked
from bookings.models import Booking
from bookings.services.drafts import close_expired
from tests.web.pages import BOTH, Page, Visitor, url_of
from tests.world import FLIGHT_ONLY, RETURN_TRIP, Trip
from travelagent.accounts.models import User
from travelagent.domain.trips import TripRequest


def sections(page):
    return [
        (page.all(within=group)[1].text, [row["href"] for row in page.all("a", within=group)])
        for group in page.all(class_="trip-group")
    ]


def skip(world, days):
    world.clock.shift(timedelta(days))


def newest(world, role="traveler"):
    world.run()
    return Trip(world, Booking.objects.latest("created_at").pk, role)


@pytest.mark.long
def test_the_trip_under_way_leads_and_then_come_upcoming_ones_drafts_and_the_past(world):
    past = world.booked(room=None)
    skip(world, 1)
    under_way, soon, later = (
        world.book(room=None, month=name) for name in ("March", "May", "June")
    )
    skip(world, 56)
    drafts = [Booking.objects.create(traveler=world.people["traveler"]) for _ in range(2)]

    page = Visitor(world.people["traveler"]).open("/")

    assert sections(page) == [
        ("Under way", [url_of(under_way)]),
        ("Upcoming", [url_of(soon), url_of(later)]),
        ("Drafts", sorted(draft.get_absolute_url() for draft in drafts)),
        ("Past and cancelled", [url_of(past)]),
    ]
    assert page.text.index("Under way") < page.text.index("Where are you going?")


def test_a_draft_expires_two_weeks_after_its_last_message_and_a_booked_trip_does_not(world):
    booked, idle, resumed = world.booked(room=None), world.ask(), world.ask()
    skip(world, 10)
    resumed.say("Thanks")
    skip(world, 5)
    traveler = Visitor(world.people["traveler"])

    listed = [("Upcoming", [url_of(booked)]), ("Drafts", [url_of(resumed)])]
    assert sections(traveler.open("/")) == listed
    tasks.forget()
    assert [trip["state"] for trip in (booked, idle, resumed)] == ["confirmed", "closed", "offered"]
    assert "This draft has expired, after 14 days" in idle.last_words
    assert ("Closed and expired", [url_of(idle)]) in sections(traveler.open("/", q="Francisco"))


@pytest.mark.long
def test_trips_are_found_by_place_month_hotel_and_reference(world, traveler):
    booked = world.booked()
    zurich = world.ask("Flight from DFW to Zurich, 3 to 6 May")
    world.ask("Flight from DFW to Zurich, 3 to 6 May", role="colleague")
    hotel = booked.row.reservations.get(kind="hotel").offer.name

    def found(words):
        return [url for _, urls in sections(traveler.open("/", q=words)) for url in urls]

    # Dallas keeps Chicago's time, and the stored request says so.
    for words in ("chicago to san fran", "SFO feb", hotel, booked.part("flight")["reference"]):
        assert found(words) == [url_of(booked)], words
    assert found("zurich") == found("ZURICH may") == [url_of(zurich)]
    assert found("latitude") == found("(.*") == []
    assert "0 trips match “(.*”" in traveler.page.text
    assert "up to 8 words" in traveler.open("/", q="a b c d e f g h i").text


def test_a_companions_reference_finds_nothing(world):
    trip = world.booked(room=None, **BOTH)
    theirs = trip.part("flight", "traveler")["reference"]

    assert not sections(Visitor(world.people["colleague"]).open("/", q=theirs))
    assert sections(Visitor(world.people["arranger"]).open("/", q=f"{theirs} colleague"))


@pytest.mark.long
def test_booked_trips_cost_no_query_each(world, traveler):
    def queries():
        with CaptureQueriesContext(connection) as made:
            traveler.open("/")
        return len(made)

    world.book()
    with_one = queries()
    world.book(month="March").cancel()
    world.book(room=None, month="April")

    assert queries() == with_one


@pytest.fixture
def crowd(world):
    people = User.objects.bulk_create(
        User(email=f"p{number}@example.com", first_name="Zoë", last_name=f"Number{number}")
        for number in range(200)
    )
    world.people["arranger"].arranges_for.add(*people)
    return people


def test_the_picker_searches_and_keeps_whoever_is_ticked(world, arranger, crowd):
    home = arranger.open("/")
    assert home.texts("label", within=home.one(class_="who")) == ["Me"]

    def boxes(typed):
        asked = {"person": typed, "asks_who": "yes", "travelers": [crowd[7].pk]}
        page = Page(arranger.client.get(home.one(name="person")["hx-get"], asked))
        return {int(box["value"]): "checked" in box.attrs for box in page.all("input")}, page.text

    me = world.people["arranger"].pk
    assert boxes("zoe number199")[0] == {me: False, crowd[7].pk: True, crowd[199].pk: False}
    many, text = boxes("zoe")
    assert (len(many), "More people match" in text) == (10, True)
    assert "Nobody you book for matches “approver”" in boxes("approver")[1]


def test_without_a_script_others_are_named_by_address(world, arranger, crowd):
    arranger.open("/")
    page = arranger.press("Plan my trip", text=RETURN_TRIP, addresses="p1@example.com, x@y.org")
    assert "Nobody you book for has the address x@y.org" in page.one(role="alert").text

    arranger.press("Plan my trip", travelers=[crowd[2].pk], addresses="P1@example.com")
    assert set(Booking.objects.get().party) == {crowd[1], crowd[2]}


@pytest.mark.long
def test_book_again_searches_the_same_trip_on_the_next_such_weekdays(world):
    earlier = world.booked()
    flight, room = (part.offer for part in earlier.row.trip_parts())
    skip(world, 37)  # Thursday 18 February.
    traveler = Visitor(world.people["traveler"])
    traveler.open("/")

    traveler.press("Book again")

    trip = newest(world)
    request = trip.row.request
    assert (trip["state"], traveler.path) == ("offered", url_of(trip))
    assert (request.depart_date, request.return_date) == (date(2027, 2, 23), date(2027, 2, 26))
    assert (request.check_in, request.check_out) == (date(2027, 2, 23), date(2027, 2, 26))
    assert {option.offer.vendor for option in trip.row.shown_options()} == {
        flight.vendor,
        room.vendor,
    }
    assert earlier["state"] == "confirmed"


def test_only_a_booked_trip_of_ones_own_is_booked_again(world, traveler, approver):
    booked, draft = world.booked(room=None), world.ask(FLIGHT_ONLY)
    approver.open("/")
    traveler.open("/")

    assert approver.post(f"{url_of(booked)}again/").status == 403
    assert traveler.post(f"{url_of(draft)}again/").status == 302
    assert "Only a trip that was booked" in traveler.open(url_of(draft)).text
    assert Booking.objects.count() == 2


@pytest.mark.parametrize(
    ("stated", "days"),
    [
        ({}, (date(2027, 2, 23), date(2027, 2, 26))),
        ({"depart_date": date(2027, 4, 5)}, (date(2027, 4, 5), date(2027, 4, 8))),
        ({"return_date": date(2027, 2, 25)}, (date(2027, 2, 23), date(2027, 2, 25))),
    ],
)
def test_same_as_last_week_takes_last_weeks_trip_and_any_new_days(world, stated, days):
    world.booked(room=None)
    skip(world, 37)
    trip = world.ask("Hello")

    with locked(trip.id) as booking:
        repeat.as_before(booking, "Same as last week", TripRequest(**stated))

    request = trip.row.request
    assert (request.destination.code, request.depart_date, request.return_date) == ("SFO", *days)
    assert "as on Tue 9 Feb 2027" in trip.last_words


def test_a_draft_that_waits_for_a_person_is_a_draft_and_does_not_expire(world):
    trip = world.offered().say("I need a person")
    skip(world, 15)
    close_expired()
    assert sections(Visitor(world.people["traveler"]).open("/")) == [("Drafts", [url_of(trip)])]
