"""Whatever a release saved, this version opens whole. `make release-fixtures` adds a release."""

import json
import subprocess
import sys
from copy import deepcopy
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from tests.releases import __main__ as command
from tests.releases import saved
from tests.releases.comparing import broken_promises, fewer_rows, lost_values

FIRST = saved.HERE / "0.1.0"
BOOKINGS = "/api/v1/bookings/"
each_release = pytest.mark.parametrize(
    "release", saved.releases(), ids=lambda release: release.name
)


def replay(export, release):
    key, printed = saved.public_key(saved.read(release / saved.KEYS)), StringIO()
    call_command("replay_audit", export, "--public-key", key, stdout=printed)
    return printed.getvalue()


@each_release
def test_its_database_migrates_with_every_row_trip_document_and_chain(release):
    opening = [sys.executable, "-m", "tests.releases", "--open", release.name]
    opened = subprocess.run(opening, cwd=saved.HERE.parent.parent, capture_output=True, text=True)
    assert opened.returncode == 0, opened.stderr
    then, now = saved.read(release / saved.HOLDINGS), json.loads(opened.stdout)

    assert all(then.values())
    for booking in then["bookings"].values():
        request = booking["request"]
        for name in request.keys() & {"airline", "hotel_name"}:  # Now lists.
            request[f"{name}s"] = [value] if (value := request.pop(name)) else []
    assert list(fewer_rows(then.pop("rows"), now["rows"])) == []
    assert list(lost_values(then, now)) == []


@each_release
def test_its_export_verifies_and_replays(release):
    printed = replay(release / saved.EXPORT, release)
    assert printed.startswith("Intact")
    assert "The same verdict" in printed
    obstacles = [line for line in printed.splitlines() if line.startswith("Not replayed")]
    assert all("read by version 1 of the built-in parser" in line for line in obstacles)


@each_release
def test_the_api_has_only_grown_since(release):
    now = json.loads(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True)))
    assert list(broken_promises(saved.read(release / saved.SCHEMA), now)) == []


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_a_saved_release_is_not_overwritten_unasked(monkeypatch):
    monkeypatch.setattr(command, "version", lambda package: FIRST.name)
    with pytest.raises(SystemExit, match="saved already"):
        command.save(force=False)


def test_an_altered_export_is_noticed(tmp_path):
    export = saved.read(FIRST / saved.EXPORT)
    export["events"][3]["payload"]["summary"] = "Something else"
    saved.write(tmp_path / saved.EXPORT, export)
    with pytest.raises(CommandError, match="Not verified"):
        replay(tmp_path / saved.EXPORT, FIRST)


def test_a_lost_row_or_table_is_noticed():
    assert len(list(fewer_rows({"a": 2, "b": 1, "c": 1}, {"a": 1, "c": 5, "d": 0}))) == 2


@pytest.mark.parametrize(
    ("now", "complaints"),
    [
        ({"parts": [{"status": "held", "seat": "1A"}], "more": 1}, 0),
        ({"parts": [{"status": "voided"}]}, 1),
        ({"parts": [{}]}, 1),
        ({"parts": []}, 1),
        ({"parts": None}, 1),
    ],
)
def test_a_lost_value_is_noticed_and_a_new_field_is_not(now, complaints):
    assert len(list(lost_values({"parts": [{"status": "held"}]}, now))) == complaints


def listing(schema):
    return schema["paths"][BOOKINGS]["get"]


def shape(schema, name):
    return schema["components"]["schemas"][name]


BREAKS = {
    "POST /api/v1/bookings/ is gone": lambda api: api["paths"][BOOKINGS].pop("post"),
    "GET /api/v1/bookings/ is gone": lambda api: api["paths"].pop(BOOKINGS),
    "query:cursor is gone": lambda api: listing(api).pop("parameters"),
    "cursor is now required": lambda api: listing(api)["parameters"][0].update(required=True),
    "answer 429 is gone": lambda api: listing(api)["responses"].pop("429"),
    "total currency is gone": lambda api: shape(api, "Money")["properties"].pop("currency"),
    "busy is no longer certain": lambda api: shape(api, "Booking")["required"].remove("busy"),
    "another type": lambda api: shape(api, "Money")["properties"]["amount"].update(type="number"),
    "another nullable": lambda api: shape(api, "Booking")["properties"]["id"].update(nullable=True),
    "lost the value settled": lambda api: shape(api, "StateEnum")["enum"].remove("settled"),
    "lost the value retimed": lambda api: shape(api, "SeatsEnum")["enum"].remove("retimed"),
    "reason is now required": lambda api: shape(api, "SelectionRequest")["required"].append(
        "reason"
    ),
}


@pytest.mark.parametrize("complaint", BREAKS)
def test_each_way_of_shrinking_the_api_is_noticed(complaint):
    then, now = (saved.read(FIRST / saved.SCHEMA) for _ in range(2))
    BREAKS[complaint](now)
    assert any(broken.endswith(complaint) for broken in broken_promises(then, now))


def test_the_api_may_gain_routes_fields_and_values():
    then = saved.read(FIRST / saved.SCHEMA)
    now = deepcopy(then)
    now["paths"]["/api/v1/trains/"] = now["paths"][BOOKINGS]
    shape(now, "StateEnum")["enum"].append("archived")
    shape(now, "SelectionRequest")["properties"]["note"] = {"type": "string"}
    assert list(broken_promises(then, now)) == []
