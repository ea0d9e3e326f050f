import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, choose

pytestmark = pytest.mark.browser


def test_a_page_that_stays_busy_backs_off_and_still_shows_the_outcome(page, own_demo):
    ask_for_a_trip(page, own_demo)
    choose(page, room="Free cancellation")
    own_demo.arm("flight.ticket", "delay", seconds=14)
    page.get_by_role("button", name="Confirm and book").click()
    page.wait_for_timeout(8000)

    answers = []
    page.on("response", lambda response: answers.append(response.status))
    page.wait_for_timeout(5000)

    assert 0 < len(answers) < 15  # At its full pace, it would have asked 25 times.
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
