"""Sells flights as a GDS does: by segment, into a PNR, with ticketing as a separate step."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from string import ascii_uppercase, digits
from typing import Any

from travelagent.domain.money import Money
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.desk import FlightDesk
from travelagent.sandbox.flights.fares import Query
from travelagent.sandbox.flights.orders import Offer, arc_deadline, lower_fare, refund_penalty
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.prices import Market, risen
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table

CONSOLIDATOR_TAKES = timedelta(seconds=10)
NEVER_EXPIRES = timedelta(days=400)

FlightKey = tuple[str, int, str, date]
"""An airline, a flight number, the airport that it leaves and its local date there."""


class QueuedPnr(Row):
    """A PNR on a consolidator's queue, which will be ticketed at `created_at`."""


class GdsDesk:
    """Like a real GDS, it sells the same seats twice if it is asked twice."""

    def __init__(self, store: Store, flights: FlightDesk) -> None:
        self._store, self._flights, self._market = store, flights, Market(store)
        self._queue = Table(store, "queued pnr", QueuedPnr)
        self.pnrs = Table(store, "pnr", Pnr)

    def search(
        self,
        query: Query,
        ctx: Context,
        lifetime: timedelta = NEVER_EXPIRES,
        discounts: dict[str, Decimal] | None = None,
    ) -> list[Offer]:
        """Low-cost fares, which must be paid for at once, are not sold through a GDS."""
        search = self._flights.search(query, (), ctx, lifetime, discounts)
        return [offer for offer in self._flights.offers(search) if offer.fare.family.holdable]

    def find_offer(self, flights: Sequence[FlightKey], booking_class: str, seats: int) -> str:
        """The id of an offer for those flights. Only what some search has listed can be sold."""
        for search in self._flights.searches.scan(f"day {flights[0][3]}", newest_first=True):
            offers = self._flights.offers(search) if search.query.seats == seats else ()
            for offer in offers if not (search.passengers or search.discounts) else ():
                keys = [
                    (flight.airline, flight.number, flight.origin, flight.local_date)
                    for flight in offer.fare.flights
                ]
                if keys == list(flights) and offer.fare.family.booking_class == booking_class:
                    return offer.id
        raise RefusedError(Reason.UNKNOWN_OFFER, "No fare is filed for those flights and class.")

    def price(self, offer_id: str, ctx: Context) -> Offer:
        return self._flights.price(offer_id, ctx)

    def sell(
        self,
        system: str,
        offer: Offer,
        ctx: Context,
        *,
        remarks: Sequence[str],
        time_limit: datetime | None,
        details: dict[str, Any],
    ) -> Pnr:
        """Create a PNR at the price of an offer that `price` has just returned."""
        pnr = Pnr(
            id=self._new_locator(),
            created_at=ctx.now,
            system=system,
            fare=offer.fare,
            price=offer.price,
            travelers=offer.fare.seats,
            remarks=tuple(remarks),
            details=details,
            time_limit=time_limit,
        )
        return self._apply_segment_fault(self.pnrs.add(pnr), ctx)

    def retrieve(self, system: str, locator: str, ctx: Context | None = None) -> Pnr:
        """With a look-up's context, an injected fault can change a segment before it is read."""
        pnr = self.pnrs.get(locator)
        if pnr is None or pnr.system != system:
            raise RefusedError(Reason.NOT_FOUND, "There is no such reservation.")
        return self._apply_segment_fault(pnr, ctx) if ctx else pnr

    def ticket(self, pnr: Pnr, ctx: Context, *, accept_higher_fare: bool) -> Pnr:
        """Segment statuses are the agent's to check: a ticket is issued with or without a seat."""
        if pnr.ticket_status == "issued":
            raise RefusedError(Reason.ALREADY_PAID, "The reservation is already ticketed.")
        if ctx.injected(Kind.EXPIRED):
            pnr = self.pnrs.update(pnr, time_limit=ctx.now)
        if not pnr.has_segments(ctx.now):
            raise RefusedError(Reason.HOLD_LAPSED, "The reservation has no segments.")
        ctx.refuse_if_armed(Reason.OFFER_GONE, "The airline refused to issue the ticket.")
        self._market.rise_if_armed(pnr.fare.identity, ctx)
        if self._market.price(pnr.fare.identity, pnr.fare.listed) > pnr.price:
            if not accept_higher_fare:
                raise RefusedError(Reason.PRICE_CHANGED, "The fare is higher than the stored one.")
            pnr = self.pnrs.update(pnr, price=risen(pnr.price))
        return self._apply_segment_fault(self._issue(pnr, ctx), ctx)

    def queue_for_ticketing(self, pnr: Pnr, ctx: Context) -> None:
        if not ctx.injected(Kind.NEVER_TICKETED):
            self._queue.add(QueuedPnr(id=pnr.id, created_at=ctx.now + CONSOLIDATOR_TAKES))

    def work_queue(self, now: datetime) -> None:
        for queued in list(self._queue.scan(until=now.timestamp())):
            self._queue.remove(queued)
            pnr = self.pnrs.get(queued.id)
            if pnr and pnr.status(queued.created_at) == "held":
                self._issue(pnr, Context(queued.created_at))

    def exchange_for_less(self, pnr: Pnr, fall: Decimal) -> Pnr:
        """Exchange for a cheaper ticket, as an agent would. Raises ValueError with the cause."""
        if pnr.ticket_status != "issued":
            raise ValueError("reference: the PNR has no open ticket")
        lower = lower_fare(pnr.price, pnr.forfeited, fall)
        return self.pnrs.update(pnr, tickets=self._new_tickets(pnr), **lower)

    def void(self, pnr: Pnr, ctx: Context) -> Pnr:
        self._require_ticket(pnr)
        if not pnr.voidable(ctx.now) or ctx.injected(Kind.REFUSE):
            raise RefusedError(Reason.NOT_CANCELLABLE, "The ticket can no longer be voided.")
        return self.pnrs.update(pnr, ticket_status="voided")

    def refund_quote(self, pnr: Pnr) -> Money | None:
        """None for a fare that is not refundable."""
        penalty = refund_penalty(pnr.fare, pnr.price)
        return None if penalty is None else pnr.price - penalty

    def refund(self, pnr: Pnr, ctx: Context) -> Pnr:
        self._require_ticket(pnr)
        amount = self.refund_quote(pnr)
        if amount is None or ctx.injected(Kind.REFUSE):
            raise RefusedError(Reason.NOT_REFUNDABLE, "The ticket cannot be refunded.")
        return self.pnrs.update(pnr, ticket_status="refunded", refunded=amount)

    def cancel_segments(self, pnr: Pnr, ctx: Context) -> Pnr:
        if not pnr.has_segments(ctx.now):
            raise RefusedError(Reason.ALREADY_CANCELLED, "The reservation has no segments.")
        ctx.refuse_if_armed(Reason.NOT_CANCELLABLE, "The segments could not be cancelled.")
        return self.pnrs.update(pnr, cancelled_at=ctx.now)

    def _apply_segment_fault(self, pnr: Pnr, ctx: Context) -> Pnr:
        if fault := ctx.injected(Kind.SEGMENT_STATUS):
            confirms_at = ctx.now + fault.duration if fault.seconds is not None else None
            return self.pnrs.update(pnr, sold_as=fault.code, confirms_at=confirms_at)
        return pnr

    def _issue(self, pnr: Pnr, ctx: Context) -> Pnr:
        short = ctx.injected(Kind.SHORT_VOID_WINDOW)
        return self.pnrs.update(
            pnr,
            tickets=self._new_tickets(pnr),
            issued_at=ctx.now,
            void_until=ctx.now + short.duration if short else arc_deadline(ctx.now, AGENCY_ZONE),
            ticket_status="issued",
        )

    def _new_tickets(self, pnr: Pnr) -> tuple[str, ...]:
        return tuple(self._store.new_id(13, digits) for _ in range(pnr.travelers))

    def _require_ticket(self, pnr: Pnr) -> None:
        if pnr.ticket_status != "issued":
            raise RefusedError(Reason.WRONG_STATE, "The reservation has no open ticket.")

    def _new_locator(self) -> str:
        while True:
            locator = self._store.new_id(6, ascii_uppercase)
            if self.pnrs.get(locator) is None:
                return locator
