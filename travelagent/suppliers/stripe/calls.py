"""The requests behind each payment operation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

import httpx

from travelagent.suppliers.adapter import MAX_PAGES, Adapter, Call, Writer
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import connect
from travelagent.suppliers.outcomes import Outcome, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import (
    Capabilities,
    Doubt,
    Operation,
    Record,
    SavedCard,
    Status,
    Write,
    is_changed_or_refunded,
)
from travelagent.suppliers.stripe import checkout, errors, wire

if TYPE_CHECKING:
    from stripe import PaymentIntent, RequestOptions
    from stripe.params import PaymentIntentListParams

PAGE_SIZE = 100
CLOCK_SKEW = timedelta(minutes=10)
KEY_LIFETIME = timedelta(hours=23)
"""Stripe may forget a key after 24 hours, and would then run the request again."""


class Stripe(Adapter):
    """Authorises a saved card with the cardholder absent, and captures in a separate call."""

    name = "stripe"
    capabilities = Capabilities(cancel=True, refund=True, find_lost=True)

    def __init__(
        self,
        *,
        key: str,
        customer: str = "",
        payment_method: str = "",
        base_url: str = "https://api.stripe.com",
        timeout: float,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        # Imported here rather than at first use, where it would eat into a call's deadline.
        from travelagent.suppliers.stripe.library import open_client

        super().__init__(connect(base_url, {}, transport), errors.check, timeout)
        self._api = partial(open_client, key=key, base_url=base_url.rstrip("/"))
        fallback = SavedCard(customer=customer, payment_method=payment_method, label="")
        self._fallback = fallback if customer and payment_method else None

    def doubt(self, write: Write) -> Doubt:
        return Doubt.REPLAY

    def send(self, write: Write) -> Outcome[Record]:
        outcome = super().send(write)
        if write.target and isinstance(outcome, Refused):
            # Once money is reserved, even a decline leaves something to repair.
            return Refused(outcome.code, Recovery.PERSON, outcome.detail)
        return outcome

    def begin_card_setup(self, *, owner: str, success_url: str, cancel_url: str) -> Outcome[str]:
        """The URL of Stripe's page for saving a card. An unfinished session lapses by itself."""
        begin = partial(checkout.begin, owner=owner, success_url=success_url, cancel_url=cancel_url)
        return self._ask(lambda call: begin(self._api(call)))

    def read_card_setup(self, session_id: str) -> Outcome[checkout.CardSetup | None]:
        return self._ask(lambda call: checkout.read(self._api(call), session_id))

    def _probe(self, call: Call) -> None:
        params: PaymentIntentListParams = {"limit": 1}
        if self._fallback:
            params["customer"] = self._fallback.customer
        self._api(call).v1.payment_intents.list(params)

    def _writers(self) -> Mapping[Operation, Writer]:
        return {
            Operation.AUTHORIZE: self._authorize,
            Operation.CAPTURE: self._capture,
            Operation.RELEASE: self._release,
            Operation.REFUND: self._refund,
        }

    def _authorize(self, call: Call, write: Write) -> Record:
        card = write.card or self._fallback
        if card is None:
            call.refuse("no_card", Recovery.PERSON, "No company card has been saved.")
        if _key_is_old(write):
            call.may_have_acted = True
            if record := self._find_created(call, write):
                return record
        reply = self._api(call).v1.payment_intents.create(
            {
                "amount": wire.to_units(write.amount),
                "currency": write.amount.currency.lower(),
                "customer": card.customer,
                "payment_method": card.payment_method,
                "allowed_payment_method_types": ["card"],
                "capture_method": "manual",
                "confirm": True,
                "off_session": True,
                "error_on_requires_action": True,
                "metadata": _metadata(write),
                "expand": ["latest_charge"],
            },
            _options(write),
        )
        intent = self._current_intent(call, reply)
        record = self._record(call, intent)
        if record is None:
            declined = intent.status == "requires_payment_method"
            code = "card_declined" if declined else "authentication_required"
            call.refuse(code, errors.CODES[code].recovery, errors.CODES[code].meaning)
        return record

    def _capture(self, call: Call, write: Write) -> Record:
        reply = self._api(call).v1.payment_intents.capture(
            _payment_in_currency(call, write).id,
            {"amount_to_capture": wire.to_units(write.amount), "expand": ["latest_charge"]},
            _options(write),
        )
        return _settled(self._record(call, self._current_intent(call, reply)))

    def _release(self, call: Call, write: Write) -> Record:
        payment = call.require(write.target, "payment")
        reply = self._api(call).v1.payment_intents.cancel(payment.id, options=_options(write))
        return _settled(wire.Intent.model_validate(reply.to_dict()).read())

    def _refund(self, call: Call, write: Write) -> Record:
        payment = _payment_in_currency(call, write)
        call.may_have_acted = _key_is_old(write)
        intent = self._get_intent(call, payment.id)
        refunds = self._list_refunds(call, payment.id)
        if (record := intent.read_for(write, refunds)) and _shows_refund(write, record):
            return record
        if made := [refund for refund in refunds if refund.metadata.key == write.key]:
            call.may_have_acted = True
            if all(refund.failed for refund in made):
                raise errors.key_spent("The refund under this key did not go through.")
            raise _not_shown_yet()
        if self._create_refund(call, payment, write).failed:
            call.refuse("refund_failed", Recovery.PERSON, "The refund did not go through.")
        record = intent.read_for(write, self._list_refunds(call, payment.id))
        if record is None or not _shows_refund(write, record):
            raise _not_shown_yet()
        return record

    def _create_refund(self, call: Call, payment: Record, write: Write) -> wire.Refund:
        try:
            reply = self._api(call).v1.refunds.create(
                {
                    "payment_intent": payment.id,
                    "amount": wire.to_units(write.amount, round_up=True),
                    "metadata": _metadata(write),
                },
                _options(write),
            )
        except errors.ReplayedError as error:
            call.may_have_acted = True
            detail = f"Stripe replays {error.failure.code} for this key."
            # A refund that got a 500 may still be made. Stripe never refunds more than was paid,
            # so a new key is safe only for a refund of all that is left.
            if isinstance(error.failure, Unknown) and write.amount < payment.net_of_refunds:
                raise CallError(Unknown(errors.INDETERMINATE, detail)) from error
            raise errors.key_spent(detail) from error
        return wire.Refund.model_validate(reply.to_dict())

    def _look_up(self, call: Call, write: Write) -> Record | None:
        if write.operation is not Operation.REFUND or write.target is None:
            return super()._look_up(call, write)
        intent = self._find_intent(call, write.target.id)
        return intent.read_for(write, self._list_refunds(call, intent.id)) if intent else None

    def _find_created(self, call: Call, write: Write) -> Record | None:
        card = write.card or self._fallback
        filters = {"customer": card.customer} if card else {}
        # Stripe's Search API lags, so it cannot prove that a payment is absent.
        for intent in self._list_intents(call, write.created_at - CLOCK_SKEW, filters):
            if intent.metadata.key == write.key and (record := self._record(call, intent)):
                return record
        return None

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        intent = self._find_intent(call, identifier)
        return self._record(call, intent) if intent else None

    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]:
        """The whole account is listed, since each saved card has a customer of its own."""
        ours = filter(self._is_ours, self._list_intents(call, since, {}))
        return [record for intent in ours if (record := self._record(call, intent))]

    def _is_ours(self, intent: wire.Intent) -> bool:
        if intent.metadata.reference and intent.metadata.key:
            return True
        return self._fallback is not None and intent.customer == self._fallback.customer

    def _current_intent(self, call: Call, reply: "PaymentIntent") -> wire.Intent:
        intent = wire.Intent.model_validate(reply.to_dict())
        # A replay repeats the first answer, even if the payment has changed since.
        if reply.last_response and reply.last_response.headers.get(errors.REPLAYED):
            return self._get_intent(call, intent.id)
        return intent

    def _record(self, call: Call, intent: wire.Intent) -> Record | None:
        if intent.status != "succeeded" or not intent.charge.amount_refunded:
            return intent.read()
        # The charge's refunded total does not tell a requested refund from a paid one.
        return intent.read(self._list_refunds(call, intent.id))

    def _find_intent(self, call: Call, identifier: str) -> wire.Intent | None:
        if not identifier.startswith("pi_"):
            return None
        try:
            return self._get_intent(call, identifier)
        except CallError as error:
            if error.failure.code == "resource_missing":
                return None
            raise

    def _get_intent(self, call: Call, intent_id: str) -> wire.Intent:
        intents = self._api(call).v1.payment_intents
        reply = intents.retrieve(intent_id, {"expand": ["latest_charge"]})
        return wire.Intent.model_validate(reply.to_dict())

    def _list_intents(
        self, call: Call, since: datetime, filters: Mapping[str, str]
    ) -> Iterator[wire.Intent]:
        period = {"created": {"gte": int(since.timestamp())}, "expand": ["data.latest_charge"]}
        rows = _pages(call, self._api(call).v1.payment_intents.list, {**filters, **period})
        return map(wire.Intent.model_validate, rows)

    def _list_refunds(self, call: Call, intent_id: str) -> list[wire.Refund]:
        rows = _pages(call, self._api(call).v1.refunds.list, {"payment_intent": intent_id})
        return [wire.Refund.model_validate(row) for row in rows]


