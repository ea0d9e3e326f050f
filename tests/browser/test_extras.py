"""A seat and a bag, chosen with the keyboard and bought with the ticket."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, choose
from tests.browser.test_accessibility import flaws

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("width", [360, 1280])
def test_a_seat_and_a_bag_are_booked_by_keyboard(page, checkout, width):
    screen = {"width": width, "height": 800}
    page.set_viewport_size(screen)
    booking = ask_for_a_trip(page, checkout)
    choose(page, room="Free cancellation")
    page.get_by_role("button", name="Choose seats and bags").press("Enter")

    page.get_by_role("radio", name="Let the airline assign one").first.press("ArrowDown")
    chosen = page.locator("[data-chosen-seat]").first
    front_row = int(chosen.inner_text()[:-1])
    page.keyboard.press("ArrowDown")
    seat = chosen.inner_text()
    assert int(seat[:-1]) > front_row
    page.get_by_role("checkbox", name="Checked bag").first.press("Space")
    expect(page.locator("#extras-sum")).to_have_text(re.compile(r"\$[4-9]\d\.00"))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = flaws(page)

    page.set_viewport_size(screen)
    page.get_by_role("button", name="Update the quote").press("Enter")
    expect(page.locator("#stage .included-extras")).to_contain_text(f"Seat {seat} on")
    found += flaws(page)
    page.set_viewport_size(screen)
    page.get_by_role("button", name="Confirm and book").press("Enter")
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()

    [extras] = [flight["extras"] for flight in checkout.ledger(booking)["flights"]]
    assert [extra["kind"] for extra in extras] == ["seat", "bag"]
    assert extras[0]["name"].startswith(f"Seat {seat} on")
    assert found == []
