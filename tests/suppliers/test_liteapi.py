import json
from datetime import UTC, datetime

import httpx
import pytest
import time_machine

from tests.suppliers.payloads import liteapi_error, policy, prebook, rate, rates, stay
from tests.suppliers.scripted import Script, done, hotel_query, liteapi, target, usd, verdict, write
from travelagent.domain.money import Money
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation, Status

CANCEL = write(Operation.CANCEL_HOTEL, usd(600), target=target("stay1", Status.BOOKED, usd(600)))
STEPPED = policy(("2099-02-01 00:00:00", 200), ("2099-02-08 00:00:00", 600))


def search(reply):
    return done(liteapi(Script(reply)).search(hotel_query()))


@pytest.fixture
def offer():
    return search(rates(rate()))[0]


@pytest.fixture
def book(offer):
    priced = done(liteapi(Script(prebook(offer))).price(offer))
    return write(Operation.BOOK_HOTEL, usd(600), offer=priced)


@pytest.mark.parametrize("reply", [httpx.Response(204), liteapi_error(2001, 200), {"data": []}])
def test_no_availability_is_an_empty_search(reply):
    assert search(reply) == []


def test_an_unreadable_rate_costs_only_itself():
    assert [found.id for found in search(rates(rate(retailRate=None), rate()))] == ["offer1"]


def test_an_amount_keeps_digits_that_a_float_would_lose():
    text = json.dumps(rates(rate())).replace('"amount": 600', '"amount": 999999999999999.99')
    assert search(httpx.Response(200, text=text))[0].price == usd("999999999999999.99")


def test_cheap_prepaid_rates_do_not_crowd_out_a_refundable_one():
    total = {"total": [{"amount": 500, "currency": "USD"}]}
    prepaid = rate(retailRate=total, cancellationPolicies=policy(tag="NRFN"))
    offers = search(rates(rate(), *[prepaid] * 10))
    assert [found.refundable for found in offers] == [False] * 10 + [True]


@pytest.mark.parametrize(
    ("terms", "free_until"),
    [
        (STEPPED, datetime(2099, 2, 1, tzinfo=UTC)),
        (policy(("2001-01-01", 0), ("2099-02-08", 1)), datetime(2099, 2, 8, tzinfo=UTC)),
        (policy(("2001-01-01 00:00:00", 600)), None),
        (policy(("2099-02-08 00:00:00", 600), tag="NRFN"), None),
        (None, None),
    ],
)
def test_a_rate_is_free_until_its_first_penalty_if_that_is_still_ahead(terms, free_until):
    assert search(rates(rate(cancellationPolicies=terms)))[0].free_until == free_until


def test_fees_outside_the_price_are_kept_apart_in_their_own_currency():
    fees = [
        {"included": True, "amount": 50, "currency": "USD"},
        {"included": False, "amount": 7, "currency": "EUR"},
        {"included": False, "amount": 3, "currency": "EUR"},
    ]
    [offer] = search(rates(rate(retailRate=rate()["retailRate"] | {"taxesAndFees": fees})))
    assert (offer.price, offer.taxes) == (usd(600), usd(50))
    assert offer.due_at_hotel == (Money.of(10, "EUR"),)


def test_a_swapped_rate_is_described_as_it_now_is(offer):
    swapped = rate(name="Twin", boardType="BB", cancellationPolicies=policy(tag="NRFN"))
    priced = done(liteapi(Script(prebook(offer, swapped, price=660))).price(offer))
    assert (priced.room, priced.breakfast, priced.free_until) == ("Twin", True, None)
    assert priced.price == usd(660)


def test_a_rate_swapped_for_another_hotel_is_dropped(offer):
    outcome = liteapi(Script(prebook(offer, hotelId="lp2"))).price(offer)
    assert verdict(outcome) == (Refused, Recovery.DROP_OFFER)


