"""Sabre's routes and errors. Only its gateway uses HTTP statuses: its services fail in a 200."""

import re
from base64 import b64decode
from collections.abc import Callable
from datetime import timedelta
from urllib.parse import parse_qsl

from travelagent.sandbox import tokens
from travelagent.sandbox.faults import Context, Operation
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.formats.sabre import lodging, requests, shopping
from travelagent.sandbox.formats.sabre.bookings import SYSTEM, bad_request
from travelagent.sandbox.formats.sabre.flights import Flights
from travelagent.sandbox.formats.sabre.hotels import Hotels
from travelagent.sandbox.hotels.desk import HotelDesk
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Store
from travelagent.sandbox.wire import Api, Json, P, Reply, Request, Route, check_key

TOKEN = "/v2/auth/token"
ORDERS = "/v1/trip/orders"
AVAILABILITY = "/v5/get/hotelavail"
HOTEL_LIST = "/v4.1.0/get/hotellist"
PRICE_CHECK = "/v5/hotel/pricecheck"
LODGING_REPLIES = {
    AVAILABILITY: "GetHotelAvailRS",
    HOTEL_LIST: "GetHotelListRS",
    PRICE_CHECK: "HotelPriceCheckRS",
}
TOKEN_LIFETIME = timedelta(days=7)

GATEWAY_ERRORS = {
    Reason.UNAUTHORIZED: (401, "ERR.2SG.SEC.INVALID_CREDENTIALS"),
    Reason.RATE_LIMITED: (429, "ERR.2SG.GATEWAY.REQUEST_THROTTLED"),
    Reason.INTERNAL: (500, "ERR.2SG.GATEWAY.TIMEOUT"),
    Reason.UNAVAILABLE: (503, None),
}
CATEGORIES = {
    "UNABLE_TO_CANCEL": "CANCELLATION_ERROR",
    "UNABLE_TO_CHECK_TICKET": "CANCELLATION_ERROR",
    "UNABLE_TO_REFUND_TICKET": "CANCELLATION_ERROR",
    "UNABLE_TO_VOID_TICKET": "CANCELLATION_ERROR",
    "FLIGHT_NOT_FOUND": "INVALID_DATA",
    "SEGMENT_NOT_FOUND": "INVALID_DATA",
}
LEADING_WARNINGS = {
    "voidFlightTickets": "NO_TICKETS_VOIDED",
    "refundFlightTickets": "NO_TICKETS_REFUNDED",
    "cancelBooking": "NO_ITEMS_CANCELLED",
}


