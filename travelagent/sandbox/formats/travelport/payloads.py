"""Flights, prices and reservations in Travelport's shapes."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, SeatChoice
from travelagent.sandbox import chance
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.flights.orders import Offer, change_fee
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.flights.timetable import Flight
from travelagent.sandbox.geography import local_time
from travelagent.sandbox.wire import Json

OFFER_ID = "offer_1"
CABINS = {
    Cabin.ECONOMY: "Economy",
    Cabin.PREMIUM_ECONOMY: "PremiumEconomy",
    Cabin.BUSINESS: "Business",
    Cabin.FIRST: "First",
}
INCLUSIONS = {
    SeatChoice.FREE: "Included",
    SeatChoice.PAID: "Chargeable",
    SeatChoice.NOT_OFFERED: "Not Offered",
}
STATUSES = {
    **dict.fromkeys(("HK", "KK", "KL", "RR"), "Confirmed"),
    **dict.fromkeys(("HL", "LL", "US", "UU"), "Waitlisted"),
    **dict.fromkeys(("UC", "NO"), "Rejected"),
    **dict.fromkeys(("HX", "UN"), "Cancelled"),
    "TK": "Modified",
}
TICKET_STATES = {
    "issued": ("DocumentTicket", "OpenForUse"),
    "voided": ("DocumentTicketVoid", "Void"),
    "refunded": ("DocumentTicketRefund", "Refund"),
}


def identifier(value: str) -> Json:
    return {"authority": "Travelport", "value": value}


def product_id(position: int, leg: int, legs: int) -> str:
    return f"p{position * legs + leg}"


def catalog(catalog_id: str | None, offers: Sequence[Offer]) -> Json:
    """Legs are listed separately, each with the journey's price and a code that links them."""
    legs = offers[0].search.query.legs
    flights: dict[Flight, str] = {}
    options: list[dict[tuple[str, ...], list[Json]]] = [{} for _ in legs]
    products, brands, conditions = [], [], []
    for position, offer in enumerate(offers):
        fare = offer.fare
        brand = {"Brand": {"@type": "BrandID", "BrandRef": f"b{position}"}} if _brand(fare) else {}
        brands += [_brand(fare) | {"id": f"b{position}"}] if brand else []
        conditions.append(_terms(fare, "TermsAndConditionsAir") | {"id": f"T{position}"})
        for leg, journey in enumerate(fare.journeys):
            refs = tuple(flights.setdefault(flight, f"s{len(flights) + 1}") for flight in journey)
            listed = [{"@type": "FlightID", "FlightRef": ref} for ref in refs]
            products.append(_product(product_id(position, leg, len(legs)), fare, listed, brand))
            options[leg].setdefault(refs, []).append(
                {
                    "@type": "ProductBrandOffering",
                    **brand,
                    "Product": [{"@type": "ProductID", "productRef": products[-1]["id"]}],
                    "TermsAndConditions": {
                        "@type": "TermsAndConditionsID",
                        "termsAndConditionsRef": f"T{position}",
                    },
                    "CombinabilityCode": [f"j{position + 1}"],
                    "BestCombinablePrice": price(offer.price, "BestCombinablePriceDetail"),
                    "ContentSource": "GDS",
                }
            )
    offerings = [
        {
            "@type": "CatalogProductOffering",
            "sequence": number,
            "id": f"o{number}",
            "Departure": leg.origin,
            "Arrival": leg.destination,
            "ProductBrandOptions": [
                {"@type": "ProductBrandOptions", "flightRefs": refs, "ProductBrandOffering": fares}
                for refs, fares in options[number - 1].items()
            ],
        }
        for number, leg in enumerate(legs, 1)
    ]
    lists = {
        "Flight": [_flight(flight, ref) for flight, ref in flights.items()],
        "Product": products,
        "TermsAndConditions": conditions,
        "Brand": brands,
    }
    return {
        "CatalogProductOfferings": {
            "@type": "CatalogProductOfferings",
            **({"Identifier": {"value": catalog_id}} if catalog_id else {}),
            "CatalogProductOffering": offerings,
        },
        "ReferenceList": [
            {"@type": f"ReferenceList{kind}", kind: items} for kind, items in lists.items()
        ],
    }


def offer(fare: Fare, total: Money, key: str, delays: Sequence[timedelta] = ()) -> Json:
    brand = {"Brand": _brand(fare)} if _brand(fare) else {}
    flights = iter(
        _flight(flight, _flight_id(position), delays[position] if delays else timedelta())
        for position, flight in enumerate(fare.flights)
    )
    return {
        "@type": "Offer",
        "id": OFFER_ID,
        "Identifier": identifier(key),
        "ContentSource": "GDS",
        "Product": [
            _product(f"product_{number}", fare, [next(flights) for _ in journey], brand)
            for number, journey in enumerate(fare.journeys, 1)
        ],
        "Price": price(total),
        "TermsAndConditionsFull": [_terms(fare, "TermsAndConditionsFullAir")],
    }


