"""Travelport's routes and errors."""

import re
from collections.abc import Callable
from datetime import timedelta
from urllib.parse import parse_qsl

from pydantic import BaseModel

from travelagent.sandbox import chance, tokens
from travelagent.sandbox.faults import Context, Operation
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.formats.travelport import payloads, requests
from travelagent.sandbox.formats.travelport.catalogs import Catalogs
from travelagent.sandbox.formats.travelport.workbenches import SYSTEM, Workbenches
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Store
from travelagent.sandbox.wire import Api, Json, Reply, Request, Route, check_key

TOKEN_PATH = "/oauth/token"
TOKEN_LIFETIME = timedelta(hours=24)

STATUSES = {
    Reason.UNAUTHORIZED: 401,
    Reason.INVALID: 400,
    Reason.NOT_CANCELLABLE: 400,
    Reason.RATE_LIMITED: 429,
    Reason.INTERNAL: 500,
    Reason.UNAVAILABLE: 503,
}
"""Every other error comes inside a 200."""
CODES = {
    Reason.UNAUTHORIZED: "2500",
    Reason.INTERNAL: "2599",
    Reason.NOT_FOUND: "4132",
    Reason.UNKNOWN_OFFER: "4101",
    Reason.OFFER_EXPIRED: "4101",
    Reason.OFFER_GONE: "9010",
    Reason.HOLD_LAPSED: "9010",
    Reason.NOT_CONFIRMED: "4012",
}
"""An error whose real Travelport code is unknown is sent without one."""

Handler = Callable[..., Json]


