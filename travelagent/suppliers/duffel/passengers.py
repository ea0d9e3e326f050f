"""Travelers' names and documents, in the form that a Duffel order requires."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from travelagent.domain.memberships import Member
from travelagent.domain.names import NameLimits, UnticketableNameError, ticket_name
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents, Passenger
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.duffel import wire
from travelagent.suppliers.outcomes import Done, Outcome, Recovery, T
from travelagent.suppliers.protocols import Write

NAMES = NameLimits(longest_part=20)
SHORTEST_SCRUBBED = 4
"""No real document number is shorter, and a shorter one would match parts of our error codes."""


def describe(call: Call, write: Write, offer: FlightOffer) -> list[dict[str, Any]]:
    terms = wire.PassengerTerms.model_validate(offer.payload)
    call.require_party(len(terms.passengers), write)
    return [
        {"id": seat.id, **_person(call, person), **_documents(call, person, offer)}
        for seat, person in zip(terms.passengers, write.passengers, strict=True)
    ]


def searching(member: Member) -> dict[str, Any]:
    """Duffel takes loyalty accounts only together with a name."""
    return {
        "type": "adult",
        "given_name": member.name.given,
        "family_name": member.name.family,
        "loyalty_programme_accounts": _loyalty_accounts(member.documents),
    }


def documents_sent(documents: Documents, offer: FlightOffer) -> Documents:
    """Duffel takes one identity document. A passport that is not required is shown at check-in."""
    terms = wire.PassengerTerms.model_validate(offer.payload)
    supported = terms.supported_passenger_identity_document_types
    passport, known_traveler = documents.passport, documents.known_traveler_number
    if terms.passenger_identity_documents_required or "known_traveler_number" not in supported:
        known_traveler = ""
    taken = terms.passenger_identity_documents_required or "passport" in supported
    if known_traveler or not taken or (passport and passport.expires_on < offer.last_day):
        passport = None
    programmes = terms.supported_loyalty_programmes
    return Documents(
        passport=passport,
        known_traveler_number=known_traveler,
        loyalty=tuple(account for account in documents.loyalty if account.airline in programmes),
    )


def without_document_numbers(
    outcome: Outcome[T], people: Sequence[Passenger | Member]
) -> Outcome[T]:
    """Mask document numbers in a failure, which quotes Duffel's error code and field name."""
    numbers = [number for person in people for number in _numbers(person.documents)]
    patterns = [re.escape(number) for number in numbers if len(number) >= SHORTEST_SCRUBBED]
    if isinstance(outcome, Done) or not patterns:
        return outcome
    quoted = re.compile("|".join(sorted(patterns, key=len, reverse=True)), re.IGNORECASE)
    code, detail = (quoted.sub("[document]", text) for text in (outcome.code, outcome.detail))
    return replace(outcome, code=code, detail=detail)


def _person(call: Call, person: Passenger) -> dict[str, str]:
    try:
        name = ticket_name(person.given_name, person.family_name)
        NAMES.require_fit(name)
    except UnticketableNameError as error:
        call.refuse("invalid_passenger_name", Recovery.PERSON, str(error))
    return {
        "title": "ms" if person.gender == "f" else "mr",
        "gender": person.gender,
        "given_name": name.given,
        "family_name": name.family,
        "born_on": str(person.born_on),
        "email": person.email,
        "phone_number": person.phone,
    }


def _documents(call: Call, person: Passenger, offer: FlightOffer) -> dict[str, Any]:
    documents = documents_sent(person.documents, offer)
    if offer.needs_passport and documents.passport is None:
        detail = "The airline needs a passport that is valid for the whole journey."
        call.refuse("passport_required", Recovery.PERSON, detail)
    papers = {
        "identity_documents": list(_identity_documents(documents)),
        "loyalty_programme_accounts": _loyalty_accounts(documents),
    }
    return {name: listed for name, listed in papers.items() if listed}


def _loyalty_accounts(documents: Documents) -> list[dict[str, str]]:
    return [
        {"airline_iata_code": account.airline, "account_number": account.number}
        for account in documents.loyalty
    ]


def _identity_documents(documents: Documents) -> Iterator[dict[str, str]]:
    if number := documents.known_traveler_number:
        yield {
            "type": "known_traveler_number",
            "unique_identifier": number,
            "issuing_country_code": "US",
        }
    if passport := documents.passport:
        yield {
            "type": "passport",
            "unique_identifier": passport.number,
            "issuing_country_code": passport.country,
            "expires_on": str(passport.expires_on),
        }


def _numbers(documents: Documents) -> Iterator[str]:
    if documents.passport:
        yield documents.passport.number
    yield documents.known_traveler_number
    yield from (account.number for account in documents.loyalty)