def price(total: Money, kind: str = "PriceDetail") -> Json:
    taxes = total / 8
    return {
        "@type": kind,
        "CurrencyCode": {"value": total.currency},
        "Base": float((total - taxes).amount),
        "TotalTaxes": float(taxes.amount),
        "TotalPrice": float(total.amount),
    }


def stopped(reservation: Json, old: Money, new: Money) -> Json:
    """The reply to a two-step commit that stopped at a price change, and changed nothing."""
    changed = {
        "@type": "OfferModify",
        "priceUpdatedInd": True,
        "Price": price(new),
        "ModifyPrice": price(new - old, "ModifyPrice"),
    }
    return {
        "Result": {"@type": "Result", "status": "Not Processed", **price_warning(old, new)},
        "Reservation": reservation | {"Offer": [old | changed for old in reservation["Offer"]]},
    }


def price_warning(old: Money, new: Money) -> Json:
    message = f"The total rose from {old.amount} to {new.amount} {new.currency}."
    return {"Warning": [{"@type": "Warning", "Message": message}]}


def travelers(added: Sequence[Json]) -> list[Json]:
    return [person | {"id": f"travelerRefId_{number}"} for number, person in enumerate(added, 1)]


def reservation(pnr: Pnr, now: datetime, offer_key: str = "") -> Json:
    """The offer's identifier is new in each workbench. A PNR without flights shows no price."""
    statuses = pnr.segment_statuses(now)
    created_on = pnr.created_at.astimezone(AGENCY_ZONE).date()
    own = _confirmation({"source": "1G", "creationDate": created_on, "value": pnr.id})
    airline_locator = chance.token(6, pnr.id, alphabet="ABCDEFGHJKLMNPQRSTUVWXYZ")
    airlines = _confirmation({"source": pnr.fare.airline, "value": airline_locator})
    body: Json = {
        "@type": "Reservation",
        "Traveler": travelers(pnr.details["travelers"]),
        # Travelport's own locator is not always the first.
        "Receipt": [airlines, own, *_ticket_receipts(pnr)],
    }
    if comments := pnr.details["comments"]:
        notepad = {"@type": "ReservationComment", "commentSource": "Agency", "Comment": comments}
        body["ReservationComment"] = [notepad]
    if contacts := pnr.details["contacts"]:
        body["PrimaryContact"] = contacts
    if agency := pnr.details["agency"]:
        body["TravelAgency"] = agency
    if not statuses:
        return body
    delays = [pnr.delay(position) for position in range(len(statuses))]
    body["Offer"] = [offer(pnr.fare, pnr.price, offer_key or pnr.id, delays)]
    own["Confirmation"]["OfferStatus"] = {
        "@type": "OfferStatusAir",
        "StatusAir": [
            {
                "flightRefs": [
                    _flight_id(at) for at, status in enumerate(statuses) if status == code
                ],
                "code": code,
                "value": STATUSES.get(code, "Pending"),
            }
            for code in sorted(set(statuses))
        ],
    }
    if not pnr.tickets:
        # The agency's own clock, in spite of the Z.
        last = pnr.fare.departs_at.astimezone(AGENCY_ZONE)
        terms = body["Offer"][0]["TermsAndConditionsFull"][0]
        terms["PaymentTimeLimit"] = f"{last:%Y-%m-%dT%H:%M:%S}Z"
        if pnr.time_limit:
            body["notificationDate"] = pnr.time_limit.astimezone(AGENCY_ZONE).date()
    return body


def tickets(pnr: Pnr) -> list[Json]:
    if not (pnr.ticket_status and pnr.issued_at):
        return []
    coupons = [
        {
            "@type": "TicketSegment",
            "sequence": number,
            "Status": TICKET_STATES[pnr.ticket_status][1],
            "Carrier": flight.airline,
            "Number": str(flight.number),
        }
        for number, flight in enumerate(pnr.fare.flights, 1)
    ]
    return [
        {
            "@type": "TicketSummary",
            "Identifier": {"value": number},
            "PersonName": traveler["PersonName"],
            "ReservationLocator": {"supplierCode": "1G", "value": pnr.id},
            "TicketSegment": coupons,
            "AgencyInfo": {"ticketedDate": pnr.issued_at.astimezone(AGENCY_ZONE).date()},
        }
        for number, traveler in zip(pnr.tickets, pnr.details["travelers"], strict=True)
    ]


