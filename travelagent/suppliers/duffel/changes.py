"""Changing a ticket to other flights, or accepting those that the airline has put on it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic import AliasChoices, AwareDatetime, Field

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, Slice
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.duffel import errors, wire
from travelagent.suppliers.duffel.requests import data, fetch_offer, get_order, payment
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import path_segment
from travelagent.suppliers.outcomes import Recovery, Unknown
from travelagent.suppliers.protocols import (
    MOVED_AGAIN,
    Exchange,
    FlightQuery,
    Record,
    Write,
    flight_days,
    is_changed_or_refunded,
)
from travelagent.suppliers.reading import Wire, read_offers

ACCEPTED_CHANGE_TAKES = timedelta(hours=6)
"""Duffel gives no time limit, so we wait as long as for an order that it has accepted."""


class ChangedSlices(Wire):
    add: tuple[wire.Slice, ...]


class OrderChange(Wire):
    """An offer to change an order, or the pending change that is made from one."""

    id: str
    order_id: str | None = None
    slices: ChangedSlices
    change_total_amount: Decimal
    change_total_currency: str
    # Duffel's own client has both spellings.
    penalty_amount: Decimal | None = Field(
        None, validation_alias=AliasChoices("penalty_total_amount", "penalty_amount")
    )
    penalty_currency: str | None = Field(
        None, validation_alias=AliasChoices("penalty_total_currency", "penalty_currency")
    )
    refund_to: str = ""
    expires_at: AwareDatetime | None = None
    conditions: wire.Conditions | None = None

    @property
    def added(self) -> list[Slice]:
        return [journey.read() for journey in self.slices.add]

    @property
    def cost(self) -> Money:
        return Money.of(self.change_total_amount, self.change_total_currency)

    @property
    def penalty(self) -> Money | None:
        if self.penalty_amount is None:
            return None
        return Money.of(self.penalty_amount, self.penalty_currency or self.change_total_currency)

    @property
    def settles_in_money(self) -> bool:
        return self.change_total_amount >= 0 or self.refund_to in wire.REFUNDED_AS_MONEY


def search(call: Call, query: FlightQuery, exchange: Exchange) -> Sequence[FlightOffer]:
    ticket, replaced = exchange.ticket, exchange.replaced
    on_the_ticket = set(replaced) & set(range(len(ticket.slices)))
    if not 0 < len(on_the_ticket) == len(replaced) == len(query.legs):
        detail = "A change needs one leg for each slice of the ticket that it replaces."
        call.refuse("invalid_query", Recovery.PERSON, detail)
    order = get_order(call, exchange.order)
    parts, journey = order.itinerary.parts, order.itinerary.slices
    if not (order.status.live and order.allows("change") and len(parts) == len(ticket.slices)):
        raise errors.CODES["order_not_changeable"].error("order_not_changeable")
    cabin = query.cabin or ticket.slices[replaced[0]].first.cabin or Cabin.ECONOMY
    slices = {
        "remove": [{"slice_id": parts[at].id} for at in replaced if parts[at].id],
        "add": [
            {
                "origin": leg.origin,
                "destination": leg.destination,
                "departure_date": str(leg.day),
                "cabin_class": cabin.value,
            }
            for leg in query.legs
        ],
    }
    request = {"order_id": order.id, "slices": slices}
    reply = call.read("POST", "/air/order_change_requests", json={"data": request})
    found = read_offers(data(reply)["order_change_offers"], partial(_offer, exchange, journey))
    offers = [
        offer
        for offer in filter(None, found)
        if flight_days(offer.slices) != flight_days(journey)
        and not (query.nonstop and any(offer.slices[at].stops for at in replaced))
    ]
    return sorted(offers, key=lambda offer: offer.price.amount)


def price(call: Call, offer: FlightOffer) -> FlightOffer:
    payload = fetch_offer(call, "GET", f"/air/order_change_offers/{path_segment(offer.id)}")
    terms = OrderChange.model_validate(payload)
    _require_money(call, terms)
    paid_so_far = offer.price - call.require(offer.change_cost, "cost of the change")
    return _at_cost(offer, terms, paid_so_far).replace(payload=payload)


def change(call: Call, write: Write) -> Record:
    offer = call.require(write.offer if isinstance(write.offer, FlightOffer) else None, "flights")
    before = get_order(call, call.require(write.target, "order").id).read()
    if not before.status.live:
        call.refuse("order_not_changeable", Recovery.PERSON, "The order has been cancelled.")
    if is_changed_or_refunded(write, before):
        return before
    request = {"selected_order_change_offer": offer.id}
    reply = fetch_offer(call, "POST", "/air/order_changes", json={"data": request})
    pending = OrderChange.model_validate(reply)
    if pending.order_id != before.id:
        call.refuse("invalid_write", Recovery.PERSON, "The offer is to change another order.")
    added, wanted = set(flight_days(pending.added)), set(flight_days(offer.slices))
    if not added <= wanted <= added.union(flight_days(before.itinerary)):
        detail = "The flights have changed since the offer was made."
        call.refuse("offer_expired", Recovery.SEARCH_AGAIN, detail)
    _require_money(call, pending)
    call.require_price(pending.cost, write, or_less=True)
    confirmation = {"payment": payment(pending.cost)} if pending.cost.amount > 0 else {}
    url = f"/air/order_changes/{path_segment(pending.id)}/actions/confirm"
    call.write("POST", url, json={"data": confirmation})
    with suppress(CallError):
        after = get_order(call, before.id).read()
        if is_changed_or_refunded(write, after):
            return after
    detail = "Duffel took the change, and the order was not seen to show it."
    raise CallError(Unknown("not_shown_yet", detail, pending_for=ACCEPTED_CHANGE_TAKES))


def accept(call: Call, write: Write) -> Record:
    shown = call.require(write.target, "order")
    order = get_order(call, shown.id)
    moved = order.change_to_accept
    if moved is None:
        return order.read()
    if _schedules(order.itinerary.slices) != _schedules(shown.itinerary):
        call.refuse(MOVED_AGAIN, Recovery.PERSON, "The airline has moved the flights again.")
    if "accept" not in moved.available_actions:
        detail = "This airline takes no acceptance through Duffel."
        call.refuse("accept_at_the_airline", Recovery.PERSON, detail)
    call.write("POST", f"/air/airline_initiated_changes/{path_segment(moved.id)}/actions/accept")
    with suppress(CallError):
        return get_order(call, order.id).read()
    raise CallError(Unknown("not_shown_yet", "Duffel took the acceptance. The order was not read."))


def _schedules(journeys: Sequence[Slice]) -> list[object]:
    return [journey.schedule for journey in journeys]


def _offer(exchange: Exchange, journey: Sequence[Slice], payload: Any) -> FlightOffer | None:
    terms, ticket = OrderChange.model_validate(payload), exchange.ticket
    # Of a ticket that a credit paid for, no more can come back as money than was paid in money.
    if not terms.settles_in_money or ticket.price.amount + terms.change_total_amount < 0:
        return None
    new = dict(zip(sorted(exchange.replaced), terms.added, strict=True))
    offer = ticket.replace(
        id=terms.id,
        payload=payload,
        slices=tuple(new.get(at, old) for at, old in enumerate(journey)),
        extras=tuple(
            extra for extra in ticket.extras if new.keys().isdisjoint(extra.covers.journeys)
        ),
        credit=None,
        holdable=False,
        emissions_kg=None,
    )
    return _at_cost(offer, terms, ticket.price)


def _at_cost(offer: FlightOffer, terms: OrderChange, paid_so_far: Money) -> FlightOffer:
    if terms.conditions:
        refund = terms.conditions.refund_before_departure
        change = terms.conditions.change_before_departure
        offer = offer.replace(
            refundable=bool(refund.allowed),
            refund_stated=refund.allowed is not None,
            refund_penalty=refund.penalty(paid_so_far.currency),
            changeable=bool(change.allowed),
            change_stated=change.allowed is not None,
            change_fee=change.penalty(paid_so_far.currency),
        )
    return offer.replace(
        price=paid_so_far + terms.cost,
        change_cost=terms.cost,
        change_penalty=terms.penalty,
        expires_at=terms.expires_at,
    )


def _require_money(call: Call, terms: OrderChange) -> None:
    if not terms.settles_in_money:
        detail = "The difference would not come back as money."
        call.refuse("refund_not_money", Recovery.DROP_OFFER, detail)
