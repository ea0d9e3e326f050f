"""Parses Bargain Finder Max's grouped itineraries, which refer to shared tables, into offers."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import cached_property
from hashlib import blake2b
from itertools import islice
from string import capwords
from typing import Any

from pydantic import Field

from travelagent.domain.airlines import airline_name
from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, Segment, Slice, StopOnTheWay
from travelagent.suppliers import fare_terms
from travelagent.suppliers.outcomes import CutShort
from travelagent.suppliers.reading import Camel, Wire, read_offers

NAME = "sabre"
CHECKED_ALLOWANCE = "A"
CABINS = {
    "Y": Cabin.ECONOMY,
    "S": Cabin.PREMIUM_ECONOMY,
    "C": Cabin.BUSINESS,
    "J": Cabin.BUSINESS,
    "F": Cabin.FIRST,
    "P": Cabin.FIRST,
}


class Payload(Wire):
    """What booking an offer needs besides its flights. The lists have one entry for each flight."""

    adults: int
    classes: list[str]
    brands: list[str | None]


class Stop(Camel):
    airport: str
    clock: time = Field(alias="time")
    date_adjustment: int = 0

    def on(self, day: date) -> datetime:
        moment = datetime.combine(day + timedelta(days=self.date_adjustment), self.clock)
        offset = moment.utcoffset()
        if offset is None:
            offset = all_airports()[self.airport].zone.utcoffset(moment)
        return moment.replace(tzinfo=timezone(offset or timedelta()))


class Carrier(Camel):
    marketing: str
    marketing_flight_number: int
    operating: str | None = None


class HiddenStop(Camel):
    airport: str | None = None
    elapsed_layover_time: int | None = None

    def read(self) -> StopOnTheWay:
        minutes = self.elapsed_layover_time
        duration = None if minutes is None else timedelta(minutes=minutes)
        return StopOnTheWay(airport=self.airport, duration=duration)


class Schedule(Camel):
    departure: Stop
    arrival: Stop
    carrier: Carrier
    stop_count: int = Field(default=0, le=fare_terms.MAX_STOPS)
    hidden_stops: tuple[HiddenStop, ...] = ()

    def read(self, day: date, cabin_code: str) -> Segment:
        carrier, stops = self.carrier, [stop.read() for stop in self.hidden_stops]
        return Segment(
            origin=self.departure.airport,
            destination=self.arrival.airport,
            departs_at=self.departure.on(day),
            arrives_at=self.arrival.on(day),
            carrier=self.carrier.marketing,
            carrier_name=airline_name(self.carrier.marketing),
            number=str(self.carrier.marketing_flight_number),
            operating_carrier=self.carrier.operating,
            operating_carrier_name=fare_terms.operator_name(carrier.marketing, carrier.operating),
            cabin=CABINS.get(cabin_code),
            stops_on_the_way=fare_terms.stops_on_the_way(stops, self.stop_count),
        )


class ScheduleRef(Camel):
    ref: int
    departure_date_adjustment: int = 0


class Leg(Camel):
    schedules: tuple[ScheduleRef, ...]


class Brand(Camel):
    code: str | None = None
    brand_name: str | None = None


class Component(Camel):
    brand: Brand = Field(default_factory=Brand)


class Seat(Camel):
    booking_code: str
    cabin_code: str = ""


class Sector(Camel):
    segment: Seat | None = None
    """None for a stretch over land between two flights."""


class ComponentRef(Camel):
    ref: int
    segments: tuple[Sector, ...]


class Penalty(Camel):
    type: str = ""
    applicability: str = ""
    refundable: bool = False
    changeable: bool = False
    conditions_apply: bool = False
    amount: Decimal | None = None
    currency: str | None = None

    def charge(self, fare_currency: str, adults: int) -> Money | None:
        if self.amount is None or self.conditions_apply:
            return None
        return Money.of(self.amount, self.currency or fare_currency) * adults


class Penalties(Camel):
    penalties: tuple[Penalty, ...] = ()

    def before_departure(self, kind: str) -> Penalty:
        terms = (penalty for penalty in self.penalties if penalty.applicability == "Before")
        return next((term for term in terms if term.type == kind), Penalty())


class Allowance(Camel):
    piece_count: int | None = None
    weight: int | None = None


class AllowanceRef(Camel):
    ref: int | None = None


class Baggage(Camel):
    provision_type: str = ""
    allowance: AllowanceRef = Field(default_factory=AllowanceRef)


class Party(Camel):
    non_refundable: bool = False
    fare_components: tuple[ComponentRef, ...]
    penalties_info: Penalties = Field(default_factory=Penalties)
    baggage_information: tuple[Baggage, ...] = ()


class PartyEntry(Camel):
    passenger_info: Party


class TotalFare(Camel):
    total_price: Decimal = Field(gt=0)
    currency: str


class Fare(Camel):
    validating_carrier_code: str | None = None
    passenger_info_list: tuple[PartyEntry]
    total_fare: TotalFare


Priced = tuple[list[tuple[int, str]], Any]
"""Each leg's id and date, and one fare for them all."""