class Travelport(Api):
    prefix = "/travelport"

    def __init__(self, store: Store, desk: GdsDesk) -> None:
        self._desk = desk
        self._catalogs, self._benches = Catalogs(store, desk), Workbenches(store, desk)
        self._envelopes: dict[str, str] = {}
        one, by_reference = "([^/]+)", "offers/buildfromcatalogproductofferings"
        sessions = "air/book/session/reservationworkbench"
        reservation = f"air/book/reservation/reservations/{one}"
        step, look_up = Operation.FLIGHT_WORKBENCH, Operation.FLIGHT_LOOK_UP
        search, price = Operation.FLIGHT_SEARCH, Operation.FLIGHT_PRICE
        cancel, serve = Operation.FLIGHT_CANCEL, self._serve

        def add(area: str, part: str, name: str, handler: Handler) -> Route:
            return serve(
                "POST", f"air/{area}/reservationworkbench/{one}/{part}", step, name, handler
            )

        self.routes = (
            Route("POST", TOKEN_PATH, Operation.SIGN_IN, self._sign_in),
            serve(
                "POST",
                "air/catalog/search/catalogproductofferings",
                search,
                "CatalogProductOfferings",
                self._search,
            ),
            serve("POST", f"air/price/{by_reference}", price, "OfferList", self._price),
            serve("POST", sessions, step, "Reservation", self._open),
            serve("POST", f"{sessions}/buildfromlocator", step, "Reservation", self._reopen),
            serve("GET", f"{sessions}/{one}", step, "Reservation", self._show),
            Route("DELETE", f"/11/{sessions}/{one}", step, self._discard),
            add("book/airoffer", by_reference, "OfferList", self._add_offer),
            add("book/traveler", "travelers", "Traveler", self._add_traveler),
            add("book/primarycontact", "primarycontacts", "PrimaryContact", self._add_contact),
            add("ticket/travelagency", "travelagency", "TravelAgency", self._add_agency),
            add("book/remarks", "reservationcomments/list", "ReservationCommentList", self._note),
            add("payment", "formofpayment", "FormOfPayment", self._add_cash),
            add("paymentoffer", "payments", "Payment", self._pay),
            serve("POST", reservation, self._hold_or_ticket, "Reservation", self._commit),
            serve("GET", reservation, look_up, "Reservation", self._retrieve),
            serve("POST", "air/ticket/tickets/getbylocator", look_up, "TicketList", self._tickets),
            serve("POST", "documents/void", cancel, "DocumentVoidList", self._void),
            serve(
                "POST",
                f"air/receipt/reservations/{one}/receipts",
                cancel,
                "ReceiptList",
                self._cancel,
            ),
        )

    def authenticate(self, request: Request) -> None:
        if request.path == self.prefix + TOKEN_PATH:
            return
        tokens.check(SYSTEM, request.bearer)
        # WSGI turns a header's underscores into hyphens.
        headers = {name.replace("_", "-"): text for name, text in request.headers.items()}
        check_key(headers.get("xauth-travelport-accessgroup") or headers.get("tvp-pcc-core", ""))
        if headers.get("accept-version") != "11":
            raise RefusedError(Reason.INVALID, "The Accept-Version header must be 11.")

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        status = 404 if refusal.code == "unknown_route" else STATUSES.get(refusal.reason, 200)
        headers = {"Retry-After": "1"} if refusal.reason is Reason.RATE_LIMITED else {}
        path = request.path.removeprefix(self.prefix)
        if path == TOKEN_PATH:
            code = {400: "invalid_request", 401: "invalid_client"}.get(status, "server_error")
            return Reply.json(
                status, {"error": code, "error_description": refusal.message}, headers
            )
        message = f"{refusal.field}: {refusal.message}" if refusal.field else refusal.message
        error: Json = {"@type": "ErrorDetail", "StatusCode": status, "Message": message}
        own = refusal.code if refusal.code and refusal.code.isdecimal() else None
        if status != 404 and (source_code := own or CODES.get(refusal.reason)):
            error["SourceCode"] = source_code
        names = (name for pattern, name in self._envelopes.items() if re.fullmatch(pattern, path))
        body = {
            "transactionId": chance.token(20, ctx.now, path),
            "Result": {"@type": "Result", "Error": [error]},
        }
        return Reply.json(status, _enveloped(next(names, "Error"), body), headers)

    def _serve(
        self,
        method: str,
        path: str,
        operation: Operation | Callable[[Request], Operation],
        name: str,
        handler: Handler,
    ) -> Route:
        """A route whose replies, errors included, come in an envelope of that name."""
        self._envelopes[f"/11/{path}"] = name

        def answer(*arguments: object) -> Reply:
            return Reply.json(200, _enveloped(name, handler(*arguments)))

        return Route(method, f"/11/{path}", operation, answer)

    def _sign_in(self, request: Request, ctx: Context) -> Reply:
        fields = dict(parse_qsl(request.body.decode(errors="replace")))
        grant = self.read_fields(requests.Grant, fields)
        person = (grant.username, grant.password) if grant.grant_type == "password" else ()
        for key in (grant.client_id, grant.client_secret, *person):
            check_key(key)
        ctx.refuse_if_armed(Reason.UNAUTHORIZED, "The credentials were refused.")
        token = {
            "access_token": tokens.issue(SYSTEM, ctx.now, TOKEN_LIFETIME),
            "token_type": "Bearer",
            "expires_in": int(TOKEN_LIFETIME.total_seconds()),
        }
        return Reply.json(200, token)

    def _search(self, request: Request, ctx: Context) -> Json:
        return self._catalogs.search(self.read_json(requests.Search, request).query.criteria, ctx)

    def _selected(self, request: Request, ctx: Context) -> str:
        selection = self.read_json(requests.BuildOffer, request).query.selection
        return self._catalogs.find(selection, ctx)

    def _price(self, request: Request, ctx: Context) -> Json:
        offer = self._desk.price(self._selected(request, ctx), ctx)
        return {"OfferID": [payloads.offer(offer.fare, offer.price, offer.id)]}

    def _open(self, request: Request, ctx: Context) -> Json:
        self.read_json(requests.NewWorkbench, request)
        return self._benches.open(ctx)

    def _reopen(self, request: Request, ctx: Context) -> Json:
        return self._benches.open(ctx, self.read_query(requests.Reopen, request).locator)

    def _show(self, request: Request, ctx: Context, key: str) -> Json:
        return {"Reservation": self._benches.show(self._benches.use(key, ctx), ctx)}

    def _discard(self, request: Request, ctx: Context, key: str) -> Reply:
        self._benches.rows.update(self._benches.use(key, ctx), state="discarded")
        return Reply(204)

    def _add_offer(self, request: Request, ctx: Context, key: str) -> Json:
        bench = self._benches.use(key, ctx)
        self._benches.add_offer(bench, self._selected(request, ctx), ctx)
        return {"OfferID": [_receipt("OfferIdentifier", bench.offer_key)]}

    def _add_traveler(self, request: Request, ctx: Context, key: str) -> Json:
        bench = self._benches.use(key, ctx)
        traveler = self.read_json(requests.AddTraveler, request).traveler
        return {"Traveler": self._benches.add_traveler(bench, _as_sent(traveler))}

    def _add_contact(self, request: Request, ctx: Context, key: str) -> Json:
        bench = self._benches.use(key, ctx)
        contact = self.read_json(requests.AddContact, request).contact
        self._benches.add_contact(bench, contact.traveler.identifier.value, _as_sent(contact))
        return {}

    def _add_agency(self, request: Request, ctx: Context, key: str) -> Json:
        agency = self.read_json(requests.AddAgency, request).query.agency
        self._benches.rows.update(self._benches.use(key, ctx), agency=_as_sent(agency))
        return {"TravelAgency": _receipt("TravelAgencyDetail", f"{key}-agency")}

    def _note(self, request: Request, ctx: Context, key: str) -> Json:
        bench = self._benches.use(key, ctx)
        notepads = self.read_json(requests.AddComments, request).query.notepads
        added = [_as_sent(comment) for notepad in notepads for comment in notepad.comments]
        self._benches.rows.update(bench, comments=(*bench.comments, *added))
        return {}

    def _add_cash(self, request: Request, ctx: Context, key: str) -> Json:
        cash = self.read_json(requests.AddCash, request).cash
        self._benches.rows.update(self._benches.use(key, ctx), form_of_payment=cash.id)
        return {"FormOfPayment": _receipt("FormOfPaymentCash", f"{key}-cash")}

    def _pay(self, request: Request, ctx: Context, key: str) -> Json:
        payment = self.read_json(requests.AddPayment, request).payment
        self._benches.pay(self._benches.use(key, ctx), payment)
        return {"Payment": _receipt("PaymentIdentifier", f"{key}-payment")}

    def _hold_or_ticket(self, request: Request) -> Operation:
        bench = self._benches.rows.get(request.path.rpartition("/")[2])
        return Operation.FLIGHT_TICKET if bench and bench.locator else Operation.FLIGHT_HOLD

    def _commit(self, request: Request, ctx: Context, key: str) -> Json:
        options = requests.CommitOptions()
        if request.body:
            options = self.read_json(requests.Commit, request).options
        # Only a late request gets this far without its token.
        return self._benches.commit(key, options, ctx, late=not request.bearer)

    def _retrieve(self, request: Request, ctx: Context, locator: str) -> Json:
        pnr = self._desk.retrieve(SYSTEM, locator, ctx)
        return {"Reservation": payloads.reservation(pnr, ctx.now)}

    def _tickets(self, request: Request, ctx: Context) -> Json:
        locator = self.read_json(requests.GetTickets, request).query.locator.value
        return {"TicketID": payloads.tickets(self._desk.retrieve(SYSTEM, locator, ctx))}

    def _void(self, request: Request, ctx: Context) -> Json:
        """The call reports Complete even if the void fails. Each ticket has its own status."""
        void = self.read_json(requests.Void, request)
        pnr = self._desk.retrieve(SYSTEM, void.locator.value)
        numbers = {number for item in void.document_void for number in item.number or pnr.tickets}
        if not numbers or numbers != set(pnr.tickets):
            raise RefusedError(Reason.INVALID, "The sandbox voids all of a PNR's tickets or none.")
        try:
            self._desk.void(pnr, ctx)
            status = "VOID"
        except RefusedError as refusal:
            status = refusal.message
        return {
            "Result": {"@type": "Result", "status": "Complete"},
            "documentStatus": [
                {"documentType": "Ticket", "number": ticket, "status": status}
                for ticket in pnr.tickets
            ],
        }

    def _cancel(self, request: Request, ctx: Context, locator: str) -> Json:
        """Cancels only the flights. A ticket that was not voided first stays paid for."""
        self._desk.cancel_segments(self._desk.retrieve(SYSTEM, locator), ctx)
        cancellation = {"@type": "CancellationHold", "Locator": {"source": "1G", "value": locator}}
        return {"ReceiptID": [{"@type": "ReceiptCancellation", "Cancellation": cancellation}]}


def _enveloped(name: str, body: Json) -> Json:
    return {f"{name}Response": {"@type": f"{name}Response", **body}}


def _receipt(kind: str, value: str) -> Json:
    return {"@type": kind, "Identifier": payloads.identifier(value)}


def _as_sent(part: BaseModel) -> Json:
    return part.model_dump(mode="json", by_alias=True, exclude_none=True)
