"""Amadeus's routes and errors."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from urllib.parse import parse_qsl

from pydantic_core import ErrorDetails, from_json

from travelagent.domain.offers import Cabin
from travelagent.sandbox import chance, tokens
from travelagent.sandbox.faults import Context, Operation
from travelagent.sandbox.flights.fares import Leg, Query
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.flights.orders import Offer
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.formats.amadeus import payloads, requests
from travelagent.sandbox.formats.amadeus.payloads import View
from travelagent.sandbox.formats.amadeus.requests import Envelope
from travelagent.sandbox.formats.amadeus.returned import ReturnedOffer
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Api, Json, P, Reply, Request, Route, check_key

MEDIA_TYPE = "application/vnd.amadeus+json"
TOKEN_LIFETIME = timedelta(seconds=1799)
TOKEN = "/v1/security/oauth2/token"
OFFERS = "/v2/shopping/flight-offers"
ORDERS = "/v1/booking/flight-orders"

INVALID_DATA = (400, 4926, "INVALID DATA RECEIVED")
NOT_FOUND = (404, 1797, "NOT FOUND")
TICKETING_FAILED = (400, 9112, "TICKETING - TKT")
ERRORS = {
    Reason.UNAUTHORIZED: (401, 38190, "Invalid access token"),
    Reason.INVALID: (400, 477, "INVALID FORMAT"),
    Reason.NOT_FOUND: NOT_FOUND,
    Reason.RATE_LIMITED: (429, 38194, "Too many requests"),
    Reason.INTERNAL: (500, 38189, "Internal error"),
    Reason.UNAVAILABLE: (503, 141, "SYSTEM ERROR HAS OCCURRED"),
    Reason.UNKNOWN_OFFER: INVALID_DATA,
    Reason.OFFER_GONE: (400, 34651, "SEGMENT SELL FAILURE"),
    Reason.OFFER_EXPIRED: (400, 34107, "NOT APPLICABLE FARE"),
    Reason.PRICE_CHANGED: (400, 37200, "PRICE DISCREPANCY"),
    Reason.HOLD_LAPSED: NOT_FOUND,
    Reason.NOT_CANCELLABLE: INVALID_DATA,
}
FINER = {
    "expired": (401, 38192, "Access token expired"),
    "missing": (400, 32171, "MANDATORY DATA MISSING"),
    "no_fare": INVALID_DATA,
    "ticketing": TICKETING_FAILED,
    "unknown_route": (404, 38196, "Resource not found"),
}


class Amadeus(Api):
    prefix = "/amadeus"

    def __init__(self, desk: GdsDesk) -> None:
        self._desk = desk
        self.routes = (
            Route("POST", TOKEN, Operation.SIGN_IN, self._sign_in),
            Route("GET", OFFERS, Operation.FLIGHT_SEARCH, self._simple_search),
            Route("POST", OFFERS, Operation.FLIGHT_SEARCH, self._search),
            Route(
                "POST", "/v1/shopping/flight-offers/pricing", Operation.FLIGHT_PRICE, self._price
            ),
            Route("POST", ORDERS, _hold_or_ticket, self._order),
            Route("GET", f"{ORDERS}/by-reference", Operation.FLIGHT_LOOK_UP, self._by_reference),
            Route("GET", f"{ORDERS}/(.+)", Operation.FLIGHT_LOOK_UP, self._get_order),
            Route("POST", f"{ORDERS}/(.+)/issuance", Operation.FLIGHT_TICKET, self._issue),
            Route("DELETE", f"{ORDERS}/(.+)", Operation.FLIGHT_CANCEL, self._cancel),
        )

    def serves(self, path: str) -> bool:
        """Also serves the root, since Amadeus's own SDKs take a host and a port, but no path."""
        return super().serves(path) or path.startswith(("/v1/", "/v2/"))

    def authenticate(self, request: Request) -> None:
        if not self._signs_in(request):
            tokens.check(self.name, request.bearer)

    def invalid(self, problem: ErrorDetails) -> RefusedError:
        refusal = super().invalid(problem)
        refusal.code = "missing" if problem["type"] == "missing" else None
        return refusal

    def read_json(self, model: type[P], request: Request) -> P:
        if request.headers.get("content-type", "").startswith(MEDIA_TYPE):
            request = replace(request, headers={"content-type": "application/json"})
        return super().read_json(model, request)

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        status, code, title = FINER.get(refusal.code or "") or ERRORS[refusal.reason]
        headers = {"Ama-Request-Id": chance.token(14, ctx.now, request.path)}
        if self._signs_in(request) and status in (400, 401):
            kind = "invalid_client" if status == 401 else "invalid_request"
            body = {"error": kind, "error_description": refusal.message}
            return Reply.json(
                status, body | {"code": 38187, "title": "Invalid parameters"}, headers
            )
        issue: Json = {"status": status, "code": code, "title": title, "detail": refusal.message}
        if refusal.field:
            in_body = request.method == "POST"
            issue["source"] = (
                {"pointer": f"/{refusal.field}"} if in_body else {"parameter": refusal.field}
            )
        return Reply.json(status, {"errors": [issue]}, headers | {"Content-Type": MEDIA_TYPE})

    def _signs_in(self, request: Request) -> bool:
        return request.path.removeprefix(self.prefix) == TOKEN

    def _sign_in(self, request: Request, ctx: Context) -> Reply:
        fields = dict(parse_qsl(request.body.decode(errors="replace")))
        form = self.read_fields(requests.SignIn, fields)
        check_key(form.client_id)
        check_key(form.client_secret)
        ctx.refuse_if_armed(Reason.UNAUTHORIZED, "The credentials are not valid.")
        grant = {
            "type": "amadeusOAuth2Token",
            "token_type": "Bearer",
            "access_token": tokens.issue(self.name, ctx.now, TOKEN_LIFETIME),
            "expires_in": TOKEN_LIFETIME.seconds,
            "state": "approved",
        }
        return Reply.json(200, grant)

    def _simple_search(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.SimpleSearch, request)
        start, end = asked.origin_location_code, asked.destination_location_code
        legs = [Leg(start, end, asked.departure_date)]
        if asked.return_date:
            legs.append(Leg(end, start, asked.return_date))
        cabin = Cabin[asked.travel_class] if asked.travel_class else None
        query = Query(tuple(legs), asked.adults, cabin, 0 if asked.non_stop else 2)
        return _listing(self._desk.search(query, ctx), View(), most=asked.max, upsells=0)

    def _search(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_json(requests.Search, _overriding(request))
        criteria = asked.search_criteria
        filters, extras = criteria.flight_filters, criteria.additional_information
        query = Query(
            tuple(
                Leg(
                    leg.origin_location_code,
                    leg.destination_location_code,
                    leg.departure_date_time_range.day,
                )
                for leg in asked.origin_destinations
            ),
            len(asked.travelers),
            next((Cabin[wanted.cabin] for wanted in filters.cabin_restrictions), None),
            filters.connection_restriction.max_number_of_connections,
        )
        return _listing(
            self._desk.search(query, ctx),
            View(brands=extras.branded_fares, rules=extras.fare_rules),
            most=criteria.max_flight_offers,
            upsells=criteria.max_upsell_offers,
        )

    def _price(self, request: Request, ctx: Context) -> Reply:
        # Amadeus's Python SDK leaves out X-HTTP-Method-Override when it adds a query.
        self.read_query(requests.PricingOptions, request)
        body = self.read_json(Envelope[requests.Pricing], request).data
        returned = ReturnedOffer.read(body.flight_offers[0])
        try:
            offer = self._recognise(returned, ctx)
        except RefusedError as refusal:
            refusal.code = "no_fare" if refusal.reason is Reason.OFFER_EXPIRED else None
            raise
        view = View(priced=True, brands=returned.view.brands)
        priced = payloads.offer(returned.id, offer.fare, offer.price, view)
        pricing = {"type": "flight-offers-pricing", "flightOffers": [priced]}
        return _data(200, pricing | payloads.requirements(offer.fare))

    def _order(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateOrder], request).data
        returned = ReturnedOffer.read(body.flight_offers[0])
        if sorted(traveler.id for traveler in body.travelers) != [
            str(n + 1) for n in range(returned.seats)
        ]:
            message = "The travelers' ids must be those of the offer, each once."
            raise RefusedError(Reason.INVALID, message, field="data/travelers")
        option, acts_at = body.ticketing_agreement.option, _acts_at(body.ticketing_agreement, ctx)
        offer = self._recognise(returned, ctx)
        if offer.price != returned.price:
            message = f"The total is {offer.price.amount}, not {returned.price.amount}."
            raise RefusedError(Reason.PRICE_CHANGED, message)
        if payloads.requirements(offer.fare) and not all(
            traveler.documents for traveler in body.travelers
        ):
            message, field = "A document is needed.", "data/travelers/documents"
            raise RefusedError(Reason.INVALID, message, field=field, code="missing")
        details = body.model_dump(
            mode="json", by_alias=True, exclude_none=True, exclude={"type", "flight_offers"}
        )
        when = {"dateTime": str(acts_at.date())} if acts_at else {}
        pnr = self._desk.sell(
            self.name,
            offer,
            ctx,
            remarks=[remark.text for remark in body.remarks.general] if body.remarks else (),
            time_limit=acts_at if option == "DELAY_TO_CANCEL" else None,
            details=details | {"ticketingAgreement": {"option": option, **when}},
        )
        if option != "DELAY_TO_CANCEL":
            self._desk.queue_for_ticketing(pnr, replace(ctx, now=acts_at or ctx.now))
        return _data(201, payloads.order(pnr))

    def _get_order(self, request: Request, ctx: Context, order_id: str) -> Reply:
        pnr = self._desk.retrieve(self.name, self._find(order_id, ctx).id, ctx)
        return _data(200, payloads.order(pnr, ctx.now))

    def _by_reference(self, request: Request, ctx: Context) -> Reply:
        locator = self.read_query(requests.ByReference, request).reference
        pnr = _still_shown(self._desk.retrieve(self.name, locator, ctx), ctx)
        return _data(200, [payloads.order(pnr, ctx.now)])

    def _issue(self, request: Request, ctx: Context, order_id: str) -> Reply:
        asked = self.read_json(requests.Issuance, request) if request.body else requests.Issuance()
        pnr = self._find(order_id, ctx)
        if not (asked.data.form_of_payments or "formOfPayments" in pnr.details):
            raise RefusedError(Reason.INVALID, "The order has no form of payment.", code="missing")
        try:
            # The request has no price guard, and the reply no code for a changed price.
            pnr = self._desk.ticket(pnr, ctx, accept_higher_fare=False)
        except RefusedError as refusal:
            if refusal.reason is Reason.HOLD_LAPSED:
                raise
            raise RefusedError(refusal.reason, "No ticket was issued.", code="ticketing") from None
        return _data(200, payloads.order(pnr))

    def _cancel(self, request: Request, ctx: Context, order_id: str) -> Reply:
        pnr = self._find(order_id, ctx)
        if pnr.tickets:
            raise RefusedError(Reason.NOT_CANCELLABLE, "A ticketed order cannot be cancelled.")
        self._desk.cancel_segments(pnr, ctx)
        return Reply(204)

    def _recognise(self, returned: ReturnedOffer, ctx: Context) -> Offer:
        offer_id = self._desk.find_offer(returned.flights, returned.booking_class, returned.seats)
        offer = self._desk.price(offer_id, ctx)
        returned.require_unchanged(offer.fare)
        return offer

    def _find(self, order_id: str, ctx: Context) -> Pnr:
        pnr = self._desk.retrieve(self.name, payloads.locator_in(order_id))
        if order_id != payloads.order_id(pnr):
            raise RefusedError(Reason.NOT_FOUND, "There is no such reservation.")
        return _still_shown(pnr, ctx)


