"""Each worker keeps to its queue, and to its shift."""

from contextlib import contextmanager
from unittest import mock

import pytest
from django.conf import settings

from bookings import worker
from bookings.engine import sweeper
from bookings.engine.queues import Queue, WorkerScope
from travelagent.celery import app


@pytest.fixture
def messages(django_capture_on_commit_callbacks):
    """The queues that were asked to advance a booking."""

    @contextmanager
    def captured():
        queues = []

        def send_task(task, args, *, queue, **options):
            if task == "bookings.tasks.advance":
                queues.append(queue)

        sending = mock.patch.object(app, "send_task", send_task)
        with sending, django_capture_on_commit_callbacks(execute=True):
            yield queues

    return captured


def test_a_booking_passes_between_the_queues_and_neither_does_the_others_work(
    small_world, messages
):
    def serve(queue):
        """What that worker sent to suppliers, and whom it woke."""
        before = len(small_world.sandbox.ledger()["calls"])
        with messages() as woken:
            worker.advance(trip.row.pk, WorkerScope(queue))
        return len(small_world.sandbox.ledger()["calls"]) > before, woken

    assert set(Queue) == set(settings.QUEUE_THREADS)
    with messages() as woken:
        trip = small_world.ask(wait=False)
    assert woken == ["conversation"]
    assert serve(Queue.SAGA) == (False, ["conversation"])
    assert serve(Queue.CONVERSATION) == (True, [])

    small_world.arm("hotel.book", "refuse")
    trip.choose()
    with messages() as woken:
        trip.confirm(wait=False)
        sweeper.sweep()
    assert woken == ["saga", "saga"]
    assert serve(Queue.CONVERSATION) == (False, ["saga"])
    assert serve(Queue.SAGA) == (True, [])
    assert trip["state"] == "rolled_back"

    trip.say("Chicago to Boston, 9 to 12 February", wait=False)
    assert serve(Queue.SAGA) == (False, ["conversation"])
    assert (trip["state"], trip["busy"]) == ("searching", True)


def test_the_search_for_a_change_is_not_the_sagas(small_world, messages):
    trip = small_world.book()
    change = {"reservation": trip.part("hotel")["id"], "check_in": "2027-02-09"}
    with messages() as woken:
        trip.do("change", change | {"check_out": "2027-02-13"}, wait=False)
    assert woken == ["conversation"]
