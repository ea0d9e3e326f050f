"""Parses the passenger name record (PNR) that getBooking returns into `Record`s."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import AliasPath, Field, model_validator

from travelagent.domain.airports import find_airport
from travelagent.domain.money import Money
from travelagent.suppliers.cancelling import ALWAYS, CancellationPolicy, Tier
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.itinerary import with_itinerary
from travelagent.suppliers.protocols import Record, Status
from travelagent.suppliers.reading import Camel
from travelagent.suppliers.sabre import journeys

LOCATOR = re.compile(r"[A-Z0-9]{6,14}")
EARLIEST_ZONE = timezone(timedelta(hours=14))
"""Assumed for a local time with no known zone, so that a deadline is never too late."""

Product = Literal["FARE", "ROOM"]


def price_remark(product: Product, price: Money) -> str:
    """A remark keeps the price, since cancelling a segment can remove its price from the PNR."""
    return f"{product} {price.currency} {price.amount:f}"


def instant(moment: datetime) -> datetime:
    return (moment if moment.tzinfo else moment.replace(tzinfo=EARLIEST_ZONE)).astimezone(UTC)


class Total(Camel):
    total: Decimal = Field(ge=0)
    currency_code: str
    fees: Decimal = Decimal(0)

    @property
    def money(self) -> Money:
        return Money.of(self.total, self.currency_code)


class Flight(Camel):
    item_id: str
    from_airport_code: str
    departure_date: date
    departure_time: time
    flight_status_code: str = ""

    @property
    def departs_at(self) -> datetime:
        airport = find_airport(self.from_airport_code)
        zone = airport.zone if airport else None
        return instant(datetime.combine(self.departure_date, self.departure_time, zone))


class Ticket(Camel):
    number: str
    issued_on: date = Field(alias="date")
    traveler_index: int
    payment: Total
    ticket_status_code: str = ""

    @property
    def open(self) -> bool:
        """Neither voided nor refunded. A ticket with an unknown status may still have value."""
        return self.ticket_status_code not in ("TV", "TR")


class AccountingItem(Camel):
    creation_type: str = ""
    fare_amount: str = "0"
    tax_amount: str = "0"


class Penalty(Camel):
    amount: Decimal | None = None
    currency_code: str = ""
    percentage: Decimal | None = None
    number_of_nights: int | None = None

    @property
    def is_zero(self) -> bool:
        stated = (self.number_of_nights, self.percentage, self.amount)
        return next((value == 0 for value in stated if value is not None), False)

    def of(self, price: Money) -> Money | None:
        """None for a penalty given only in nights, since each night can have its own rate."""
        if self.amount and self.currency_code == price.currency:
            return Money.of(self.amount, price.currency)
        return price * self.percentage / 100 if self.percentage else None


class PenaltyPeriod(Camel):
    applicable_from_date: datetime | None = None
    applicable_to_date: datetime | None = None
    penalty: Penalty

    @property
    def starts_at(self) -> datetime:
        return instant(self.applicable_from_date) if self.applicable_from_date else ALWAYS


class Hotel(Camel):
    item_id: str
    confirmation_id: str = ""
    hotel_status_code: str = ""
    is_refundable: bool = False
    refund_penalties: tuple[PenaltyPeriod, ...] = ()
    payment: Total | None = None

    @property
    def free_until(self) -> datetime | None:
        periods = self.refund_penalties if self.is_refundable else ()
        starts = [period.applicable_from_date for period in periods if not period.penalty.is_zero]
        limits = starts or [period.applicable_to_date for period in periods]
        known = [instant(limit) for limit in limits if limit]
        return min(known) if known and len(known) == len(limits) else None

    def cancellation_policy(self, price: Money) -> CancellationPolicy:
        """The penalty after the policy's last period is unknown."""
        if not (self.is_refundable and self.refund_penalties):
            return CancellationPolicy.flat(price, None if self.is_refundable else price)
        tiers = [
            Tier(period.starts_at, period.penalty.of(price))
            for period in self.refund_penalties
            if not period.penalty.is_zero
        ]
        ends = [period.applicable_to_date for period in self.refund_penalties]
        if all(ends):
            tiers.append(Tier(max(instant(end) for end in ends if end), None))
        return CancellationPolicy(price, tuple(tiers) or (Tier(self.free_until or ALWAYS, None),))


class Remark(Camel):
    text: str = ""


class Payments(Camel):
    flight_totals: tuple[Total, ...] = ()


class TimeLimit(Camel):
    ticketing_date: date | None = None
    ticketing_time: time = time.min


