"""The travel desk's queue, its actions, and the reconciliation that feeds it."""

from datetime import timedelta

import pytest
from django.core import mail
from django.core.management import CommandError, call_command
from django.utils import timezone

from audit.models import Event
from bookings.models import Case, Step
from bookings.operations import reconciliation
from bookings.providers import gateway
from tests.proofs.orders import verdict
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import Operation, Status

QUEUE = "/admin/bookings/case/"


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def act(world, client):
    """Use the admin as the travel manager, and return what it answered."""
    client.force_login(world.people["travel_manager"])

    def act(action, text=""):
        url = f"{QUEUE}{Case.objects.latest('pk').pk}/change/"
        response = client.post(url, {"action": action, "text": text}, follow=True)
        world.run()
        return " ".join(str(message) for message in response.context["messages"])

    return act


@pytest.fixture
def void_refused(world):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    yield trip.confirm()
    assert verdict(trip) == []


def in_doubt(world, fault):
    """A booking whose hold got no answer, from a supplier whose list of orders is down."""
    trip = world.ask().choose()
    world.arm("flight.hold", fault)
    world.arm("flight.look_up", "error", 1000)
    trip.confirm()
    world.sandbox.clear_faults()
    assert (trip["state"], Case.objects.get().kind) == ("incomplete", "doubt")
    assert "being checked" in trip.last_words
    return trip


def cancel_by_hand(trip):
    """As someone would on the supplier's own site."""
    flight = trip.row.reservations.get(kind="flight")
    write = flight.steps.last().write
    cancel = write.replace(operation=Operation.CANCEL_FLIGHT, target=flight.record)
    gateway.supplier("duffel").send(cancel)


def test_opening_a_case_e_mails_the_desk_and_its_assignee(world, void_refused):
    world.send_mail()
    sent = {email.to[0]: email.body for email in mail.outbox}
    assert {"desk@example.com", "travel-manager@example.com", "traveler@example.com"} == set(sent)
    assert f"{QUEUE}{Case.objects.get().pk}/" in sent["desk@example.com"]


@pytest.mark.long
def test_the_queue_is_ordered_by_deadline_and_shows_what_stands(world, void_refused, act, client):
    urgent = world.quoted(role="colleague", prepaid=True)
    world.arm("flight.ticket", "short_void_window", seconds=3600)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    urgent.confirm()

    page = client.get(QUEUE).text
    later, sooner = world.sandbox.ledger()["flights"]
    assert page.index(f"{sooner['reference']} ticketed") < page.index(later["reference"])
    assert f"${sooner['amount']}" in page
    assert "flight.cancel: Refused" in page
    assert "hotel.book" in client.get(f"{QUEUE}{Case.objects.first().pk}/change/").text


def test_a_card_number_in_the_desks_note_is_not_kept(world, void_refused, act):
    act("accept", "Rebooked on card 4242 4242 4242 4242.")
    assert Case.objects.get().resolution == "Rebooked on card [removed]."


def test_retrying_the_undo_finishes_the_rollback(world, void_refused, act):
    act("retry")
    assert (void_refused["state"], void_refused["open_cases"]) == ("rolled_back", 0)
    assert "was voided" in void_refused.last_words
    event = Event.objects.get(type="case.action")
    assert event.payload["actor"] == world.people["travel_manager"].pk


def test_a_retry_that_fails_leaves_the_same_case_open(world, void_refused, act):
    world.arm("flight.cancel", "refuse")
    act("retry")
    assert (void_refused["state"], Case.objects.get().closed_at) == ("incomplete", None)


def test_checking_again_sees_what_was_done_at_the_supplier(world, void_refused, act):
    cancel_by_hand(void_refused)
    act("check_again")
    assert (void_refused["state"], world.statuses("payments")) == ("rolled_back", ["released"])


@pytest.mark.long
def test_accepting_what_is_left_charges_for_that_alone(world, void_refused, act):
    assert "Say why" in act("accept")
    act("accept", "The traveler will stay with a colleague.")
    ledger = world.sandbox.ledger()
    assert (void_refused["state"], void_refused["open_cases"]) == ("settled", 0)
    assert [(payment["status"], payment["amount"]) for payment in ledger["payments"]] == [
        ("captured", ledger["flights"][0]["amount"])
    ]
    assert "already closed" in act("retry")


@pytest.mark.long
def test_a_quote_that_builds_on_a_ticket_falls_when_the_desk_voids_it(world, void_refused, act):
    digest = void_refused.choose()["quote"]["digest"]
    act("retry")
    assert void_refused["state"] == "rolled_back"
    assert void_refused.post("confirmation", {"quote": digest}).status_code == 409
    assert void_refused.say("Make it 10 to 12 February")["state"] == "offered"


