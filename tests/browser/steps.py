"""What a traveler does on the way to a quote."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect


def ask_for_a_trip(page, demo):
    """Returns the booking's id."""
    start = datetime.now(UTC) + timedelta(days=45)
    end = start + timedelta(days=3)
    page.goto(demo.url)
    page.get_by_role("button", name=re.compile("^Traveler")).click()
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(f"Chicago to San Francisco, {start:%d %B} to {end:%d %B}, with a hotel")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Choose a flight")).to_be_visible()
    return page.url.split("/")[-2]


def choose(page, *, room):
    page.get_by_role("radio", name="Can be held").first.check()
    page.get_by_role("radio", name=room).first.check()
    page.get_by_role("button", name="Review the quote").click()


def statuses(ledger):
    return {section: [each["status"] for each in entries] for section, entries in ledger.items()}