def _hold_or_ticket(request: Request) -> Operation:
    """An order goes to the consolidator unless it says otherwise."""
    with suppress(ValueError, KeyError, TypeError):
        if from_json(request.body)["data"]["ticketingAgreement"]["option"] != "CONFIRM":
            return Operation.FLIGHT_HOLD
    return Operation.FLIGHT_TICKET


def _overriding(request: Request) -> Request:
    if request.headers.get("x-http-method-override") != "GET":
        raise RefusedError(Reason.INVALID, "X-HTTP-Method-Override must be GET.", code="missing")
    return request


def _acts_at(agreement: requests.Agreement, ctx: Context) -> datetime | None:
    """A delay ends at 00:00 on the agency's clock, however soon that is."""
    if agreement.option == "CONFIRM":
        return None
    if agreement.delay is None:
        field = "data/ticketingAgreement/delay"
        raise RefusedError(Reason.INVALID, "A delay is needed.", field=field, code="missing")
    day = ctx.now.astimezone(AGENCY_ZONE).date() + timedelta(days=int(agreement.delay[:-1]))
    return datetime.combine(day, time(), AGENCY_ZONE)


def _still_shown(pnr: Pnr, ctx: Context) -> Pnr:
    """A cancelled or lapsed order is reported as not found."""
    if not pnr.has_segments(ctx.now):
        raise RefusedError(Reason.NOT_FOUND, "There is no such reservation.")
    return pnr


def _listing(offers: list[Offer], view: View, *, most: int, upsells: int) -> Reply:
    """Each itinerary's cheapest fare, and only as many dearer ones as were asked for."""
    listed: Counter[object] = Counter()
    data: list[Json] = []
    for offer in sorted(offers, key=lambda offer: offer.price.amount):
        listed[offer.fare.journeys] += 1
        if listed[offer.fare.journeys] <= 1 + upsells and len(data) < most:
            data.append(payloads.offer(str(len(data) + 1), offer.fare, offer.price, view))
    body = {"meta": {"count": len(data)}, "data": data}
    return Reply.json(200, body, {"Content-Type": MEDIA_TYPE})


def _data(status: int, payload: object) -> Reply:
    return Reply.json(status, {"data": payload}, {"Content-Type": MEDIA_TYPE})
