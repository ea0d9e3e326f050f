"""A manager decides once, on what the traveler confirmed, or the policy decides for them."""

import re
from datetime import date

import pytest
from django.core import mail

from bookings.approvals import workflow as approval_node
from bookings.models import Absence, Approval
from policy.engine import ApprovalTerms, Silence
from policy.selectors import policy_for_today
from tests.proofs.orders import verdict
from tests.world import NEEDS_APPROVAL

APPROVER, MANAGER = "approver@example.com", "travel-manager@example.com"


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def terms(monkeypatch):
    def publish(**fields):
        policy = policy_for_today().replace(approvals=ApprovalTerms(**fields))
        monkeypatch.setattr(approval_node, "policy_for_today", lambda: policy)

    return publish


def waiting_trip(world, text=NEEDS_APPROVAL, role="traveler"):
    trip = world.ask(text, role=role)
    option = trip.option("flight", holdable=True, policy="needs_approval")
    trip.select(option, reason="The client can only meet that week.").confirm()
    assert trip["state"] == "awaiting_approval"
    return trip


def requests_sent(world):
    world.send_mail()
    return [email.to[0] for email in mail.outbox if "pprove a trip" in email.subject]


def be_away(world, role, cover):
    people = world.people
    days = {"first_day": date(2027, 1, 10), "last_day": date(2027, 1, 20)}
    Absence.objects.create(approver=people[role], cover=people[cover], **days)


def test_the_e_mail_has_the_trip_the_rule_the_reason_and_the_cheapest_compliant_choice(world):
    compliant = world.ask(NEEDS_APPROVAL).option("flight", policy="allowed")
    waiting_trip(world)
    assert requests_sent(world) == [APPROVER]
    body = mail.outbox[0].body
    assert body.startswith("You are talking to an AI system")
    assert "JFK to LHR on Tue 9 Feb, economy" in body
    assert "above the $1,000 limit" in body
    assert "The client can only meet that week." in body
    assert f"{compliant['name']}, for ${compliant['price']['amount']}, which is $" in body


def test_a_scanner_or_a_forwarded_copy_decides_nothing(world, client):
    trip = waiting_trip(world)
    world.send_mail()
    link = re.search(r"/trips/\S+", mail.outbox[0].body)[0]
    decision = {"decision": "approve", "digest": trip["quote"]["digest"]}

    anonymous = (client.head(link), client.get(link), client.post(link, decision))
    assert {response.status_code for response in anonymous} == {302}
    for role, status in [("colleague", 404), ("traveler", 403), ("compliance", 403)]:
        client.force_login(world.people[role])
        assert client.post(link, decision).status_code == status
    client.force_login(world.people["approver"])
    assert "The cheapest choice within policy" in client.get(link, decision).text
    assert Approval.objects.get().decision == ""


def test_two_clicks_make_one_decision(world):
    trip = waiting_trip(world)
    body = {"decision": "approve", "quote": trip["quote"]["digest"]}
    statuses = [
        trip.post("approval", sent, role="approver").status_code
        for sent in ({**body, "quote": "stale"}, body, body, {**body, "decision": "reject"})
    ]
    world.run()
    assert statuses == [409, 200, 409, 409]
    assert world.statuses("flights") == ["ticketed"]


def test_a_rejection_buys_nothing_and_reaches_the_traveler(world):
    trip = waiting_trip(world).decide("reject")
    world.send_mail()
    assert (trip["state"], world.statuses("payments")) == ("offered", [])
    assert mail.outbox[-1].to == ["traveler@example.com"]
    assert "rejected this trip" in mail.outbox[-1].body


def test_a_withdrawn_trip_can_no_longer_be_approved(world):
    trip = waiting_trip(world)
    body = {"decision": "approve", "quote": trip["quote"]["digest"]}
    trip.say("cancel")
    assert trip.post("approval", body, role="approver").status_code == 409
    world.wait(days=3)
    assert requests_sent(world) == [APPROVER]


def test_after_a_slow_answer_the_same_flights_are_found_again_and_booked(world):
    trip = waiting_trip(world)
    quoted = trip["quote"]["total"]["amount"]
    world.wait(hours=20)
    trip.decide("approve")
    assert (trip["state"], verdict(trip)) == ("confirmed", [])
    assert world.sandbox.ledger()["payments"][0]["amount"] == quoted
    assert len(world.calls("flight.search")) == 2


