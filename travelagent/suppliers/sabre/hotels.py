"""The requests behind each hotel operation."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.suppliers.adapter import Call, Writer
from travelagent.suppliers.cancelling import require_live, require_refund
from travelagent.suppliers.outcomes import Done, Outcome, Recovery
from travelagent.suppliers.pictures import Pictures
from travelagent.suppliers.protocols import (
    CancellationTerms,
    Capabilities,
    HotelQuery,
    Operation,
    Property,
    Record,
    Status,
    Write,
)
from travelagent.suppliers.sabre import lodging, office
from travelagent.suppliers.sabre.bookings import Booking, price_remark
from travelagent.suppliers.sabre.office import Json

MAX_HOTELS = 40
"""Sabre serves the rates of any further hotels from a cache."""
MAX_PROPERTY_IDS = 5_000
REMARK_PATTERN = "[A-Za-z0-9 .-]{1,70}"
"""Sabre's examples state no limits, so a request must fit one plain line of a PNR."""


class SabreHotels(office.Office):
    """Books one room, in a PNR of its own, on the agency's guarantee and never on a card."""

    name = lodging.NAME
    capabilities = Capabilities(
        cancel=True, accessibility_needs=True, names=office.NAMES, remark_pattern=REMARK_PATTERN
    )

    def __init__(
        self, *, iata_number: str | None = None, sandbox_pictures_url: str = "", **access: Any
    ) -> None:
        super().__init__(**access)
        self.pictures = Pictures(
            lodging.PICTURE_HOSTS, sandbox_pictures_url, access.get("transport")
        )
        by_number = {"type": "AGENCY_IATA", "agencyIataNumber": iata_number}
        self._guarantees: dict[int, Json] = {lodging.AGENCY_IATA: by_number} if iata_number else {}
        self._guarantees[lodging.AGENCY_NAME] = {
            "type": "AGENCY_NAME",
            "agencyAddress": self._address,
        }

    def search(self, query: HotelQuery) -> Outcome[Sequence[HotelOffer]]:
        return self._ask(lambda call: self._search(call, query))

    def verify(self, property_ids: Sequence[str]) -> Outcome[Sequence[Property]]:
        # Sabre's codes are numbers, and one that is not would fail the whole request.
        codes = [
            code for code in dict.fromkeys(property_ids) if code.isascii() and code.isdecimal()
        ]
        return self._ask(lambda call: _verify(call, codes)) if codes else Done([])

    def price(self, offer: HotelOffer) -> Outcome[HotelOffer]:
        return self._ask(lambda call: self._price(call, offer))

    def _writers(self) -> Mapping[Operation, Writer]:
        return {Operation.BOOK_HOTEL: self._book, Operation.CANCEL_HOTEL: _cancel}

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        booking = office.find_booking(call, identifier)
        return booking.room_record() if booking else None

    def _look_up(self, call: Call, write: Write) -> Record | None:
        record = super()._look_up(call, write)
        return _with_cost(record, write.target) if record and write.target else record

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        booking = office.get_booking(call, record.id)
        room = require_live(call, booking.room_record())
        return booking.hotels[0].cancellation_policy(room.amount).quote(call)

    def _search(self, call: Call, query: HotelQuery) -> Sequence[HotelOffer]:
        centre = {"Latitude": query.centre.latitude, "Longitude": query.centre.longitude}
        criteria = {
            "SortBy": "DistanceFrom",
            "PageSize": MAX_HOTELS,
            "GeoSearch": {"GeoRef": {"Radius": query.radius_km, "UOM": "KM", "GeoCode": centre}},
            "ImageRef": {"Type": "MEDIUM", "LanguageCode": "EN"},
            "RateInfoRef": {
                "CurrencyCode": query.currency,
                "ConvertedRateInfoOnly": False,
                # The lowest rate of each source is the most that one search gives.
                "BestOnly": "2",
                "PrepaidQualifier": "IncludePrepaid",
                "TravellerCountry": query.nationality,
                "StayDateTimeRange": {
                    "StartDate": str(query.check_in),
                    "EndDate": str(query.check_out),
                },
                "Rooms": {"Room": [{"Index": 1, "Adults": query.adults}]},
            },
        }
        request = {"GetHotelAvailRQ": {"SearchCriteria": criteria}}
        body = office.search(call, "/v5/get/hotelavail", request)
        if body is None:
            return []
        found = lodging.Availability.model_validate(body["GetHotelAvailRS"]["HotelAvailInfos"])
        offers = self._read(found.hotel_avail_info, query)
        return sorted(offers, key=lambda offer: offer.price.amount)

    def _price(self, call: Call, offer: HotelOffer) -> HotelOffer:
        payload = lodging.Payload.model_validate(offer.payload)
        request = {"HotelPriceCheckRQ": {"RateInfoRef": {"RateKey": payload.rate_key}}}
        body = call.read("POST", "/v5/hotel/pricecheck", json=request).json()
        rates = self._read([body["HotelPriceCheckRS"]["PriceCheckInfo"]], payload.query)
        # A booking key is for one rate. With several, nothing says which it would book.
        if [rate.property_id for rate in rates] != [offer.property_id]:
            call.refuse("rate_gone", Recovery.DROP_OFFER, "The rate can no longer be booked.")
        return rates[0].described_as(offer).replace(id=offer.id)

    def _read(self, listings: Sequence[Any], query: HotelQuery) -> list[HotelOffer]:
        return lodging.read_rates(listings, query, self._guarantees, datetime.now(UTC))

    def _book(self, call: Call, write: Write) -> Record:
        offer = call.require(write.offer, "offer")
        payload = lodging.Payload.model_validate(offer.payload)
        if payload.booking_key is None or payload.guarantee not in self._guarantees:
            call.refuse("not_priced", Recovery.REPRICE, "The rate has not been priced.")
        # The request names no amount: the booking key stands for the price that was checked.
        call.require_price(offer.price, write, or_less=True)
        call.require_party(payload.query.adults, write)
        request = self._new_pnr(call, write, price_remark("ROOM", offer.price))
        request["hotel"] = {
            "bookingKey": payload.booking_key,
            "rooms": [{"travelerIndices": list(range(1, len(write.passengers) + 1))}],
            "paymentPolicy": payload.policy,
            "formOfPayment": 1,
        }
        if write.room_request:
            request["hotel"]["specialInstruction"] = write.room_request
        request["payment"] = {"formsOfPayment": [self._guarantees[payload.guarantee]]}
        fallback = office.requested_record(Status.PENDING, offer.price, write)
        return office.create(call, request, Booking.room_record, fallback)


