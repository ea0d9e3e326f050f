"""The requests behind each flight operation."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

import httpx

from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Passenger
from travelagent.suppliers.adapter import MAX_PAGES, Adapter, Call, Writer
from travelagent.suppliers.duffel import errors, wire
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import Reply, connect, path_segment
from travelagent.suppliers.outcomes import Outcome, Recovery, Unknown
from travelagent.suppliers.protocols import (
    Capabilities,
    Doubt,
    FlightQuery,
    Operation,
    Record,
    Status,
    Write,
)
from travelagent.suppliers.reading import read_offers

MAX_OFFERS = 200
PAGE_SIZE = 200
ACCEPTED_ORDER_TAKES = timedelta(hours=6)
"""Duffel says only that an order which it accepts without creating "can take hours"."""


class Duffel(Adapter):
    """Pays from the company's Duffel balance."""

    name = wire.NAME
    capabilities = Capabilities(
        hold=True, cancel=True, void=True, refund=True, find_lost=True, single_use_searches=True
    )

    def __init__(
        self,
        *,
        token: str,
        base_url: str = "https://api.duffel.com",
        timeout: float,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        headers = {
            "Authorization": f"Bearer {token}",
            "Duffel-Version": "v2",
            "Accept": "application/json",
        }
        super().__init__(connect(base_url, headers, transport), errors.check, timeout)

    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        return self._ask(lambda call: _search(call, query))

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        return self._ask(lambda call: _price(call, offer))

    def doubt(self, write: Write) -> Doubt:
        return Doubt.LOOK_UP if write.target else Doubt.LOOK_UP_ONLY

    def _probe(self, call: Call) -> None:
        call.read("GET", "/air/orders", params={"limit": "1"})

    def _writers(self) -> Mapping[Operation, Writer]:
        return {
            Operation.HOLD: _create_order,
            Operation.TICKET: _ticket,
            Operation.CANCEL_FLIGHT: _cancel,
        }

    def _find_created(self, call: Call, write: Write) -> Record | None:
        offer = call.require(write.offer, "offer")
        # A cached search can be shared, so an order for this offer may be another booking's.
        ours = [
            order
            for order in _list_orders(call, offer_id=offer.id)
            if order.metadata.reference == write.reference and order.offer_id in (offer.id, None)
        ]
        return _most_current(ours)

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        if not identifier.startswith("ord_"):
            locator = identifier.upper()
            orders = _list_orders(call, booking_reference=locator)
            return _most_current([each for each in orders if each.booking_reference == locator])
        try:
            return _get_order(call, identifier).read()
        except CallError as error:
            if error.failure.code == "not_found":
                return None
            raise

    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]:
        newest_first = _list_orders(call, sort="-created_at")
        recent = takewhile(lambda order: order.created_at >= since, newest_first)
        return [order.read() for order in recent]


def _search(call: Call, query: FlightQuery) -> Sequence[FlightOffer]:
    request: dict[str, Any] = {
        "slices": [
            {"origin": leg.origin, "destination": leg.destination, "departure_date": str(leg.day)}
            for leg in query.legs
        ],
        "passengers": [{"type": "adult"}] * query.adults,
    }
    if query.cabin:
        request["cabin_class"] = query.cabin.value
    if query.nonstop:
        request["max_connections"] = 0
    # Airlines get half of our time, so that a slow one costs its own offers and not the search.
    milliseconds = min(max(int(call.seconds_left * 500), 2_000), 20_000)
    reply = call.read(
        "POST",
        "/air/offer_requests",
        params={"return_offers": "true", "supplier_timeout": milliseconds},
        json={"data": request},
    )
    offers = read_offers(_data(reply)["offers"], wire.read_offer)
    return sorted(offers, key=lambda offer: offer.price.amount)[:MAX_OFFERS]


def _price(call: Call, offer: FlightOffer) -> FlightOffer:
    try:
        return wire.read_offer(_data(call.read("GET", f"/air/offers/{path_segment(offer.id)}")))
    except CallError as error:
        if error.failure.code == "not_found":
            call.refuse("not_found", Recovery.SEARCH_AGAIN, "Duffel no longer has the offer.")
        raise


