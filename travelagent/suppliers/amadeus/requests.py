"""The bodies that we send to Amadeus."""

import re
from collections.abc import Iterator
from typing import Any

from travelagent.domain.names import NameLimits
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents, Passenger
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.amadeus.offers import Payload
from travelagent.suppliers.amadeus.orders import schedule_remark
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.travelers import KNOWN_TRAVELER_COUNTRY, documents_for, name_of
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import FlightQuery, Write

Json = dict[str, Any]

MAX_OFFERS = 250
"""The most that Amadeus gives."""
DEARER_FARES = 4
"""Per itinerary. By default Amadeus gives only the cheapest fare, which policy may forbid."""

# No calling code is a prefix of another (ITU-T E.164). Those not listed have three digits.
_PHONE = re.compile(
    r"\+([17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9][0-9]{2})([0-9]{4,14})"
)


def search(query: FlightQuery, currency: str) -> Json:
    legs = {str(number): leg for number, leg in enumerate(query.legs, 1)}
    filters: Json = {"connectionRestriction": {"maxNumberOfConnections": 0 if query.nonstop else 1}}
    if query.cabin:
        cabin = {"cabin": query.cabin.name, "coverage": "MOST_SEGMENTS"}
        filters["cabinRestrictions"] = [cabin | {"originDestinationIds": list(legs)}]
    return {
        "currencyCode": currency,
        "originDestinations": [
            {
                "id": number,
                "originLocationCode": leg.origin,
                "destinationLocationCode": leg.destination,
                "departureDateTimeRange": {"date": str(leg.day)},
            }
            for number, leg in legs.items()
        ],
        "travelers": [{"id": str(n + 1), "travelerType": "ADULT"} for n in range(query.adults)],
        "sources": ["GDS"],
        "searchCriteria": {
            "maxFlightOffers": MAX_OFFERS,
            "maxUpsellOffers": DEARER_FARES,
            "additionalInformation": {"brandedFares": True, "fareRules": True},
            "flightFilters": filters,
        },
    }


def pricing(offer: FlightOffer) -> Json:
    return {"data": {"type": "flight-offers-pricing", "flightOffers": [offer.payload["offer"]]}}


def order(call: Call, write: Write, offer: FlightOffer, agency: Agency, ticketing: Json) -> Json:
    """`ticketing` is `hold(…)` or `queue(…)`."""
    priced = Payload.model_validate(offer.payload).offer
    seats = [traveler.traveler_id for traveler in priced.traveler_pricings]
    call.require_party(len(seats), write)
    remarks = [pnr.remark(write), *map(schedule_remark, priced.segments)]
    data = {
        "type": "flight-order",
        "flightOffers": [offer.payload["offer"]],
        "travelers": [
            _traveler(call, seat, person, documents_for(call, person, offer))
            for seat, person in zip(seats, write.passengers, strict=True)
        ],
        "contacts": [_contact(call, agency)],
        "remarks": {
            "general": [{"subType": "GENERAL_MISCELLANEOUS", "text": remark} for remark in remarks]
        },
    }
    return {"data": data | ticketing}


def hold(write: Write, offer: FlightOffer, agency: Agency) -> Json:
    """Amadeus counts in days and cancels at 00:00, so "1D" could mean a minute from now.

    The hold lapses at the first midnight after our time limit, or the last before departure.
    """
    today = agency.today(write.created_at)
    past_the_limit = (agency.today(pnr.time_limit(write, offer)) - today).days + 1
    to_departure = (agency.today(offer.segments[0].departs_at) - today).days
    days = max(min(past_the_limit, to_departure), 1)
    cash = {"method": "CASH", "flightOfferIds": [offer.payload["offer"]["id"]]}
    return {
        "ticketingAgreement": {"option": "DELAY_TO_CANCEL", "delay": f"{days}D"},
        "formOfPayments": [{"other": cash}],
    }


def queue(office: str) -> Json:
    """DELAY_TO_QUEUE, despite its name, keeps the order from the consolidator until a later day."""
    consolidator = {"queuingOfficeId": office} if office else {}
    return {"ticketingAgreement": {"option": "CONFIRM"}, **consolidator}


def _traveler(call: Call, seat: str, person: Passenger, documents: Documents) -> Json:
    name = name_of(call, person, NameLimits())
    details = {
        "id": seat,
        "name": {"firstName": name.given, "lastName": name.family},
        "dateOfBirth": str(person.born_on),
        "gender": "FEMALE" if person.gender == "f" else "MALE",
        "contact": {"emailAddress": person.email, "phones": [_phone(call, person.phone, "MOBILE")]},
        "documents": list(_identity_documents(documents)),
        "loyaltyPrograms": [
            {"programOwner": account.airline, "id": account.number} for account in documents.loyalty
        ],
    }
    return {field: part for field, part in details.items() if part}


def _identity_documents(documents: Documents) -> Iterator[Json]:
    if passport := documents.passport:
        yield {
            "documentType": "PASSPORT",
            "number": passport.number,
            "expiryDate": str(passport.expires_on),
            "issuanceCountry": passport.country,
            "nationality": passport.country,
            "holder": True,
        }
    if documents.known_traveler_number:
        yield {
            "documentType": "KNOWN_TRAVELER",
            "number": documents.known_traveler_number,
            "validityCountry": KNOWN_TRAVELER_COUNTRY,
        }


def _contact(call: Call, agency: Agency) -> Json:
    return {
        "addresseeName": {"firstName": "TRAVEL", "lastName": "DESK"},
        "companyName": agency.name,
        "purpose": "STANDARD",
        "phones": [_phone(call, agency.phone, "LANDLINE")],
        "emailAddress": agency.email,
        "address": {
            "lines": [agency.street],
            "postalCode": agency.postal_code,
            "cityName": agency.city,
            "countryCode": agency.country,
        },
    }


def _phone(call: Call, number: str, device: str) -> Json:
    parts = _PHONE.fullmatch(number)
    if parts is None:
        call.refuse("invalid_phone", Recovery.PERSON, "A phone number is not in E.164 form.")
    return {"deviceType": device, "countryCallingCode": parts[1], "number": parts[2]}
