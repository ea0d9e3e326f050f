"""Production's own processes, on PostgreSQL and Redis."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest

from tests import servers
from tests.operations.layout import DATABASE, PROGRAMS, SITE, Layout, Traveler, needs_servers, stop
from tests.operations.mail_server import serve_mail

pytestmark = [pytest.mark.processes, needs_servers]

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def installed(tmp_path_factory):
    """The programs of the locked dependencies and the wheel alone, as in the image."""
    folder = tmp_path_factory.mktemp("wheel")

    def uv(*arguments):
        subprocess.run([PROGRAMS / "uv", "--quiet", *arguments], cwd=folder, check=True)

    uv("build", "--wheel", "--out-dir", folder, CHECKOUT)
    uv("venv", "--python", sys.executable, "venv")
    install = ["pip", "install", "--python", "venv"]
    uv(*install, "--require-hashes", "--requirements", CHECKOUT / "requirements/runtime.lock")
    uv(*install, "--no-deps", *folder.glob("*.whl"))
    return folder / "venv/bin"


def holdings(layout):
    ledger = layout.sandbox.ledger()
    return [ledger[section] for section in ("flights", "hotels", "payments")]


def subjects(layout):
    mailed = "".join(file.read_text() for file in layout.folder.glob("mail/*"))
    return [line for line in mailed.splitlines() if line.startswith("Subject:")]


def test_the_wheel_books_backs_up_restores_and_its_audit_chain_verifies(stack, installed, tmp_path):
    layout = Layout(stack, tmp_path, programs=installed, LOG_LEVEL="INFO")
    others = [layout.start_worker("conversation"), layout.start_beat()]
    web = layout.start_web()
    client = layout.client(web)
    assert_is_locked_down(web, client)

    # The backup catches a trip that is consented to, and the suppliers sell it afterwards.
    traveler = Traveler(client)
    trip = traveler.confirm(traveler.get_quote())
    layout.manage("backup", "nightly.dump")
    others.append(layout.start_worker("saga"))
    booked = traveler.rest(trip)
    assert booked["state"] == "confirmed"
    servers.wait_for(lambda: subjects(layout), "the confirmation to be mailed")
    assert 'call_seconds_count{outcome="done",supplier="stripe"} 2.0' in layout.metrics(web)
    lines = [json.loads(line) for line in layout.log.read_text().splitlines() if line[:1] == "{"]
    about_it = {line["logger"] for line in lines if line.get("booking") == trip["id"]}
    assert about_it == {"bookings.providers.gateway", "travelagent.logs"}
    assert {line["level"] for line in lines} == {"INFO"}

    # Every process is left running, as the runbook says that they should not be.
    before = holdings(layout)
    layout.database.recreate(DATABASE)
    (tmp_path / "cut.dump").write_bytes((tmp_path / "nightly.dump").read_bytes()[:-2000])
    assert "Nothing was restored" in layout.attempt("restore", "cut.dump").stderr
    layout.manage("restore", "nightly.dump")
    assert client.get("/readyz").json()["database"] == "awaiting_reconciliation"
    assert traveler.read(trip)["state"] == "booking"

    assert "Work resumes" in layout.manage("reconcile")
    assert client.get("/readyz").status_code == 200
    restored = traveler.rest(trip)
    assert (restored["state"], restored["reservations"]) == ("confirmed", booked["reservations"])
    assert traveler.rest(traveler.ask(50))["state"] == "offered"

    export = layout.client(web, "compliance").get(f"/api/v1/bookings/{trip['id']}/audit/")
    (tmp_path / "export.json").write_bytes(export.content)
    key = layout.manage("audit_key").strip()
    assert "Intact" in layout.manage("verify_audit", "export.json", "--public-key", key)
    with (
        psycopg.connect(layout.environment["DATABASE_URL"]) as database,
        pytest.raises(psycopg.IntegrityError, match="append-only"),
    ):
        database.execute("DELETE FROM audit_seal")
    assert stop(web, *others) == [0, 0, 0, 0]
    assert (holdings(layout), len(subjects(layout))) == (before, 1)
    assert "traveler@example.com" not in layout.log.read_text()


def assert_is_locked_down(web, client):
    page = client.get("/accounts/login/")
    assert "Simulated suppliers" in page.text
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert client.get("/static/travelagent/css/base.css").status_code == 200
    assert {
        client.get(path).status_code for path in ("/demo/sign-in/", "/demo/mailbox/", "/lab/")
    } == {404}
    plain = httpx.get(web.url, headers={"Host": SITE}, trust_env=False)
    assert plain.headers["Location"] == f"https://{SITE}/"


def test_workers_share_few_connections_keep_to_their_queues_and_stop_gracefully(stack, tmp_path):
    # No beat: every hand-over here has to be made by a worker.
    sizes = {"CONVERSATION_THREADS": "4", "SAGA_THREADS": "2", "DATABASE_POOL_SIZE": "2"}
    layout = Layout(stack, tmp_path, **sizes)
    layout.start_worker("conversation")
    saga = layout.start_worker("saga")
    traveler = Traveler(layout.client(layout.start_web()))
    doomed, stopped = traveler.get_quote(30, refundable=False), traveler.get_quote(31)

    layout.sandbox.arm("flight.search", "delay", 5, seconds=120)
    searches = [traveler.ask(40 + offset) for offset in range(5)]
    servers.wait_for(lambda: layout.calls("flight.search") == 2 + 4, "four threads to be calling")
    layout.sandbox.arm("hotel.book", "refuse")
    assert traveler.rest(traveler.confirm(doomed), seconds=60)["state"] == "rolled_back"
    assert all(traveler.read(search)["busy"] for search in searches)
    assert layout.calls("flight.search") == 2 + 4

    layout.sandbox.arm("flight.hold", "delay", seconds=4)
    traveler.confirm(stopped)
    servers.wait_for(lambda: layout.calls("flight.hold") == 2, "the hold to be in flight")
    in_flight = layout.sandbox.ledger()["calls"]
    assert stop(saga) == [0]
    left = traveler.read(stopped)
    assert layout.sandbox.ledger()["calls"] == in_flight
    assert (left["state"], left["busy"]) == ("booking", True)
    assert [reservation["status"] for reservation in left["reservations"]] == ["held"]

    # Well within the lease, which nobody has to wait out.
    layout.start_worker("saga")
    assert traveler.rest(stopped, seconds=90)["state"] == "confirmed"
    assert layout.calls("flight.hold") == 2


def test_mail_needs_no_beat_and_a_silent_mail_server_holds_up_no_reply(stack, tmp_path):
    mail_server = stack.enter_context(serve_mail())
    mail_server.speaking.clear()
    url = f"smtp://{servers.HOST}:{mail_server.port}"
    layout = Layout(stack, tmp_path, EMAIL_URL=url, DATABASE_POOL_SIZE="2")
    layout.start_worker("conversation")
    traveler = Traveler(layout.client(layout.start_web()))
    script = (
        "from bookings.messaging import outbox\n"
        "for n in range(60):\n"
        "    outbox.queue(None, to=f'{n}@example.com', subject='', body='', link='', link_label='')"
    )
    layout.manage("shell", "-c", script)

    # More senders are waiting than the pool has connections.
    servers.wait_for(lambda: mail_server.connections >= 4, "four senders")
    assert traveler.rest(traveler.ask(30))["state"] == "offered"
    assert "PoolTimeout" not in layout.log.read_text()
    mail_server.speaking.set()
    servers.wait_for(lambda: len(mail_server.accepted) >= 56, "the rest of the mail")

    layout.database.crash()
    refusal = traveler.client.get("/api/v1/bookings/")
    layout.database.start()
    assert (refusal.status_code, refusal.json()["code"]) == (503, "unavailable")
