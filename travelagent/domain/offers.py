"""What suppliers sell, in one vocabulary."""

from abc import abstractmethod
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field

from travelagent.domain.extras import Extra
from travelagent.domain.landmarks import Landmark
from travelagent.domain.money import Money
from travelagent.domain.value import Value, omitted_if

ELSEWHERE = "elsewhere"
"""The supplier of what the travel desk booked by other means, and recorded."""


class Cabin(StrEnum):
    """In rising order."""

    ECONOMY = "economy"
    PREMIUM_ECONOMY = "premium_economy"
    BUSINESS = "business"
    FIRST = "first"

    @property
    def rank(self) -> int:
        return list(Cabin).index(self)

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class SeatChoice(StrEnum):
    """Whether a fare lets the traveler choose a seat before check-in."""

    FREE = "free"
    PAID = "paid"
    OFFERED = "offered"
    """The supplier did not say whether it costs anything."""
    NOT_OFFERED = "not_offered"


class StopOnTheWay(Value):
    """A landing after which the same flight goes on."""

    airport: str | None = None
    """None, like `duration`, when the supplier only counted the stops."""
    duration: timedelta | None = None


class Segment(Value):
    """One flight number. Times carry the UTC offset of their own airport on that day."""

    origin: str
    destination: str
    departs_at: AwareDatetime
    arrives_at: AwareDatetime
    carrier: str
    """The marketing carrier's IATA code: the one on the ticket."""
    carrier_name: str
    number: str
    operating_carrier: str | None = None
    operating_carrier_name: str | None = omitted_if(None)
    """Only where another airline flies it, and the supplier named that airline."""
    cabin: Cabin | None
    """None when the supplier gave none, or one that we do not know."""
    stops_on_the_way: tuple[StopOnTheWay, ...] = omitted_if(())

    @property
    def duration(self) -> timedelta:
        return self.arrives_at - self.departs_at

    @property
    def flight(self) -> str:
        return f"{self.carrier}{self.number}"

    def is_same_flight(self, other: "Segment") -> bool:
        """The same departure, also if it was retimed or is sold under a partner's number."""
        if (self.origin, self.departs_at.date()) != (other.origin, other.departs_at.date()):
            return False
        numbers = {(flight.carrier, flight.number.lstrip("0")) for flight in (self, other)}
        aircraft = {
            (flight.operating_carrier or flight.carrier, flight.destination, flight.departs_at)
            for flight in (self, other)
        }
        return len(numbers) == 1 or len(aircraft) == 1


class Slice(Value):
    """One direction of a journey."""

    segments: tuple[Segment, ...] = Field(min_length=1)
    fare_family: str | None
    """The airline's own brand name, such as "Main Cabin"."""

    @property
    def first(self) -> Segment:
        return self.segments[0]

    @property
    def last(self) -> Segment:
        return self.segments[-1]

    @property
    def stops(self) -> int:
        """Every landing before the last, with or without a change of flight."""
        landings = sum(1 + len(segment.stops_on_the_way) for segment in self.segments)
        return landings - 1

    @property
    def duration(self) -> timedelta:
        return self.last.arrives_at - self.first.departs_at

    @property
    def schedule(self) -> tuple[tuple[str, str, datetime, datetime], ...]:
        """Equal for the same flights at the same times."""
        return tuple(
            (segment.flight, segment.origin, segment.departs_at, segment.arrives_at)
            for segment in self.segments
        )


class AppliedCredit(Value):
    """An airline credit that is to pay for an offer, as far as it goes."""

    id: str
    """The supplier's. Unlike the credit's code, it is no use to whoever reads it."""
    name: str
    amount: Money


