"""Seats and checked bags, which Duffel calls services."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from pydantic import Field

from travelagent.domain.extras import (
    Coverage,
    Extra,
    ExtraKind,
    ExtrasOnSale,
    SeatMap,
    SeatPosition,
    SeatRow,
)
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, Segment
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.duffel import wire
from travelagent.suppliers.duffel.requests import data, fetch_offer
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import path_segment
from travelagent.suppliers.outcomes import NotSent, Recovery
from travelagent.suppliers.reading import Wire

MAX_BAGS = 5
"""Of one service, however many the airline would sell."""
NOT_AVAILABLE = "ancillary_service_not_available"


class Service(Wire):
    id: str
    total_amount: Decimal = Field(ge=0)
    total_currency: str

    @property
    def price(self) -> Money:
        return Money.of(self.total_amount, self.total_currency)


class BagDetails(Wire):
    type: str = ""
    maximum_weight_kg: Decimal | None = None


class OfferService(Service):
    type: str = ""
    maximum_quantity: int = 1
    passenger_ids: tuple[str, ...] = ()
    segment_ids: tuple[str, ...] = ()
    metadata: BagDetails = Field(default_factory=BagDetails)


class SeatService(Service):
    passenger_id: str


class Element(Wire):
    type: str
    designator: str = ""
    disclosures: tuple[str, ...] = ()
    available_services: tuple[SeatService, ...] = ()


class Section(Wire):
    elements: tuple[Element, ...] = ()


class Row(Wire):
    sections: tuple[Section, ...] = ()

    def read(self) -> SeatRow:
        elements = [section.elements for section in self.sections]
        return SeatRow(
            sections=tuple(tuple(element.designator for element in part) for part in elements),
            has_exit=any(element.type == "exit_row" for part in elements for element in part),
        )

    def seats(self) -> Iterator[tuple[Element, SeatPosition]]:
        """Aisles lie between sections, and windows beyond the outer ones."""
        last_section = len(self.sections) - 1
        for number, section in enumerate(self.sections):
            last = len(section.elements) - 1
            for place, element in enumerate(section.elements):
                position = SeatPosition.AISLE if place in (0, last) else SeatPosition.MIDDLE
                if (number, place) in ((0, 0), (last_section, last)):
                    position = SeatPosition.WINDOW
                if element.type == "seat" and element.designator:
                    yield element, position


class Cabin(Wire):
    rows: tuple[Row, ...] = ()


class Map(Wire):
    segment_id: str
    cabins: tuple[Cabin, ...] = ()

    @property
    def rows(self) -> list[Row]:
        return [row for cabin in self.cabins for row in cabin.rows]


class Sale:
    """An offer as it is now, with what can be added for its one passenger, in its currency."""

    def __init__(self, call: Call, offer_id: str) -> None:
        url, params = f"/air/offers/{path_segment(offer_id)}", {"return_available_services": "true"}
        self._call, self._payload = call, fetch_offer(call, "GET", url, params=params)
        self._offer = wire.read_offer(self._payload)
        self._passenger = self._payload["passengers"][0]["id"]
        self._segments: dict[str, tuple[int, Segment]] = {
            listed["id"]: (position, segment)
            for position, journey in enumerate(self._offer.slices)
            for listed, segment in zip(
                self._payload["slices"][position]["segments"], journey.segments, strict=True
            )
        }

    def bags(self) -> Iterator[Extra]:
        for listed in self._payload.get("available_services") or ():
            service = OfferService.model_validate(listed) if listed["type"] == "baggage" else None
            if service is None or service.metadata.type != "checked":
                continue
            weight, covers = service.metadata.maximum_weight_kg, self._cover(service.segment_ids)
            if covers and self._is_for_sale(service, service.passenger_ids):
                for number in range(min(service.maximum_quantity, MAX_BAGS)):
                    yield Extra(
                        kind=ExtraKind.BAG,
                        service=service.id,
                        price=service.price,
                        covers=covers,
                        weight_kg=int(weight) if weight else None,
                        number=number + 1,
                    )

    def seating(self) -> ExtrasOnSale:
        seats: list[Extra] = []
        seat_maps = []
        for listed in self._maps():
            if covers := self._cover([listed.segment_id]):
                rows = (row.read() for row in listed.rows)
                drawn = (row for row in rows if row.has_exit or any(map(any, row.sections)))
                seat_maps.append(SeatMap(covers=covers, rows=tuple(drawn)))
                seats += self._seats(listed, covers)
        return ExtrasOnSale(extras=tuple(seats), seat_maps=tuple(seat_maps))

    def _seats(self, listed: Map, covers: Coverage) -> Iterator[Extra]:
        for element, position in (seat for row in listed.rows for seat in row.seats()):
            for service in element.available_services:
                if self._is_for_sale(service, [service.passenger_id]):
                    yield Extra(
                        kind=ExtraKind.SEAT,
                        service=service.id,
                        price=service.price,
                        covers=covers,
                        seat=element.designator,
                        position=position,
                        disclosures=element.disclosures,
                    )
                    break

    def _maps(self) -> list[Map]:
        try:
            reply = self._call.read("GET", "/air/seat_maps", params={"offer_id": self._offer.id})
        except CallError as error:
            if error.failure.recovery is Recovery.PERSON:  # Not every airline has seat maps.
                return []
            raise
        return [Map.model_validate(listed) for listed in data(reply)]

    def _is_for_sale(self, service: Service, passenger_ids: Sequence[str]) -> bool:
        same_currency = service.total_currency == self._offer.price.currency
        return same_currency and self._passenger in passenger_ids

    def _cover(self, segment_ids: Sequence[str]) -> Coverage | None:
        """None unless all of those segments are the offer's."""
        covered = [found for known, found in self._segments.items() if known in segment_ids]
        if not covered or len(covered) < len(set(segment_ids)):
            return None
        journeys = {position: [*flights] for position, flights in groupby(covered, _position)}
        ends = (flights[-1][1].destination for flights in journeys.values())
        return Coverage(
            journeys=tuple(journeys),
            flights=tuple(segment.flight for _, segment in covered),
            airports=(covered[0][1].origin, *ends),
        )


