"""The production layout, while workers are killed, Redis is flushed and PostgreSQL crashes."""

import os
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from redis import Redis

from tests.operations.layout import Layout, Traveler, kill, needs_servers
from tests.proofs.judge import violations

pytestmark = [pytest.mark.processes, needs_servers]

BOOKINGS = int(os.environ.get("BOOKINGS", 200))
TRAVELERS_AT_ONCE = 12
WORKERS = ["saga", "saga", "conversation", "conversation"]
SETTINGS = {"SUPPLIER_TIMEOUT": "6", "SUPPLIER_LANDING_WINDOW": "8", "SEARCH_BUDGET": "5000"}
PAUSE = 6
"""Seconds between blows. A worker needs most of them to start again."""


@contextmanager
def chaos(layout, finished):
    """Runs the workers, and yields a count of the blows struck."""
    blows, over, chance = Counter(), threading.Event(), random.Random(0)
    workers = [layout.start_worker(name) for name in WORKERS]

    def strike():
        turn = 0
        while not over.wait(PAUSE):
            if len(finished) > BOOKINGS // 2 and not blows["database crashed"]:
                layout.database.crash()
                layout.database.start()
                blows["database crashed"] += 1
            if chance.random() < 0.5:
                Redis.from_url(layout.environment["REDIS_URL"]).flushall()
                blows["Redis flushed"] += 1
            # In turn, so that each lives long enough to be caught at work.
            turn = (turn + 1) % len(workers)
            assert workers[turn].poll() is None, layout.log.read_text()
            kill(workers[turn])
            workers[turn] = layout.start_worker(WORKERS[turn])
            blows[f"{WORKERS[turn]} worker killed"] += 1

    with ThreadPoolExecutor(1) as pool:
        striking = pool.submit(strike)
        try:
            yield blows
        finally:
            over.set()
            striking.result()


def test_two_hundred_bookings_survive_kills_flushes_and_a_database_crash(tmp_path, record_property):
    with ExitStack() as stack:
        layout, finished = Layout(stack, tmp_path, **SETTINGS), []
        travelers = [
            Traveler(layout.client(layout.start_web(), role), pace=0.75)
            for role in ("traveler", "colleague")
        ]
        layout.start_beat()

        def travel(number):
            if number % 5 == 0:
                layout.sandbox.arm("hotel.book", "refuse")
            # Slow answers widen the moments in which a kill leaves a write in doubt.
            slow = ["payment.authorize", "flight.hold", "flight.ticket", "payment.capture"]
            layout.sandbox.arm(slow[number % len(slow)], "delay", seconds=1)
            traveler = travelers[number % 2]
            # Neighbours share their dates, and so race for one cached, single-use search.
            quoted = traveler.get_quote(30 + number // 2, refundable=number % 3 == 0)
            traveler.rest(traveler.confirm(quoted))
            finished.append((traveler, quoted))

        with chaos(layout, finished) as blows, ThreadPoolExecutor(TRAVELERS_AT_ONCE) as pool:
            list(pool.map(travel, range(BOOKINGS)))

        final = [traveler.rest(quoted) for traveler, quoted in finished]
        ledger = layout.sandbox.ledger()

    states = Counter(trip["state"] for trip in final)
    record_property("figures", {**blows, **states})
    findings = {
        booking["id"]: found
        for (_, quoted), booking in zip(finished, final, strict=True)
        if (found := violations(ledger, booking, [quoted["quote"]["total"]["amount"]]))
    }
    assert findings == {}
    known = {trip["id"] for trip in final}
    records = [*ledger["flights"], *ledger["hotels"], *ledger["payments"]]
    assert {record["booking"] for record in records} <= known
    # Only a worker that is killed just as it is about to pay for a hold leaves a Case.
    with_desk = [booking for booking in final if booking["open_cases"]]
    assert all(_is_unpaid_in_doubt(booking, ledger) for booking in with_desk), with_desk
    assert states["confirmed"] + states["rolled_back"] + len(with_desk) == BOOKINGS
    assert states["confirmed"] > BOOKINGS / 2
    assert len(blows) == 4, blows


def _is_unpaid_in_doubt(booking, ledger):
    shown = [part["status"] for part in booking["reservations"] if part["kind"] == "flight"]
    held = [order["status"] for order in ledger["flights"] if order["booking"] == booking["id"]]
    return shown[-1:] == ["checking"] and held[-1:] == ["held"]