def _ticket_receipts(pnr: Pnr) -> list[Json]:
    if not pnr.ticket_status:
        return []
    share = pnr.price / pnr.travelers
    shares = [*[share] * (pnr.travelers - 1), pnr.price - share * (pnr.travelers - 1)]
    documents = (
        {
            "@type": TICKET_STATES[pnr.ticket_status][0],
            "Number": ticket,
            "TravelerIdentifierRef": {"id": f"travelerRefId_{number}"},
            "Amount": {"@type": "Amount", "Total": float(shares[number - 1].amount)},
        }
        for number, ticket in enumerate(pnr.tickets, 1)
    )
    return [{"@type": "ReceiptPayment", "Document": [document]} for document in documents]


def _confirmation(locator: Json) -> Json:
    confirmation = {"@type": "ConfirmationHold", "Locator": locator}
    return {"@type": "ReceiptConfirmation", "Confirmation": confirmation}


def _brand(fare: Fare) -> Json:
    if not fare.family.brand:
        return {}
    seat = {"classification": "SeatAssignment", "inclusion": INCLUSIONS[fare.family.seat_choice]}
    attributes = [{"@type": "BrandAttribute", **seat}]
    return {"@type": "Brand", "name": fare.family.brand, "BrandAttribute": attributes}


def _product(key: str, fare: Fare, flights: Sequence[Json], brand: Json) -> Json:
    sequence = range(1, len(flights) + 1)
    seats = {
        "segmentSequence": list(sequence),
        "classOfService": fare.family.booking_class,
        "cabin": CABINS[fare.family.cabin],
        **brand,
    }
    return {
        "@type": "ProductAir",
        "id": key,
        "FlightSegment": [
            {"@type": "FlightSegment", "sequence": n, "Flight": flights[n - 1]} for n in sequence
        ],
        "PassengerFlight": [
            {"passengerQuantity": fare.seats, "passengerTypeCode": "ADT", "FlightProduct": [seats]}
        ],
    }


def _flight_id(position: int) -> str:
    return f"Flight_{position + 1:02d}"


def _flight(flight: Flight, key: str, delay: timedelta = timedelta()) -> Json:
    shown: Json = {
        "@type": "FlightDetail",
        "id": key,
        "carrier": flight.airline,
        "number": str(flight.number),
        "duration": _duration(flight.arrives_at - flight.departs_at),
        "Departure": _stop(flight.origin, flight.departs_at + delay),
        "Arrival": _stop(flight.destination, flight.arrives_at + delay),
    }
    if flight.operator:
        shown["operatingCarrier"] = flight.operator
    if stop := flight.stop:
        shown["IntermediateStop"] = [{"value": stop.airport, "duration": _duration(stop.duration)}]
    return shown


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(span // timedelta(minutes=1), 60)
    return f"PT{hours}H{minutes}M"


def _stop(airport: str, moment: datetime) -> Json:
    local = local_time(moment, airport)
    return {"location": airport, "date": local.date(), "time": local.time()}


def _terms(fare: Fare, kind: str) -> Json:
    """A fare with no refund can still be cancelled, at a penalty of all of it."""
    share = fare.family.refund_penalty
    fee = change_fee(fare) / fare.seats
    bags = [{"@type": "BaggageItem", "quantity": fare.family.checked_bags}]
    refusal = {"@type": "ChangeNotPermitted", "NotPermittedInd": "true"}
    penalties = {
        "Change": [_permitted("Change", 0, fee) if fare.family.changeable else refusal],
        "Cancel": [_permitted("Cancel", 100 if share is None else round(share * 100))],
        "PassengerTypeCodes": ["ADT"],
    }
    return {
        "@type": kind,
        "ValidatingAirline": [{"@type": "ValidatingAirline", "ValidatingAirline": fare.airline}],
        "Penalties": [penalties],
        "BaggageAllowance": [{"baggageType": "FirstCheckedBag", "BaggageItem": bags}],
    }


def _permitted(action: str, percent: int, fee: Money | None = None) -> Json:
    amount = {"code": fee.currency, "value": float(fee.amount)} if fee else {"value": 0}
    penalty: Json = {"@type": "PenaltyPercent", "Percent": percent}
    return {
        "@type": f"{action}Permitted",
        "penaltyTypes": ["Anytime"],
        "PenaltyAppliesTo": "PerTicket",
        "Penalty": [penalty if percent else {"@type": "PenaltyAmount", "Amount": amount}],
    }
