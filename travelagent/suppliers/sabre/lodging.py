"""Parses the properties and rates of Content Services for Lodging into `HotelOffer`s."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from hashlib import blake2b
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from travelagent.domain.money import Money
from travelagent.domain.offers import HotelOffer
from travelagent.domain.trips import Facility
from travelagent.suppliers.protocols import HotelQuery
from travelagent.suppliers.reading import Address, Latitude, Longitude, Wire, read_offers
from travelagent.suppliers.sabre.bookings import instant

NAME = "sabre_hotels"
AGENCY_NAME, AGENCY_IATA = 18, 19
"""OpenTravel's payment types."""
POLICIES: dict[str, Literal["GUARANTEE", "DEPOSIT"]] = {"GUAR": "GUARANTEE", "DEP": "DEPOSIT"}
NOTICE_UNITS = {"Hour": timedelta(hours=1), "Day": timedelta(days=1)}
FACILITIES = {
    Facility.GYM: {"48"},
    Facility.PARKING: {"42"},
    Facility.WIFI: {"179", "261"},
    Facility.POOL: {"54", "66", "71"},
    Facility.AIRPORT_SHUTTLE: {"282"},
}
"""OpenTravel's hotel amenity codes, as Sabre's own sample replies describe them."""
PICTURE_HOSTS = ("vcmp-hotels.sabre.com", "vcmp-hotels.cert.sabre.com")


class Payload(Wire):
    """The contents of `HotelOffer.payload`."""

    query: HotelQuery
    rate_key: str
    policy: Literal["GUARANTEE", "DEPOSIT"]
    guarantee: int
    booking_key: str | None = None


class Pascal(Wire):
    model_config = ConfigDict(alias_generator=to_pascal)


def _at(first: str, *rest: str | int, default: Any = None) -> Any:
    return Field(default, validation_alias=AliasPath(first, *rest))


class Amenity(Pascal):
    code: str = ""


class Hotel(Pascal):
    hotel_code: str
    hotel_name: str = ""
    chain_name: str | None = None
    sabre_rating: str = ""
    street: str = _at("LocationInfo", "Address", "AddressLine1", default="")
    city: str | None = _at("LocationInfo", "Address", "CityName", "value")
    country: str | None = _at("LocationInfo", "Address", "CountryName", "Code")
    latitude: Latitude = _at("LocationInfo", "Latitude")
    longitude: Longitude = _at("LocationInfo", "Longitude")
    amenities: tuple[Amenity, ...] = _at("Amenities", "Amenity", default=())

    @property
    def facilities(self) -> tuple[Facility, ...]:
        listed = {amenity.code for amenity in self.amenities}
        return tuple(facility for facility, codes in FACILITIES.items() if codes & listed)


class Deadline(Pascal):
    absolute_deadline: datetime | None = None
    offset_time_unit: str = ""
    offset_unit_multiplier: int | None = None
    offset_drop_time: str = ""

    def instant_for(self, check_in: date) -> datetime | None:
        """Notice is counted back from the first moment of the day of arrival."""
        if self.absolute_deadline:
            return instant(self.absolute_deadline)
        unit = NOTICE_UNITS.get(self.offset_time_unit)
        if unit and self.offset_unit_multiplier and self.offset_drop_time == "BeforeArrival":
            return (
                instant(datetime.combine(check_in, time.min)) - unit * self.offset_unit_multiplier
            )
        return None


class CancelPenalty(Pascal):
    refundable: bool
    deadline: Deadline = Field(default_factory=Deadline)


class AcceptedGuarantee(Pascal):
    guarantee_type_code: int | None = None


