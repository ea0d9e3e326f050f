"""Parses Travelport's search and price replies into `FlightOffer`s."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, pairwise, product
from math import prod
from typing import Any

from pydantic import Field

from travelagent.domain.airlines import airline_name
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, SeatChoice, Segment, Slice, StopOnTheWay
from travelagent.domain.value import Value
from travelagent.suppliers import fare_terms
from travelagent.suppliers.gds.itinerary import flight_number
from travelagent.suppliers.outcomes import CutShort
from travelagent.suppliers.protocols import FlightQuery
from travelagent.suppliers.reading import flight_times, read_offers
from travelagent.suppliers.travelport import terms
from travelagent.suppliers.travelport.wire import NAME, Flight, Part, Price, Text

MAX_OFFERS = 3_000
"""Travelport lists each leg apart, and their combinations multiply with each leg."""

SEAT_CHOICES = {
    "Included": SeatChoice.FREE,
    "Chargeable": SeatChoice.PAID,
    "Not Offered": SeatChoice.NOT_OFFERED,
}
CABINS = {
    "Economy": Cabin.ECONOMY,
    "PremiumEconomy": Cabin.PREMIUM_ECONOMY,
    "Business": Cabin.BUSINESS,
    "First": Cabin.FIRST,
    "PremiumFirst": Cabin.FIRST,
}


class Selection(Value):
    """An offer's payload: where it is in the search results that Travelport keeps."""

    catalog: str
    products: tuple[tuple[str, str], ...]
    """For each leg, the ids of an offering and of one of its products."""
    adults: int


class Attribute(Part):
    classification: str = ""
    inclusion: str = ""


class Brand(Part):
    brand_ref: str | None = None
    name: str | None = None
    brand_attribute: tuple[Attribute, ...] = ()


class FlightProduct(Part):
    segment_sequence: tuple[int, ...] = ()
    cabin: str = ""
    brand: Brand | None = None


class PassengerFlight(Part):
    flight_product: tuple[FlightProduct, ...] = ()


class FlightSegment(Part):
    sequence: int
    flight: dict[str, Any]
    """The whole flight in a price reply. In a search reply, a reference to the list of flights."""


class Product(Part):
    flight_segment: tuple[FlightSegment, ...] = Field(min_length=1)
    passenger_flight: tuple[PassengerFlight, ...] = ()


class References:
    """The flights, products, brands and terms that a reply lists once and refers to by id."""

    def __init__(self, body: dict[str, Any]) -> None:
        self.items: dict[tuple[str, str], Any] = {
            (kind, str(item.get("id"))): item
            for listing in map(dict, body.get("ReferenceList") or ())
            for kind in ("Flight", "Product", "Brand", "TermsAndConditions")
            for item in map(dict, listing.get(kind) or ())
        }

    def slice(self, leg: Product, brand: Brand | None = None) -> Slice:
        fares = [fare for passenger in leg.passenger_flight for fare in passenger.flight_product]
        brands = filter(None, (brand, *(fare.brand for fare in fares)))
        ordered = sorted(leg.flight_segment, key=lambda segment: segment.sequence)
        return Slice(
            segments=tuple(self._segment(segment, fares) for segment in ordered),
            fare_family=next(filter(None, map(self._name, brands)), None),
        )

    def seat_choice(self, brand: Brand | None) -> SeatChoice | None:
        listed = self.items.get(("Brand", brand.brand_ref or ""), {}) if brand else {}
        attributes = Brand.model_validate(listed).brand_attribute
        inclusions = {attribute.classification: attribute.inclusion for attribute in attributes}
        return SEAT_CHOICES.get(inclusions.get("SeatAssignment", ""))

    def _name(self, brand: Brand) -> str | None:
        return brand.name or self.items.get(("Brand", brand.brand_ref or ""), {}).get("name")

    def _segment(self, segment: FlightSegment, fares: Sequence[FlightProduct]) -> Segment:
        listed = self.items.get(("Flight", segment.flight.get("FlightRef", "")))
        flight = Flight.model_validate(listed or segment.flight)
        cabins = {
            CABINS.get(fare.cabin) for fare in fares if segment.sequence in fare.segment_sequence
        }
        departs_at, arrives_at = flight_times(
            flight.departure.instants(), flight.arrival.instants(), flight.duration
        )
        operator = fare_terms.operator_name(flight.carrier, flight.operating_carrier)
        return Segment(
            origin=flight.departure.location,
            destination=flight.arrival.location,
            departs_at=departs_at,
            arrives_at=arrives_at,
            carrier=flight.carrier,
            carrier_name=airline_name(flight.carrier),
            number=flight_number(flight.number),
            operating_carrier=flight.operating_carrier,
            operating_carrier_name=operator,
            cabin=cabins.pop() if len(cabins) == 1 else None,
            stops_on_the_way=tuple(
                StopOnTheWay(airport=stop.value, duration=stop.duration)
                for stop in flight.intermediate_stop
            ),
        )


class ProductRef(Part):
    product_ref: str


class TermsRef(Part):
    terms_and_conditions_ref: str


class BrandOffering(Part):
    product: tuple[ProductRef]
    brand: Brand | None = None
    terms_and_conditions: TermsRef | None = None
    combinability_code: tuple[str, ...] = ()
    best_combinable_price: Price


class BrandOptions(Part):
    product_brand_offering: tuple[Any, ...] = ()


class Offering(Part):
    id: str
    sequence: int = 1
    product_brand_options: tuple[BrandOptions, ...] = ()


class Catalog(Part):
    identifier: Text
    catalog_product_offering: tuple[Offering, ...] = ()


