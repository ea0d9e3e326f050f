import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bookings.models import Booking
from bookings.web.presenters.trip_list import PAGE_SIZE
from tests.web.pages import Visitor
from tests.world import NEEDS_APPROVAL, RETURN_TRIP


def test_the_ai_notice_and_the_simulation_banner_come_before_any_message(traveler):
    page = traveler.open("/")

    assert "You are talking to an AI system" in page.text
    assert "Nothing real is being booked" in page.text
    assert "No trips yet" in page.text


def test_with_real_suppliers_there_is_no_simulation_banner(traveler, settings):
    settings.SANDBOX_URL = ""

    assert "Nothing real" not in traveler.open("/").text


def test_a_request_opens_a_trip_which_is_then_listed_with_its_state_and_dates(world, traveler):
    traveler.open("/")
    traveler.press("Plan my trip", text=RETURN_TRIP)
    assert traveler.path == Booking.objects.get().get_absolute_url()
    world.run()

    row = traveler.open("/").one(class_="trip-list").text

    assert "Chicago to San Francisco Tue 9 Feb – Fri 12 Feb 2027" in row
    assert "Choose options" in row


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("  ", "Say where and when"), ("x" * 4001, "4,000 characters"), ("a\0b", "Null characters")],
    ids=["empty", "long", "null"],
)
def test_a_refused_request_is_explained_and_kept(traveler, text, complaint):
    traveler.open("/")
    page = traveler.press("Plan my trip", text=text)

    assert page.status == 400
    assert complaint in page.one(role="alert").text
    assert page.one("textarea").raw_text == text
    assert not Booking.objects.exists()


def test_only_the_approver_is_shown_a_trip_as_waiting_for_them(world, traveler, approver):
    trip = world.ask(NEEDS_APPROVAL).choose().confirm()

    assert approver.open("/").all("a", href=f"/trips/{trip.id}/approval/")
    assert "Waiting for your approval" not in traveler.open("/").text
    assert "New York" not in Visitor(world.people["travel_manager"]).open("/").text


@pytest.mark.long
def test_the_list_is_paginated_and_costs_no_query_for_each_trip(world, traveler):
    def queries():
        with CaptureQueriesContext(connection) as made:
            traveler.open("/")
        return len(made)

    world.ask().choose()
    with_one = queries()
    world.ask().choose()
    for _ in range(PAGE_SIZE):
        Booking.objects.create(traveler=world.people["traveler"], created_at="2027-01-11T00:00Z")

    assert queries() == with_one
    assert len(traveler.page.all(class_="trip-name")) == PAGE_SIZE
    assert len(traveler.open("/", page=2).all(class_="trip-name")) == 2
    assert traveler.open("/", page="nonsense").status == 200
