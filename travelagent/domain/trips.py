"""What a traveler has asked for so far. Any field may still be open."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import model_validator

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.value import Value, omitted_if

DAWN = time(6)
"""Whoever lands before this needs a bed for the night that began the day before."""
MAX_NIGHTS = 30
"""Of one stay at a hotel."""


class TripKind(StrEnum):
    FLIGHT = "flight"
    HOTEL = "hotel"
    BOTH = "both"


class Transfer(Value):
    """The way to a town from an airport that is not its own."""

    airport: str
    kilometres: int
    """In a straight line."""
    country_name: str | None = None
    """The airport's country, if that is not the town's."""


class Place(Value):
    """A city, and the airports by which the traveler will reach it."""

    city: str
    region: str | None = None
    """The state or province, as a code such as "IL"."""
    country: str
    latitude: float
    longitude: float
    time_zone: str
    code: str
    """What to search flights by: an airport's IATA code, or the city's for several."""
    airports: tuple[str, ...]
    """The busiest first."""
    any_airport: bool = False
    """The traveler said that any of several airports will do."""
    qualifier: str | None = None
    """The state or country, where the name alone could mean another city."""
    transfers: tuple[Transfer, ...] = ()
    """One for each of the `airports` that is not the city's own."""

    @property
    def full_name(self) -> str:
        return f"{self.city}, {self.qualifier}" if self.qualifier else self.city

    @property
    def label(self) -> str:
        """Such as "Chicago (ORD)". `find_places` reads it back as this place."""
        if self.any_airport:
            return f"{self.full_name} (any airport)"
        return f"{self.full_name} ({self.code})" if self.settled else self.full_name

    @property
    def description(self) -> str:
        """The label, or such as "Palo Alto, by SFO, 28 km away" if it is served from elsewhere."""
        if not (transfer := self.transfer):
            return self.label
        abroad = f" in {transfer.country_name}" if transfer.country_name else ""
        return f"{self.full_name}, by {transfer.airport}{abroad}, {transfer.kilometres} km away"

    @property
    def transfer(self) -> Transfer | None:
        """None until the airport is chosen, and for a city's own."""
        return self.transfers[0] if self.transfers and len(self.airports) == 1 else None

    @property
    def crosses_border(self) -> bool:
        return any(transfer.country_name for transfer in self.transfers)

    @property
    def settled(self) -> bool:
        """Whether no choice of airport is left to make."""
        return self.any_airport or len(self.airports) == 1

    def at(self, airport: str) -> Self:
        transfers = tuple(transfer for transfer in self.transfers if transfer.airport == airport)
        return self.replace(
            code=airport, airports=(airport,), any_airport=False, transfers=transfers
        )

    def at_any_airport(self) -> Self:
        """An airport abroad must be chosen by name, so without one at home this stays open."""
        if self.crosses_border:
            at_home = [transfer for transfer in self.transfers if not transfer.country_name]
            return self.at(at_home[0].airport) if at_home else self
        return self.replace(any_airport=len(self.airports) > 1)

    def is_same_city(self, other: "Place") -> bool:
        return (self.latitude, self.longitude) == (other.latitude, other.longitude)


class TimeWindow(Value):
    """Limits on one direction of a journey, in each airport's local time."""

    depart_after: time | None = None
    depart_before: time | None = None
    arrive_after: time | None = None
    arrive_before: time | None = None


class Leg(Value):
    """Wishes for one direction of a journey."""

    airlines: tuple[str, ...] = ()
    avoided_airlines: tuple[str, ...] = ()
    cabin: Cabin | None = None
    nonstop: bool | None = None
    avoided_departures: tuple[time, ...] = ()
    """From "not the 6am flight". It rules out what leaves within half an hour of that."""
    no_red_eye: bool = False
    """No flight through the night."""


class Appointment(Value):
    """What the traveler goes for: a meeting, or an event of several days. Times are local."""

    title: str | None = None
    """In the traveler's words, such as "client kickoff"."""
    first_day: date | None = None
    last_day: date | None = None
    starts_at: time | None = None
    ends_at: time | None = None
    minutes_before: int = 90
    """From landing to the start."""
    minutes_after: int = 120
    """From the end to take-off."""

    @property
    def land_by(self) -> datetime | None:
        if not (self.first_day and self.starts_at):
            return None
        start = datetime.combine(self.first_day, self.starts_at)
        return start - timedelta(minutes=self.minutes_before)

    @property
    def leave_after(self) -> datetime | None:
        if not (self.last_day and self.ends_at):
            return None
        return datetime.combine(self.last_day, self.ends_at) + timedelta(minutes=self.minutes_after)


class Facility(StrEnum):
    """Something that a hotel must have."""

    GYM = "gym"
    PARKING = "parking"
    WIFI = "wifi"
    POOL = "pool"
    AIRPORT_SHUTTLE = "airport_shuttle"


class Stop(Value):
    """One city of a trip through several."""

    place: Place
    arrive_on: date | None = None
    nights: int | None = None
    """The least number of nights there."""
    hotel: bool = True
    """False where the traveler has a bed of their own."""


