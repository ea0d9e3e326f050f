"""LiteAPI's routes and errors. Its two hosts are the paths /search and /book."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from itertools import groupby
from math import inf

from travelagent.sandbox.faults import Context, Kind, Operation
from travelagent.sandbox.formats.liteapi import payloads, requests
from travelagent.sandbox.geography import airports_at, city_named
from travelagent.sandbox.hotels import venues
from travelagent.sandbox.hotels.desk import HotelDesk
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.hotels.rates import Party, Stay
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Api, Reply, Request, Route, check_key

BAD_INPUT = (400, 4002, "required request field is missing or wrong input")
OUTDATED = (408, 4040, "this offer is marked as not valid, please refetch rates for this hotel")
FAILED = (400, 2013, "booking failed")
NOT_PROCESSED = (304, 304, "unable to process request")
ERRORS = {
    Reason.UNAUTHORIZED: (401, 401, "Unauthorized"),
    Reason.INVALID: BAD_INPUT,
    Reason.NOT_FOUND: (204, 204, "booking id not found"),
    Reason.RATE_LIMITED: (429, 429, "too many requests"),
    Reason.INTERNAL: (500, 5000, "unable to process request"),
    Reason.UNAVAILABLE: (503, 503, "service unavailable"),
    Reason.UNKNOWN_OFFER: BAD_INPUT,
    Reason.OFFER_GONE: (400, 2001, "no availability found"),
    Reason.OFFER_EXPIRED: OUTDATED,
    Reason.PRICE_CHANGED: OUTDATED,
    Reason.NOT_CONFIRMED: FAILED,
    Reason.DUPLICATE: (400, 4005, "duplicate booking attempt with existing client reference"),
    Reason.NOT_CANCELLABLE: NOT_PROCESSED,
    Reason.ALREADY_CANCELLED: NOT_PROCESSED,
}


class LiteApi(Api):
    prefix = "/liteapi"

    def __init__(self, desk: HotelDesk) -> None:
        self._desk = desk
        search, book, look_up = r"/search/v3\.0", r"/book/v3\.0", Operation.HOTEL_LOOK_UP
        self.routes = (
            Route("POST", f"{search}/hotels/rates", Operation.HOTEL_SEARCH, self._rates),
            Route("GET", f"{search}/data/hotels", Operation.HOTEL_VERIFY, self._list_hotels),
            Route("GET", f"{search}/data/hotel", Operation.HOTEL_VERIFY, self._get_hotel),
            Route("GET", f"{search}/data/facilities", Operation.HOTEL_FACILITIES, _facilities),
            Route("GET", f"{search}/data/places", Operation.HOTEL_PLACE, self._find_places),
            Route("GET", f"{search}/data/places/([^/]+)", Operation.HOTEL_PLACE, self._get_place),
            Route("POST", f"{book}/rates/prebook", Operation.HOTEL_PRICE, self._prebook),
            Route("POST", f"{book}/rates/book", Operation.HOTEL_BOOK, self._book),
            Route("GET", f"{book}/bookings", look_up, self._find_bookings),
            Route("GET", f"{book}/bookings/", look_up, self._list_bookings),
            Route("GET", f"{book}/bookings/([^/]+)", look_up, self._get_booking),
            Route("PUT", f"{book}/bookings/([^/]+)", Operation.HOTEL_CANCEL, self._cancel),
        )

    def authenticate(self, request: Request) -> None:
        check_key(request.headers.get("x-api-key", ""))

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        status, code, message = ERRORS[refusal.reason]
        if refusal.code == "unknown_route":
            status, code, message = 404, 404, "not found"
        elif status == 408 and request.path.endswith("/book"):
            status = 400  # The specification files every booking error under 400.
        if status in (204, 304):
            return Reply(status)  # The specification shows bodies, which HTTP forbids here.
        description = ": ".join(filter(None, (refusal.field, refusal.message)))
        error = {"code": code, "message": message, "description": description}
        headers = {"Retry-After": "1"} if refusal.reason is Reason.RATE_LIMITED else {}
        return Reply.json(status, {"error": error}, headers)

    def _rates(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_json(requests.Rates, request)
        rooms = tuple(Party(room.adults, tuple(room.children)) for room in asked.occupancies)
        is_member = any(card.program_id == "HH" for card in asked.loyalty_program_details)
        chain = "Hilton" if is_member and asked.loyalty_program == "HH" else None
        stay = Stay(asked.checkin, asked.checkout, rooms, asked.currency, chain)
        hotels = self._hotels(asked, asked.hotel_ids, asked.iata_code)
        offers = [
            offer
            for offer in self._desk.search(hotels, stay, ctx)
            if offer.free_until or not asked.refundable_rates_only
        ]
        if not offers:
            return Reply(204)
        groups = [
            list(group)[: asked.max_rates_per_hotel]
            for _, group in groupby(offers, lambda offer: offer.rate.hotel.id)
        ]
        if asked.sort and asked.sort[0].field == "price":
            descending = asked.sort[0].direction == "descending"
            groups.sort(key=lambda group: group[0].price.amount, reverse=descending)
        payload = {"data": [payloads.rates(group) for group in groups], "sandbox": True}
        if asked.include_hotel_data or asked.hotel_ids is None:
            payload["hotels"] = [payloads.searched_hotel(group[0].rate.hotel) for group in groups]
        return Reply.json(200, payload)

    def _list_hotels(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListHotels, request)
        ids = asked.hotel_ids.split(",") if asked.hotel_ids else None
        if ids and len(ids) > requests.MAX_HOTEL_IDS:
            message = f"at most {requests.MAX_HOTEL_IDS} ids"
            raise RefusedError(Reason.INVALID, message, field="hotelIds")
        hotels = self._hotels(asked, ids)
        data = [payloads.listed_hotel(hotel) for hotel in hotels]
        found = [hotel.id for hotel in hotels]
        return Reply.json(200, {"data": data, "hotelIds": found, "total": len(hotels)})

    def _get_hotel(self, request: Request, ctx: Context) -> Reply:
        hotel = self._desk.find_property(self.read_query(requests.OneHotel, request).hotel_id)
        if hotel is None:
            raise RefusedError(Reason.INVALID, "hotelId is missing or invalid")
        return Reply.json(200, {"data": payloads.hotel_details(hotel)})

    def _find_places(self, request: Request, ctx: Context) -> Reply:
        text = self.read_query(requests.FindPlaces, request).text_query
        venue = None if ctx.injected(Kind.NO_RESULTS) else venues.find(text)
        return Reply.json(200, {"data": [payloads.suggested_place(venue)] if venue else []})

    def _get_place(self, request: Request, ctx: Context, place_id: str) -> Reply:
        venue = venues.with_id(place_id)
        if venue is None:
            raise RefusedError(Reason.INVALID, "invalid place ID")
        return Reply.json(200, {"data": payloads.place(venue)})

    def _hotels(
        self, place: requests.Place, ids: Sequence[str] | None, iata_code: str | None = None
    ) -> list[Property]:
        hotels: Sequence[Property]
        if ids is not None:
            hotels = tuple(filter(None, map(self._desk.find_property, dict.fromkeys(ids))))
        elif place.latitude is not None and place.longitude is not None:
            km = (place.radius or inf) / 1000
            hotels = self._desk.properties_near(place.latitude, place.longitude, km)
        else:
            city = _city(place, iata_code)
            hotels = self._desk.properties_in(city) if city else ()
        name = (place.hotel_name or "").casefold()
        matches = [hotel for hotel in hotels if name in hotel.name.casefold()]
        return matches[place.offset : place.offset + place.limit]

    def _prebook(self, request: Request, ctx: Context) -> Reply:
        self.read_query(requests.Timeout, request)
        prebook = self._desk.prebook(self.read_json(requests.Prebook, request).offer_id, ctx)
        return Reply.json(200, {"data": payloads.prebook(prebook)})

    def _book(self, request: Request, ctx: Context) -> Reply:
        self.read_query(requests.Timeout, request)
        body = self.read_json(requests.Book, request)
        reservation = self._desk.book(
            body.prebook_id,
            body.client_reference,
            {guest.occupancy_number for guest in body.guests},
            body.model_dump(by_alias=True, include={"holder", "guests", "custom_tags"}),
            ctx,
            supplier=self.name,
        )
        return Reply.json(200, {"data": payloads.booking(reservation), "sandbox": True})

    def _find_bookings(self, request: Request, ctx: Context) -> Reply:
        reference = self.read_query(requests.FindBookings, request).client_reference
        found = self._desk.reservations.scan(reference)
        return Reply.json(200, {"data": [payloads.booking(stay, "rooms") for stay in found]})

    def _list_bookings(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListBookings, request)
        reservations = self._desk.reservations.scan(
            since=_timestamp(asked.booking_start_date, time.min),
            until=_timestamp(asked.booking_end_date, time.max),
        )
        rows = [
            payloads.booking_row(reservation)
            for reservation in reservations
            if reservation.supplier == self.name
            and reservation.offer.rate.stay.check_out >= (asked.start_date or date.min)
            and reservation.offer.rate.stay.check_in <= (asked.end_date or date.max)
            and asked.status in (None, payloads.status(reservation))
        ]
        return Reply.json(200, {"count": len(rows), "data": rows})

    def _get_booking(self, request: Request, ctx: Context, booking_id: str) -> Reply:
        self.read_query(requests.Timeout, request)
        reservation = self._desk.find(self.name, booking_id)
        return (
            Reply.json(200, {"data": payloads.booking(reservation)}) if reservation else Reply(204)
        )

    def _cancel(self, request: Request, ctx: Context, booking_id: str) -> Reply:
        self.read_query(requests.Timeout, request)
        cancelled = self._desk.cancel(self.name, booking_id, ctx)
        return Reply.json(200, {"data": payloads.cancellation(cancelled), "sandbox": True})


def _facilities(request: Request, ctx: Context) -> Reply:
    return Reply.json(200, {"data": payloads.facilities()})


def _city(place: requests.Place, iata_code: str | None) -> str | None:
    if place.city_name and place.country_code:
        return city_named(place.city_name, place.country_code)
    if iata_code:
        return next((airport.city_codes[0] for airport in airports_at(iata_code)), None)
    message = "give hotelIds, cityName with countryCode, latitude with longitude, or iataCode"
    raise RefusedError(Reason.INVALID, message)


def _timestamp(day: date | None, clock: time) -> float | None:
    return datetime.combine(day, clock, UTC).timestamp() if day else None