def _pages(call: Call, get: Callable[[Any], Any], filters: dict[str, Any]) -> Iterator[Any]:
    params = {**filters, "limit": PAGE_SIZE}
    for _ in range(MAX_PAGES):
        page = wire.Page.model_validate(get(params).to_dict())
        yield from page.data
        if not page.has_more:
            return
        params["starting_after"] = page.data[-1]["id"]
    call.refuse_more_pages()


def _payment_in_currency(call: Call, write: Write) -> Record:
    """Captures and refunds name no currency, so Stripe would assume the payment's."""
    payment = call.require(write.target, "payment")
    if payment.amount.currency != write.amount.currency:
        detail = f"The payment is in {payment.amount.currency}, not {write.amount.currency}."
        call.refuse("invalid_write", Recovery.PERSON, detail)
    return payment


def _key_is_old(write: Write) -> bool:
    """A write this old is a resend, and Stripe may have forgotten its idempotency key."""
    return datetime.now(UTC) - write.created_at >= KEY_LIFETIME


def _shows_refund(write: Write, record: Record) -> bool:
    return record.status is Status.PENDING or is_changed_or_refunded(write, record)


def _settled(record: Record | None) -> Record:
    if record is None or record.status is Status.AUTHORIZED:
        raise _not_shown_yet()
    return record


def _not_shown_yet() -> CallError:
    return CallError(Unknown("not_shown_yet", "The payment does not show the change yet."))


def _metadata(write: Write) -> dict[str, str]:
    return {"booking": write.booking, "reference": write.reference, "key": write.key}


def _options(write: Write) -> "RequestOptions":
    return {"idempotency_key": write.key}
