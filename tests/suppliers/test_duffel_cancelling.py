"""Void, refund, penalty and airline credit, and what an airline does of its own accord."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from tests.suppliers.duffel_counter import open_counter
from tests.suppliers.payloads import FARE, FLIGHT, cancelled, refund_quote, segment, ticketed
from tests.suppliers.scripted import Script, done, duffel, target, usd, verdict
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Credit, Operation, Status

CENT = usd("0.01")
OUT = {"id": "sli_1", "segments": [segment()]}
BACK = {
    "id": "sli_2",
    "segments": [
        segment(
            origin=segment()["destination"],
            destination=segment()["origin"],
            departing_at="2030-02-12T08:00:00",
            arriving_at="2030-02-12T14:30:00",
        )
    ],
}


@pytest.fixture
def counter():
    with open_counter() as opened:
        yield opened


def read(order):
    return done(duffel(Script(order)).retrieve("ord_1"))


def quote(order, **refund):
    adapter = duffel(Script(order, refund_quote(**refund)))
    return adapter.quote_cancellation(target("ord_1", Status.TICKETED, FARE), FLIGHT)


@pytest.mark.parametrize("compact", [True, False])
@pytest.mark.parametrize(
    ("fare", "days", "money", "credit", "status"),
    [
        ("standard", 0, "1", "0", Status.VOIDED),
        ("standard", 3, "0", "0", Status.CANCELLED),
        ("flex", 3, "1", "0", Status.CANCELLED),
        ("semi_flex", 0, "0.8", "0", Status.CANCELLED),
        ("credited", 0, "0", "1", Status.CANCELLED),
    ],
)
def test_cancelling_comes_to_what_was_quoted(compact, fare, days, money, credit, status):
    with open_counter(compact=compact) as counter:
        paid = counter.buy(fare).amount
        counter.clock.shift(timedelta(days=days))
        terms = counter.terms()
        assert (terms.refund, terms.credit) == (paid * Decimal(money), paid * Decimal(credit))
        assert terms.refund + terms.credit + terms.penalty == paid
        assert terms.void is (status is Status.VOIDED)

        assert counter.cancel(terms.refund + CENT).code == REFUND_TOO_SMALL
        assert counter.cancel(terms.refund, terms.credit + CENT).code == REFUND_TOO_SMALL
        assert counter.entry["status"] == "ticketed"

        record = done(counter.cancel(terms.refund, terms.credit))
        assert (record.status, record.penalty) == (status, paid - terms.refund)
        assert (usd(counter.entry["penalty"]), usd(counter.entry["credit"])) == (
            record.penalty,
            terms.credit,
        )


def test_a_void_is_quoted_until_its_window_ends_and_no_longer(counter):
    window = counter.buy().free_until
    assert counter.terms().valid_until == window
    counter.clock.move_to(window)
    terms = counter.terms()
    assert (terms.void, terms.refund, terms.valid_until) == (False, usd(0), None)
    assert done(counter.cancel(usd(0))).status is Status.CANCELLED


@pytest.mark.parametrize("fare", ["flex", "semi_flex", "credited"])
def test_a_refund_or_a_credit_is_quoted_until_departure(counter, fare):
    counter.buy(fare)
    assert counter.terms().valid_until == counter.ticket.segments[0].departs_at


def test_a_hold_costs_nothing_to_cancel_and_a_cancelled_order_has_no_terms(counter):
    hold = counter.buy(operation=Operation.HOLD)
    assert (counter.terms().penalty, counter.terms().void) == (usd(0), False)
    done(counter.cancel(hold.amount))
    assert counter.adapter.quote_cancellation(hold, counter.ticket).code == "already_cancelled"


def test_a_credit_has_its_code_and_its_expiry(counter):
    ticket = counter.buy("credited")
    [credit] = done(counter.cancel(usd(0), ticket.amount)).credits
    assert (credit.code, credit.amount) == (ticket.tickets[0], ticket.amount)
    assert credit.expires_on == date(2028, 1, 12)


def test_money_will_do_in_place_of_credit(counter):
    paid = counter.buy().amount
    assert done(counter.cancel(usd(0), paid)).status is Status.VOIDED


def test_a_credit_that_the_airline_has_yet_to_issue_has_no_code():
    record = read(cancelled("2030-01-12T00:00:00Z", refund_to="voucher", refund_amount="300"))
    assert record.credits == (Credit(code="", name="Airline credit", amount=usd(300)),)


def test_a_refund_can_be_part_money_and_part_credit():
    listed = [{"credit_amount": "100.00", "credit_currency": "USD"}]
    terms = done(quote(ticketed(), refund_amount="250.00", airline_credits=listed))
    assert (terms.refund, terms.credit, terms.penalty) == (usd(250), usd(100), usd(50))
    assert not terms.void


@pytest.mark.parametrize(
    "refund", [{"refund_amount": None}, {"refund_currency": "EUR"}, {"refund_to": "elsewhere"}]
)
def test_a_refund_that_the_airline_does_not_state_is_neither_quoted_nor_claimed(refund):
    assert verdict(quote(ticketed(), **refund)) == (Refused, Recovery.PERSON)
    record = read(cancelled("2030-01-12T00:00:00Z", **refund))
    assert (record.penalty, record.penalty_shown) == (FARE, False)


def test_a_schedule_change_shows_in_the_itinerary(counter):
    out, back = counter.buy().itinerary
    assert (out, back) == counter.ticket.slices
    counter.sandbox.disrupt(counter.record.reference, minutes=95, slice=1)
    record = counter.read()
    assert (record.itinerary[0], record.seats) == (out, Seats.CONFIRMED)
    assert record.itinerary[1].last.arrives_at == back.last.arrives_at + timedelta(minutes=95)


def test_flights_that_the_airline_cancelled_have_no_seats_and_are_refunded_in_full(counter):
    ticket = counter.buy("basic")
    counter.sandbox.disrupt(ticket.reference, cancelled=True)
    record = counter.read()
    assert (record.status, record.seats) == (Status.TICKETED, Seats.NONE)
    assert (record.itinerary, record.segment_statuses) == (ticket.itinerary, ("UN", "HK"))
    counter.clock.shift(timedelta(days=46))
    assert (counter.terms().refund, counter.terms().valid_until) == (ticket.amount, None)
    assert done(counter.cancel(ticket.amount)).penalty == usd(0)


def test_cancelled_flights_keep_their_place_though_the_order_drops_them():
    record = read(ticketed(slices=[BACK], airline_initiated_changes=[{"removed": [OUT]}]))
    assert [journey.first.origin for journey in record.itinerary] == ["ORD", "SFO"]
    assert record.segment_statuses == ("UN", "HK")


def test_flights_that_the_airline_cancelled_and_then_replaced_have_seats():
    other = {"segments": [segment(marketing_carrier_flight_number="2")]}
    changes = [{"removed": [OUT]}, {"added": [other]}]
    assert (
        read(ticketed(slices=[other], airline_initiated_changes=changes)).seats is Seats.CONFIRMED
    )


@pytest.mark.parametrize("broken", [None, {"segments": []}, {"segments": [{"origin": 1}]}])
def test_an_order_whose_flights_cannot_be_read_is_still_a_record(broken):
    record = read(ticketed(slices=[OUT, broken]))
    assert (record.status, record.itinerary, record.seats) == (Status.TICKETED, (), Seats.CONFIRMED)
    assert read(ticketed(airline_initiated_changes=[{"removed": [broken]}])).seats is Seats.NONE
