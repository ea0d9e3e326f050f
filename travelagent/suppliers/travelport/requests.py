"""The bodies of our requests. Each depends on nothing but its arguments."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from babel.numbers import get_currency_precision

from travelagent.domain.money import Money
from travelagent.domain.names import TicketName
from travelagent.domain.people import Documents, Passenger
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.travelers import KNOWN_TRAVELER_COUNTRY
from travelagent.suppliers.protocols import FlightQuery
from travelagent.suppliers.travelport.offers import CABINS, Selection
from travelagent.suppliers.travelport.reservations import Offer

Json = dict[str, Any]

OFFERS_PER_PAGE = 999
"""Without this, Travelport keeps no results, and none of them can be priced or booked."""
UPSELLS = 4
"""The most there can be. Without this, only each flight's cheapest brand is listed."""
NOTEPAD_QUALIFIER = "TR"

_CASH = {
    "id": "formOfPayment_1",
    "FormOfPaymentRef": "formOfPayment_1",
    "Identifier": {"authority": "Travelport", "value": "formOfPayment_1"},
}
FORM_OF_PAYMENT = {"FormOfPaymentCash": _CASH}


def search(query: FlightQuery) -> Json:
    request: Json = {
        "@type": "CatalogProductOfferingsRequestAir",
        "contentSourceList": ["GDS"],
        "offersPerPage": OFFERS_PER_PAGE,
        "maxNumberOfUpsellsToReturn": UPSELLS,
        "PassengerCriteria": [{"number": query.adults, "passengerTypeCode": "ADT"}],
        # Left to itself, Travelport widens an airport to its city. A city stays a city.
        "SearchCriteriaFlight": [
            {
                "departureDate": str(leg.day),
                "From": {"value": leg.origin, "cityOrAirport": "Airport Only"},
                "To": {"value": leg.destination, "cityOrAirport": "Airport Only"},
            }
            for leg in query.legs
        ],
    }
    modifiers: Json = {"@type": "SearchModifiersAir", "excludeGround": "All"}
    if query.cabin:
        cabins = [name for name, cabin in CABINS.items() if cabin is query.cabin]
        modifiers["CabinPreference"] = [{"preferenceType": "Permitted", "cabins": cabins}]
    if query.nonstop:
        modifiers["ConnectionPreferences"] = [
            {"@type": "ConnectionPreferencesAir", "FlightType": {"connectionType": "NonStopDirect"}}
        ]
    request["SearchModifiersAir"] = modifiers
    if member := query.accounts.member:
        request["PassengerCriteria"][0]["CustomerLoyalty"] = _loyalty(member.documents)
    if codes := query.accounts.fare_codes:
        identifiers = [
            {"organizationCodeType": "Account", "supplier": fare.airline, "value": fare.code}
            for fare in codes
        ]
        request["PricingModifiersAir"] = {
            "@type": "PricingModifiersAir",
            "OrganizationInformation": {"OrganizationIdentifier": identifiers},
        }
    return {"CatalogProductOfferingsQueryRequest": {"CatalogProductOfferingsRequest": request}}


def offer(selection: Selection) -> Json:
    """The same body prices an offer and adds it to a workbench."""
    request = {
        "@type": "BuildFromCatalogProductOfferingsRequestAir",
        "CatalogProductOfferingsIdentifier": {"Identifier": {"value": selection.catalog}},
        "CatalogProductOfferingSelection": [
            {
                "CatalogProductOfferingIdentifier": {"Identifier": {"value": offering}},
                "ProductIdentifier": [{"Identifier": {"value": product}}],
            }
            for offering, product in selection.products
        ],
    }
    query = {"BuildFromCatalogProductOfferingsRequest": request}
    return {"OfferQueryBuildFromCatalogProductOfferings": query}


def traveler(person: Passenger, name: TicketName, documents: Documents) -> Json:
    """Travelport makes the Secure Flight record from the name, date of birth and gender."""
    born_on, gender = str(person.born_on), "Female" if person.gender == "f" else "Male"
    person_name = {"@type": "PersonNameDetail", "Given": name.given, "Surname": name.family}
    holder = {
        "@type": "TravelDocumentDetail",
        "birthDate": born_on,
        "Gender": gender,
        "PersonName": person_name,
    }
    details = {
        "@type": "Traveler",
        "passengerTypeCode": "ADT",
        "birthDate": born_on,
        "gender": gender,
        "PersonName": person_name,
        "Telephone": [_mobile(person)],
        "Email": [{"value": person.email}],
        "TravelDocument": [holder | document for document in _travel_documents(documents)],
        "CustomerLoyalty": _loyalty(documents),
    }
    return {"Traveler": {name: part for name, part in details.items() if part}}


