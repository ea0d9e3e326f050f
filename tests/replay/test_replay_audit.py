import json
import os
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from audit.export import export_range
from audit.log import erase, record
from bookings.decisions import decide
from bookings.quotes import terms
from bookings.shopping import verify_gate
from policy import engine
from policy.engine import Policy
from policy.models import ExchangeRate
from tests.replay.evidence import download
from tests.world import NEEDS_APPROVAL, RETURN_TRIP
from travelagent import columns
from travelagent.assistant import reading


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def save(world, tmp_path):
    def save(trip):
        path = tmp_path / "booking.json"
        path.write_text(json.dumps(download(world, trip)))
        return path

    return save


def replay(path, *arguments):
    """What it printed, and the error with which it exited."""
    out = StringIO()
    try:
        call_command("replay_audit", path, *arguments, stdout=out)
    except CommandError as error:
        return out.getvalue(), str(error)
    return out.getvalue(), None


def events(path, kind):
    return [event for event in json.loads(path.read_text())["events"] if event["type"] == kind]


def standing(path, seq):
    printed, error = replay(path, "--until", str(seq))
    assert error is None
    return json.loads(printed.partition(f"After event {seq}:\n")[2])


@pytest.mark.long
def test_every_kind_of_decision_replays_with_no_database_or_settings(world, save, tmp_path):
    path = save(world.ask().say("thanks").say("cheaper").choose().confirm())
    missing = tmp_path / "no such folder"

    done = subprocess.run(
        [Path(sys.executable).with_name("travelagent"), "replay_audit", path],
        env={"PATH": os.environ["PATH"], "DATA_DIR": str(missing)},
        capture_output=True,
        text=True,
    )

    assert (done.returncode, done.stderr) == (0, "")
    for name in ("parser 3", "verify gate", "policy gate", "gatekeeper", "price check", "saga"):
        assert name in done.stdout
    assert "Not replayed" not in done.stdout
    assert not missing.exists()


@pytest.mark.long
def test_a_changed_decision_is_shown_with_its_event(world, save, monkeypatch):
    path = save(world.ask().choose().confirm())
    read, offers, selection = reading.read, engine.judge_offers, engine.judge_selection
    changes = [
        (
            reading,
            "read",
            lambda text, *a, **k: read(text.replace("12", "13"), *a, **k),
            "node.route",
        ),
        (verify_gate, "rejected", lambda claimed, known: list(claimed), "node.verify_gate"),
        (engine, "judge_offers", lambda _, *a: offers(Policy(), *a), "node.policy_gate"),
        (engine, "judge_selection", lambda _, *a: selection(Policy(), *a), "node.gatekeeper"),
        (terms, "changes", lambda *a, **k: [terms.Change("It moved.")], "node.price_check"),
        (decide, "purchases", lambda snapshot, now: [], "write.intended"),
        (decide, "next_attempt", lambda *a: {}["crash"], "write.intended"),
    ]
    assert replay(path)[1] is None

    for module, name, changed, kind in changes:
        with monkeypatch.context() as patch:
            patch.setattr(module, name, changed)
            printed, error = replay(path)
        assert error.startswith("Verdicts that differ"), name
        assert f", event {events(path, kind)[0]['seq']}, " in printed, name


def test_verdicts_replay_at_the_exchange_rates_of_their_moment(world, save, settings):
    settings.COMPANY_CURRENCY = "EUR"
    ExchangeRate.objects.create(base="EUR", quote="USD", rate=Decimal("1.0843"))
    trip = world.ask("A hotel in Paris, 9 to 12 February")
    ExchangeRate.objects.update(rate=9)
    path = save(trip)

    [listed] = events(path, "verdicts.listed")
    assert any(verdict["rates"] for verdict in columns.unpack(listed["payload"]["verdicts"]))
    printed, error = replay(path)
    assert error is None
    assert "policy gate 1" in printed


def test_an_edited_file_is_refused_before_anything_is_replayed(world, save):
    path = save(world.ask())
    path.write_text(path.read_text().replace(RETURN_TRIP, "Somewhere else"))

    printed, error = replay(path)

    assert (printed, error[:12]) == ("", "Not verified")


def test_it_says_which_events_it_could_not_replay_and_why(world, save):
    trip = world.offered().say("My card is 4242 4242 4242 4242")
    chain = trip.row.chain
    with transaction.atomic():
        by_model = record(chain, "node.route", {"reader": {"name": "a model"}}).seq
        record(chain, "node.price_check", {"input": "of another release"})

    printed, error = replay(save(trip))

    assert error is None
    assert f'Not replayed, read by a model: 1.\n  "{chain}": {by_model}\n' in printed
    assert "kept out of the words: 1." in printed
    assert "not in a form that this release reads: 1." in printed

    erase(chain, reason="retention")
    assert "Replayed: nothing.\nNot replayed, erased: 7." in replay(save(trip))[0]


def test_until_prints_how_the_booking_stood_at_that_event(world, save):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    digest = trip["quote"]["digest"]
    path = save(trip.confirm())

    quoted = standing(path, events(path, "consent.given")[0]["seq"] - 1)
    assert (quoted["state"], quoted["quote"]["digest"]) == ("quoted", digest)
    assert (quoted["consent"], quoted["reservations"]) == (None, [])
    assert quoted["request"]["destination"]["city"] == "San Francisco"

    intents = events(path, "write.intended")
    hotel = next(event for event in intents if event["payload"]["operation"] == "hotel.book")
    sending = standing(path, hotel["seq"])
    assert (sending["state"], sending["consent"]["digest"]) == ("booking", digest)
    assert [step["operation"] for step in sending["steps_in_doubt"]] == ["hotel.book"]
    assert {reservation["status"] for reservation in sending["reservations"]} == {
        "authorized",
        "ticketed",
    }

    last = json.loads(path.read_text())["head"]["seq"]
    end = standing(path, last)
    assert (end["state"], end["steps_in_doubt"]) == ("incomplete", [])
    assert [case["kind"] for case in end["open_cases"]] == ["undo"]
    for beyond in (0, last + 1):
        assert replay(path, f"--until={beyond}")[1].endswith(f"from 1 to {last}.")


def test_a_date_range_replays_whole_but_has_no_single_event_to_stop_at(world, tmp_path):
    world.offered()
    world.ask(NEEDS_APPROVAL)
    today, path = timezone.localdate(), tmp_path / "range.jsonl"
    lines = export_range(today - timedelta(1), today, by=world.people["compliance"])
    path.write_bytes(b"".join(lines))

    assert "parser 2" in replay(path)[0]
    assert "date range" in replay(path, "--until=3")[1]


def test_a_pipe_is_refused_since_it_cannot_be_read_twice(world, save):
    with subprocess.Popen(["/bin/cat", save(world.ask())], stdout=subprocess.PIPE) as writer:
        printed, error = replay(f"/dev/fd/{writer.stdout.fileno()}")

    assert printed == ""
    assert "is not a regular file" in error
