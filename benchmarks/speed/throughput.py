"""Bookings a second: the product, through its API and workers, against the saga in LangGraph."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from statistics import median

import psutil
from django.conf import settings

from benchmarks.speed import rival
from benchmarks.speed.figures import Figure, ms
from benchmarks.speed.rig import Rig
from benchmarks.speed.trips import Shopper
from bookings.models import Booking, Search
from bookings.providers.gateway import supplier
from travelagent.sandbox.faults import Operation

BATCH = 20
REFUSED = 2
"""Tickets in each batch, so that both sides also compensate."""
ROUNDS = 3
"""After one to warm up."""


@dataclass(frozen=True)
class Run:
    rate: float
    cpu: float
    """Seconds a booking, in the process that runs the saga."""
    calls: Counter[str]


def measure(rig: Rig) -> list[Figure]:
    shopper, saga = Shopper(rig.start_all()), rival.build().compile()
    worker = psutil.Process(rig.processes["saga"].pid)
    ours, theirs = [], []
    with (
        rival.open_saver_pool(rig.environment["DATABASE_URL"]) as pool,
        ThreadPoolExecutor(settings.SAGA_THREADS) as threads,
    ):
        for _ in range(1 + ROUNDS):
            quotes = shopper.quotes(BATCH)
            trips = [_same_trip(quote["id"]) for quote in quotes]

            def product(quotes: list = quotes) -> list[str]:
                shopper.confirm_all(quotes)
                rig.wait_until_idle()
                booked = Booking.objects.filter(pk__in=[quote["id"] for quote in quotes])
                return list(booked.values_list("state", flat=True))

            def langgraph(trips: list = trips) -> list[str]:
                return list(threads.map(partial(rival.book, saga, pool), trips))

            ours.append(_run(rig, product, worker))
            theirs.append(_run(rig, langgraph, psutil.Process()))
            assert ours[-1].calls == theirs[-1].calls, (ours[-1].calls, theirs[-1].calls)
    ratio = _rate(ours[1:]) / _rate(theirs[1:])
    return [
        Figure("Throughput, against LangGraph", f"{ratio:.2f}×", "at least 0.4×", ratio >= 0.4),
        _context("travelagent", ours[1:]),
        _context("LangGraph", theirs[1:]),
    ]


def _same_trip(booking_id: str) -> rival.Trip:
    """The same flights and room, from a search of its own."""
    booking = Booking.objects.get(pk=booking_id)
    trip = rival.Trip(passenger=booking.traveler.as_passenger())
    for line in booking.quote.lines:
        found = supplier(line.offer.supplier).search(Search.objects.get(pk=line.search).query)
        trip[line.offer.kind] = next(e for e in found.value if e.identity == line.offer.identity)
    return trip


def _run(rig: Rig, book_batch: Callable[[], list[str]], process: psutil.Process) -> Run:
    rig.arm(Operation.FLIGHT_TICKET, "refuse", times=REFUSED)
    calls_before = len(rig.ledger()["calls"])
    cpu_before, began = sum(process.cpu_times()[:2]), time.perf_counter()
    states = book_batch()
    seconds, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu_before
    assert Counter(states) == {"confirmed": BATCH - REFUSED, "rolled_back": REFUSED}, states
    calls = Counter(each["operation"] for each in rig.ledger()["calls"][calls_before:])
    return Run(BATCH / seconds, cpu / BATCH, calls)


def _rate(runs: list[Run]) -> float:
    return median(run.rate for run in runs)


def _context(name: str, runs: list[Run]) -> Figure:
    rates = ", ".join(f"{run.rate:.1f}" for run in runs)
    cpu = ms(median(run.cpu for run in runs))
    return Figure(f"  {name}", f"{_rate(runs):.1f} a second ({rates}); {cpu} of CPU each")
