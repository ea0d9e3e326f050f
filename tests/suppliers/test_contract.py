"""What the saga may assume of every write of every adapter. The sandbox's ledger is the judge."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from tests.suppliers.scripted import done, verdict
from travelagent.sandbox import serve
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Doubt, Operation, Write

LOOK_UPS = {"flights": "flight.look_up", "hotels": "hotel.look_up", "payments": "payment.look_up"}


@dataclass
class Step:
    """A write that is ready to be sent."""

    journey: object
    sandbox: object
    adapter: object
    write: Write

    def send(self, fault=None, **options):
        if fault:
            self.sandbox.arm(self.write.operation.value, fault, **options)
        return self.adapter.send(self.write)

    def look_up(self):
        return done(self.adapter.look_up(self.write))

    def ledger(self):
        entries = self.sandbox.ledger()[self.journey.section]
        return [(each["reference"], each["status"], each["amount"]) for each in entries]

    def assert_happened_once(self, record):
        assert record.status is self.journey.result
        assert self.ledger() == [(record.reference, record.status, str(self.write.amount.amount))]
        assert (record.amount, record.our_reference) == (self.write.amount, self.write.reference)

    def assert_nothing_happened(self):
        before = self.write.target
        assert self.look_up() == before
        assert [status for _, status, _ in self.ledger()] == ([before.status] if before else [])


@pytest.fixture
def step(journey, sandbox, loopback):
    adapter = journey.build(loopback)
    return Step(journey, sandbox, adapter, journey.prepare(adapter))


def test_a_write_reports_the_record_that_every_way_of_reading_then_finds(step):
    record = done(step.send())
    step.assert_happened_once(record)
    assert step.look_up() == record
    assert done(step.adapter.retrieve(record.id)) == record
    assert done(step.adapter.retrieve(record.reference)) == record
    now, minute = datetime.now(UTC), timedelta(minutes=1)
    assert done(step.adapter.list_records(now - minute)) == [record]
    assert done(step.adapter.list_records(now + minute)) == []


def test_the_same_write_sent_twice_happens_once(step):
    assert done(step.send()) == done(step.send())
    step.assert_happened_once(step.look_up())


def test_a_refusal_leaves_nothing_behind(step):
    assert verdict(step.send("refuse")) == (Refused, step.journey.on_refusal)
    step.assert_nothing_happened()


@pytest.mark.parametrize("fault", ["rate_limit", "unreachable"])
def test_a_write_that_was_turned_away_can_be_sent_again(step, fault):
    outcome = step.send(fault)
    assert verdict(outcome) == (NotSent, Recovery.WAIT)
    assert (outcome.retry_after is not None) is (fault == "rate_limit")
    step.assert_nothing_happened()
    step.assert_happened_once(done(step.send()))


@pytest.mark.parametrize(
    ("fault", "options"), [("lost_reply", {}), ("garbled", {}), ("delay", {"seconds": 60})]
)
def test_a_write_whose_answer_never_came_is_in_doubt_and_can_be_found(step, fault, options):
    outcome = step.send(fault, **options)
    if (fault, step.write.operation) == ("garbled", Operation.CANCEL_FLIGHT):
        # The confirmation's body is not needed: the order is read again in any case.
        step.assert_happened_once(done(outcome))
    else:
        assert (type(outcome), outcome.pending_for) == (Unknown, None)
    step.assert_happened_once(step.look_up())
    if step.adapter.doubt(step.write) is Doubt.REPLAY:
        step.assert_happened_once(done(step.send()))


def test_a_server_error_is_in_doubt_even_though_nothing_happened(step):
    assert isinstance(step.send("error"), Unknown)
    step.assert_nothing_happened()


def test_a_write_that_lands_late_is_absent_and_then_found(step):
    assert isinstance(step.send("late", seconds=30), Unknown)
    step.assert_nothing_happened()
    with time_machine.travel(datetime.now(UTC) + timedelta(seconds=31)):
        step.assert_happened_once(step.look_up())


def test_a_look_up_that_fails_is_not_an_absence(step):
    done(step.send())
    for fault in ("refuse", "error", "rate_limit", "unreachable", "lost_reply", "garbled"):
        step.sandbox.arm(LOOK_UPS[step.journey.section], fault)
        outcome = step.adapter.look_up(step.write)
        assert isinstance(outcome, Refused if fault == "refuse" else NotSent | Unknown), fault


def test_a_record_that_does_not_exist_is_none(step):
    for identifier in ("ord_none", "pi_none", "NOSUCH", " "):
        assert done(step.adapter.retrieve(identifier)) is None


def test_a_lost_reply_is_found_over_a_real_connection_too(journey, sandbox):
    with serve(sandbox) as server:
        adapter = journey.build(None, server.url)
        step = Step(journey, sandbox, adapter, journey.prepare(adapter))
        assert isinstance(step.send("lost_reply"), Unknown)
        step.assert_happened_once(step.look_up())
