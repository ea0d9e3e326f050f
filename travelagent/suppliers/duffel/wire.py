"""Parses Duffel's offers into `FlightOffer`s."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field

from travelagent.domain import offers
from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.suppliers.reading import Wire, flight_times

NAME = "duffel"
MAX_OFFERS = 200
CABINS = {cabin.value: cabin for cabin in offers.Cabin}
REFUNDED_AS_MONEY = ("balance", "card", "arc_bsp_cash", "original_form_of_payment")


class Airport(Wire):
    iata_code: str
    time_zone: str = ""

    def instant(self, local: datetime, fold: int = 0) -> datetime:
        """Uses a fixed offset, since Python subtracts times in one zone by their wall clocks."""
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
        cabins = {CABINS.get(passenger.cabin_class) for passenger in self.passengers}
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
        departures = [self.origin.instant(self.departing_at, fold) for fold in (0, 1)]
        arrivals = [self.destination.instant(self.arriving_at, fold) for fold in (0, 1)]
        return flight_times(departures, arrivals, self.duration)


class Slice(Wire):
    segments: tuple[Segment, ...]
    fare_brand_name: str | None = None

    def read(self) -> offers.Slice:
        segments = tuple(segment.read() for segment in self.segments)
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
    passenger_identity_documents_required: bool = False
    supported_passenger_identity_document_types: tuple[str, ...] = ()
    supported_loyalty_programmes: tuple[str, ...] = ()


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
        slices=tuple(journey.read() for journey in offer.slices),
        holdable=not offer.payment_requirements.requires_instant_payment,
        refundable=refund.allowed,
        refund_penalty=refund.penalty(offer.total_currency),
        changeable=offer.conditions.change_before_departure.allowed,
        emissions_kg=None if emissions is None else round(emissions),
        needs_passport=offer.passenger_identity_documents_required,
    )
