"""Amadeus's offers and orders."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import count
from urllib.parse import quote

from travelagent.domain.airports import all_airports
from travelagent.domain.money import Money
from travelagent.sandbox import chance
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.flights.orders import change_fee, refund_penalty
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.flights.timetable import Flight
from travelagent.sandbox.wire import Json

BASE_SHARE = Decimal("0.85")
BOOKING_STATUSES = {
    **dict.fromkeys(("HK", "KK", "KL", "RR", "TK"), "CONFIRMED"),
    **dict.fromkeys(("SS", "HS", "NN", "PN", "HN", "TN"), "PENDING"),
    **dict.fromkeys(("HL", "LL", "US", "UU", "TL"), "WAITLISTED"),
    **dict.fromkeys(("HX", "UN"), "CANCELLED"),
}
"""Any other code is DENIED."""


@dataclass(frozen=True, slots=True)
class View:
    """The optional parts of an offer to show. Only a search gives brand names and rules."""

    priced: bool = False
    brands: bool = True
    rules: bool = False


def offer(offer_id: str, fare: Fare, price: Money, view: View) -> Json:
    ids = map(str, count(1))
    details = [_fare_details(str(n + 1), fare, view) for n in range(len(fare.flights))]
    shown: Json = {
        "type": "flight-offer",
        "id": offer_id,
        "source": "GDS",
        "instantTicketingRequired": False,
        "nonHomogeneous": False,
        "lastTicketingDate": str(fare.flights[0].local_date),
        "itineraries": [
            {"segments": [_segment(next(ids), flight) for flight in journey]}
            for journey in fare.journeys
        ],
        "price": {**_price(price), "grandTotal": str(price.amount)},
        "pricingOptions": {"fareType": ["PUBLISHED"]},
        "validatingAirlineCodes": [fare.airline],
        "travelerPricings": [
            {
                "travelerId": str(seat + 1),
                "fareOption": "STANDARD",
                "travelerType": "ADULT",
                "price": _price(price / fare.seats),
                "fareDetailsBySegment": details,
            }
            for seat in range(fare.seats)
        ],
    }
    if view.priced:
        return shown | {"paymentCardRequired": False}
    rules = {"fareRules": _rules(fare, price)} if view.rules else {}
    return shown | {"oneWay": False, "numberOfBookableSeats": 9, **rules}


def requirements(fare: Fare) -> Json:
    """Crossing a border takes a document."""
    airports = {code for flight in fare.flights for code in (flight.origin, flight.destination)}
    if len({all_airports()[code].country for code in airports}) == 1:
        return {}
    each_seat = [{"travelerId": str(n + 1), "documentRequired": True} for n in range(fare.seats)]
    return {"bookingRequirements": {"travelerRequirements": each_seat}}


def order(pnr: Pnr, now: datetime | None = None) -> Json:
    """Segment statuses appear only in a retrieved order, for which `now` is given."""
    shown = offer("1", pnr.fare, pnr.price, View(priced=True))
    segments = [segment for itinerary in shown["itineraries"] for segment in itinerary["segments"]]
    for position, code in enumerate(pnr.segment_statuses(now) if now else ()):
        segment = segments[position]
        segment |= _segment(segment["id"], pnr.fare.flights[position], pnr.delay(position))
        segment |= {"bookingStatus": BOOKING_STATUSES.get(code, "DENIED"), "segmentType": "ACTIVE"}
    created = pnr.created_at.astimezone(AGENCY_ZONE)
    airline_locator = chance.token(6, pnr.id).upper()
    record = {"creationDate": f"{created:%Y-%m-%dT%H:%M}:00.000", "flightOfferId": "1"}
    tickets = [
        {
            "documentType": "ETICKET",
            "documentNumber": f"{number[:3]}-{number[3:]}",
            "documentStatus": "ISSUED",
            "travelerId": str(seat),
            "segmentIds": [segment["id"] for segment in segments],
        }
        for seat, number in enumerate(pnr.tickets, 1)
    ]
    return {
        "type": "flight-order",
        "id": quote(order_id(pnr), safe=""),
        "associatedRecords": [
            {"reference": airline_locator, "originSystemCode": pnr.fare.airline, **record},
            {"reference": pnr.id, "originSystemCode": "GDS", **record},
        ],
        "flightOffers": [shown],
        **pnr.details,
        **({"tickets": tickets} if tickets else {}),
    }


def order_id(pnr: Pnr) -> str:
    return b64encode(f"{pnr.id}|{pnr.created_at.date()}".encode()).decode()


def locator_in(identifier: str) -> str:
    try:
        return b64decode(identifier, validate=True).decode("ascii").partition("|")[0]
    except ValueError:
        return ""


def _segment(segment_id: str, flight: Flight, delay: timedelta = timedelta()) -> Json:
    stop = flight.stop
    stops = [{"iataCode": stop.airport, "duration": _duration(stop.duration)}] if stop else []
    return {
        "id": segment_id,
        "departure": _endpoint(flight.origin, flight.departs_at + delay),
        "arrival": _endpoint(flight.destination, flight.arrives_at + delay),
        "carrierCode": flight.airline,
        "number": str(flight.number),
        "operating": {"carrierCode": flight.operating_airline},
        "duration": _duration(flight.arrives_at - flight.departs_at),
        "numberOfStops": len(stops),
        **({"stops": stops} if stops else {}),
    }


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(span // timedelta(minutes=1), 60)
    return f"PT{hours}H{minutes}M"


def _endpoint(airport: str, at: datetime) -> Json:
    local = at.astimezone(all_airports()[airport].zone)
    return {"iataCode": airport, "at": local.replace(tzinfo=None).isoformat()}


def _price(price: Money) -> Json:
    base = price * BASE_SHARE
    return {"currency": price.currency, "total": str(price.amount), "base": str(base.amount)}


def _fare_details(segment_id: str, fare: Fare, view: View) -> Json:
    family = fare.family
    details: Json = {
        "segmentId": segment_id,
        "cabin": family.cabin.name,
        "fareBasis": f"{family.booking_class}{fare.airline}PUB",
        "class": family.booking_class,
        "includedCheckedBags": {"quantity": family.checked_bags},
    }
    if family.brand and view.brands:
        details["brandedFare"] = "".join(word[:4] for word in family.brand.upper().split())
        if not view.priced:
            details["brandedFareLabel"] = family.brand.upper()
    return details


def _rules(fare: Fare, price: Money) -> Json:
    penalty = refund_penalty(fare, price / fare.seats)
    forbidden: Json = {"notApplicable": True}
    refund = forbidden if penalty is None else {"maxPenaltyAmount": str(penalty.amount)}
    fee = change_fee(fare) / fare.seats
    exchange = {"maxPenaltyAmount": str(fee.amount)} if fare.family.changeable else forbidden
    return {"rules": [{"category": "EXCHANGE", **exchange}, {"category": "REFUND", **refund}]}
