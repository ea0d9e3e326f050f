"""Moving a ticket to other flights. The sandbox's ledger is the judge."""

from datetime import timedelta
from decimal import Decimal

import pytest

from tests.suppliers.duffel_counter import open_counter
from tests.suppliers.payloads import FARE, FLIGHT, segment, ticketed
from tests.suppliers.scripted import (
    Script,
    done,
    duffel,
    flight_query,
    in_days,
    target,
    usd,
    verdict,
    write,
)
from tests.suppliers.test_examples import published
from tests.suppliers.test_specifications import Recorder
from travelagent.domain.money import Money
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import (
    Doubt,
    Exchange,
    Operation,
    Status,
    is_changed_or_refunded,
)

LATER = {1: 50}
ORDER = ticketed(available_actions=["change"], slices=[{"id": "sli_1", "segments": [segment()]}])


@pytest.fixture
def counter():
    with open_counter() as opened:
        yield opened


@pytest.fixture
def change(counter):
    counter.buy()
    return counter.change_to(done(counter.search_changes(LATER))[0])


def change_offer(number="2", **changes):
    return {
        "id": "oco_1",
        "order_id": "ord_1",
        "change_total_amount": "30.00",
        "change_total_currency": "USD",
        "refund_to": "balance",
        "slices": {"add": [{"segments": [segment(marketing_carrier_flight_number=number)]}]},
    } | changes


def search(*offers, ticket=FLIGHT, **query):
    exchange = Exchange(order="ord_1", ticket=ticket, replaced=(0,))
    adapter = duffel(Script(ORDER, {"data": {"order_change_offers": offers}}))
    return done(
        adapter.search(flight_query(legs=flight_query().legs[:1], exchange=exchange, **query))
    )


def send(*replies):
    [offer] = search(change_offer())
    ticket = target("ord_1", Status.TICKETED, FARE)
    change = write(Operation.CHANGE_FLIGHT, offer.change_cost, offer=offer, target=ticket)
    return duffel(Script(*replies)).send(change)


def test_a_change_offer_is_the_whole_journey_at_all_that_it_will_have_cost(counter, change):
    offer, ticket = change.offer, counter.ticket
    assert offer.slices[0] == ticket.slices[0]
    assert offer.slices[1].first.departs_at.date() == in_days(50)
    assert offer.price == ticket.price + offer.change_cost
    assert (offer.change_penalty, offer.holdable) == (usd(50), False)
    assert done(counter.adapter.price(offer)) == offer
    calls = [call["operation"] for call in counter.sandbox.ledger()["calls"]]
    assert calls.count("flight.search") == 1


def test_a_change_is_paid_for_once_however_often_it_is_sent(counter, change):
    record = done(counter.adapter.send(change))
    assert (record.itinerary, record.amount) == (change.offer.slices, change.offer.price)
    assert done(counter.adapter.send(change)) == record
    assert (counter.entry["changes"], usd(counter.entry["amount"])) == (1, record.amount)
    assert counter.entry["flights"] == [
        f"{leg.flight} {leg.departs_at:%Y-%m-%dT%H:%M}" for leg in change.offer.segments
    ]
    assert counter.adapter.doubt(change) is Doubt.LOOK_UP_ONLY


def test_both_ways_can_be_changed_and_then_changed_again(counter):
    counter.buy()
    for days in ({0: 60, 1: 63}, {0: 61}):
        counter.ticket = done(counter.search_changes(days))[0]
        record = done(counter.adapter.send(counter.change_to(counter.ticket)))
        assert (record.itinerary, record.amount) == (counter.ticket.slices, counter.ticket.price)


def test_a_refundable_fare_gives_the_difference_back(counter):
    paid = counter.buy("flex").amount
    offer = done(counter.search_changes({0: 46, 1: 49}))[0]
    assert offer.change_cost < usd(0)
    stingy = counter.change_to(offer).replace(amount=offer.change_cost - usd(1))
    assert verdict(counter.adapter.send(stingy)) == (Refused, Recovery.REPRICE)
    done(counter.adapter.send(counter.change_to(offer)))
    assert usd(counter.entry["amount"]) == paid + offer.change_cost


def test_a_fee_for_changing_is_lost_when_the_ticket_is_refunded(counter):
    counter.buy("semi_flex")
    offer = done(counter.search_changes(LATER))[0]
    done(counter.adapter.send(counter.change_to(offer)))
    refund = counter.terms().refund
    assert refund == (offer.price - offer.change_penalty) * Decimal("0.8")
    done(counter.cancel(refund))
    assert usd(counter.entry["penalty"]) == offer.price - refund


def test_the_flights_that_the_ticket_has_are_not_offered_even_at_new_times(counter):
    own = counter.buy().itinerary[1].first.flight
    counter.sandbox.disrupt(counter.record.reference, minutes=20, slice=1)
    offered = [offer.slices[1].first.flight for offer in done(counter.search_changes({1: 48}))]
    assert len(offered) == 5
    assert own not in offered


def test_a_cancelled_flight_can_be_changed_for_one_that_flies(counter):
    counter.sandbox.disrupt(counter.buy().reference, cancelled=True)
    offer = done(counter.search_changes({0: 45}))[0]
    assert done(counter.adapter.send(counter.change_to(offer))).seats is Seats.CONFIRMED


