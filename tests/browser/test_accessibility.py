"""The main pages, each on a desktop in the light and on a phone in the dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import choose, describe_a_trip, sign_in

pytestmark = pytest.mark.browser

SCREENS = ((375, "dark"), (1280, "light"))


def flaws(page):
    """What axe finds serious, and any need to scroll sideways."""
    found = []
    for width, scheme in SCREENS:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found += [
            f"{page.url}, {scheme}: {fault['id']} in {fault['nodes'][0]['html']}"
            for fault in Axe().run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append(f"{page.url} is wider than {width}")
    return found


def test_a_trip_can_be_used_from_signing_in_to_cancelling(page, checkout):
    page.goto(checkout.url)
    found = flaws(page)
    sign_in(page, checkout, "Traveler")
    found += flaws(page)
    describe_a_trip(page)
    found += flaws(page)
    choose(page, room="Free cancellation")
    for button in ("Confirm and book", "Cancel the trip", "Confirm the cancellation"):
        expect(page.get_by_role("button", name=button)).to_be_visible()
        found += flaws(page)
        page.get_by_role("button", name=button).click()
    expect(page.get_by_role("heading", name="Your trip is cancelled")).to_be_visible()
    page.get_by_role("link", name="Receipt").click()
    page.wait_for_url("**/receipt/")
    assert found + flaws(page) == []


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        ("Approver", "/trips/new/ /approvals/ /profile/ /policy/ /accounts/tokens/ /lab/"),
        ("Travel Manager", "/admin/ /admin/policy/rule/ /admin/accounts/user/1/change/"),
        ("Compliance", "/admin/audit/chain/ /api/v1/docs/"),
    ],
)
def test_each_roles_pages_can_be_used(page, checkout, role, paths):
    sign_in(page, checkout, role)
    found = []
    for path in paths.split():
        assert page.goto(checkout.url + path, wait_until="networkidle").ok
        found += flaws(page)
    assert found == []
