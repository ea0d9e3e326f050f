"""Adapters wired to a list of replies, and the values that every test here needs."""

import json
from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import httpx

from bookings.providers.registry import SANDBOX_AGENCY, connect
from travelagent.domain.money import Money
from travelagent.domain.people import Passenger
from travelagent.suppliers.duffel import Duffel
from travelagent.suppliers.liteapi import LiteApi
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Leg, Record, Write
from travelagent.suppliers.stripe import Stripe

SECRET = "test_key_never_shown"
TRAVELER = Passenger(
    given_name="Test",
    family_name="Traveler",
    born_on=date(1985, 4, 12),
    gender="f",
    email="traveler@example.com",
    phone="+13125550100",
)
AGENCY = SANDBOX_AGENCY


class Script(httpx.BaseTransport):
    """Answers with each reply in turn: a response, a body to send as a 200, or an exception."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def handle_request(self, request):
        request.read()
        self.requests.append(request)
        if not self.replies:
            # Not an Exception, so that the adapter cannot turn it into an outcome.
            raise SystemExit(f"Unexpected request: {request.method} {request.url}")
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, httpx.Response) else httpx.Response(200, json=reply)

    @property
    def methods(self):
        return [request.method for request in self.requests]

    def body(self, index):
        return json.loads(self.requests[index].content)


def duffel(transport, url="http://127.0.0.1", timeout=5):
    return Duffel(
        token=f"duffel_{SECRET}", base_url=f"{url}/duffel", timeout=timeout, transport=transport
    )


def liteapi(transport, url="http://127.0.0.1", timeout=5):
    return LiteApi(
        key=f"sand_{SECRET}",
        search_url=f"{url}/liteapi/search/v3.0",
        booking_url=f"{url}/liteapi/book/v3.0",
        timeout=timeout,
        transport=transport,
    )


def stripe(transport, url="http://127.0.0.1", timeout=5, card="pm_card_visa"):
    return Stripe(
        key=f"sk_{SECRET}",
        customer="cus_company",
        payment_method=card,
        base_url=f"{url}/stripe",
        timeout=timeout,
        transport=transport,
    )


def sabre(transport, url="http://127.0.0.1", timeout=5):
    return connect("sabre", url, transport=transport, timeout=timeout)


def sabre_hotels(transport, url="http://127.0.0.1", timeout=5):
    return connect("sabre_hotels", url, transport=transport, timeout=timeout)


def amadeus(transport, url="http://127.0.0.1", timeout=5, **options):
    return connect("amadeus", url, transport=transport, timeout=timeout, **options)


def amadeus_queue(transport, url="http://127.0.0.1", timeout=5):
    return amadeus(transport, url, timeout, ticketing="queue")


def travelport(transport, url="http://127.0.0.1", timeout=5):
    return connect("travelport", url, transport=transport, timeout=timeout)


def usd(amount):
    return Money.of(amount, "USD")


def write(operation, amount, **fields):
    defaults = {
        "key": uuid4().hex,
        "reference": "trip:0a1b2c3d",
        "booking": "trip",
        "created_at": datetime.now(UTC),
        "passengers": (TRAVELER,),
    }
    return Write(operation=operation, amount=amount, **defaults | fields)


def target(identifier, status, amount):
    return Record(id=identifier, reference=identifier, status=status, amount=amount)


def in_days(days):
    return datetime.now(UTC).date() + timedelta(days=days)


def flight_query(**changes):
    legs = (
        Leg(origin="ORD", destination="SFO", day=in_days(45)),
        Leg(origin="SFO", destination="ORD", day=in_days(48)),
    )
    return FlightQuery(legs=legs).replace(**changes)


def hotel_query(**changes):
    return HotelQuery(
        city="San Francisco",
        country="US",
        latitude=37.77493,
        longitude=-122.41942,
        check_in=in_days(45),
        check_out=in_days(48),
        currency="USD",
        nationality="US",
    ).replace(**changes)


def done(outcome):
    assert isinstance(outcome, Done), outcome
    return outcome.value


def verdict(outcome):
    assert not isinstance(outcome, Done), outcome
    return type(outcome), outcome.recovery
