"""What Bargain Finder Max and Revalidate Itinerary accept, which is one schema."""

from typing import Generic, Literal, TypeVar

from pydantic import ConfigDict, Field, NaiveDatetime
from pydantic.alias_generators import to_pascal

from travelagent.sandbox.flights.gds import FlightKey
from travelagent.sandbox.formats.sabre.requests import Airline, Iata
from travelagent.sandbox.wire import Parameters

T = TypeVar("T")

_ACRONYMS = {"extensions": "TPA_Extensions", "requestor": "RequestorID"}


def _alias(name: str) -> str:
    all_capitals = name in ("pos", "id", "rph", "atpco", "ndc", "lcc", "uom")
    return name.upper() if all_capitals else _ACRONYMS.get(name) or to_pascal(name)


class Pascal(Parameters):
    model_config = ConfigDict(alias_generator=_alias)


class Coded(Pascal):
    code: str


class Requestor(Pascal):
    type: str
    id: str
    company_name: Coded


class Source(Pascal):
    pseudo_city_code: str = Field(pattern=r"^[A-Z0-9]{3,4}$")
    requestor: Requestor


class PointOfSale(Pascal):
    source: tuple[Source]


class Location(Pascal):
    location_code: Iata


class Route(Pascal):
    departure_date_time: NaiveDatetime
    origin_location: Location
    destination_location: Location


class Carriers(Pascal):
    marketing: Airline
    operating: Airline | None = None


class Flight(Route):
    type: Literal["A"]
    number: int
    class_of_service: str
    arrival_date_time: NaiveDatetime
    airline: Carriers

    @property
    def key(self) -> FlightKey:
        origin, day = self.origin_location.location_code, self.departure_date_time.date()
        return self.airline.marketing, self.number, origin, day


class Brand(Coded):
    prefer_level: Literal["Preferred"]


class BrandFilters(Pascal):
    brand: list[Brand]


class ChosenFlights(Pascal):
    flight: list[Flight] = Field(min_length=1)
    brand_filters: BrandFilters | None = None


class Leg(Route):
    rph: str = ""


class ChosenLeg(Leg):
    extensions: ChosenFlights


class CabinPreference(Pascal):
    cabin: Literal["Y", "S", "C", "J", "F", "P"]
    prefer_level: Literal["Preferred"] = "Preferred"


class DataSources(Pascal):
    atpco: Literal["Enable"] = "Enable"
    ndc: Literal["Disable"] = "Disable"
    lcc: Literal["Disable"] = "Disable"


class Verification(Pascal):
    value: Literal["M"]


class MorePreferences(Pascal):
    data_sources: DataSources | None = None
    verification_itin_call_logic: Verification | None = None


class Preferences(Pascal):
    cabin_pref: tuple[CabinPreference] | None = None
    max_stops_quantity: int = Field(default=1, ge=0)
    extensions: MorePreferences | None = None


class VoluntaryChanges(Pascal):
    match: Literal["Info"]


class PenaltyOptions(Pascal):
    voluntary_changes: VoluntaryChanges


class Party(Pascal):
    code: Literal["ADT"]
    quantity: int = Field(ge=1, le=9)
    extensions: PenaltyOptions | None = None


class Parties(Pascal):
    passenger_type_quantity: tuple[Party]


class Brands(Pascal):
    single_branded_fare: bool = False
    multiple_branded_fares: bool = False


class BrandOptions(Pascal):
    branded_fare_indicators: Brands


class PriceOptions(Pascal):
    extensions: BrandOptions


class Travelers(Pascal):
    air_traveler_avail: tuple[Parties]
    price_request_information: PriceOptions | None = None

    @property
    def party(self) -> Party:
        return self.air_traveler_avail[0].passenger_type_quantity[0]

    @property
    def brands(self) -> Brands:
        options = self.price_request_information
        return options.extensions.branded_fare_indicators if options else Brands()


class RequestType(Pascal):
    name: Literal["50ITINS", "100ITINS", "200ITINS"]


class Transaction(Pascal):
    request_type: RequestType


class Size(Pascal):
    intelli_sell_transaction: Transaction

    @property
    def most_itineraries(self) -> int:
        return int(self.intelli_sell_transaction.request_type.name.removesuffix("ITINS"))


class Shop(Pascal, Generic[T]):
    version: Literal["5"]
    pos: PointOfSale
    origin_destination_information: list[T] = Field(min_length=1, max_length=10)
    travel_preferences: Preferences = Field(default_factory=Preferences)
    traveler_info_summary: Travelers
    extensions: Size


class Search(Parameters):
    shop: Shop[Leg] = Field(alias="OTA_AirLowFareSearchRQ")


class Revalidation(Parameters):
    shop: Shop[ChosenLeg] = Field(alias="OTA_AirLowFareSearchRQ")
