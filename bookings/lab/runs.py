"""Runs one scenario through both agents. The demo is one process, so runs live in its memory."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import connection

from bookings.conversation.search import queries
from bookings.core.errors import BookingError, ConflictError
from bookings.lab import control, product
from bookings.lab.baselines.choice import Baseline, baseline_for
from bookings.lab.baselines.desk import Desk
from bookings.lab.baselines.react import ModelFailedError
from bookings.lab.scenarios import Scenario, word_request
from bookings.lab.verdict import Account, Ledger
from bookings.models import Booking
from bookings.providers import registry
from bookings.services import book
from bookings.shopping import searches
from travelagent.accounts.models import User
from travelagent.assistant import Context, Dialogue, Model, understand
from travelagent.domain.memberships import NO_ACCOUNTS

logger = logging.getLogger(__name__)

MAX_RUNS_KEPT = 20
PATIENCE = 90
"""Seconds that the scripted traveler waits for one answer."""
DAYS_AHEAD = range(240, 350)
"""Far from the dates that people try, since a fare that jumps stays up."""

_runs: deque["Run"] = deque(maxlen=MAX_RUNS_KEPT)
_starting = threading.Lock()


@dataclass
class AgentRun:
    """One agent's run, in a thread of its own."""

    read: Callable[[], tuple[Account, Ledger]]
    ending: tuple[Account, Ledger] | None = None
    """The result as the run ended. The booking and the shared ledger may change later."""
    finished: bool = False
    error: str = ""

    def start(self, work: Callable[[], None]) -> None:
        threading.Thread(target=self._carry_out, args=(work,), name="lab", daemon=True).start()

    def _carry_out(self, work: Callable[[], None]) -> None:
        try:
            work()
            self.ending = self.read()
        except (BookingError, ModelFailedError) as error:
            self.error = str(error)
        except Exception:
            logger.exception("A run of the failure lab broke.")
            self.error = "The lab itself failed. The demo's log has the cause."
        finally:
            self.finished = True
            connection.close()


@dataclass
class Run:
    booking_id: UUID
    user: User
    scenario: Scenario
    request: str
    baseline: Baseline
    ours: AgentRun
    theirs: AgentRun

    @property
    def finished(self) -> bool:
        return self.ours.finished and self.theirs.finished


def configured_baseline() -> Baseline:
    model = Model(
        name=settings.OPENAI_MODEL,
        api_key=settings.OPENAI_API_KEY,
        base_url=settings.OPENAI_BASE_URL or None,
        timeout=settings.MODEL_TIMEOUT.total_seconds(),
    )
    return baseline_for(model if model.name else None)


def find(booking_id: UUID, *, user: User) -> Run | None:
    return next(
        (run for run in list(_runs) if (run.booking_id, run.user) == (booking_id, user)), None
    )


def start(scenario: Scenario, *, user: User) -> Run:
    with _starting, ExitStack() as faults:
        _require_quiet(user)
        request, baseline = _fresh_request(user), configured_baseline()
        desk, calls_before = Desk(scenario, user.as_passenger()), control.count_calls()
        faults.enter_context(control.armed(scenario.faults))
        booking_id = book.open_booking(by=user, text=request, channel="web").pk
        ours = AgentRun(partial(_read_product, booking_id, calls_before))
        theirs = AgentRun(lambda: (desk.account, desk.sandbox.ledger()))
        run = Run(booking_id, user, scenario, request, baseline, ours, theirs)
        _runs.append(run)
        ours.start(partial(_travel, run, faults.pop_all()))
        theirs.start(partial(_run_baseline, run, desk))
    return run


def _require_quiet(user: User) -> None:
    """The sandbox gives a fault to whoever calls next, so no other booking may be running."""
    if missing := user.missing_details:
        raise ConflictError("profile_incomplete", f"Your profile lacks your {', '.join(missing)}.")
    if not all(run.finished for run in _runs) or Booking.objects.filter(busy=True).exists():
        raise ConflictError("busy", "Another trip is being worked on. Try again in a moment.")


def _fresh_request(user: User) -> str:
    """A request for unbooked dates with no cached search, which would hide faults and spend."""
    days = deque(DAYS_AHEAD)
    days.rotate(-Booking.objects.count())
    booked = set(user.reservations.values_list("first_day", flat=True))
    for offset in (ahead for ahead in days if user.today + timedelta(days=ahead) not in booked):
        text = word_request("ORD", "SFO", user.today + timedelta(days=offset), nights=3)
        request = understand(text, Dialogue(), Context(today=user.today), None).dialogue.request
        asked = (
            (name, query) for query in queries(request) for name in registry.switched_on(query.kind)
        )
        if not any(searches.find_shared(*search, NO_ACCOUNTS) for search in asked):
            return text
    raise ConflictError("busy", "The lab has used all its dates. Try again in a few minutes.")


def _travel(run: Run, faults: ExitStack) -> None:
    with faults:
        settle = partial(_wait_for, run.booking_id)
        product.travel(run.booking_id, run.request, run.scenario.traveler, settle)
    if run.scenario.cancels_flight and (reference := product.ticket_of(run.booking_id)):
        control.cancel_flight(reference)
        _wait_for(run.booking_id, has_problems=True)
        product.take_first_remedy(run.booking_id, settle)


def _run_baseline(run: Run, desk: Desk) -> None:
    run.baseline.run(desk, run.request, run.user.today)
    if run.scenario.cancels_flight:
        desk.cancel_flights()


def _wait_for(booking_id: UUID, **state: bool) -> None:
    deadline = time.monotonic() + PATIENCE
    while not Booking.objects.filter(pk=booking_id, busy=False, **state).exists():
        if time.monotonic() > deadline:
            raise BookingError("slow", f"The booking was still busy after {PATIENCE} seconds.")
        time.sleep(0.05)


def _read_product(booking_id: UUID, calls_before: int) -> tuple[Account, Ledger]:
    account = product.account_of(Booking.objects.get(pk=booking_id))
    return account, control.ledger_of(booking_id, calls_before=calls_before)