def _verify(call: Call, codes: list[str]) -> Sequence[Property]:
    if len(codes) > MAX_PROPERTY_IDS:
        detail = f"At most {MAX_PROPERTY_IDS} hotels can be verified at once."
        call.refuse("too_many_properties", Recovery.PERSON, detail)
    references = [{"HotelCode": code, "CodeContext": "GLOBAL"} for code in codes]
    request = {"GetHotelListRQ": {"HotelRefs": {"HotelRef": references}}}
    body = office.search(call, "/v4.1.0/get/hotellist", request)
    if body is None:
        return []
    register = lodging.HotelRegister.model_validate(body["GetHotelListRS"]["HotelInfos"])
    return [
        Property(id=hotel.hotel_code, name=hotel.hotel_name)
        for hotel in register.hotel_info
        if hotel.hotel_code in codes and hotel.hotel_name
    ]


def _cancel(call: Call, write: Write) -> Record:
    known = call.require(write.target, "reservation")
    booking = office.get_booking(call, known.id)
    record = office.require_record(booking.room_record())
    if not record.status.live:
        return _with_cost(record, known)
    # Sabre cancels whatever the penalty, and does not say afterwards what it was.
    refund = booking.hotels[0].cancellation_policy(record.amount).least_refund(call)
    require_refund(call, refund, write)
    office.cancel_items(call, known.id, "hotels", [hotel.item_id for hotel in booking.hotels])
    after = office.require_record(office.get_booking(call, known.id).room_record())
    if after.status.live:
        raise office.not_shown_yet("cancellation")
    penalty = record.amount - refund
    return after.replace(amount=record.amount, penalty=penalty, penalty_shown=not penalty)


def _with_cost(record: Record, before: Record) -> Record:
    """Fill in the penalty: a room that we see cancelled before its deadline cost nothing."""
    if record.status.live:
        return record
    if not before.status.live:
        return before
    in_time = before.free_until is not None and datetime.now(UTC) < before.free_until
    return record.replace(penalty=record.amount * 0, penalty_shown=True) if in_time else record
