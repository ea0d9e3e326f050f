"""Each safeguard is taken out in turn, and the enumeration and its judge must notice."""

from functools import partial

import pytest

from bookings.jobs import Job
from bookings.saga import ordering, writes
from tests.proofs.enumeration import Script, bench
from tests.proofs.orders import ORDERS
from travelagent.suppliers.adapter import Adapter
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import Operation

pytestmark = pytest.mark.django_db

TICKET_FIRST = ORDERS[1]
HOTEL_FAILS = ("hotel.book", "refuse")


def findings_after_crashing_past(operation, **options):
    with bench(TICKET_FIRST, **options) as run:
        instant = run(Script()).events.index(operation) + 1
        return " ".join(run(Script(crash_at=instant)).violations)


def test_recording_the_intent_after_the_call_is_caught(monkeypatch):
    assert not findings_after_crashing_past("payment.authorize")
    begin = writes.begin

    def begin_without_committing(booking, reservation, *decision):
        job = begin(booking, reservation, *decision)
        step = reservation.steps.model.objects.filter(reservation=reservation).last()
        step.delete()
        return Job(job.call, partial(record_intent_then_outcome, step))

    def record_intent_then_outcome(step, booking, outcome):
        step.save()
        writes._record(step.pk, booking, outcome)

    monkeypatch.setattr(writes, "begin", begin_without_committing)
    assert "leftover with no Case" in findings_after_crashing_past("payment.authorize")


def test_giving_up_without_a_look_up_is_caught(monkeypatch):
    assert not findings_after_crashing_past("flight.hold")
    monkeypatch.setattr(Adapter, "look_up", lambda self, write: Done(None))
    assert "reported as rolled back, but something" in findings_after_crashing_past("flight.hold")


@pytest.mark.parametrize("operation", [Operation.CANCEL_FLIGHT, Operation.RELEASE])
def test_a_compensation_that_only_claims_to_have_run_is_caught(monkeypatch, operation):
    send = Adapter.send

    def pretend(self, write):
        if write.operation is not operation:
            return send(self, write)
        return Done(write.target.replace(status=min(ordering.EFFECTS[operation])))

    monkeypatch.setattr(Adapter, "send", pretend)
    with bench(TICKET_FIRST, trigger=HOTEL_FAILS) as run:
        findings = " ".join(run(Script()).violations)
    assert "leftover with no Case" in findings
    assert "false statement" in findings


def test_a_compensation_that_is_never_registered_is_caught(monkeypatch):
    for operation in (Operation.HOLD, Operation.TICKET):
        monkeypatch.delitem(ordering.COMPENSATIONS, operation)
    with bench(TICKET_FIRST, trigger=HOTEL_FAILS) as run:
        findings = " ".join(run(Script()).violations)
    assert "not at rest" in findings
    assert "which is ticketed" in findings