class BaseOffer(Value):
    """Each kind also has `name`, `identity`, `refundable`, `holdable` and `free_until`."""

    supplier: str
    id: str
    price: Money
    """All that the supplier charges, for every traveler, with any `extras`."""
    extras: tuple[Extra, ...] = omitted_if(())
    """Chosen by the traveler. With any, it is bought at once, even if it is `holdable`."""
    credit: AppliedCredit | None = omitted_if(None)
    """Put on it by a quote. With one, too, it is bought at once."""
    expires_at: AwareDatetime | None = None
    payload: dict[str, Any] = Field(default_factory=dict, repr=False)
    """The supplier's offer, whole. Only the adapter that made it reads it."""

    @property
    @abstractmethod
    def starts(self) -> tuple[datetime, ...]:
        """When each of its journeys, or its stay, begins."""

    @property
    @abstractmethod
    def ends_at(self) -> datetime: ...

    @property
    @abstractmethod
    def places(self) -> tuple[str, str]:
        """Where it starts and where it ends."""

    @property
    @abstractmethod
    def vendor(self) -> str:
        """Who provides it, as opposed to the supplier who sells it."""

    @property
    def starts_at(self) -> datetime:
        return self.starts[0]

    @property
    def first_day(self) -> date:
        return self.starts_at.date()

    @property
    def last_day(self) -> date:
        return self.ends_at.date()

    @property
    def journeys(self) -> tuple[Slice, ...]:
        """Each direction that runs to a timetable, and leaves with or without the traveler."""
        return ()

    @property
    def segments(self) -> tuple[Segment, ...]:
        return tuple(segment for journey in self.journeys for segment in journey.segments)

    @property
    def departures(self) -> tuple[datetime, ...]:
        return tuple(journey.first.departs_at for journey in self.journeys)

    @property
    def is_exchange(self) -> bool:
        """Whether it is bought by changing an order that exists."""
        return False

    @property
    def cost(self) -> Money:
        """What buying it adds to the supplier's bill."""
        return self.price

    @property
    def is_booked_elsewhere(self) -> bool:
        """Its terms are then unknown, whatever its fields default to."""
        return self.supplier == ELSEWHERE

    @property
    def paid_by_credit(self) -> Money:
        return min(self.credit.amount, self.price) if self.credit else self.price * 0

    @property
    def payable(self) -> Money:
        """The part of its price that is paid in money."""
        return self.price - self.paid_by_credit if self.credit else self.price

    @property
    def credit_issuer(self) -> str | None:
        """Whose credits could pay for it, and who would give one if it were cancelled."""
        return None

    @property
    def due_on_site(self) -> tuple[Money, ...]:
        """What it costs besides, which the traveler pays on the spot in any currency."""
        return ()

    @property
    def zone(self) -> ZoneInfo | None:
        """That of its deadlines, if it stays in one place. Otherwise they are in the reader's."""
        return None

    @property
    def whole_cost(self) -> Money:
        """With what is due on the spot, as far as that is in the same currency."""
        fees = (fee for fee in self.due_on_site if fee.currency == self.price.currency)
        return sum(fees, self.price)

    @property
    def extras_price(self) -> Money:
        return Money.total((extra.price for extra in self.extras), self.price.currency)

    @property
    def base_price(self) -> Money:
        """Without its extras."""
        return self.price - self.extras_price if self.extras else self.price

    def with_extras(self, extras: Iterable[Extra]) -> Self:
        """In place of those that it has. One that is priced in another currency is left out."""
        added = (extra for extra in extras if extra.price.currency == self.price.currency)
        offer = self.replace(extras=tuple(added))
        return offer.replace(price=self.base_price + offer.extras_price)

    def facts(self) -> dict[str, Any]:
        """The offer as JSON, without the supplier's payload."""
        return self.model_dump(mode="json", exclude={"payload"})


class FlightOffer(BaseOffer):
    kind: Literal["flight"] = "flight"
    airline: str
    airline_name: str
    slices: tuple[Slice, ...] = Field(min_length=1)
    holdable: bool
    refundable: bool
    """Whether the airline says that it refunds the fare before departure, less any penalty."""
    refund_penalty: Money | None = None
    """None when the fare is not refundable, or the airline did not say."""
    changeable: bool = False
    change_fee: Money | None = omitted_if(None)
    """For every traveler, besides any difference in fare. None when the airline did not say."""
    refund_stated: bool = omitted_if(True)
    """False when `refundable` is false only because the supplier said nothing."""
    change_stated: bool = omitted_if(True)
    """False when `changeable` is false only because the supplier said nothing."""
    checked_bags: int | None = omitted_if(None)
    """Included for each traveler on every flight. None, here and below, when not stated."""
    carry_on_bags: int | None = omitted_if(None)
    seat_choice: SeatChoice | None = omitted_if(None)
    emissions_kg: int | None = None
    needs_passport: bool = False
    change_cost: Money | None = None
    """On an offer to change a ticket: what is paid now, or if negative, what comes back as money.

    Its `price` is then all that the ticket will have cost, and its `slices` are the whole journey.
    """
    change_penalty: Money | None = None
    """The part of `change_cost` that is the airline's fee for changing."""

    @property
    def name(self) -> str:
        return f"{self.airline_name} {', '.join(segment.flight for segment in self.segments)}"

    @property
    def journeys(self) -> tuple[Slice, ...]:
        return self.slices

    @property
    def starts(self) -> tuple[datetime, ...]:
        return self.departures

    @property
    def ends_at(self) -> datetime:
        return self.slices[-1].last.arrives_at

    @property
    def places(self) -> tuple[str, str]:
        return self.slices[0].first.origin, self.slices[-1].last.destination

    @property
    def vendor(self) -> str:
        return self.airline_name

    @property
    def credit_issuer(self) -> str | None:
        return self.airline

    @property
    def is_exchange(self) -> bool:
        return self.change_cost is not None

    @property
    def cost(self) -> Money:
        return self.price if self.change_cost is None else self.change_cost

    @property
    def free_until(self) -> datetime | None:
        """By the fare's rules, which extras do not share. Only the order tells of a void window."""
        return self.starts_at if self.fully_refundable and not self.extras_price else None

    @property
    def fully_refundable(self) -> bool:
        return self.refundable and self.refund_penalty is not None and not self.refund_penalty

    @property
    def identity(self) -> str:
        """The same for the same seats at the same fare, in whichever search they appear."""
        flights = (
            f"{segment.flight} {segment.origin} {segment.departs_at:%Y-%m-%d} {segment.cabin}"
            for segment in self.segments
        )
        return "|".join(
            [self.supplier, *flights, *(str(journey.fare_family) for journey in self.slices)]
        )


