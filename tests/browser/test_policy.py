import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def sign_in(page, demo, role):
    page.context.clear_cookies()
    page.goto(demo.url)
    page.get_by_role("button", name=re.compile(f"^{role}")).click()


def search(page, demo):
    start = datetime.now(UTC) + timedelta(days=45)
    sign_in(page, demo, "Traveler")
    box = page.get_by_role("textbox", name="Where are you going?")
    box.fill(f"Flight from ORD to SFO, {start:%d %B} to {start + timedelta(days=3):%d %B}")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Choose a flight")).to_be_visible()
    return page.get_by_role("radio", name="Needs approval")


def test_a_published_rule_changes_the_results_and_is_approved_from_the_e_mail(page, own_demo):
    demo = own_demo
    expect(search(page, demo)).to_have_count(0)

    sign_in(page, demo, "Travel Manager")
    page.goto(f"{demo.url}/admin/policy/rule/")
    page.get_by_role("link", name="$1,000").click()
    page.locator("input[value^='1000']").fill("100")
    page.get_by_role("button", name="Save as draft").click()
    expect(page.locator("#content")).to_contain_text("is above the $100 limit")
    expect(search(page, demo)).to_have_count(0)

    sign_in(page, demo, "Travel Manager")
    page.goto(f"{demo.url}/admin/policy/rule/")
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_role("heading", name="Nothing waits to be published")).to_be_visible()

    search(page, demo).first.check()
    booking = page.url.split("/")[-2]
    page.get_by_role("button", name="Review the quote").click()
    page.get_by_role("button", name=re.compile("^Confirm")).click()
    expect(page.get_by_role("log")).to_contain_text("I have asked Demo Approver")

    page.goto(f"{demo.url}/demo/mailbox/")
    link = page.get_by_role("link", name="Review and decide").get_attribute("href")
    page.goto(link)
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    assert demo.ledger(booking)["flights"] == []

    page.context.clear_cookies()
    page.goto(link)
    page.get_by_role("button", name=re.compile("^Approver")).click()
    page.get_by_role("button", name="Approve", exact=True).click()
    page.get_by_role("link", name="See the trip").click()
    expect(page.get_by_role("log")).to_contain_text("Your trip is confirmed")
    assert [flight["status"] for flight in demo.ledger(booking)["flights"]] == ["ticketed"]