class Booking(Camel):
    booking_id: str
    is_ticketed: bool = False
    travelers: tuple[Camel, ...] = Field(min_length=1)
    flights: tuple[Flight, ...] = ()
    flight_tickets: tuple[Ticket, ...] = ()
    hotels: tuple[Hotel, ...] = ()
    remarks: tuple[Remark, ...] = ()
    accounting_items: tuple[AccountingItem, ...] = ()
    payments: Payments = Field(default_factory=Payments)
    future_ticketing_policy: TimeLimit = Field(default_factory=TimeLimit)
    shown_journeys: Any = Field(default=(), validation_alias="journeys")
    shown_flights: Any = Field(default=(), validation_alias=AliasPath("flights"))

    @model_validator(mode="after")
    def _require_tickets(self) -> Self:
        # Sabre omits what it cannot fetch, with only a warning. The PNR must not look unticketed.
        if self.is_ticketed and not self.flight_tickets:
            raise ValueError("The tickets are missing.")
        return self

    def air_record(self, agency: Agency) -> Record | None:
        """None for a PNR that never had a fare."""
        amount = self._fare
        if amount is None:
            if self.flights:
                raise ValueError("The flights have no price.")
            return None
        status = self._air_status
        # Seats can stay held after their tickets were refunded, for less than was paid.
        undone = not status.live or (status is Status.HELD and bool(self._tickets))
        record = self._record(status, amount).replace(
            tickets=tuple(ticket.number for ticket in self.open_tickets or self._tickets),
            free_until=self._void_deadline(agency) if status.live else None,
            expires_at=None if self._tickets or not status.live else self._time_limit(agency),
            penalty=self.kept(amount.currency) if undone else None,
            segment_statuses=tuple(flight.flight_status_code for flight in self.flights),
        )
        record = with_itinerary(record, journeys.read(self.shown_journeys, self.shown_flights))
        return record.at_unknown_cost() if undone and record.penalty is None else record

    def room_record(self) -> Record | None:
        """None for a PNR that never had a room. What a cancellation cost is not shown."""
        agreed = self._remarked("ROOM")
        if not self.hotels:
            return (
                None if agreed is None else self._record(Status.CANCELLED, agreed).at_unknown_cost()
            )
        (hotel,) = self.hotels
        amount, due = agreed, hotel.payment
        # The total includes fees, which are part of some rates and paid at the desk for others.
        if due and due.money != agreed:
            amount = Money.of(due.total - due.fees, due.currency_code)
        if amount is None:
            raise ValueError("The room has no price.")
        status = Status.BOOKED if hotel.confirmation_id else Status.PENDING
        return self._record(status, amount).replace(
            free_until=hotel.free_until, segment_statuses=(hotel.hotel_status_code,)
        )

    @property
    def open_tickets(self) -> list[Ticket]:
        return [ticket for ticket in self._tickets if ticket.open]

    def kept(self, currency: str) -> Money | None:
        """What the airline kept of refunded tickets. None if the PNR does not say."""
        refunded = [
            ticket.payment.money for ticket in self._tickets if ticket.ticket_status_code == "TR"
        ]
        lines = [item for item in self.accounting_items if item.creation_type == "Refund"]
        if len(lines) != len(refunded):
            return None
        back = sum(abs(Decimal(line.fare_amount)) + abs(Decimal(line.tax_amount)) for line in lines)
        return max(
            Money.total(refunded, currency) - Money.of(back, currency), Money.of(0, currency)
        )

    @property
    def _tickets(self) -> list[Ticket]:
        """A refunded conjunctive ticket is listed twice, once as if it were still issued."""
        open_first = sorted(self.flight_tickets, key=lambda ticket: not ticket.open)
        by_number = {ticket.number[:13]: ticket for ticket in open_first}
        return sorted(
            by_number.values(), key=lambda ticket: (ticket.traveler_index, ticket.issued_on)
        )

    @property
    def _air_status(self) -> Status:
        if tickets := self.open_tickets:
            holders = {
                ticket.traveler_index for ticket in tickets if ticket.ticket_status_code == "TE"
            }
            return Status.TICKETED if len(holders) >= len(self.travelers) else Status.PENDING
        if self.flights:
            return Status.HELD
        codes = {ticket.ticket_status_code for ticket in self._tickets}
        return Status.VOIDED if codes == {"TV"} else Status.CANCELLED

    @property
    def _fare(self) -> Money | None:
        """Prefers the tickets' own amounts, since Sabre's total includes voided tickets."""
        latest = {ticket.traveler_index: ticket for ticket in self._tickets}.values()
        for tickets in (self.open_tickets, latest):
            if len({ticket.traveler_index for ticket in tickets}) >= len(self.travelers):
                paid = [ticket.payment.money for ticket in tickets]
                return Money.total(paid, paid[0].currency)
        totals = [total.money for total in self.payments.flight_totals]
        stored = Money.total(totals, totals[0].currency) if totals else None
        agreed = self._remarked("FARE")
        return (agreed or stored) if self._tickets else (stored or agreed)

    def _void_deadline(self, agency: Agency) -> datetime:
        issued = [ticket.issued_on for ticket in self.open_tickets]
        deadline = agency.void_deadline(min(issued, default=agency.today(datetime.now(UTC))))
        return min([deadline, *(flight.departs_at for flight in self.flights)])

    def _time_limit(self, agency: Agency) -> datetime | None:
        limit = self.future_ticketing_policy
        if limit.ticketing_date is None:
            return None
        return instant(datetime.combine(limit.ticketing_date, limit.ticketing_time, agency.zone))

    def _remarked(self, product: Product) -> Money | None:
        pattern = rf"{product} ([A-Z]{{3}}) ([0-9]+(?:\.[0-9]+)?)"
        matches = filter(None, (re.fullmatch(pattern, remark.text) for remark in self.remarks))
        return next((Money.of(match[2], match[1]) for match in matches), None)

    def _record(self, status: Status, amount: Money) -> Record:
        return Record(
            id=self.booking_id,
            reference=self.booking_id,
            status=status,
            amount=amount,
            our_reference=pnr.our_reference(remark.text for remark in self.remarks),
        )


class CheckedTicket(Camel):
    number: str
    is_voidable: bool = False
    is_refundable: bool = False
    is_automated_refunds_eligible: bool = False
    refund_totals: Total | None = None

    def refund(self, currency: str) -> Money | None:
        """None for no refund, a mere estimate, or an amount in another currency."""
        firm = self.is_refundable and self.is_automated_refunds_eligible
        total = self.refund_totals if firm else None
        return total.money if total and total.currency_code == currency else None


class Eligibility(Camel):
    tickets: tuple[CheckedTicket, ...]
