from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.suppliers.payloads import (
    FARE,
    FLIGHT,
    NO_ORDERS,
    VOID_BY,
    cancelled,
    duffel_error,
    flight,
    hold,
    orders,
    refund_quote,
    segment,
    ticketed,
)
from tests.suppliers.scripted import Script, done, duffel, flight_query, target, usd, verdict, write
from travelagent.suppliers.adapter import MAX_PAGES
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Doubt, Operation, Status

HELD = target("ord_1", Status.HELD, FARE)
HOLD = write(Operation.HOLD, FARE, offer=FLIGHT)
PAY = write(Operation.TICKET, FARE, target=HELD)
CANCEL = write(Operation.CANCEL_FLIGHT, FARE, target=HELD)
PAYMENT = {"data": {"id": "pay_1"}}


def search(*offers):
    return duffel(Script({"data": {"offers": offers}})).search(flight_query())


def read_segment(**changes):
    [offer] = done(search(flight(slices=[{"segments": [segment(**changes)]}])))
    return offer.segments[0]


def test_a_search_keeps_every_offer_that_it_can_read():
    readable = [flight(total_amount=str(amount)) for amount in range(250, 0, -1)]
    offers = done(search(flight(total_amount="NaN"), None, flight(slices=[]), *readable))
    assert [offer.price for offer in offers] == [usd(amount) for amount in range(1, 251)]


def test_terms_that_the_airline_did_not_state_are_not_taken_for_a_no():
    [offer] = done(search(flight(conditions={"refund_before_departure": None})))
    assert (offer.refund_stated, offer.change_stated) == (False, False)
    assert (offer.checked_bags, offer.change_fee, offer.seat_choice) == (None, None, None)


@pytest.mark.parametrize(("bags", "included"), [((2, 1), 1), ((1, None), None), ((0, None), 0)])
def test_a_fare_includes_the_bags_that_every_one_of_its_flights_does(bags, included):
    seats = [{"baggages": [] if n is None else [{"type": "checked", "quantity": n}]} for n in bags]
    slices = [{"segments": [segment(passengers=[seat])]} for seat in seats]
    [offer] = done(search(flight(slices=slices)))
    assert offer.checked_bags == included


def test_a_search_in_which_nothing_can_be_read_is_not_sold_out():
    assert done(search()) == []
    assert isinstance(search({"id": "off_1"}), Unknown)


def test_a_flight_over_a_change_of_clocks_lasts_its_real_time():
    detroit = {"iata_code": "DTW", "time_zone": "America/New_York"}
    times = {"departing_at": "2030-03-10T01:00:00", "arriving_at": "2030-03-10T04:00:00"}
    leg = read_segment(origin=detroit, destination=detroit | {"iata_code": "MIA"}, **times)
    assert leg.duration == timedelta(hours=2)


def test_the_duration_settles_an_arrival_in_the_hour_that_happens_twice():
    times = {"departing_at": "2030-11-02T23:50:00", "arriving_at": "2030-11-03T01:20:00"}
    leg = read_segment(duration="PT4H30M", **times)
    assert leg.arrives_at.isoformat() == "2030-11-03T01:20:00-08:00"


def test_an_airport_without_a_time_zone_gets_its_own():
    leg = read_segment(origin={"iata_code": "HND", "time_zone": None})
    assert leg.departs_at.utcoffset() == timedelta(hours=9)


@pytest.mark.parametrize("cabins", [["suite"], [None], [], ["economy", "business"]])
def test_a_cabin_that_is_not_plainly_stated_is_unknown(cabins):
    assert read_segment(passengers=[{"cabin_class": cabin} for cabin in cabins]).cabin is None


@pytest.mark.parametrize(
    ("order", "status", "penalty"),
    [
        (hold(), Status.HELD, None),
        (hold(payment_status={"awaiting_payment": False}), Status.CANCELLED, usd(0)),
        (hold(payment_status={"awaiting_payment": False}, type="instant"), Status.TICKETED, None),
        (ticketed(), Status.TICKETED, None),
        (ticketed(documents=[]), Status.TICKETED, None),
        (ticketed(passengers=[{"id": "pas_1"}, {"id": "pas_2"}]), Status.PENDING, None),
        (ticketed(cancellation=refund_quote()["data"]), Status.TICKETED, None),
        (cancelled(), Status.VOIDED, usd(0)),
        (cancelled("2030-01-12T00:00:00Z", refund_amount="250.00"), Status.CANCELLED, usd(150)),
        (cancelled("2030-01-12T00:00:00Z", refund_to="airline_credits"), Status.CANCELLED, FARE),
        (ticketed(cancelled_at="2030-01-12T00:00:00Z"), Status.CANCELLED, FARE),
    ],
)
def test_an_orders_status_claims_no_more_than_the_order_shows(order, status, penalty):
    record = done(duffel(Script(order)).retrieve("ord_1"))
    assert (record.status, record.penalty) == (status, penalty)


@pytest.mark.parametrize(
    ("penalty", "free_until"), [("0.00", "2030-02-09T14:00:00Z"), ("50", VOID_BY), (None, VOID_BY)]
)
def test_only_a_fare_refundable_at_no_cost_is_free_until_departure(penalty, free_until):
    refund = {"allowed": True, "penalty_amount": penalty, "penalty_currency": "USD"}
    script = Script(ticketed(conditions={"refund_before_departure": refund}))
    assert done(duffel(script).retrieve("ord_1")).free_until == datetime.fromisoformat(free_until)


def test_a_hold_at_another_price_is_reported_for_the_saga_to_undo():
    script = Script(httpx.Response(201, json=hold(total_amount="440.00")))
    assert done(duffel(script).send(HOLD)).amount == usd(440)
    assert script.body(0)["data"]["metadata"] == {"booking": "trip", "reference": "trip:0a1b2c3d"}


