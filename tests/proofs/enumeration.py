"""Crashes the worker at every instant of a booking, under every outcome of every call.

A booking is a sequence of commits and supplier calls. The worker is killed just before each: for
a commit, with its work done and uncommitted. Dying just after one is dying just before the next.
"""

from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from unittest import mock

import httpx
from django.db import connection

from bookings import guard, services, worker
from tests.proofs.orders import confirm, quoted_trip, verdict
from tests.world import open_world

COMMIT = "commit"
TOO_LATE = {"seconds": 1200}
"""After the write has been given up for lost."""
ON_ANY_CALL = [("error", {}), ("lost_reply", {}), ("rate_limit", {}), ("refuse", {})]
ON_WRITES = [
    ("unreachable", {}),
    ("garbled", {}),
    ("delay", {"seconds": 600}),
    ("late", {"seconds": 60}),
    ("late", TOO_LATE),
]
ON_OFFERS = [("price_up", {}), ("expired", {})]
PRICED = {"flight.price", "hotel.price", "flight.hold", "flight.ticket", "hotel.book"}
READS = ("price", "look_up", "cancel_quote", "search")


class Killed(BaseException):
    """Like SIGKILL, this passes every handler in the product."""


@dataclass
class Script:
    """What to do to one run. `events` is then what happened in it."""

    fault_at: int | None = None
    fault: tuple = ()
    crash_at: int | None = None
    stop_at: int | None = None
    events: list = field(default_factory=list)


class Rig(httpx.BaseTransport):
    def __init__(self):
        self.script = self.inner = self.world = self.trip = None
        self.depth = 0

    def wrap(self, transport):
        self.inner = transport
        return self

    def handle_request(self, request):
        if self.script:
            assert len(connection.atomic_blocks) == self.depth, "A call inside a transaction"
            self.before("call")
        return self.inner.handle_request(request)

    @contextmanager
    def locked(self, booking_id):
        with guard.locked(booking_id) as booking:
            yield booking
            if self.script:
                self.before(COMMIT)

    def before(self, event):
        script = self.script
        now = len(script.events)
        script.events.append(event)
        instants = [each for each in (script.fault_at, script.crash_at) if each is not None]
        if script.fault and now == min(instants):
            operation, fault, options = script.fault
            self.world.arm(operation, fault, **options)
        if now == script.stop_at:
            services.send_message(self.trip.id, by=self.world.people["traveler"], text="stop")
        if now == script.crash_at:
            raise Killed


@dataclass(frozen=True)
class Result:
    events: list
    """Each commit, and each call by the sandbox's name for it."""
    state: str
    cases: list
    violations: list


@contextmanager
def bench(order, *, trigger=None):
    """Yields `run(script)`, which confirms the same quote afresh, with that fault armed."""
    rig = Rig()
    with open_world(compact=True, wrap=rig.wrap) as world:
        rig.world, rig.trip = world, quoted_trip(world, order)
        calls_before = len(world.sandbox.ledger()["calls"])

        def run(script):
            with world.rewinding(), mock.patch.object(worker, "locked", rig.locked):
                if trigger:
                    world.arm(*trigger)
                confirm(rig.trip)
                rig.script, rig.depth = script, len(connection.atomic_blocks)
                with suppress(Killed):
                    world.run()
                world.run()
                rig.script = None
                world.sandbox.clear_faults()
                world.wait(hours=1)
                calls = iter(world.sandbox.ledger()["calls"][calls_before:])
                named = script.crash_at is None
                events = [
                    next(calls)["operation"] if named and each != COMMIT else each
                    for each in script.events
                ]
                booking = rig.trip.row
                cases = list(booking.cases.filter(closed_at=None).values_list("kind", flat=True))
                findings = verdict(rig.trip)
                if world.worker_raised:
                    findings.append("the worker raised")
                return Result(events, booking.state, cases, findings)

        yield run


def outcomes_of(operation):
    faults = list(ON_ANY_CALL)
    if not operation.endswith(READS):
        faults += ON_WRITES
    if operation in PRICED:
        faults += ON_OFFERS
    if operation == "payment.authorize":
        faults.append(("authentication_required", {}))
    return [(operation, *each) for each in faults]


def instants_around(events, position):
    """From the commit that claimed a call, to just after the one that recorded it."""
    commits = [index for index, each in enumerate(events) if each == COMMIT]
    claim = max(each for each in commits if each < position)
    record = min(each for each in commits if each > position)
    return range(claim, min(record + 2, len(events)))


def explore(run, positions, *, stop_at=None):
    """Each outcome of each of those calls, with no crash and then with one at each instant."""
    clean = run(Script(stop_at=stop_at)).events
    for position in positions:
        for fault in outcomes_of(clean[position]):
            script = Script(position, fault, stop_at=stop_at)
            result = run(script)
            yield script, result
            for instant in instants_around(result.events, position):
                script = Script(position, fault, instant, stop_at)
                yield script, run(script)