def _loyalty(documents: Documents) -> list[Json]:
    return [{"supplier": account.airline, "value": account.number} for account in documents.loyalty]


def _travel_documents(documents: Documents) -> Iterator[Json]:
    if passport := documents.passport:
        yield {
            "docType": "Passport",
            "docNumber": passport.number,
            "expireDate": str(passport.expires_on),
            "issueCountry": passport.country,
            "Nationality": passport.country,
        }
    if documents.known_traveler_number:
        yield {
            "docType": "KnownTravelerNumber",
            "docNumber": documents.known_traveler_number,
            "issueCountry": KNOWN_TRAVELER_COUNTRY,
        }


def contact(person: Passenger, traveler_id: str) -> Json:
    """How every airline (YY) reaches the traveler when a flight changes: SSRs CTCM and CTCE."""
    return {
        "PrimaryContact": {
            "shareWithSupplier": ["YY"],
            "Email": {"value": person.email},
            "Telephone": _mobile(person),
            "TravelerIdentifier": {"Identifier": {"value": traveler_id}},
        }
    }


def _mobile(person: Passenger) -> Json:
    return {"@type": "Telephone", "phoneNumber": person.phone.removeprefix("+"), "role": "Mobile"}


def agency_details(agency: Agency) -> Json:
    address: Json = {
        "AddressLine": agency.street,
        "City": agency.city,
        "StateProv": agency.region and {"name": agency.region},
        "Country": {"name": agency.country},
        "PostalCode": agency.postal_code,
    }
    details = {
        "Address": {name: part for name, part in address.items() if part},
        "Telephone": [{"phoneNumber": agency.phone.removeprefix("+")}],
        "Email": {"value": agency.email},
    }
    return {"TravelAgencyQueryTravelAgencyWrapper": {"TravelAgencyQueryTravelAgency": details}}


def notepad(*remarks: str) -> Json:
    comments = {
        "@type": "ReservationComment",
        "commentSource": "Agency",
        "shareWith": "Agency",
        "Comment": [{"name": NOTEPAD_QUALIFIER, "value": remark} for remark in remarks],
    }
    return {"ReservationCommentListRequest": {"ReservationCommentID": [comments]}}


def payment(amount: Money, offers: Sequence[Offer]) -> Json:
    return {
        "Payment": {
            "id": "payment_1",
            "Identifier": {"authority": "Travelport", "value": "payment_1"},
            "Amount": {
                "code": amount.currency,
                "minorUnit": get_currency_precision(amount.currency),
                "currencySource": "Charged",
                "value": f"{amount.amount:f}",
            },
            "FormOfPaymentIdentifier": _CASH,
            "OfferIdentifier": [
                {
                    "id": held.id,
                    "offerRef": held.id,
                    "Identifier": {"authority": "Travelport", "value": held.identifier.value},
                }
                for held in offers
                if held.identifier
            ],
        }
    }


def commit(ticket_by: date | None = None) -> Json:
    """Without these flags, a commit goes ahead at any price and any time, with a warning."""
    query: Json = {
        "@type": "ReservationQueryCommitReservation",
        "enableTwoStepCommitInd": True,
        "errorWhenOfferPriceChangesInd": True,
        "errorWhenScheduleChangesInd": True,
        "overrideMCTInd": False,
        "ReceivedFrom": pnr.RECEIVED_FROM,
    }
    if ticket_by:
        query["Notification"] = [{"@type": "Notification", "Date": str(ticket_by)}]
    return {"ReservationQueryCommitReservation": query}


def tickets_of(locator: str) -> Json:
    return {"TicketQueryGetByLocator": {"Locator": {"value": locator, "locatorType": "Locator"}}}


def void(locator: str, tickets: Sequence[str]) -> Json:
    documents = [{"documentType": "Ticket", "number": [ticket]} for ticket in tickets]
    return {"locator": {"value": locator}, "documentVoid": documents}
