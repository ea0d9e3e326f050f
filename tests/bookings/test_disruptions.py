"""When an airline moves or cancels a flight, the trip shows it and the traveler is told."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from bookings import worker
from bookings.models import Notice
from tests.bookings.money import amount


@pytest.fixture
def world(small_world, settings):
    printed = StringIO()
    call_command("register_webhook", stdout=printed)
    settings.DUFFEL_WEBHOOK_SECRET = printed.getvalue().strip().partition("=")[2]
    return small_world


def post(body, headers):
    return Client(enforce_csrf_checks=True).post(
        "/webhooks/duffel/", body, "application/json", headers=headers
    )


def deliver(world):
    statuses = [post(hook.body, hook.headers).status_code for hook in world.sandbox.take_webhooks()]
    world.run()
    return statuses


def departure(trip):
    return trip.part("flight")["details"]["slices"][0]["segments"][0]["departs_at"]


def test_a_schedule_change_updates_the_trip_and_flags_the_night_once(world):
    trip = world.booked()
    before, reads = departure(trip), []
    world.sandbox.disrupt(trip.part("flight")["reference"], minutes=24 * 60, times=3)
    (first, *again) = world.sandbox.take_webhooks()
    for webhook in (first, *again):
        assert post(webhook.body, webhook.headers).status_code == 200
        world.run()
        reads.append(len(world.calls("flight.look_up")))
    assert len(again) == 2
    assert reads == [reads[0]] * 3
    assert departure(trip) == before.replace("02-09", "02-10")
    assert "The airline has changed the schedule." in trip.last_words
    assert "no longer fit the flights, which call for Wed 10 Feb to Fri 12 Feb" in trip.last_words
    assert Notice.objects.filter(subject__contains="times have changed").count() == 1
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)


@pytest.mark.long
def test_an_event_that_arrives_during_the_read_for_another_gets_a_read_of_its_own(world):
    trip = world.booked()
    reference = trip.part("flight")["reference"]

    def disrupt(**what):
        world.sandbox.disrupt(reference, **what)
        (event,) = world.sandbox.take_webhooks()
        post(event.body, event.headers)

    disrupt(minutes=20)
    held = worker.claim(trip.row.pk)
    answer = held.job.call()
    disrupt(cancelled=True)
    while held := worker.record(held, answer):
        answer = held.job.call()
    world.run()
    assert trip["open_cases"] == 1


def test_an_event_is_not_dropped_because_its_read_was_refused(world):
    trip = world.booked()
    world.sandbox.disrupt(trip.part("flight")["reference"], minutes=20)
    world.arm("flight.look_up", "refuse")
    deliver(world)
    world.wait(hours=2)
    assert "The airline has changed the schedule." in trip.last_words


def test_a_ticket_that_would_not_cancel_is_still_watched(world):
    trip = world.booked(room=None)
    world.arm("flight.cancel", "refuse")
    trip.cancel()
    world.sandbox.disrupt(trip.part("flight")["reference"], cancelled=True, silent=True)
    world.wait(days=2)
    assert trip.part("flight")["seats"] == "none"


def test_polling_finds_what_no_webhook_told_and_a_small_move_flags_no_night(world):
    trip = world.booked()
    said = len(trip["messages"])
    world.wait(days=2)
    assert len(trip["messages"]) == said
    world.sandbox.disrupt(trip.part("flight")["reference"], minutes=20, silent=True)
    world.wait(days=1)
    assert "The airline has changed the schedule." in trip.last_words
    assert "no longer fit" not in trip.last_words


@pytest.mark.long
def test_a_cancelled_flight_gets_a_person_and_can_be_given_up_for_a_full_refund(world):
    trip = world.booked("unvoidable")
    world.sandbox.disrupt(trip.part("flight")["reference"], cancelled=True)
    assert deliver(world) == [200]
    assert "The airline has cancelled a flight" in trip.last_words
    assert (trip.part("flight")["seats"], trip["open_cases"]) == ("none", 1)
    assert amount(trip.quote_cancellation()["penalty"]) == 0
    assert (trip.cancel()["state"], trip["open_cases"]) == ("cancelled", 0)


def test_an_event_that_is_forged_stale_or_huge_changes_nothing(world, settings):
    trip = world.booked(room=None)
    before = departure(trip)
    world.sandbox.disrupt(trip.part("flight")["reference"], minutes=90)
    (event,) = world.sandbox.take_webhooks()
    assert post(event.body + b" ", event.headers).json()["code"] == "bad_signature"
    assert post(event.body, {}).status_code == 403
    assert post(b" " * 3_000_000, event.headers).status_code == 413
    world.clock.shift(600)
    assert post(event.body, event.headers).json()["code"] == "stale_signature"
    world.run()
    assert departure(trip) == before
