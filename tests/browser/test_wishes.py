"""Chips, words that were not used, and Hebrew, in the real demo."""

from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import first_day, sign_in

pytestmark = pytest.mark.browser

PHONE = {"width": 375, "height": 812}
HEBREW = "ארוחה כשרה"


def test_a_wish_is_removed_and_unused_words_are_passed_on_in_either_script(page, checkout):
    start = first_day()
    sign_in(page, checkout, "Traveler")
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(
        f"Chicago to San Francisco, {start:%d %B} to {start + timedelta(days=3):%d %B}, "
        "with a hotel, nonstop, and a cot in the room"
    )
    box.press("Enter")
    log, unused = page.get_by_role("log"), page.locator(".unused")
    expect(log).to_contain_text("I found")

    page.get_by_role("button", name="Remove: Nonstop").click()
    expect(log).to_contain_text("Stops: none, was nonstop")
    expect(page.get_by_role("button", name="Remove: Nonstop")).to_have_count(0)
    page.get_by_role("button", name="Pass to the hotel").click()
    expect(unused).to_contain_text("Goes to the hotel once it is booked")
    expect(log).to_contain_text("It is a request, and no promise.")

    box = page.get_by_role("textbox", name="Your message")
    box.fill(HEBREW)
    expect(box).to_have_css("direction", "rtl")
    box.press("Enter")
    expect(log.locator(".user p").last).to_have_css("direction", "rtl")
    expect(unused.locator("bdi", has_text=HEBREW)).to_have_css("direction", "rtl")
    expect(log.locator(".agent p", has_text=HEBREW)).to_have_css("direction", "ltr")
    assert not Axe().run(page, context="#summary").violations_count
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.get_by_role("button", name="Pass to the travel desk").click()
    expect(page.get_by_text("special request. Due by")).to_be_visible()
