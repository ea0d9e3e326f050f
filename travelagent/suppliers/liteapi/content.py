"""Parses LiteAPI's register of hotels, its names of facilities, and its places."""

import re
from collections.abc import Mapping

from pydantic import AliasPath, Field

from travelagent.domain.landmarks import Landmark
from travelagent.domain.trips import Facility
from travelagent.suppliers.liteapi.wire import Wire
from travelagent.suppliers.protocols import Property

PICTURE_HOSTS = ("static.cupid.travel", "liteapi-travel-static-data.s3.amazonaws.com")
NO_CHAIN = ("", "Not Available")

# LiteAPI has thousands of facilities, with many for one thing, and documents none of their ids.
FACILITY_NAMES = {
    Facility.GYM: r"\b(gym|health club|fitness (cent(er|re)|room|facilities))\b|^fitness$",
    Facility.PARKING: r"\b(parking|garage)\b",
    Facility.WIFI: r"\b(wi-?fi|wireless internet)\b",
    Facility.POOL: r"\bpools?\b(?! (table|bar|towel|umbrella|cabana|hoist|lift|cover|view|sun))",
    Facility.AIRPORT_SHUTTLE: r"\bairport (shuttle|transfer|transportation)\b",
}
NOT_AT_THE_HOTEL = re.compile(r"\b(no|not|nearby|off-?site|bicycle|bike)\b", re.IGNORECASE)


class NamedFacility(Wire):
    facility_id: int
    facility: str

    def read(self) -> Facility | None:
        if NOT_AT_THE_HOTEL.search(self.facility):
            return None
        name = self.facility.lower()
        return next(
            (kind for kind, words in FACILITY_NAMES.items() if re.search(words, name)), None
        )


class Facilities(Wire):
    data: tuple[NamedFacility, ...]

    def read(self) -> dict[int, Facility]:
        return {named.facility_id: kind for named in self.data if (kind := named.read())}


class RegisteredHotel(Wire):
    id: str
    name: str
    deleted_at: str = ""
    chain: str = ""
    facility_ids: tuple[int, ...] = ()

    def read(self, facilities: Mapping[int, Facility]) -> Property:
        listed = {facilities.get(number) for number in self.facility_ids}
        return Property(
            id=self.id,
            name=self.name,
            chain=None if self.chain in NO_CHAIN else self.chain,
            facilities=tuple(kind for kind in Facility if kind in listed),
        )


class HotelRegister(Wire):
    data: tuple[RegisteredHotel, ...]


class Suggestion(Wire):
    place_id: str = Field(min_length=1)


class Suggestions(Wire):
    data: tuple[Suggestion, ...] = ()


class Place(Wire):
    display_name: str = Field(min_length=1)
    latitude: float = Field(validation_alias=AliasPath("location", "latitude"), ge=-90, le=90)
    longitude: float = Field(validation_alias=AliasPath("location", "longitude"), ge=-180, le=180)

    def read(self) -> Landmark:
        return Landmark(name=self.display_name, latitude=self.latitude, longitude=self.longitude)
