"""What Amadeus accepts, of the parts that the sandbox serves."""

from datetime import date
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field

from travelagent.sandbox.wire import Camel, DocumentNumber, Email, Parameters

T = TypeVar("T")

Code = Annotated[str, Field(pattern=r"^[A-Z]{3}$")]
Country = Annotated[str, Field(pattern=r"^[A-Za-z]{2}$")]
TravelClass = Literal["ECONOMY", "PREMIUM_ECONOMY", "BUSINESS", "FIRST"]
NamePart = Annotated[str, Field(max_length=57, pattern=r"^[A-Za-z][A-Za-z \-]*$")]
OneOffer = Annotated[list[dict[str, Any]], Field(min_length=1, max_length=1)]


class Envelope(Camel, Generic[T]):
    data: T


class SignIn(Parameters):
    grant_type: Literal["client_credentials"]
    client_id: str = ""
    client_secret: str = ""


class SimpleSearch(Camel):
    origin_location_code: Code
    destination_location_code: Code
    departure_date: date
    return_date: date | None = None
    adults: int = Field(ge=1, le=9)
    travel_class: TravelClass | None = None
    non_stop: bool = False
    currency_code: Code | None = None
    max: int = Field(default=250, ge=1, le=250)


class Day(Camel):
    day: date = Field(alias="date")


class OriginDestination(Camel):
    id: str
    origin_location_code: Code
    destination_location_code: Code
    departure_date_time_range: Day


class Seat(Camel):
    id: str
    traveler_type: Literal["ADULT"]


class CabinRestriction(Camel):
    cabin: TravelClass
    coverage: Literal["MOST_SEGMENTS", "AT_LEAST_ONE_SEGMENT", "ALL_SEGMENTS"] | None = None
    origin_destination_ids: list[str]


class ConnectionRestriction(Camel):
    max_number_of_connections: int = Field(default=2, ge=0, le=2)


class FlightFilters(Camel):
    cabin_restrictions: list[CabinRestriction] = Field(default=[], max_length=1)
    connection_restriction: ConnectionRestriction = Field(default_factory=ConnectionRestriction)


class AdditionalInformation(Camel):
    branded_fares: bool = False
    fare_rules: bool = False


class SearchCriteria(Camel):
    max_flight_offers: int = Field(default=250, ge=1, le=250)
    max_upsell_offers: int = Field(default=0, ge=0, le=6)
    additional_information: AdditionalInformation = Field(default_factory=AdditionalInformation)
    flight_filters: FlightFilters = Field(default_factory=FlightFilters)


class Search(Camel):
    currency_code: Code | None = None
    origin_destinations: list[OriginDestination] = Field(min_length=1, max_length=6)
    travelers: list[Seat] = Field(min_length=1, max_length=9)
    sources: list[Literal["GDS"]] = Field(min_length=1)
    search_criteria: SearchCriteria = Field(default_factory=SearchCriteria)


class PricingOptions(Camel):
    force_class: bool = False


class Pricing(Camel):
    type: Literal["flight-offers-pricing"]
    flight_offers: OneOffer


class Name(Camel):
    first_name: NamePart
    last_name: NamePart
    middle_name: NamePart | None = None


class Phone(Camel):
    device_type: Literal["MOBILE", "LANDLINE", "FAX"]
    country_calling_code: str = Field(pattern=r"^\+?[0-9]{1,4}$")
    number: str = Field(pattern=r"^[0-9]{1,15}$")


class Address(Camel):
    lines: list[str] = Field(min_length=1)
    postal_code: str
    city_name: str
    country_code: Country
    state_name: str | None = None


class Contact(Camel):
    email_address: Email
    phones: list[Phone] = Field(min_length=1, max_length=3)


class AgencyContact(Contact):
    addressee_name: Name
    company_name: str | None = None
    purpose: Literal["STANDARD", "INVOICE", "STANDARD_WITHOUT_TRANSMISSION"]
    address: Address


class Document(Camel):
    document_type: Literal["PASSPORT", "IDENTITY_CARD", "VISA", "KNOWN_TRAVELER", "REDRESS"]
    number: DocumentNumber
    issuance_date: date | None = None
    expiry_date: date | None = None
    issuance_country: Country | None = None
    issuance_location: str | None = None
    validity_country: Country | None = None
    nationality: Country | None = None
    birth_place: str | None = None
    holder: bool | None = None


class LoyaltyProgram(Camel):
    program_owner: str
    id: DocumentNumber


class Traveler(Camel):
    id: str
    name: Name
    date_of_birth: date
    gender: Literal["MALE", "FEMALE", "UNSPECIFIED", "UNDISCLOSED"]
    contact: Contact
    documents: list[Document] | None = None
    loyalty_programs: list[LoyaltyProgram] | None = Field(default=None, max_length=10)


class Remark(Camel):
    sub_type: Literal["GENERAL_MISCELLANEOUS", "CONFIDENTIAL", "INVOICE", "BACKOFFICE"]
    text: str = Field(min_length=1)


class Remarks(Camel):
    general: list[Remark] = Field(max_length=200)


class Agreement(Camel):
    option: Literal["CONFIRM", "DELAY_TO_QUEUE", "DELAY_TO_CANCEL"] = "CONFIRM"
    delay: str | None = Field(default=None, pattern=r"^[0-9]{1,3}D$")


class OtherMethod(Camel):
    method: Literal["ACCOUNT", "CHECK", "CASH", "NONREFUNDABLE"]
    flight_offer_ids: list[str] | None = None


class FormOfPayment(Camel):
    other: OtherMethod


class Payment(Camel):
    form_of_payments: list[FormOfPayment] | None = Field(default=None, min_length=1, max_length=6)


class CreateOrder(Payment):
    type: Literal["flight-order"]
    flight_offers: OneOffer
    travelers: list[Traveler] = Field(min_length=1, max_length=9)
    contacts: list[AgencyContact] | None = None
    remarks: Remarks | None = None
    ticketing_agreement: Agreement = Field(default_factory=Agreement)
    queuing_office_id: str | None = Field(default=None, pattern=r"^[A-Z0-9]{9}$")


class Issuance(Camel):
    data: Payment = Field(default_factory=Payment)


class ByReference(Camel):
    reference: str
    origin_system_code: Literal["GDS"]
