"""Production's processes on throwaway PostgreSQL and Redis, and a sandbox in its own process."""

import os
import tempfile
import time
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

import django
import httpx
import psycopg

from tests import servers
from tests.operations.layout import THROUGH_A_PROXY, Layout, kill
from travelagent.sandbox import Size
from travelagent.sandbox.faults import MAX_TIMES, Operation

SETTINGS = {
    # The benchmarks' one traveler does a whole company's work.
    "API_RATE_LIMIT": "1000000/60",
    "SEARCH_BUDGET": "1000000",
    "SUPPLIER_RATE_LIMITS": "",
    "STAFF_MFA": "false",
    # Production's own, which the tests' layout shortens.
    "SUPPLIER_BACKOFF": "2",
    "SWEEP_INTERVAL": "1",
}
PATIENCE = 600


class Rig(Layout):
    def __init__(self, stack: ExitStack, folder: Path) -> None:
        port = servers.free_port()
        url = f"http://{servers.HOST}:{port}"
        super().__init__(stack, folder, SANDBOX_URL=url, **SETTINGS)
        self._sandbox_port, self.processes = port, {}
        self.suppliers = stack.enter_context(
            httpx.Client(base_url=url, timeout=60, trust_env=False)
        )
        self.sql = stack.enter_context(
            psycopg.connect(self.environment["DATABASE_URL"], autocommit=True)
        )
        self.restart_sandbox(Size.SMALL)

    def restart_sandbox(self, size: Size) -> None:
        if running := self.processes.get("sandbox"):
            kill(running)
        port = self._sandbox_port
        options = f"--port={port}", f"--size={size}"
        self.processes["sandbox"] = self.start("travelagent", "sandbox", *options)
        servers.wait_for(lambda: servers.is_listening(port), "the sandbox")

    def start_all(self) -> httpx.Client:
        """Returns a client of the API."""
        self.processes |= {queue: self.start_worker(queue) for queue in ("conversation", "saga")}
        self.processes |= {"beat": self.start_beat(), "web": self.start_web()}
        return self.client(self.processes["web"])

    def browser(self, url: str, session: str) -> httpx.Client:
        token = "x" * 32
        headers = THROUGH_A_PROXY | {
            "Cookie": f"sessionid={session}; csrftoken={token}",
            "X-CSRFToken": token,
            "Origin": self.environment["SITE_URL"],
        }
        client = httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False)
        return self.stack.enter_context(client)

    def arm(self, operation: str, fault: str, **options: float) -> None:
        body = {"operation": operation, "fault": fault, **options}
        self.suppliers.post("/faults", json=body).raise_for_status()

    def delay(self, seconds: float, operations: Collection[Operation] = Operation) -> None:
        for each in operations:
            self.arm(each, "delay", seconds=seconds, times=MAX_TIMES)

    def ledger(self) -> dict[str, list[dict]]:
        return self.suppliers.get("/ledger").json()

    def wait_until_idle(self) -> None:
        """Asks the database, since a hundred clients' polling would use the workers' processors."""
        deadline = time.monotonic() + PATIENCE
        while self.sql.execute("SELECT 1 FROM bookings_booking WHERE busy LIMIT 1").fetchone():
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.02)


def open_rig(stack: ExitStack) -> Rig:
    """This process's Django is pointed at it too."""
    rig = Rig(stack, Path(stack.enter_context(tempfile.TemporaryDirectory())))
    os.environ.clear()
    os.environ.update(rig.environment, DJANGO_SETTINGS_MODULE="travelagent.settings")
    django.setup()
    return rig
