"""The smallest replies that each adapter can read, to vary one field at a time."""

import httpx

from tests.suppliers.scripted import usd
from travelagent.suppliers.duffel.wire import read_offer

PAID_AT = "2030-01-10T12:00:00Z"
VOID_BY = "2030-01-10T23:59:00Z"
NO_ORDERS = {"data": [], "meta": {"after": None}}


def segment(**changes):
    return {
        "origin": {"iata_code": "ORD", "time_zone": "America/Chicago"},
        "destination": {"iata_code": "SFO", "time_zone": "America/Los_Angeles"},
        "departing_at": "2030-02-09T08:00:00",
        "arriving_at": "2030-02-09T10:30:00",
        "marketing_carrier": {"iata_code": "ZZ", "name": "Duffel Airways"},
        "marketing_carrier_flight_number": "1",
        "passengers": [{"cabin_class": "economy"}],
    } | changes


def flight(**changes):
    return {
        "id": "off_1",
        "total_amount": "400.00",
        "total_currency": "USD",
        "owner": {"iata_code": "ZZ", "name": "Duffel Airways"},
        "slices": [{"segments": [segment()]}],
        "passengers": [{"id": "pas_1"}],
    } | changes


FLIGHT = read_offer(flight())
FARE = usd(400)


def hold(**changes):
    order = {
        "id": "ord_1",
        "offer_id": "off_1",
        "booking_reference": "ABC123",
        "created_at": "2030-01-10T11:00:00Z",
        "payment_status": {"awaiting_payment": True},
        "metadata": {"reference": "trip:0a1b2c3d"},
        "available_actions": ["cancel"],
        "void_window_ends_at": VOID_BY,
    }
    return {"data": flight() | order | changes}


def ticketed(**changes):
    ticket = {"type": "electronic_ticket", "unique_identifier": "001", "passenger_ids": ["pas_1"]}
    paid = {"awaiting_payment": False, "paid_at": PAID_AT}
    return hold(**{"payment_status": paid, "documents": [ticket]} | changes)


def orders(*replies, after=None):
    return {"data": [reply["data"] for reply in replies], "meta": {"after": after}}


def refund_quote(**changes):
    quote = {"refund_amount": "400.00", "refund_currency": "USD", "refund_to": "balance"}
    return {"data": {"id": "ore_1"} | quote | changes}


def cancelled(at=PAID_AT, **refund):
    return ticketed(cancelled_at=at, cancellation=refund_quote(confirmed_at=at, **refund)["data"])


def duffel_error(code, status=422, kind="airline_error", **parts):
    error = {"type": kind, "code": code, "message": "About traveler@example.com"}
    return httpx.Response(status, json={"errors": [error]}, **parts)


def policy(*penalties, tag="RFN"):
    infos = [{"cancelTime": at, "amount": amount, "currency": "USD"} for at, amount in penalties]
    return {"refundableTag": tag, "cancelPolicyInfos": infos}


FREE = policy(("2099-02-07 12:00:00", 600))


def rate(**changes):
    return {
        "name": "King Room",
        "boardType": "RO",
        "boardName": "Room Only",
        "retailRate": {"total": [{"amount": 600, "currency": "USD"}]},
        "cancellationPolicies": FREE,
    } | changes


def rates(*each_rate):
    room_types = [
        {"offerId": f"offer{number}", "rates": [room_rate]}
        for number, room_rate in enumerate(each_rate)
    ]
    return {
        "data": [{"hotelId": "lp1", "roomTypes": room_types}],
        "hotels": [{"id": "lp1", "name": "Example Hotel"}],
    }


def prebook(offer, swapped_for=None, **changes):
    data = {
        "prebookId": "pre1",
        "hotelId": "lp1",
        "checkin": str(offer.check_in),
        "checkout": str(offer.check_out),
        "price": 600,
        "currency": "USD",
        "roomTypes": [{"rates": [swapped_for or rate()]}],
    }
    return {"data": data | changes}


def stay(**changes):
    data = {
        "bookingId": "stay1",
        "clientReference": "trip:0a1b2c3d",
        "status": "CONFIRMED",
        "checkin": "2099-02-09",
        "price": 600,
        "currency": "USD",
        "cancellationPolicies": FREE,
    }
    return {"data": data | changes}


def liteapi_error(code, status=400, description="About traveler@example.com"):
    return httpx.Response(status, json={"error": {"code": code, "description": description}})


def intent(status="requires_capture", **changes):
    return {
        "id": "pi_1",
        "object": "payment_intent",
        "status": status,
        "amount": 100_000,
        "amount_received": 100_000 if status == "succeeded" else 0,
        "currency": "usd",
        "metadata": {"reference": "trip:0a1b2c3d", "key": "step"},
    } | changes


def refund(status="succeeded", amount=100_000, key="step"):
    return {"id": "re_1", "amount": amount, "status": status, "metadata": {"key": key}}


def page(*rows, has_more=False):
    return {"object": "list", "data": list(rows), "has_more": has_more}


def stripe_error(code, status=400, kind="invalid_request_error", **more):
    error = {"type": kind, "code": code, "message": "About traveler@example.com"} | more
    return httpx.Response(status, json={"error": error})
