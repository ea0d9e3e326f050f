"""A worker reads a booking once, and never acts on a copy that someone else has overtaken."""

from contextvars import Context

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bookings import worker
from bookings.engine import unit_of_work
from tests.proofs.orders import verdict

QUERY_BUDGET = 50


@pytest.fixture
def trip(small_world):
    return small_world.ask().choose().confirm(wait=False)


def finish(claim):
    while claim:
        claim = worker.record(claim, claim.job.call())


def test_confirmation_to_confirmed_stays_within_its_budget_of_queries(trip):
    booking_id = trip.row.pk
    with CaptureQueriesContext(connection) as captured:
        Context().run(worker.advance, booking_id)  # As a worker that has not seen it before.
    # Outside a test, these are BEGIN and COMMIT.
    queries = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert (trip["state"], verdict(trip)) == ("confirmed", [])
    assert len(queries) <= QUERY_BUDGET, "\n".join(query[:120] for query in queries)


def test_a_stop_that_arrives_during_a_call_is_seen_when_the_call_is_recorded(trip):
    claim = worker.claim(trip.row.pk)
    while not trip.world.statuses("payments"):
        claim = worker.record(claim, claim.job.call())
    result = claim.job.call()
    trip.say("stop", wait=False)

    finish(worker.record(claim, result))

    assert (trip["state"], trip.world.calls("flight.ticket")) == ("rolled_back", [])


def test_a_turn_that_was_rolled_back_is_applied_again_to_what_is_stored(trip):
    def fail(**signal):
        raise RuntimeError

    claim = worker.claim(trip.row.pk)
    while claim:
        result = claim.job.call()
        unit_of_work.before_commit.connect(fail)
        with pytest.raises(RuntimeError):
            worker.record(claim, result)
        unit_of_work.before_commit.disconnect(fail)
        claim = worker.record(claim, result)

    assert (trip["state"], verdict(trip)) == ("confirmed", [])


def test_a_result_that_is_delivered_twice_claims_one_job(trip):
    claim = worker.claim(trip.row.pk)
    while claim:
        result = claim.job.call()
        following = worker.record(claim, result)
        assert worker.record(claim, result) is None
        claim = following

    assert (trip["state"], verdict(trip)) == ("confirmed", [])


def test_any_query_in_a_unit_of_work_gives_the_objects_that_it_will_write(trip):
    with unit_of_work.locked(trip.id) as booking:
        booking.reservations.get(kind="hotel").reread = "changed"
        assert [part.reread for part in booking.trip_parts()] == ["", "changed"]
    assert trip.row.reservations.get(kind="hotel").reread == "changed"
