"""The requests behind each hotel operation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from travelagent.domain.landmarks import Landmark
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.trips import Facility
from travelagent.suppliers.adapter import Adapter, Call, Writer
from travelagent.suppliers.cancelling import require_live, require_refund
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import connect, path_segment
from travelagent.suppliers.liteapi import content, errors, wire
from travelagent.suppliers.outcomes import Done, Outcome, Recovery, Unknown
from travelagent.suppliers.pictures import Pictures
from travelagent.suppliers.protocols import (
    CancellationTerms,
    Capabilities,
    Doubt,
    HotelQuery,
    Operation,
    Property,
    Record,
    Write,
)
from travelagent.suppliers.reading import UNREADABLE

MAX_HOTELS = 100
RATES_ASKED_FOR = 25
MAX_PROPERTY_IDS = 500
"""The ids must all fit in one URL."""
PROGRAMME_IDS = {"hilton": "HH"}
"""LiteAPI's documents give the id of no other programme."""


class LiteApi(Adapter):
    """Books one room for all the travelers of a query."""

    name = wire.NAME
    capabilities = Capabilities(
        cancel=True,
        find_lost=True,
        find_places=True,
        hotel_programmes=tuple(PROGRAMME_IDS),
        accessibility_needs=True,
        remark_pattern=".{1,500}",
    )

    def __init__(
        self,
        *,
        key: str,
        search_url: str = "https://api.liteapi.travel/v3.0",
        booking_url: str = "https://book.liteapi.travel/v3.0",
        sandbox_pictures_url: str = "",
        payment_method: str = "ACC_CREDIT_CARD",
        timeout: float,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        headers = {"X-API-Key": key, "Accept": "application/json"}
        super().__init__(connect(booking_url, headers, transport), errors.check, timeout)
        self._search_url = search_url.rstrip("/")
        self._payment_method = payment_method
        self._facilities: dict[int, Facility] | None = None
        self.pictures = Pictures(content.PICTURE_HOSTS, sandbox_pictures_url, transport)

    def search(self, query: HotelQuery) -> Outcome[Sequence[HotelOffer]]:
        return self._ask(lambda call: self._search(call, query))

    def verify(self, property_ids: Sequence[str]) -> Outcome[Sequence[Property]]:
        if not property_ids:
            return Done([])
        return self._ask(lambda call: self._verify(call, list(dict.fromkeys(property_ids))))

    def find_place(self, text: str) -> Outcome[Landmark | None]:
        return self._ask(lambda call: self._find_place(call, text))

    def price(self, offer: HotelOffer) -> Outcome[HotelOffer]:
        return self._ask(lambda call: _prebook(call, offer))

    def doubt(self, write: Write) -> Doubt:
        return Doubt.LOOK_UP

    def _probe(self, call: Call) -> None:
        call.read("GET", "/bookings", params={"clientReference": "access-check"})

    def _writers(self) -> Mapping[Operation, Writer]:
        return {Operation.BOOK_HOTEL: self._book, Operation.CANCEL_HOTEL: _cancel}

    def _search(self, call: Call, query: HotelQuery) -> Sequence[HotelOffer]:
        # By coordinates, because a name and a country do not tell one Portland from the other.
        request = {
            "latitude": query.centre.latitude,
            "longitude": query.centre.longitude,
            "radius": query.radius_km * 1000,
            "checkin": str(query.check_in),
            "checkout": str(query.check_out),
            "occupancies": [{"adults": query.adults}],
            "currency": query.currency,
            "guestNationality": query.nationality,
            "limit": MAX_HOTELS,
            "maxRatesPerHotel": RATES_ASKED_FOR,
            "includeHotelData": True,
            "timeout": _supplier_timeout(call, at_most=10),
        }
        if member := query.accounts.member:
            details = [
                {"programId": PROGRAMME_IDS[card.programme], "membershipId": card.number}
                for card in member.documents.hotel_loyalty
            ]
            request |= {"loyaltyProgram": details[0]["programId"], "loyaltyProgramDetails": details}
        body = _read_or_none(call, "POST", f"{self._search_url}/hotels/rates", json=request)
        offers = [] if body is None else wire.read_search(body, query, datetime.now(UTC))
        return sorted(offers, key=lambda offer: offer.price.amount)

    def _verify(self, call: Call, property_ids: list[str]) -> Sequence[Property]:
        if len(property_ids) > MAX_PROPERTY_IDS:
            detail = f"At most {MAX_PROPERTY_IDS} hotels can be verified at once."
            call.refuse("too_many_properties", Recovery.PERSON, detail)
        params = {"hotelIds": ",".join(property_ids), "limit": len(property_ids)}
        body = _read_or_none(call, "GET", f"{self._search_url}/data/hotels", params=params)
        hotels = () if body is None else content.HotelRegister.model_validate(body).data
        named = self._name_facilities(call) if any(hotel.facility_ids for hotel in hotels) else {}
        return [
            hotel.read(named)
            for hotel in hotels
            if hotel.id in property_ids and not hotel.deleted_at
        ]

    def _name_facilities(self, call: Call) -> dict[int, Facility]:
        """Read once for each process. If that fails, hotels are still shown, with none listed."""
        if self._facilities is None:
            with suppress(CallError, *UNREADABLE):
                body = call.read("GET", f"{self._search_url}/data/facilities").json()
                self._facilities = content.Facilities.model_validate(body).read()
        return self._facilities or {}

    def _find_place(self, call: Call, text: str) -> Landmark | None:
        url = f"{self._search_url}/data/places"
        body = _read_or_none(call, "GET", url, params={"textQuery": text})
        matches = () if body is None else content.Suggestions.model_validate(body).data
        if not matches:
            return None
        reply = call.read("GET", f"{url}/{path_segment(matches[0].place_id)}")
        return content.Place.model_validate(reply.json()["data"]).read()

    def _book(self, call: Call, write: Write) -> Record:
        offer = call.require(write.offer, "offer")
        guest = call.require(next(iter(write.passengers), None), "guest")
        if "prebook" not in offer.payload:
            call.refuse("not_priced", Recovery.REPRICE, "The rate has not been priced.")
        # The request names no amount, so LiteAPI cannot refuse a wrong one for us.
        call.require_price(offer.price, write, or_less=True)
        prebook = wire.Prebook.model_validate(offer.payload["prebook"])
        person = {
            "firstName": guest.given_name,
            "lastName": guest.family_name,
            "email": guest.email,
            "phone": guest.phone,
        }
        occupant = person | ({"remarks": write.room_request} if write.room_request else {})
        request = {
            "prebookId": prebook.prebook_id,
            "clientReference": write.reference,
            "holder": person,
            "guests": [
                {"occupancyNumber": rate.occupancy_number, **occupant} for rate in prebook.rates
            ],
            "payment": {"method": self._payment_method},
        }
        reply = call.write("POST", "/rates/book", json=request)
        record = wire.Booking.model_validate(reply.json()["data"]).read()
        return record.replace(our_reference=write.reference)

    def _find_created(self, call: Call, write: Write) -> Record | None:
        bookings = _list_bookings(call, "/bookings", clientReference=write.reference)
        ours = (
            booking.read() for booking in bookings if booking.client_reference == write.reference
        )
        return max(ours, key=lambda record: record.status.live, default=None)

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        body = _read_or_none(call, "GET", _booking_url(identifier))
        return None if body is None else wire.Booking.model_validate(body["data"]).read()

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        booking = _get_booking(call, record.id)
        require_live(call, booking.read())
        return booking.cancellation_policy.quote(call)

    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]:
        # The filter takes days in an unstated zone, so ask for one more at each end.
        day = timedelta(days=1)
        bookings = _list_bookings(
            call,
            "/bookings/",
            bookingStartDate=str(since.astimezone(UTC).date() - day),
            bookingEndDate=str(datetime.now(UTC).date() + day),
        )
        since = since.replace(microsecond=0)
        return [booking.read() for booking in bookings if (booking.created_at or since) >= since]


