"""What Travelport accepts, of the part that the sandbox serves."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field

from travelagent.sandbox.wire import Camel, DocumentNumber, Email, Parameters

T = TypeVar("T")

Name = Annotated[str, Field(max_length=64, pattern="^[A-Za-z][A-Za-z ]*$")]
Gender = Literal["Male", "Female", "Unknown"]
CabinName = Literal["Economy", "PremiumEconomy", "Business", "First", "PremiumFirst"]


class Part(Camel):
    kind: str | None = Field(default=None, alias="@type")


class Valued(Part, Generic[T]):
    value: T


class Identifier(Part):
    authority: str | None = None
    value: str


class Identified(Part):
    identifier: Identifier = Field(alias="Identifier")


class Grant(Parameters):
    grant_type: Literal["password", "client_credentials"]
    client_id: str = ""
    client_secret: str = ""
    username: str = ""
    password: str = ""
    scope: str = ""


class Place(Part):
    value: str = Field(pattern="^[A-Z]{3}$")
    city_or_airport: Literal["Airport Only", "City Only", "City or Airport"] | None = None


class Leg(Part):
    departure_date: date
    origin: Place = Field(alias="From")
    destination: Place = Field(alias="To")


class Loyalty(Part):
    supplier: str = Field(pattern="^[A-Z0-9]{2}$")
    value: DocumentNumber


class Organization(Part):
    organization_code_type: Literal["Account"]
    supplier: str = Field(pattern="^[A-Z0-9]{2}$")
    value: str = Field(max_length=32)


class Organizations(Part):
    identifiers: list[Organization] = Field(default=[], alias="OrganizationIdentifier")


class PricingModifiers(Part):
    organizations: Organizations = Field(
        default_factory=Organizations, alias="OrganizationInformation"
    )


class Passengers(Part):
    number: int = Field(ge=1, le=9)
    passenger_type_code: Literal["ADT"]
    age: int | None = None
    loyalty: list[Loyalty] = Field(default=[], alias="CustomerLoyalty")


class CabinPreference(Part):
    preference_type: Literal["Permitted", "Preferred", "PreferredWithUpgrade"]
    cabins: list[CabinName] = Field(min_length=1)


class FlightType(Part):
    connection_type: Literal["NonStopDirect", "StopDirect", "SingleConnection", "DoubleConnection"]


class ConnectionPreference(Part):
    flight_type: FlightType = Field(alias="FlightType")


class Modifiers(Part):
    exclude_ground: Literal["All", "Train"] | None = None
    cabins: list[CabinPreference] = Field(default=[], alias="CabinPreference")
    connections: list[ConnectionPreference] = Field(default=[], alias="ConnectionPreferences")


class Criteria(Part):
    kind: Literal["CatalogProductOfferingsRequestAir"] = Field(alias="@type")
    content_source_list: list[Literal["GDS"]] = ["GDS"]
    offers_per_page: int = Field(default=0, ge=0)
    max_number_of_upsells_to_return: int = Field(default=0, ge=0)
    passengers: tuple[Passengers] = Field(alias="PassengerCriteria")
    legs: list[Leg] = Field(alias="SearchCriteriaFlight", min_length=1, max_length=6)
    modifiers: Modifiers = Field(default_factory=Modifiers, alias="SearchModifiersAir")
    pricing: PricingModifiers = Field(default_factory=PricingModifiers, alias="PricingModifiersAir")


class SearchQuery(Part):
    criteria: Criteria = Field(alias="CatalogProductOfferingsRequest")


class Search(Part):
    query: SearchQuery = Field(alias="CatalogProductOfferingsQueryRequest")


class Chosen(Part):
    offering: Identified = Field(alias="CatalogProductOfferingIdentifier")
    products: tuple[Identified] = Field(alias="ProductIdentifier")


class Selection(Part):
    kind: Literal["BuildFromCatalogProductOfferingsRequestAir"] = Field(alias="@type")
    catalog: Identified = Field(alias="CatalogProductOfferingsIdentifier")
    legs: list[Chosen] = Field(alias="CatalogProductOfferingSelection", min_length=1)


class OfferQuery(Part):
    selection: Selection = Field(alias="BuildFromCatalogProductOfferingsRequest")


class BuildOffer(Part):
    query: OfferQuery = Field(alias="OfferQueryBuildFromCatalogProductOfferings")


class NewWorkbench(Part):
    reservation: Part = Field(alias="ReservationID")


class Reopen(Parameters):
    locator: str = Field(alias="Locator")


class PersonName(Part):
    prefix: Name | None = Field(default=None, alias="Prefix")
    given: Name = Field(alias="Given")
    middle: Name | None = Field(default=None, alias="Middle")
    surname: Name = Field(alias="Surname", min_length=2)


class Telephone(Part):
    country_access_code: str | None = None
    area_city_code: str | None = None
    phone_number: str = Field(pattern=r"^[0-9 -]{1,32}$")
    city_code: str | None = None


class OwnTelephone(Telephone):
    role: Literal["Mobile", "Home", "Work", "Office", "Fax", "Other"]


class TravelDocument(Part):
    doc_type: Literal["Passport", "KnownTravelerNumber"]
    doc_number: DocumentNumber
    expire_date: date | None = None
    issue_country: str | None = None
    birth_date: date | None = None
    nationality: str | None = Field(default=None, alias="Nationality")
    gender: Gender | None = Field(default=None, alias="Gender")
    name: PersonName = Field(alias="PersonName")


class Traveler(Part):
    passenger_type_code: Literal["ADT"] = "ADT"
    birth_date: date | None = None
    gender: Gender | None = None
    name: PersonName = Field(alias="PersonName")
    telephones: list[OwnTelephone] = Field(default=[], alias="Telephone")
    emails: list[Valued[Email]] = Field(default=[], alias="Email")
    documents: list[TravelDocument] | None = Field(default=None, alias="TravelDocument")
    loyalty: list[Loyalty] | None = Field(default=None, alias="CustomerLoyalty")


class AddTraveler(Part):
    traveler: Traveler = Field(alias="Traveler")


class Contact(Part):
    share_with_supplier: list[str] = []
    email: Valued[Email] | None = Field(default=None, alias="Email")
    telephone: OwnTelephone | None = Field(default=None, alias="Telephone")
    traveler: Identified = Field(alias="TravelerIdentifier")


class AddContact(Part):
    contact: Contact = Field(alias="PrimaryContact")


class Named(Part):
    name: str = Field(min_length=1, max_length=128)


class Address(Part):
    line: str | None = Field(default=None, alias="AddressLine", max_length=128)
    city: str | None = Field(default=None, alias="City", max_length=128)
    region: Named | None = Field(default=None, alias="StateProv")
    country: Named | None = Field(default=None, alias="Country")
    postal_code: str | None = Field(default=None, alias="PostalCode", max_length=128)


class Agency(Part):
    address: Address = Field(alias="Address")
    telephones: list[Telephone] = Field(default=[], alias="Telephone")
    email: Valued[Email] | None = Field(default=None, alias="Email")


class AgencyQuery(Part):
    agency: Agency = Field(alias="TravelAgencyQueryTravelAgency")


class AddAgency(Part):
    query: AgencyQuery = Field(alias="TravelAgencyQueryTravelAgencyWrapper")


class Comment(Part):
    name: str = Field(pattern="^[A-Z]{2}$")
    value: str = Field(pattern="^[A-Za-z0-9 ./-]{1,99}$")


class Notepad(Part):
    comment_source: Literal["Agency"]
    share_with: Literal["Agency"]
    comments: list[Comment] = Field(alias="Comment", min_length=1)


class CommentList(Part):
    notepads: list[Notepad] = Field(alias="ReservationCommentID", min_length=1)


class AddComments(Part):
    query: CommentList = Field(alias="ReservationCommentListRequest")


class FormOfPayment(Identified):
    id: str
    reference: str = Field(alias="FormOfPaymentRef")


class AddCash(Part):
    cash: FormOfPayment = Field(alias="FormOfPaymentCash")


class Amount(Part):
    code: str = Field(pattern="^[A-Z]{3}$")
    minor_unit: int
    currency_source: Literal["Supplier", "Charged", "Requested"]
    value: Decimal = Field(ge=0, lt=10**15)


class PaidOffer(Identified):
    id: str
    offer_ref: str


class Payment(Identified):
    id: str
    amount: Amount = Field(alias="Amount")
    form: FormOfPayment = Field(alias="FormOfPaymentIdentifier")
    offers: tuple[PaidOffer] = Field(alias="OfferIdentifier")


class AddPayment(Part):
    payment: Payment = Field(alias="Payment")


class Notification(Part):
    day: date = Field(alias="Date")


class CommitOptions(Part):
    enable_two_step_commit_ind: bool = False
    error_when_offer_price_changes_ind: bool = False
    error_when_schedule_changes_ind: bool = False
    override_mct_ind: bool = Field(default=True, alias="overrideMCTInd")
    received_from: str | None = Field(default=None, alias="ReceivedFrom")
    notifications: list[Notification] = Field(default=[], alias="Notification")

    @property
    def guards_price(self) -> bool:
        return self.enable_two_step_commit_ind and self.error_when_offer_price_changes_ind


class Commit(Part):
    options: CommitOptions = Field(alias="ReservationQueryCommitReservation")


class Locator(Part):
    value: str
    locator_type: Literal["Locator"]


class TicketQuery(Part):
    locator: Locator = Field(alias="Locator")


class GetTickets(Part):
    query: TicketQuery = Field(alias="TicketQueryGetByLocator")


class Documents(Part):
    document_type: Literal["Ticket"]
    number: list[str] = []


class Void(Part):
    locator: Valued[str]
    document_void: list[Documents] = Field(min_length=1)
