"""Booking through a GDS: seats that a locator does not prove, lost orders and queued tickets."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core import mail
from django.utils import timezone

from bookings import adapters, desk, gateway, reconciliation
from bookings.errors import ConflictError
from bookings.models import Case, Step
from tests.proofs import person
from tests.proofs.orders import verdict
from tests.world import open_world
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Operation

GDSS = ["sabre", "amadeus", "travelport"]
VOIDING = ["sabre", "travelport"]
IN_BERLIN = replace(
    adapters.SANDBOX_AGENCY, country="DE", region="", zone=ZoneInfo("Europe/Berlin")
)


@pytest.fixture
def through(db):
    with ExitStack() as stack:

        def through(supplier, **options):
            opened = open_world(compact=True, FLIGHT_SUPPLIERS=[supplier], **options)
            return stack.enter_context(opened)

        yield through


@pytest.fixture
def consolidator(through):
    return through("amadeus", AMADEUS_TICKETING="queue")


def order_from(world):
    trip = world.ask()
    return trip.select(trip.option("flight"), trip.option("hotel", refundable=True))


@pytest.mark.parametrize("supplier", GDSS)
def test_a_trip_is_booked_with_one_search_and_our_id_in_the_pnr(through, supplier):
    world = through(supplier)
    trip = world.ask().choose().confirm()
    (pnr,) = world.sandbox.ledger()["flights"]
    assert (trip["state"], verdict(trip)) == ("confirmed", [])
    assert (pnr["supplier"], pnr["status"], pnr["booking"]) == (supplier, "ticketed", trip.id)
    assert world.calls("flight.search") == ["flight.search"]


@pytest.mark.parametrize("supplier", VOIDING)
def test_the_ticket_is_voided_and_its_seats_released_when_a_prepaid_room_fails(through, supplier):
    world = through(supplier)
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    trip.confirm()
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", ["voided"])
    assert verdict(trip) == []


def test_a_supplier_that_cannot_void_never_tickets_before_a_prepaid_room(through):
    world = through("amadeus")
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    trip.confirm()
    assert (trip["state"], world.calls("flight.ticket")) == ("rolled_back", [])
    assert world.statuses("flights") == ["cancelled"]


@pytest.mark.parametrize(
    ("now", "order"),
    [
        (datetime(2027, 1, 12, 21, tzinfo=UTC), ["flight.ticket", "hotel.book"]),
        (datetime(2027, 1, 12, 22, 45, tzinfo=UTC), ["hotel.book", "flight.ticket"]),
    ],
)
def test_just_before_a_bsp_agencys_midnight_the_room_goes_first(through, monkeypatch, now, order):
    monkeypatch.setattr(adapters, "SANDBOX_AGENCY", IN_BERLIN)
    world = through("travelport", start=now)
    world.ask().choose(prepaid=True).confirm()
    assert world.calls(*order) == order


@pytest.mark.parametrize("supplier", GDSS)
@pytest.mark.parametrize(
    ("operation", "fault"),
    [("flight.hold", "refuse"), ("flight.look_up", "segment_status")],
    ids=["at the sale", "before ticketing"],
)
def test_uc_leads_to_a_new_search_and_other_flights(through, supplier, operation, fault):
    world = through(supplier)
    trip = world.ask().choose()
    lost = trip.option("flight", holdable=True)
    world.arm(operation, fault)
    trip.confirm()
    assert (trip["state"], verdict(trip)) == ("rolled_back", [])
    assert "did not confirm a seat" in trip.last_words
    assert world.calls("flight.search", "flight.ticket") == ["flight.search"] * 2
    assert (lost["name"], lost["price"]) not in [(e["name"], e["price"]) for e in trip["options"]]
    assert trip.choose().confirm()["state"] == "confirmed"
    assert len(world.calls("flight.search")) == 2


@pytest.mark.parametrize("code", ["UC", "HL", "HX", "UN", "NO", "ZZ", "TK"])
def test_a_ticket_whose_seat_is_not_confirmed_afterwards_is_voided(through, code):
    world = through("travelport")
    trip = world.ask().choose()
    world.arm("flight.ticket", "segment_status", code=code)
    trip.confirm()
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", ["voided"])
    assert ("changed the times" in trip.last_words) is (code == "TK")


@pytest.mark.parametrize(
    ("options", "state"), [({"seconds": 20}, "confirmed"), ({}, "rolled_back")]
)
def test_nothing_more_is_bought_until_the_airline_answers_for_a_seat(through, options, state):
    world = through("travelport")
    trip = world.ask().choose()
    world.arm("flight.hold", "segment_status", code="NN", **options)
    trip.confirm(wait=False)
    world.work()
    assert (trip["busy"], world.calls("hotel.book", "flight.ticket")) == (True, [])
    world.run()
    assert (trip["state"], verdict(trip)) == (state, [])


def test_a_ticket_without_a_seat_that_cannot_be_voided_goes_to_a_person(through):
    world = through("amadeus")
    trip = world.ask().choose()
    world.arm("flight.ticket", "segment_status")
    trip.confirm()
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("incomplete", 1, [])
    assert "has not confirmed your seats" in trip.last_words


@pytest.mark.parametrize("supplier", GDSS)
def test_a_lost_order_opens_a_case_and_is_never_sent_again(through, supplier):
    world = through(supplier)
    trip = world.ask().choose()
    world.arm("flight.hold", "lost_reply")
    trip.confirm()
    world.wait(hours=2)
    assert (trip["state"], world.calls("flight.hold")) == ("incomplete", ["flight.hold"])
    assert "being checked" in trip.last_words
    assert f"TRIP {trip.id.upper()} REF" in Case.objects.get().summary
    person.settle_lost_orders(world)
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])
    assert world.calls("flight.hold") == ["flight.hold"]


def test_the_desk_cannot_say_that_nothing_exists_while_the_order_could_still_land(through):
    world = through("travelport")
    trip = world.ask().choose()
    world.arm("flight.hold", "error")
    trip.confirm()
    manager, case = world.people["travel_manager"], Case.objects.get()
    with pytest.raises(ConflictError, match="could still land"):
        desk.act(case.pk, desk.Action.NOTHING_EXISTS, by=manager, text="Not there.")
    world.wait(minutes=6)
    person.settle_lost_orders(world)
    assert (trip["state"], world.statuses("payments")) == ("rolled_back", ["released"])


def test_a_name_that_a_gds_cannot_spell_is_refused_before_the_quote(through):
    world = through("sabre")
    User.objects.update(last_name="כהן")
    trip = world.ask()
    response = trip.post("selection", {"options": [trip.option("flight")["id"]]})
    assert (response.status_code, trip["state"]) == (409, "offered")
    assert "Latin letters" in response.data["detail"]


def test_a_queued_order_that_the_consolidator_cancels_is_rolled_back(consolidator):
    trip = order_from(consolidator).confirm()
    write = Step.objects.get(operation=Operation.TICKET).write
    record = trip.row.reservations.get(kind="flight").record
    gateway.supplier("amadeus").send(
        write.replace(operation=Operation.CANCEL_FLIGHT, target=record)
    )
    consolidator.wait(minutes=1)
    assert (trip["state"], verdict(trip)) == ("rolled_back", [])


def test_a_cancellation_whose_cost_is_not_shown_is_never_called_free(through):
    world = through("sabre", HOTEL_SUPPLIERS=["sabre_hotels"])
    trip = world.ask().choose(prepaid=True).confirm()
    rooms = world.sandbox._hotels.reservations
    with world.sandbox._store.transaction():  # As someone at a terminal would.
        rooms.update(rooms.all()[0], cancelled_at=timezone.now())
    assert reconciliation.reconcile("sabre_hotels")
    world.run()
    assert "does not show what that cost" in trip.last_words
    assert Case.objects.get().kind == "mismatch"


def test_a_token_that_expires_while_the_traveler_thinks_is_renewed(through):
    world = through("amadeus")
    trip = world.ask().choose()
    world.wait(hours=1)
    assert trip.confirm()["state"] == "confirmed"
    assert len(world.calls("supplier.sign_in")) == 2


def test_reconciliation_tells_the_traveler_and_the_desk_of_a_seat_that_was_lost(through):
    world = through("travelport")
    trip = world.ask().choose().confirm()
    world.arm("flight.look_up", "segment_status", code="HX")
    assert reconciliation.reconcile("travelport")
    world.run()
    assert "has not confirmed your seats" in trip.last_words
    assert (Case.objects.get().kind, trip["reservations"][0]["seats"]) == ("mismatch", "none")


def test_a_queued_order_is_reserved_and_not_charged_until_it_is_ticketed(consolidator, client):
    trip = order_from(consolidator).confirm()
    assert (trip["state"], trip["busy"]) == ("awaiting_ticket", False)
    assert "reserved, not yet ticketed" in trip.last_words
    assert trip.reservations == [("flight", "held"), ("hotel", "booked")]
    assert consolidator.statuses("payments") == ["authorized"]
    client.force_login(consolidator.people["traveler"])
    assert "Reserved, not yet ticketed" in client.get(trip.row.get_absolute_url()).text
    consolidator.wait(minutes=1)
    consolidator.send_mail()
    assert (trip["state"], verdict(trip)) == ("confirmed", [])
    assert [each.subject.rpartition(": ")[2] for each in mail.outbox] == [
        "reserved, not yet ticketed",
        "confirmed",
    ]


def test_a_ticket_that_never_comes_ends_in_a_rollback_after_a_day(consolidator):
    trip = order_from(consolidator)
    consolidator.arm("flight.ticket", "never_ticketed")
    trip.confirm()
    consolidator.clock.shift(timedelta(hours=23))
    consolidator.wait(minutes=30)
    assert trip["state"] == "awaiting_ticket"
    consolidator.wait(hours=1)
    assert (trip["state"], verdict(trip)) == ("rolled_back", [])
    assert "was not issued in time" in trip.last_words


def test_a_traveler_can_withdraw_an_order_that_is_not_ticketed_yet(consolidator):
    trip = order_from(consolidator).confirm().say("cancel")
    consolidator.wait(minutes=1)
    assert (trip["state"], consolidator.statuses("flights")) == ("rolled_back", ["cancelled"])
    assert verdict(trip) == []