@pytest.mark.parametrize("status", [200, 202])
def test_an_order_that_is_only_accepted_may_take_hours(status):
    outcome = duffel(Script(httpx.Response(status, json={"data": {"message": "…"}}))).send(HOLD)
    assert outcome.pending_for >= timedelta(hours=1)


@pytest.mark.parametrize("status", [200, 201])
def test_a_garbled_order_is_in_doubt_but_not_for_hours(status):
    outcome = duffel(Script(httpx.Response(status, text="<html>"))).send(HOLD)
    assert (type(outcome), outcome.pending_for) == (Unknown, None)


def test_an_order_or_a_payment_is_never_tried_twice_but_a_cancellation_may_be():
    doubt = duffel(Script()).doubt
    assert doubt(HOLD) is doubt(PAY.replace(target=None)) is Doubt.LOOK_UP_ONLY
    assert doubt(PAY) is Doubt.ASK_IF_ABSENT
    assert doubt(CANCEL) is Doubt.LOOK_UP


def test_a_spent_search_adopts_our_order_and_nobody_elses():
    def send(found):
        return duffel(Script(duffel_error("offer_request_already_booked"), found)).send(HOLD)

    theirs = hold(id="ord_2", metadata={"reference": "theirs"})
    assert done(send(orders(theirs, hold()))).id == "ord_1"
    assert verdict(send(orders(theirs))) == (Refused, Recovery.SEARCH_AGAIN)
    assert isinstance(send(httpx.ConnectError("down")), Unknown)


def test_an_order_for_the_wrong_number_of_travelers_is_not_sent():
    assert verdict(duffel(Script()).send(HOLD.replace(passengers=()))) == (Refused, Recovery.PERSON)


@pytest.mark.parametrize(
    ("order", "recovery"),
    [
        (hold(total_amount="400.01"), Recovery.REPRICE),
        (hold(total_amount="399.99"), Recovery.REPRICE),
        (hold(total_currency="EUR"), Recovery.REPRICE),
        (hold(payment_status={"awaiting_payment": False}), Recovery.DROP_OFFER),
    ],
)
def test_a_hold_that_has_changed_is_not_paid(order, recovery):
    assert verdict(duffel(Script(order)).send(PAY)) == (Refused, recovery)


def test_a_payment_that_lost_a_race_is_done():
    script = Script(hold(), duffel_error("already_paid"), ticketed())
    assert done(duffel(script).send(PAY)).tickets == ("001",)


@pytest.mark.parametrize("trouble", [httpx.ReadTimeout("slow"), httpx.Response(500), {"data": 1}])
def test_a_failed_read_before_a_write_is_never_in_doubt(trouble):
    assert isinstance(duffel(Script(trouble)).send(PAY), NotSent)
    assert isinstance(duffel(Script(ticketed(), trouble)).send(CANCEL), NotSent)


@pytest.mark.parametrize(
    "trouble",
    [httpx.ConnectError("down"), httpx.Response(429), duffel_error("not_found", 404), hold()],
)
def test_a_failed_or_stale_read_after_a_write_is_in_doubt(trouble):
    assert isinstance(duffel(Script(hold(), PAYMENT, trouble)).send(PAY), Unknown)
    script = Script(ticketed(), refund_quote(), refund_quote(), trouble)
    assert isinstance(duffel(script).send(CANCEL), Unknown)


@pytest.mark.parametrize(
    "refund",
    [
        {"refund_amount": "399.99"},
        {"refund_amount": None},
        {"refund_currency": "EUR"},
        {"refund_to": "airline_credits"},
        {"refund_to": "voucher"},
    ],
)
def test_a_ticket_is_kept_unless_the_money_comes_back(refund):
    outcome = duffel(Script(ticketed(), refund_quote(**refund))).send(CANCEL)
    assert verdict(outcome) == (Refused, Recovery.PERSON)


def test_a_hold_that_is_paid_during_its_cancellation_is_treated_as_a_ticket():
    script = Script(hold(), {"data": []}, refund_quote(refund_amount="0.00"), ticketed())
    assert verdict(duffel(script).send(CANCEL)) == (Refused, Recovery.PERSON)


def test_a_cancellation_that_lost_a_race_is_done():
    script = Script(ticketed(), duffel_error("already_cancelled"), cancelled())
    assert done(duffel(script).send(CANCEL)).status is Status.VOIDED


def test_a_list_follows_pages_and_stops_at_older_orders():
    old = hold(created_at="2029-01-01T00:00:00Z")
    script = Script(orders(hold(), after="next"), orders(ticketed(), old, after="more"))
    records = done(duffel(script).list_records(datetime(2030, 1, 1, tzinfo=UTC)))
    assert [record.status for record in records] == [Status.HELD, Status.TICKETED]
    assert script.requests[1].url.params["after"] == "next"


def test_an_endless_list_is_a_failure_and_not_an_absence():
    script = Script(*[orders(after="next")] * MAX_PAGES)
    assert duffel(script).look_up(HOLD).code == "too_many_pages"


def test_an_id_cannot_reach_another_path():
    script = Script(duffel_error("not_found", 404), NO_ORDERS)
    assert done(duffel(script).retrieve("ord_/../x?y")) is None
    assert done(duffel(script).retrieve("a&limit=1")) is None
    assert script.requests[0].url.raw_path == b"/duffel/air/orders/ord_%2F%2E%2E%2Fx%3Fy"
    assert script.requests[1].url.params["booking_reference"] == "A&LIMIT=1"
