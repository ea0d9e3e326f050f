import pytest

from bookings.models import Approval
from tests.web.pages import url_of
from tests.world import NEEDS_APPROVAL


@pytest.fixture
def trip(world):
    trip = world.offered(NEEDS_APPROVAL)
    return trip.select(trip.option("flight", holdable=True), reason="Board meeting").confirm()


@pytest.fixture
def url(trip):
    return url_of(trip) + "approval/"


def test_the_approver_sees_the_rule_the_reason_and_the_total_then_approves(
    world, trip, url, approver
):
    page = approver.open(url, decision="approve", digest=trip["quote"]["digest"])
    assert trip["state"] == "awaiting_approval"
    assert "above the $1,000 limit" in page.text
    assert "Board meeting" in page.text
    assert str(trip.row.quote.total) in page.one(class_="total").text

    assert "Approved by Demo Approver" in approver.press("Approve").text
    world.run()
    assert trip["state"] == "confirmed"


def test_a_rejection_reaches_the_traveler_with_its_comment(world, trip, url, approver, traveler):
    approver.open(url)
    page = approver.press("Reject", comment="Join by video.")
    world.run()

    assert page.texts("button") == ["Sign out"]
    assert "Join by video." in traveler.open(url_of(trip)).text
    assert world.statuses("flights") == []


def test_a_decision_on_another_quote_is_refused_and_the_comment_kept(url, approver):
    approver.open(url)

    page = approver.press("Approve", digest="0" * 64, comment="Fine.")

    assert page.status == 409
    assert page.one("textarea").text == "Fine."
    assert Approval.objects.get().decision == ""


@pytest.mark.parametrize("entered", [{"decision": "maybe"}, {"comment": "x" * 1001}])
def test_bad_input_decides_nothing(trip, url, approver, entered):
    approver.open(url)
    values = {"digest": trip["quote"]["digest"], "decision": "approve"} | entered

    assert approver.post(url, **values).status == 400
    assert Approval.objects.get().decision == ""


def test_travelers_cannot_approve_their_own_trip(trip, url, traveler):
    assert traveler.open(url).texts("button") == ["Sign out"]

    page = traveler.post(url, digest=trip["quote"]["digest"], decision="approve")

    assert page.status == 403
    assert trip["state"] == "awaiting_approval"
