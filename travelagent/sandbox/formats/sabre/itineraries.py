"""Offers as a grouped itinerary response: tables of flights, legs and fares, and references."""

from collections.abc import Hashable, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.sandbox.flights.fares import Family, Fare
from travelagent.sandbox.flights.orders import Offer, change_fee, refund_penalty
from travelagent.sandbox.flights.timetable import Flight, Journey
from travelagent.sandbox.formats.sabre.shopping import Travelers
from travelagent.sandbox.geography import local_time
from travelagent.sandbox.prices import tax_in_fare
from travelagent.sandbox.wire import Json

CABIN_CODES = {
    Cabin.ECONOMY: "Y",
    Cabin.PREMIUM_ECONOMY: "S",
    Cabin.BUSINESS: "C",
    Cabin.FIRST: "F",
}
SERVED = {"severity": "Info", "type": "SERVER", "code": "SANDBOX", "text": "0"}


def brand_code(family: Family) -> str | None:
    return family.brand.upper().replace(" ", "")[:10] if family.brand else None


def no_result(reason: str) -> Json:
    """Sabre reports no result as an error inside a 200, with the cause in an Info message."""
    unbuilt = "No complete journey can be built in IF2/ADVJR1."
    messages = [
        SERVED,
        {"severity": "Info", "type": "SCHEDULES", "code": "MSG", "text": reason},
        {"severity": "Error", "type": "IF2", "code": "PROCESS", "text": unbuilt},
        {"severity": "Error", "type": "ERR", "code": "ERR", "text": "Error during Processing"},
    ]
    return _response(messages, 0)


def grouped(offers: Sequence[Offer], travelers: Travelers, most: int) -> Json:
    """Brands, further fares and penalties are shown only to a request that asks for them."""
    tables = _Tables(travelers)
    fares: dict[tuple[Journey, ...], list[Offer]] = {}
    for offer in sorted(offers, key=lambda offer: offer.price.amount):
        fares.setdefault(offer.fare.journeys, []).append(offer)
    fares = dict(islice(fares.items(), most))
    shown = None if travelers.brands.multiple_branded_fares else 1
    groups: dict[tuple[tuple[str, str, str], ...], list[Json]] = {}
    for number, (journeys, priced) in enumerate(fares.items(), 1):
        legs = tuple(
            (str(way[0].local_date), way[0].origin, way[-1].destination) for way in journeys
        )
        groups.setdefault(legs, []).append(
            {
                "id": number,
                "pricingSource": "ADVJR1",
                "legs": [tables.leg(journey) for journey in journeys],
                "pricingInformation": [tables.pricing(offer) for offer in priced[:shown]],
            }
        )
    names = ("departureDate", "departureLocation", "arrivalLocation")
    return _response(
        [SERVED],
        len(fares),
        **{name: list(rows.values()) for name, rows in tables.rows.items()},
        itineraryGroups=[
            {
                "groupDescription": {
                    "legDescriptions": [dict(zip(names, leg, strict=True)) for leg in legs]
                },
                "itineraries": itineraries,
            }
            for legs, itineraries in groups.items()
        ],
    )


