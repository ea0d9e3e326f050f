"""The requests behind each flight operation."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

import httpx

from travelagent.domain.extras import ExtrasOnSale
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.people import Documents
from travelagent.suppliers.adapter import Adapter, Call, Writer
from travelagent.suppliers.duffel import (
    airline_credits,
    changes,
    errors,
    passengers,
    payments,
    services,
    webhooks,
    wire,
)
from travelagent.suppliers.duffel.orders import Cancellation, Order
from travelagent.suppliers.duffel.requests import (
    data,
    fetch_offer,
    get_order,
    list_all,
)
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import connect, path_segment
from travelagent.suppliers.outcomes import Outcome, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import (
    EXTRA_GONE,
    REFUND_TOO_SMALL,
    CancellationTerms,
    Capabilities,
    Doubt,
    FlightQuery,
    Operation,
    PaymentState,
    Record,
    Status,
    Write,
    is_changed_or_refunded,
)
from travelagent.suppliers.reading import read_offers

ACCEPTED_ORDER_TAKES = timedelta(hours=6)
"""Duffel says only that an order which it accepts without creating "can take hours"."""


class Duffel(Adapter):
    """Pays from the company's Duffel balance."""

    name = wire.NAME
    capabilities = Capabilities(
        hold=True,
        cancel=True,
        void=True,
        refund=True,
        change=True,
        extras=True,
        credits=True,
        find_lost=True,
        single_use_searches=True,
        fare_codes=True,
        member_fares=True,
        names=passengers.NAMES,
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
        if exchange := query.exchange:
            return self._ask(lambda call: changes.search(call, query, exchange))
        found = self._ask(lambda call: _search(call, query))
        member = query.accounts.member
        return passengers.without_document_numbers(found, [member] if member else [])

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        price = _price if offer.change_cost is None else changes.price
        return self._ask(lambda call: price(call, offer))

    def list_extras(self, offer: FlightOffer) -> Outcome[ExtrasOnSale]:
        return self._ask(lambda call: services.on_sale(call, offer))

    def documents_sent(self, documents: Documents, offer: FlightOffer) -> Documents:
        return passengers.documents_sent(documents, offer)

    def send(self, write: Write) -> Outcome[Record]:
        return passengers.without_document_numbers(super().send(write), write.passengers)

    def register_webhook(self, url: str, *, replace: bool = False) -> Outcome[str]:
        """Have events sent to `url`, and return the new secret that they are signed with.

        An account has one webhook, whose secret is shown once. One at the same address is therefore
        recreated. One at another address is left alone unless `replace` is set.
        """
        return self._ask(lambda call: _register_webhook(call, url, replace=replace))

    def doubt(self, write: Write) -> Doubt:
        if write.operation is Operation.TICKET and write.target:
            # Duffel says that after a 500 the airline may have the payment, and to ask its support.
            return Doubt.ASK_IF_ABSENT
        once_only = write.target is None or write.operation is Operation.CHANGE_FLIGHT
        return Doubt.LOOK_UP_ONLY if once_only else Doubt.LOOK_UP

    def _probe(self, call: Call) -> None:
        call.read("GET", "/air/orders", params={"limit": "1"})

    def _writers(self) -> Mapping[Operation, Writer]:
        return {
            Operation.HOLD: _create_order,
            Operation.TICKET: _ticket,
            Operation.CHANGE_FLIGHT: changes.change,
            Operation.ACCEPT_FLIGHTS: changes.accept,
            Operation.CANCEL_FLIGHT: _cancel,
        }

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        order = get_order(call, record.id)
        if not order.status.live:
            call.refuse("already_cancelled", Recovery.PERSON, "The order is already cancelled.")
        order, quote = _quote(call, order)
        if order.paid and not quote.states_amount_in(order.total_currency):
            detail = f"The airline does not say what it would give back in {order.total_currency}."
            call.refuse("refund_unknown", Recovery.PERSON, detail)
        return order.terms(quote)

    def _find_created(self, call: Call, write: Write) -> Record | None:
        offer = call.require(write.offer, "offer")
        # A cached search can be shared, so an order for this offer may be another booking's.
        ours = [
            order
            for order in _list_orders(call, offer_id=offer.id)
            if order.metadata.reference == write.reference and order.offer_id in (offer.id, None)
        ]
        return _most_current(ours)

    def _look_up(self, call: Call, write: Write) -> Record | None:
        if write.target is None:
            return self._find_created(call, write)
        order = _find_order(call, write.target.id)
        return _read_for(call, write, order) if order else None

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        if not identifier.startswith("ord_"):
            locator = identifier.upper()
            orders = _list_orders(call, booking_reference=locator)
            return _most_current([order for order in orders if order.booking_reference == locator])
        order = _find_order(call, identifier)
        return order.read() if order else None

    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]:
        newest_first = _list_orders(call, sort="-created_at")
        recent = takewhile(lambda order: order.created_at >= since, newest_first)
        return [order.read() for order in recent]


def _find_order(call: Call, order_id: str) -> Order | None:
    try:
        return get_order(call, order_id)
    except CallError as error:
        if error.failure.code == "not_found":
            return None
        raise


def _read_for(call: Call, write: Write, order: Order) -> Record:
    """Read the order, including any payment that the order itself does not show yet."""
    target = call.require(write.target, "order")
    if not target.was_paid or target.payment is PaymentState.PENDING:
        return payments.read_with_payments(call, order)
    record = order.read()
    unchanged = write.operation is Operation.CHANGE_FLIGHT and not is_changed_or_refunded(
        write, record
    )
    if unchanged and payments.has_pending_payment(call, order.id):
        return record.replace(payment=PaymentState.PENDING)
    return record


