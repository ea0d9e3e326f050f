"""A traveler's name and documents, as they are entered in a PNR."""

from travelagent.domain.airports import find_airport
from travelagent.domain.names import NameLimits, TicketName, UnticketableNameError, ticket_name
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents, Passenger
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.outcomes import Recovery

KNOWN_TRAVELER_COUNTRY = "US"
"""Known Traveler Numbers are issued for the TSA, in the United States."""


def name_of(call: Call, passenger: Passenger, limits: NameLimits) -> TicketName:
    try:
        name = ticket_name(passenger.given_name, passenger.family_name)
        limits.require_fit(name)
    except UnticketableNameError as error:
        call.refuse("name_not_ticketable", Recovery.PERSON, str(error))
    return name


def documents_for(call: Call, passenger: Passenger, offer: FlightOffer) -> Documents:
    documents = documents_sent(passenger.documents, offer)
    if offer.needs_passport and documents.passport is None:
        detail = "The airline needs a passport that lasts the whole trip."
        call.refuse("passport_required", Recovery.PERSON, detail)
    return documents


def documents_sent(documents: Documents, offer: FlightOffer) -> Documents:
    """Only the documents these flights need. Another airline's loyalty number can fail an order."""
    passport = documents.passport
    if passport and (passport.expires_on < offer.last_day or not crosses_a_border(offer)):
        passport = None
    carriers = {segment.carrier for segment in offer.segments}
    loyalty = tuple(account for account in documents.loyalty if account.airline in carriers)
    return documents.replace(passport=passport, loyalty=loyalty)


def crosses_a_border(offer: FlightOffer) -> bool:
    codes = {code for segment in offer.segments for code in (segment.origin, segment.destination)}
    return len({airport.country if (airport := find_airport(code)) else code for code in codes}) > 1
