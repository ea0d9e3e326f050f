"""What is said of a Case, to the traveler and to the desk, is true at the time it is read."""

import pytest

from bookings.models import Case
from tests.web.pages import Visitor, url_of
from travelagent.accounts.models import User


@pytest.fixture
def world(small_world, client):
    client.force_login(small_world.people["travel_manager"])
    return small_world


@pytest.fixture
def stuck_ticket(world):
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    return trip.confirm()


def case_page():
    return f"/admin/bookings/case/{Case.objects.get().pk}/change/"


@pytest.mark.long
def test_nobody_is_said_to_be_working_on_a_case_until_they_take_it_up(world, stuck_ticket, client):
    def accounts():
        page = Visitor(world.people["traveler"]).open(url_of(stuck_ticket))
        return stuck_ticket.say("status").last_words, page.one("section", class_="case").text

    for text in accounts():
        assert "Demo Travel Manager at the travel desk has been asked to take this up" in text
    assert not stuck_ticket["cases"][0]["taken_up"]
    assert "Take it up" in client.get(case_page()).text
    client.post(case_page(), {"action": "take_over"})
    for text in accounts():
        assert "Demo Travel Manager at the travel desk is working on this" in text
    assert stuck_ticket["cases"][0]["taken_up"]


def test_a_case_says_how_its_ticket_stands_now_and_whose_name_it_is_in(world, stuck_ticket, client):
    issued = stuck_ticket.part("flight")["ticketed_name"]
    assert issued not in client.get(case_page()).text
    User.objects.filter(pk=world.people["traveler"].pk).update(last_name="Renamed")
    assert issued in client.get(case_page()).text

    client.post(case_page(), {"action": "retry"})
    world.run()

    page = client.get(case_page()).text
    assert Case.objects.get().is_taken_up
    assert ("Ticket voided" in page, "This Case is closed" in page) == (True, True)
    assert "still ticketed" not in page
