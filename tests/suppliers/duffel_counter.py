"""The Duffel adapter at a sandbox, on a clock that tests move, with a fare of each kind."""

from contextlib import contextmanager
from datetime import UTC, datetime

import time_machine

from tests.suppliers.scripted import done, duffel, flight_query, in_days, write
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.protocols import Exchange, FlightQuery, Leg, Operation

NOW = datetime(2027, 1, 12, 15, tzinfo=UTC)
FARES = {
    "standard": ("Main Cabin", 0),
    "credited": ("Main Cabin", -1),
    "semi_flex": ("Economy Semi-Flex", 0),
    "flex": ("Economy Flex", 0),
    "basic": ("Basic Economy", 0),
}
"""Each one's brand, and its place by price among the offers of that brand."""


@contextmanager
def open_counter(*, compact=True, wrap=lambda transport: transport):
    with time_machine.travel(NOW, tick=False) as clock:
        sandbox = Sandbox(compact=compact)
        yield Counter(sandbox, wrap(LoopbackTransport(sandbox)), clock)


class Counter:
    def __init__(self, sandbox, transport, clock):
        self.sandbox, self.transport, self.clock = sandbox, transport, clock
        self.adapter = duffel(transport)

    def find(self, fare="standard", **query):
        brand, place = FARES[fare]
        offers = done(self.adapter.search(flight_query(**query)))
        return [offer for offer in offers if offer.slices[0].fare_family == brand][place]

    def buy(self, fare="standard", operation=Operation.TICKET):
        self.ticket = self.find(fare)
        self.record = done(
            self.adapter.send(write(operation, self.ticket.price, offer=self.ticket))
        )
        return self.record

    def read(self):
        return done(self.adapter.retrieve(self.record.id))

    def terms(self):
        return done(self.adapter.quote_cancellation(self.record, self.ticket))

    def cancel(self, money, credit=None):
        cancellation = write(Operation.CANCEL_FLIGHT, money, credit=credit, target=self.record)
        return self.adapter.send(cancellation)

    def search_changes(self, days):
        """`days` has how far ahead each slice, by its position, is to be flown."""
        ends = [("ORD", "SFO"), ("SFO", "ORD")]
        legs = [
            Leg(origin=ends[at][0], destination=ends[at][1], day=in_days(days[at])) for at in days
        ]
        exchange = Exchange(order=self.record.id, ticket=self.ticket, replaced=tuple(days))
        return self.adapter.search(FlightQuery(legs=legs, exchange=exchange))

    def change_to(self, offer):
        return write(Operation.CHANGE_FLIGHT, offer.change_cost, offer=offer, target=self.record)

    @property
    def entry(self):
        return self.sandbox.ledger()["flights"][-1]
