"""The database goes back to a backup, and the suppliers do not."""

from contextlib import contextmanager
from io import StringIO

import pytest
from django.core import mail
from django.core.management import CommandError, call_command
from django.db import transaction

from bookings import tasks, worker
from bookings.models import Booking, Case
from bookings.operations import hold
from bookings.services import desk
from tests.world import NEEDS_APPROVAL, open_world

PURCHASES = ("payment.authorize", "flight.hold", "hotel.book", "flight.ticket", "flight.change")
WRITES = (*PURCHASES, "payment.capture", "payment.refund", "flight.cancel", "hotel.cancel")
WHOLE = [("flight", "ticketed"), ("hotel", "booked")]


@contextmanager
def lost(world):
    """What happens in here is after the backup. On leaving, the backup has just been restored."""
    with transaction.atomic():
        yield
        world.send_mail()
        transaction.set_rollback(True)
    hold.place()
    world.sent_before, world.mailed_before = world.calls(*WRITES), len(mail.outbox)


def reconcile(world, *options):
    """Returns what was then sent to suppliers, and the subjects of what travelers were sent."""
    call_command("reconcile", *options, stdout=StringIO())
    world.wait(hours=2)
    world.send_mail()
    assert not world.worker_raised
    traveler = world.people["traveler"].email
    mailed = [
        email.subject for email in mail.outbox[world.mailed_before :] if email.to == [traveler]
    ]
    sent = world.calls(*WRITES)[len(world.sent_before) :]
    return sent, [subject.partition(": ")[2] for subject in mailed]


def work_until(world, trip, operation):
    """The worker is lost just after that call."""
    held = worker.claim(trip.row.pk)
    while True:
        result = held.job.call()
        if world.calls(operation):
            return
        held = worker.record(held, result)


def parts(trip):
    return [reservation for reservation in trip.reservations if reservation[0] != "payment"]


@pytest.fixture
def quoted(small_world):
    return small_world.ask().choose()


@pytest.mark.long
def test_a_trip_bought_after_the_backup_is_found_and_neither_bought_nor_mailed_again(
    small_world, quoted
):
    quoted.confirm(wait=False)
    with lost(small_world):
        small_world.run()
        confirmed = quoted.read()
    assert (quoted["state"], len(mail.outbox)) == ("booking", 1)

    calls = small_world.sandbox.ledger()["calls"]
    for task in (
        tasks.sweep,
        tasks.reconcile,
        tasks.deliver_mail,
        lambda: tasks.advance(quoted.id),
    ):
        task()
    assert small_world.sandbox.ledger()["calls"] == calls

    assert reconcile(small_world) == ([], [])
    assert (quoted["state"], quoted["open_cases"], hold.is_on()) == ("confirmed", 0, False)
    assert quoted["reservations"] == confirmed["reservations"]
    assert quoted.cancel()["state"] == "cancelled"


@pytest.mark.parametrize(
    ("last", "sent", "state"),
    [
        (None, [], "rolled_back"),
        ("flight.hold", ["flight.cancel"], "rolled_back"),
        ("flight.ticket", ["payment.capture"], "confirmed"),
    ],
)
def test_a_purchase_cut_short_buys_nothing_more_and_its_end_is_mailed(
    small_world, quoted, last, sent, state
):
    quoted.confirm(wait=False)
    with lost(small_world):
        if last:
            work_until(small_world, quoted, last)

    assert reconcile(small_world) == (sent, [quoted.row.get_state_display().lower()])
    assert (quoted["state"], quoted["open_cases"]) == (state, 0)
    assert "authorized" not in small_world.statuses("payments")


@pytest.mark.long
def test_a_ticket_that_the_traveler_chose_to_keep_is_left_to_a_person(small_world, quoted):
    quoted.confirm(wait=False)
    with lost(small_world):
        small_world.run()
        quoted.cancel(quoted.part("hotel"))

    assert reconcile(small_world) == ([], ["with the travel desk"])
    case = Case.objects.get(closed_at=None)
    desk.act(case.pk, desk.Action.ACCEPT, by=small_world.people["travel_manager"], text="Flying")
    small_world.run()
    assert (quoted["state"], small_world.statuses("flights")) == ("settled", ["ticketed"])


