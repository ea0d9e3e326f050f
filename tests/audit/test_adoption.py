"""Only the key that the deployment has adopted signs, and checkpoints leave the database."""

import io
import runpy
import shutil
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from audit import tasks
from audit.export import export_chain
from audit.keys import create_if_missing, key_file, read_signer
from audit.models import AdoptedKey, Chain, Checkpoint, Event
from tests.audit.samples import record_booking
from tests.world import open_world
from travelagent.startup import process_starting


def audit_key(*options):
    call_command("audit_key", *options, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


@pytest.fixture
def move_host(settings, tmp_path):
    def move(*, with_own_key=True):
        settings.DATA_DIR = tmp_path / "another host"
        if with_own_key:
            create_if_missing()

    return move


@pytest.mark.parametrize("with_own_key", [True, False])
def test_another_host_signs_nothing_until_it_has_the_key(
    export, traveler, move_host, caplog, with_own_key
):
    adopted, original, signed = audit_key(), key_file(), Checkpoint.objects.count()
    move_host(with_own_key=with_own_key)
    record_booking(traveler)

    tasks.seal()
    assert (Checkpoint.objects.count(), key_file().exists()) == (signed, with_own_key)
    assert f"until the adopted key, {adopted}," in caplog.text
    with pytest.raises(CommandError, match="audit_key --adopt"):
        audit_key("--rotate")

    shutil.copy(original, key_file())
    tasks.seal()
    assert not Chain.objects.filter(is_sealed=False).exists()
    assert set(Checkpoint.objects.values_list("key", flat=True)) == {adopted}


def test_the_first_process_to_start_has_its_key_adopted_and_the_next_is_told(db, move_host, caplog):
    process_starting.send(None)
    first = read_signer().key
    assert not caplog.text

    move_host()
    process_starting.send(None)
    assert "which this deployment has not adopted" in caplog.text
    assert first in caplog.text


@pytest.mark.parametrize("page", ["download", "range"])
def test_an_officer_is_told_why_there_is_no_download(export, officer, client, move_host, page):
    client.force_login(officer)
    addresses = {
        "download": reverse("admin:audit_download", args=[export["chain"]]),
        "range": reverse("admin:audit_download_range")
        + "?first_day=2000-01-01&last_day=2100-01-01",
    }
    move_host()
    answer = client.get(addresses[page])

    assert (answer.status_code, "has not adopted" in answer.text) == (503, True)
    assert Event.objects.filter(type="export.downloaded").count() == 1


def test_the_api_says_why_there_is_no_export_while_trips_go_on(db, move_host):
    audit_key()
    move_host()
    with open_world() as world:
        trip = world.ask()
        answer = world.client("compliance").get(f"/api/v1/bookings/{trip.id}/audit/")
        assert trip["state"] == "offered"
    assert (answer.status_code, answer.json()["code"]) == (503, "audit_key_unavailable")


def test_a_lost_key_is_replaced_on_the_record(export, chain, officer, verify_audit):
    lost = audit_key()
    key_file().unlink()

    new = audit_key("--adopt")

    assert audit_key("--adopt") == audit_key() == new != lost
    event = Event.objects.get(chain="keys")
    assert (event.type, event.payload["from"], event.payload["to"]) == ("key.adopted", lost, new)
    pinned = [f"--public-key={key}" for key in (lost, new)]
    assert verify_audit(export_chain(chain, by=officer), *pinned).startswith("Intact")


def test_a_key_that_was_rotated_out_signs_no_more(db):
    audit_key()
    old = key_file().read_bytes()
    audit_key("--rotate")
    key_file().write_bytes(old)

    with pytest.raises(CommandError, match="has not adopted"):
        audit_key()


def test_a_rotation_that_cannot_replace_the_file_changes_nothing(db, monkeypatch):
    def refuse(draft, target):
        raise PermissionError

    old = audit_key()
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(CommandError, match="is unchanged"):
        audit_key("--rotate")
    assert (audit_key(), Event.objects.count()) == (old, 0)


@pytest.mark.parametrize("last_act", [(), ("--rotate",)], ids=["export", "rotation"])
def test_an_upgrade_keeps_the_key_that_was_in_use(export, move_host, last_act):
    in_use = audit_key(*last_act)
    AdoptedKey.objects.all().delete()
    move_host()

    migration = import_module("audit.migrations.0003_adopted_key")
    migration.adopt_key_in_use(apps, SimpleNamespace(connection=connection))

    with pytest.raises(CommandError, match=f"the adopted key, {in_use},"):
        audit_key()


def test_earlier_checkpoints_are_copied_to_the_default_folder(
    export, traveler, settings, verify_audit, monkeypatch
):
    monkeypatch.setattr("audit.publishing.CHECKPOINTS_PER_READ", 1)
    folder = settings.DATA_DIR / "audit-checkpoints"
    record_booking(traveler)
    tasks.seal()
    shutil.rmtree(folder)

    tasks.seal()

    assert sorted(int(file.name[:9]) for file in folder.rglob("*.json")) == [1, 2]
    assert verify_audit(export, f"--checkpoints={folder}").startswith("Intact")


def test_a_checkpoint_folder_that_cannot_be_written_is_named_at_start_up(
    db, settings, tmp_path, caplog
):
    (tmp_path / "a file").touch()
    settings.AUDIT_CHECKPOINT_DIR = str(tmp_path / "a file" / "checkpoints")
    process_starting.send(None)
    assert f"Checkpoints cannot be copied to {settings.AUDIT_CHECKPOINT_DIR}" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_web_server_says_so_as_it_starts(move_host, monkeypatch, caplog):
    audit_key()
    move_host()
    monkeypatch.setattr("travelagent.production.refuse_unsafe_start", lambda: None)
    monkeypatch.setattr("django.core.wsgi.get_wsgi_application", lambda: None)

    runpy.run_module("travelagent.wsgi")

    assert "which this deployment has not adopted" in caplog.text
