"""An offer that a client sends back. It has no key, so Amadeus identifies it by its content."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from travelagent.domain.money import Money
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.flights.gds import FlightKey
from travelagent.sandbox.formats.amadeus import payloads
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Json


@dataclass(frozen=True, slots=True)
class ReturnedOffer:
    sent: Json
    id: str
    flights: list[FlightKey]
    booking_class: str
    seats: int
    price: Money
    view: payloads.View

    @classmethod
    def read(cls, sent: Json) -> Self:
        try:
            segments = [
                segment for itinerary in sent["itineraries"] for segment in itinerary["segments"]
            ]
            fare = sent["travelerPricings"][0]["fareDetailsBySegment"][0]
            return cls(
                sent=sent,
                id=str(sent["id"]),
                flights=[_key(segments[0]), *map(_key, segments[1:])],
                booking_class=fare["class"],
                seats=len(sent["travelerPricings"]),
                price=Money.of(sent["price"]["grandTotal"], sent["price"]["currency"]),
                view=payloads.View(
                    priced="paymentCardRequired" in sent,
                    brands="brandedFare" in fare,
                    rules="fareRules" in sent,
                ),
            )
        except (LookupError, TypeError, ValueError, ArithmeticError):
            raise _altered() from None

    def require_unchanged(self, fare: Fare) -> None:
        """Refuse an offer that the client altered. Does not check that the price is current."""
        if self.sent != payloads.offer(self.id, fare, self.price, self.view):
            raise _altered()


def _key(segment: Json) -> FlightKey:
    departure = segment["departure"]
    day = date.fromisoformat(departure["at"][:10])
    return segment["carrierCode"], int(segment["number"]), departure["iataCode"], day


def _altered() -> RefusedError:
    message = "The offer is not as Amadeus gave it."
    return RefusedError(Reason.UNKNOWN_OFFER, message, field="data/flightOffers/0")
