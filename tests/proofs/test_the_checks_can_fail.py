"""Each safeguard is taken out, or the evidence doctored, in turn, and the judge must notice."""

from copy import deepcopy
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import cache, partial

import pytest

from bookings.core import products
from bookings.decisions import decide, polling
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import add_step
from bookings.models import Step
from bookings.quotes import terms
from bookings.saga import records, writes
from tests.proofs.amendments import A_DAY_LATER, A_NIGHT_LATER, FLIGHT_AT, VOID, Exchanged
from tests.proofs.consents import story_of
from tests.proofs.enumeration import Script, bench
from tests.proofs.judge import violations
from tests.proofs.orders import CREDIT_ORDERS, EXTRAS_ORDERS, ORDERS, PARTY
from tests.proofs.story import Part
from tests.world import open_world
from travelagent.sandbox.flights.desk import FlightDesk
from travelagent.suppliers.adapter import Adapter
from travelagent.suppliers.duffel import Duffel, payments
from travelagent.suppliers.duffel.orders import Order
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import Doubt, Operation

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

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
        step = reservation.attempts.pop()
        Step.objects.filter(pk=step.pk).delete()
        return Job(job.call, partial(record_intent_then_outcome, step))

    def record_intent_then_outcome(step, booking, outcome):
        step.pk, step.reservation = None, booking.reservation(step.reservation_id)
        add_step(booking, step)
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
        return Done(write.target.replace(status=min(products.EFFECTS[operation])))

    monkeypatch.setattr(Adapter, "send", pretend)
    with bench(TICKET_FIRST, trigger=HOTEL_FAILS) as run:
        findings = " ".join(run(Script()).violations)
    assert "leftover with no Case" in findings
    assert "false statement" in findings


def test_a_compensation_that_is_never_registered_is_caught(monkeypatch):
    for operation in (Operation.HOLD, Operation.TICKET):
        monkeypatch.delitem(products.COMPENSATIONS, operation)
    with bench(TICKET_FIRST, trigger=HOTEL_FAILS) as run:
        findings = " ".join(run(Script()).violations)
    assert "not at rest" in findings
    assert "which is ticketed" in findings


def test_a_room_that_goes_before_its_ticket_is_caught(monkeypatch):
    monkeypatch.setattr(decide, "_must_stay", lambda item, snapshot: False)
    with bench(VOID, trigger=("flight.cancel", "refuse")) as run:
        assert "went while its ticket stands" in " ".join(run(Script()).violations)


@cache
def eventful_trip():
    """Two travel. The second changes flight and room, and the first cancels, at a penalty."""
    with open_world(compact=True) as world:
        trip = world.book("penalty", role="arranger", travelers=PARTY)
        trip.quote_change("flight", **A_DAY_LATER).confirm()
        trip.quote_change("hotel", **A_NIGHT_LATER).confirm()
        trip.cancel(trip.part("flight", "traveler"), trip.part("hotel", "traveler"))
        return world.sandbox.ledger(), trip.read(), story_of(trip.row)


class Evidence:
    def __init__(self):
        self.ledger, self.booking, self.story = deepcopy(eventful_trip())
        self.cancelled_flight, self.changed_flight = self.ledger["flights"]
        self.cancelled_room, self.old_room, self.new_room = self.ledger["hotels"]
        self.card = self.ledger["payments"][0]

    def findings(self):
        return " ".join(violations(self.ledger, self.booking, self.story))

    def retell(self, **changes):
        self.story = replace(self.story, **changes)

    def reword(self, old, new):
        assert old in self.booking["messages"][-1]["text"]
        for message in self.booking["messages"]:
            message["text"] = message["text"].replace(old, new)

    def consent_to_another_hotel(self):
        [bought] = self.story.purchases
        more = Part(bought.parts[-1].traveler, "hotels", "hotel 2", "A hotel in the next city")
        self.retell(purchases=[replace(bought, parts=(*bought.parts, more))])

    def end_with_a_change_that_was_not_made(self):
        self.reword("Your trip is now without", "Your trip is changed")
        self.retell(changes=self.story.changes[::-1])
        self.changed_flight["changes"] = 0


def add(record, name, amount):
    record[name] = str(Decimal(record[name]) + amount)


