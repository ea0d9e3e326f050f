import pytest
from playwright.sync_api import expect

from tests.browser.conftest import CHECKOUT, FROM_SOURCE, running_demo
from tests.browser.steps import ask_for_a_trip, choose, statuses

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def gds(chromium, tmp_path_factory):
    options = ["--flights", "sabre,amadeus", "--consolidator"]
    with running_demo(FROM_SOURCE, tmp_path_factory.mktemp("gds"), *options, cwd=CHECKOUT) as demo:
        yield demo


def test_a_flight_that_a_consolidator_must_ticket_is_reserved_and_then_confirmed(page, gds):
    gds.arm("flight.search", "refuse", supplier="sabre")
    booking = ask_for_a_trip(page, gds)
    expect(page.get_by_role("log")).to_contain_text("no answer from Sabre")
    page.get_by_role("radio").first.check()
    page.get_by_role("radio", name="Free cancellation").first.check()
    page.get_by_role("button", name="Review the quote").click()

    page.get_by_role("button", name="Confirm and book").click()

    expect(page.get_by_role("log")).to_contain_text("reserved, not yet ticketed")
    expect(page.get_by_role("heading", name="Your itinerary")).to_be_visible()
    assert statuses(gds.ledger(booking))["flights"] == ["ticketed"]


def test_a_seat_that_the_airline_refuses_brings_other_flights(page, gds):
    booking = ask_for_a_trip(page, gds)
    choose(page, room="Free cancellation")
    gds.arm("flight.ticket", "segment_status", code="UC")

    page.get_by_role("button", name="Confirm and book").click()

    expect(page.get_by_role("heading", name="This trip is not booked")).to_be_visible()
    expect(page.locator("#stage")).to_contain_text("did not confirm a seat")
    expect(page.get_by_role("heading", name="flight")).to_be_visible()
    assert statuses(gds.ledger(booking)) == {
        "flights": ["voided"],
        "hotels": ["cancelled"],
        "payments": ["released"],
    }
