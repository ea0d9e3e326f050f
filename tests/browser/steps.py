"""What a traveler does on the way to a quote."""

import os
import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

_tests_seen = {}


def first_day():
    """Another for each test: they share a demo, in which nobody can book a flight twice."""
    position = _tests_seen.setdefault(os.environ["PYTEST_CURRENT_TEST"], len(_tests_seen))
    return datetime.now(UTC).date() + timedelta(days=45 + 7 * position)


def sign_in(page, demo, role):
    page.goto(demo.url)
    page.get_by_role("button", name=re.compile(f"^{role}")).click()


def ask_for_a_trip(page, demo):
    sign_in(page, demo, "Traveler")
    return describe_a_trip(page)


def describe_a_trip(page):
    """Returns the booking's id."""
    start = first_day()
    end = start + timedelta(days=3)
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(f"Chicago to San Francisco, {start:%d %B} to {end:%d %B}, with a hotel")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Choose a flight")).to_be_visible()
    return page.url.split("/")[-2]


def choose(page, *, room):
    page.get_by_role("radio", name="Our first choice").check()
    page.get_by_role("radio", name=room).first.check()
    page.get_by_role("button", name="Review the quote").click()


def tab_to(page, control):
    """With the keyboard alone."""
    expect(control).to_be_attached()
    for _ in range(300):
        if control.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def statuses(ledger):
    return {section: [entry["status"] for entry in entries] for section, entries in ledger.items()}
