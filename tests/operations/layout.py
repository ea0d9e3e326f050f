"""Production's processes, rehearsing on throwaway servers against a sandbox."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from cryptography.fernet import Fernet

from tests import servers
from travelagent.sandbox import Sandbox, serve

needs_servers = pytest.mark.skipif(
    bool(servers.missing_programs()), reason="needs PostgreSQL and Redis"
)

PROGRAMS = Path(sys.executable).parent
DATABASE = "travelagent"
SITE = "travel.example.com"
THROUGH_A_PROXY = {"Host": SITE, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
CELERY = ["celery", "--app", "travelagent.celery", "--quiet"]
SET_UP = """
import json
from travelagent.demo import company
print(json.dumps(company.issue_tokens(company.load_sample_company())))
"""


def safe_environment(folder):
    """All that production asks for but its suppliers. Nothing of the test run's own."""
    return {
        "PATH": os.environ["PATH"],
        "DATA_DIR": str(folder),
        "SECRET_KEY": secrets.token_hex(32),
        "DOCUMENT_KEYS": Fernet.generate_key().decode(),
        "METRICS_TOKEN": secrets.token_hex(32),
        "SITE_URL": f"https://{SITE}",
        "TRUSTED_PROXIES": "1",
        "TRAVEL_DESK_EMAIL": "desk@example.com",
        "EMAIL_URL": f"filemail:///{folder}/mail",
    }


def run(program, *arguments, environment):
    command, folder = [PROGRAMS / program, *arguments], environment["DATA_DIR"]
    return subprocess.run(
        command, env=environment, cwd=folder, capture_output=True, text=True, timeout=300
    )


class Layout:
    """A migrated database with the sample company. Processes are started one by one."""

    def __init__(self, stack, folder, *, programs=PROGRAMS, **settings):
        self.stack, self.folder, self.programs = stack, folder, programs
        self.log = folder / "processes.log"
        self.database = stack.enter_context(servers.postgres())
        self.sandbox = Sandbox(compact=True)
        self.environment = safe_environment(folder) | {
            "REHEARSAL": "true",
            "SANDBOX_URL": stack.enter_context(serve(self.sandbox)).url,
            "DATABASE_URL": self.database.recreate(DATABASE),
            "REDIS_URL": stack.enter_context(servers.redis()),
            "SUPPLIER_BACKOFF": "0.25",
            "SUPPLIER_RATE_LIMITS": "duffel=100/1",
            "SWEEP_INTERVAL": "0.5",
            **settings,
        }
        self.manage("migrate")
        self.tokens = json.loads(self.manage("shell", "-v0", "-c", SET_UP))

    def attempt(self, *arguments):
        return run(self.programs / "travelagent", *arguments, environment=self.environment)

    def manage(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, program, *arguments):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [self.programs / program, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        self.stack.callback(kill, process)
        return process

    def start_web(self):
        port = servers.free_port()
        process = self.start("travelagent", "serve", f"--port={port}")
        process.url = f"http://{servers.HOST}:{port}"

        def is_up():
            assert process.poll() is None, self.log.read_text()
            return servers.is_listening(port)

        servers.wait_for(is_up, "the web server", 180)
        return process

    def start_worker(self, queue):
        return self.start(*CELERY, "worker", f"--queues={queue}", f"--hostname={uuid.uuid4().hex}")

    def start_beat(self):
        return self.start(*CELERY, "beat")

    def client(self, web, role="traveler"):
        headers = THROUGH_A_PROXY | {"Authorization": f"Bearer {self.tokens[role]}"}
        client = httpx.Client(
            base_url=web.url, headers=headers, timeout=60, verify=False, trust_env=False
        )
        return self.stack.enter_context(client)

    def metrics(self, web):
        headers = {"Authorization": f"Bearer {self.environment['METRICS_TOKEN']}"}
        return httpx.get(f"{web.url}/metrics", headers=headers, trust_env=False).text

    def calls(self, operation):
        return sum(call["operation"] == operation for call in self.sandbox.ledger()["calls"])


def kill(process):
    process.kill()
    process.wait()


def stop(*processes):
    """Gracefully. Returns their exit codes."""
    for process in processes:
        process.send_signal(signal.SIGTERM)
    return [process.wait(120) for process in processes]


class Traveler:
    def __init__(self, client, *, pace=0.2):
        self.client, self.pace = client, pace

    def request(self, method, path, body=None):
        """Retried under one key, as a client must when the database is down."""
        headers = {"Idempotency-Key": uuid.uuid4().hex}

        def attempt():
            url = f"/api/v1/bookings/{path}"
            response = self.client.request(method, url, json=body, headers=headers)
            assert not response.is_client_error, response.text
            return response.is_success and response.json()

        return servers.wait_for(attempt, f"{method} {path}")

    def read(self, booking):
        return self.request("GET", f"{booking['id']}/")

    def rest(self, booking, seconds=300):
        deadline = time.monotonic() + seconds
        while (booking := self.read(booking))["busy"]:
            assert time.monotonic() < deadline, f"{booking['id']} is stuck in {booking['state']}."
            time.sleep(self.pace)
        return booking

    def ask(self, days_ahead):
        start = datetime.now(UTC).date() + timedelta(days_ahead)
        text = f"ORD to SFO, {start} to {start + timedelta(3)}, with a hotel"
        return self.request("POST", "", {"message": text})

    def get_quote(self, days_ahead=30, *, refundable=True):
        booking = self.rest(self.ask(days_ahead))
        flights = [option for option in booking["options"] if option["holdable"]]
        rooms = [option for option in booking["options"] if option["kind"] == "hotel"]
        flight = min(flights, key=lambda option: float(option["price"]["amount"]))
        room = next(room for room in rooms if room["refundable"] == refundable)
        choice = {"options": [flight["id"], room["id"]]}
        return self.request("POST", f"{booking['id']}/selection/", choice)

    def confirm(self, booking):
        consent = {"quote": booking["quote"]["digest"]}
        return self.request("POST", f"{booking['id']}/confirmation/", consent)
