"""What Booking Management accepts."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from travelagent.sandbox.wire import Camel, DocumentNumber, Email

Locator = Annotated[str, Field(pattern=r"^[A-Z0-9]{6,}$")]
Iata = Annotated[str, Field(pattern=r"^[A-Z]{3}$")]
Airline = Annotated[str, Field(pattern=r"^[A-Z0-9]{2}$")]
Clock = Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]
Amount = Annotated[str, Field(pattern=r"^[0-9]{1,15}(\.[0-9]{1,3})?$")]
PhoneNumber = Annotated[str, Field(pattern=r"^[0-9+-]+$")]
TicketNumber = Annotated[str, Field(pattern=r"^[0-9A-Z]{13}(/[0-9]{2})?$")]
Country = Annotated[str, Field(pattern=r"^[A-Z]{2,3}$")]
Gender = Literal["FEMALE", "MALE", "UNDISCLOSED", "UNDEFINED"]
Halting = Literal["NO", "NN", "UC", "US", "UN", "UU", "LL", "HL"]
OnExpiry = Literal["Reprice", "Override", "Quit"]


class Address(Camel):
    name: str = ""
    street: str = ""
    city: str = ""
    state_province: str = ""
    postal_code: str = ""
    country_code: str = Field(pattern=r"^[A-Z]{2}$")


class TimeLimit(Camel):
    airline_code: Airline | None = None
    ticketing_date: date
    ticketing_time: Clock


class Agency(Camel):
    address: Address | None = None
    agency_customer_number: str | None = Field(
        default=None, pattern=r"^[0-9A-Z]{6}([1-9A-Z*]|[0-9A-Z]{4})?$"
    )
    ticketing_policy: Literal["TODAY", "TICKETING_TIME_LIMIT"] | None = None
    ticketing_time_limit_policy: TimeLimit | None = None


class SecureFlight(Camel):
    document_type: Literal["SECURE_FLIGHT_PASSENGER_DATA"]
    given_name: str
    surname: str
    birth_date: date
    gender: Gender


class Passport(Camel):
    document_type: Literal["PASSPORT"]
    document_number: DocumentNumber
    expiry_date: date
    issuing_country_code: Country
    residence_country_code: Country
    given_name: str
    surname: str
    birth_date: date
    gender: Gender


class KnownTraveler(Camel):
    document_type: Literal["KNOWN_TRAVELER_NUMBER"]
    document_number: DocumentNumber
    issuing_country_code: Country


class LoyaltyProgram(Camel):
    program_type: Literal["FREQUENT_FLYER"] = "FREQUENT_FLYER"
    program_number: DocumentNumber
    supplier_code: Airline
    receiver_code: Airline | None = None


class Phone(Camel):
    number: PhoneNumber
    label: Literal["H", "B", "C", "M"] | None = None


class SpecialService(Camel):
    code: str = Field(pattern="^[A-Z]{4}$", exclude=True)


class Traveler(Camel):
    given_name: str
    surname: str
    passenger_code: Literal["ADT"]
    birth_date: date | None = None
    emails: list[Email] = []
    phones: list[Phone] = []
    identity_documents: list[SecureFlight | Passport | KnownTraveler] = []
    loyalty_programs: list[LoyaltyProgram] = []
    special_services: list[SpecialService] = []


class Contact(Camel):
    emails: list[Email] = []
    phones: list[PhoneNumber] = []


class Remark(Camel):
    type: Literal["GENERAL", "HISTORICAL"]
    text: str


class Flight(Camel):
    airline_code: Airline
    flight_number: int = Field(ge=1, le=9999)
    from_airport_code: Iata
    to_airport_code: Iata
    departure_date: date
    departure_time: Clock
    booking_class: str
    is_marriage_group: bool = False
    flight_status_code: Literal["NN"]


class Comparison(Camel):
    desired_amount: Amount
    comparison_type: Literal["INCREASE_BY_AMOUNT", "DECREASE_BY_AMOUNT"]
    amount: Amount


class BrandedFare(Camel):
    brand_code: str
    flight_indices: list[int] = []


class PassengerPricing(Camel):
    passenger_code: Literal["ADT"]
    number: int = Field(alias="numberOfpassengers")


class Qualifiers(Camel):
    branded_fares: list[BrandedFare] = Field(default=[], max_length=16)
    passengers_pricing: list[PassengerPricing] = []
    validating_airline_code: Airline | None = None


class Pricing(Camel):
    price_comparisons: list[Comparison] = Field(default=[], max_length=2)
    qualifiers: Qualifiers = Field(default_factory=Qualifiers)


class FlightDetails(Camel):
    flights: list[Flight] = Field(min_length=1, max_length=16)
    flight_pricing: tuple[Pricing]
    halt_on_flight_status_codes: list[Halting] = ["NO", "UC", "US", "UN", "UU", "LL", "HL"]


class Room(Camel):
    traveler_indices: list[int]


class Hotel(Camel):
    booking_key: str = Field(min_length=1, max_length=240)
    rooms: tuple[Room]
    payment_policy: Literal["DEPOSIT", "GUARANTEE", "LATE"]
    special_instruction: str | None = None
    form_of_payment: int | None = Field(default=None, ge=1, le=11)


class Guarantee(Camel):
    type: Literal["AGENCY_NAME", "AGENCY_IATA"]
    agency_address: Address | None = None
    agency_iata_number: str | None = Field(default=None, min_length=1, max_length=12)


class Payment(Camel):
    forms_of_payment: list[Guarantee] = Field(default=[], max_length=10)


class PnrUpdate(Camel):
    received_from: str = ""


class CreateBooking(PnrUpdate):
    agency: Agency = Field(default_factory=Agency)
    travelers: list[Traveler] = Field(min_length=1, max_length=9)
    contact_info: Contact = Field(default_factory=Contact)
    remarks: list[Remark] = []
    flight_details: FlightDetails | None = None
    hotel: Hotel | None = None
    payment: Payment = Field(default_factory=Payment)


class GetBooking(Camel):
    confirmation_id: Locator


class Item(Camel):
    item_id: str


class CancelBooking(PnrUpdate):
    confirmation_id: Locator
    cancel_all: bool = False
    flights: list[Item] = []
    hotels: list[Item] = []
    error_handling_policy: Literal["HALT_ON_ERROR"] = "HALT_ON_ERROR"


class Printer(Camel):
    profile_number: int


class Printing(PnrUpdate):
    designate_printers: list[Printer] = []


class PaymentMethod(Camel):
    primary_form_of_payment: int = Field(ge=1, le=11)


class TicketingQualifiers(Camel):
    commission_percentage: str = Field(pattern=r"^[0-9]{1,2}(\.[0-9]{1,2})?$")


class Fulfillment(Camel):
    payment: PaymentMethod | None = None
    ticketing_qualifiers: TicketingQualifiers | None = None


class Settlement(Camel):
    type: Literal["CASH", "CHECK", "INVOICE"]


class Fulfill(Printing):
    confirmation_id: Locator
    fulfillments: tuple[Fulfillment]
    forms_of_payment: list[Settlement] = Field(default=[], max_length=10)
    commit_ticket_to_booking_wait_time: int = Field(default=0, ge=0, le=10_000)
    accept_price_changes: bool = True
    accept_negotiated_fare: bool = True
    price_quote_expiration_method: OnExpiry = "Reprice"
    back_date_price_quote_method: OnExpiry = "Reprice"


class Ticket(Camel):
    number: TicketNumber


class CheckTickets(Camel):
    confirmation_id: Locator | None = None
    tickets: list[Ticket] = Field(default=[], max_length=12)


class RefundTickets(CheckTickets, Printing):
    pass


class VoidTickets(Printing):
    confirmation_id: Locator | None = None
    tickets: list[TicketNumber] = Field(default=[], max_length=12)