def _prebook(call: Call, offer: HotelOffer) -> HotelOffer:
    reply = call.read(
        "POST",
        "/rates/prebook",
        params={"timeout": _supplier_timeout(call, at_most=60)},
        json={"offerId": offer.id, "usePaymentSdk": False},
    )
    priced = wire.read_prebook(reply.json()["data"], offer, datetime.now(UTC))
    if priced.property_id != offer.property_id:
        call.refuse("another_hotel", Recovery.DROP_OFFER, "The rate came back for another hotel.")
    return priced


def _cancel(call: Call, write: Write) -> Record:
    booking = _get_booking(call, call.require(write.target, "booking").id)
    if not (record := booking.read()).status.live:
        return record
    require_refund(call, booking.cancellation_policy.least_refund(call), write)
    reply = call.write("PUT", _booking_url(booking.id))
    record = wire.Cancellation.model_validate(reply.json()["data"]).applied_to(booking)
    if record.status.live:
        raise CallError(Unknown("not_shown_yet", "The booking does not show as cancelled yet."))
    return record


def _get_booking(call: Call, booking_id: str) -> wire.Booking:
    return wire.Booking.model_validate(call.read("GET", _booking_url(booking_id)).json()["data"])


def _list_bookings(call: Call, url: str, **params: str) -> list[wire.Booking]:
    body = _read_or_none(call, "GET", url, params=params)
    rows = [] if body is None else wire.Bookings.model_validate(body).data
    return [wire.Booking.model_validate(row) for row in rows]


def _read_or_none(call: Call, method: str, url: str, **parts: Any) -> Any:
    """The body, or None if LiteAPI reports no such booking or no availability."""
    try:
        return dict(call.read(method, url, **parts).json())
    except CallError as error:
        if error.failure.code in errors.FOUND_NOTHING:
            return None
        raise


def _supplier_timeout(call: Call, *, at_most: int) -> int:
    """How many seconds LiteAPI may wait for hotels and still answer before our deadline."""
    return min(max(int(call.seconds_left / 2), 1), at_most)


def _booking_url(booking_id: str) -> str:
    return f"/bookings/{path_segment(booking_id)}"