class Sabre(Api):
    prefix = f"/{SYSTEM}"

    def __init__(self, store: Store, desk: GdsDesk, hotels: HotelDesk) -> None:
        self._flights = flights = Flights(desk)
        self._rooms = rooms = Hotels(store, hotels)
        look_up = self._by_product(Operation.FLIGHT_LOOK_UP, Operation.HOTEL_LOOK_UP)
        create = self._by_product(Operation.FLIGHT_HOLD, Operation.HOTEL_BOOK)
        cancel = self._by_product(Operation.FLIGHT_CANCEL, Operation.HOTEL_CANCEL)
        post, order, undo = self._post, self._order, Operation.FLIGHT_CANCEL
        self.routes = (
            Route("POST", TOKEN, Operation.SIGN_IN, self._token),
            order("getBooking", look_up, requests.GetBooking, self._get),
            order("createBooking", create, requests.CreateBooking, self._create),
            order("cancelBooking", cancel, requests.CancelBooking, self._cancel),
            order(
                "fulfillFlightTickets", Operation.FLIGHT_TICKET, requests.Fulfill, flights.fulfill
            ),
            order(
                "checkFlightTickets",
                Operation.FLIGHT_CANCEL_QUOTE,
                requests.CheckTickets,
                flights.check,
            ),
            order("voidFlightTickets", undo, requests.VoidTickets, flights.void),
            order("refundFlightTickets", undo, requests.RefundTickets, flights.refund),
            post("/v5/offers/shop", Operation.FLIGHT_SEARCH, shopping.Search, flights.shop),
            post(
                "/v5/shop/flights/revalidate",
                Operation.FLIGHT_PRICE,
                shopping.Revalidation,
                flights.revalidate,
            ),
            post(AVAILABILITY, Operation.HOTEL_SEARCH, lodging.Availability, rooms.search),
            post(HOTEL_LIST, Operation.HOTEL_VERIFY, lodging.HotelList, rooms.list_hotels),
            post(PRICE_CHECK, Operation.HOTEL_PRICE, lodging.PriceCheck, rooms.check_price),
        )

    def authenticate(self, request: Request) -> None:
        if request.path != self.prefix + TOKEN:
            tokens.check(SYSTEM, request.bearer)
            return
        # Each half is encoded, and then the whole again.
        try:
            secret = request.headers.get("authorization", "").removeprefix("Basic ")
            client, password = (_decode(half) for half in _decode(secret).split(":"))
            _, user, pcc, _ = client.split(":")
        except ValueError:
            raise RefusedError(Reason.UNAUTHORIZED, "The credentials are malformed.") from None
        for part in (user, password, pcc):
            check_key(part)

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        message = ": ".join(filter(None, (refusal.field, refusal.message)))
        path = request.path.removeprefix(self.prefix)
        if path == TOKEN and refusal.reason is Reason.UNAUTHORIZED:
            return Reply.json(401, {"error": "invalid_client", "error_description": message})
        if refusal.code == "unknown_route":
            return _gateway_error(403, "ERR.2SG.CLIENT.SERVICE_UNKNOWN", message)
        if refusal.reason in GATEWAY_ERRORS:
            return _gateway_error(*GATEWAY_ERRORS[refusal.reason], message)
        if path.startswith(ORDERS):
            return Reply.json(200, _stamped(_booking_errors(refusal, path), ctx))
        if path in LODGING_REPLIES:
            details = [{"Message": [{"code": refusal.code or "ERR.0161", "value": message}]}]
            results = {"status": "NotProcessed", "Error": [{"SystemSpecificResults": details}]}
            return Reply.json(200, {LODGING_REPLIES[path]: {"ApplicationResults": results}})
        return _gateway_error(400, "ERR.2SG.CLIENT.INVALID_REQUEST", message)

    def _by_product(self, flight: Operation, hotel: Operation) -> Callable[[Request], Operation]:
        """Flights and rooms share three routes. Reads raw bytes, as faults precede validation."""

        def operation(request: Request) -> Operation:
            named = re.search(rb'"confirmationId"\s*:\s*"(\w+)"', request.body)
            is_room = (
                self._rooms.has(named[1].decode()) if named else b'"bookingKey"' in request.body
            )
            return hotel if is_room else flight

        return operation

    def _post(
        self,
        path: str,
        operation: Operation | Callable[[Request], Operation],
        model: type[P],
        handler: Callable[[P, Context], Json],
    ) -> Route:
        def serve(request: Request, ctx: Context) -> Reply:
            return Reply.json(200, handler(self.read_json(model, request), ctx))

        return Route("POST", re.escape(path), operation, serve)

    def _order(
        self,
        action: str,
        operation: Operation | Callable[[Request], Operation],
        model: type[P],
        handler: Callable[[P, Context], Json],
    ) -> Route:
        def stamped(body: P, ctx: Context) -> Json:
            return _stamped(handler(body, ctx), ctx)

        return self._post(f"{ORDERS}/{action}", operation, model, stamped)

    def _token(self, request: Request, ctx: Context) -> Reply:
        ctx.refuse_if_armed(Reason.UNAUTHORIZED, "The credentials were refused.")
        if parse_qsl(request.body.decode(errors="replace")) != [
            ("grant_type", "client_credentials")
        ]:
            raise RefusedError(Reason.INVALID, "must be client_credentials", field="grant_type")
        grant = {
            "access_token": tokens.issue(SYSTEM, ctx.now, TOKEN_LIFETIME),
            "token_type": "bearer",
            "expires_in": int(TOKEN_LIFETIME.total_seconds()),
        }
        return Reply.json(200, grant)

    def _create(self, body: requests.CreateBooking, ctx: Context) -> Json:
        if body.flight_details and not body.hotel:
            return self._flights.create(body, body.flight_details, ctx)
        if body.hotel and not body.flight_details:
            return self._rooms.create(body, body.hotel, ctx)
        raise bad_request("INVALID_COMBINATION", "The sandbox books either flights or a hotel.")

    def _get(self, body: requests.GetBooking, ctx: Context) -> Json:
        return self._seller(body.confirmation_id).get(body, ctx)

    def _cancel(self, body: requests.CancelBooking, ctx: Context) -> Json:
        if body.cancel_all == bool(body.flights or body.hotels):
            code = "INVALID_FLAGS_COMBINATION" if body.cancel_all else "CANCEL_DATA_MISSING"
            raise bad_request(code, "Give either cancelAll or the items to cancel.")
        return self._seller(body.confirmation_id).cancel(body, ctx)

    def _seller(self, locator: str) -> Flights | Hotels:
        return self._rooms if self._rooms.has(locator) else self._flights


def _decode(text: str) -> str:
    return b64decode(text, validate=True).decode()


def _stamped(payload: Json, ctx: Context) -> Json:
    return {"timestamp": f"{ctx.now:%Y-%m-%dT%H:%M:%S}", **payload}


def _gateway_error(status: int, code: str | None, message: str) -> Reply:
    error = {"status": "NotProcessed" if status < 500 else "Unknown", "message": message}
    return Reply.json(status, error | ({"errorCode": code} if code else {}))


def _booking_errors(refusal: RefusedError, path: str) -> Json:
    match refusal.reason:
        case Reason.INVALID:
            category, code = "BAD_REQUEST", refusal.code or "INVALID_VALUE"
        case Reason.NOT_FOUND:
            category, code = "RESOURCE_NOT_FOUND", refusal.code or "BOOKING_NOT_FOUND"
        case _:
            code = refusal.code or "DOWNLINE_SERVICE_ERROR"
            category = CATEGORIES.get(code, "APPLICATION_ERROR")
    error = {"category": category, "type": code, "description": refusal.message}
    if refusal.field:
        error |= {"fieldPath": refusal.field, "fieldName": refusal.field.rpartition("/")[2]}
    warning = LEADING_WARNINGS.get(path.rpartition("/")[2])
    return {"errors": [{"category": "WARNING", "type": warning}, error] if warning else [error]}
