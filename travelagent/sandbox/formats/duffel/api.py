"""Duffel's routes and errors."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime
from itertools import islice
from typing import TypeVar

from pydantic_core import ErrorDetails, from_json

from travelagent.domain.money import Money
from travelagent.sandbox import chance
from travelagent.sandbox.faults import Context, Operation
from travelagent.sandbox.flights.changes import ChangeDesk
from travelagent.sandbox.flights.desk import FlightDesk
from travelagent.sandbox.flights.fares import Leg, Query
from travelagent.sandbox.flights.orders import Offer
from travelagent.sandbox.formats.duffel import payloads, requests, services
from travelagent.sandbox.formats.duffel.flights import amount, slice_id
from travelagent.sandbox.formats.duffel.requests import Envelope
from travelagent.sandbox.formats.duffel.webhooks import Endpoint, Webhooks
from travelagent.sandbox.prices import discounts
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Store
from travelagent.sandbox.wire import Api, Json, Reply, Request, Route, check_key

T = TypeVar("T")

ERRORS = {
    Reason.UNAUTHORIZED: (401, "authentication_error", "access_token_not_found"),
    Reason.INVALID: (422, "validation_error", "validation_format"),
    Reason.NOT_FOUND: (404, "invalid_request_error", "not_found"),
    Reason.RATE_LIMITED: (429, "rate_limit_error", "rate_limit_exceeded"),
    Reason.INTERNAL: (500, "api_error", "internal_server_error"),
    Reason.UNAVAILABLE: (503, "api_error", "service_unavailable"),
    Reason.UNKNOWN_OFFER: (404, "invalid_request_error", "not_found"),
    Reason.OFFER_GONE: (422, "airline_error", "offer_no_longer_available"),
    Reason.OFFER_EXPIRED: (422, "invalid_state_error", "offer_expired"),
    Reason.WRONG_AMOUNT: (422, "validation_error", "payment_amount_does_not_match_order_amount"),
    Reason.WRONG_CURRENCY: (
        422,
        "validation_error",
        "payment_currency_does_not_match_order_currency",
    ),
    Reason.DUPLICATE: (422, "invalid_state_error", "offer_request_already_booked"),
    Reason.SERVICE_GONE: (422, "airline_error", "ancillary_service_not_available"),
    Reason.INELIGIBLE_CREDIT: (422, "validation_error", "ineligible_airline_credit"),
    Reason.NOT_HOLDABLE: (422, "validation_error", "invalid_order_create_type"),
    Reason.HOLD_LAPSED: (422, "invalid_state_error", "past_payment_required_by_date"),
    Reason.SCHEDULE_CHANGED: (422, "invalid_state_error", "schedule_changed"),
    Reason.ALREADY_PAID: (422, "invalid_state_error", "already_paid"),
    Reason.NOT_CANCELLABLE: (422, "invalid_state_error", "order_not_cancellable"),
    Reason.ALREADY_CANCELLED: (422, "invalid_state_error", "already_cancelled"),
    Reason.STALE_QUOTE: (422, "invalid_state_error", "order_cancellation_stale"),
    Reason.PRICE_CHANGED: (422, "airline_error", "price_changed"),
    Reason.NOT_CHANGEABLE: (422, "invalid_state_error", "order_not_changeable"),
    Reason.ALREADY_CHANGED: (422, "invalid_state_error", "order_change_already_actioned"),
}
BAD_VERSION = ("missing_version_header", "unsupported_version")


class Duffel(Api):
    prefix = "/duffel"

    def __init__(
        self, store: Store, desk: FlightDesk, changes: ChangeDesk, webhooks: Webhooks
    ) -> None:
        self._store, self._desk, self._changes = store, desk, changes
        self._webhooks = webhooks
        look_up, one = Operation.FLIGHT_LOOK_UP, "([^/]+)"
        quotes, change = "/air/order_cancellations", "/air/order_change"
        moves = "/air/airline_initiated_changes"
        self.routes = (
            Route("POST", "/air/offer_requests", Operation.FLIGHT_SEARCH, self._search),
            Route("GET", "/air/offers", Operation.FLIGHT_OFFERS, self._list_offers),
            Route("GET", f"/air/offers/{one}", _price_or_extras, self._get_offer),
            Route("GET", "/air/seat_maps", Operation.FLIGHT_EXTRAS, self._list_seat_maps),
            Route("POST", f"/air/offers/{one}/actions/price", Operation.FLIGHT_PRICE, self._price),
            Route("POST", "/air/orders", _hold_or_ticket, self._order),
            Route("GET", "/air/orders", look_up, self._list_orders),
            Route("GET", f"/air/orders/{one}", look_up, self._get_order),
            Route("POST", "/air/payments", Operation.FLIGHT_TICKET, self._pay),
            Route("GET", "/air/payments", look_up, self._list_payments),
            Route("GET", f"/air/payments/{one}", look_up, self._get_payment),
            Route("POST", quotes, Operation.FLIGHT_CANCEL_QUOTE, self._quote_cancellation),
            Route("GET", quotes, look_up, self._list_cancellations),
            Route("GET", f"{quotes}/{one}", look_up, self._get_cancellation),
            Route("POST", f"{quotes}/{one}/actions/confirm", Operation.FLIGHT_CANCEL, self._cancel),
            Route("POST", f"{change}_requests", Operation.FLIGHT_CHANGE_SEARCH, self._find_changes),
            Route("GET", f"{change}_offers/{one}", Operation.FLIGHT_PRICE, self._price_change),
            Route("POST", f"{change}s", Operation.FLIGHT_CHANGE_QUOTE, self._choose_change),
            Route(
                "POST", f"{change}s/{one}/actions/confirm", Operation.FLIGHT_CHANGE, self._change
            ),
            Route("POST", f"{moves}/{one}/actions/accept", Operation.FLIGHT_ACCEPT, self._accept),
            Route("POST", "/air/webhooks", Operation.WEBHOOK, self._create_webhook),
            Route("GET", "/air/webhooks", Operation.WEBHOOK, self._list_webhooks),
            Route("DELETE", f"/air/webhooks/{one}", Operation.WEBHOOK, self._delete_webhook),
        )

    def authenticate(self, request: Request) -> None:
        check_key(request.bearer)
        version = request.headers.get("duffel-version")
        if version != "v2":
            message = "The Duffel-Version header must be v2."
            raise RefusedError(Reason.INVALID, message, code=BAD_VERSION[bool(version)])

    def invalid(self, problem: ErrorDetails) -> RefusedError:
        refusal = super().invalid(problem)
        if problem["type"] == "missing":
            refusal.code = "validation_required"
        elif problem["loc"][-1:] == ("phone_number",):
            refusal.code = "invalid_phone_number"
        return refusal

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        status, kind, code = ERRORS[refusal.reason]
        if refusal.code in BAD_VERSION:
            status, kind = 400, "invalid_request_error"
        if refusal.reason is not Reason.NOT_FOUND:
            code = refusal.code or code
        error: Json = {
            "type": kind,
            "code": code,
            "title": code.replace("_", " ").capitalize(),
            "message": refusal.message,
            "documentation_url": "https://duffel.com/docs/api/overview/errors",
        }
        if refusal.field:
            pointer = refusal.field.removeprefix("data/")
            error["source"] = {"field": pointer.rpartition("/")[2], "pointer": f"/{pointer}"}
        request_id = chance.token(20, ctx.now, request.path)
        headers = {"x-request-id": request_id}
        if refusal.reason is Reason.RATE_LIMITED:
            reset = format_datetime(ctx.now + timedelta(seconds=1), usegmt=True)
            headers |= {
                "ratelimit-limit": "60",
                "ratelimit-remaining": "0",
                "ratelimit-reset": reset,
            }
        meta = {"request_id": request_id, "status": status}
        return Reply.json(status, {"errors": [error], "meta": meta}, headers)

    def _search(self, request: Request, ctx: Context) -> Reply:
        options = self.read_query(requests.SearchOptions, request)
        body = self.read_json(Envelope[requests.CreateOfferRequest], request).data
        legs = tuple(
            Leg(journey.origin, journey.destination, journey.departure_date)
            for journey in body.slices
        )
        query = Query(legs, len(body.passengers), body.cabin_class, body.max_connections)
        passengers = [
            {"id": f"pas_{self._store.new_id()}", **passenger.model_dump()}
            for passenger in body.passengers
        ]
        accounts = (
            card for person in body.passengers for card in person.loyalty_programme_accounts
        )
        shares = discounts((card.airline_iata_code for card in accounts), body.private_fares)
        search = self._desk.search(query, passengers, ctx, discounts=shares)
        offers = self._desk.offers(search) if options.return_offers else None
        return _data(201, payloads.offer_request(search, offers))

    def _list_offers(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListOffers, request)
        search = _found(self._desk.searches.get(_strip("orq_", asked.offer_request_id)))
        offers = [
            offer
            for offer in self._desk.offers(search)
            if max(map(len, offer.fare.journeys)) - 1 <= asked.max_connections
        ]
        if asked.sort:
            key = _total_amount if asked.sort.endswith("amount") else _total_duration
            offers.sort(key=key, reverse=asked.sort.startswith("-"))
        if asked.after:
            ids = [f"off_{offer.id}" for offer in offers]
            if asked.after not in ids:
                raise RefusedError(Reason.INVALID, "The cursor is not valid.", field="after")
            offers = offers[ids.index(asked.after) + 1 :]
        return _page(asked, offers, payloads.offer)

    def _get_offer(self, request: Request, ctx: Context, offer_id: str) -> Reply:
        options = self.read_query(requests.OfferOptions, request)
        offer = self._desk.price(_strip("off_", offer_id), ctx)
        bags = self._desk.services.bags(offer) if options.return_available_services else []
        available = [services.available_bag(offer, bag) for bag in bags]
        return _data(200, payloads.offer(offer) | {"available_services": available})

    def _list_seat_maps(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListSeatMaps, request)
        offer = self._desk.price(_strip("off_", asked.offer_id), ctx)
        seat_maps = services.seat_maps(offer, self._desk.services.free_seats(offer, ctx.now))
        return Reply.json(200, {"data": seat_maps})

    def _price(self, request: Request, ctx: Context, offer_id: str) -> Reply:
        self.read_query(requests.OfferOptions, request)
        body = requests.PriceOffer()
        if request.body:
            body = self.read_json(Envelope[requests.PriceOffer], request).data
        intended = body.intended_services
        offer = self._desk.price(_strip("off_", offer_id), ctx)
        chosen = self._desk.services.choose(offer, _wanted(intended), ctx)
        total = Money.total(
            [offer.price, *(service.total for service in chosen)], offer.price.currency
        )
        echoed = {"intended_services": [service.model_dump() for service in intended]}
        for method in body.intended_payment_methods:
            if credit_id := method.get("airline_credit_id"):
                paid = self._desk.credits.apply(_source_of(credit_id), offer, total, ctx).amount
                echoed["intended_payment_methods"] = [
                    {"type": "balance", **amount("charge", total - paid)},
                    {**method, **amount("charge", paid), **amount("penalty", paid * 0)},
                ]
        return _data(200, payloads.offer(offer) | amount("total", total) | echoed)

    def _order(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateOrder], request).data
        if any(passenger.born_on > ctx.now.date() for passenger in body.passengers):
            raise RefusedError(Reason.INVALID, "A birth date is in the future.", field="born_on")
        if body.services and body.type == "hold":
            message, code = "A hold takes no services.", "services_not_allowed_for_order_type"
            raise RefusedError(Reason.INVALID, message, field="services", code=code)
        paid, credit = [payment.money for payment in body.payments or ()], None
        if len({money.currency for money in paid}) > 1:
            raise RefusedError(Reason.WRONG_CURRENCY, "The payments must be in one currency.")
        for payment in body.payments or ():
            if isinstance(payment, requests.CreditPayment):
                credit = _source_of(payment.airline_credit_id), payment.money
        order = self._desk.order(
            _strip("off_", body.selected_offers[0]),
            [passenger.model_dump(mode="json", exclude_none=True) for passenger in body.passengers],
            body.metadata,
            Money.total(paid, paid[0].currency) if paid else None,
            _wanted(body.services),
            ctx,
            credit,
        )
        return _data(201, payloads.order(order, ctx.now))

    def _get_order(self, request: Request, ctx: Context, order_id: str) -> Reply:
        return _data(200, payloads.order(self._desk.retrieve(order_id), ctx.now))

    def _list_orders(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListOrders, request)
        tags = []
        if asked.offer_id is not None:
            tags.append(f"offer {_strip('off_', asked.offer_id)}")
        if asked.booking_reference is not None:
            tags.append(f"locator {asked.booking_reference.upper()}")
        candidates = self._desk.orders.scan(
            tags[0] if tags else None,
            since=asked.created_after.timestamp() if asked.created_after else None,
            until=asked.created_before.timestamp() if asked.created_before else None,
            after=asked.after,
            newest_first=asked.sort.startswith("-"),
        )
        orders = (
            order
            for order in candidates
            if set(tags) <= set(order.tags)
            and asked.awaiting_payment in (None, order.status(ctx.now) == "held")
        )
        return _page(asked, orders, lambda order: payloads.order(order, ctx.now))

    def _pay(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreatePayment], request).data
        return _data(201, payloads.payment(self._desk.pay(body.order_id, body.payment.money, ctx)))

    def _get_payment(self, request: Request, ctx: Context, payment_id: str) -> Reply:
        return _data(200, payloads.payment(_found(self._desk.payments.get(payment_id))))

    def _list_payments(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListForOrder, request)
        payments = self._desk.payments.scan(asked.order_id, after=asked.after)
        recorded = (payment for payment in payments if payment.status != "unrecorded")
        return _page(asked, recorded, payloads.payment)

    def _quote_cancellation(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateCancellation], request).data
        return _data(201, payloads.cancellation(self._desk.quote_cancellation(body.order_id, ctx)))

    def _get_cancellation(self, request: Request, ctx: Context, quote_id: str) -> Reply:
        return _data(200, payloads.cancellation(_found(self._desk.cancellations.get(quote_id))))

    def _list_cancellations(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.ListForOrder, request)
        quotes = self._desk.cancellations.scan(asked.order_id, after=asked.after)
        return _page(asked, quotes, payloads.cancellation)

    def _cancel(self, request: Request, ctx: Context, quote_id: str) -> Reply:
        return _data(200, payloads.cancellation(self._desk.cancel(quote_id, ctx)))

    def _find_changes(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateChangeRequest], request).data
        order, added = self._desk.retrieve(body.order_id), body.slices.add
        positions = {slice_id(order.offer_id, at): at for at in range(len(order.fare.journeys))}
        if any(old.slice_id not in positions for old in body.slices.remove):
            raise RefusedError(Reason.INVALID, "The order has no such slice.", field="slice_id")
        asked, offers = self._changes.search(
            order,
            [positions[old.slice_id] for old in body.slices.remove],
            [Leg(leg.origin, leg.destination, leg.departure_date) for leg in added],
            added[0].cabin_class,
            ctx,
        )
        return _data(201, payloads.change_request(asked, order, offers))

    def _price_change(self, request: Request, ctx: Context, offer_id: str) -> Reply:
        return _data(200, payloads.change_offer(self._changes.price(_strip("oco_", offer_id), ctx)))

    def _choose_change(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateChange], request).data
        change = self._changes.choose(_strip("oco_", body.selected_order_change_offer), ctx)
        return _data(201, payloads.change(change, self._desk.retrieve(change.order_id)))

    def _change(self, request: Request, ctx: Context, change_id: str) -> Reply:
        payment = self.read_json(Envelope[requests.ConfirmChange], request).data.payment
        change = self._changes.confirm(change_id, payment.money if payment else None, ctx)
        return _data(200, payloads.change(change, self._desk.retrieve(change.order_id)))

    def _accept(self, request: Request, ctx: Context, change_id: str) -> Reply:
        order = self._desk.accept(change_id, ctx)
        return _data(200, payloads.airline_change(order.airline_changes[-1], order))

    def _create_webhook(self, request: Request, ctx: Context) -> Reply:
        body = self.read_json(Envelope[requests.CreateWebhook], request).data
        endpoint = self._webhooks.register(body.url, body.events, ctx.now)
        return _data(201, endpoint.payload() | {"secret": endpoint.secret})

    def _list_webhooks(self, request: Request, ctx: Context) -> Reply:
        asked = self.read_query(requests.Page, request)
        return _page(asked, self._webhooks.endpoints.scan(after=asked.after), Endpoint.payload)

    def _delete_webhook(self, request: Request, ctx: Context, endpoint_id: str) -> Reply:
        self._webhooks.endpoints.remove(_found(self._webhooks.endpoints.get(endpoint_id)))
        return Reply(204)


def _hold_or_ticket(request: Request) -> Operation:
    with suppress(ValueError, KeyError, TypeError):
        if from_json(request.body)["data"]["type"] == "hold":
            return Operation.FLIGHT_HOLD
    return Operation.FLIGHT_TICKET


def _price_or_extras(request: Request) -> Operation:
    lists_bags = "return_available_services=true" in request.query
    return Operation.FLIGHT_EXTRAS if lists_bags else Operation.FLIGHT_PRICE


def _wanted(listed: Iterable[requests.Service]) -> list[tuple[str, int]]:
    return [(service.id, service.quantity) for service in listed]


def _source_of(credit_id: str) -> str:
    """The id of the cancellation that gave a credit."""
    return f"ore_{_strip('acd_', credit_id)}"


def _strip(prefix: str, identifier: str) -> str:
    """Strip an id's prefix. An id that lacks it becomes empty, and so matches nothing."""
    return identifier.removeprefix(prefix) if identifier.startswith(prefix) else ""


def _found(row: T | None) -> T:
    if row is None:
        raise RefusedError(Reason.NOT_FOUND, "The resource does not exist.")
    return row


def _total_amount(offer: Offer) -> float:
    return offer.price.minor_units


def _total_duration(offer: Offer) -> float:
    spans = (journey[-1].arrives_at - journey[0].departs_at for journey in offer.fare.journeys)
    return sum(span.total_seconds() for span in spans)


def _data(status: int, payload: Json) -> Reply:
    return Reply.json(status, {"data": payload})


def _page(asked: requests.Page, rows: Iterable[T], render: Callable[[T], Json]) -> Reply:
    found = list(islice(rows, asked.limit + 1))
    data = [render(row) for row in found[: asked.limit]]
    after = data[-1]["id"] if len(found) > asked.limit else None
    return Reply.json(
        200, {"data": data, "meta": {"limit": asked.limit, "before": None, "after": after}}
    )
