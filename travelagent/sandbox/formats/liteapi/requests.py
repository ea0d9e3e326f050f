"""What LiteAPI accepts. Filters that the sandbox cannot apply are refused, not ignored."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from travelagent.sandbox.wire import Camel, DocumentNumber, Email, Parameters

MAX_HOTEL_IDS = 500

Country = Annotated[str, Field(pattern=r"^[A-Z]{2}$")]
Text = Annotated[str, Field(max_length=255, pattern=r"\S")]


class Timeout(Camel):
    timeout: float | None = Field(default=None, gt=0)


class Place(Timeout):
    """Hotels by id, by coordinates, by city or by airport."""

    country_code: Country | None = None
    city_name: Text | None = None
    latitude: float | None = Field(default=None, ge=-90, le=90)
    longitude: float | None = Field(default=None, ge=-180, le=180)
    radius: int | None = Field(default=None, ge=1)
    hotel_name: Text | None = None
    limit: int = Field(default=200, ge=1, le=5_000)
    offset: int = Field(default=0, ge=0)


class Occupancy(Parameters):
    adults: int = Field(ge=1, le=9)
    children: list[Annotated[int, Field(ge=0, le=17)]] = Field(default=[], max_length=9)


class Sort(Parameters):
    field: Literal["top_picks", "price", "revenue"]
    direction: Literal["ascending", "descending"] = "ascending"


class Membership(Camel):
    program_id: str
    membership_id: DocumentNumber


class Rates(Place):
    checkin: date
    checkout: date
    currency: str
    guest_nationality: Country
    occupancies: list[Occupancy] = Field(min_length=1, max_length=9)
    hotel_ids: list[str] | None = Field(default=None, max_length=MAX_HOTEL_IDS)
    iata_code: str | None = None
    refundable_rates_only: bool = False
    max_rates_per_hotel: int | None = Field(default=None, ge=1)
    include_hotel_data: bool = False
    room_mapping: bool = False
    sort: list[Sort] = []
    loyalty_program: str | None = None
    loyalty_program_details: list[Membership] = []


class ListHotels(Place):
    hotel_ids: str | None = None
    language: str | None = None


class OneHotel(Timeout):
    hotel_id: str
    language: str | None = None


class FindPlaces(Camel):
    text_query: Annotated[str, Field(max_length=1_000, pattern=r"\S")]
    language: str | None = None


class Prebook(Camel):
    offer_id: str
    use_payment_sdk: bool


class Person(Camel):
    first_name: Text
    last_name: Text
    email: Email


class Holder(Person):
    phone: str = Field(pattern=r"^\+?[0-9][0-9 ()\-]{5,24}$")


class Guest(Person):
    occupancy_number: int
    phone: str = ""
    remarks: str = Field(default="", max_length=1_000)


class Payment(Camel):
    method: Literal["ACC_CREDIT_CARD", "WALLET", "CREDIT"]


class Book(Camel):
    prebook_id: str
    client_reference: Text | None = None
    holder: Holder
    guests: list[Guest] = Field(min_length=1, max_length=81)
    payment: Payment
    metadata: dict[str, str] = {}
    custom_tags: dict[str, str] = Field(default={}, max_length=5)


class FindBookings(Timeout):
    client_reference: Text


class ListBookings(Camel):
    start_date: date | None = None
    end_date: date | None = None
    booking_start_date: date | None = None
    booking_end_date: date | None = None
    status: str | None = None

    @model_validator(mode="after")
    def _have_whole_ranges(self) -> Self:
        ranges = (
            (self.start_date, self.end_date),
            (self.booking_start_date, self.booking_end_date),
        )
        for start, end in ranges:
            if (start is None) != (end is None) or (start and end and start > end):
                raise ValueError("a date range needs a start, and an end that is not before it")
        return self
