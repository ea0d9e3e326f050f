"""The production layout, while workers are killed, Redis is flushed and PostgreSQL crashes."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from redis import Redis

from tests import servers
from tests.proofs.judge import violations
from travelagent.sandbox import Sandbox, serve

pytestmark = [
    pytest.mark.processes,
    pytest.mark.skipif(bool(servers.missing_programs()), reason="needs PostgreSQL and Redis"),
]

BOOKINGS = 200
TRAVELERS_AT_ONCE = 12
CELERY = ["-m", "celery", "--app", "travelagent.celery"]
WORKER = [*CELERY, "worker", "--pool=prefork", "--concurrency=3", "--without-mingle"]
SET_UP = """
import json
from travelagent.demo import company
print(json.dumps(company.issue_tokens(company.load_sample_company())))
"""


class Layout:
    """Two web processes, two prefork workers and beat."""

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        self.database = stack.enter_context(servers.postgres())
        redis_url = stack.enter_context(servers.redis())
        self.redis = Redis.from_url(redis_url)
        self.sandbox = Sandbox(compact=True)
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "travelagent.settings",
            "DATABASE_URL": self.database.url,
            "REDIS_URL": redis_url,
            "SANDBOX_URL": stack.enter_context(serve(self.sandbox)).url,
            "DATA_DIR": str(folder),
            "EMAIL_URL": "dummymail://",
            "OPENAI_MODEL": "",
            "SUPPLIER_TIMEOUT": "6",
            "SUPPLIER_LANDING_WINDOW": "8",
            "SUPPLIER_BACKOFF": "0.25",
            "SUPPLIER_RATE_LIMITS": "duffel=100/1",
            "SEARCH_BUDGET": "5000",
            "SWEEP_INTERVAL": "0.5",
        }
        self.manage("migrate")
        self.token = json.loads(self.manage("shell", "-v0", "-c", SET_UP))["traveler"]
        self.ports = [servers.free_port(), servers.free_port()]
        for port in self.ports:
            listen = f"--listen={servers.HOST}:{port}"
            self.start("-m", "waitress", listen, "travelagent.wsgi:application")
        self.start(*CELERY, "beat", f"--schedule={folder}/schedule")
        self.workers = [self.start_worker(), self.start_worker()]
        servers.wait_for(lambda: all(map(servers.is_listening, self.ports)), "the web processes")

    def manage(self, *arguments):
        command = [sys.executable, "-m", "django", *arguments]
        return subprocess.check_output(command, env=self.environment)

    def start(self, *arguments):
        log = self.stack.enter_context((self.folder / "processes.log").open("a"))
        process = subprocess.Popen(
            [sys.executable, *arguments],
            env=self.environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        self.stack.callback(kill_group, process)
        return process

    def start_worker(self):
        return self.start(*WORKER, f"--hostname={uuid.uuid4().hex}")

    def supervise(self):
        """As systemd would. Celery exits when a child is killed while the pool is starting."""
        self.workers = [e if e.poll() is None else self.start_worker() for e in self.workers]


def kill_group(process):
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def children_of(process):
    listing = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    return [int(each) for each in listing.read_text().split()]


@contextmanager
def chaos(layout, finished):
    """Yields a count of the blows struck."""
    blows, over, chance = Counter(), threading.Event(), random.Random(0)

    def strike():
        while not over.wait(2):
            layout.supervise()
            index = chance.randrange(len(layout.workers))
            children = children_of(layout.workers[index])
            if len(finished) > BOOKINGS // 2 and not blows["database crashed"]:
                layout.database.crash()
                layout.database.start()
                blows["database crashed"] += 1
            elif chance.random() < 0.3:
                layout.redis.flushall()
                blows["Redis flushed"] += 1
            elif children and blows["child killed"] > 8 * blows["worker killed"]:
                kill_group(layout.workers[index])
                layout.workers[index] = layout.start_worker()
                blows["worker killed"] += 1
            elif children:
                with suppress(ProcessLookupError):
                    os.kill(chance.choice(children), signal.SIGKILL)
                    blows["child killed"] += 1

    with ThreadPoolExecutor(1) as pool:
        striking = pool.submit(strike)
        try:
            yield blows
        finally:
            over.set()
            striking.result()


class Traveler:
    def __init__(self, layout, number):
        self.number, self.consented = number, []
        url = f"http://{servers.HOST}:{layout.ports[number % 2]}/api/v1/bookings/"
        headers = {"Authorization": f"Bearer {layout.token}"}
        self.client = httpx.Client(base_url=url, headers=headers, timeout=60, verify=False)

    def request(self, method, path, body=None):
        """Retried under one key, as a client must when the database is down."""
        headers = {"Idempotency-Key": uuid.uuid4().hex}

        def attempt():
            response = self.client.request(method, path, json=body, headers=headers)
            assert not response.is_client_error, response.text
            return response.is_success and response.json()

        return servers.wait_for(attempt, f"{method} {path}")

    def rest(self, booking):
        for _ in range(400):
            if not booking["busy"]:
                return booking
            time.sleep(0.75)
            booking = self.request("GET", f"{booking['id']}/")
        raise AssertionError(f"{booking['id']} is stuck in {booking['state']}.")

    def book(self):
        # Neighbours share their dates, and so race for one cached, single-use search.
        start = datetime.now(UTC).date() + timedelta(30 + self.number // 2)
        text = f"ORD to SFO, {start} to {start + timedelta(3)}, with a hotel"
        booking = self.rest(self.request("POST", "", {"message": text}))
        flights = [each for each in booking["options"] if each["holdable"]]
        rooms = [each for each in booking["options"] if each["kind"] == "hotel"]
        flight = min(flights, key=lambda each: float(each["price"]["amount"]))
        room = next(each for each in rooms if each["refundable"] == (self.number % 3 == 0))
        path = booking["id"]
        booking = self.request(
            "POST", f"{path}/selection/", {"options": [flight["id"], room["id"]]}
        )
        self.consented.append(booking["quote"]["total"]["amount"])
        digest = booking["quote"]["digest"]
        self.booking = self.rest(self.request("POST", f"{path}/confirmation/", {"quote": digest}))


def test_two_hundred_bookings_survive_kills_flushes_and_a_database_crash(tmp_path, record_property):
    with ExitStack() as stack:
        layout, finished = Layout(stack, tmp_path), []

        def travel(number):
            if number % 5 == 0:
                layout.sandbox.arm("hotel.book", "refuse")
            # Slow answers widen the moments in which a kill leaves a write in doubt.
            slow = ["payment.authorize", "flight.hold", "flight.ticket", "payment.capture"]
            layout.sandbox.arm(slow[number % len(slow)], "delay", seconds=1)
            traveler = Traveler(layout, number)
            stack.callback(traveler.client.close)
            traveler.book()
            finished.append(traveler)

        with chaos(layout, finished) as blows, ThreadPoolExecutor(TRAVELERS_AT_ONCE) as pool:
            list(pool.map(travel, range(BOOKINGS)))

        layout.supervise()
        final = [each.rest(each.request("GET", f"{each.booking['id']}/")) for each in finished]
        ledger = layout.sandbox.ledger()

    states = Counter(each["state"] for each in final)
    record_property("figures", {**blows, **states})
    findings = {
        booking["id"]: found
        for traveler, booking in zip(finished, final, strict=True)
        if (found := violations(ledger, booking, traveler.consented))
    }
    assert findings == {}
    known = {each["id"] for each in final}
    records = [*ledger["flights"], *ledger["hotels"], *ledger["payments"]]
    assert {each["booking"] for each in records} <= known
    assert sum(each["open_cases"] for each in final) == 0
    assert states["confirmed"] + states["rolled_back"] == BOOKINGS
    assert states["confirmed"] > BOOKINGS / 2
    assert len(blows) == 4, blows
