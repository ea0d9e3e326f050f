"""Sells rooms: search, prebook, book and cancel."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from travelagent.domain.distance import great_circle_km
from travelagent.domain.money import Money
from travelagent.sandbox import chance
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.geography import city_near
from travelagent.sandbox.hotels.properties import (
    Property,
    find_property,
    properties_in,
    unlisted_property,
)
from travelagent.sandbox.hotels.rates import PLANS, Rate, Stay, rates_of
from travelagent.sandbox.prices import PER_DOLLAR, Market
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.sizes import Size
from travelagent.sandbox.store import Row, Store, Table

OFFER_LIFETIME = timedelta(minutes=30)
PREBOOK_LIFETIME = timedelta(minutes=30)
FIRST_NIGHT = timedelta(hours=12)
LONGEST_STAY = 99
SALES_OPEN = timedelta(days=500)
WESTERNMOST_OFFSET = timedelta(hours=12)
FEWEST_NEARBY = 12


class Search(Row):
    stay: Stay
    hotel_ids: tuple[str, ...]
    shown: dict[int, Money]
    """Room prices that were shown above the listed price, by the offer's position."""
    expired_offers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Offer:
    id: str
    rate: Rate
    room_price: Money
    free_until: datetime | None

    @property
    def price(self) -> Money:
        return self.room_price * len(self.rate.stay.rooms)

    def penalties(self, price: Money) -> dict[datetime, Money]:
        """A flexible rate's penalty from each moment on: one night, then after that night, all."""
        if self.free_until is None:
            return {}
        tiers = {self.free_until: price / self.rate.stay.nights}
        if self.rate.stay.nights > 1:
            tiers[max(self.rate.arrival.astimezone(UTC), self.free_until) + FIRST_NIGHT] = price
        return tiers


class Prebook(Row):
    offer: Offer
    searched_room_price: Money
    expires_at: datetime


class Reservation(Row):
    supplier: str = "liteapi"
    offer: Offer
    prebook_id: str
    our_reference: str | None
    guests: dict[str, Any]
    """In the form that the wire format returns."""
    remarks: tuple[str, ...] = ()
    """A GDS has no field for our reference, and does not interpret remarks."""
    cancelled_at: datetime | None = None

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.our_reference,) if self.our_reference else ()

    @property
    def penalty(self) -> Money:
        """What the hotel kept."""
        price = self.offer.price
        if self.cancelled_at is None:
            return price * 0
        if self.offer.free_until is None:
            return price
        tiers = self.offer.penalties(price).items()
        return max((kept for start, kept in tiers if start <= self.cancelled_at), default=price * 0)


