"""What Content Services for Lodging accepts."""

from datetime import date
from typing import Literal

from pydantic import Field

from travelagent.sandbox.formats.sabre.shopping import Pascal


class GeoCode(Pascal):
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)


class GeoRef(Pascal):
    radius: float = Field(gt=0, le=320)
    uom: Literal["KM", "MI"]
    geo_code: GeoCode


class GeoSearch(Pascal):
    geo_ref: GeoRef


class Dates(Pascal):
    start_date: date
    end_date: date


class Room(Pascal):
    index: Literal[1]
    adults: int = Field(ge=1, le=9)


class Rooms(Pascal):
    room: tuple[Room]


class Rates(Pascal):
    currency_code: str
    best_only: Literal["1", "2"]
    converted_rate_info_only: bool = True
    prepaid_qualifier: Literal["IncludePrepaid"] = "IncludePrepaid"
    traveller_country: str | None = Field(default=None, pattern=r"^[a-zA-Z]{2}$")
    stay_date_time_range: Dates
    rooms: Rooms


class ImageRef(Pascal):
    type: Literal["ORIGINAL", "THUMBNAIL", "SMALL", "MEDIUM", "LARGE"]
    language_code: str = "EN"


class Criteria(Pascal):
    sort_by: Literal["DistanceFrom"] | None = None
    page_size: int = Field(default=200, ge=1, le=200)
    geo_search: GeoSearch
    rate_info_ref: Rates
    image_ref: ImageRef | None = None


class Search(Pascal):
    search_criteria: Criteria


class Availability(Pascal):
    search: Search = Field(alias="GetHotelAvailRQ")


class HotelRef(Pascal):
    hotel_code: str = Field(pattern=r"^[0-9]{1,20}$")
    code_context: Literal["SABRE", "GLOBAL"] = "SABRE"


class HotelRefs(Pascal):
    hotel_ref: list[HotelRef] = Field(min_length=1, max_length=5_000)


class Listing(Pascal):
    hotel_refs: HotelRefs


class HotelList(Pascal):
    listing: Listing = Field(alias="GetHotelListRQ")


class RateKey(Pascal):
    rate_key: str = Field(min_length=1)


class Check(Pascal):
    rate_info_ref: RateKey


class PriceCheck(Pascal):
    check: Check = Field(alias="HotelPriceCheckRQ")