class _Tables:
    def __init__(self, travelers: Travelers) -> None:
        self._party = travelers.party
        brands = travelers.brands
        self._branded = brands.single_branded_fare or brands.multiple_branded_fares
        self.rows: dict[str, dict[Hashable, Json]] = {}

    def leg(self, journey: Journey) -> Json:
        schedules = []
        for flight in journey:
            later = (flight.local_date - journey[0].local_date).days
            reference = self._refer("scheduleDescs", flight, _schedule(flight))
            schedules.append(reference | ({"departureDateAdjustment": later} if later else {}))
        elapsed = _minutes(journey[0], journey[-1])
        return self._refer("legDescs", journey, {"elapsedTime": elapsed, "schedules": schedules})

    def pricing(self, offer: Offer) -> Json:
        fare, share = offer.fare, offer.price / offer.fare.seats
        party = {
            "passengerType": "ADT",
            "passengerNumber": fare.seats,
            "nonRefundable": fare.family.refund_penalty is None,
            "fareComponents": [self._component(journey, fare.family) for journey in fare.journeys],
            "baggageInformation": [self._baggage(fare)],
            "passengerTotalFare": {"totalFare": float(share.amount), **_tax(share)},
        }
        if self._party.extensions:
            party["penaltiesInfo"] = _penalties(fare, share)
        return {
            "pricingSubsource": "MIP",
            "distributionModel": "ATPCO",
            "fare": {
                "validatingCarrierCode": fare.airline,
                "eTicketable": True,
                "passengerInfoList": [{"passengerInfo": party}],
                "totalFare": {"totalPrice": float(offer.price.amount), **_tax(offer.price)},
            },
        }

    def _baggage(self, fare: Fare) -> Json:
        bags = fare.family.checked_bags
        return {
            "provisionType": "A",
            "airlineCode": fare.airline,
            "segments": [{"id": position} for position in range(len(fare.flights))],
            "allowance": self._refer("baggageAllowanceDescs", bags, {"pieceCount": bags}),
        }

    def _component(self, journey: Journey, family: Family) -> Json:
        airline, cabin = journey[0].airline, CABIN_CODES[family.cabin]
        row: Json = {
            "governingCarrier": airline,
            "fareBasisCode": f"{family.booking_class}SANDBOX",
            "cabinCode": cabin,
        }
        if self._branded and family.brand:
            row["brand"] = {"code": brand_code(family), "brandName": family.brand.upper()}
        seat = {"bookingCode": family.booking_class, "cabinCode": cabin, "seatsAvailable": 9}
        return {
            **self._refer("fareComponentDescs", (airline, family), row),
            "beginAirport": journey[0].origin,
            "endAirport": journey[-1].destination,
            "segments": [{"segment": seat}] * len(journey),
        }

    def _refer(self, table: str, key: Hashable, row: Json) -> Json:
        rows = self.rows.setdefault(table, {})
        return {"ref": rows.setdefault(key, {"id": len(rows) + 1, **row})["id"]}


def _response(messages: list[dict[str, str]], count: int, **parts: Any) -> Json:
    response = {"version": "5", "messages": messages, "statistics": {"itineraryCount": count}}
    return {"groupedItineraryResponse": response | parts}


def _schedule(flight: Flight) -> Json:
    """Times of day only: the dates have to be worked out from the leg's."""
    leaves = local_time(flight.departs_at, flight.origin)
    lands = local_time(flight.arrives_at, flight.destination)
    arrival: Json = {"airport": flight.destination, "time": lands.isoformat()[11:]}
    if days := (lands.date() - leaves.date()).days:
        arrival["dateAdjustment"] = days
    stops: Json = {"stopCount": 0}
    if stop := flight.stop:
        hidden = {
            "airport": stop.airport,
            "elapsedLayoverTime": stop.duration // timedelta(minutes=1),
        }
        stops = {"stopCount": 1, "hiddenStops": [hidden]}
    return {
        **stops,
        "elapsedTime": _minutes(flight, flight),
        "departure": {"airport": flight.origin, "time": leaves.isoformat()[11:]},
        "arrival": arrival,
        "carrier": {
            "marketing": flight.airline,
            "marketingFlightNumber": flight.number,
            "operating": flight.operating_airline,
            "operatingFlightNumber": flight.operating_number,
        },
    }


def _penalties(fare: Fare, price: Money) -> Json:
    family, kept = fare.family, refund_penalty(fare, price)
    change: Json = {"type": "Exchange", "applicability": "Before", "changeable": family.changeable}
    refund: Json = {"type": "Refund", "applicability": "Before", "refundable": kept is not None}
    if family.changeable:
        fee = change_fee(fare) / fare.seats
        change |= {"amount": float(fee.amount), "currency": fee.currency}
    if kept is not None:
        refund |= {"amount": float(kept.amount), "currency": price.currency}
    after = {"type": "Refund", "applicability": "After", "refundable": False}
    return {"penalties": [change, refund, after]}


def _tax(price: Money) -> Json:
    tax = tax_in_fare(price)
    return {"totalTaxAmount": float(tax.amount), "currency": price.currency}


def _minutes(first: Flight, last: Flight) -> int:
    return int((last.arrives_at - first.departs_at).total_seconds() // 60)
