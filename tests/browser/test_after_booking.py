"""Booking for others, changing, cancelling and a schedule change, in the real demo."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest
from icalendar import Calendar
from playwright.sync_api import expect

from tests.browser.steps import (
    ask_for_a_trip,
    choose,
    describe_a_trip,
    first_day,
    sign_in,
    statuses,
)

pytestmark = pytest.mark.browser


def amount(locator):
    return Decimal(re.sub(r"[^\d.]", "", locator.inner_text()))


def on_the_card(ledger):
    return sum(
        Decimal(payment["amount"]) - Decimal(payment["refunded"]) for payment in ledger["payments"]
    )


def book(page, demo, *, room="Free cancellation"):
    booking = ask_for_a_trip(page, demo)
    choose(page, room=room)
    page.get_by_role("button", name="Confirm and book").click()
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
    return booking


def test_an_arranger_books_for_two_people(page, checkout):
    sign_in(page, checkout, "Arranger")
    page.get_by_role("checkbox", name="Me", exact=True).uncheck()
    page.get_by_role("checkbox", name="Demo Traveler").check()
    page.get_by_role("checkbox", name="Demo Colleague").check()
    booking = describe_a_trip(page)
    choose(page, room="Free cancellation")
    expect(page.locator("#stage").get_by_text("× 2")).to_have_count(2)
    expect(page.locator("#stage")).to_contain_text("COLLEAGUE/DEMO")
    total = amount(page.locator(".total .price"))

    page.get_by_role("button", name="Confirm and book").click()

    expect(page.locator(".traveler-head h3")).to_have_text(["Demo Colleague", "Demo Traveler"])
    ledger = checkout.ledger(booking)
    assert statuses(ledger) == {
        "flights": ["ticketed"] * 2,
        "hotels": ["booked"] * 2,
        "payments": ["captured"],
    }
    assert on_the_card(ledger) == total
    for entry in (*ledger["flights"], *ledger["hotels"]):
        expect(page.locator("#stage")).to_contain_text(entry["reference"])


def test_a_flight_is_changed_for_the_cost_that_was_shown(page, checkout):
    booking = book(page, checkout)
    before, day = on_the_card(checkout.ledger(booking)), first_day() + timedelta(days=4)

    page.get_by_role("link", name="Change").first.click()
    page.get_by_label("New day for SFO to ORD").fill(day.isoformat())
    page.get_by_role("button", name="See the options").click()
    page.get_by_role("radio", name="In policy").first.check()
    expect(page.get_by_role("heading", name="What is booked now")).to_be_visible()
    page.get_by_role("button", name="Review the quote").click()
    cost = amount(page.locator(".total .price"))
    page.get_by_role("button", name="Confirm the change").click()

    expect(page.locator("#stage")).to_contain_text("Your trip is changed.")
    expect(page.get_by_role("button", name="Price those nights")).to_be_visible()
    ledger = checkout.ledger(booking)
    assert day.isoformat() in " ".join(ledger["flights"][0]["flights"])
    assert on_the_card(ledger) == before + cost


def test_a_trip_is_cancelled_with_a_penalty(page, checkout):
    booking = book(page, checkout, room="Prepaid")

    page.get_by_role("button", name="Cancel the trip").click()
    penalty = amount(page.locator(".sums .lost dd"))
    assert statuses(checkout.ledger(booking))["flights"] == ["ticketed"]
    page.get_by_role("button", name="Confirm the cancellation").dblclick()

    expect(page.get_by_role("heading", name="Your trip is cancelled")).to_be_visible()
    ledger = checkout.ledger(booking)
    assert (statuses(ledger)["flights"], statuses(ledger)["hotels"]) == (["voided"], ["cancelled"])
    assert on_the_card(ledger) == penalty > 0
    page.get_by_role("link", name="Receipt").click()
    assert amount(page.locator("#net")) == penalty


def test_a_schedule_change_reaches_the_open_page_the_mailbox_and_the_calendar(page, checkout):
    book(page, checkout)

    def departure(label):
        with page.expect_download() as download:
            page.get_by_role("link", name=label).first.click()
        events = Calendar.from_ical(download.value.path().read_bytes()).events
        return next(
            event.start for event in events if event["uid"].endswith("flight-0-0@travelagent")
        )

    before = departure("Add to calendar")
    page.get_by_text("Try a disruption").click()
    page.get_by_role("button", name="Move it to the next day").click()

    expect(page.get_by_text("The airline moved ORD to SFO")).to_be_visible()
    expect(page.get_by_text("These nights no longer fit the flights")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("The airline has changed the schedule.")
    page.get_by_role("link", name="Mailbox").click()
    expect(page.get_by_role("heading", level=2).first).to_contain_text("times have changed")
    assert departure("Attachment").timestamp() - before.timestamp() == 24 * 3600
