"""Probes, metrics and logs."""

import io
import json
import logging
from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from bookings import tasks, worker
from bookings.engine import sweeper
from bookings.operations import hold
from bookings.services import book
from travelagent.logs import JsonFormatter

OVERDUE = "travelagent_oldest_overdue_booking_seconds"


@pytest.fixture
def log(caplog):
    """What the server would have written."""
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(JsonFormatter())
    for name in ("bookings", "travelagent"):
        caplog.set_level(logging.DEBUG, name)
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


def test_health_needs_no_database_no_https_and_no_known_host(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "192.0.2.7:8000"}).status_code == 200


def test_readiness_says_what_is_wrong_with_the_database(db, client):
    def readiness():
        response = client.get("/readyz")
        return response.status_code, response.json()["database"]

    assert readiness() == (200, "ok")
    MigrationRecorder.Migration.objects.filter(app="bookings").delete()
    assert readiness() == (503, "not_migrated")
    hold.place()
    assert readiness() == (503, "awaiting_reconciliation")
    with mock.patch.object(hold, "is_on", side_effect=OperationalError):
        assert readiness() == (503, "unreachable")


def test_without_redis_it_is_ready_and_measured_and_says_so(db, client, scrape, break_redis):
    break_redis()
    assert client.get("/readyz").json() == {"ready": True, "database": "ok", "redis": "unreachable"}
    assert scrape(OVERDUE) == 0


def test_metrics_are_behind_their_token(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "a token that is long enough to be accepted"
    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401


def test_a_booking_is_overdue_for_as_long_as_no_worker_comes_however_often_it_is_woken(
    small_world, scrape
):
    trip = small_world.ask(wait=False)
    for _ in range(3):
        small_world.clock.shift(timedelta(seconds=20))
        sweeper.sweep()
    assert scrape(OVERDUE) == 60

    tasks.advance(trip.id)
    assert scrape(OVERDUE) == 0


def test_metrics_count_doubts_cases_and_calls(small_world, scrape):
    trip = small_world.ask().choose(prepaid=True)
    small_world.arm("hotel.book", "refuse")
    small_world.arm("flight.cancel", "refuse")
    trip.confirm(wait=False)
    held = worker.claim(trip.row.pk)
    while not scrape("travelagent_steps_in_doubt"):
        held = worker.record(held, held.job.call())
    small_world.clock.shift(timedelta(seconds=7))
    assert scrape("travelagent_oldest_step_in_doubt_seconds") == 7

    while held:
        held = worker.record(held, held.job.call())
    small_world.run()

    assert scrape("travelagent_steps_in_doubt") == 0
    assert scrape("travelagent_open_cases", kind="undo") == trip["open_cases"] == 1
    assert scrape("travelagent_overdue_cases") == 0
    small_world.clock.shift(timedelta(days=2))
    assert scrape("travelagent_overdue_cases") == 1
    refusals = {"supplier": "liteapi", "outcome": "refused"}
    assert scrape("travelagent_supplier_call_seconds_count", **refusals) == 1
    assert scrape("travelagent_supplier_call_seconds_bucket", le="130.0", **refusals) == 1
    assert scrape("travelagent_supplier_call_seconds_sum", **refusals) > 0


def test_logs_name_the_booking_and_nobody_even_when_an_exception_does(small_world, log):
    person = small_world.people["traveler"]
    trip = small_world.ask("Chicago to San Francisco, 9 to 12 February. Zebulon is hosting")
    trip.choose().confirm(wait=False)
    tasks.advance(trip.id)
    assert trip["state"] == "confirmed"

    private = [person.email, person.last_name, person.phone, str(person.born_on), "Zebulon"]
    error = ValueError(" ".join(private))
    error.__cause__ = KeyError(person.email)
    with mock.patch.object(worker, "claim", side_effect=error):
        tasks.advance(trip.id)
    with mock.patch.object(sweeper, "sweep", side_effect=error):
        tasks.sweep.apply()
    browser = Client(raise_request_exception=False)
    browser.force_login(person)
    browser.get(f"/no-such-page/{person.email}/")
    with mock.patch.object(book, "send_message", side_effect=error):
        url = f"/api/v1/bookings/{trip.id}/messages/?from={person.email}"
        response = browser.post(url, {"message": "Zebulon"}, content_type="application/json")
    assert response.status_code == 500

    assert [text for text in [*private, "Francisco"] if text in log.getvalue()] == []
    lines = [json.loads(line) for line in log.getvalue().splitlines()]
    failures = {line["logger"]: line for line in lines if "exceptions" in line}
    assert failures.keys() == {"bookings.worker", "celery.app.trace", "django.request"}
    for failure in (failures["bookings.worker"], failures["django.request"]):
        assert failure["booking"] == trip.id
        assert [cause["type"] for cause in failure["exceptions"]] == ["ValueError", "KeyError"]
    assert "bookings.worker:" in failures["bookings.worker"]["exceptions"][0]["frames"][0]
    assert {line["booking"] for line in lines if line.get("supplier") == "stripe"} == {trip.id}
    assert "booking" not in failures["celery.app.trace"]