class Region(Value):
    """A state or province, named in place of its cities."""

    name: str
    code: str
    country: str


class RoomType(StrEnum):
    ENTIRE = "entire"
    PRIVATE = "private"
    SHARED = "shared"
    NOT_SHARED = "not_shared"


class HouseRule(StrEnum):
    """Something that a lodging must allow."""

    SMOKING = "smoking"
    PARTIES = "parties"
    CHILDREN = "children"
    VISITORS = "visitors"
    PETS = "pets"


class Transport(StrEnum):
    FLIGHT = "flight"
    DRIVING = "driving"
    TAXI = "taxi"


class TripRequest(Value):
    kind: TripKind | None = None
    origin: Place | None = None
    destination: Place | None = None
    return_from: Place | None = None
    """Where the way home starts, if that is another city or airport: an open jaw."""
    depart_date: date | None = None
    return_date: date | None = None
    check_in: date | None = None
    check_out: date | None = None
    stay_follows_flights: bool = False
    """The nights were not stated: they were derived from the flights, and move with them."""
    passengers: int | None = None
    cabin: Cabin | None = None
    airlines: tuple[str, ...] = ()
    """IATA codes, of which any will do."""
    avoided_airlines: tuple[str, ...] = ()
    avoided_airports: tuple[str, ...] = ()
    """IATA codes, to be neither used nor connected at."""
    nonstop: bool | None = None
    outbound: Leg = Leg()
    """What holds for the way out alone. `leg` adds what holds for both directions."""
    homeward: Leg = Leg()
    appointment: Appointment | None = None
    outbound_times: TimeWindow = TimeWindow()
    return_times: TimeWindow = TimeWindow()
    budget: Money | None = None
    """For the whole trip."""
    nightly_budget: Money | None = None
    """For one night at the hotel."""
    refundable: bool | None = None
    """Of the fare and the room."""
    no_basic_fare: bool = False
    seat: Literal["aisle", "window"] | None = None
    checked_bags: int | None = None
    """For each traveler."""
    use_credit: bool | None = omitted_if(None)
    """Whether to pay with an airline credit. With None, one is used if none of it would be lost."""
    near: str | None = None
    """The address, venue or district that the hotel should be near, as the traveler wrote it."""
    hotel_names: tuple[str, ...] = ()
    """Hotels or chains, of which any will do, as written. Nothing says that they exist."""
    avoided_hotels: tuple[str, ...] = ()
    breakfast: bool | None = None
    facilities: tuple[Facility, ...] = ()
    car: bool | None = None
    """Whether a rental car was asked for, or declined."""
    rail: bool | None = None
    cost_code: str | None = None
    """The project or cost centre to charge, as written."""
    stops: tuple[Stop, ...] = ()
    """Empty, or two or more cities in the order named. The first is also the `destination`."""
    any_order: bool = False
    """The traveler left the order of the stops open."""
    region: Region | None = None
    city_count: int | None = None
    """How many cities of the `region` are to be visited."""
    room_type: RoomType | None = None
    house_rules: tuple[HouseRule, ...] = ()
    cuisines: tuple[str, ...] = ()
    """In lower case, such as "italian" or "fast food"."""
    banned_transport: tuple[Transport, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_version_0_1(cls, stored: Any) -> Any:
        """Requests that version 0.1.0 stored and exported hold one airline and one hotel."""
        if not isinstance(stored, dict):
            return stored
        names = ("airline", "hotel_name")
        return {f"{name}s": [stored[name]] for name in names if stored.get(name)} | stored

    def leg(self, *, homeward: bool) -> Leg:
        """Every wish that holds for one direction."""
        own = self.homeward if homeward else self.outbound
        other = self.outbound if homeward else self.homeward
        # `airlines` also lists those that were named for the other direction alone.
        shared = tuple(code for code in self.airlines if code not in other.airlines)
        return own.replace(
            airlines=own.airlines or shared,
            avoided_airlines=(*self.avoided_airlines, *own.avoided_airlines),
            cabin=own.cabin or self.cabin,
            nonstop=own.nonstop or self.nonstop,
        )

    def with_appointment(self, appointment: Appointment) -> Self:
        """Sets the limits of time that follow from it, on the days when it is close to a flight."""
        request = self.replace(appointment=appointment)
        if (land_by := appointment.land_by) and land_by.date() == self.depart_date:
            window = self.outbound_times.replace(arrive_before=land_by.time())
            request = request.replace(outbound_times=window)
        if (leave_after := appointment.leave_after) and leave_after.date() == self.return_date:
            window = self.return_times.replace(depart_after=leave_after.time())
            request = request.replace(return_times=window)
        return request

    @property
    def wants_flight(self) -> bool:
        return self.kind is not TripKind.HOTEL

    @property
    def goes_overland(self) -> bool:
        """Only the nights can be booked, though the trip keeps its origin and its days."""
        return Transport.FLIGHT in self.banned_transport

    @property
    def wants_hotel(self) -> bool:
        return self.kind in (TripKind.HOTEL, TripKind.BOTH)
