"""Seat maps and bags on a quote's page."""

import pytest

from policy.engine import Outcome
from policy.engine.rules import ExtrasRule
from tests.bookings.extras import in_ledger
from tests.conversation.talk import add_rules
from tests.web.pages import link, picks, url_of
from travelagent.domain.money import Money


@pytest.fixture
def trip(world):
    return world.quoted()


def open_seat_maps(traveler, trip):
    traveler.open(url_of(trip))
    traveler.press("seats and bags")
    trip.world.run()
    return traveler.open(url_of(trip))


def seat_and_bag(page):
    seat = next(box for box in page.all("input", name="extra-1-1") if box["value"])
    bag = page.all("input", name="extra")[0]
    return seat["data-seat"], {"extra-1-1": seat["value"], "extra": bag["value"]}


@pytest.mark.long
def test_a_chosen_seat_and_bag_are_on_the_quote_the_itinerary_and_the_receipt(
    world, trip, traveler
):
    page = open_seat_maps(traveler, trip)
    assert len(page.all("details", class_="seat-map")) == 2
    assert "Confirm and book" not in page.text
    number, entered = seat_and_bag(page)
    quote = traveler.press("Update the quote", **entered).one(class_="included-extras").text
    assert f"Seat {number} on" in quote
    assert "Checked bag of up to 23 kg ORD–SFO$35.00" in quote.replace(" $", "$")

    traveler.press("Confirm and book")
    world.run()
    page = traveler.open(url_of(trip))
    [bought] = in_ledger(world)
    assert len(bought) == 2
    calendar = traveler.client.get(f"{url_of(trip)}trip.ics").content.decode().replace("\r\n ", "")
    receipt = traveler.open(link(page, "Receipt"))
    for shown in (page.one(class_="included-extras").text, calendar, receipt.text):
        assert all(name in shown for name in bought)
    assert receipt.one(id="net").text == receipt.one(id="on-card").text


@pytest.mark.long
def test_extras_stay_with_their_flight_until_they_are_taken_off(trip, traveler):
    _, entered = seat_and_bag(open_seat_maps(traveler, trip))
    traveler.press("Update the quote", **entered)
    traveler.post(f"{url_of(trip)}selection/", **picks(trip, prepaid=True))
    assert len(trip["quote"]["extras"]) == 2

    page = open_seat_maps(traveler, trip)
    assert page.values(page.one("form", class_="extras")).items() >= entered.items()
    traveler.press("Update the quote", **dict.fromkeys(entered, ""))
    assert trip["quote"]["extras"] == []


@pytest.mark.long
@pytest.mark.parametrize("button", ["Back", "Update the quote"])
def test_leaving_without_a_choice_keeps_the_quote(trip, traveler, button):
    digest = trip["quote"]["digest"]
    open_seat_maps(traveler, trip)
    assert "Confirm and book" in traveler.press(button).text
    assert trip["quote"]["digest"] == digest


@pytest.mark.long
def test_a_reason_is_asked_for_beside_the_seat_map(trip, traveler):
    add_rules(ExtrasRule(seat_limit=Money.of(0, "USD"), action=Outcome.NEEDS_REASON))
    _, entered = seat_and_bag(open_seat_maps(traveler, trip))
    page = traveler.press("Update the quote", **entered)
    assert "Give a reason" in page.one(id="action-error").text
    page = traveler.press("Update the quote", reason="A bad knee.", **entered)
    assert "A bad knee." in page.one(id="stage").text
    assert len(trip["quote"]["extras"]) == 2


def test_the_page_says_when_the_airline_does_not_list_them(world, trip, traveler):
    world.arm("flight.extras", "error", times=10)
    assert "did not list its seats and bags" in open_seat_maps(traveler, trip).text
    assert "Confirm and book" in traveler.press("Back").text
