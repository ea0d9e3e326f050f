"""Sabre's routes and errors. Only its gateway uses HTTP statuses: its services fail in a 200."""

from base64 import b64decode
from collections.abc import Callable
from datetime import timedelta
from urllib.parse import parse_qsl

from travelagent.sandbox import tokens
from travelagent.sandbox.faults import Operation, Turn
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.formats.sabre import requests, shopping
from travelagent.sandbox.formats.sabre.bookings import SYSTEM, bad_request
from travelagent.sandbox.formats.sabre.flights import Flights
from travelagent.sandbox.hotels.desk import HotelDesk
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Store
from travelagent.sandbox.wire import Api, Json, P, Reply, Request, Route, check_key

TOKEN = "/v2/auth/token"
ORDERS = "/v1/trip/orders"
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
        self._flights = flights = Flights(store, desk)
        post, order, undo = self._post, self._order, Operation.FLIGHT_CANCEL
        self.routes = (
            Route("POST", TOKEN, Operation.SIGN_IN, self._token),
            order("getBooking", Operation.FLIGHT_LOOK_UP, requests.GetBooking, self._get),
            order("createBooking", Operation.FLIGHT_HOLD, requests.CreateBooking, self._create),
            order("cancelBooking", undo, requests.CancelBooking, self._cancel),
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

    def error(self, refusal: RefusedError, request: Request, turn: Turn) -> Reply:
        message = ": ".join(filter(None, (refusal.field, refusal.message)))
        path = request.path.removeprefix(self.prefix)
        if path == TOKEN and refusal.reason is Reason.UNAUTHORIZED:
            return Reply.json(401, {"error": "invalid_client", "error_description": message})
        if refusal.code == "unknown_route":
            return _gateway_error(403, "ERR.2SG.CLIENT.SERVICE_UNKNOWN", message)
        if refusal.reason in GATEWAY_ERRORS:
            return _gateway_error(*GATEWAY_ERRORS[refusal.reason], message)
        if path.startswith(ORDERS):
            return Reply.json(200, _stamped(_booking_errors(refusal, path), turn))
        return _gateway_error(400, "ERR.2SG.CLIENT.INVALID_REQUEST", message)

    def _post(
        self,
        path: str,
        operation: Operation | Callable[[Request], Operation],
        model: type[P],
        handler: Callable[[P, Turn], Json],
    ) -> Route:
        def serve(request: Request, turn: Turn) -> Reply:
            return Reply.json(200, handler(self.read_json(model, request), turn))

        return Route("POST", path, operation, serve)

    def _order(
        self,
        action: str,
        operation: Operation | Callable[[Request], Operation],
        model: type[P],
        handler: Callable[[P, Turn], Json],
    ) -> Route:
        def stamped(body: P, turn: Turn) -> Json:
            return _stamped(handler(body, turn), turn)

        return self._post(f"{ORDERS}/{action}", operation, model, stamped)

    def _token(self, request: Request, turn: Turn) -> Reply:
        turn.refuse_if_armed(Reason.UNAUTHORIZED, "The credentials were refused.")
        if parse_qsl(request.body.decode(errors="replace")) != [
            ("grant_type", "client_credentials")
        ]:
            raise RefusedError(Reason.INVALID, "must be client_credentials", field="grant_type")
        grant = {
            "access_token": tokens.issue(SYSTEM, turn.now, TOKEN_LIFETIME),
            "token_type": "bearer",
            "expires_in": int(TOKEN_LIFETIME.total_seconds()),
        }
        return Reply.json(200, grant)

    def _create(self, body: requests.CreateBooking, turn: Turn) -> Json:
        if body.flight_details and not body.hotel:
            return self._flights.create(body, body.flight_details, turn)
        raise bad_request("INVALID_COMBINATION", "The sandbox books either flights or a hotel.")

    def _get(self, body: requests.GetBooking, turn: Turn) -> Json:
        return self._flights.get(body, turn)

    def _cancel(self, body: requests.CancelBooking, turn: Turn) -> Json:
        if body.cancel_all == bool(body.flights or body.hotels):
            code = "INVALID_FLAGS_COMBINATION" if body.cancel_all else "CANCEL_DATA_MISSING"
            raise bad_request(code, "Give either cancelAll or the items to cancel.")
        return self._flights.cancel(body, turn)


def _decode(text: str) -> str:
    return b64decode(text, validate=True).decode()


def _stamped(payload: Json, turn: Turn) -> Json:
    return {"timestamp": f"{turn.now:%Y-%m-%dT%H:%M:%S}", **payload}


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