DOCTORED = {
    "confirmed with no hotels": Evidence.consent_to_another_hotel,
    "wrong name": lambda run: run.changed_flight.update(
        passengers=run.cancelled_flight["passengers"]
    ),
    "cancelled without consent": lambda run: run.retell(cancellations=[]),
    "neither the old nor the new hotels": lambda run: run.new_room.update(status="cancelled"),
    "neither the old nor the new flights": lambda run: run.changed_flight.update(status="voided"),
    "changed without consent": lambda run: run.changed_flight.update(changes=2),
    "was not changed": Evidence.end_with_a_change_that_was_not_made,
    "leftover with no Case": lambda run: run.old_room.update(status="booked"),
    "went while its ticket stands": lambda run: run.cancelled_flight.update(status="ticketed"),
    "worse terms than agreed": lambda run: add(run.cancelled_flight, "penalty", 1),
    "overcharged": lambda run: add(run.card, "refunded", -1),
    "undercharged": lambda run: add(run.card, "refunded", 1),
    "came back": lambda run: add(run.card, "refunded", 10_000),
    "not told of a refund": lambda run: run.reword(", of which", ". Of that"),
    "not told the new times": lambda run: run.reword("leaves on", "goes on"),
    "not told of": lambda run: run.reword(
        "was cancelled, and the airline", "is gone, and the airline"
    ),
    "not told that the trip is cancelled": lambda run: run.booking.update(state="cancelled"),
    "changing, with no Case": lambda run: run.booking.update(state="changing"),
    "is not for [": lambda run: run.changed_flight["flights"].reverse(),
    "is not for Delta": lambda run: run.reword("is ticketed: ", "is ticketed: Delta DL1, "),
    "leaves on Sun 14 Feb": lambda run: run.reword("leaves on Sat 13 Feb", "leaves on Sun 14 Feb"),
    "did not retime": lambda run: run.reword(
        "in local times.", "The airline has changed the schedule."
    ),
    "is cancelled": lambda run: run.reword(
        "Your flight is ticketed:", "It has cancelled a flight of"
    ),
    "stands": lambda run: run.reword("Your trip is now without", "Your trip is cancelled, without"),
    "was not refunded": lambda run: run.reword("of which $", "of which $9"),
    "is refunded": lambda run: run.reword(
        "In all", "The charge of $1.00 on the company card was refunded."
    ),
    "in all, not 9": lambda run: run.reword("that is $", "that is $9"),
    "did not come to 9": lambda run: run.reword("kept $", "kept $9"),
    "did not come to 8": lambda run: run.reword("a refund of $", "a refund of $8"),
    "did not come to 6": lambda run: run.reword(
        "was cancelled, and the airline kept $", "was voided. $6.00 came back. Not $"
    ),
    "did not come to 7": lambda run: run.reword(
        "It confirmed a refund of $", "It gave a credit of $7"
    ),
}


def test_each_check_of_a_party_a_change_or_a_cancellation_can_fail():
    assert Evidence().findings() == ""
    missed = {}
    for finding, doctor in DOCTORED.items():
        doctor(evidence := Evidence())
        if finding not in evidence.findings():
            missed[finding] = evidence.findings()
    assert missed == {}


def findings_after(scene, *trigger, **options):
    with bench(scene, trigger=trigger, **options) as run:
        return " ".join(run(Script()).violations)


def test_waiting_for_a_ticket_number_that_never_comes_is_caught(monkeypatch):
    ticketless = (TICKET_FIRST, "flight.ticket", "no_ticket_number")
    assert not findings_after(*ticketless)
    monkeypatch.setattr(Order, "_is_confirmed", Order._everyone_has_a_ticket)
    assert "the trip waits for a ticket number" in findings_after(*ticketless)


def test_never_reading_a_late_ticket_number_is_caught(monkeypatch):
    late = (TICKET_FIRST, "flight.ticket", "no_ticket_number")
    assert not findings_after(*late, seconds=300)
    monkeypatch.setattr(polling, "NUMBER_PATIENCE", timedelta(0))
    assert "not told the ticket number" in findings_after(*late, seconds=300)


def test_buying_a_ticket_without_a_seat_that_has_gone_is_caught(monkeypatch):
    seat_gone = (EXTRAS_ORDERS[0], "flight.price", "seat_gone")
    assert not findings_after(*seat_gone)
    monkeypatch.setattr(terms, "objections", lambda check: [])
    assert "wrong extras" in findings_after(*seat_gone)


def test_voiding_a_ticket_that_gives_no_credit_back_is_caught(monkeypatch):
    with bench(CREDIT_ORDERS[0]) as run:
        stop_at = run(Script()).events.index("flight.ticket")
        assert not run(Script(stop_at=stop_at)).violations
        monkeypatch.setattr(FlightDesk, "_credit", lambda desk, order, ctx: None)
        assert run(Script(stop_at=stop_at)).cases == ["undo"]
        monkeypatch.setattr(writes, "_credit_due", lambda reservation: None)
        assert "credit lost" in " ".join(run(Script(stop_at=stop_at)).violations)


def test_resending_a_payment_is_caught(monkeypatch):
    unrecorded = (TICKET_FIRST, "flight.ticket", "payment_unrecorded")
    assert not findings_after(*unrecorded)
    monkeypatch.setattr(Duffel, "doubt", lambda self, write: Doubt.LOOK_UP)
    assert "paid for twice" in findings_after(*unrecorded)


def test_cancelling_past_a_pending_payment_is_caught(monkeypatch):
    pending = (TICKET_FIRST, "flight.ticket", "payment_pending")
    assert not findings_after(*pending, seconds=1200, error=True)
    monkeypatch.setattr(Duffel, "doubt", lambda self, write: Doubt.LOOK_UP_ONLY)
    monkeypatch.setattr(payments, "read_with_payments", lambda call, order: order.read())
    assert "something was charged" in findings_after(*pending, seconds=1200, error=True)


def test_refunding_a_lower_fare_as_if_it_were_cash_is_caught(monkeypatch):
    scene = Exchanged(FLIGHT_AT["travelport"])
    monkeypatch.setattr(records, "at_price_paid", lambda record, known, **options: record)
    findings = findings_after(scene)
    assert "refunded 100.00, and only 0 came back" in findings
    assert "nobody was told that the fare" in findings
