"""From the e-mail about a cancelled flight to a way home, on a phone."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import first_day, sign_in, statuses

pytestmark = pytest.mark.browser

PHONE = {"width": 375, "height": 740}


def test_three_taps_lead_from_the_email_to_a_new_ticket_and_an_airport_hotel(page, checkout):
    page.set_viewport_size(PHONE)
    sign_in(page, checkout, "Traveler")
    start = first_day()
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(f"Flight from ORD to SFO, {start:%d %B} to {start + timedelta(days=3):%d %B}")
    box.press("Enter")
    page.get_by_role("button", name="Review this trip").click()
    page.get_by_role("button", name="Confirm and book").click()
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
    booking = page.url.split("/")[-2]

    # Nothing else flies that day, from SFO or from nearby, and the airline offers no change.
    checkout.arm("flight.search", "no_results", times=2)
    checkout.arm("flight.change_search", "no_results", times=2)
    (ticket,) = checkout.ledger(booking)["flights"]
    checkout.disrupt(ticket["reference"], slice=1, cancelled=True)
    expect(page.get_by_role("button", name="Take this way").first).to_be_visible()
    checkout.clear_faults()
    page.goto(f"{checkout.url.rstrip('/')}/demo/mailbox/")

    email = page.get_by_role("article").filter(has_text="flight cancelled –").first
    email.get_by_role("link", name="See the ways on").click()
    best = page.get_by_role("article").first
    expect(best).to_contain_text(re.compile("km from San Francisco International"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    best.get_by_role("button", name="Take this way").click()
    page.get_by_role("button", name="Confirm the change").click()

    expect(page.locator(".ending")).to_have_text("Your trip is changed.")
    ledger = statuses(checkout.ledger(booking))
    assert (ledger["flights"], ledger["hotels"]) == (["voided", "ticketed"], ["booked"])
