"""What a phone's first screen shows, and what the running total says, in the real demo."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask_for_a_trip, sign_in

pytestmark = pytest.mark.browser


def test_a_phone_shows_the_agents_question_on_the_first_screen(page, checkout):
    page.set_viewport_size({"width": 360, "height": 740})
    sign_in(page, checkout, "Traveler")
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill("Chicago to New York, nonstop, a hotel with breakfast, and a cot in the room")
    box.press("Enter")
    question = page.get_by_role("log").locator(".agent p", has_text="?").last
    expect(question).to_be_in_viewport(ratio=1)


def test_the_running_total_names_what_is_due_at_the_hotel(page, checkout):
    ask_for_a_trip(page, checkout)
    room = page.locator("[name=hotel][data-due*=USD]").first
    room.check()
    fee = float(room.get_attribute("data-due").split(":")[0])
    expect(page.locator(".selection-bar")).to_contain_text(f"Plus ${fee:,.2f} at the hotel.")
