"""Stripe's routes and errors."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from urllib.parse import parse_qsl

from pydantic_core import ErrorDetails

from travelagent.sandbox.faults import Context, Operation
from travelagent.sandbox.formats.stripe import payloads, requests
from travelagent.sandbox.formats.stripe.checkout import Checkout
from travelagent.sandbox.formats.stripe.idempotency import Keys
from travelagent.sandbox.payments import Card, CardPayment, PaymentDesk, State
from travelagent.sandbox.prices import PER_DOLLAR
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import R, Store, Table
from travelagent.sandbox.wire import Api, Call, Json, P, Reply, Request, Route, check_key

CARDS = {
    "pm_card_visa": Card.GOOD,
    "pm_card_mastercard": Card.GOOD,
    "pm_card_chargeCustomerFail": Card.DECLINED,
    "pm_card_chargeDeclined": Card.DECLINED,
    "pm_card_visa_chargeDeclined": Card.DECLINED,
    "pm_card_authenticationRequired": Card.NEEDS_AUTHENTICATION,
}
ERRORS = {
    Reason.UNAUTHORIZED: (401, "invalid_request_error", None),
    Reason.INVALID: (400, "invalid_request_error", None),
    Reason.NOT_FOUND: (404, "invalid_request_error", "resource_missing"),
    Reason.RATE_LIMITED: (429, "invalid_request_error", "rate_limit"),
    Reason.INTERNAL: (500, "api_error", None),
    Reason.UNAVAILABLE: (503, "api_error", None),
    Reason.DECLINED: (402, "card_error", "card_declined"),
    Reason.WRONG_AMOUNT: (400, "invalid_request_error", "amount_too_large"),
    Reason.WRONG_STATE: (400, "invalid_request_error", "payment_intent_unexpected_state"),
    Reason.ALREADY_REFUNDED: (400, "invalid_request_error", "charge_already_refunded"),
    Reason.NOT_REFUNDABLE: (400, "invalid_request_error", "charge_disputed"),
}
PAGES = "/checkout"
PARAMETER_CODES = {
    "missing": "parameter_missing",
    "extra_forbidden": "parameter_unknown",
    "int_parsing": "parameter_invalid_integer",
}


class Stripe(Api):
    prefix = "/stripe"

    def __init__(self, store: Store, desk: PaymentDesk) -> None:
        self._store, self._desk, self._keys = store, desk, Keys(store)
        self._checkout = Checkout(store)
        intent, look_up = "/v1/payment_intents/([^/]+)", Operation.PAYMENT_LOOK_UP
        self.routes = (
            Route("POST", "/v1/payment_intents", _create_or_authorize, self._create),
            Route("GET", "/v1/payment_intents", look_up, self._list_intents),
            Route("GET", intent, look_up, self._retrieve),
            Route("POST", f"{intent}/confirm", Operation.PAYMENT_AUTHORIZE, self._confirm),
            Route("POST", f"{intent}/capture", Operation.PAYMENT_CAPTURE, self._capture),
            Route("POST", f"{intent}/cancel", Operation.PAYMENT_RELEASE, self._cancel),
            Route("POST", "/v1/refunds", Operation.PAYMENT_REFUND, self._refund),
            Route("GET", "/v1/refunds", look_up, self._list_refunds),
            Route("GET", "/v1/refunds/([^/]+)", look_up, self._retrieve_refund),
            Route("POST", "/v1/checkout/sessions", Operation.PAYMENT_CREATE, self._create_session),
            Route("GET", "/v1/checkout/sessions/([^/]+)", look_up, self._retrieve_session),
            Route("GET", f"{PAGES}/([^/]+)", look_up, self._show_page),
            Route("POST", f"{PAGES}/([^/]+)", Operation.PAYMENT_CREATE, self._submit_page),
        )

    def authenticate(self, request: Request) -> None:
        if not request.path.startswith(f"{self.prefix}{PAGES}/"):
            check_key(request.bearer)

    def perform(self, call: Call, ctx: Context) -> Reply:
        act = partial(super().perform, call, ctx)
        key = call.request.headers.get("idempotency-key")
        if key and call.request.method == "POST":
            return self._keys.once(key, call.request, ctx, act)
        return act()

    def invalid(self, problem: ErrorDetails) -> RefusedError:
        name = str(problem["loc"][0]) + "".join(f"[{part}]" for part in problem["loc"][1:])
        code = PARAMETER_CODES.get(problem["type"])
        return RefusedError(Reason.INVALID, f"{name}: {problem['msg']}", field=name, code=code)

    def error(self, refusal: RefusedError, request: Request, ctx: Context) -> Reply:
        status, kind, code = ERRORS[refusal.reason]
        error = {
            "type": kind,
            "code": None if refusal.code == "unknown_route" else refusal.code or code,
            "message": refusal.message,
            "param": refusal.field,
        }
        return Reply.json(status, {"error": {key: text for key, text in error.items() if text}})

    def _read(self, model: type[P], request: Request) -> P:
        form = requests.read_form(f"{request.query}&{request.body.decode(errors='replace')}")
        asked = self.read_fields(model, form)
        if isinstance(asked, requests.Expandable) and set(asked.expand) - {asked.expandable}:
            raise RefusedError(Reason.INVALID, f"Only {asked.expandable} expands.", field="expand")
        return asked

    def _create(self, request: Request, ctx: Context) -> Reply:
        asked = self._read(requests.Create, request)
        if asked.currency.upper() not in PER_DOLLAR:
            message = f"Invalid currency: {asked.currency}."
            raise RefusedError(Reason.INVALID, message, field="currency")
        if asked.customer is not None and not asked.customer.startswith("cus_"):
            raise _missing("customer", asked.customer)
        if not asked.confirm and (asked.off_session or asked.error_on_requires_action):
            message = "off_session and error_on_requires_action need confirm=true."
            raise RefusedError(Reason.INVALID, message, field="confirm")
        if asked.confirm or asked.payment_method:
            _card(asked.payment_method)
        payment = CardPayment(
            id=f"pi_{self._store.new_id(24)}",
            created_at=ctx.now,
            amount=asked.amount,
            currency=asked.currency.upper(),
            customer=asked.customer,
            metadata=asked.metadata,
            details=asked.model_dump(include={"payment_method", "capture_method", "description"}),
        )
        self._desk.payments.add(payment)
        return self._authorize(payment, asked, ctx) if asked.confirm else _intent(payment, asked)

    def _confirm(self, request: Request, ctx: Context, intent_id: str) -> Reply:
        asked = self._read(requests.Confirm, request)
        payment = self._desk.retrieve(intent_id, ctx)
        # A decline detaches the card.
        if asked.payment_method or payment.state is State.DECLINED:
            details = payment.details | {"payment_method": asked.payment_method}
            payment = payment.replace(details=details)
        return self._authorize(payment, asked, ctx)

    def _authorize(self, payment: CardPayment, asked: requests.Confirm, ctx: Context) -> Reply:
        attended = not (asked.off_session or asked.error_on_requires_action)
        card = _card(payment.details["payment_method"])
        payment = self._desk.authorize(payment, card, ctx, attended=attended)
        if error := payloads.card_error(payment):
            return Reply.json(402, {"error": {**error, "payment_intent": payloads.intent(payment)}})
        if payment.state is State.AUTHORIZED and payment.details["capture_method"] != "manual":
            payment = self._desk.capture(payment, None, ctx)
        return _intent(payment, asked)

    def _retrieve(self, request: Request, ctx: Context, intent_id: str) -> Reply:
        asked = self._read(requests.Expandable, request)
        return _intent(self._desk.retrieve(intent_id, ctx), asked)

    def _list_intents(self, request: Request, ctx: Context) -> Reply:
        asked = self._read(requests.ListIntents, request)

        def render(payment: CardPayment) -> Json:
            return payloads.intent(payment.at(ctx.now), expand_charge=bool(asked.expand))

        return self._page(request, asked, self._desk.payments, asked.customer, render)

    def _capture(self, request: Request, ctx: Context, intent_id: str) -> Reply:
        asked = self._read(requests.Capture, request)
        payment = self._desk.retrieve(intent_id, ctx)
        payment = payment.replace(metadata=payment.metadata | asked.metadata)
        return _intent(self._desk.capture(payment, asked.amount_to_capture, ctx), asked)

    def _cancel(self, request: Request, ctx: Context, intent_id: str) -> Reply:
        asked = self._read(requests.Cancel, request)
        payment = self._desk.retrieve(intent_id, ctx)
        details = payment.details | {"cancellation_reason": asked.cancellation_reason}
        return _intent(self._desk.release(payment.replace(details=details), ctx), asked)

    def _refund(self, request: Request, ctx: Context) -> Reply:
        asked = self._read(requests.CreateRefund, request)
        payment = self._desk.retrieve(asked.payment_intent, ctx)
        details = asked.model_dump(include={"reason", "metadata"})
        refund = self._desk.refund(payment, asked.amount, details, ctx)
        return Reply.json(200, payloads.refund(refund))

    def _retrieve_refund(self, request: Request, ctx: Context, refund_id: str) -> Reply:
        if refund := self._desk.refunds.get(refund_id):
            return Reply.json(200, payloads.refund(refund))
        raise RefusedError(Reason.NOT_FOUND, f"No such refund: '{refund_id}'")

    def _list_refunds(self, request: Request, ctx: Context) -> Reply:
        asked = self._read(requests.ListRefunds, request)
        return self._page(request, asked, self._desk.refunds, asked.payment_intent, payloads.refund)

    def _create_session(self, request: Request, ctx: Context) -> Reply:
        asked = self._read(requests.CreateSession, request)
        pages_at = f"http://{request.headers.get('host', '127.0.0.1')}{self.prefix}{PAGES}"
        return Reply.json(200, self._checkout.create(asked, pages_at, ctx))

    def _retrieve_session(self, request: Request, ctx: Context, session_id: str) -> Reply:
        expand = bool(self._read(requests.RetrieveSession, request).expand)
        return Reply.json(200, self._checkout.retrieve(session_id, ctx, expand=expand))

    def _show_page(self, request: Request, ctx: Context, session_id: str) -> Reply:
        return self._checkout.show(session_id, ctx)

    def _submit_page(self, request: Request, ctx: Context, session_id: str) -> Reply:
        card = self._read(requests.ChooseCard, request).card
        return self._checkout.complete(session_id, card, ctx)

    def _page(
        self,
        request: Request,
        asked: requests.Page,
        table: Table[R],
        tag: str | None,
        render: Callable[[R], Json],
    ) -> Reply:
        if asked.starting_after and not table.get(asked.starting_after):
            raise _missing("starting_after", asked.starting_after)
        since, until = asked.created.bounds
        rows = table.scan(
            tag, since=since, until=until, after=asked.starting_after, newest_first=True
        )
        found = list(islice(rows, asked.limit + 1))
        page = {
            "object": "list",
            "url": request.path.removeprefix(self.prefix),
            "has_more": len(found) > asked.limit,
            "data": [render(row) for row in found[: asked.limit]],
        }
        return Reply.json(200, page)


def _create_or_authorize(request: Request) -> Operation:
    confirm = dict(parse_qsl(request.body.decode(errors="replace"))).get("confirm", "")
    return Operation.PAYMENT_AUTHORIZE if confirm.lower() == "true" else Operation.PAYMENT_CREATE


def _card(payment_method: str | None) -> Card:
    if not payment_method:
        message = "You cannot confirm this PaymentIntent because it has no payment method."
        raise RefusedError(Reason.WRONG_STATE, message)
    if payment_method not in CARDS:
        raise _missing("payment_method", payment_method)
    return CARDS[payment_method]


def _missing(field: str, identifier: str) -> RefusedError:
    message = f"No such object: '{identifier}'"
    return RefusedError(Reason.INVALID, message, field=field, code="resource_missing")


def _intent(payment: CardPayment, asked: requests.Expandable) -> Reply:
    return Reply.json(200, payloads.intent(payment, expand_charge=bool(asked.expand)))
