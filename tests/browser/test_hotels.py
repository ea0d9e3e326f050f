"""A hotel near an address, found and booked with the keyboard alone."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import first_day, sign_in, statuses, tab_to
from tests.browser.test_accessibility import flaws

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("width", [375, 1280])
def test_a_hotel_near_an_address_is_booked_by_keyboard(page, checkout, width):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    sign_in(page, checkout, "Traveler")
    start = first_day()
    days = f"{start:%d %B} to {start + timedelta(days=2):%d %B}"
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(f"Hotel in San Francisco, {days}")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Choose a hotel")).to_be_visible()
    page.get_by_role("link", name="Edit").press("Enter")
    near = page.get_by_label("Near", exact=True)
    near.fill("500 Howard Street")
    near.press("Enter")

    expect(page.get_by_role("group", name="Map of the hotels")).to_be_visible()
    cards = page.get_by_role("article").filter(has_text="from 500 Howard Street")
    expect(cards.first.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert flaws(page) == []
    page.set_viewport_size({"width": width, "height": 800})

    pin = page.get_by_role("group", name="Map of the hotels").get_by_role("link").last
    card = page.locator(pin.get_attribute("href"))
    name = card.get_by_role("heading").inner_text()
    tab_to(page, pin)
    page.keyboard.press("Enter")
    expect(card).to_be_focused()
    tab_to(page, card.get_by_role("radio").first)
    page.keyboard.press("Space")
    page.keyboard.press("ArrowDown")
    expect(card.get_by_role("radio", name=re.compile("Free cancellation")).first).to_be_checked()
    for label in ("Review the quote", "Confirm and book"):
        tab_to(page, page.get_by_role("button", name=label))
        page.keyboard.press("Enter")

    expect(page.get_by_role("button", name="Cancel the trip")).to_be_visible()
    ledger = checkout.ledger(page.url.split("/")[-2])
    assert (statuses(ledger)["hotels"], ledger["hotels"][0]["name"]) == (["booked"], name)
    assert all(url.startswith(checkout.url) for url in requested)
