import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, choose, statuses

pytestmark = pytest.mark.browser


def test_a_traveler_books_a_flight_and_a_hotel(page, demo):
    missing = []
    page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
    booking = ask_for_a_trip(page, demo)
    choose(page, room="Free cancellation")
    total = Decimal(re.sub(r"[^\d.]", "", page.locator(".total .price").inner_text()))

    page.get_by_role("button", name="Confirm and book").dblclick()

    expect(page.get_by_role("heading", name="Your itinerary")).to_be_focused()
    ledger = demo.ledger(booking)
    assert statuses(ledger) == {
        "flights": ["ticketed"],
        "hotels": ["booked"],
        "payments": ["captured"],
    }
    assert Decimal(ledger["payments"][0]["amount"]) == total
    for entry in (*ledger["flights"], *ledger["hotels"]):
        expect(page.locator("#stage")).to_contain_text(entry["reference"])
    assert not missing


def test_the_ticket_is_voided_when_a_prepaid_hotel_fails(page, demo):
    booking = ask_for_a_trip(page, demo)
    choose(page, room="Prepaid")
    page.get_by_text("Try a failure").click()
    page.get_by_role("button", name="The hotel refuses the room").click()
    expect(page.get_by_text("Armed for the next booking")).to_be_visible()

    page.get_by_role("button", name="Confirm and book").click()

    expect(page.get_by_role("heading", name="This trip is not booked")).to_be_visible()
    ledger = demo.ledger(booking)
    assert statuses(ledger) == {"flights": ["voided"], "hotels": [], "payments": ["released"]}
    expect(page.get_by_role("log")).to_contain_text(
        f"{ledger['flights'][0]['reference']}, was voided"
    )
    expect(page.get_by_role("log")).to_contain_text("Nothing was charged.")
    expect(page.get_by_role("heading", name="Alternative hotels")).to_be_visible()


def test_a_reply_disturbs_neither_the_typing_nor_the_choice_nor_the_focus(page, checkout):
    ask_for_a_trip(page, checkout)
    flight = page.get_by_role("radio").nth(1)
    flight.check()
    box = page.get_by_role("textbox", name="Your message")

    box.fill("What is the status?")
    box.press("Enter")
    box.press_sequentially("Half a thou")

    expect(page.get_by_role("log")).to_contain_text("Nothing is booked")
    expect(page.get_by_text("What is the status?")).to_have_count(1)
    expect(box).to_have_value("Half a thou")
    expect(box).to_be_focused()
    expect(flight).to_be_checked()


def test_a_message_that_could_not_be_sent_is_put_back(page, checkout):
    ask_for_a_trip(page, checkout)
    box = page.get_by_role("textbox", name="Your message")
    page.context.set_offline(True)

    box.fill("Anything later?")
    box.press("Enter")

    expect(page.get_by_text("The server did not answer")).to_be_visible()
    expect(box).to_have_value("Anything later?")


def test_places_are_suggested_while_typing(page, checkout):
    page.goto(f"{checkout.url}/trips/new/")
    page.get_by_role("button", name=re.compile("^Traveler")).click()

    page.get_by_label("Destination").press_sequentially("Barcel")

    first = page.locator("#destination-places option").first
    expect(first).to_have_attribute("value", "Barcelona (BCN)")