@pytest.mark.long
def test_orders_it_never_heard_of_become_cases_and_cannot_be_confirmed_again(small_world, quoted):
    digest = quoted["quote"]["digest"]
    with lost(small_world):
        quoted.confirm()
        small_world.ask("Flight from ORD to BOS, 9 to 12 March").choose().confirm()

    assert reconcile(small_world) == ([], ["the travel desk is checking your booking"])
    ledger = small_world.sandbox.ledger()
    held = [record for section in ("flights", "hotels", "payments") for record in ledger[section]]
    assert sorted((case.kind, case.record.reference) for case in Case.objects.all()) == sorted(
        ("orphan", record["reference"]) for record in held
    )
    assert (Booking.objects.count(), quoted["open_cases"], len(held)) == (1, 3, 5)
    assert ledger["flights"][0]["reference"] in quoted.last_words
    assert quoted.post("confirmation", {"quote": digest}).status_code == 409


def test_a_request_that_may_have_been_rejected_is_withdrawn_and_not_mailed_again(small_world):
    trip = small_world.ask(NEEDS_APPROVAL)
    trip.select(trip.option("flight", policy="needs_approval"), reason="A client.").confirm()
    with lost(small_world):
        trip.decide("reject")

    assert reconcile(small_world) == ([], ["please confirm again"])
    assert trip["state"] == "offered"
    assert sum(email.to == [small_world.people["approver"].email] for email in mail.outbox) == 1


def test_a_cancellation_made_after_the_backup_is_not_refunded_again(small_world):
    trip = small_world.book()
    trip.cancel(trip.part("hotel"), wait=False)
    with lost(small_world):
        small_world.run()
    assert small_world.calls("payment.refund")

    assert reconcile(small_world) == ([], [])
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)


@pytest.mark.long
def test_a_ticket_changed_after_the_backup_is_not_changed_again(small_world):
    trip = small_world.book(room=None)
    trip.quote_change("flight", return_date="2027-02-13").confirm(wait=False)
    with lost(small_world):
        small_world.run()
        changed = trip["reservations"]
    assert small_world.calls("flight.change")

    assert reconcile(small_world) == ([], [])
    assert (trip["state"], trip["open_cases"], trip["reservations"]) == ("confirmed", 0, changed)


def test_a_gds_cannot_be_searched_so_a_person_finds_the_order(db):
    with open_world(compact=True, FLIGHT_SUPPLIERS=["sabre"]) as world:
        trip = world.ask().choose().confirm(wait=False)
        with lost(world):
            world.run()

        assert reconcile(world) == ([], ["with the travel desk"])
        locator = world.sandbox.ledger()["flights"][0]["reference"]
        manager = world.people["travel_manager"]
        desk.act(Case.objects.get().pk, desk.Action.RECORD_REFERENCE, by=manager, text=locator)
        world.run()
        assert (trip["state"], parts(trip)) == ("confirmed", WHOLE)
        assert world.calls(*WRITES) == world.sent_before


def test_work_stays_held_while_a_supplier_is_down_unless_it_is_done_without(small_world, quoted):
    quoted.confirm(wait=False)
    with lost(small_world):
        small_world.run()
    small_world.arm("hotel.look_up", "error")

    with pytest.raises(CommandError, match="--without liteapi"):
        call_command("reconcile")
    assert (hold.is_on(), parts(quoted)) == (True, [])

    assert reconcile(small_world, "--without=liteapi") == ([], ["with the travel desk"])
    desk.act(
        Case.objects.get().pk, desk.Action.CHECK_AGAIN, by=small_world.people["travel_manager"]
    )
    small_world.run()
    assert (quoted["state"], parts(quoted)) == ("confirmed", WHOLE)
