"""An arranger books for those who named them, and each has their own ticket, room and policy."""

import pytest

from bookings.models import Case, Notice
from bookings.services import desk
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from tests.world import NEEDS_APPROVAL, RETURN_TRIP
from travelagent.accounts.models import User

BOTH = {"role": "arranger", "travelers": ("traveler", "colleague")}


@pytest.fixture
def world(small_world):
    return small_world


def test_each_traveler_gets_a_ticket_and_a_room_on_one_confirmation(world):
    trip = world.offered(**BOTH)
    each = amount(trip.option("flight", holdable=True)["price"])
    each += amount(trip.option("hotel", refundable=True)["price"])
    assert amount(trip.choose()["quote"]["total"]) == 2 * each
    assert trip.confirm()["state"] == "confirmed"
    assert (world.statuses("flights"), world.statuses("hotels")) == (
        ["ticketed"] * 2,
        ["booked"] * 2,
    )
    assert on_the_card(world) == at_suppliers(world) == 2 * each
    named = {
        passenger.family_name
        for reservation in trip.row.all_reservations()
        for step in reservation.steps.all()
        for passenger in step.write.passengers
    }
    assert len(named) == 2
    assert "For Demo Colleague: Your flight is ticketed" in trip.last_words
    told = set(Notice.objects.values_list("recipient", flat=True))
    assert told == {world.people[role].email for role in ("arranger", "traveler", "colleague")}


@pytest.mark.long
def test_one_who_travels_along_sees_the_trip_and_cancels_only_their_own_parts(world):
    trip = world.booked(**BOTH)
    references = [trip.part("flight", traveler)["reference"] for traveler in BOTH["travelers"]]
    trip.role = "colleague"
    listed = world.client("colleague").get("/api/v1/bookings/").json()
    for shown in (trip.read(), listed):
        assert [reference in str(shown) for reference in references] == [False, True]
    assert trip.post("messages", {"message": "cancel"}).status_code == 403
    theirs = {"reservations": [trip.part("flight", "traveler")["id"]]}
    assert trip.post("cancellation-quote", theirs).status_code == 403
    whole = trip.quote_cancellation(role="arranger")
    assert trip.post("cancellation", {"quote": whole["digest"]}).status_code == 403
    trip.quote_cancellation()
    trip.cancel()
    assert trip["state"] == "confirmed"
    assert [trip.part("flight", traveler)["status"] for traveler in BOTH["travelers"]] == [
        "ticketed",
        "voided",
    ]
    assert on_the_card(world) == at_suppliers(world)


def test_a_failure_for_one_undoes_the_trip_for_all(world):
    trip = world.quoted(**BOTH, prepaid=True)
    world.arm("hotel.book", "refuse")
    assert trip.confirm()["state"] == "rolled_back"
    assert (world.statuses("flights"), at_suppliers(world)) == (["voided"] * 2, 0)


def test_nobody_books_for_someone_who_has_not_named_them(world):
    body = {"message": RETURN_TRIP, "travelers": [world.people["colleague"].pk]}
    response = world.client("traveler").post("/api/v1/bookings/", body)
    assert (response.status_code, response.json()["code"]) == (400, "unknown_traveler")
    trip = world.ask(role="arranger", travelers=["colleague"]).choose()
    digest = trip["quote"]["digest"]
    world.people["colleague"].arrangers.clear()
    assert trip.post("confirmation", {"quote": digest}).status_code == 404


def test_a_companion_with_missing_details_stops_the_quote_and_is_named(world):
    User.objects.filter(pk=world.people["colleague"].pk).update(born_on=None)
    trip = world.ask(**BOTH)
    refusal = trip.post("selection", {"options": [trip.option("flight", holdable=True)["id"]]})
    assert "Demo Colleague’s date of birth" in refusal.json()["detail"]
    assert world.sandbox.ledger()["payments"] == []


@pytest.mark.long
def test_each_travelers_own_manager_approves_in_turn(world):
    colleague = world.people["colleague"]
    colleague.manager = world.people["compliance"]
    colleague.save()
    trip = world.ask(NEEDS_APPROVAL, **BOTH)
    trip.select(trip.option("flight", policy="needs_approval"), reason="Board meeting").confirm()
    assert trip.decide("approve")["state"] == "awaiting_approval"
    assert world.statuses("flights") == []
    assert trip.decide("approve", role="compliance")["state"] == "confirmed"

    assert trip.quote_change("flight", return_date="2027-02-13").confirm()["change"]
    assert trip.post("cancellation-quote", {}, role="traveler").json()["code"] == "busy"


def test_adding_a_traveler_withdraws_the_quote(world):
    trip = world.quoted(role="arranger", travelers=["traveler"])
    one = amount(trip["quote"]["total"])
    trip.do(
        "travelers", {"travelers": [world.people[traveler].pk for traveler in BOTH["travelers"]]}
    )
    assert (trip["state"], trip["quote"]) == ("offered", None)
    assert amount(trip.choose()["quote"]["total"]) == 2 * one


def test_documents_that_can_no_longer_be_read_undo_the_booking_and_say_whose(world):
    trip = world.quoted(**BOTH)
    world.arm("hotel.book", "rate_limit")
    trip.confirm(wait=False)
    world.work()
    assert world.statuses("flights") == ["held", "held"]
    User.objects.filter(pk=world.people["colleague"].pk).update(encrypted_documents="another key’s")
    world.run()
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("rolled_back", 0, [])
    assert "Demo Colleague’s travel documents" in trip.last_words


@pytest.mark.long
def test_a_changed_ticket_that_the_desk_leaves_standing_keeps_its_room(world):
    trip = world.booked(**BOTH).quote_change("flight", return_date="2027-02-13").confirm()
    trip.quote_cancellation(role="colleague")
    world.arm("flight.cancel", "refuse")
    trip.cancel(role="colleague")
    assert trip.last_words.startswith("This trip is not cancelled as you asked.")
    manager = world.people["travel_manager"]
    desk.act(Case.objects.get().pk, desk.Action.ACCEPT, by=manager, text="They fly after all.")
    world.run()
    assert (world.statuses("hotels"), trip["open_cases"]) == (["booked", "booked"], 0)
