"""The airlines' stored searches, orders and payments, and their deadlines."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal
from zoneinfo import ZoneInfo

from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.domain.value import Value
from travelagent.sandbox.flights.fares import Fare, Query
from travelagent.sandbox.flights.services import Service, departure_of
from travelagent.sandbox.flights.timetable import Journey
from travelagent.sandbox.prices import from_dollars
from travelagent.sandbox.sizes import Size
from travelagent.sandbox.store import Row

OFFER_LIFETIME = timedelta(minutes=30)
HOLD_LIFETIME = timedelta(hours=72)
PRICE_GUARANTEE = timedelta(hours=48)
CREDIT_LIFETIME = timedelta(days=365)
"""From the day that the ticket was bought."""
SATURDAY = 5
END_OF_DAY = time(23, 59, 59)

Passenger = dict[str, Any]
"""In the form that the wire format returns. It holds no document numbers."""
PaymentStatus = Literal["succeeded", "pending", "failed", "unrecorded"]
"""An unrecorded payment reached the airline, and is in none of Duffel's own records."""


class Search(Row):
    query: Query
    passengers: tuple[Passenger, ...]
    expires_at: datetime
    size: Size | None = None
    empty: bool = False
    expired_offers: tuple[str, ...] = ()
    booked: bool = False
    discounts: dict[str, Decimal] = {}
    """The share of its listed fares that an airline charges this customer."""

    @property
    def tags(self) -> tuple[str, ...]:
        return (f"day {self.query.legs[0].day}",)


@dataclass(frozen=True, slots=True)
class Offer:
    id: str
    search: Search
    fare: Fare
    price: Money


class Payment(Row):
    order_id: str
    amount: Money
    status: PaymentStatus = "succeeded"

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.order_id,)


class Settlement(Row):
    """How the pending payment with the same id will end, at `created_at`."""

    status: Literal["succeeded", "failed"]


class Credit(Value):
    code: str
    airline: str
    amount: Money
    expires_at: datetime


class Cancellation(Row):
    """A quote, until it is confirmed."""

    order_id: str
    refund: Money
    credit: Credit | None = None
    of_a_hold: bool
    expires_at: datetime
    confirmed_at: datetime | None = None
    credit_is_spent: bool = False

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.order_id,)


class Exchange(Value):
    """The replacement of some of a ticket's journeys by others, and its cost."""

    replaced: tuple[int, ...]
    removed: tuple[Journey, ...]
    added: tuple[Journey, ...]
    cost: Money
    """Includes the fee. Negative when money comes back."""
    fee: Money
    new_total: Money
    """Without the fee."""


class OrderChange(Row):
    """Pending, until it is confirmed."""

    order_id: str
    offer_id: str
    exchange: Exchange
    expires_at: datetime
    confirmed_at: datetime | None = None


class AirlineChange(Row):
    position: int
    removed: Journey
    added: Journey | None
    """None when the flights were cancelled."""
    replaced_at: datetime | None = None
    """When the traveler changed to other flights."""
    accepted_at: datetime | None = None