def test_a_hotel_deleted_from_the_register_is_not_verified():
    hotels = [{"id": "lp1", "name": "A", "deletedAt": "2026-01-01"}, {"id": "lp2", "name": "B"}]
    known = done(liteapi(Script({"data": hotels})).verify(["lp1", "lp2"]))
    assert [hotel.id for hotel in known] == ["lp2"]


def test_verifying_no_hotels_or_too_many_asks_nothing():
    assert done(liteapi(Script()).verify([])) == []
    assert (
        liteapi(Script()).verify([f"lp{number}" for number in range(501)]).code
        == "too_many_properties"
    )


def test_a_rate_that_is_unpriced_or_dearer_than_agreed_is_not_booked(offer, book):
    for wrong in ({"offer": offer}, {"amount": usd("599.99")}, {"amount": Money.of(900, "EUR")}):
        outcome = liteapi(Script()).send(book.replace(**wrong))
        assert verdict(outcome) == (Refused, Recovery.REPRICE)


@pytest.mark.parametrize("code", [4005, 2010, 2013, 2014])
def test_a_booking_that_stands_despite_an_error_is_adopted(book, code):
    script = Script(liteapi_error(code), {"data": [stay()["data"]]})
    assert done(liteapi(script).send(book)).status is Status.BOOKED


def test_a_failed_booking_is_final_only_once_the_look_up_has_answered(book):
    assert isinstance(liteapi(Script(liteapi_error(2013), httpx.Response(429))).send(book), Unknown)


def test_a_status_that_we_do_not_know_is_not_a_confirmed_room(book):
    assert done(liteapi(Script(stay(status="ON_REQUEST"))).send(book)).status is Status.PENDING


@pytest.mark.parametrize(
    ("now", "least", "cancels"),
    [
        ("2099-01-31T23:00:00Z", 600, True),
        ("2099-01-31T23:59:58Z", 600, False),
        ("2099-02-02T00:00:00Z", 401, False),
        ("2099-02-02T00:00:00Z", 400, True),
        ("2099-02-08T01:00:00Z", 1, False),
    ],
)
def test_a_room_is_cancelled_only_if_enough_comes_back_when_the_request_lands(now, least, cancels):
    reply = {"data": {"status": "CANCELED", "currency": "USD"}}
    script = Script(stay(cancellationPolicies=STEPPED), reply)
    with time_machine.travel(datetime.fromisoformat(now)):
        outcome = liteapi(script).send(CANCEL.replace(amount=usd(least)))
    assert script.methods == (["GET", "PUT"] if cancels else ["GET"])
    assert isinstance(outcome, Refused) is not cancels


@pytest.mark.parametrize("status", [204, 304])
def test_a_cancellation_that_only_looks_like_success_is_refused(status):
    outcome = liteapi(Script(stay(), httpx.Response(status), stay())).send(CANCEL)
    assert verdict(outcome) == (Refused, Recovery.PERSON)


def test_a_failed_read_before_a_cancellation_is_never_in_doubt():
    assert isinstance(liteapi(Script(liteapi_error(5000))).send(CANCEL), NotSent)


def test_a_late_cancellation_reports_what_the_hotel_kept():
    script = Script(stay(status="CANCELLED_WITH_CHARGES", amountRefunded=400))
    assert done(liteapi(script).look_up(CANCEL)).penalty == usd(200)


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"cancelPolicyInfos": [{"cancelTime": "2001-01-01", "amount": 50, "currency": "EUR"}]},
        {"cancelPolicyInfos": [{"cancelTime": "2001-01-01", "amount": 1, "type": "nights"}]},
    ],
)
def test_a_penalty_that_cannot_be_worked_out_is_not_quoted_and_counts_as_everything(offer, terms):
    adapter = liteapi(Script(*[stay(cancellationPolicies=terms)] * 2))
    assert adapter.quote_cancellation(CANCEL.target, offer).code == "penalty_unknown"
    assert adapter.send(CANCEL.replace(amount=usd(1))).code == "refund_too_small"
