"""Each write that an adapter can make, with whatever must happen at the sandbox before it."""

from dataclasses import dataclass
from uuid import uuid4

from tests.suppliers.scripted import (
    done,
    duffel,
    flight_query,
    hotel_query,
    liteapi,
    stripe,
    usd,
    write,
)
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Operation, Status


def choose_flight(adapter, holdable=True):
    offers = done(adapter.search(flight_query()))
    return done(adapter.price(next(each for each in offers if each.holdable is holdable)))


def choose_room(adapter, refundable=True):
    offers = done(adapter.search(hotel_query()))
    return done(adapter.price(next(each for each in offers if each.refundable is refundable)))


def buy(operation, offer):
    return write(operation, offer.price, offer=offer)


def hold(adapter):
    return buy(Operation.HOLD, choose_flight(adapter))


def instant_order(adapter):
    return buy(Operation.TICKET, choose_flight(adapter, holdable=False))


def book(adapter):
    return buy(Operation.BOOK_HOTEL, choose_room(adapter))


def authorize(adapter):
    return write(Operation.AUTHORIZE, usd("1234.56"))


def after(earlier, operation):
    def prepare(adapter):
        first = earlier(adapter)
        record = done(adapter.send(first))
        return first.replace(operation=operation, key=uuid4().hex, target=record)

    return prepare


pay = after(hold, Operation.TICKET)
drop_hold = after(hold, Operation.CANCEL_FLIGHT)
void = after(pay, Operation.CANCEL_FLIGHT)
cancel_room = after(book, Operation.CANCEL_HOTEL)
capture = after(authorize, Operation.CAPTURE)
release = after(authorize, Operation.RELEASE)
refund = after(capture, Operation.REFUND)


@dataclass(frozen=True)
class Journey:
    build: object
    prepare: object
    section: str
    """Of the ledger."""
    result: Status
    on_refusal: Recovery


JOURNEYS = {
    "hold": Journey(duffel, hold, "flights", Status.HELD, Recovery.DROP_OFFER),
    "instant": Journey(duffel, instant_order, "flights", Status.TICKETED, Recovery.DROP_OFFER),
    "pay": Journey(duffel, pay, "flights", Status.TICKETED, Recovery.DROP_OFFER),
    "drop_hold": Journey(duffel, drop_hold, "flights", Status.CANCELLED, Recovery.PERSON),
    "void": Journey(duffel, void, "flights", Status.VOIDED, Recovery.PERSON),
    "book": Journey(liteapi, book, "hotels", Status.BOOKED, Recovery.DROP_OFFER),
    "cancel_room": Journey(liteapi, cancel_room, "hotels", Status.CANCELLED, Recovery.PERSON),
    "authorize": Journey(stripe, authorize, "payments", Status.AUTHORIZED, Recovery.DECLINE),
    "capture": Journey(stripe, capture, "payments", Status.CAPTURED, Recovery.PERSON),
    "release": Journey(stripe, release, "payments", Status.RELEASED, Recovery.PERSON),
    "refund": Journey(stripe, refund, "payments", Status.REFUNDED, Recovery.PERSON),
}