class HotelDesk:
    def __init__(self, store: Store, size: Size) -> None:
        self._store = store
        self._size = size
        self._market = Market(store)
        self._searches = Table(store, "hotel search", Search)
        self._prebooks = Table(store, "hotel prebook", Prebook)
        self.reservations = Table(store, "hotel reservation", Reservation)

    def properties_in(self, city: str) -> tuple[Property, ...]:
        return properties_in(city, self._store.seed, self._size)

    def properties_near(self, latitude: float, longitude: float, km: float) -> Sequence[Property]:
        """Only cities with an airport have hotels, so a place with few around gets its city's."""
        hotels = self.properties_in(city_near(latitude, longitude))
        within = [
            hotel
            for hotel in hotels
            if great_circle_km(latitude, longitude, hotel.latitude, hotel.longitude) <= km
        ]
        return within if len(within) >= FEWEST_NEARBY else hotels

    def find_property(self, identifier: str) -> Property | None:
        return find_property(identifier, self._store.seed, self._size)

    def search(self, hotels: Sequence[Property], stay: Stay, ctx: Context) -> list[Offer]:
        _check_stay(stay, ctx)
        if not hotels or ctx.injected(Kind.NO_RESULTS):
            return []
        if fault := ctx.injected(Kind.UNLISTED_PROPERTY):
            hotels = [unlisted_property(fault.name, hotels[0]), *hotels]
        search_id = self._store.new_id()
        offers = {
            position: self._offer(chance.item_id(search_id, position), rate, ctx.now)
            for rank, hotel in enumerate(hotels)
            for position, rate in enumerate(rates_of(hotel, stay, self._size), rank * len(PLANS))
        }
        search = Search(
            id=search_id,
            created_at=ctx.now,
            stay=stay,
            hotel_ids=tuple(hotel.id for hotel in hotels),
            shown={
                position: offer.room_price
                for position, offer in offers.items()
                if offer.room_price is not offer.rate.listed
            },
        )
        self._searches.add(search)
        return list(offers.values())

    def prebook(self, offer_id: str, ctx: Context) -> Prebook:
        search_id, position = chance.parse_item_id(offer_id) or ("", 0)
        search = self._searches.get(search_id)
        rank, plan = divmod(position, len(PLANS))
        hotel = self.find_property(search.hotel_ids[rank]) if search else None
        if search is None or hotel is None:
            raise RefusedError(Reason.UNKNOWN_OFFER, "invalid offerId")
        if ctx.injected(Kind.EXPIRED):
            expired = (*search.expired_offers, offer_id)
            search = self._searches.update(search, expired_offers=expired)
        if ctx.now >= search.created_at + OFFER_LIFETIME or offer_id in search.expired_offers:
            raise RefusedError(Reason.OFFER_EXPIRED, "outdated offerId")
        ctx.refuse_if_armed(Reason.OFFER_GONE, "the rate has sold out")
        rate = rates_of(hotel, search.stay, self._size)[plan]
        self._market.rise_if_armed(rate.identity, ctx)
        prebook = Prebook(
            id=self._store.new_id(9),
            created_at=ctx.now,
            offer=self._offer(offer_id, rate, search.created_at),
            searched_room_price=search.shown.get(position, rate.listed),
            expires_at=ctx.now + PREBOOK_LIFETIME,
        )
        return self._prebooks.add(prebook)

    def find_prebook(self, prebook_id: str) -> Prebook:
        if prebook := self._prebooks.get(prebook_id):
            return prebook
        raise RefusedError(Reason.UNKNOWN_OFFER, "invalid prebookId, rate not found")

    def book(
        self,
        prebook_id: str,
        our_reference: str | None,
        rooms_named: set[int],
        guests: dict[str, Any],
        ctx: Context,
        *,
        supplier: str,
        locator: str | None = None,
        remarks: Sequence[str] = (),
    ) -> Reservation:
        """A prebook can be booked many times. Only a reference prevents a duplicate."""
        if our_reference and any(self.reservations.scan(our_reference)):
            raise RefusedError(Reason.DUPLICATE, "a booking with this reference already exists")
        prebook = self.find_prebook(prebook_id)
        rate = prebook.offer.rate
        if rooms_named != set(range(1, len(rate.stay.rooms) + 1)):
            raise RefusedError(Reason.INVALID, "each room needs a guest", field="guests")
        if ctx.injected(Kind.EXPIRED):
            prebook = self._prebooks.update(prebook, expires_at=ctx.now)
        if ctx.now >= prebook.expires_at:
            raise RefusedError(Reason.OFFER_EXPIRED, "outdated prebookId")
        ctx.refuse_if_armed(Reason.NOT_CONFIRMED, "booking not confirmed")
        self._market.rise_if_armed(rate.identity, ctx)
        if self._market.price(rate.identity, rate.listed) != prebook.offer.room_price:
            raise RefusedError(Reason.PRICE_CHANGED, "outdated prebookId")
        reservation = Reservation(
            id=locator or self._store.new_id(9),
            created_at=ctx.now,
            supplier=supplier,
            offer=prebook.offer,
            prebook_id=prebook.id,
            our_reference=our_reference,
            guests=guests,
            remarks=tuple(remarks),
        )
        return self.reservations.add(reservation)

    def find(self, supplier: str, reservation_id: str) -> Reservation | None:
        """A supplier sees only what it sold."""
        reservation = self.reservations.get(reservation_id)
        return reservation if reservation and reservation.supplier == supplier else None

    def cancel(self, supplier: str, reservation_id: str, ctx: Context) -> Reservation:
        reservation = self.find(supplier, reservation_id)
        if reservation is None:
            raise RefusedError(Reason.NOT_FOUND, "booking id not found")
        if reservation.cancelled_at:
            raise RefusedError(Reason.ALREADY_CANCELLED, "the booking is already cancelled")
        ctx.refuse_if_armed(Reason.NOT_CANCELLABLE, "the hotel will not cancel the booking")
        return self.reservations.update(reservation, cancelled_at=ctx.now)

    def _offer(self, identifier: str, rate: Rate, offered_at: datetime) -> Offer:
        price = self._market.price(rate.identity, rate.listed)
        return Offer(identifier, rate, price, rate.free_until(offered_at))


def _check_stay(stay: Stay, ctx: Context) -> None:
    today = (ctx.now - WESTERNMOST_OFFSET).date()
    if not today <= stay.check_in <= today + SALES_OPEN:
        message = f"check-in must be from {today} to {today + SALES_OPEN}"
        raise RefusedError(Reason.INVALID, message)
    if not 1 <= stay.nights <= LONGEST_STAY:
        message = f"check-out must be 1 to {LONGEST_STAY} nights after check-in"
        raise RefusedError(Reason.INVALID, message)
    if stay.currency not in PER_DOLLAR:
        raise RefusedError(
            Reason.INVALID, f"must be one of {', '.join(PER_DOLLAR)}", field="currency"
        )
