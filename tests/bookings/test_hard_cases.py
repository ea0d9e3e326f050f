"""Failures that need unlucky timing."""

from datetime import timedelta

import pytest
from django.db import OperationalError

from bookings import worker
from bookings.conversation import cancel
from bookings.core import timing
from bookings.engine import unit_of_work
from bookings.models import Booking, Case
from bookings.saga import runner
from tests.proofs.orders import verdict
from travelagent.suppliers.protocols import Operation


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def trip(world):
    quoted = world.quoted(prepaid=True)
    yield quoted
    assert verdict(quoted) == []


def work_until(trip, operation):
    """Play a worker up to the moment when it has claimed that write, and not yet sent it."""
    held = worker.claim(trip.confirm(wait=False).row.pk)
    while not trip.row.reservations.filter(steps__operation=operation).exists():
        held = worker.record(held, held.job.call())
    return held


def test_when_the_void_window_closes_during_a_rollback_no_penalty_is_paid_unasked(world, trip):
    world.arm("flight.ticket", "short_void_window", seconds=30)
    world.arm("hotel.book", "refuse")
    work_until(trip, Operation.CANCEL_FLIGHT)  # The worker dies, and its lease outlasts the window.
    world.run()
    assert (trip["state"], world.statuses("flights")) == ("incomplete", ["ticketed"])


def test_retries_of_a_void_are_squeezed_into_its_window(world, trip):
    world.arm("flight.ticket", "short_void_window", seconds=20)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "unreachable", 4)
    assert trip.confirm()["state"] == "rolled_back"


def test_a_void_that_an_outage_stopped_is_finished_without_a_person(world, trip):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "unreachable", 13)
    assert (trip.confirm()["state"], trip["open_cases"]) == ("incomplete", 1)
    world.wait(hours=3)
    assert (trip["state"], trip["open_cases"]) == ("rolled_back", 0)


@pytest.mark.long
def test_a_stop_while_the_desk_has_a_doubt_is_honoured_once_it_is_resolved(world, trip):
    world.arm("flight.hold", "lost_reply")
    world.arm("flight.look_up", "error", 1000)
    trip.confirm().say("stop")
    world.sandbox.clear_faults()
    world.wait(hours=2)
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", ["cancelled"])


def test_closing_a_trip_does_not_stop_a_late_hold_from_being_released(world, trip):
    world.arm("flight.hold", "late", seconds=1200)
    world.arm("flight.cancel", "unreachable", 3)
    trip.confirm().choose()
    world.clock.shift(3600)
    world.work()
    trip.say("cancel")
    assert (trip["state"], world.statuses("flights")) == ("closed", ["cancelled"])


def test_a_message_that_cannot_be_handled_is_set_aside(world, trip, monkeypatch):
    monkeypatch.setattr(cancel, "cancel", lambda booking: 1 / 0)
    trip.say("cancel")
    assert "kept me from acting on your message" in trip.last_words
    assert trip.confirm()["state"] == "confirmed"


def test_a_room_is_kept_while_its_ticket_cannot_be_voided(world):
    trip = world.quoted()
    held = work_until(trip, Operation.TICKET)
    trip.say("stop", wait=False)
    world.arm("flight.cancel", "refuse")
    worker.record(held, held.job.call())
    world.run()
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "booked")]
    assert (trip["state"], verdict(trip)) == ("incomplete", [])


def test_a_hold_that_lands_after_we_gave_up_is_found_and_released(world, trip):
    world.arm("flight.hold", "late", seconds=1200)
    assert trip.confirm()["state"] == "rolled_back"
    assert "If one turns up late" in trip.last_words

    world.wait(hours=1)
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", ["cancelled"])
    assert "were released" in trip.last_words


@pytest.mark.long
def test_one_that_lands_beside_the_trip_that_replaced_it_is_released_alone(world, trip):
    world.arm("flight.hold", "late", seconds=1200)
    trip.confirm().choose().confirm()
    world.wait(hours=1)
    assert (trip["state"], world.statuses("flights")) == ("confirmed", ["ticketed", "cancelled"])


def test_a_second_authorisation_that_lands_late_is_released(world, trip):
    world.arm("payment.authorize", "late", 2, seconds=1200)
    trip.confirm()
    world.wait(hours=1)
    assert (trip["state"], world.statuses("payments")) == ("confirmed", ["captured", "released"])


