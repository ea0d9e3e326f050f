"""Where one booking's processor time goes. The workers' code runs here, and is sampled."""

import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from uuid import UUID

from django.db import connection

from benchmarks.speed.figures import Figure, ms
from benchmarks.speed.rig import Rig
from benchmarks.speed.trips import Shopper
from bookings import tasks, worker

RUNS = 30
WARM_UP = 3
LINES = 22
OURS = ("audit", "bookings", "policy", "travelagent")
WRAPPERS = ("bookings.worker", "bookings.engine.unit_of_work")
"""Almost every stack has these, so they explain nothing."""


class Profile:
    def __init__(self) -> None:
        self.runs = self.samples = self.queries = 0
        self.seconds = 0.0
        self.functions: Counter[str] = Counter()
        self.packages: Counter[str] = Counter()

    @contextmanager
    def running(self) -> Iterator[None]:
        signal.signal(signal.SIGPROF, self._sample)
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        began = time.process_time()
        with connection.execute_wrapper(self._count):
            yield
        self.seconds += time.process_time() - began
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.runs += 1

    def _count(self, execute, *arguments):  # noqa: ANN001, ANN002, ANN202
        self.queries += 1
        return execute(*arguments)

    def _sample(self, number: int, frame: FrameType | None) -> None:
        stack = []
        while frame:
            stack.append(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}")
            frame = frame.f_back
        self.samples += 1
        self.functions.update({e for e in stack if e.startswith(OURS)})
        self.packages[stack[0].partition(".")[0]] += 1

    def show(self, title: str) -> None:
        each_run = self.seconds / self.runs
        print(f"\n{title}: {ms(each_run)} of CPU and {self.queries / self.runs:.0f} queries")
        shares = (f"{name} {n / self.samples:.0%}" for name, n in self.packages.most_common(8))
        print(f"  Spent in: {', '.join(shares)}\n  With all that they call:")
        telling = (e for e in self.functions.most_common() if not e[0].startswith(WRAPPERS))
        for name, count in list(telling)[:LINES]:
            print(f"  {ms(each_run * count / self.samples):>9}  {name}")


def measure(rig: Rig) -> list[Figure]:
    shopper = Shopper(rig.client(rig.start_web()))
    tasks.warm_up()
    _book(shopper, WARM_UP)
    search, saga = _book(shopper, RUNS)
    search.show("Message to options")
    saga.show("Confirmation to confirmed")
    return []


def _book(shopper: Shopper, count: int) -> tuple[Profile, Profile]:
    search, saga = Profile(), Profile()
    while saga.runs < count:
        booking = shopper.ask()
        with search.running():
            worker.advance(UUID(booking["id"]))
        if quoted := shopper.select(shopper.read(booking)):
            shopper.confirm(quoted)
            with saga.running():
                worker.advance(UUID(booking["id"]))
            assert shopper.read(booking)["state"] == "confirmed"
    return search, saga