@dataclass(frozen=True)
class Choice:
    """One way to fly one leg, at one fare."""

    leg: int
    ids: tuple[str, str]
    slice: Slice
    terms: terms.Terms
    seat_choice: SeatChoice | None
    codes: tuple[str, ...]
    total: Money
    """The price of the whole journey, if every other leg shares one of `codes` with this one."""


def read_search(
    body: dict[str, Any], query: FlightQuery, expires_at: datetime
) -> list[FlightOffer]:
    catalog = Catalog.model_validate(body["CatalogProductOfferings"])
    references = References(body)
    listed = [
        (offering, fare)
        for offering in catalog.catalog_product_offering
        for options in offering.product_brand_options
        for fare in options.product_brand_offering
    ]
    choices = read_offers(listed, lambda pair: _read_choice(references, *pair))
    offers: dict[str, FlightOffer] = {}
    groups = _combinable(choices, len(query.legs))
    combinations = (legs for group in groups for legs in product(*group))
    # Past the limit, each flight at each of its fares is still in some offer.
    is_cut = sum(prod(map(len, group)) for group in groups) > MAX_OFFERS
    covering = (legs for group in groups for legs in _covering(group)) if is_cut else ()
    for legs in (*islice(combinations, MAX_OFFERS), *covering):
        if any(
            leg.slice.last.arrives_at >= onward.slice.first.departs_at
            for leg, onward in pairwise(legs)
        ):
            continue
        selection = Selection(
            catalog=catalog.identifier.value,
            products=tuple(leg.ids for leg in legs),
            adults=query.adults,
        )
        offer = _offer(selection, legs, expires_at)
        offers.setdefault(offer.id, offer)
    by_price = sorted(offers.values(), key=lambda offer: offer.price.amount)
    return CutShort(by_price) if is_cut else by_price


def _read_choice(references: References, offering: Offering, item: Any) -> Choice:
    fare = BrandOffering.model_validate(item)
    product_id = fare.product[0].product_ref
    leg = Product.model_validate(references.items["Product", product_id])
    terms_id = fare.terms_and_conditions and fare.terms_and_conditions.terms_and_conditions_ref
    conditions = references.items.get(("TermsAndConditions", terms_id or ""), {})
    return Choice(
        leg=offering.sequence,
        ids=(offering.id, product_id),
        slice=references.slice(leg, fare.brand),
        terms=terms.Terms.model_validate(conditions),
        seat_choice=references.seat_choice(fare.brand),
        codes=fare.combinability_code,
        total=fare.best_combinable_price.total,
    )


def _combinable(choices: Sequence[Choice], legs: int) -> list[list[list[Choice]]]:
    """Groups, cheapest first, in each of which any choice for one leg goes with any for the next.

    Legs that share a code and disagree on the total have no stated price.
    """
    groups: dict[tuple[Money, str], list[Choice]] = defaultdict(list)
    for choice in choices:
        for code in choice.codes if legs > 1 else ("",):
            groups[choice.total, code].append(choice)
    by_leg = (
        [[choice for choice in groups[key] if choice.leg == n + 1] for n in range(legs)]
        for key in sorted(groups, key=lambda key: key[0].amount)
    )
    return [group for group in by_leg if all(group)]


def _covering(group: list[list[Choice]]) -> Iterator[tuple[Choice, ...]]:
    """The fewest combinations that have every choice in them."""
    for position in range(max(map(len, group))):
        yield tuple(choices[position % len(choices)] for choices in group)


def _offer(selection: Selection, legs: Sequence[Choice], expires_at: datetime) -> FlightOffer:
    validating = (
        carrier.validating_airline for leg in legs for carrier in leg.terms.validating_airline
    )
    airline = next(validating, legs[0].slice.first.carrier)
    offer = FlightOffer(
        supplier=NAME,
        id=":".join([selection.catalog, *(part for ids in selection.products for part in ids)]),
        price=legs[0].total,
        expires_at=expires_at,
        payload=selection.model_dump(mode="json"),
        airline=airline,
        airline_name=airline_name(airline),
        slices=tuple(leg.slice for leg in legs),
        holdable=True,
        refundable=False,
        checked_bags=fare_terms.least(leg.terms.bags("FirstCheckedBag") for leg in legs),
        carry_on_bags=fare_terms.least(leg.terms.bags("CarryOn") for leg in legs),
        seat_choice=fare_terms.worst_seat_choice(leg.seat_choice for leg in legs),
    )
    return terms.apply(offer, [leg.terms.penalties for leg in legs], selection.adults)


class Booked(Part):
    product: tuple[dict[str, Any], ...] = ()


def read_booked(offers: Any) -> Iterator[Slice]:
    """A reservation's flights. A hotel or a car that someone added is a product too."""
    references = References({})
    for offer in map(Booked.model_validate, offers):
        legs = (leg for leg in offer.product if leg.get("FlightSegment"))
        yield from (references.slice(Product.model_validate(leg)) for leg in legs)


class PricedOffer(Part):
    product: tuple[Product, ...] = Field(min_length=1)
    price: Price
    terms_and_conditions_full: tuple[terms.Terms, ...] = ()


def read_price(body: dict[str, Any], offer: FlightOffer) -> FlightOffer:
    """The repriced offer, with the search's brand and conditions unless the reply has others."""
    priced, references = PricedOffer.model_validate(body["OfferID"][0]), References(body)
    slices = []
    for leg, searched in zip(map(references.slice, priced.product), offer.slices, strict=True):
        same = (leg.fare_family or "").casefold() in ("", (searched.fare_family or "").casefold())
        slices.append(leg.replace(fare_family=searched.fare_family) if same else leg)
    offer = offer.replace(price=priced.price.total, slices=tuple(slices))
    if penalties := [
        penalty for rules in priced.terms_and_conditions_full for penalty in rules.penalties
    ]:
        return terms.apply(offer, [penalties], Selection.model_validate(offer.payload).adults)
    return offer
