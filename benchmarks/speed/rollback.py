"""A booking whose ticket is refused, while slow searches have every conversation thread."""

import time
from statistics import median

from django.conf import settings

from benchmarks.speed.figures import Figure, ms
from benchmarks.speed.rig import Rig
from benchmarks.speed.trips import Booking, Shopper
from bookings.models import Search
from tests.servers import wait_for
from travelagent.sandbox.faults import Operation

RUNS = 5
SLOW = 120
"""Seconds: just within the suppliers' time-out."""
QUEUED = 20
"""Searches beyond the pool's threads."""


def measure(rig: Rig) -> list[Figure]:
    shopper = Shopper(rig.start_all())
    warm_up, *quotes = shopper.quotes(1 + 2 * RUNS)
    _roll_back(rig, shopper, warm_up)
    idle = [_roll_back(rig, shopper, quote) for quote in quotes[:RUNS]]

    threads, searched = settings.CONVERSATION_THREADS, _flight_searches(rig)
    rig.delay(SLOW, [Operation.FLIGHT_SEARCH])
    for _ in range(threads + QUEUED):
        shopper.ask()
    wait_for(lambda: _flight_searches(rig) == searched + threads, "a full pool", SLOW / 2)
    saturated = [_roll_back(rig, shopper, quote) for quote in quotes[RUNS:]]

    waiting = Search.objects.filter(kind="flight", status=Search.Status.PENDING).count()
    result = (
        f"{ms(median(saturated))}, slowest {ms(max(saturated))} ({ms(median(idle))} when idle; "
        f"{waiting} of {threads} threads still searching)"
    )
    return [Figure("Rollback beside slow searches", result, "not held up", waiting == threads)]


def _roll_back(rig: Rig, shopper: Shopper, quoted: Booking) -> float:
    """From confirmation, through the refusal, until the room, the seats and the card are free."""
    rig.arm(Operation.FLIGHT_TICKET, "refuse")
    began = time.perf_counter()
    booking = shopper.rest(shopper.confirm(quoted))
    seconds = time.perf_counter() - began
    assert booking["state"] == "rolled_back"
    return seconds


def _flight_searches(rig: Rig) -> int:
    return sum(each["operation"] == Operation.FLIGHT_SEARCH for each in rig.ledger()["calls"])