class HotelOffer(BaseOffer):
    kind: Literal["hotel"] = "hotel"
    property_id: str
    name: str
    address: str = ""
    city: str
    country: str
    stars: float | None = None
    chain: str | None = None
    room: str
    breakfast: bool = False
    check_in: date
    check_out: date
    taxes: Money | None = None
    """The part of the price that is tax. None when the supplier did not say."""
    due_at_hotel: tuple[Money, ...] = ()
    """Fees outside the price, in whichever currency the hotel collects them."""
    free_until: AwareDatetime | None = None
    """Until when cancelling costs nothing. None for a prepaid rate."""
    time_zone: str | None = omitted_if(None)
    """That of the city that was searched. Version 0.1.0 stored none."""
    latitude: float | None = omitted_if(None)
    longitude: float | None = omitted_if(None)
    measured_from: Landmark | None = omitted_if(None)
    """The place that the traveler asked to be near, or else the city's centre."""
    rating: float | None = omitted_if(None)
    """By guests, out of 10."""
    review_count: int | None = omitted_if(None)
    facilities: tuple[str, ...] = omitted_if(())
    """Each `Facility` that the supplier lists."""
    picture: str | None = omitted_if(None)
    """Its address at the supplier. A page shows it only through the relay."""

    def facts(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"payload", "measured_from", "picture"})

    def described_as(self, other: "HotelOffer") -> "HotelOffer":
        """This rate, with all that `other` says of the hotel itself."""
        return self.replace(**{name: getattr(other, name) for name in _OF_THE_HOTEL})

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    @property
    def local_free_until(self) -> datetime | None:
        return self.free_until and self.free_until.astimezone(self.zone or UTC)

    @property
    def distance_km(self) -> float | None:
        """In a straight line from `measured_from`."""
        if self.measured_from is None or self.latitude is None or self.longitude is None:
            return None
        return round(self.measured_from.kilometres_to(self.latitude, self.longitude), 2)

    @property
    def starts(self) -> tuple[datetime, ...]:
        """Suppliers give neither the hour nor the time zone, so noon in UTC stands for the day."""
        return (datetime.combine(self.check_in, time(12), UTC),)

    @property
    def ends_at(self) -> datetime:
        return datetime.combine(self.check_out, time.max, UTC)

    @property
    def places(self) -> tuple[str, str]:
        return self.city, self.city

    @property
    def vendor(self) -> str:
        return self.chain or self.name

    @property
    def due_on_site(self) -> tuple[Money, ...]:
        return self.due_at_hotel

    @property
    def nights(self) -> int:
        return (self.check_out - self.check_in).days

    @property
    def nightly(self) -> Money:
        return self.price / self.nights

    @property
    def refundable(self) -> bool:
        return self.free_until is not None

    @property
    def holdable(self) -> bool:
        return False

    @property
    def identity(self) -> str:
        """The same for the same room on the same kind of rate, in whichever search it appears."""
        parts = (self.property_id, self.check_in, self.check_out, self.room, self.breakfast)
        return "|".join(map(str, (self.supplier, *parts, self.refundable)))


_OF_THE_HOTEL = (
    *("name", "address", "city", "country", "stars", "chain", "time_zone", "latitude", "longitude"),
    *("measured_from", "rating", "review_count", "facilities", "picture"),
)

AnyOffer = FlightOffer | HotelOffer
Offer = Annotated[AnyOffer, Field(discriminator="kind")]
