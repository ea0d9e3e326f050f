"""Duffel's offers and orders, read into ours."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field

from travelagent.domain import offers
from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Record, Status
from travelagent.suppliers.reading import Wire

NAME = "duffel"
CABINS = {cabin.value: cabin for cabin in offers.Cabin}
REFUNDED_AS_MONEY = ("balance", "card", "arc_bsp_cash")


class Airport(Wire):
    iata_code: str
    time_zone: str = ""

    def instant(self, local: datetime, fold: int = 0) -> datetime:
        """With a fixed offset: Python subtracts times in one zone by their wall clocks."""
        zone = ZoneInfo(self.time_zone or all_airports()[self.iata_code].time_zone)
        zoned = local.astimezone(zone) if local.tzinfo else local.replace(tzinfo=zone, fold=fold)
        return zoned.replace(tzinfo=timezone(zoned.utcoffset() or timedelta()), fold=0)


class Airline(Wire):
    iata_code: str
    name: str


class Operator(Wire):
    iata_code: str | None = None


class Seat(Wire):
    cabin_class: str = ""


class Segment(Wire):
    origin: Airport
    destination: Airport
    departing_at: datetime
    arriving_at: datetime
    duration: timedelta | None = None
    marketing_carrier: Airline
    marketing_carrier_flight_number: str
    operating_carrier: Operator | None = None
    passengers: tuple[Seat, ...] = ()

    def read(self) -> offers.Segment:
        departs_at, arrives_at = self._times()
        cabins = {CABINS.get(each.cabin_class) for each in self.passengers}
        return offers.Segment(
            origin=self.origin.iata_code,
            destination=self.destination.iata_code,
            departs_at=departs_at,
            arrives_at=arrives_at,
            carrier=self.marketing_carrier.iata_code,
            carrier_name=self.marketing_carrier.name,
            number=self.marketing_carrier_flight_number,
            operating_carrier=self.operating_carrier.iata_code if self.operating_carrier else None,
            cabin=cabins.pop() if len(cabins) == 1 else None,
        )

    def _times(self) -> tuple[datetime, datetime]:
        # When clocks go back an hour happens twice, and only the duration tells which is meant.
        departures = [self.origin.instant(self.departing_at, fold) for fold in (0, 1)]
        arrivals = [self.destination.instant(self.arriving_at, fold) for fold in (0, 1)]
        for departure in departures:
            for arrival in arrivals:
                if arrival - departure == self.duration:
                    return departure, arrival
        return departures[0], arrivals[0]


class Slice(Wire):
    segments: tuple[Segment, ...]
    fare_brand_name: str | None = None

    def read(self) -> offers.Slice:
        segments = tuple(each.read() for each in self.segments)
        return offers.Slice(segments=segments, fare_family=self.fare_brand_name)


class Condition(Wire):
    allowed: bool = False
    penalty_amount: Decimal | None = None
    penalty_currency: str | None = None

    def penalty(self, fare_currency: str) -> Money | None:
        if not self.allowed or self.penalty_amount is None:
            return None
        return Money.of(self.penalty_amount, self.penalty_currency or fare_currency)


class Conditions(Wire):
    refund_before_departure: Condition = Field(default_factory=Condition)
    change_before_departure: Condition = Field(default_factory=Condition)


class Passenger(Wire):
    id: str


class Priced(Wire):
    id: str
    total_amount: Decimal = Field(ge=0)
    total_currency: str
    passengers: tuple[Passenger, ...] = Field(min_length=1)
    conditions: Conditions = Field(default_factory=Conditions)

    @property
    def total(self) -> Money:
        return Money.of(self.total_amount, self.total_currency)


class PaymentRequirements(Wire):
    requires_instant_payment: bool = True


class Offer(Priced):
    owner: Airline
    slices: tuple[Slice, ...]
    expires_at: AwareDatetime | None = None
    payment_requirements: PaymentRequirements = Field(default_factory=PaymentRequirements)
    total_emissions_kg: Decimal | None = None


def read_offer(payload: Any) -> offers.FlightOffer:
    offer = Offer.model_validate(payload)
    refund = offer.conditions.refund_before_departure
    emissions = offer.total_emissions_kg
    return offers.FlightOffer(
        supplier=NAME,
        id=offer.id,
        price=offer.total,
        expires_at=offer.expires_at,
        payload=payload,
        airline=offer.owner.iata_code,
        airline_name=offer.owner.name,
        slices=tuple(each.read() for each in offer.slices),
        holdable=not offer.payment_requirements.requires_instant_payment,
        refundable=refund.allowed,
        refund_penalty=refund.penalty(offer.total_currency),
        changeable=offer.conditions.change_before_departure.allowed,
        emissions_kg=None if emissions is None else round(emissions),
    )


class Cancellation(Wire):
    id: str
    confirmed_at: AwareDatetime | None = None
    refund_amount: Decimal | None = None
    refund_currency: str | None = None
    refund_to: str = ""

    def money_back(self, currency: str) -> Money:
        """Credits, vouchers and an amount that the airline has yet to name count as nothing."""
        as_money = self.refund_to in REFUNDED_AS_MONEY and self.refund_currency == currency
        return Money.of((self.refund_amount or 0) if as_money else 0, currency)


class Payment(Wire):
    id: str
    status: str = ""


class PaymentStatus(Wire):
    awaiting_payment: bool
    paid_at: AwareDatetime | None = None
    payment_required_by: AwareDatetime | None = None


class Document(Wire):
    type: str
    unique_identifier: str = ""
    passenger_ids: tuple[str, ...] = ()


class Departure(Wire):
    origin: Airport
    departing_at: datetime


class OrderSlice(Wire):
    segments: tuple[Departure, ...]


class Metadata(Wire):
    reference: str | None = None


class Order(Priced):
    booking_reference: str
    created_at: AwareDatetime
    payment_status: PaymentStatus
    type: str = ""
    offer_id: str | None = None
    slices: tuple[OrderSlice, ...] = ()
    documents: tuple[Document, ...] = ()
    metadata: Metadata = Field(default_factory=Metadata)
    available_actions: tuple[str, ...] | None = None
    void_window_ends_at: AwareDatetime | None = None
    cancelled_at: AwareDatetime | None = None
    cancellation: Cancellation | None = None

    def read(self) -> Record:
        status = self.status
        return Record(
            id=self.id,
            reference=self.booking_reference,
            status=status,
            amount=self.total,
            our_reference=self.metadata.reference,
            tickets=tuple(each.unique_identifier for each in self._tickets),
            free_until=self._free_until,
            expires_at=self.payment_status.payment_required_by if status is Status.HELD else None,
            penalty=None if status.live else self._penalty,
            penalty_shown=status is not Status.CANCELLED or not self.paid or bool(self._refund),
        )

    @property
    def paid(self) -> bool:
        """Any sign of payment counts, so that a paid order is never taken for a lapsed hold."""
        return bool(self.payment_status.paid_at or self._tickets or self.type == "instant")

    @property
    def status(self) -> Status:
        if cancelled_at := self.cancelled_at or (self._refund and self._refund.confirmed_at):
            window = self.void_window_ends_at
            voided = self.paid and window is not None and cancelled_at <= window
            return Status.VOIDED if voided else Status.CANCELLED
        if self.paid:
            issued = self.payment_status.paid_at and self._everyone_has_a_ticket
            return Status.TICKETED if issued else Status.PENDING
        # `awaiting_payment` also turns false when a hold lapses.
        return Status.HELD if self.payment_status.awaiting_payment else Status.CANCELLED

    @property
    def _tickets(self) -> list[Document]:
        tickets = (each for each in self.documents if each.type == "electronic_ticket")
        return [each for each in tickets if each.unique_identifier]

    @property
    def _everyone_has_a_ticket(self) -> bool:
        holders = {holder for each in self._tickets for holder in each.passenger_ids}
        if not holders:
            return len(self._tickets) >= len(self.passengers)
        return all(each.id in holders for each in self.passengers)

    @property
    def _refund(self) -> Cancellation | None:
        """The cancellation, once it is more than a quote."""
        return self.cancellation if self.cancellation and self.cancellation.confirmed_at else None

    @property
    def _free_until(self) -> datetime | None:
        deadlines = [self.void_window_ends_at] if self.void_window_ends_at else []
        penalty = self.conditions.refund_before_departure.penalty(self.total_currency)
        if penalty is not None and not penalty and self.slices:
            first = self.slices[0].segments[0]
            deadlines.append(first.origin.instant(first.departing_at))
        return max(deadlines, default=None)

    @property
    def _penalty(self) -> Money:
        nothing = Money.of(0, self.total_currency)
        if not self.paid:
            return nothing
        if self._refund:
            return max(self.total - self._refund.money_back(self.total_currency), nothing)
        return nothing if self.status is Status.VOIDED else self.total


class Cursor(Wire):
    after: str | None = None


class OrderPage(Wire):
    data: list[Any]
    """Left unread, so that a list can stop before the orders that it does not need."""
    meta: Cursor = Field(default_factory=Cursor)