def test_a_stop_during_a_call_waits_for_its_answer_and_then_undoes_it(world, trip):
    held = work_until(trip, Operation.TICKET)
    trip.say("stop", wait=False)
    world.work()
    assert world.calls("flight.cancel") == []

    worker.record(held, held.job.call())
    world.run()
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", ["voided"])
    assert "You asked me to stop" in trip.last_words


def test_a_stop_after_a_prepaid_room_has_gone_out_finishes_the_trip(world, trip):
    held = work_until(trip, Operation.BOOK_HOTEL)
    trip.say("stop", wait=False)
    worker.record(held, held.job.call())
    world.run()
    assert trip["state"] == "confirmed"
    assert "too late to stop" in trip["messages"][-2]["text"]


def test_a_second_worker_leaves_a_leased_booking_alone(world, trip):
    held = work_until(trip, Operation.HOLD)
    assert worker.claim(held.booking.pk) is None
    worker.record(held, held.job.call())
    world.run()
    assert world.calls("flight.hold") == ["flight.hold"]


def test_a_worker_that_stalls_before_sending_sends_nothing(world, trip):
    held = work_until(trip, Operation.HOLD)
    world.run()
    worker.record(held, held.job.call())
    world.run()
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", [])


def test_a_stalled_workers_old_answer_does_not_turn_the_record_back(world, trip):
    held = work_until(trip, Operation.HOLD)
    answer = held.job.call()
    world.run()
    worker.record(held, answer)
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "booked")]


def test_a_stalled_worker_that_holds_the_only_answer_is_heard(world, trip):
    held = work_until(trip, Operation.HOLD)
    answer = held.job.call()
    world.arm("flight.look_up", "error", 1000)
    world.run()
    assert (trip["state"], trip.reservations) == ("incomplete", [("flight", "checking")])

    world.sandbox.clear_faults()
    claim = worker.record(held, answer)
    while claim:
        claim = worker.record(claim, claim.job.call())
    world.run()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)


def test_an_answer_is_kept_while_the_database_restarts(world, trip, monkeypatch):
    failures = iter([False, False, False, False, True, True])

    def fail_sometimes(**signal):
        if next(failures, False):
            raise OperationalError("the database system is shutting down")

    trip.confirm(wait=False)
    unit_of_work.before_commit.connect(fail_sometimes)
    monkeypatch.setattr(worker, "RECORD_PAUSES", (0, 0, 0, 0))
    monkeypatch.setattr(worker.connection, "close", lambda: None)
    world.work()
    unit_of_work.before_commit.disconnect(fail_sometimes)
    assert (trip["state"], next(failures, "used up")) == ("confirmed", "used up")


def test_a_card_that_needs_authentication_books_nothing_and_alerts_the_desk(world, trip):
    world.arm("payment.authorize", "authentication_required")
    trip.confirm()
    assert (trip["state"], world.statuses("flights")) == ("rolled_back", [])
    assert "authenticate the company card" in trip.last_words
    assert Case.objects.get().kind == "account"


def test_a_bug_that_stalls_a_booking_reaches_a_person_and_heals_once_fixed(
    world, trip, monkeypatch
):
    trip.confirm(wait=False)
    with monkeypatch.context() as patch:
        patch.setattr(runner, "next_step", lambda booking: 1 / 0)
        world.run()
    assert Case.objects.get(closed_at=None).kind == "stalled"
    assert "has been asked to take this up" in trip.last_words

    world.wait(minutes=5)
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)


def test_a_bug_in_the_next_step_does_not_lose_the_answer_to_this_one(world, trip, monkeypatch):
    held = work_until(trip, Operation.TICKET)
    with monkeypatch.context() as patch:
        patch.setattr(worker, "claim", lambda *_: held)
        patch.setattr(runner, "next_step", lambda booking: 1 / 0)
        worker.advance(held.booking.pk)
    assert trip.reservations == [("flight", "ticketed")]
    world.run()


def test_a_booking_at_rest_is_never_woken_again(world, trip):
    world.arm("flight.hold", "error")
    trip.confirm()
    world.wait(days=2)
    assert Booking.objects.get().next_run_at is None


def test_a_lease_outlasts_the_longest_call(settings):
    for seconds in (1, 3, 130):
        settings.SUPPLIER_TIMEOUT = timedelta(seconds=seconds)
        assert settings.SUPPLIER_TIMEOUT < timing.lease() <= timing.landing_window()
