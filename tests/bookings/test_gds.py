"""Booking through a GDS: seats that a locator does not prove, lost orders and queued tickets."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest
from django.core import mail
from django.utils import timezone

from bookings.core.errors import ConflictError
from bookings.models import Case, Step
from bookings.operations import reconciliation
from bookings.providers import gateway, registry
from bookings.services import desk
from tests.proofs import person
from tests.proofs.orders import verdict
from tests.world import open_world
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Operation

pytestmark = pytest.mark.slow

GDSS = ["sabre", "amadeus", "travelport"]
VOIDING = ["sabre", "travelport"]
IN_BERLIN = replace(
    registry.SANDBOX_AGENCY, country="DE", region="", zone=ZoneInfo("Europe/Berlin")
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


def change_at_a_terminal(world, locator, **changes):
    pnrs = world.sandbox._gds.pnrs
    with world.sandbox._store.transaction():
        pnrs.update(pnrs.get(locator), **changes)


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
    monkeypatch.setattr(registry, "SANDBOX_AGENCY", IN_BERLIN)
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
    assert (lost["name"], lost["price"]) not in [
        (option["name"], option["price"]) for option in trip["options"]
    ]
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
    offered_again = any(
        option.picked for option in trip.row.shown_options() if option.offer.kind == "flight"
    )
    assert offered_again is (code == "TK")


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


def test_seats_that_were_refused_at_ticketing_are_not_said_to_be_held(through):
    world = through("sabre")
    trip = world.ask().choose()
    world.arm("flight.look_up", "segment_status")
    world.arm("flight.look_up", "expired_token", 100)
    trip.confirm()
    assert (trip["state"], world.statuses("flights")) == ("incomplete", ["held"])
    assert "has not confirmed your seats" in trip.last_words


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
    assert "you will be told" not in trip.last_words


def test_the_desk_cannot_attach_a_pnr_that_lacks_our_remark(through):
    world = through("sabre")
    theirs = world.ask(role="colleague").choose().confirm()["reservations"][0]["reference"]
    change_at_a_terminal(world, theirs, remarks=())
    trip = world.ask().choose()
    world.arm("flight.hold", "error")
    trip.confirm()
    manager = world.people["travel_manager"]
    desk.act(Case.objects.get().pk, desk.Action.RECORD_REFERENCE, by=manager, text=theirs)
    world.run()
    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)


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


def test_the_way_home_is_still_checked_after_an_accepted_change_to_the_times(through):
    world = through("travelport")
    trip = world.ask().choose().confirm()
    manager = world.people["travel_manager"]
    for code, days in (("TK", 1), ("HX", 28)):
        world.wait(days=days)
        world.arm("flight.look_up", "segment_status", code=code)
        assert reconciliation.reconcile("travelport")
        world.run()
        case = Case.objects.get(closed_at=None)
        assert f"(segments HK, {code})" in case.summary
        desk.act(case.pk, desk.Action.ACCEPT, by=manager, text="Agreed with the traveler.")
    assert trip.row.request.depart_date < timezone.now().date()


@pytest.mark.parametrize("supplier", GDSS)
def test_a_ticketed_pnr_that_the_gds_no_longer_has_opens_a_case(through, supplier):
    world = through(supplier)
    trip = world.ask().choose().confirm()
    change_at_a_terminal(world, trip["reservations"][0]["reference"], system="another")
    assert reconciliation.reconcile(supplier)
    world.run()
    assert Case.objects.get().kind == "mismatch"
    assert "has not confirmed your seats" in trip.last_words


def test_a_room_that_the_hotel_cancels_in_a_gds_opens_a_case(through):
    hotel_cancels = []

    def wrap(transport):
        def answer(request):
            reply = transport.handle_request(request)
            edited = reply.content.replace(b'"hotelStatusCode":"HK"', b'"hotelStatusCode":"HX"')
            return httpx.Response(reply.status_code, content=edited) if hotel_cancels else reply

        return httpx.MockTransport(answer)

    world = through("sabre", HOTEL_SUPPLIERS=["sabre_hotels"], wrap=wrap)
    trip = world.ask().choose().confirm()
    hotel_cancels.append(True)
    assert reconciliation.reconcile("sabre_hotels")
    world.run()
    assert Case.objects.get().kind == "mismatch"
    assert "The hotel has not confirmed your room" in trip.last_words


def test_reads_that_fail_are_not_taken_for_the_airlines_answer(through):
    world = through("sabre")
    trip = world.ask().choose()
    world.arm("flight.hold", "segment_status", code="NN", seconds=20)
    world.arm("flight.look_up", "error", 11)
    assert trip.confirm()["state"] == "confirmed"


def test_a_ticket_is_not_awaited_past_the_rooms_free_cancellation(consolidator):
    consolidator.wait(hours=20)
    trip = consolidator.ask("ORD to SFO, 14 to 16 January, with a hotel")
    rooms = [option for option in trip.row.shown_options() if option.offer.kind == "hotel"]
    soonest = min(
        (room for room in rooms if room.offer.free_until),
        key=lambda option: option.offer.free_until,
    )
    trip.select(trip.option("flight"), {"id": str(soonest.pk)})
    consolidator.arm("flight.ticket", "never_ticketed")
    room = trip.confirm().row.reservations.get(kind="hotel")
    assert room.record.free_until < timezone.now() + timedelta(hours=24)
    consolidator.wait(hours=25)
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("rolled_back", 0, [])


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
    assert [email.subject.rpartition(": ")[2] for email in mail.outbox] == [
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