def _create_order(call: Call, write: Write) -> Record:
    offer = call.require(write.offer, "offer")
    seats = wire.Priced.model_validate(offer.payload).passengers
    call.require_party(len(seats), write)
    order: dict[str, Any] = {
        "type": "hold",
        "selected_offers": [offer.id],
        "passengers": [
            _passenger(seat.id, person)
            for seat, person in zip(seats, write.passengers, strict=True)
        ],
        "metadata": {"booking": write.booking, "reference": write.reference},
    }
    if write.operation is Operation.TICKET:
        call.require_price(offer.price, write)
        order |= {"type": "instant", "payments": [_payment(write.amount)]}
    reply = call.write("POST", "/air/orders", json={"data": order})
    # A 200 counts only in Duffel's own envelope: a proxy's page is just an unreadable reply.
    if reply.status == 202 or (reply.status == 200 and isinstance(_data(reply), dict)):
        detail = "Duffel accepted the order and has not finished creating it."
        raise CallError(Unknown("order_accepted", detail, pending_for=ACCEPTED_ORDER_TAKES))
    return wire.Order.model_validate(_data(reply)).read()


def _ticket(call: Call, write: Write) -> Record:
    if write.target is None:
        return _create_order(call, write)
    order = _get_order(call, write.target.id)
    if not order.status.live:
        call.refuse("hold_gone", Recovery.DROP_OFFER, "The hold has lapsed or was cancelled.")
    if order.paid:
        return order.read()
    call.require_price(order.total, write)
    request = {"order_id": order.id, "payment": _payment(write.amount)}
    reply = call.write("POST", "/air/payments", json={"data": request})
    if wire.Payment.model_validate(_data(reply)).status == "failed":
        call.refuse("payment_failed", Recovery.PERSON, "Duffel could not take the payment.")
    order = _get_order(call, order.id)
    if not order.paid:
        raise CallError(Unknown("not_shown_yet", "The order does not show the payment yet."))
    return order.read()


def _cancel(call: Call, write: Write) -> Record:
    order = _get_order(call, call.require(write.target, "order").id)
    if not order.status.live:
        return order.read()
    if order.available_actions is not None and "cancel" not in order.available_actions:
        raise errors.CODES["order_not_cancellable"].error("order_not_cancellable")
    reply = call.read("POST", "/air/order_cancellations", json={"data": {"order_id": order.id}})
    quote = wire.Cancellation.model_validate(_data(reply))
    if order.status is Status.HELD and quote.refund_to != "awaiting_payment":
        # A payment may have landed between the read and the quote.
        order = _get_order(call, order.id)
    refund = quote.money_back(write.amount.currency)
    if order.paid and refund < write.amount:
        detail = f"Cancelling would return {refund} in money, not {write.amount}."
        call.refuse("refund_too_small", Recovery.PERSON, detail)
    call.write("POST", f"/air/order_cancellations/{path_segment(quote.id)}/actions/confirm")
    order = _get_order(call, order.id)
    if order.status.live:
        raise CallError(Unknown("not_shown_yet", "The order does not show the cancellation yet."))
    return order.read()


def _get_order(call: Call, order_id: str) -> wire.Order:
    reply = call.read("GET", f"/air/orders/{path_segment(order_id)}")
    return wire.Order.model_validate(_data(reply))


def _list_orders(call: Call, **filters: str) -> Iterator[wire.Order]:
    params = {**filters, "limit": str(PAGE_SIZE)}
    for _ in range(MAX_PAGES):
        page = wire.OrderPage.model_validate(call.read("GET", "/air/orders", params=params).json())
        yield from map(wire.Order.model_validate, page.data)
        if not page.meta.after:
            return
        params["after"] = page.meta.after
    call.refuse_more_pages()


def _most_current(orders: Sequence[wire.Order]) -> Record | None:
    order = max(orders, key=lambda each: (each.status.live, each.created_at), default=None)
    return order.read() if order else None


def _passenger(seat_id: str, person: Passenger) -> dict[str, str]:
    return {
        "id": seat_id,
        "title": "ms" if person.gender == "f" else "mr",
        "gender": person.gender,
        "given_name": person.given_name,
        "family_name": person.family_name,
        "born_on": str(person.born_on),
        "email": person.email,
        "phone_number": person.phone,
    }


def _payment(amount: Money) -> dict[str, str]:
    return {"type": "balance", "amount": f"{amount.amount:f}", "currency": amount.currency}


def _data(reply: Reply) -> Any:
    return reply.json()["data"]
