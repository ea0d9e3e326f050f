"""Every documented error has one recovery, and no other trouble is mistaken for one."""

import json
import re
from datetime import timedelta

import httpx
import pytest

from tests.reference import reference_file
from tests.suppliers.payloads import (
    FARE,
    FLIGHT,
    NO_ORDERS,
    duffel_error,
    liteapi_error,
    page,
    prebook,
    rate,
    rates,
    stripe_error,
)
from tests.suppliers.scripted import (
    SECRET,
    Script,
    done,
    duffel,
    hotel_query,
    liteapi,
    stripe,
    verdict,
    write,
)
from travelagent.suppliers.duffel import errors as duffel_errors
from travelagent.suppliers.liteapi import errors as liteapi_errors
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation
from travelagent.suppliers.stripe import errors as stripe_errors

SEARCH_AGAIN = (Refused, Recovery.SEARCH_AGAIN)
DROP = (Refused, Recovery.DROP_OFFER)
REPRICE = (Refused, Recovery.REPRICE)
DECLINE = (Refused, Recovery.DECLINE)
PERSON = (Refused, Recovery.PERSON)
WAIT = (NotSent, Recovery.WAIT)
IN_DOUBT = (Unknown, Recovery.LOOK_UP)


# Each sends a write that creates something. A look-up that follows it finds nothing.
def hold_flight(reply):
    return duffel(Script(reply, NO_ORDERS)).send(write(Operation.HOLD, FARE, offer=FLIGHT))


def book_hotel(reply):
    [offer] = done(liteapi(Script(rates(rate()))).search(hotel_query()))
    adapter = liteapi(Script(prebook(offer), reply, {"data": []}))
    return adapter.send(write(Operation.BOOK_HOTEL, offer.price, offer=done(adapter.price(offer))))


def authorize(reply):
    return stripe(Script(reply, page())).send(write(Operation.AUTHORIZE, FARE))


every_supplier = pytest.mark.parametrize("send", [hold_flight, book_hotel, authorize])


@pytest.mark.parametrize(
    ("send", "reply", "expected"),
    [
        (hold_flight, duffel_error("offer_expired"), SEARCH_AGAIN),
        (hold_flight, duffel_error("duplicate_booking"), SEARCH_AGAIN),
        (hold_flight, duffel_error("offer_no_longer_available"), DROP),
        (hold_flight, duffel_error("order_not_created", 502), DROP),
        (hold_flight, duffel_error("past_payment_required_by_date"), DROP),
        (hold_flight, duffel_error("schedule_changed"), DROP),
        (hold_flight, duffel_error("price_changed"), REPRICE),
        (hold_flight, duffel_error("payment_amount_does_not_match_order_amount"), REPRICE),
        (hold_flight, duffel_error("insufficient_balance"), PERSON),
        (hold_flight, duffel_error("invalid_phone_number", kind="validation_error"), PERSON),
        (hold_flight, duffel_error("order_cancellation_stale"), WAIT),
        (hold_flight, httpx.Response(503), WAIT),
        (hold_flight, duffel_error("order_creation_already_attempted"), IN_DOUBT),
        (hold_flight, duffel_error("airline_unknown", 502), IN_DOUBT),
        (hold_flight, duffel_error("offer_expired", 500), IN_DOUBT),
        (hold_flight, duffel_error("something_new"), IN_DOUBT),
        (book_hotel, liteapi_error(4040, 408), SEARCH_AGAIN),
        (book_hotel, liteapi_error(4010), SEARCH_AGAIN),
        (book_hotel, liteapi_error(4002, 400, "invalid prebookId, rate not found"), SEARCH_AGAIN),
        (book_hotel, liteapi_error(4002), PERSON),
        (book_hotel, liteapi_error(4000), PERSON),
        (book_hotel, liteapi_error(2013), DROP),
        (book_hotel, liteapi_error(4016, 408), WAIT),
        (book_hotel, liteapi_error(2010), IN_DOUBT),
        (book_hotel, liteapi_error(2014), IN_DOUBT),
        (book_hotel, liteapi_error(4005), IN_DOUBT),
        (book_hotel, liteapi_error(5000), IN_DOUBT),
        (book_hotel, liteapi_error(4999), IN_DOUBT),
        (book_hotel, httpx.Response(204), IN_DOUBT),
        (book_hotel, httpx.Response(503), IN_DOUBT),
        (authorize, stripe_error("card_declined", 402, "card_error"), DECLINE),
        (authorize, stripe_error("expired_card", 402, "card_error"), DECLINE),
        (authorize, stripe_error("authentication_required", 402, "card_error"), PERSON),
        (authorize, stripe_error("amount_too_small"), PERSON),
        (authorize, stripe_error("lock_timeout", 429), WAIT),
        (authorize, stripe_error("idempotency_key_in_use", 409), IN_DOUBT),
        (authorize, stripe_error(None, 400, "idempotency_error"), IN_DOUBT),
        (authorize, stripe_error(None, 500, "api_error"), IN_DOUBT),
    ],
)
def test_an_error_has_its_recovery_and_repeats_nothing_that_the_supplier_said(
    send, reply, expected
):
    outcome = send(reply)
    assert verdict(outcome) == expected
    assert "example.com" not in repr(outcome)