class Response(Camel):
    """The tables are parsed row by row, so that a bad row loses only the offers that use it."""

    statistics: dict[str, Any]
    schedule_descs: tuple[dict[str, Any], ...] = ()
    leg_descs: tuple[dict[str, Any], ...] = ()
    fare_component_descs: tuple[dict[str, Any], ...] = ()
    baggage_allowance_descs: tuple[dict[str, Any], ...] = ()
    itinerary_groups: tuple[dict[str, Any], ...] = ()

    def offers(self, adults: int) -> list[FlightOffer]:
        """Cheapest first, without duplicates."""
        offers: dict[str, FlightOffer] = {}
        found = read_offers(list(self._fares()), lambda priced: self._offer(priced, adults))
        for offer in sorted(found, key=lambda offer: offer.price.amount):
            offers.setdefault(offer.id, offer)
        return list(offers.values())

    @cached_property
    def _rows(self) -> dict[tuple[type[Camel], int], dict[str, Any]]:
        tables: dict[type[Camel], tuple[dict[str, Any], ...]] = {
            Schedule: self.schedule_descs,
            Leg: self.leg_descs,
            Component: self.fare_component_descs,
            Allowance: self.baggage_allowance_descs,
        }
        return {(kind, row["id"]): row for kind, rows in tables.items() for row in rows}

    def _fares(self) -> Iterator[Priced]:
        for group in self.itinerary_groups:
            days = [leg["departureDate"] for leg in group["groupDescription"]["legDescriptions"]]
            for itinerary in group["itineraries"]:
                legs = list(zip((leg["ref"] for leg in itinerary["legs"]), days, strict=True))
                # A brand that is sold out is listed too, with no fare.
                for pricing in map(dict, itinerary["pricingInformation"]):
                    if "fare" in pricing and pricing.get("distributionModel", "ATPCO") == "ATPCO":
                        yield legs, pricing["fare"]

    def _offer(self, priced: Priced, adults: int) -> FlightOffer:
        fare = Fare.model_validate(priced[1])
        party = fare.passenger_info_list[0].passenger_info
        seats = [
            (sector.segment, Component.model_validate(self._rows[Component, component.ref]).brand)
            for component in party.fare_components
            for sector in component.segments
            if sector.segment
        ]
        remaining = iter(seats)
        slices = tuple(self._slice(leg, day, remaining) for leg, day in priced[0])
        if next(remaining, None):
            raise ValueError("The fare is for more flights than the itinerary has.")
        payload = Payload(
            adults=adults,
            classes=[seat.booking_code for seat, _ in seats],
            brands=[brand.code for _, brand in seats],
        )
        refund = party.penalties_info.before_departure("Refund")
        refundable = refund.refundable and not party.non_refundable
        change, currency = (
            party.penalties_info.before_departure("Exchange"),
            fare.total_fare.currency,
        )
        airline = fare.validating_carrier_code or slices[0].first.carrier
        offer = FlightOffer(
            supplier=NAME,
            id="",
            price=Money.of(fare.total_fare.total_price, fare.total_fare.currency),
            payload=payload.model_dump(),
            airline=airline,
            airline_name=airline_name(airline),
            slices=slices,
            holdable=True,
            refundable=refundable,
            refund_penalty=refund.charge(currency, adults) if refundable else None,
            refund_stated=bool(refund.type) or party.non_refundable,
            changeable=change.changeable,
            change_fee=change.charge(currency, adults) if change.changeable else None,
            change_stated=bool(change.type),
            checked_bags=self._checked_bags(party),
        )
        # Sabre numbers its itineraries afresh in each reply.
        digest = blake2b(f"{offer.identity} {offer.payload}".encode(), digest_size=12)
        return offer.replace(id=digest.hexdigest())

    def _checked_bags(self, party: Party) -> int | None:
        rows = (
            self._rows.get((Allowance, baggage.allowance.ref or 0), {})
            for baggage in party.baggage_information
            if baggage.provision_type == CHECKED_ALLOWANCE
        )
        allowances = map(Allowance.model_validate, rows)
        return fare_terms.least(
            fare_terms.count_bags(allowance.piece_count, allowance.weight)
            for allowance in allowances
        )

    def _slice(self, leg_id: int, day: str, seats: Iterator[tuple[Seat, Brand]]) -> Slice:
        flights = Leg.model_validate(self._rows[Leg, leg_id]).schedules
        segments, names = [], set()
        for flight, (seat, brand) in zip(flights, islice(seats, len(flights)), strict=True):
            leaves_on = date.fromisoformat(day) + timedelta(days=flight.departure_date_adjustment)
            schedule = Schedule.model_validate(self._rows[Schedule, flight.ref])
            segments.append(schedule.read(leaves_on, seat.cabin_code))
            names.add(brand.brand_name)
        name = names.pop() if len(names) == 1 else None
        return Slice(segments=tuple(segments), fare_family=capwords(name) if name else None)


def read(body: Any, adults: int) -> list[FlightOffer]:
    return Response.model_validate(body["groupedItineraryResponse"]).offers(adults)


def read_search(body: Any, adults: int, most_itineraries: int) -> list[FlightOffer]:
    response = Response.model_validate(body["groupedItineraryResponse"])
    count = sum(len(group["itineraries"]) for group in response.itinerary_groups)
    offers = response.offers(adults)
    return CutShort(offers) if count >= most_itineraries else offers
