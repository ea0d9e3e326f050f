"""Parses Amadeus's flight offers into `FlightOffer`s."""

from datetime import datetime, timedelta
from decimal import Decimal
from string import capwords
from typing import Any

from pydantic import Field, NaiveDatetime

from travelagent.domain import offers
from travelagent.domain.airlines import airline_name
from travelagent.domain.money import Money
from travelagent.suppliers import fare_terms
from travelagent.suppliers.gds.itinerary import flight_number
from travelagent.suppliers.reading import Camel, flight_times, instants_at

NAME = "amadeus"
CABINS = {cabin.name: cabin for cabin in offers.Cabin}


class Endpoint(Camel):
    iata_code: str
    at: NaiveDatetime

    def instants(self) -> list[datetime]:
        return instants_at(self.iata_code, self.at)


class Operator(Camel):
    carrier_code: str | None = None


class Stop(Camel):
    iata_code: str | None = None
    duration: timedelta | None = None

    def read(self) -> offers.StopOnTheWay:
        return offers.StopOnTheWay(airport=self.iata_code, duration=self.duration)


class Segment(Camel):
    id: str
    departure: Endpoint
    arrival: Endpoint
    carrier_code: str
    number: str
    operating: Operator = Field(default_factory=Operator)
    number_of_stops: int = Field(default=0, le=fare_terms.MAX_STOPS)
    stops: tuple[Stop, ...] = ()
    duration: timedelta | None = None
    booking_status: str | None = None
    """Only a retrieved order has this, and the segment's type."""
    segment_type: str = "ACTIVE"

    def read(self, cabin: offers.Cabin | None) -> offers.Segment:
        departs_at, arrives_at = flight_times(
            self.departure.instants(), self.arrival.instants(), self.duration
        )
        operator, stops = self.operating.carrier_code, [stop.read() for stop in self.stops]
        return offers.Segment(
            origin=self.departure.iata_code,
            destination=self.arrival.iata_code,
            departs_at=departs_at,
            arrives_at=arrives_at,
            carrier=self.carrier_code,
            carrier_name=airline_name(self.carrier_code),
            number=flight_number(self.number),
            operating_carrier=operator,
            operating_carrier_name=fare_terms.operator_name(self.carrier_code, operator),
            cabin=cabin,
            stops_on_the_way=fare_terms.stops_on_the_way(stops, self.number_of_stops),
        )


class Itinerary(Camel):
    segments: tuple[Segment, ...] = ()


class Price(Camel):
    currency: str
    total: Decimal = Field(ge=0)
    grand_total: Decimal | None = Field(default=None, ge=0)
    """With fees and services, which `total` leaves out."""

    @property
    def money(self) -> Money:
        amount = self.total if self.grand_total is None else self.grand_total
        return Money.of(amount, self.currency)


class Allowance(Camel):
    quantity: int | None = None
    weight: int | None = None

    @property
    def bags(self) -> int | None:
        return fare_terms.count_bags(self.quantity, self.weight)


class Amenity(Camel):
    amenity_type: str = ""
    is_chargeable: bool = True


class FareDetails(Camel):
    segment_id: str
    cabin: str = ""
    fare_basis: str = ""
    branded_fare: str = ""
    branded_fare_label: str = ""
    included_checked_bags: Allowance = Field(default_factory=Allowance)
    included_cabin_bags: Allowance = Field(default_factory=Allowance)
    amenities: tuple[Amenity, ...] = ()
    """Like cabin bags, these are in a search's replies and not in the specification."""

    @property
    def seat_choice(self) -> offers.SeatChoice | None:
        """A fare may list an ordinary seat as free, and one with more legroom as paid."""
        seats = [item for item in self.amenities if item.amenity_type == "PRE_RESERVED_SEAT"]
        if not seats:
            return None
        paid = all(seat.is_chargeable for seat in seats)
        return offers.SeatChoice.PAID if paid else offers.SeatChoice.FREE


class TravelerPricing(Camel):
    traveler_id: str
    fare_details_by_segment: tuple[FareDetails, ...]


class Condition(Camel):
    category: str = ""
    not_applicable: bool = False
    max_penalty_amount: Decimal | None = Field(default=None, ge=0)


class FareRules(Camel):
    currency: str | None = None
    rules: tuple[Condition, ...] = ()

    def states(self, category: str) -> bool:
        return any(rule.category == category for rule in self.rules)

    def allowing(self, category: str) -> list[Condition]:
        """The conditions for a category such as REFUND. Empty if any of them forbids it."""
        found = [rule for rule in self.rules if rule.category == category]
        return [] if any(rule.not_applicable for rule in found) else found


