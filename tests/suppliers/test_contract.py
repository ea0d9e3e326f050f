"""What the saga may assume of every write of every adapter. The sandbox's ledger is the judge."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from tests.suppliers.journeys import CANCELLATIONS, JOURNEYS
from tests.suppliers.scripted import done, usd, verdict
from travelagent.sandbox import serve
from travelagent.suppliers.outcomes import Done, NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Doubt, Operation, Status, Write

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

    @property
    def needs_a_person(self):
        return self.adapter.doubt(self.write) is Doubt.PERSON

    def look_up(self):
        """Where the API cannot, a person finds the locator at a terminal and types it in."""
        if not self.needs_a_person:
            return done(self.adapter.look_up(self.write))
        assert verdict(self.adapter.look_up(self.write)) == (Refused, Recovery.PERSON)
        return done(self.adapter.retrieve(self.ledger()[0][0])) if self.ledger() else None

    def finish(self):
        """A GDS voids and releases in two calls, and a second send carries on after the first."""
        record = self.look_up()
        return done(self.send()) if record.status is Status.HELD and record.tickets else record

    def ledger(self):
        entries = self.sandbox.ledger()[self.journey.section]
        return [(entry["reference"], entry["status"], entry["amount"]) for entry in entries]

    def assert_happened_once(self, record):
        assert record.status is self.journey.result
        amount = str(self.write.amount.amount)
        assert self.ledger() == [(record.reference, in_ledger(record.status), amount)]
        assert (record.amount, record.our_reference) == (self.write.amount, self.write.reference)

    def assert_nothing_happened(self):
        before = self.write.target
        assert self.look_up() == before
        assert [status for _, status, _ in self.ledger()] == (
            [in_ledger(before.status)] if before else []
        )


def in_ledger(status):
    return Status.HELD if status is Status.QUEUED else status


@contextmanager
def prepared(journey, sandbox, loopback):
    # The clock stands still, or a consolidator or a void deadline could move between two reads.
    with time_machine.travel(datetime.now(UTC), tick=False):
        adapter = journey.build(loopback)
        yield Step(journey, sandbox, adapter, journey.prepare(adapter))


@pytest.fixture
def step(journey, sandbox, loopback):
    with prepared(journey, sandbox, loopback) as step:
        yield step


@pytest.fixture(params=CANCELLATIONS)
def cancellation(request, sandbox, loopback):
    with prepared(JOURNEYS[request.param], sandbox, loopback) as step:
        yield step


def test_a_write_reports_the_record_that_every_way_of_reading_then_finds(step):
    record = done(step.send())
    step.assert_happened_once(record)
    assert step.look_up() == record
    shown = record
    if record.status is Status.CANCELLED:
        # Without our own earlier record, two suppliers say less of what was cancelled.
        less = {"amadeus": None, "sabre_hotels": record.at_unknown_cost()}
        shown = less.get(step.adapter.name, record)
    assert done(step.adapter.retrieve(record.id)) == shown
    assert done(step.adapter.retrieve(record.reference)) == shown
    now, minute = datetime.now(UTC), timedelta(minutes=1)
    if step.adapter.capabilities.find_lost:
        assert done(step.adapter.list_records(now - minute)) == [record]
        assert done(step.adapter.list_records(now + minute)) == []
    else:
        assert verdict(step.adapter.list_records(now - minute)) == (Refused, Recovery.PERSON)


def test_the_same_write_sent_twice_happens_once_unless_the_adapter_forbids_resending(step):
    first, second = done(step.send()), done(step.send())
    if step.needs_a_person:
        assert [reference for reference, _, _ in step.ledger()] == [
            first.reference,
            second.reference,
        ]
    else:
        assert first == second
        step.assert_happened_once(step.look_up())


def test_what_an_adapter_does_is_what_it_declares(step):
    can, operation = step.adapter.capabilities, step.write.operation
    record = done(step.send())
    assert step.needs_a_person is (step.write.target is None and not can.find_lost)
    assert can.hold or operation is not Operation.HOLD
    assert can.void or record.status is not Status.VOIDED
    if record.status in (Status.HELD, Status.QUEUED, Status.TICKETED):
        sold = [journey.schedule for journey in step.write.offer.slices]
        assert [part.schedule for part in record.itinerary] == sold
    if operation is Operation.HOLD:
        assert (record.free_until is not None) is can.void


def test_a_cancellation_comes_to_what_was_quoted(cancellation):
    step, target = cancellation, cancellation.write.target
    terms = done(step.adapter.quote_cancellation(target, step.write.offer))
    step.assert_nothing_happened()
    assert terms.refund + terms.credit + terms.penalty == target.amount
    assert terms.void is (step.journey.result is Status.VOIDED)
    if target.status in (Status.TICKETED, Status.BOOKED):
        assert terms.valid_until == target.free_until
        greedy = step.write.replace(amount=terms.refund + usd("0.01"))
        assert step.adapter.send(greedy).code == REFUND_TOO_SMALL
        step.assert_nothing_happened()
    record = done(step.adapter.send(step.write.replace(amount=terms.refund, credit=terms.credit)))
    step.assert_happened_once(record)
    assert record.penalty == terms.penalty
    assert isinstance(step.adapter.quote_cancellation(target, step.write.offer), Refused)


def test_a_quote_that_fails_is_not_a_refusal(cancellation):
    step = cancellation
    for operation in (LOOK_UPS[step.journey.section], "flight.cancel_quote"):
        step.sandbox.arm(operation, "error")
    outcome = step.adapter.quote_cancellation(step.write.target, step.write.offer)
    assert isinstance(outcome, NotSent | Unknown)


def test_checking_access_buys_nothing_and_searches_nothing(journey, sandbox, loopback):
    done(journey.build(loopback).check_access())
    calls = {call["operation"] for call in sandbox.ledger()["calls"]}
    assert calls
    assert calls <= {"supplier.sign_in", "hotel.verify", *LOOK_UPS.values()}


def test_a_refusal_leaves_nothing_behind(step):
    outcome, recovery = verdict(step.send("refuse"))
    assert outcome is Refused
    assert recovery in step.journey.on_refusal
    step.assert_nothing_happened()


@pytest.mark.parametrize("fault", ["rate_limit", "unreachable", "expired_token"])
def test_a_write_that_was_turned_away_can_be_sent_again(step, fault):
    outcome = step.send(fault)
    recovery = Recovery.REFRESH_TOKEN if fault == "expired_token" else Recovery.WAIT
    assert verdict(outcome) == (NotSent, recovery)
    assert (outcome.retry_after is not None) is (fault == "rate_limit")
    step.assert_nothing_happened()
    step.assert_happened_once(done(step.send()))


@pytest.mark.parametrize(
    ("fault", "options"), [("lost_reply", {}), ("garbled", {}), ("delay", {"seconds": 60})]
)
def test_a_write_whose_answer_never_came_is_in_doubt_and_can_be_found(step, fault, options):
    outcome = step.send(fault, **options)
    if fault == "garbled" and step.write.target and isinstance(outcome, Done):
        # The reply's body was not needed: the record is read again in any case.
        step.assert_happened_once(outcome.value)
    else:
        assert (type(outcome), outcome.pending_for) == (Unknown, None)
    step.assert_happened_once(step.finish())
    if step.adapter.doubt(step.write) is Doubt.REPLAY:
        step.assert_happened_once(done(step.send()))


def test_a_server_error_is_in_doubt_even_though_nothing_happened(step):
    assert isinstance(step.send("error"), Unknown)
    step.assert_nothing_happened()


def test_a_write_that_lands_late_is_absent_and_then_found(step):
    assert isinstance(step.send("late", seconds=5), Unknown)
    step.assert_nothing_happened()
    with time_machine.travel(datetime.now(UTC) + timedelta(seconds=6)):
        step.assert_happened_once(step.finish())


def test_a_look_up_that_fails_is_not_an_absence(step):
    record = done(step.send())
    for fault in ("refuse", "error", "rate_limit", "unreachable", "lost_reply", "garbled"):
        step.sandbox.arm(LOOK_UPS[step.journey.section], fault)
        adapter = step.adapter
        outcome = (
            adapter.retrieve(record.id) if step.needs_a_person else adapter.look_up(step.write)
        )
        assert isinstance(outcome, Refused if fault == "refuse" else NotSent | Unknown), fault


def test_a_record_that_does_not_exist_is_none(step):
    for identifier in ("ord_none", "pi_none", "NOSUCH", " "):
        assert done(step.adapter.retrieve(identifier)) is None


def test_a_lost_reply_is_found_over_a_real_connection_too(journey, sandbox):
    with serve(sandbox) as server:
        adapter = journey.build(None, server.url)
        step = Step(journey, sandbox, adapter, journey.prepare(adapter))
        assert isinstance(step.send("lost_reply"), Unknown)
        step.assert_happened_once(step.finish())
