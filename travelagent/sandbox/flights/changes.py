"""Changes a ticket to other flights: search, choose an offer, then confirm and pay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.sandbox import chance
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.desk import SALES_CLOSE, FlightDesk, check_legs, check_payment
from travelagent.sandbox.flights.fares import FlightInventory, Leg, can_be_flown
from travelagent.sandbox.flights.orders import (
    OFFER_LIFETIME,
    Exchange,
    Order,
    OrderChange,
    change_fee,
)
from travelagent.sandbox.flights.timetable import Journey
from travelagent.sandbox.prices import Market
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table


class ChangeRequest(Row):
    order_id: str
    revision: int
    """The order's revision at the time of the request. The offers are valid only for that one."""
    replaced: tuple[int, ...]
    legs: tuple[Leg, ...]
    cabin: Cabin
    expires_at: datetime
    empty: bool


@dataclass(frozen=True, slots=True)
class ChangeOffer:
    id: str
    request: ChangeRequest
    order: Order
    exchange: Exchange


class ChangeDesk:
    def __init__(self, store: Store, inventory: FlightInventory, desk: FlightDesk) -> None:
        self._store, self._inventory, self._desk = store, inventory, desk
        self._market = Market(store)
        self._requests = Table(store, "flight change request", ChangeRequest)
        self._changes = Table(store, "flight change", OrderChange)

    def search(
        self, order: Order, replaced: Sequence[int], legs: Sequence[Leg], cabin: Cabin, ctx: Context
    ) -> tuple[ChangeRequest, list[ChangeOffer]]:
        if ctx.injected(Kind.REFUSE) or not all(order.changeable(at, ctx.now) for at in replaced):
            raise RefusedError(Reason.NOT_CHANGEABLE, "The airline will not change this order.")
        check_legs(legs, ctx)
        request = ChangeRequest(
            id=self._store.new_id(14),
            created_at=ctx.now,
            order_id=order.id,
            revision=order.revision,
            replaced=tuple(sorted(replaced)),
            legs=tuple(legs),
            cabin=cabin,
            expires_at=ctx.now + OFFER_LIFETIME,
            empty=bool(ctx.injected(Kind.NO_RESULTS)),
        )
        self._requests.add(request)
        positions = range(len(self._choices(request, order)))
        return request, [self._offer(request, order, position, ctx) for position in positions]

    def price(self, offer_id: str, ctx: Context) -> ChangeOffer:
        request_id, position = chance.parse_item_id(offer_id) or ("", 0)
        request = self._requests.get(request_id)
        if request is None:
            raise RefusedError(Reason.UNKNOWN_OFFER, "There is no such offer.")
        if ctx.injected(Kind.EXPIRED):
            request = self._requests.update(request, expires_at=ctx.now)
        order = self._desk.retrieve(request.order_id)
        open_to_change = all(order.changeable(at, ctx.now) for at in request.replaced)
        if ctx.now >= request.expires_at or order.revision != request.revision:
            raise RefusedError(Reason.OFFER_EXPIRED, "The offer is out of date. Search again.")
        if not open_to_change:
            raise RefusedError(Reason.OFFER_EXPIRED, "The order can no longer be changed.")
        if position >= len(self._choices(request, order)):
            raise RefusedError(Reason.UNKNOWN_OFFER, "There is no such offer.")
        ctx.refuse_if_armed(Reason.OFFER_GONE, "The offer is no longer available.")
        return self._offer(request, order, position, ctx)

    def choose(self, offer_id: str, ctx: Context) -> OrderChange:
        offer = self.price(offer_id, ctx)
        change = OrderChange(
            id=f"oce_{self._store.new_id()}",
            created_at=ctx.now,
            order_id=offer.order.id,
            offer_id=offer.id,
            exchange=offer.exchange,
            expires_at=offer.request.expires_at,
        )
        return self._changes.add(change)

    def confirm(self, change_id: str, payment: Money | None, ctx: Context) -> OrderChange:
        change = self._changes.get(change_id)
        if change is None:
            raise RefusedError(Reason.NOT_FOUND, "There is no such change.")
        if change.confirmed_at:
            raise RefusedError(Reason.ALREADY_CHANGED, "The change has already been confirmed.")
        offer, cost = self.price(change.offer_id, ctx), change.exchange.cost
        if offer.exchange.cost != cost:
            raise RefusedError(Reason.PRICE_CHANGED, "The cost of the change has changed.")
        if (payment is not None) != (cost.amount > 0):
            message = "A change takes a payment if it costs something, and otherwise none."
            raise RefusedError(Reason.INVALID, message, field="payment")
        if payment is not None:
            check_payment(payment, cost)
        change = self._changes.update(change, confirmed_at=ctx.now)
        self._desk.reissue(offer.order, change)
        return change

    def _choices(self, request: ChangeRequest, order: Order) -> list[tuple[Journey, ...]]:
        if request.empty or request.cabin is not order.fare.family.cabin:
            return []
        cancelled = {change.removed for change in order.airline_changes if change.added is None}
        return [
            added
            for added in self._inventory.alternatives(order.fare, request.legs)
            if added[0][0].departs_at > request.created_at + SALES_CLOSE
            and cancelled.isdisjoint(added)
            and can_be_flown(order.fare.rerouted(request.replaced, added).journeys)
        ]

    def _offer(
        self, request: ChangeRequest, order: Order, position: int, ctx: Context
    ) -> ChangeOffer:
        fare, added = order.fare, self._choices(request, order)[position]
        removed = tuple(fare.journeys[at] for at in request.replaced)
        old, new = (self._inventory.value(fare, journeys) for journeys in (removed, added))
        identity = f"change to {replace(fare, journeys=added).identity}"
        self._market.rise_if_armed(identity, ctx)
        rise = self._market.price(identity, new) - new
        # Only a refundable fare gives the difference back.
        difference = max(new - old, new * 0) if fare.family.refund_penalty is None else new - old
        fee = change_fee(fare)
        exchange = Exchange(
            replaced=request.replaced,
            removed=removed,
            added=added,
            cost=difference + rise + fee,
            fee=fee,
            new_total=order.price + difference + rise,
        )
        return ChangeOffer(chance.item_id(request.id, position), request, order, exchange)
