"""Sells flights. Search, price, hold, pay and cancel are refused out of order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from string import digits

from travelagent.domain.money import Money
from travelagent.sandbox import chance
from travelagent.sandbox.disruptions import Disruption
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.credit_desk import CreditDesk
from travelagent.sandbox.flights.fares import Fare, FlightInventory, Leg, Query
from travelagent.sandbox.flights.orders import (
    CREDIT_LIFETIME,
    OFFER_LIFETIME,
    AirlineChange,
    Cancellation,
    Credit,
    Offer,
    Order,
    OrderChange,
    Passenger,
    Payment,
    PaymentStatus,
    Search,
    Settlement,
    hold_deadline,
    lower_fare,
    void_deadline,
)
from travelagent.sandbox.flights.service_desk import ServiceDesk, Wanted
from travelagent.sandbox.geography import airports_at
from travelagent.sandbox.prices import Market, risen
from travelagent.sandbox.refusals import Reason, RefusedError, internal_error
from travelagent.sandbox.store import Store, Table

SALES_CLOSE = timedelta(hours=1)
SALES_OPEN = timedelta(days=365)
QUOTE_LIFETIME = timedelta(minutes=15)
LOCATOR_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"


class FlightDesk:
    def __init__(self, store: Store, inventory: FlightInventory) -> None:
        self._store = store
        self._inventory = inventory
        self._market = Market(store)
        self.searches = Table(store, "flight search", Search)
        self.orders = Table(store, "flight order", Order)
        self.services = ServiceDesk(store, self.orders)
        self.payments = Table(store, "flight payment", Payment)
        self._settlements = Table(store, "flight payment settlement", Settlement)
        self.cancellations = Table(store, "flight cancellation", Cancellation)
        self.credits = CreditDesk(self.cancellations, self.orders)

    def search(
        self,
        query: Query,
        passengers: Sequence[Passenger],
        ctx: Context,
        lifetime: timedelta = OFFER_LIFETIME,
        discounts: dict[str, Decimal] | None = None,
    ) -> Search:
        check_legs(query.legs, ctx)
        search = Search(
            id=self._store.new_id(14),
            created_at=ctx.now,
            query=query,
            passengers=tuple(passengers),
            expires_at=ctx.now + lifetime,
            size=self._inventory.size,
            discounts=discounts or {},
            empty=bool(ctx.injected(Kind.NO_RESULTS)),
        )
        return self.searches.add(search)

    def offers(self, search: Search) -> list[Offer]:
        return [
            self._offer(search, position, fare)
            for position, fare in enumerate(self._fares(search))
            if fare.departs_at > search.created_at + SALES_CLOSE
        ]

    def price(self, offer_id: str, ctx: Context) -> Offer:
        search_id, position = chance.parse_item_id(offer_id) or ("", 0)
        search = self.searches.get(search_id)
        if search is None or position >= len(self._fares(search)):
            raise RefusedError(Reason.UNKNOWN_OFFER, "There is no such offer.")
        if ctx.injected(Kind.EXPIRED):
            search = self.searches.update(search, expired_offers=(*search.expired_offers, offer_id))
        if search.booked:
            raise RefusedError(Reason.DUPLICATE, "An offer from this search is already booked.")
        if ctx.now >= search.expires_at or offer_id in search.expired_offers:
            raise RefusedError(Reason.OFFER_EXPIRED, "The offer has expired. Search again.")
        ctx.refuse_if_armed(Reason.OFFER_GONE, "The offer is no longer available.")
        fare = self._fares(search)[position]
        self._market.rise_if_armed(fare.identity, ctx)
        return self._offer(search, position, fare)

    def order(
        self,
        offer_id: str,
        passengers: Sequence[Passenger],
        metadata: dict[str, str],
        payment: Money | None,
        wanted: Wanted,
        ctx: Context,
        credit: tuple[str, Money] | None = None,
    ) -> Order:
        """Without a payment, the order is a hold. `credit` is an id, with its part of `payment`."""
        offer = self.price(offer_id, ctx)
        expected = sorted(passenger["id"] for passenger in offer.search.passengers)
        if sorted(passenger["id"] for passenger in passengers) != expected:
            message = "The passengers' ids must be those of the offer, each once."
            raise RefusedError(Reason.INVALID, message, field="passengers")
        if offer.fare.needs_passport:
            _check_passports(passengers, offer.fare)
        services = self.services.choose(offer, wanted, ctx)
        for_services = Money.total((service.total for service in services), offer.price.currency)
        if payment is not None:
            check_payment(payment, offer.price + for_services)
        elif not offer.fare.family.holdable:
            raise RefusedError(Reason.NOT_HOLDABLE, "This offer must be paid for at once.")
        spent = None
        if credit:
            credit_id, share = credit
            spent = self.credits.apply(credit_id, offer, offer.price + for_services, ctx)
            check_payment(share, spent.amount)
            self.credits.spend(credit_id, passengers)
        self.searches.update(offer.search, booked=True)
        order = Order(
            id=f"ord_{self._store.new_id()}",
            created_at=ctx.now,
            locator=self._new_locator(),
            offer_id=offer.id,
            fare=offer.fare,
            price=offer.price + for_services,
            services=services,
            paid_for_services=for_services,
            spent_credit=spent,
            passengers=tuple(passengers),
            metadata=metadata,
            pay_by=hold_deadline(offer.fare, ctx.now) if payment is None else None,
        )
        self.orders.add(order)
        if payment is None:
            return order
        order = self._issue(order, ctx)
        self._add_payment(order, ctx, "succeeded")
        return order

    def retrieve(self, order_id: str) -> Order:
        if order := self.orders.get(order_id):
            return order
        raise RefusedError(Reason.NOT_FOUND, "There is no such order.")

    def pay(self, order_id: str, payment: Money, ctx: Context) -> Payment:
        order = self.retrieve(order_id)
        if order.cancellation:
            raise RefusedError(Reason.ALREADY_CANCELLED, "The order has been cancelled.")
        if order.paid_at:
            raise RefusedError(Reason.ALREADY_PAID, "The order has already been paid for.")
        if ctx.injected(Kind.EXPIRED):
            order = self.orders.update(order, pay_by=ctx.now)
        if order.status(ctx.now) != "held":
            raise RefusedError(Reason.HOLD_LAPSED, "The time to pay for the order has passed.")
        if order.airline_changes or ctx.injected(Kind.REFUSE):
            raise RefusedError(Reason.SCHEDULE_CHANGED, "The airline has changed the schedule.")
        if self._market.rise_if_armed(order.fare.identity, ctx):
            order = self.orders.update(order, price=risen(order.price))
        check_payment(payment, order.price)
        if ctx.injected(Kind.PAYMENT_UNRECORDED):
            self._add_payment(order, ctx, "unrecorded")
            raise internal_error()
        if fault := ctx.injected(Kind.PAYMENT_PENDING):
            pending = self._add_payment(order, ctx, "pending")
            settles_at = ctx.now + fault.duration
            self._settlements.add(
                Settlement(id=pending.id, created_at=settles_at, status=fault.then)
            )
            if fault.error:
                raise internal_error()
            return pending
        return self._add_payment(self._issue(order, ctx), ctx, "succeeded")

    def settle_payments(self, now: datetime) -> None:
        """A payment succeeds even if its order was cancelled or paid for in the meantime."""
        for due in list(self._settlements.scan(until=now.timestamp())):
            self._settlements.remove(due)
            if payment := self.payments.get(due.id):
                self.payments.update(payment, status=due.status)
                order = self.retrieve(payment.order_id)
                if due.status == "succeeded" and not (order.paid_at or order.cancellation):
                    self._issue(order, Context(due.created_at))

    def quote_cancellation(self, order_id: str, ctx: Context) -> Cancellation:
        order = self._cancellable(order_id, ctx)
        quote = Cancellation(
            id=f"ore_{self._store.new_id()}",
            created_at=ctx.now,
            order_id=order.id,
            refund=order.refund(ctx.now),
            credit=self._credit(order, ctx),
            of_a_hold=not order.paid_at,
            expires_at=ctx.now + QUOTE_LIFETIME,
        )
        if order.void_until and order.voidable(ctx.now):
            quote = quote.replace(expires_at=min(quote.expires_at, order.void_until))
        self.orders.update(order, latest_quote=quote.id)
        return self.cancellations.add(quote)

    def cancel(self, quote_id: str, ctx: Context) -> Cancellation:
        quote = self.cancellations.get(quote_id)
        if quote is None:
            raise RefusedError(Reason.NOT_FOUND, "There is no such cancellation.")
        order = self._cancellable(quote.order_id, ctx)
        if order.latest_quote != quote.id or ctx.now >= quote.expires_at:
            raise RefusedError(Reason.STALE_QUOTE, "The quote is out of date. Ask for another.")
        quote = self.cancellations.update(quote, confirmed_at=ctx.now)
        self.orders.update(order, cancellation=quote)
        return quote

    def reissue(self, order: Order, change: OrderChange) -> None:
        """Put a confirmed change into effect."""
        exchange = change.exchange
        self.orders.update(
            order,
            fare=order.fare.rerouted(exchange.replaced, exchange.added),
            price=order.price + exchange.cost,
            services=tuple(
                service for service in order.services if service.journey not in exchange.replaced
            ),
            tickets=self._new_tickets(order),
            latest_quote=None,
            changes=(*order.changes, change),
            airline_changes=tuple(
                earlier.replace(replaced_at=earlier.replaced_at or change.confirmed_at)
                if earlier.position in exchange.replaced
                else earlier
                for earlier in order.airline_changes
            ),
        )

    def accept(self, change_id: str, ctx: Context) -> Order:
        """Accept the airline's change that has this id, which must be its order's latest."""
        order = self.retrieve(f"ord_{change_id.removeprefix('aic_').rpartition('_')[0]}")
        if all(change.id != change_id for change in order.airline_changes):
            raise RefusedError(Reason.NOT_FOUND, "There is no such change.")
        *earlier, latest = order.airline_changes
        is_answered = latest.accepted_at or latest.replaced_at or order.cancellation
        if latest.id != change_id or is_answered or not latest.added or ctx.injected(Kind.REFUSE):
            code = "stale_airline_initiated_change_accept"
            raise RefusedError(Reason.STALE_QUOTE, "The change cannot be accepted.", code=code)
        accepted = latest.replace(accepted_at=ctx.now)
        return self.orders.update(order, airline_changes=(*earlier, accepted))

    def disrupt(self, disruption: Disruption, ctx: Context) -> Order:
        """Raises ValueError, naming the cause."""
        order, position = self._find_order(disruption.reference), disruption.slice
        if (status := order.status(ctx.now)) not in ("held", "ticketed"):
            raise ValueError(f"reference: the order is {status}")
        if position >= len(order.fare.journeys):
            raise ValueError(f"slice: the order's last is {len(order.fare.journeys) - 1}")
        if position in order.grounded:
            raise ValueError("slice: its flights are already cancelled")
        before = order.fare.journeys[position]
        if (disruption.segment or 0) >= len(before):
            raise ValueError(f"segment: the slice's last is {len(before) - 1}")
        delay = timedelta(minutes=disruption.minutes)
        after = tuple(
            flight.moved(delay) if disruption.segment in (None, at) else flight
            for at, flight in enumerate(before)
        )
        change = AirlineChange(
            id=f"aic_{order.id.removeprefix('ord_')}_{len(order.airline_changes)}",
            created_at=ctx.now,
            position=position,
            removed=before,
            added=None if disruption.cancelled else after,
        )
        return self.orders.update(
            order,
            fare=order.fare.rerouted([position], [after]),
            latest_quote=None,
            airline_changes=(*order.airline_changes, change),
        )

    def exchange_for_less(self, reference: str, fall: Decimal, now: datetime) -> Order:
        """Exchange for a cheaper ticket, as airline staff would. Raises ValueError."""
        order = self._find_order(reference)
        if (status := order.status(now)) != "ticketed":
            raise ValueError(f"reference: the order is {status}")
        lower = lower_fare(order.price, order.forfeited, fall)
        return self.orders.update(
            order,
            tickets=self._new_tickets(order),
            latest_quote=None,
            outside_exchanges=order.outside_exchanges + 1,
            **lower,
        )

    def _find_order(self, reference: str) -> Order:
        by_locator = self.orders.scan(f"locator {reference.upper()}")
        if order := self.orders.get(reference) or next(by_locator, None):
            return order
        raise ValueError("reference: Duffel has no such order")

    def _credit(self, order: Order, ctx: Context) -> Credit | None:
        amount = order.credit(ctx.now)
        if not (amount and order.paid_at):
            return None
        spent = order.spent_credit
        return Credit(
            code=order.tickets[0] if order.tickets else order.locator,
            airline=order.fare.airline,
            amount=amount,
            expires_at=spent.expires_at if spent else order.paid_at + CREDIT_LIFETIME,
        )

    def _new_tickets(self, order: Order) -> tuple[str, ...]:
        holders = () if order.ticketless else order.passengers
        return tuple(self._store.new_id(13, digits) for _ in holders)

    def _fares(self, search: Search) -> tuple[Fare, ...]:
        return () if search.empty else self._inventory.fares(search.query, search.size)

    def _offer(self, search: Search, position: int, fare: Fare) -> Offer:
        if share := search.discounts.get(fare.airline):
            fare = replace(fare, listed=fare.listed * share)
        price = self._market.price(fare.identity, fare.listed)
        return Offer(chance.item_id(search.id, position), search, fare, price)

    def _new_locator(self) -> str:
        while True:
            locator = self._store.new_id(6, LOCATOR_LETTERS)
            if not any(self.orders.scan(f"locator {locator}")):
                return locator

    def _issue(self, order: Order, ctx: Context) -> Order:
        short = ctx.injected(Kind.SHORT_VOID_WINDOW)
        if fault := ctx.injected(Kind.NO_TICKET_NUMBER):
            never = fault.seconds is None
            order = order.replace(ticketless=never, tickets_shown_at=ctx.now + fault.duration)
        return self.orders.update(
            order,
            paid_at=ctx.now,
            tickets=self._new_tickets(order),
            void_until=ctx.now + short.duration if short else void_deadline(order.fare, ctx.now),
            latest_quote=None,
        )

    def _add_payment(self, order: Order, ctx: Context, status: PaymentStatus) -> Payment:
        payment = Payment(
            id=f"pay_{self._store.new_id()}",
            created_at=ctx.now,
            order_id=order.id,
            amount=order.price - order.paid_by_credit,
            status=status,
        )
        return self.payments.add(payment)

    def _cancellable(self, order_id: str, ctx: Context) -> Order:
        order = self.retrieve(order_id)
        if order.status(ctx.now) in ("voided", "cancelled"):
            raise RefusedError(Reason.ALREADY_CANCELLED, "The order has already been cancelled.")
        if not order.cancellable(ctx.now) or ctx.injected(Kind.REFUSE):
            raise RefusedError(Reason.NOT_CANCELLABLE, "The airline will not cancel this order.")
        return order


def check_legs(legs: Sequence[Leg], ctx: Context) -> None:
    earliest = None
    for leg in legs:
        for field, code in (("origin", leg.origin), ("destination", leg.destination)):
            if not airports_at(code):
                message = f"{code} is not the IATA code of an airport or a city."
                raise RefusedError(Reason.INVALID, message, field=field)
        if set(airports_at(leg.origin)) & set(airports_at(leg.destination)):
            message = "The destination must differ from the origin."
            raise RefusedError(Reason.INVALID, message, field="destination")
        today = ctx.now.astimezone(airports_at(leg.origin)[0].zone).date()
        earliest = earliest or today
        if not earliest <= leg.day <= today + SALES_OPEN:
            message = f"The departure date must be from {earliest} to {today + SALES_OPEN}."
            raise RefusedError(Reason.INVALID, message, field="departure_date")
        earliest = leg.day


def _check_passports(passengers: Sequence[Passenger], fare: Fare) -> None:
    last_day = fare.flights[-1].local_date.isoformat()
    for passenger in passengers:
        if not any(
            document["type"] == "passport" and document.get("expires_on", "") >= last_day
            for document in passenger["identity_documents"]
        ):
            message = "Each passenger needs a passport that is valid for the whole journey."
            raise RefusedError(Reason.INVALID, message, field="identity_documents")


def check_payment(payment: Money, price: Money) -> None:
    if payment.currency != price.currency:
        raise RefusedError(Reason.WRONG_CURRENCY, f"The payment must be in {price.currency}.")
    if payment != price:
        raise RefusedError(Reason.WRONG_AMOUNT, "The payment does not match the order's total.")