@pytest.mark.parametrize(
    ("fare", "operation"), [("basic", Operation.TICKET), ("standard", Operation.HOLD)]
)
def test_a_basic_fare_and_a_hold_cannot_be_changed(counter, fare, operation):
    counter.buy(fare, operation)
    assert counter.search_changes(LATER).code == "order_not_changeable"


@pytest.mark.parametrize("replaced", [(), (0, 0), (0, 1), (-1, 0)])
def test_a_search_for_slices_that_the_ticket_lacks_is_not_sent(replaced):
    exchange = Exchange(order="ord_1", ticket=FLIGHT, replaced=replaced)
    assert duffel(Script()).search(flight_query(exchange=exchange)).code == "invalid_query"


@pytest.mark.parametrize("operation", ["flight.change_quote", "flight.change"])
def test_a_dearer_change_is_refused_and_can_be_made_at_its_new_price(counter, change, operation):
    counter.sandbox.arm(operation, "price_up")
    outcome = counter.adapter.send(change)
    assert (outcome.code, verdict(outcome)) == ("price_changed", (Refused, Recovery.REPRICE))
    assert counter.entry["changes"] == 0
    dearer = done(counter.adapter.price(change.offer))
    assert dearer.change_cost > change.amount
    assert done(counter.adapter.send(counter.change_to(dearer))).amount == dearer.price


def test_a_change_that_became_cheaper_is_paid_at_its_own_cost(counter, change):
    generous = change.replace(amount=change.amount + usd(100))
    assert done(counter.adapter.send(generous)).amount == change.offer.price


@pytest.mark.parametrize(
    ("operation", "fault", "outcome", "changes"),
    [
        ("flight.change_quote", "refuse", Refused, 0),
        ("flight.change_quote", "lost_reply", NotSent, 0),
        ("flight.change_quote", "late", NotSent, 0),
        ("flight.change", "refuse", Refused, 0),
        ("flight.change", "expired", Refused, 0),
        ("flight.change", "rate_limit", NotSent, 0),
        ("flight.change", "error", Unknown, 0),
        ("flight.change", "lost_reply", Unknown, 1),
        ("flight.change", "late", Unknown, 1),
    ],
)
def test_only_a_confirmation_can_be_in_doubt_and_a_look_up_settles_it(
    counter, change, operation, fault, outcome, changes
):
    counter.sandbox.arm(operation, fault, seconds=60)
    assert type(counter.adapter.send(change)) is outcome
    counter.clock.shift(timedelta(seconds=60))
    assert counter.entry["changes"] == changes
    assert is_changed_or_refunded(change, done(counter.adapter.look_up(change))) is bool(changes)


def test_an_offer_is_stale_once_the_order_has_changed(counter):
    counter.buy()
    first, second, *_ = map(counter.change_to, done(counter.search_changes(LATER)))
    done(counter.adapter.send(first))
    assert verdict(counter.adapter.send(second)) == (Refused, Recovery.SEARCH_AGAIN)


def test_a_late_change_does_not_land_on_an_order_that_was_cancelled_first(counter, change):
    counter.sandbox.arm("flight.change", "late", seconds=60)
    counter.adapter.send(change)
    done(counter.cancel(counter.record.amount))
    counter.clock.shift(timedelta(seconds=60))
    assert (counter.entry["status"], counter.entry["changes"]) == ("voided", 0)
    assert isinstance(counter.adapter.send(change), Refused)


def test_an_offer_is_left_out_unless_it_settles_in_money_and_suits_the_query():
    offers = search(
        change_offer(id="credit", change_total_amount="-20", refund_to="airline_credits"),
        change_offer(id="unpriced", change_total_amount=None),
        change_offer(id="foreign", change_total_currency="EUR"),
        change_offer(id="stop", slices={"add": [{"segments": [segment(), segment()]}]}),
        change_offer(id="pays", refund_to="airline_credits"),
        change_offer(id="money", change_total_amount="-20"),
        nonstop=True,
    )
    assert [offer.id for offer in offers] == ["money", "pays"]


@pytest.mark.parametrize(
    "pending",
    [
        change_offer(number="3"),
        change_offer(order_id="ord_2"),
        change_offer(change_total_currency="EUR"),
        change_offer(change_total_amount="-20", refund_to="voucher"),
    ],
)
def test_a_pending_change_that_is_not_the_one_agreed_to_is_not_confirmed(pending):
    assert isinstance(send(ORDER, {"data": pending}), Refused)


def test_a_change_that_the_order_does_not_show_yet_is_in_doubt():
    pending = {"data": change_offer()}
    assert isinstance(send(ORDER, pending, pending, ORDER), Unknown)


def test_duffels_example_change_offer_is_read():
    example = published("duffel/sdk-examples/order_change_offers")["mockOrderChangeOffer"]
    [offer] = search(example, ticket=FLIGHT.replace(price=Money.of(100, "GBP")))
    amounts = (offer.price, offer.change_cost, offer.change_penalty)
    assert [str(amount) for amount in amounts] == ["£130.20", "£30.20", "£10.50"]


def test_a_disruption_a_change_and_a_credit_follow_the_specification():
    with open_counter(wrap=Recorder) as counter:
        counter.sandbox.disrupt(counter.buy("credited").reference, minutes=30)
        offer = done(counter.adapter.price(done(counter.search_changes(LATER))[0]))
        done(counter.adapter.send(counter.change_to(offer)))
        assert done(counter.cancel(usd(0))).credits
    counter.transport.validate("duffel")