def _position(flight: tuple[int, Segment]) -> int:
    return flight[0]


def on_sale(call: Call, offer: FlightOffer) -> ExtrasOnSale:
    sale = Sale(call, offer.id)
    seating = sale.seating()
    return seating.replace(extras=(*sale.bags(), *seating.extras))


def price(call: Call, offer: FlightOffer) -> FlightOffer:
    """The offer with those of its extras that are still for sale, at their present prices."""
    sale = Sale(call, offer.id)
    has_seat = any(extra.kind is ExtraKind.SEAT for extra in offer.extras)
    listed = (*sale.bags(), *(sale.seating().extras if has_seat else ()))
    for_sale = {extra.identity: extra for extra in reversed(listed)}
    extras = tuple(for_sale[old.identity] for old in offer.extras if old.identity in for_sale)
    request = {
        "intended_payment_methods": [{"type": "balance"}],
        "intended_services": quantities(extras),
    }
    url = f"/air/offers/{path_segment(offer.id)}/actions/price"
    try:
        payload = fetch_offer(call, "POST", url, json={"data": request})
    except CallError as error:
        if error.failure.code == NOT_AVAILABLE:  # It went just now. The next read shows which.
            raise CallError(NotSent(NOT_AVAILABLE, detail=error.failure.detail)) from None
        raise
    # The total that this action returns includes the services.
    return wire.read_offer(payload).replace(extras=extras)


def quantities(extras: Sequence[Extra]) -> list[dict[str, Any]]:
    counts = Counter(extra.service for extra in extras)
    return [{"id": service, "quantity": quantity} for service, quantity in counts.items()]
