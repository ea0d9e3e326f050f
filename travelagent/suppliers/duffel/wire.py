"""Parses Duffel's offers into `FlightOffer`s."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field
from pydantic_core import to_json

from travelagent.domain import offers
from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.suppliers.fare_terms import least, worst_seat_choice
from travelagent.suppliers.reading import Wire, flight_times

NAME = "duffel"
CABINS = {cabin.value: cabin for cabin in offers.Cabin}
SEAT_CHOICES = {True: offers.SeatChoice.OFFERED, False: offers.SeatChoice.NOT_OFFERED, None: None}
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
    name: str | None = None


class Baggage(Wire):
    type: str = ""
    quantity: int = 0


class Seat(Wire):
    cabin_class: str = ""
    baggages: tuple[Baggage, ...] = ()

    def bags(self, kind: str) -> int | None:
        """A kind of bag that is missing from a list of others is not included."""
        if not self.baggages:
            return None
        return sum(baggage.quantity for baggage in self.baggages if baggage.type == kind)


class Stop(Wire):
    airport: Airport | None = None
    duration: timedelta | None = None

    def read(self) -> offers.StopOnTheWay:
        airport = self.airport.iata_code if self.airport else None
        return offers.StopOnTheWay(airport=airport, duration=self.duration)


class Segment(Wire):
    origin: Airport
    destination: Airport
    departing_at: datetime
    arriving_at: datetime
    duration: timedelta | None = None
    marketing_carrier: Airline
    marketing_carrier_flight_number: str
    operating_carrier: Operator = Field(default_factory=Operator)
    stops: tuple[Stop, ...] = ()
    passengers: tuple[Seat, ...] = ()

    def read(self) -> offers.Segment:
        departs_at, arrives_at = self._times()
        cabins = {CABINS.get(passenger.cabin_class) for passenger in self.passengers}
        operator, seller = self.operating_carrier, self.marketing_carrier
        is_codeshare = (operator.iata_code or operator.name) not in (seller.iata_code, seller.name)
        return offers.Segment(
            origin=self.origin.iata_code,
            destination=self.destination.iata_code,
            departs_at=departs_at,
            arrives_at=arrives_at,
            carrier=self.marketing_carrier.iata_code,
            carrier_name=self.marketing_carrier.name,
            number=self.marketing_carrier_flight_number,
            operating_carrier=operator.iata_code,
            operating_carrier_name=operator.name if is_codeshare else None,
            cabin=cabins.pop() if len(cabins) == 1 else None,
            stops_on_the_way=tuple(stop.read() for stop in self.stops),
        )

    def _times(self) -> tuple[datetime, datetime]:
        departures = [self.origin.instant(self.departing_at, fold) for fold in (0, 1)]
        arrivals = [self.destination.instant(self.arriving_at, fold) for fold in (0, 1)]
        return flight_times(departures, arrivals, self.duration)


class SliceConditions(Wire):
    advance_seat_selection: bool | None = None


class Slice(Wire):
    segments: tuple[Segment, ...]
    fare_brand_name: str | None = None
    conditions: SliceConditions = Field(default_factory=SliceConditions)

    def read(self) -> offers.Slice:
        return self._journey

    @cached_property
    def _journey(self) -> offers.Slice:
        segments = tuple(segment.read() for segment in self.segments)
        return offers.Slice(segments=segments, fare_family=self.fare_brand_name)


class Condition(Wire):
    allowed: bool | None = None
    """None when the airline did not say."""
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


class PassengerTerms(Wire):
    """All that an order needs of an offer, besides its id and price."""

    passengers: tuple[Passenger, ...] = Field(min_length=1)
    passenger_identity_documents_required: bool = False
    supported_passenger_identity_document_types: tuple[str, ...] = ()
    supported_loyalty_programmes: tuple[str, ...] = ()


class Offer(Priced, PassengerTerms):
    owner: Airline
    slices: tuple[Slice, ...]
    expires_at: AwareDatetime | None = None
    payment_requirements: PaymentRequirements = Field(default_factory=PaymentRequirements)
    total_emissions_kg: Decimal | None = None

    def bags(self, kind: str) -> int | None:
        segments = [segment for journey in self.slices for segment in journey.segments]
        seats = (seat for segment in segments for seat in segment.passengers or [Seat()])
        return least(seat.bags(kind) for seat in seats)

    @property
    def seat_choice(self) -> offers.SeatChoice | None:
        """Duffel says whether a seat can be chosen. Only the seat map has its price."""
        answers = (journey.conditions.advance_seat_selection for journey in self.slices)
        return worst_seat_choice(SEAT_CHOICES[answer] for answer in answers)


class SearchReader:
    """Reads one search's offers, among which the same slice recurs under hundreds of ids."""

    def __init__(self) -> None:
        self._slices: dict[bytes, Slice] = {}

    def read(self, payload: Any) -> offers.FlightOffer:
        """The offer keeps only the part of its payload that an order needs."""
        slices = [self._slice(journey) for journey in payload["slices"]]
        kept = {name: payload[name] for name in PassengerTerms.model_fields if name in payload}
        return read_offer(payload | {"slices": slices}).replace(payload=_anonymous(kept))

    def _slice(self, payload: Any) -> Slice:
        segments = [{**segment, "id": None} for segment in payload["segments"]]
        key = to_json({**payload, "id": None, "segments": segments})
        if key not in self._slices:
            self._slices[key] = Slice.model_validate(payload)
        return self._slices[key]


def _anonymous(payload: dict[str, Any]) -> dict[str, Any]:
    """An offer repeats the name and the loyalty numbers that were searched with."""
    return payload | {"passengers": [{"id": seat["id"]} for seat in payload["passengers"]]}


def read_offer(payload: Any) -> offers.FlightOffer:
    offer = Offer.model_validate(payload)
    refund = offer.conditions.refund_before_departure
    change = offer.conditions.change_before_departure
    emissions = offer.total_emissions_kg
    return offers.FlightOffer(
        supplier=NAME,
        id=offer.id,
        price=offer.total,
        expires_at=offer.expires_at,
        payload=_anonymous(payload),
        airline=offer.owner.iata_code,
        airline_name=offer.owner.name,
        slices=tuple(journey.read() for journey in offer.slices),
        holdable=not offer.payment_requirements.requires_instant_payment,
        refundable=bool(refund.allowed),
        refund_stated=refund.allowed is not None,
        refund_penalty=refund.penalty(offer.total_currency),
        changeable=bool(change.allowed),
        change_stated=change.allowed is not None,
        change_fee=change.penalty(offer.total_currency),
        checked_bags=offer.bags("checked"),
        carry_on_bags=offer.bags("carry_on"),
        seat_choice=offer.seat_choice,
        emissions_kg=None if emissions is None else round(emissions),
        needs_passport=offer.passenger_identity_documents_required,
    )
