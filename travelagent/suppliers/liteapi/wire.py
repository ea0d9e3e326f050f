"""Parses LiteAPI's rates and bookings into `HotelOffer`s and `Record`s."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, ConfigDict, Field, field_validator

from travelagent.domain.money import Money
from travelagent.domain.offers import HotelOffer
from travelagent.suppliers import reading
from travelagent.suppliers.cancelling import CancellationPolicy, Tier
from travelagent.suppliers.protocols import HotelQuery, Record, Status

NAME = "liteapi"
BOARDS_WITH_BREAKFAST = ("BB", "BI", "HB", "FB", "AI")
STATUSES = {
    "CONFIRMED": Status.BOOKED,
    "CANCELED": Status.CANCELLED,
    "CANCELLED": Status.CANCELLED,
    "CANCELLED_WITH_CHARGES": Status.CANCELLED,
}

Instant = Annotated[
    datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))
]
"""LiteAPI's times are GMT, even where they do not say so."""


class Wire(reading.Camel):
    model_config = ConfigDict(populate_by_name=True)


class Amount(Wire):
    amount: Decimal = Field(ge=0)
    currency: str

    def read(self) -> Money:
        return Money.of(self.amount, self.currency)


class Fee(Amount):
    included: bool


class Penalty(Wire):
    """The fee for cancelling after `cancel_time`."""

    cancel_time: Instant
    amount: Decimal
    currency: str = ""
    type: str = "amount"

    def tier(self, price: Money) -> Tier:
        if self.amount and (self.type != "amount" or self.currency not in (price.currency, "")):
            return Tier(self.cancel_time, None)
        return Tier(self.cancel_time, Money.of(self.amount, price.currency))


class Policy(Wire):
    refundable_tag: str = ""
    cancel_policy_infos: tuple[Penalty, ...] = ()

    @property
    def prepaid(self) -> bool:
        if self.refundable_tag:
            return self.refundable_tag != "RFN"
        return not self.cancel_policy_infos

    def free_until(self, check_in: date) -> datetime | None:
        if self.prepaid:
            return None
        starts = (penalty.cancel_time for penalty in self.cancel_policy_infos if penalty.amount)
        return min(starts, default=datetime.combine(check_in, time(), UTC))


class RetailRate(Wire):
    total: tuple[Amount, ...] = ()
    taxes_and_fees: tuple[Fee, ...] | None = None


class Rate(Wire):
    name: str
    occupancy_number: int = 1
    board_type: str = ""
    board_name: str = ""
    retail_rate: RetailRate
    cancellation_policies: Policy = Field(default_factory=Policy)

    @property
    def room(self) -> str:
        # Prebook appends the board to a name that search gives without it.
        suffix = rf"\s+-\s+{re.escape(self.board_name)}$"
        return re.sub(suffix, "", self.name.strip(), flags=re.IGNORECASE)

    @property
    def breakfast(self) -> bool:
        return self.board_type.startswith(BOARDS_WITH_BREAKFAST)


class Rooms(Wire):
    rates: tuple[Rate, ...] = Field(min_length=1)


class RoomType(Rooms):
    offer_id: str
    offer_retail_rate: Amount | tuple[Amount, ...] = ()
    """The schema says a list, and the example shows one."""

    @property
    def price(self) -> Money:
        stated = self.offer_retail_rate
        if stated:
            return (stated if isinstance(stated, Amount) else stated[0]).read()
        totals = [rate.retail_rate.total[0].read() for rate in self.rates]
        return Money.total(totals, totals[0].currency)


class HotelRates(Wire):
    hotel_id: str = ""
    room_types: list[Any] = Field(default_factory=list)


class Listing(Wire):
    id: str
    name: str = Field(min_length=1)
    address: str = ""
    city_name: str = ""
    country_code: str = ""
    stars: float | None = None
    chain: str | None = None
    latitude: reading.Latitude = None
    longitude: reading.Longitude = None
    rating: Annotated[float | None, Field(gt=0, le=10), reading.OR_NONE] = None
    review_count: Annotated[int | None, Field(gt=0), reading.OR_NONE] = None
    thumbnail: reading.Address = None
    main_photo: reading.Address = None


class Search(Wire):
    data: list[Any]
    hotels: list[Any] = Field(default_factory=list)


def read_search(body: Any, query: HotelQuery, now: datetime) -> list[HotelOffer]:
    search = Search.model_validate(body)
    listings = {hotel.get("id"): hotel for hotel in search.hotels if isinstance(hotel, dict)}
    payloads = [
        {"hotel": listings.get(hotel.hotel_id), "roomType": room_type}
        for hotel in reading.read_offers(search.data, HotelRates.model_validate)
        for room_type in hotel.room_types
    ]
    return reading.read_offers(payloads, lambda payload: _read_offer(payload, query, now))


def _read_offer(payload: dict[str, Any], query: HotelQuery, now: datetime) -> HotelOffer:
    hotel = Listing.model_validate(payload["hotel"])
    room_type = RoomType.model_validate(payload["roomType"])
    return HotelOffer(
        supplier=NAME,
        id=room_type.offer_id,
        property_id=hotel.id,
        name=hotel.name,
        address=hotel.address,
        city=hotel.city_name or query.city,
        country=hotel.country_code.upper() or query.country,
        stars=hotel.stars or None,
        chain=hotel.chain,
        latitude=hotel.latitude,
        longitude=hotel.longitude,
        rating=hotel.rating,
        review_count=hotel.review_count,
        picture=hotel.thumbnail or hotel.main_photo,
        check_in=query.check_in,
        check_out=query.check_out,
        **_terms(room_type.rates, room_type.price, query.check_in, now),
    )