def test_neither_consent_nor_approval_survives_a_price_rise(world):
    trip = waiting_trip(world)
    world.wait(hours=2)
    world.arm("flight.price", "price_up")
    assert trip.decide("approve")["state"] == "quoted"
    assert trip.confirm()["state"] == "awaiting_approval"
    assert world.statuses("flights") == []


def test_the_approver_is_reminded_and_then_the_request_moves_on_and_ends(world):
    trip = waiting_trip(world)
    world.wait(hours=23)
    assert requests_sent(world) == [APPROVER] * 3
    world.wait(hours=2)
    assert requests_sent(world)[3:] == [MANAGER]
    assert "Demo Travel Manager" in trip.last_words

    world.wait(days=3)
    assert (trip["state"], trip.row.next_run_at) == ("offered", None)
    assert "counts as rejected" in trip.last_words


@pytest.mark.parametrize(
    ("silence", "state"), [(Silence.APPROVE, "confirmed"), (Silence.REJECT, "offered")]
)
def test_silence_means_what_the_policy_says(world, terms, silence, state):
    terms(silence=silence, deadline_hours=4)
    trip = waiting_trip(world)
    world.wait(hours=3)
    assert trip["state"] == "awaiting_approval"
    world.wait(hours=1)
    assert (trip["state"], Approval.objects.get().decided_by) == (state, None)


def test_the_deadline_leaves_time_to_book_before_the_flight(world, terms):
    terms(deadline_hours=72)
    waiting_trip(world, "Flight from JFK to LHR, 14 to 20 January")
    approval = Approval.objects.get()
    departure = approval.quote.lines[0].offer.segments[0].departs_at
    assert approval.deadline == departure - approval_node.BEFORE_DEPARTURE


def test_someone_with_no_manager_goes_to_the_fallback_approver(world, terms):
    terms(fallback_approver=world.people["colleague"].pk)
    trip = waiting_trip(world, role="approver")
    body = {"decision": "approve", "quote": trip["quote"]["digest"]}
    assert trip.post("approval", body).status_code == 403
    assert trip.decide("approve", role="colleague")["state"] == "confirmed"


def test_with_nobody_to_ask_the_confirmation_is_refused(world):
    world.people["travel_manager"].groups.clear()
    trip = world.ask(NEEDS_APPROVAL, role="approver").choose()
    response = trip.post("confirmation", {"quote": trip["quote"]["digest"]})
    assert (response.data["code"], trip["state"]) == ("no_approver", "quoted")


@pytest.mark.parametrize(
    ("absences", "asked"),
    [
        ([("approver", "colleague")], "colleague@example.com"),
        ([("approver", "colleague"), ("colleague", "compliance")], "compliance@example.com"),
        ([("approver", "colleague"), ("colleague", "approver")], MANAGER),
        ([("approver", "traveler")], MANAGER),
    ],
    ids=["cover", "cover's cover", "each other", "the traveler"],
)
def test_an_absent_approvers_cover_is_asked(world, absences, asked):
    for role, cover in absences:
        be_away(world, role, cover)
    waiting_trip(world)
    assert requests_sent(world) == [asked]


@pytest.mark.long
def test_going_away_moves_what_is_waiting_to_the_covers_inbox(world, client):
    trip = waiting_trip(world)
    client.force_login(world.people["approver"])
    assert trip.id in client.get("/approvals/").text
    away = {"cover": "Colleague@example.com", "first_day": "2027-01-12", "last_day": "2027-01-15"}
    for field, value, error in [
        ("cover", "nobody@example.com", "Nobody here has the address"),
        ("cover", APPROVER, "Someone else must cover"),
        ("first_day", "2027-01-16", "cannot be before the first"),
    ]:
        assert error in client.post("/approvals/", {**away, field: value}).text
    assert client.post("/approvals/", away).status_code == 302
    world.run()

    client.force_login(world.people["colleague"])
    assert trip.id in client.get("/approvals/").text
    assert client.post(f"/approvals/absences/{Absence.objects.get().pk}/end/").status_code == 404
    assert trip.decide("approve", role="colleague")["state"] == "confirmed"
