"""Each write that an adapter can make, with whatever must happen at the sandbox before it."""

from dataclasses import dataclass, replace
from uuid import uuid4

from tests.suppliers.scripted import (
    TRAVELER,
    amadeus,
    amadeus_queue,
    done,
    duffel,
    flight_query,
    hotel_query,
    in_days,
    liteapi,
    sabre,
    sabre_hotels,
    stripe,
    travelport,
    usd,
    write,
)
from travelagent.domain.people import Documents, Loyalty, Passport
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Leg, Operation, Status

ABROAD = (Leg(origin="JFK", destination="LHR", day=in_days(45)),)
NUMBERS = {"passport": "P5550001", "known": "K5550002", "own": "L5550003", "other": "L5550004"}


def documented(offer, passport_days=900):
    """With a loyalty number for the offer's airline, and one for another."""
    documents = Documents(
        passport=Passport(
            number=NUMBERS["passport"], country="NO", expires_on=in_days(passport_days)
        ),
        known_traveler_number=NUMBERS["known"],
        loyalty=(
            Loyalty(airline=offer.segments[0].carrier, number=NUMBERS["own"]),
            Loyalty(airline="Q0", number=NUMBERS["other"]),
        ),
    )
    return TRAVELER.replace(documents=documents)


def choose_flight(adapter, holdable=True):
    offers = done(adapter.search(flight_query()))
    return done(adapter.price(next(offer for offer in offers if offer.holdable is holdable)))


def choose_room(adapter, refundable=True):
    offers = done(adapter.search(hotel_query()))
    return done(adapter.price(next(offer for offer in offers if offer.refundable is refundable)))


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
drop_order = after(instant_order, Operation.CANCEL_FLIGHT)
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
    on_refusal: set[Recovery]


NOT_SOLD = {Recovery.DROP_OFFER, Recovery.REPLACE_OFFER}
DESK = {Recovery.PERSON}
WRITES = {
    "hold": (hold, "flights", Status.HELD, NOT_SOLD),
    "instant": (instant_order, "flights", Status.TICKETED, NOT_SOLD),
    "order": (instant_order, "flights", Status.QUEUED, NOT_SOLD),
    "pay": (pay, "flights", Status.TICKETED, NOT_SOLD),
    "drop_hold": (drop_hold, "flights", Status.CANCELLED, DESK),
    "drop_order": (drop_order, "flights", Status.CANCELLED, DESK),
    "void": (void, "flights", Status.VOIDED, DESK),
    "book": (book, "hotels", Status.BOOKED, NOT_SOLD),
    "cancel_room": (cancel_room, "hotels", Status.CANCELLED, DESK),
    "authorize": (authorize, "payments", Status.AUTHORIZED, {Recovery.DECLINE}),
    "capture": (capture, "payments", Status.CAPTURED, DESK),
    "release": (release, "payments", Status.RELEASED, DESK),
    "refund": (refund, "payments", Status.REFUNDED, DESK),
}
ADAPTERS = {
    duffel: ["hold", "instant", "pay", "drop_hold", "void"],
    sabre: ["hold", "pay", "drop_hold", "void"],
    amadeus: ["hold", "pay", "drop_hold"],
    amadeus_queue: ["order", "drop_order"],
    travelport: ["hold", "pay", "drop_hold", "void"],
    liteapi: ["book", "cancel_room"],
    sabre_hotels: ["book", "cancel_room"],
    stripe: ["authorize", "capture", "release", "refund"],
}
JOURNEYS = {
    f"{build.__name__}-{name}": Journey(build, *WRITES[name])
    for build, names in ADAPTERS.items()
    for name in names
}
# Amadeus's ticketing error names no cause.
JOURNEYS["amadeus-pay"] = replace(JOURNEYS["amadeus-pay"], on_refusal=DESK)
CANCELLATIONS = [
    name
    for name, journey in JOURNEYS.items()
    if journey.result in (Status.CANCELLED, Status.VOIDED)
]
