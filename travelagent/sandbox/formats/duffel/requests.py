"""What Duffel accepts."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Generic, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import AwareDatetime, Field, field_validator, model_validator

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import DocumentNumber, Email, Parameters

T = TypeVar("T")

MAX_SERVICES = 200
LOOPBACK_URL = r"^http://(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?(/[!-~]*)?$"

# ASCII, Latin-1 and Latin Extended-A, less the letters that Duffel excludes.
Name = Annotated[str, Field(max_length=20, pattern=r"^[[A-Za-zÀ-\u017f '\-]--[×÷ÆæĲĳŒœÞð]]+$")]
Iata = Annotated[str, Field(pattern=r"^[A-Z]{3}$")]
Metadata = Annotated[
    dict[Annotated[str, Field(max_length=40)], Annotated[str, Field(max_length=500)]],
    Field(max_length=50),
]


class Envelope(Parameters, Generic[T]):
    data: T


class LoyaltyAccount(Parameters):
    airline_iata_code: str
    account_number: DocumentNumber


class SearchSlice(Parameters):
    origin: Iata
    destination: Iata
    departure_date: date


class SearchPassenger(Parameters):
    type: Literal["adult", "child", "infant_without_seat"] | None = None
    age: int | None = Field(default=None, ge=0, le=130)
    given_name: Name | None = None
    family_name: Name | None = None
    fare_type: str | None = None
    loyalty_programme_accounts: list[LoyaltyAccount] = []

    @model_validator(mode="after")
    def _have_type_or_age(self) -> Self:
        if (self.type is None) == (self.age is None):
            raise ValueError("a passenger has either a type or an age")
        if self.loyalty_programme_accounts and not (self.given_name and self.family_name):
            raise ValueError("a passenger with loyalty accounts has a given and a family name")
        return self


class CreateOfferRequest(Parameters):
    slices: list[SearchSlice] = Field(min_length=1, max_length=6)
    passengers: list[SearchPassenger] = Field(min_length=1, max_length=9)
    cabin_class: Cabin | None = None
    max_connections: int = Field(default=1, ge=0, le=2)
    private_fares: dict[str, list[dict[str, str]]] = {}


class IdentityDocument(Parameters):
    type: Literal["passport", "tax_id", "known_traveler_number", "passenger_redress_number"]
    unique_identifier: DocumentNumber
    issuing_country_code: str = Field(pattern=r"^[A-Z]{2}$")
    expires_on: date | None = None


class OrderPassenger(Parameters):
    id: str
    title: Literal["mr", "ms", "mrs", "miss", "dr"]
    gender: Literal["m", "f"]
    given_name: Name
    family_name: Name
    born_on: date
    email: Email
    phone_number: str = Field(pattern=r"^\+[1-9][0-9]{6,14}$")
    infant_passenger_id: str | None = None
    identity_documents: list[IdentityDocument] = Field(default=[], max_length=1)
    loyalty_programme_accounts: list[LoyaltyAccount] = []


class Payment(Parameters):
    type: Literal["balance", "arc_bsp_cash"]
    amount: str = Field(pattern=r"^[0-9]{1,14}(\.[0-9]{1,3})?$")
    currency: Iata

    @property
    def money(self) -> Money:
        money = Money.of(self.amount, self.currency)
        if money.amount != Decimal(self.amount):
            raise RefusedError(Reason.WRONG_AMOUNT, "The amount has too many decimal places.")
        return money


class CreditPayment(Payment):
    type: Literal["airline_credit"]  # type: ignore[assignment]
    airline_credit_id: str


class Service(Parameters):
    id: str
    quantity: int = Field(ge=1)


class CreateOrder(Parameters):
    type: Literal["instant", "hold"] = "instant"
    selected_offers: list[str] = Field(min_length=1, max_length=1)
    passengers: list[OrderPassenger] = Field(min_length=1, max_length=9)
    payments: list[Annotated[Payment | CreditPayment, Field(discriminator="type")]] | None = Field(
        default=None, min_length=1, max_length=2
    )
    services: list[Service] = Field(default=[], max_length=MAX_SERVICES)
    metadata: Metadata = {}

    @model_validator(mode="after")
    def _pay_unless_holding(self) -> Self:
        if (self.type == "hold") != (self.payments is None):
            raise ValueError("an instant order needs payments, and a hold must have none")
        by_credit = [isinstance(payment, CreditPayment) for payment in self.payments or ()]
        if len(set(by_credit)) < len(by_credit):
            raise ValueError("an order takes one payment in money, and one airline credit")
        return self


class PriceOffer(Parameters):
    intended_payment_methods: list[dict[str, str]] = []
    intended_services: list[Service] = Field(default=[], max_length=MAX_SERVICES)


class CreatePayment(Parameters):
    order_id: str
    payment: Payment


class CreateCancellation(Parameters):
    order_id: str


class NewSlice(SearchSlice):
    cabin_class: Cabin


class OldSlice(Parameters):
    slice_id: str


class ChangedSlices(Parameters):
    remove: list[OldSlice] = Field(min_length=1, max_length=6)
    add: list[NewSlice] = Field(min_length=1, max_length=6)

    @model_validator(mode="after")
    def _swap_one_for_one(self) -> Self:
        if not len(self.add) == len(self.remove) == len({old.slice_id for old in self.remove}):
            raise ValueError("the sandbox adds one slice for each that is removed")
        if len({new.cabin_class for new in self.add}) > 1:
            raise ValueError("the new slices must all have the same cabin")
        return self


class CreateChangeRequest(Parameters):
    order_id: str
    slices: ChangedSlices


class CreateChange(Parameters):
    selected_order_change_offer: str


class ConfirmChange(Parameters):
    payment: Payment | None = None


class CreateWebhook(Parameters):
    url: str = Field(max_length=2_000, pattern=LOOPBACK_URL)
    events: list[str] = Field(min_length=1, max_length=50)

    @field_validator("url")
    @classmethod
    def _name_a_port(cls, url: str) -> str:
        if urlsplit(url).port == 0:
            raise ValueError("0 is not a port")
        return url


class SearchOptions(Parameters):
    return_offers: bool = True
    supplier_timeout: int = Field(default=20_000, ge=2_000, le=60_000)


class OfferOptions(Parameters):
    return_available_services: bool = False


class ListSeatMaps(Parameters):
    offer_id: str


class Page(Parameters):
    limit: int = Field(default=50, ge=1, le=200)
    after: str | None = None


class ListOffers(Page):
    offer_request_id: str
    sort: Literal["total_amount", "-total_amount", "total_duration", "-total_duration"] | None = (
        None
    )
    max_connections: int = Field(default=2, ge=0, le=2)


class ListOrders(Page):
    offer_id: str | None = None
    booking_reference: str | None = None
    awaiting_payment: bool | None = None
    sort: Literal["created_at", "-created_at"] = "-created_at"
    created_after: AwareDatetime | None = Field(default=None, alias="created_at[after]")
    created_before: AwareDatetime | None = Field(default=None, alias="created_at[before]")


class ListForOrder(Page):
    order_id: str
