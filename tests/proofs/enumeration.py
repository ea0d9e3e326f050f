"""Crashes the worker at every instant of a booking, under every outcome of every call.

A booking is a sequence of commits and supplier calls. The worker is killed just before each: for
a commit, with its work done and uncommitted. Dying just after one is dying just before the next.
"""

import os
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import httpx
from django.db import connection

from bookings.engine import unit_of_work
from bookings.services import book
from tests.proofs import person
from tests.proofs.orders import verdict
from tests.world import open_world

STRIDE = int(os.environ.get("CRASH_STRIDE", "1"))
"""With 3, each outcome meets a crash at every third instant, and the next outcome at the next."""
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
PRICED = {
    *("flight.price", "flight.hold", "flight.ticket", "flight.change_quote", "flight.change"),
    *("hotel.price", "hotel.book"),
}
READS = ("price", "look_up", "quote", "search", "sign_in", "workbench", "extras")
ON_SEGMENTS = [
    ("segment_status", {"code": "UC"}),
    ("segment_status", {"code": "TK"}),
    ("segment_status", {"code": "NN", "seconds": 5}),
]
PENDING_PAYMENTS = [
    ("payment_pending", {"seconds": seconds, "then": then, "error": error})
    for seconds, error in ((60, False), (60, True), (1200, True))
    for then in ("succeeded", "failed")
]
AT_DUFFEL = {
    "flight.hold": [("error_after_acting", {})],
    "flight.ticket": [
        ("error_after_acting", {}),
        ("no_ticket_number", {}),
        ("no_ticket_number", {"seconds": 300}),
    ],
    "flight.change": [("error_after_acting", {})],
    "flight.cancel": [("error_after_acting", {})],
}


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
        # Searches for remedies run in threads. They write nothing, and come in no fixed order.
        if self.script and threading.current_thread() is threading.main_thread():
            assert len(connection.atomic_blocks) == self.depth, "A call inside a transaction"
            self.before("call")
        return self.inner.handle_request(request)

    def on_commit(self, **signal):
        if self.script:
            self.before(COMMIT)

    def before(self, event):
        script = self.script
        now = len(script.events)
        script.events.append(event)
        instants = [at for at in (script.fault_at, script.crash_at) if at is not None]
        if script.fault and now == min(instants):
            operation, fault, options = script.fault
            self.world.arm(operation, fault, **options)
        if now == script.stop_at:
            self.script = None  # The traveler's commit is no instant of the worker's.
            book.send_message(self.trip.id, by=self.world.people[self.trip.role], text="stop")
            self.script = script
        if now == script.crash_at:
            raise Killed


@dataclass(frozen=True)
class Result:
    events: list
    """Each commit, and each call by the sandbox's name for it."""
    suppliers: list
    """Who took each call, in the same positions."""
    state: str
    cases: list
    needless: list
    """Cases about something that a supplier's API could have put right."""
    violations: list
    asked_the_desk: bool
    """A person had to find out what became of an order or a payment."""


@contextmanager
def bench(order, *, trigger=None, **options):
    """Yields `run(script)`, which always starts from the same consent, with that fault armed."""
    rig = Rig()
    unit_of_work.before_commit.connect(rig.on_commit)  # Weakly, so it ends with the rig.
    with open_world(compact=True, wrap=rig.wrap, **order.settings) as world, world.rewinding():
        rig.world, rig.trip = world, order.quote(world)
        calls_before = len(world.sandbox.ledger()["calls"])
        order.consent(rig.trip)

        def run(script):
            with world.rewinding():
                if trigger:
                    world.arm(*trigger, **options)
                rig.script, rig.depth = script, len(connection.atomic_blocks)
                with suppress(Killed):
                    world.run()
                world.run()
                rig.script = None
                world.sandbox.clear_faults()
                world.wait(hours=order.hours_to_settle)
                world.wait_for_tickets()
                calls = world.sandbox.ledger()["calls"][calls_before:]
                return _judge(rig.trip, script, calls, order.takes_first_remedy)

        yield run


def _judge(trip, script, calls, took_first_remedy):
    """A lost order or payment is judged with its Case open, and again once that is settled."""
    world, calls = trip.world, iter(calls)
    findings = verdict(trip, took_first_remedy=took_first_remedy)
    if asked_the_desk := person.settle_lost_orders(world):
        world.wait(hours=1)
        world.wait_for_tickets()
        findings += verdict(trip, took_first_remedy=took_first_remedy)
    if world.worker_raised:
        findings.append("the worker raised")
    named = script.crash_at is None
    made = [
        next(calls) if named and event != COMMIT else {"operation": event}
        for event in script.events
    ]
    booking = trip.row
    cases = list(booking.cases.filter(closed_at=None))
    return Result(
        events=[call["operation"] for call in made],
        suppliers=[call.get("supplier") for call in made],
        state=booking.state,
        cases=[case.kind for case in cases],
        needless=[case.summary for case in cases if not person.needs_a_person(case)],
        violations=findings,
        asked_the_desk=asked_the_desk,
    )


def outcomes_of(operation, order):
    faults = list(ON_ANY_CALL)
    if order.is_gds and operation.startswith("flight"):
        faults += _in_a_gds(operation, order)
    if not order.is_gds:
        faults += AT_DUFFEL.get(operation, [])
    if not order.is_gds and operation == "flight.ticket" and not order.is_instant:
        faults += [*PENDING_PAYMENTS, ("payment_unrecorded", {})]
    if not operation.endswith(READS):
        faults += ON_WRITES
    if operation in PRICED:
        faults += ON_OFFERS
    if order.extras and operation in ("flight.price", "flight.ticket"):
        faults.append(("seat_gone", {}))
    if order.credit and operation in ("flight.price", "flight.ticket"):
        faults.append(("credit_gone", {}))
    if operation == "flight.extras":
        faults.append(("expired", {}))
    if operation == "payment.authorize":
        faults.append(("authentication_required", {}))
    return [(operation, *fault) for fault in faults]


def payment_needs_a_person(script):
    """Duffel lists the payment as failed, or the airline has one that Duffel does not list."""
    _, fault, options = script.fault
    return fault == "payment_unrecorded" or options.get("then") == "failed"


def _in_a_gds(operation, order):
    faults = [("expired_token", {})]
    if operation in ("flight.hold", "flight.ticket", "flight.look_up"):
        faults += ON_SEGMENTS
    if operation == "flight.workbench":
        faults.append(("expired", {}))
    if operation == "flight.ticket" and order.ticketing == "queue":
        faults.append(("never_ticketed", {}))
    return faults


def instants_around(events, position):
    """Before and after the call, the commit that claimed it, and the one that recorded it."""
    commits = [index for index, event in enumerate(events) if event == COMMIT]
    claim = max(commit for commit in commits if commit < position)
    record = min(commit for commit in commits if commit > position)
    instants = {at + step for at in (claim, position, record) for step in (0, 1)}
    return sorted(instant for instant in instants if instant < len(events))


def explore(run, order, positions, *, stop_at=None):
    """Each outcome of each of those calls, with no crash and then with one at each instant."""
    clean = run(Script(stop_at=stop_at)).events
    for position in positions:
        for turn, fault in enumerate(outcomes_of(clean[position], order)):
            script = Script(position, fault, stop_at=stop_at)
            result = run(script)
            yield script, result
            for instant in instants_around(result.events, position)[turn % STRIDE :: STRIDE]:
                script = Script(position, fault, instant, stop_at)
                yield script, run(script)