@pytest.mark.long
def test_an_order_that_never_gets_its_ticket_number_can_be_accepted(world, act, monkeypatch):
    def unticketed(outcome):
        if isinstance(outcome, Done) and getattr(outcome.value, "tickets", None):
            return Done(outcome.value.replace(status=Status.PENDING, tickets=()))
        return outcome

    call = gateway.call
    monkeypatch.setattr(gateway, "call", lambda *args, **more: unticketed(call(*args, **more)))
    trip = world.ask().choose().confirm()
    assert (trip["state"], trip.reservations[0]) == ("incomplete", ("flight", "checking"))
    assert "still unfinished" in act("nothing_exists", "I cannot find it.")
    act("accept", "The airline checks in by reference alone.")
    assert (trip["state"], world.statuses("payments")) == ("settled", ["captured"])
    assert "has not given a ticket number" in trip.last_words


@pytest.mark.long
def test_a_failed_capture_can_be_retried(world, act):
    trip = world.quoted()
    world.arm("payment.capture", "refuse")
    trip.confirm()
    act("retry")
    assert (trip["open_cases"], world.statuses("payments")) == (0, ["captured"])
    assert "card was charged" in trip.last_words


@pytest.mark.long
def test_the_suppliers_reference_lets_the_booking_carry_on(world, act):
    trip = in_doubt(world, "lost_reply")
    act("record_reference", world.sandbox.ledger()["flights"][0]["reference"])
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])


@pytest.mark.long
def test_a_wrong_reference_is_not_believed(world, act):
    other = world.quoted(role="colleague").confirm()
    trip = in_doubt(world, "error")
    for reference in ("NOSUCH", other["reservations"][0]["reference"]):
        act("record_reference", reference)
        assert (trip["state"], trip.reservations) == ("incomplete", [("flight", "checking")])


@pytest.mark.long
def test_confirming_that_nothing_exists_lets_the_rest_be_undone(world, act):
    trip = in_doubt(world, "error")
    assert "settle whether it exists" in act("accept", "Never mind.")
    act("nothing_exists", "The airline's desk has no such order.")
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("rolled_back", 0, [])


@pytest.mark.long
def test_a_doubt_that_the_supplier_resolves_later_closes_its_own_case(world):
    trip = in_doubt(world, "lost_reply")
    world.wait(hours=2)
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])


@pytest.mark.parametrize(("role", "status"), [("compliance", 403), ("traveler", 302)])
def test_only_travel_managers_act_on_cases(world, void_refused, client, role, status):
    client.force_login(world.people[role])
    response = client.post(f"{QUEUE}{Case.objects.get().pk}/change/", {"action": "retry"})
    assert response.status_code == status
    assert not Event.objects.filter(type="case.action").exists()


def test_a_bookings_state_is_read_only_in_the_admin(world, void_refused, act, client):
    url = f"/admin/bookings/booking/{void_refused.id}/change/"
    assert "$3.25" in client.get(url).text
    assert client.post(url, {"state": "confirmed"}).status_code == 403


class TestReconciliation:
    def test_records_that_agree_open_nothing(self, world):
        world.quoted().confirm()
        call_command("reconcile")
        world.run()
        assert not Case.objects.exists()

    def test_an_order_that_no_booking_made_is_reported_once(self, world):
        trip = world.quoted().confirm()
        write = Step.objects.get(operation=Operation.BOOK_HOTEL).write
        orphan = gateway.supplier("liteapi").send(write.replace(reference="made-elsewhere")).value
        call_command("reconcile")
        call_command("reconcile")
        assert (Case.objects.get().kind, Case.objects.get().record) == ("orphan", orphan)
        assert trip["open_cases"] == 0

    def test_an_authorisation_that_lands_after_the_watch_has_ended_is_released(self, world):
        trip = world.quoted()
        world.arm("payment.authorize", "late", 2, seconds=3 * 24 * 3600)
        trip.confirm()
        world.wait(days=4)
        assert world.statuses("payments") == ["captured", "authorized"]
        reconciliation.reconcile_due()
        world.run()
        assert (world.statuses("payments"), verdict(trip)) == (["captured", "released"], [])

    def test_a_confirmed_flight_that_the_airline_cancelled_reaches_both_people(self, world):
        trip = world.quoted().confirm()
        cancel_by_hand(trip)
        reconciliation.reconcile_due()
        world.run()
        assert Case.objects.get().kind == "mismatch"
        assert "was voided" in trip.last_words

    def test_it_runs_once_a_day_and_soon_again_after_a_failure(self, world):
        def runs_after(**pause):
            world.clock.move_to(timezone.now() + timedelta(**pause))
            before = len(world.calls("flight.look_up"))
            reconciliation.reconcile_due()
            return len(world.calls("flight.look_up")) > before

        world.arm("flight.look_up", "error")
        assert [runs_after(hours=hours) for hours in (0, 0.5, 0.5, 23, 1)] == [
            *(True, False, True),
            *(False, True),
        ]

    def test_the_command_fails_when_a_supplier_cannot_be_read(self, world):
        world.arm("hotel.look_up", "error")
        with pytest.raises(CommandError, match="liteapi"):
            call_command("reconcile")
