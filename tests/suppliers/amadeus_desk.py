"""The Amadeus adapter before a sandbox, with a way to see and to bend what passes between them."""

import json

import httpx

from tests.suppliers.scripted import AGENCY, SECRET, done, flight_query, write
from travelagent.sandbox import LoopbackTransport
from travelagent.suppliers.amadeus import Amadeus
from travelagent.suppliers.protocols import Operation


def connect(transport, **options):
    defaults = {"client_id": "desk", "client_secret": SECRET, "agency": AGENCY, "currency": "USD"}
    return Amadeus(
        base_url="http://127.0.0.1/amadeus", timeout=5, transport=transport, **defaults | options
    )


class Desk(httpx.BaseTransport):
    def __init__(self, sandbox, **options):
        self.sandbox, self.exchanges = sandbox, []
        self.bends = {}
        """By "METHOD last-part-of-path", or its start: a response, or a function to edit data."""
        self.adapter = connect(self, **options)

    def handle_request(self, request):
        line = f"{request.method} {request.url.path.rpartition('/')[2]}"
        bend = next(
            (change for start, change in self.bends.items() if line.startswith(start)), None
        )
        if isinstance(bend, httpx.Response):
            return bend
        response = LoopbackTransport(self.sandbox).handle_request(request)
        response.request = request
        self.exchanges.append(response)
        if bend and response.is_success:
            body = response.json()
            bend(body["data"])
            return httpx.Response(response.status_code, json=body)
        return response

    def offers(self, **changes):
        return done(self.adapter.search(flight_query(**changes)))

    def order(self, offer=None, **fields):
        """The write that creates an order, in either way of ticketing."""
        offer = done(self.adapter.price(offer or self.offers()[0]))
        operation = Operation.HOLD if offer.holdable else Operation.TICKET
        return write(operation, offer.price, offer=offer, **fields)

    def after_order(self, operation):
        first = self.order()
        return first.replace(operation=operation, target=done(self.adapter.send(first)))

    def sent(self, ending):
        requests = (exchange.request for exchange in self.exchanges)
        return [
            json.loads(request.content) for request in requests if request.url.path.endswith(ending)
        ]

    def statuses(self):
        return [flight["status"] for flight in self.sandbox.ledger()["flights"]]

    def count(self, operation):
        return [call["operation"] for call in self.sandbox.ledger()["calls"]].count(operation)


def error(status, *codes):
    issues = [{"status": status, "code": code, "detail": "TRAVELER/TEST"} for code in codes]
    return httpx.Response(status, json={"errors": issues})