@every_supplier
@pytest.mark.parametrize(
    ("trouble", "expected"),
    [
        (httpx.ConnectError(SECRET), WAIT),
        (httpx.ConnectTimeout(SECRET), WAIT),
        (httpx.Response(401, text=SECRET), (NotSent, Recovery.REFRESH_TOKEN)),
        (httpx.ReadTimeout(SECRET), IN_DOUBT),
        (httpx.RemoteProtocolError(SECRET), IN_DOUBT),
        (RuntimeError(SECRET), IN_DOUBT),
        (httpx.Response(302, headers={"location": "/elsewhere"}), IN_DOUBT),
        (httpx.Response(400, text=SECRET), IN_DOUBT),
        (httpx.Response(400, json={"error": SECRET, "errors": SECRET}), IN_DOUBT),
        (httpx.Response(504), IN_DOUBT),
        (httpx.Response(201, text=SECRET), IN_DOUBT),
        (httpx.Response(201, content=b"\xff\xfe\x00"), IN_DOUBT),
        (httpx.Response(201, text="[" * 100_000), IN_DOUBT),
        (httpx.Response(201, json={"data": {"id": SECRET}}), IN_DOUBT),
    ],
)
def test_a_write_is_in_doubt_unless_it_certainly_did_nothing(send, trouble, expected):
    outcome = send(trouble)
    assert verdict(outcome) == expected
    assert SECRET not in repr(outcome)


@every_supplier
@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"ratelimit-reset": "Tue, 01 Jan 2030 00:00:42 GMT"}, 42),
        ({"retry-after": "999999999"}, 3600),
        ({"retry-after": "soon"}, 1),
    ],
)
def test_a_rate_limit_says_how_long_to_wait(send, headers, seconds):
    outcome = send(httpx.Response(429, headers=headers | {"date": "Tue, 01 Jan 2030 00:00:00 GMT"}))
    assert (verdict(outcome), outcome.retry_after) == (WAIT, timedelta(seconds=seconds))


@pytest.mark.parametrize("build", [duffel, liteapi, stripe])
@pytest.mark.parametrize(("status", "outcome"), [(403, Refused), (404, Refused), (500, Unknown)])
def test_a_read_that_fails_is_never_an_absence(build, status, outcome):
    assert isinstance(build(Script(httpx.Response(status))).retrieve("pi_1"), outcome)


@pytest.mark.parametrize("build", [duffel, liteapi])
def test_another_kind_of_suppliers_operation_is_refused(build):
    assert build(Script()).send(write(Operation.AUTHORIZE, FARE)).code == "unsupported"


def error_notes(supplier):
    notes = reference_file(f"suppliers/{supplier}/NOTES.md").read_text()
    return notes.split("\n## Errors")[1].split("\n## ")[0]


def first_column(table):
    return " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE))


def test_every_code_in_duffels_notes_is_in_its_table():
    codes = set(re.findall(r"`(\w+)`", first_column(error_notes("duffel"))))
    assert len(codes) > 15
    assert codes <= duffel_errors.CODES.keys()


def test_every_code_in_liteapis_notes_and_specification_is_in_its_table():
    codes = set(re.findall(r"\d{4}", first_column(error_notes("liteapi"))))
    used = {
        "search": ["/hotels/rates"],
        "static": ["/data/hotels"],
        "booking": [
            "/rates/prebook",
            "/rates/book",
            "/bookings",
            "/bookings/",
            "/bookings/{bookingId}",
        ],
    }
    for name, paths in used.items():
        spec = json.loads(reference_file(f"suppliers/liteapi/{name}.openapi.json").read_text())
        text = json.dumps([spec["paths"][path] for path in paths])
        codes |= set(re.findall(r'"code": (\d+)', text))
    assert len(codes) > 12
    assert codes <= liteapi_errors.CODES.keys()


def test_every_code_in_stripes_notes_is_in_its_table():
    fields = {"decline_code", "limit", "starting_after"}
    codes = set(re.findall(r"`([a-z_]+)`", error_notes("stripe"))) - fields
    assert len(codes) > 4
    assert codes <= stripe_errors.CODES.keys() | stripe_errors.TYPES.keys()
