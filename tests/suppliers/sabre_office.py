"""Sabre's adapters before a sandbox, with a way to see and to change what passes between them."""

import json

import httpx

from tests.suppliers.scripted import AGENCY, SECRET, done, flight_query, hotel_query, write
from travelagent.sandbox import LoopbackTransport
from travelagent.suppliers.protocols import Operation
from travelagent.suppliers.sabre import Sabre

BASE_URL = "http://127.0.0.1/sabre"


class Office(httpx.BaseTransport):
    def __init__(self, sandbox, kind=Sabre, **options):
        self.sandbox, self.requests = sandbox, []
        self.instead = {}
        """By the last part of a path: a reply to give without asking the sandbox."""
        self.edits = {}
        """By the last part of a path: a function that changes the sandbox's reply."""
        access = {"user": "desk", "password": SECRET, "pcc": "AB12", "agency": AGENCY}
        self.adapter = kind(base_url=BASE_URL, timeout=5, transport=self, **access | options)

    def handle_request(self, request):
        self.requests.append(request)
        action = request.url.path.rpartition("/")[2]
        if (reply := self.instead.get(action)) is not None:
            return reply if isinstance(reply, httpx.Response) else httpx.Response(200, json=reply)
        response = LoopbackTransport(self.sandbox).handle_request(request)
        if action not in self.edits:
            return response
        body = response.json()
        self.edits[action](body)
        return httpx.Response(response.status_code, json=body)

    def flights(self, **changes):
        return done(self.adapter.search(flight_query(**changes)))

    def rooms(self, **changes):
        return done(self.adapter.search(hotel_query(**changes)))

    def order(self, offer, **fields):
        offer = done(self.adapter.price(offer))
        operation = Operation.HOLD if offer.kind == "flight" else Operation.BOOK_HOTEL
        return write(operation, offer.price, offer=offer, **fields)

    def then(self, earlier, operation):
        """Send one write, and return the next one on the same record."""
        return earlier.replace(operation=operation, target=done(self.adapter.send(earlier)))

    def sent(self, action):
        return [
            json.loads(request.content)
            for request in self.requests
            if request.url.path.endswith(f"/{action}")
        ]

    def ledger(self, section="flights", field="status"):
        return [entry[field] for entry in self.sandbox.ledger()[section]]


def errors(*types, category="APPLICATION_ERROR", **parts):
    items = [{"category": category, "type": code, "description": "TRAVELER/TEST"} for code in types]
    return {"errors": items, **parts}
