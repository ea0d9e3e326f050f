"""Choosing, on a phone and on a desktop."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, statuses
from tests.browser.test_accessibility import flaws

pytestmark = pytest.mark.browser

BOOKED = {"flights": ["ticketed"], "hotels": ["booked"], "payments": ["captured"]}


@pytest.fixture(params=[375, 1280], ids=["phone", "desktop"])
def screen(request, page):
    page.set_viewport_size({"width": request.param, "height": 800})
    return page


def amount(price):
    return Decimal(re.sub(r"[^\d.]", "", price.inner_text()))


def tab_to(page, control):
    """With the keyboard alone."""
    expect(control).to_be_attached()
    for _ in range(300):
        if control.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def use(page, control, key="Enter"):
    tab_to(page, control)
    page.keyboard.press(key)


def test_the_recommendation_is_booked_in_three_taps(screen, checkout):
    booking = ask_for_a_trip(screen, checkout)
    total = amount(screen.locator(".trip-total .price"))

    screen.get_by_role("button", name="Review this trip").click()
    screen.get_by_role("button", name="Confirm and book").click()

    expect(screen.get_by_role("heading", name="Your itinerary")).to_be_visible()
    ledger = checkout.ledger(booking)
    assert statuses(ledger) == BOOKED
    assert Decimal(ledger["payments"][0]["amount"]) == total


def test_browsing_survives_news_and_a_tick_survives_new_results(page, checkout):
    ask_for_a_trip(page, checkout)
    flights, box = page.locator("#panel-flight"), page.get_by_role("textbox", name="Your message")
    flights.get_by_text("Stops", exact=True).click()
    flights.get_by_role("checkbox", name="Nonstop").check()
    expect(flights.get_by_role("link", name="Clear the filters")).to_be_visible()
    assert flaws(page) == []
    page.keyboard.press("Escape")
    flights.locator("a.fare").nth(1).click()
    expect(flights.locator("[aria-current]")).to_contain_text("Way home")
    flights.locator(".fare input").nth(1).check()
    ticked = flights.locator("[type=radio]:checked")
    price = ticked.get_attribute("data-amount")

    box.fill("Show me more hotels")
    box.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("more hotel rates")
    expect(flights.locator("[aria-current]")).to_contain_text("Way home")
    expect(ticked).to_have_attribute("data-amount", price)

    box.fill("under $300 a night")
    box.press("Enter")
    expect(flights.get_by_text("Your choice")).to_be_visible()
    expect(ticked).to_have_attribute("data-amount", price)