def _search(call: Call, query: FlightQuery) -> Sequence[FlightOffer]:
    request: dict[str, Any] = {
        "slices": [
            {"origin": leg.origin, "destination": leg.destination, "departure_date": str(leg.day)}
            for leg in query.legs
        ],
        "passengers": [{"type": "adult"}] * query.adults,
    }
    if member := query.accounts.member:
        request["passengers"][0] = passengers.searching(member)
    if codes := query.accounts.fare_codes:
        request["private_fares"] = {fare.airline: [{"corporate_code": fare.code}] for fare in codes}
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
    offers = read_offers(data(reply)["offers"], wire.SearchReader().read)
    return sorted(offers, key=lambda offer: offer.price.amount)


def _price(call: Call, offer: FlightOffer) -> FlightOffer:
    if offer.credit:
        return airline_credits.price(call, offer)
    if offer.extras:
        return services.price(call, offer)
    return wire.read_offer(fetch_offer(call, "GET", f"/air/offers/{path_segment(offer.id)}"))


def _create_order(call: Call, write: Write) -> Record:
    offer = call.require(write.offer if isinstance(write.offer, FlightOffer) else None, "offer")
    order: dict[str, Any] = {
        "type": "hold",
        "selected_offers": [offer.id],
        "passengers": passengers.describe(call, write, offer),
        "metadata": {"booking": write.booking, "reference": write.reference},
    }
    if write.operation is Operation.TICKET:
        call.require_price(offer.payable, write)
        order |= {"type": "instant", "payments": airline_credits.payments_for(offer)}
        if offer.credit:  # An order shows only its total, and not how that was paid.
            order["metadata"]["paid_by_credit"] = f"{offer.paid_by_credit.amount:f}"
    if offer.extras:
        order["services"] = services.quantities(offer.extras)
    try:
        reply = call.write("POST", "/air/orders", json={"data": order})
    except CallError as error:
        if error.failure.code == services.NOT_AVAILABLE and isinstance(error.failure, Refused):
            call.refuse(EXTRA_GONE, Recovery.REPRICE, error.failure.detail)
        raise
    # A 200 counts only in Duffel's own envelope: a proxy's page is just an unreadable reply.
    if reply.status == 202 or (reply.status == 200 and isinstance(data(reply), dict)):
        detail = "Duffel accepted the order and has not finished creating it."
        raise CallError(Unknown("order_accepted", detail, pending_for=ACCEPTED_ORDER_TAKES))
    return Order.model_validate(data(reply)).read()


def _ticket(call: Call, write: Write) -> Record:
    if write.target is None:
        return _create_order(call, write)
    return payments.pay(call, write, write.target.id)


def _cancel(call: Call, write: Write) -> Record:
    order = get_order(call, call.require(write.target, "order").id)
    record = _read_for(call, write, order)
    # Cancelling would not stop a payment that is under way, and nothing would refund it.
    if not record.status.live or record.payment is PaymentState.PENDING:
        return record
    order, quote = _quote(call, order)
    if order.paid:
        _require_refund(call, quote, write)
    call.write("POST", f"/air/order_cancellations/{path_segment(quote.id)}/actions/confirm")
    order = get_order(call, order.id)
    if order.status.live:
        raise CallError(Unknown("not_shown_yet", "The order does not show the cancellation yet."))
    return order.read()


def _quote(call: Call, order: Order) -> tuple[Order, Cancellation]:
    if not order.allows("cancel"):
        raise errors.CODES["order_not_cancellable"].error("order_not_cancellable")
    reply = call.read("POST", "/air/order_cancellations", json={"data": {"order_id": order.id}})
    quote = Cancellation.model_validate(data(reply))
    if order.status is Status.HELD and quote.refund_to != "awaiting_payment":
        # A payment may have landed between the read and the quote.
        order = get_order(call, order.id)
    return order, quote


def _require_refund(call: Call, quote: Cancellation, write: Write) -> None:
    currency = write.amount.currency
    refund, credit = quote.money_back(currency), quote.credit_back(currency)
    if refund < write.amount:
        detail = f"Cancelling would return {refund} in money, not {write.amount}."
        call.refuse(REFUND_TOO_SMALL, Recovery.PERSON, detail)
    if write.credit and refund + credit < write.amount + write.credit:
        detail = f"Cancelling would return {credit} in airline credit, not {write.credit}."
        call.refuse(REFUND_TOO_SMALL, Recovery.PERSON, detail)


def _list_orders(call: Call, **filters: str) -> Iterator[Order]:
    return map(Order.model_validate, list_all(call, "/air/orders", **filters))


def _most_current(orders: Sequence[Order]) -> Record | None:
    order = max(orders, key=lambda order: (order.status.live, order.created_at), default=None)
    return order.read() if order else None


def _register_webhook(call: Call, url: str, *, replace: bool) -> str:
    for webhook in data(call.read("GET", "/air/webhooks")):
        if webhook["url"] != url and not replace:
            detail = "The Duffel account already sends its events to another address."
            call.refuse("webhook_taken", Recovery.PERSON, detail)
        call.write("DELETE", f"/air/webhooks/{path_segment(webhook['id'])}")
    request = {"url": url, "events": list(webhooks.SUBSCRIBED)}
    reply = call.write("POST", "/air/webhooks", json={"data": request})
    return webhooks.Registration.model_validate(data(reply)).secret