class Rate(Pascal):
    amount_after_tax: Decimal = Field(gt=0)
    currency_code: str
    additional_fees_inclusive: bool = False
    taxes: Decimal | None = _at("Taxes", "Amount")
    fees: Decimal | None = _at("Fees", "Amount")
    fees_currency: str | None = _at("Fees", "CurrencyCode")
    penalties: tuple[CancelPenalty, ...] = _at("CancelPenalties", "CancelPenalty", default=())
    guarantee_type: str = _at("Guarantee", "GuaranteeType", default="")
    accepted: tuple[AcceptedGuarantee, ...] = _at(
        "Guarantee", "GuaranteesAccepted", "GuaranteeAccepted", default=()
    )

    def free_until(self, check_in: date, now: datetime) -> datetime | None:
        """Sabre calls a partly refundable rate refundable, so only a deadline proves it free."""
        deadlines = [
            penalty.deadline.instant_for(check_in)
            for penalty in self.penalties
            if penalty.refundable
        ]
        known = list(filter(None, deadlines))
        first = min(known) if known and len(known) == len(self.penalties) else None
        return first if first and first > now else None

    def guarantee(self, ours: Collection[int]) -> int | None:
        """An IATA number can guarantee a room, but cannot stand for a deposit."""
        usable = {form.guarantee_type_code for form in self.accepted}
        if self.guarantee_type != "GUAR":
            usable &= {AGENCY_NAME} if self.guarantee_type == "DEP" else set()
        return next((code for code in ours if code in usable), None)

    @property
    def due_at_hotel(self) -> tuple[Money, ...]:
        if not self.fees or self.additional_fees_inclusive:
            return ()
        return (Money.of(self.fees, self.fees_currency or self.currency_code),)


class Plan(Pascal):
    rate_key: str
    rate_plan_name: str = ""
    rate_info: Rate
    """In the currency that the hotel charges. ConvertedRateInfo is only an estimate."""
    # Availability and the price check spell it differently.
    breakfast: bool = Field(
        default=False,
        validation_alias=AliasChoices(
            AliasPath("MealsIncluded", "Breakfast"), AliasPath("MealsIncluded", "BreakFast")
        ),
    )


class Room(Pascal):
    name: str = _at("RoomDescription", "Name", default="")
    text: str = _at("RoomDescription", "Text", 0, default="")
    plans: tuple[Any, ...] = _at("RatePlans", "RatePlan", default=())


class Listing(Pascal):
    hotel_info: Hotel
    rooms: tuple[Room, ...] = _at("HotelRateInfo", "Rooms", "Room", default=())
    picture: Address = _at("HotelImageInfo", "ImageItem", "Image", "Url")
    booking_key: str | None = None


class Availability(Pascal):
    hotel_avail_info: tuple[Any, ...] = ()


class HotelRegister(Pascal):
    hotel_info: tuple[Hotel, ...] = ()


def read_rates(
    listings: Collection[Any], query: HotelQuery, ours: Collection[int], now: datetime
) -> list[HotelOffer]:
    """The rates that accept one of `ours`, our guarantee types in order of preference."""

    def rates() -> Iterator[tuple[Listing, Room, Any]]:
        for listing in read_offers(list(listings), Listing.model_validate):
            yield from ((listing, room, plan) for room in listing.rooms for plan in room.plans)

    def read(found: tuple[Listing, Room, Any]) -> HotelOffer | None:
        listing, room, plan = found[0], found[1], Plan.model_validate(found[2])
        hotel, rate = listing.hotel_info, plan.rate_info
        if (guarantee := rate.guarantee(ours)) is None:
            return None
        payload = Payload(
            query=query.replace(near=None),
            rate_key=plan.rate_key,
            policy=POLICIES[rate.guarantee_type],
            guarantee=guarantee,
            booking_key=listing.booking_key,
        )
        return HotelOffer(
            supplier=NAME,
            # A rate key runs to a thousand characters and more.
            id=blake2b(plan.rate_key.encode(), digest_size=12).hexdigest(),
            price=Money.of(rate.amount_after_tax, rate.currency_code),
            payload=payload.model_dump(mode="json"),
            property_id=hotel.hotel_code,
            name=hotel.hotel_name,
            address=hotel.street,
            city=hotel.city or query.city,
            country=hotel.country or query.country,
            stars=_stars(hotel.sabre_rating),
            chain=hotel.chain_name,
            latitude=hotel.latitude,
            longitude=hotel.longitude,
            facilities=hotel.facilities,
            picture=listing.picture,
            room=room.name or room.text or plan.rate_plan_name,
            breakfast=plan.breakfast,
            check_in=query.check_in,
            check_out=query.check_out,
            taxes=None if rate.taxes is None else Money.of(rate.taxes, rate.currency_code),
            due_at_hotel=rate.due_at_hotel,
            free_until=rate.free_until(query.check_in, now),
        )

    return list({offer.id: offer for offer in read_offers(list(rates()), read) if offer}.values())


def _stars(rating: str) -> float | None:
    try:
        return stars if 0 < (stars := float(rating)) <= 5 else None
    except ValueError:
        return None
