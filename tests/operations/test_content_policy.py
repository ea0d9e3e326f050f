"""No page breaks its own content security policy in a real browser."""

# ruff: noqa: F811
import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, chromium, own_demo, page  # noqa: F401
from tests.browser.steps import ask_for_a_trip, choose

pytestmark = pytest.mark.browser

LISTEN = """document.addEventListener("securitypolicyviolation", (event) =>
    reportViolation(`${location.pathname} ${event.violatedDirective} ${event.blockedURI}`))"""
IDENTIFIER = re.compile(r"[0-9a-f-]{36}|\d+")


def crawl(page, demo, start, seen):
    """Visit one page of each kind that links lead to."""
    waiting = [demo.url + start]
    while waiting:
        url = waiting.pop()
        if (kind := IDENTIFIER.sub("*", url.removeprefix(demo.url))) in seen:
            continue
        seen.add(kind)
        if "text/html" in page.request.get(url).headers.get("content-type", ""):
            page.goto(url)
            links = page.locator("a[href]").evaluate_all(
                "all => all.map(a => a.origin + a.pathname)"
            )
            waiting += [link for link in links if link.startswith(f"{demo.url}/")]


def sign_in(page, demo, role):
    page.context.clear_cookies()
    page.goto(demo.url)
    page.get_by_role("button", name=re.compile(f"^{role}")).click()
    page.wait_for_load_state()


def test_pages_htmx_the_admin_and_the_api_docs_raise_no_violation(page, own_demo):
    violations, seen = set(), set()
    page.expose_function("reportViolation", lambda text: violations.add(text))
    page.add_init_script(LISTEN)

    ask_for_a_trip(page, own_demo)
    choose(page, room="Free cancellation")
    page.get_by_role("button", name=re.compile("^Confirm")).click()
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
    crawl(page, own_demo, "/", seen)

    page.goto(f"{own_demo.url}/api/v1/docs/")
    page.locator(".opblock-summary").first.click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()

    for role in ("Travel Manager", "Compliance Officer"):
        sign_in(page, own_demo, role)
        seen.discard("/admin/")
        crawl(page, own_demo, "/admin/", seen)

    assert {"/profile/", "/lab/", "/admin/bookings/case/", "/admin/audit/chain/"} <= seen
    assert violations == set()

    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.insertAdjacentHTML('beforeend', '<img src=x onerror=f()>')")
    page.wait_for_timeout(200)
    assert violations, "The listener would not have noticed one."
