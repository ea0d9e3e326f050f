"""A made-up product, the ferry, is bought, undone, quoted and billed by code that never met it."""

from datetime import timedelta
from enum import StrEnum
from functools import partial
from unittest.mock import patch

import pytest
from django.template.loader import get_template

from bookings.core import products
from bookings.core.products.base import Product
from bookings.core.states import Kind, State, StepStatus
from bookings.decisions.actions import Confirm, FinishRollback, HandOver
from bookings.models import Reservation
from bookings.quotes import terms
from bookings.summary.parts import Part
from bookings.summary.receipts import receipt_of
from tests.decisions.snapshots import (
    CARD,
    FLIGHT,
    NOW,
    OTHER,
    PRICE,
    ROOM,
    STATUS_AFTER,
    TOMORROW,
    attempt,
    given_up,
    item,
    play,
    trip,
)
from travelagent.domain.offers import BaseOffer
from travelagent.domain.trips import TripKind, TripRequest
from travelagent.suppliers.protocols import Operation, Record, Status


class FerryOperation(StrEnum):
    BOOK = "ferry.book"
    CANCEL = "ferry.cancel"


class FerryOffer(BaseOffer):
    kind: str = "ferry"
    name: str = "The night boat"
    identity: str = "night boat"
    free_until: None = None

    starts = property(lambda self: (TOMORROW,))
    ends_at = property(lambda self: TOMORROW + timedelta(hours=9))
    places = property(lambda self: ("Harwich", "Hook of Holland"))
    vendor = property(lambda self: "North Sea Boats")


class Ferry(Product):
    kind, noun = "ferry", "crossing"
    buy, undo = FerryOperation.BOOK, FerryOperation.CANCEL
    effects = {buy: {Status.BOOKED}, undo: {Status.CANCELLED}}
    is_transport = True

    def is_wanted(self, request):
        return True

    def terms(self, offer):
        return ["The crossing is not refundable."]


CROSSING = FerryOffer(supplier="boats", id="1", price=PRICE)
STATUSES = STATUS_AFTER | {Ferry.buy: Status.BOOKED, Ferry.undo: Status.CANCELLED}
SAIL, BOOK = (OTHER, Ferry.buy), (ROOM, Operation.BOOK_HOTEL)
ferry = partial(item, OTHER, "ferry")
room = partial(item, ROOM, Kind.HOTEL)


@pytest.fixture
def registered():
    with (
        patch.dict(products.PRODUCTS),
        patch.dict(products.COMPENSATIONS),
        patch.dict(products.EFFECTS),
    ):
        products.register(Ferry())
        yield products.PRODUCTS["ferry"]
    products.PURCHASES.remove(Ferry.buy)
    products.PAYING.remove(Ferry.buy)


@pytest.mark.parametrize(
    ("free_until", "is_transport", "expected"),
    [
        (None, True, [BOOK, SAIL]),
        (TOMORROW, True, [SAIL, BOOK]),
        (None, False, [SAIL, BOOK]),
    ],
)
def test_it_is_bought_in_the_order_of_how_it_can_be_undone(
    registered, free_until, is_transport, expected
):
    registered.is_transport = is_transport
    parts = ferry(free_until=free_until), room()

    sent, ending, _ = play(trip(State.BOOKING, item(CARD, Kind.PAYMENT), *parts), STATUSES)

    assert sent == [(CARD, Operation.AUTHORIZE), *expected, (CARD, Operation.CAPTURE)]
    assert ending == Confirm()


def test_it_is_undone_by_its_own_compensation_before_the_room_that_it_leads_to(registered):
    *_, bought = play(trip(State.BOOKING, ferry(free_until=TOMORROW), room()), STATUSES)

    sent, ending, _ = play(given_up(bought), STATUSES)

    assert sent == [(OTHER, Ferry.undo), (ROOM, Operation.CANCEL_HOTEL)]
    assert ending == FinishRollback()


def test_it_is_not_taken_for_a_room_while_a_ticket_will_not_cancel(registered):
    registered.is_transport = False
    refused = attempt(Operation.CANCEL_FLIGHT, StepStatus.REFUSED, step=9)
    stuck = item(FLIGHT, Kind.FLIGHT, attempt(Operation.TICKET), refused)
    *_, bought = play(trip(State.BOOKING, stuck, ferry(), room()), STATUSES)

    sent, ending, _ = play(given_up(bought), STATUSES)

    assert (sent, ending) == ([(OTHER, Ferry.undo)], HandOver())


def test_a_quotes_terms_list_it(registered):
    request = TripRequest(kind=TripKind.FLIGHT)
    dearer = CROSSING.replace(price=PRICE * 2)

    assert terms.terms_of([CROSSING], [], request, NOW, people=1) == [
        "The crossing is not refundable.",
        "No flight is included.",
    ]
    assert [change.text for change in terms.changes(CROSSING, dearer, quoted_at=NOW, now=NOW)] == [
        f"The night boat now costs {PRICE * 2}, not {PRICE}."
    ]


@pytest.mark.parametrize(("status", "net"), [(Status.BOOKED, PRICE), (Status.CANCELLED, PRICE * 0)])
def test_a_receipt_lists_it(registered, status, net):
    record = Record(id="1", reference="BOAT42", status=status, amount=PRICE)
    crossing = Reservation(
        pk=1, kind="ferry", quote_id=1, amount=PRICE, offer=CROSSING, record=record
    )

    receipt = receipt_of([Part(crossing)])

    assert [(str(line.part), line.amount) for line in receipt.purchases] == [
        ("The night boat", PRICE)
    ]
    assert receipt.net == [net]


@pytest.mark.parametrize("product", products.PRODUCTS.values(), ids=list(products.PRODUCTS))
def test_every_kind_has_all_its_sentences_and_templates(product):
    assert product.sentences.keys() == products.PRODUCTS[Kind.FLIGHT].sentences.keys()
    assert all(get_template(product.template(name)) for name in ("card", "span", "plan_line"))
