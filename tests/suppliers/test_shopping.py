"""Searching, pricing and the faults that belong to one kind of supplier, against the sandbox."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
import time_machine

from tests.suppliers import journeys
from tests.suppliers.scripted import (
    done,
    duffel,
    flight_query,
    hotel_query,
    liteapi,
    stripe,
    usd,
    verdict,
)
from travelagent.domain.offers import Cabin
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation, Status


@pytest.fixture(params=["flight", "hotel"])
def kind(request):
    return request.param


@pytest.fixture
def adapter(kind, loopback):
    return {"flight": duffel, "hotel": liteapi}[kind](loopback)


@pytest.fixture
def query(kind):
    return {"flight": flight_query, "hotel": hotel_query}[kind]()


def statuses(sandbox, section):
    return [entry["status"] for entry in sandbox.ledger()[section]]


def test_a_search_is_one_call_and_puts_the_cheapest_first(kind, adapter, query, sandbox):
    prices = [offer.price for offer in done(adapter.search(query))]
    assert len(prices) > 1
    assert prices == sorted(prices)
    assert [call["operation"] for call in sandbox.ledger()["calls"]] == [f"{kind}.search"]


def test_nothing_for_sale_is_an_empty_search(kind, adapter, query, sandbox):
    sandbox.arm(f"{kind}.search", "no_results")
    assert done(adapter.search(query)) == []


def test_pricing_changes_nothing_when_nothing_has_changed(adapter, query):
    for offer in done(adapter.search(query)):
        stored = type(offer).model_validate(offer.to_json())
        again = done(adapter.price(done(adapter.price(stored))))
        assert (again.facts(), again.identity) == (offer.facts(), offer.identity)


def test_pricing_shows_a_rise(kind, adapter, query, sandbox):
    offer = done(adapter.search(query))[0]
    sandbox.arm(f"{kind}.price", "price_up")
    assert done(adapter.price(offer)).price == offer.price * Decimal("1.1")


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        ("refuse", Refused),
        ("rate_limit", NotSent),
        ("unreachable", NotSent),
        ("error", Unknown),
        ("lost_reply", Unknown),
        ("garbled", Unknown),
    ],
)
def test_a_failed_search_or_pricing_is_an_outcome(kind, adapter, query, sandbox, fault, outcome):
    offer = done(adapter.search(query))[0]
    sandbox.arm(f"{kind}.search", fault)
    sandbox.arm(f"{kind}.price", fault)
    assert isinstance(adapter.search(query), outcome)
    assert isinstance(adapter.price(offer), outcome)


def test_an_expired_offer_calls_for_a_new_search(kind, adapter, query, sandbox):
    offer = done(adapter.search(query))[0]
    sandbox.arm(f"{kind}.price", "expired")
    assert verdict(adapter.price(offer)) == (Refused, Recovery.SEARCH_AGAIN)


@pytest.mark.parametrize(
    ("build", "prepare", "fault", "recovery"),
    [
        (duffel, journeys.hold, "expired", Recovery.SEARCH_AGAIN),
        (duffel, journeys.instant_order, "expired", Recovery.SEARCH_AGAIN),
        (duffel, journeys.instant_order, "price_up", Recovery.REPRICE),
        (duffel, journeys.pay, "expired", Recovery.DROP_OFFER),
        (duffel, journeys.pay, "price_up", Recovery.REPRICE),
        (liteapi, journeys.book, "expired", Recovery.SEARCH_AGAIN),
        (liteapi, journeys.book, "price_up", Recovery.SEARCH_AGAIN),
        (stripe, journeys.authorize, "authentication_required", Recovery.PERSON),
    ],
)
def test_a_purchase_whose_terms_have_changed_spends_nothing(
    sandbox, loopback, build, prepare, fault, recovery
):
    adapter = build(loopback)
    write = prepare(adapter)
    sandbox.arm(write.operation.value, fault)
    assert verdict(adapter.send(write)) == (Refused, recovery)
    assert "ticketed" not in statuses(sandbox, "flights")
    assert statuses(sandbox, "hotels") == statuses(sandbox, "payments") == []


def test_a_hold_made_after_a_rise_shows_the_new_price(sandbox, loopback):
    adapter = duffel(loopback)
    hold = journeys.hold(adapter)
    sandbox.arm("flight.hold", "price_up")
    assert done(adapter.send(hold)).amount == hold.amount * Decimal("1.1")


def test_a_flight_search_passes_on_the_cabin_and_nonstop(loopback):
    offers = done(duffel(loopback).search(flight_query(cabin=Cabin.BUSINESS, nonstop=True)))
    assert {segment.cabin for offer in offers for segment in offer.segments} == {Cabin.BUSINESS}
    assert {journey.stops for offer in offers for journey in offer.slices} == {0}


def test_two_travelers_get_a_ticket_each(loopback):
    adapter = duffel(loopback)
    order = journeys.buy(Operation.TICKET, done(adapter.search(flight_query(adults=2)))[0])
    [first] = order.passengers
    order = order.replace(passengers=(first, first.replace(given_name="Second", gender="m")))
    record = done(adapter.send(order))
    assert (record.status, len(set(record.tickets))) == (Status.TICKETED, 2)


def test_another_bookings_order_for_the_same_offer_is_never_adopted(loopback):
    adapter = duffel(loopback)
    theirs = journeys.hold(adapter)
    done(adapter.send(theirs))
    ours = theirs.replace(reference="another")
    assert done(adapter.look_up(ours)) is None
    assert verdict(adapter.send(ours)) == (Refused, Recovery.SEARCH_AGAIN)


def test_a_hold_left_to_lapse_cannot_be_paid_and_needs_no_cancelling(loopback):
    adapter = duffel(loopback)
    pay = journeys.pay(adapter)
    with time_machine.travel(pay.target.expires_at + timedelta(seconds=1)):
        assert verdict(adapter.send(pay)) == (Refused, Recovery.DROP_OFFER)
        record = done(adapter.send(pay.replace(operation=Operation.CANCEL_FLIGHT)))
    assert record.status is Status.CANCELLED


def test_a_ticket_is_kept_once_its_void_window_has_closed(sandbox, loopback):
    adapter = duffel(loopback)
    sandbox.arm("flight.ticket", "short_void_window", seconds=60)
    void = journeys.void(adapter)
    assert void.target.free_until <= datetime.now(UTC) + timedelta(seconds=60)
    with time_machine.travel(void.target.free_until + timedelta(seconds=2)):
        assert verdict(adapter.send(void)) == (Refused, Recovery.PERSON)
    assert statuses(sandbox, "flights") == ["ticketed"]


def test_a_failed_refund_quote_has_cancelled_nothing(sandbox, loopback):
    adapter = duffel(loopback)
    void = journeys.void(adapter)
    for fault in ("error", "lost_reply", "garbled", "rate_limit", "unreachable"):
        sandbox.arm("flight.cancel_quote", fault)
        assert isinstance(adapter.send(void), NotSent), fault
    assert statuses(sandbox, "flights") == ["ticketed"]


def test_a_hotel_that_the_register_lacks_is_not_verified(sandbox, loopback):
    adapter = liteapi(loopback)
    sandbox.arm("hotel.search", "unlisted_property", name="Invented Inn")
    found = {offer.property_id: offer.name for offer in done(adapter.search(hotel_query()))}
    known = {hotel.name for hotel in done(adapter.verify(list(found)))}
    assert set(found.values()) - known == {"Invented Inn"}
    assert done(adapter.verify(["lp0"])) == []


def test_a_prepaid_room_is_cancelled_only_if_no_refund_is_asked_for(sandbox, loopback):
    adapter = liteapi(loopback)
    book = journeys.buy(Operation.BOOK_HOTEL, journeys.choose_room(adapter, refundable=False))
    cancel = book.replace(operation=Operation.CANCEL_HOTEL, target=done(adapter.send(book)))
    assert verdict(adapter.send(cancel)) == (Refused, Recovery.PERSON)
    assert statuses(sandbox, "hotels") == ["booked"]
    record = done(adapter.send(cancel.replace(amount=usd(0))))
    assert (record.status, record.penalty) == (Status.CANCELLED, book.amount)
    assert done(adapter.look_up(cancel)) == record


def test_a_partial_capture_charges_only_that_part(sandbox, loopback):
    adapter = stripe(loopback)
    record = done(adapter.send(journeys.capture(adapter).replace(amount=usd("400.10"))))
    assert (record.status, record.amount) == (Status.CAPTURED, usd("400.10"))
    assert sandbox.ledger()["payments"][0]["amount"] == "400.10"


@pytest.mark.parametrize("prepare", [journeys.capture, journeys.release, journeys.refund])
def test_a_payment_step_repeated_under_a_new_key_is_already_done(loopback, prepare):
    adapter = stripe(loopback)
    write = prepare(adapter)
    assert done(adapter.send(write)) == done(adapter.send(write.replace(key="new")))
