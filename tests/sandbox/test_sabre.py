"""The sandbox is no kinder than Sabre. Each test spoils one request that the adapter made."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import httpx
import pytest
import time_machine

from tests.suppliers.sabre_office import BASE_URL, Office
from tests.suppliers.scripted import done
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.protocols import Operation
from travelagent.suppliers.sabre import SabreHotels

CREATE, FULFILL = "createBooking", "fulfillFlightTickets"


@pytest.fixture
def office():
    return Office(Sandbox(compact=True))


def unsent(office, write, action):
    """The request that the adapter makes for a write, kept from the sandbox."""
    office.instead[action] = httpx.Response(429)
    office.adapter.send(write)
    del office.instead[action]
    return office.sent(action)[-1]


def post(office, path, body):
    path = path if path.startswith("/") else f"/v1/trip/orders/{path}"
    headers = {"Authorization": office.requests[-1].headers["authorization"]}
    with httpx.Client(transport=LoopbackTransport(office.sandbox)) as client:
        return client.post(BASE_URL + path, json=body, headers=headers)


def error_in_a_200(response):
    assert response.status_code == 200
    return response.json()["errors"][-1]["type"]


def hold(office):
    return office.order(office.flights()[0])


def pay(office):
    return office.then(hold(office), Operation.TICKET)


def test_a_token_expires_after_a_week_and_only_the_gateway_uses_statuses(office):
    office.flights()
    missing = {"confirmationId": "NOSUCH"}
    assert error_in_a_200(post(office, "getBooking", missing)) == "BOOKING_NOT_FOUND"
    assert post(office, "findBookings", missing).status_code == 403
    with time_machine.travel(datetime.now(UTC) + timedelta(days=7, seconds=1)):
        reply = post(office, "getBooking", missing)
    assert (reply.status_code, reply.json()["errorCode"]) == (
        401,
        "ERR.2SG.SEC.INVALID_CREDENTIALS",
    )


@pytest.mark.parametrize("secret", [("desk", "password"), ("", ""), None])
def test_credentials_that_are_not_encoded_twice_are_refused(office, secret):
    with httpx.Client(transport=LoopbackTransport(office.sandbox), auth=secret) as client:
        reply = client.post(f"{BASE_URL}/v2/auth/token", data={"grant_type": "client_credentials"})
    assert (reply.status_code, reply.json()["error"]) == (401, "invalid_client")


def test_brands_and_penalties_are_shown_only_when_asked_for(office):
    office.flights()
    (request,) = office.sent("shop")
    words = ("brandName", "penaltiesInfo")
    assert all(word in post(office, "/v5/offers/shop", request).text for word in words)
    party = {"PassengerTypeQuantity": [{"Code": "ADT", "Quantity": 1}]}
    request["OTA_AirLowFareSearchRQ"]["TravelerInfoSummary"] = {"AirTravelerAvail": [party]}
    plain = post(office, "/v5/offers/shop", request).text
    assert "itineraryGroups" in plain
    assert not any(word in plain for word in words)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda body: body.update(clientReference="ours"), "INVALID_VALUE"),
        (lambda body: body["agency"].pop("address"), "AGENCY_ADDRESS_MISSING"),
        (lambda body: body["agency"].pop("ticketingPolicy"), "INVALID_COMBINATION"),
        (lambda body: body["contactInfo"].pop("phones"), "AGENCY_PHONE_MISSING"),
        (lambda body: body["travelers"][0].update(surname="Müller"), "TRAVELER_NAME_INVALID"),
        (
            lambda body: body["travelers"].extend(body["travelers"]),
            "UNABLE_TO_END_TRANSACTION_DUPLICATE_NAMES",
        ),
        (lambda body: body["remarks"][0].update(text="X" * 71), "UNABLE_TO_ADD_REMARKS_CHECK_TEXT"),
        (
            lambda body: body["flightDetails"]["flights"][0].update(flightNumber="226"),
            "INVALID_VALUE",
        ),
        (
            lambda body: body["flightDetails"]["flights"].pop(),
            "UNABLE_TO_PRICE_FLIGHTS_NO_FARES_VALID",
        ),
    ],
)
def test_a_faulty_create_is_refused_and_leaves_nothing(office, spoil, code):
    request = unsent(office, hold(office), CREATE)
    spoil(request)
    assert error_in_a_200(post(office, CREATE, request)) == code
    assert office.ledger() == []


def test_without_a_price_guard_a_higher_fare_is_held(office):
    write = hold(office)
    request = unsent(office, write, CREATE)
    request["flightDetails"]["flightPricing"] = [{}]
    office.sandbox.arm("flight.hold", "price_up")
    post(office, CREATE, request)
    assert Decimal(*office.ledger(field="amount")) > write.amount.amount


def test_a_list_of_halting_statuses_replaces_the_usual_one(office):
    request = unsent(office, hold(office), CREATE)
    request["flightDetails"]["haltOnFlightStatusCodes"] = ["NN"]
    office.sandbox.arm("flight.hold", "segment_status", code="UC")
    post(office, CREATE, request)
    assert office.ledger(field="segments") == [["HK", "UC"]]


def test_a_higher_fare_is_ticketed_by_default_with_only_a_warning(office):
    write = pay(office)
    request = unsent(office, write, FULFILL)
    del request["acceptPriceChanges"]
    office.sandbox.arm("flight.ticket", "price_up")
    reply = post(office, FULFILL, request).json()
    assert [warning["type"] for warning in reply["warnings"]] == ["PRICE_CHANGE"]
    assert office.ledger() == ["ticketed"]
    assert Decimal(*office.ledger(field="amount")) > write.amount.amount
    assert error_in_a_200(post(office, FULFILL, request)) == "BOOKING_FULFILLED"


def test_ticketing_needs_a_printer_a_payment_and_secure_flight_data(office):
    request = unsent(office, pay(office), FULFILL)
    (create,) = office.sent(CREATE)
    del create["travelers"][0]["identityDocuments"]
    anonymous = post(office, CREATE, create).json()["confirmationId"]
    for change, code in (
        ({"designatePrinters": []}, "PRINTER_NOT_ASSIGNED"),
        ({"fulfillments": [{}]}, "PAYMENT_REQUIRED"),
        ({"confirmationId": anonymous}, "SECURE_FLIGHT_PASSENGER_DATA_MISSING"),
    ):
        assert error_in_a_200(post(office, FULFILL, request | change)) == code


def test_cancelling_leaves_a_paid_ticket_and_a_void_takes_one_way_of_naming_it(office):
    record = done(office.adapter.send(pay(office)))
    pnr = {"confirmationId": record.id}
    assert "errors" not in post(office, "cancelBooking", pnr | {"cancelAll": True}).json()
    assert (office.ledger(), office.ledger(field="segments")) == (["ticketed"], [[]])
    both = post(office, "voidFlightTickets", pnr | {"tickets": record.tickets})
    assert error_in_a_200(both) == "INVALID_FLAGS_COMBINATION"
    assert post(office, "voidFlightTickets", pnr).json()["voidedTickets"] == [*record.tickets]
    assert error_in_a_200(post(office, "voidFlightTickets", pnr)) == "UNABLE_TO_VOID_TICKET"
    assert post(office, "getBooking", pnr).json()["isTicketed"]


@pytest.fixture
def hotels():
    return Office(Sandbox(compact=True), SabreHotels)


@pytest.mark.parametrize(
    ("part", "change", "code"),
    [
        ("hotel", {"paymentPolicy": "GUARANTEE"}, "WRONG_PAYMENT_POLICY"),
        ("hotel", {"bookingKey": "made-up"}, "NO_DATA_FOR_BOOKING_KEY"),
        ("hotel", {"formOfPayment": 2}, "FORM_OF_PAYMENT_MISSING"),
        ("hotel", {"rooms": [{"travelerIndices": []}]}, "OCCUPANCY_MISMATCH"),
        (
            "payment",
            {"formsOfPayment": [{"type": "AGENCY_IATA", "agencyIataNumber": "12345675"}]},
            "INVALID_FORM_OF_PAYMENT",
        ),
    ],
)
def test_a_prepaid_room_is_sold_only_on_its_own_terms(hotels, part, change, code):
    request = unsent(hotels, hotels.order(hotels.rooms()[0]), CREATE)
    request[part] |= change
    assert error_in_a_200(post(hotels, CREATE, request)) == f"UNABLE_TO_BOOK_HOTEL_{code}"
    assert hotels.ledger("hotels") == []


def test_a_prepaid_room_is_cancelled_without_a_word_about_the_penalty(hotels):
    record = done(hotels.adapter.send(hotels.order(hotels.rooms()[0])))
    reply = post(hotels, "cancelBooking", {"confirmationId": record.id, "cancelAll": True})
    assert list(reply.json()) == ["timestamp"]
    assert hotels.ledger("hotels", "penalty") == [str(record.amount.amount)]