class Order(Row):
    locator: str
    offer_id: str
    fare: Fare
    """Has the current flights, after any change."""
    price: Money
    """Includes the services, and the cost of every change."""
    services: tuple[Service, ...] = ()
    paid_for_services: Money | None = None
    """Also for those that a change has lost. It comes back only with the whole price."""
    spent_credit: Credit | None = None
    """With the amount that it paid of the price."""
    passengers: tuple[Passenger, ...]
    metadata: dict[str, str]
    pay_by: datetime | None
    """None for an order that was paid as it was made."""
    paid_at: datetime | None = None
    tickets: tuple[str, ...] = ()
    ticketless: bool = False
    tickets_shown_at: datetime | None = None
    forfeited: Money | None = None
    """What exchanges for cheaper tickets took off `price`, and did not pay back."""
    outside_exchanges: int = 0
    void_until: datetime | None = None
    latest_quote: str | None = None
    cancellation: Cancellation | None = None
    changes: tuple[OrderChange, ...] = ()
    airline_changes: tuple[AirlineChange, ...] = ()

    @property
    def tags(self) -> tuple[str, ...]:
        seated = {f"seat on {departure}" for departure, _ in self.seats}
        return (f"offer {self.offer_id}", f"locator {self.locator}", *seated)

    @property
    def seats(self) -> list[tuple[str, str]]:
        """Each seat that it has, after its departure."""
        seats = (service for service in self.services if service.seat)
        return [(departure_of(seat.flights(self.fare)[0]), seat.seat) for seat in seats]

    @property
    def revision(self) -> int:
        return len(self.changes) + len(self.airline_changes) + self.outside_exchanges

    @property
    def grounded(self) -> set[int]:
        """The positions of the journeys that the airline has cancelled."""
        unanswered = (change for change in self.airline_changes if not change.replaced_at)
        return {change.position for change in unanswered if change.added is None}

    def status(self, now: datetime) -> Literal["held", "ticketed", "voided", "cancelled"]:
        if self.cancellation and self.cancellation.confirmed_at:
            return "voided" if self.voidable(self.cancellation.confirmed_at) else "cancelled"
        if self.paid_at:
            return "ticketed"
        return "held" if self.pay_by and now < self.pay_by else "cancelled"

    def shown_tickets(self, now: datetime) -> tuple[str, ...]:
        return () if self.tickets_shown_at and now < self.tickets_shown_at else self.tickets

    def voidable(self, now: datetime) -> bool:
        return self.void_until is not None and now < self.void_until

    def cancellable(self, now: datetime) -> bool:
        live = self.status(now) in ("held", "ticketed")
        return live and (now < self.fare.departs_at or self.voidable(now) or bool(self.grounded))

    def changeable(self, position: int, now: datetime) -> bool:
        ahead = now < self.fare.journeys[position][0].departs_at or position in self.grounded
        return self.status(now) == "ticketed" and self.fare.family.changeable and ahead

    def void_window(self, now: datetime) -> datetime | None:
        """For a hold, the window that its ticket would get if it were issued now."""
        return void_deadline(self.fare, now) if self.status(now) == "held" else self.void_until

    @property
    def fees(self) -> Money:
        return Money.total((change.exchange.fee for change in self.changes), self.price.currency)

    @property
    def fare_paid(self) -> Money:
        return self.price - self.fees - self._services_price

    @property
    def _services_price(self) -> Money:
        return self.paid_for_services or self.price * 0

    @property
    def refund_penalty(self) -> Money | None:
        """A fee for a change is never refunded by the fare's own conditions."""
        penalty = refund_penalty(self.fare, self.fare_paid)
        return None if penalty is None else penalty + self.fees

    @property
    def paid_by_credit(self) -> Money:
        return self.spent_credit.amount if self.spent_credit else self.price * 0

    def refund(self, now: datetime) -> Money:
        """What a credit paid comes back first, and never as money."""
        return max(self._refundable(now) - self.paid_by_credit, self.price * 0)

    def _refundable(self, now: datetime) -> Money:
        if self.paid_at and (self.voidable(now) or self.grounded):
            return self.price
        penalty = self.refund_penalty
        if not self.paid_at or penalty is None:
            return self.price * 0
        return self.price - penalty - self._services_price

    def credit(self, now: datetime) -> Money:
        credited = self.paid_at and self.fare.family.credited and not self._refundable(now)
        return self.fare_paid if credited else min(self._refundable(now), self.paid_by_credit)

    @property
    def penalty(self) -> Money:
        """The part of a cancelled ticket's price that was paid in money, and not refunded."""
        if self.cancellation and self.paid_at:
            return self.price - self.paid_by_credit - self.cancellation.refund
        return self.price * 0


def refund_penalty(fare: Fare, price: Money) -> Money | None:
    share = fare.family.refund_penalty
    return None if share is None else price * round(share * 100) / 100


def lower_fare(price: Money, forfeited: Money | None, by: Decimal) -> dict[str, Money]:
    """The `price` and `forfeited` of an order or a PNR after an exchange. Raises ValueError."""
    fall = Money.of(by, price.currency)
    if fall > price:
        raise ValueError(f"fare_falls_by: the ticket costs only {price}")
    return {"price": price - fall, "forfeited": fall + forfeited if forfeited else fall}


def change_fee(fare: Fare) -> Money:
    return from_dollars(fare.family.change_fee * fare.seats, fare.listed.currency)


def hold_deadline(fare: Fare, held_at: datetime) -> datetime:
    return min(held_at + HOLD_LIFETIME, fare.departs_at)


def void_deadline(fare: Fare, issued_at: datetime) -> datetime | None:
    """The end of the day of issue; in the US, of the next business day (the ARC rule).

    The first airport stands in for the agency's market and clock.
    """
    if not fare.family.voidable:
        return None
    market = all_airports()[fare.flights[0].origin]
    if market.country == "US":
        return arc_deadline(issued_at, market.zone)
    return datetime.combine(issued_at.astimezone(market.zone), END_OF_DAY, market.zone)


def arc_deadline(issued_at: datetime, zone: ZoneInfo) -> datetime:
    day = issued_at.astimezone(zone).date() + timedelta(days=1)
    day += timedelta(days=7 - day.weekday() if day.weekday() >= SATURDAY else 0)
    return datetime.combine(day, END_OF_DAY, zone)