class Flights(Camel):
    """The fields that offers and orders share."""

    itineraries: tuple[Itinerary, ...]
    traveler_pricings: tuple[TravelerPricing, ...] = ()

    @property
    def fares(self) -> list[FareDetails]:
        return [
            fare for pricing in self.traveler_pricings for fare in pricing.fare_details_by_segment
        ]

    def read_slice(self, itinerary: Itinerary, labels: dict[str, str]) -> offers.Slice:
        segments, brands = [], []
        for segment in itinerary.segments:
            fares = [fare for fare in self.fares if fare.segment_id == segment.id]
            cabins = {CABINS.get(fare.cabin) for fare in fares}
            segments.append(segment.read(cabins.pop() if len(cabins) == 1 else None))
            brands += [labels.get(fare.branded_fare, fare.branded_fare) for fare in fares] or [""]
        family = " / ".join(dict.fromkeys(map(capwords, brands))) if all(brands) else None
        return offers.Slice(segments=tuple(segments), fare_family=family)


class Offer(Flights):
    id: str
    price: Price
    validating_airline_codes: tuple[str, ...] = Field(min_length=1)
    traveler_pricings: tuple[TravelerPricing, ...] = Field(min_length=1)
    fare_rules: FareRules | None = None
    instant_ticketing_required: bool = False
    payment_card_required: bool = False
    non_homogeneous: bool = False

    @property
    def bookable(self) -> bool:
        """We send no card, ticket only after ordering, and keep one PNR for each order."""
        return not (
            self.payment_card_required or self.instant_ticketing_required or self.non_homogeneous
        )

    @property
    def segments(self) -> list[Segment]:
        return [segment for itinerary in self.itineraries for segment in itinerary.segments]

    def penalty(self, rules: FareRules, category: str) -> Money | None:
        """Amadeus does not say if the penalty is per ticket or in total. Assume per ticket."""
        amounts = [rule.max_penalty_amount for rule in rules.allowing(category)]
        if not amounts or None in amounts:
            return None
        per_ticket = Money.of(
            max(filter(None, amounts), default=0), rules.currency or self.price.currency
        )
        return per_ticket * len(self.traveler_pricings)


class TravelerRequirement(Camel):
    document_required: bool = False


class Requirements(Camel):
    """What an order must include, according to the pricing reply."""

    traveler_requirements: tuple[TravelerRequirement, ...] = ()

    @property
    def document(self) -> bool:
        return any(traveler.document_required for traveler in self.traveler_requirements)


class Payload(Camel):
    """The contents of `FlightOffer.payload`."""

    offer: Offer
    """Stored unchanged, since Amadeus requires it back exactly as it was sent."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The names of brands, by code. Only a search gives these and the rules."""
    rules: FareRules = Field(default_factory=FareRules)


def read_offer(
    raw: Any, *, holdable: bool, before: Payload | None = None
) -> offers.FlightOffer | None:
    """None for an offer that we cannot book. `before` is the offer that was sent for pricing."""
    offer = Offer.model_validate(raw)
    if not offer.bookable:
        return None
    labels = {
        fare.branded_fare: fare.branded_fare_label
        for fare in offer.fares
        if fare.branded_fare and fare.branded_fare_label
    }
    rules, described = offer.fare_rules or FareRules(), offer.fares
    if before:
        labels |= before.labels
        if _fare_bases(offer) == _fare_bases(before.offer):
            rules, described = offer.fare_rules or before.rules, before.offer.fares
    airline = offer.validating_airline_codes[0]
    return offers.FlightOffer(
        supplier=NAME,
        id=f"{NAME}-{offer.id}",
        price=offer.price.money,
        payload={
            "offer": raw,
            "labels": labels,
            "rules": rules.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        },
        airline=airline,
        airline_name=airline_name(airline),
        slices=tuple(offer.read_slice(itinerary, labels) for itinerary in offer.itineraries),
        holdable=holdable,
        refundable=bool(rules.allowing("REFUND")),
        refund_penalty=offer.penalty(rules, "REFUND"),
        refund_stated=rules.states("REFUND"),
        changeable=bool(rules.allowing("EXCHANGE")),
        change_fee=offer.penalty(rules, "EXCHANGE"),
        change_stated=rules.states("EXCHANGE"),
        checked_bags=fare_terms.least(fare.included_checked_bags.bags for fare in offer.fares),
        carry_on_bags=fare_terms.least(fare.included_cabin_bags.bags for fare in described),
        seat_choice=fare_terms.worst_seat_choice(fare.seat_choice for fare in described),
    )


def _fare_bases(offer: Offer) -> list[str]:
    return [fare.fare_basis for fare in offer.fares]
