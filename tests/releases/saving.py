"""Writes a release's folder."""

import lzma
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from audit.sealing import seal_all
from bookings.core.states import State
from tests.releases import company, saved
from tests.releases.holdings import take_stock
from tests.world import open_world
from travelagent.accounts.models import ApiToken

PASSING = {State.SEARCHING, State.CHANGING, State.CANCELLING, State.ROLLING_BACK}


def save_release(folder, keys):
    with open_world(compact=True) as world:
        ApiToken.objects.issue(world.people["compliance"], name="Audit", secret=keys["api_token"])
        exported = company.fill(world)
        assert not world.worker_raised
        officer = world.client("compliance")
        export = officer.get(f"/api/v1/bookings/{exported.id}/audit/").json()
        schema = officer.get("/api/v1/schema/?format=json").json()
        seal_all()
        at = timezone.now().isoformat()
    database = _compact_copy()
    holdings = take_stock(keys, at=at)

    empty = [model for model, rows in holdings["rows"].items() if not rows]
    assert not empty, f"Give these a row in tests/releases/company.py: {empty}"
    lacking = set(State) - PASSING - {booking["state"] for booking in holdings["bookings"].values()}
    assert not lacking, f"No trip is in {lacking}"
    documents = {
        saved.EXPORT: export,
        saved.SCHEMA: schema,
        saved.HOLDINGS: holdings,
        saved.KEYS: keys,
    }
    for name, content in documents.items():
        saved.write(folder / name, content)
    for content in (database, *(file.read_bytes() for file in folder.iterdir())):
        for path in (settings.DATA_DIR, saved.HERE.parent.parent):
            assert f"{path}/".encode() not in content, f"The release names {path}"
    (folder / saved.DATABASE).write_bytes(lzma.compress(database))


def _compact_copy():
    copy = Path(settings.DATA_DIR, "copy.sqlite3")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(copy)])
    return copy.read_bytes()
