"""Choosing, on a phone and on a desktop."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, statuses, tab_to
from tests.browser.test_accessibility import flaws

pytestmark = pytest.mark.browser

BOOKED = {"flights": ["ticketed"], "hotels": ["booked"], "payments": ["captured"]}


@pytest.fixture(params=[375, 1280], ids=["phone", "desktop"])
def screen(request, page):
    page.set_viewport_size({"width": request.param, "height": 800})
    return page


def amount(price):
    return Decimal(re.sub(r"[^\d.]", "", price.inner_text()))


def use(page, control, key="Enter"):
    tab_to(page, control)
    page.keyboard.press(key)


def test_the_recommendation_is_booked_in_three_taps(screen, checkout):
    booking = ask_for_a_trip(screen, checkout)
    total = amount(screen.locator(".trip-total .price"))

    review = screen.get_by_role("button", name="Review this trip")
    expect(review).to_be_in_viewport(ratio=1)
    review.click()
    screen.get_by_role("button", name="Confirm and book").click()

    expect(screen.get_by_role("heading", name="Your itinerary")).to_be_visible()
    ledger = checkout.ledger(booking)
    assert statuses(ledger) == BOOKED
    assert Decimal(ledger["payments"][0]["amount"]) == total


def test_a_way_out_a_way_home_a_seat_a_bag_and_a_nearby_hotel_by_keyboard(screen, checkout):
    page, size = screen, screen.viewport_size
    booking = ask_for_a_trip(page, checkout)
    use(page, page.get_by_role("link", name="Edit"))
    page.get_by_label("Near", exact=True).fill("500 Howard Street")
    page.keyboard.press("Enter")
    flights = page.locator("#panel-flight")

    use(page, flights.get_by_role("link", name=re.compile(r"Show \d+ more")))
    way_out = flights.locator(".flight-row").nth(5)
    expect(way_out.get_by_role("link").first).to_be_focused()
    numbers = re.findall(r"\b\w\w\d+", way_out.get_by_role("heading").inner_text())
    use(page, way_out.get_by_role("link", name="Main Cabin"))
    expect(flights.locator("[aria-current]")).to_contain_text("Way home")
    expect(flights.locator("[aria-current]")).to_be_focused()
    use(page, flights.get_by_role("radio").first, "ArrowDown")
    way_home = flights.locator(".flight-row:has(:checked)").get_by_role("heading")
    numbers += re.findall(r"\b\w\w\d+", way_home.inner_text())
    hotel = page.get_by_role("article").filter(has_text="from 500 Howard Street").first
    name = hotel.get_by_role("heading").inner_text()
    use(page, hotel.get_by_role("radio").first, "Space")
    assert flaws(page) == []
    page.set_viewport_size(size)
    use(page, page.get_by_role("button", name="Review the quote"))

    use(page, page.get_by_role("button", name="Choose seats and bags"))
    use(page, page.get_by_role("radio", name="Let the airline assign one").first, "ArrowRight")
    use(page, page.locator(".bags").get_by_role("checkbox").first, "Space")
    use(page, page.get_by_role("button", name="Update the quote"))
    expect(page.get_by_role("button", name="Change seats and bags")).to_be_visible()
    total = amount(page.locator(".total .price"))
    use(page, page.get_by_role("button", name="Confirm and book"))

    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
    ledger = checkout.ledger(booking)
    [ticket], [room] = ledger["flights"], ledger["hotels"]
    assert statuses(ledger) == BOOKED
    assert [flight.split()[0] for flight in ticket["flights"]] == numbers
    assert sorted(extra["kind"] for extra in ticket["extras"]) == ["bag", "seat"]
    assert (room["name"], Decimal(ledger["payments"][0]["amount"])) == (name, total)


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