class Prebook(Wire):
    prebook_id: str
    hotel_id: str
    checkin: date
    checkout: date
    price: Decimal = Field(ge=0)
    currency: str
    room_types: tuple[Rooms, ...] = Field(min_length=1)

    @property
    def rates(self) -> list[Rate]:
        return [rate for room_type in self.room_types for rate in room_type.rates]


def read_prebook(data: Any, searched: HotelOffer, now: datetime) -> HotelOffer:
    """Only the hotel's description is kept from the search: prebook may have swapped the rate."""
    prebook = Prebook.model_validate(data)
    kept = {name: value for name, value in data.items() if name not in ("secretKey", "creditLine")}
    return searched.replace(
        payload={"prebook": kept},
        property_id=prebook.hotel_id,
        check_in=prebook.checkin,
        check_out=prebook.checkout,
        **_terms(prebook.rates, Money.of(prebook.price, prebook.currency), prebook.checkin, now),
    )


def _terms(rates: Sequence[Rate], price: Money, check_in: date, now: datetime) -> dict[str, Any]:
    deadlines = [rate.cancellation_policies.free_until(check_in) for rate in rates]
    still_free = [deadline for deadline in deadlines if deadline and deadline > now]
    fees = [fee for rate in rates for fee in rate.retail_rate.taxes_and_fees or ()]
    taxes = [fee.read() for fee in fees if fee.included]
    taxes_known = bool(taxes) and all(tax.currency == price.currency for tax in taxes)
    due: defaultdict[str, Decimal] = defaultdict(Decimal)
    for fee in fees:
        if fee.amount and not fee.included:
            due[fee.currency] += fee.amount
    return {
        "price": price,
        "room": " + ".join(dict.fromkeys(rate.room for rate in rates)),
        "breakfast": all(rate.breakfast for rate in rates),
        "taxes": Money.total(taxes, price.currency) if taxes_known else None,
        "due_at_hotel": tuple(Money.of(due[currency], currency) for currency in sorted(due)),
        "free_until": min(still_free) if len(still_free) == len(rates) else None,
    }


class Booking(Wire):
    """The aliases are the names that the list of all bookings uses for the same fields."""

    id: str = Field(validation_alias=AliasChoices("bookingId", "booking_Id"))
    status: str
    checkin: date
    price: Decimal = Field(validation_alias=AliasChoices("price", "retail_rate"))
    currency: str
    client_reference: str = ""
    created_at: Instant | None = None
    amount_refunded: Decimal = Decimal(0)
    last_free_cancellation_date: Instant | None = None
    policy: Policy = Field(
        default_factory=Policy,
        validation_alias=AliasChoices("cancellationPolicies", "cancelPolicies"),
    )

    @field_validator("policy", mode="before")
    @classmethod
    def _unwrap(cls, policy: Any) -> Any:
        return json.loads(policy or "{}", parse_float=str) if isinstance(policy, str) else policy

    @property
    def total(self) -> Money:
        return Money.of(self.price, self.currency)

    @property
    def free_until(self) -> datetime | None:
        stated = self.last_free_cancellation_date
        # A listed booking may come without its policy. The year 1 stands for no date.
        if self.policy == Policy() and stated and stated.year > 1:
            return stated
        return self.policy.free_until(self.checkin)

    def read(self) -> Record:
        status = STATUSES.get(self.status.upper(), Status.PENDING)
        return Record(
            id=self.id,
            reference=self.id,
            status=status,
            amount=self.total,
            our_reference=self.client_reference or None,
            free_until=self.free_until,
            penalty=None if status.live else self._penalty,
        )

    @property
    def cancellation_policy(self) -> CancellationPolicy:
        if self.free_until is None:
            return CancellationPolicy.flat(
                self.total, self.total if self.policy.refundable_tag else None
            )
        tiers = [fee.tier(self.total) for fee in self.policy.cancel_policy_infos if fee.amount]
        return CancellationPolicy(self.total, tuple(tiers) or (Tier(self.free_until, None),))

    @property
    def _penalty(self) -> Money:
        # A free cancellation can show nothing refunded, as when nothing had been collected yet.
        if self.amount_refunded or self.status.upper() == "CANCELLED_WITH_CHARGES":
            return Money.of(max(self.price - self.amount_refunded, Decimal(0)), self.currency)
        return Money.of(0, self.currency)


class Bookings(Wire):
    data: list[Any]


class Cancellation(Wire):
    status: str
    currency: str
    cancellation_fee: Decimal = Decimal(0)
    refund_amount: Decimal = Decimal(0)

    def applied_to(self, booking: Booking) -> Record:
        changes = {"status": self.status, "amount_refunded": self.refund_amount}
        record = booking.model_copy(update=changes).read()
        if self.cancellation_fee or self.currency != booking.currency:
            return record.replace(penalty=Money.of(self.cancellation_fee, self.currency))
        return record
