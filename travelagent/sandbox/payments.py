"""The card network: authorise, then capture or release, then refund."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table

AUTHORIZATION_LIFETIME = timedelta(days=7)


class Card(StrEnum):
    """How a card answers."""

    GOOD = "good"
    DECLINED = "declined"
    NEEDS_AUTHENTICATION = "needs_authentication"


class State(StrEnum):
    NEW = "new"
    DECLINED = "declined"
    AWAITING_CARDHOLDER = "awaiting_cardholder"
    AUTHORIZED = "authorized"
    CAPTURED = "captured"
    RELEASED = "released"


class CardPayment(Row):
    """Amounts are in the currency's minor unit."""

    amount: int
    currency: str
    customer: str | None
    metadata: dict[str, str]
    details: dict[str, Any]
    """Any other fields that the wire format returns."""
    state: State = State.NEW
    card: Card | None = None
    """How the card last answered."""
    authorized_at: datetime | None = None
    released_at: datetime | None = None
    captured: int = 0
    refunded: int = 0

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.customer,) if self.customer else ()

    @property
    def capture_before(self) -> datetime | None:
        return self.authorized_at + AUTHORIZATION_LIFETIME if self.authorized_at else None

    def at(self, now: datetime) -> "CardPayment":
        """The payment at that time, since an authorisation lapses by itself."""
        if self.state is State.AUTHORIZED and self.capture_before and now >= self.capture_before:
            return self.replace(state=State.RELEASED, released_at=self.capture_before)
        return self


class Refund(Row):
    payment_id: str
    amount: int
    currency: str
    details: dict[str, Any]

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.payment_id,)


class PaymentDesk:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.payments = Table(store, "card payment", CardPayment)
        self.refunds = Table(store, "card refund", Refund)

    def retrieve(self, payment_id: str, ctx: Context) -> CardPayment:
        if payment := self.payments.get(payment_id):
            return payment.at(ctx.now)
        raise RefusedError(Reason.NOT_FOUND, f"No such payment: '{payment_id}'")

    def authorize(
        self, payment: CardPayment, card: Card, ctx: Context, *, attended: bool
    ) -> CardPayment:
        """A decline is a state and not a refusal, because the attempt stays on record."""
        _require(payment, "confirmed", State.NEW, State.DECLINED, State.AWAITING_CARDHOLDER)
        if ctx.injected(Kind.REFUSE):
            card = Card.DECLINED
        elif ctx.injected(Kind.AUTHENTICATION_REQUIRED):
            card = Card.NEEDS_AUTHENTICATION
        if card is Card.GOOD:
            return self.payments.update(
                payment, card=card, state=State.AUTHORIZED, authorized_at=ctx.now
            )
        can_ask = attended and card is Card.NEEDS_AUTHENTICATION
        state = State.AWAITING_CARDHOLDER if can_ask else State.DECLINED
        return self.payments.update(payment, card=card, state=state)

    def capture(self, payment: CardPayment, amount: int | None, ctx: Context) -> CardPayment:
        """A payment can be captured once. Any remainder is released."""
        _require(payment, "captured", State.AUTHORIZED)
        if amount and amount > payment.amount:
            message = f"The amount to capture is more than the {payment.amount} authorized."
            raise RefusedError(Reason.WRONG_AMOUNT, message, field="amount_to_capture")
        ctx.refuse_if_armed(Reason.DECLINED, "Your card was declined.")
        return self.payments.update(
            payment, state=State.CAPTURED, captured=amount or payment.amount
        )

    def release(self, payment: CardPayment, ctx: Context) -> CardPayment:
        _require(payment, "canceled", *set(State) - {State.CAPTURED, State.RELEASED})
        ctx.refuse_if_armed(Reason.WRONG_STATE, "This payment cannot be canceled.")
        return self.payments.update(payment, state=State.RELEASED, released_at=ctx.now)

    def refund(
        self, payment: CardPayment, amount: int | None, details: dict[str, Any], ctx: Context
    ) -> Refund:
        _require(payment, "refunded", State.CAPTURED)
        left = payment.captured - payment.refunded
        if not left:
            raise RefusedError(Reason.ALREADY_REFUNDED, "The charge has already been refunded.")
        if amount and amount > left:
            message = f"The refund is greater than the {left} left on the charge."
            raise RefusedError(Reason.WRONG_AMOUNT, message, field="amount")
        ctx.refuse_if_armed(Reason.NOT_REFUNDABLE, "The charge has been disputed.")
        refund = Refund(
            id=f"re_{self._store.new_id(24)}",
            created_at=ctx.now,
            payment_id=payment.id,
            amount=amount or left,
            currency=payment.currency,
            details=details,
        )
        self.payments.update(payment, refunded=payment.refunded + refund.amount)
        return self.refunds.add(refund)


def _require(payment: CardPayment, verb: str, *states: State) -> None:
    if payment.state not in states:
        message = f"This payment cannot be {verb}, because it is {payment.state}."
        raise RefusedError(Reason.WRONG_STATE, message)
