"""What Stripe answers."""

from datetime import datetime

from travelagent.sandbox.payments import Card, CardPayment, Refund, State
from travelagent.sandbox.wire import Json

STATUSES = {
    State.NEW: "requires_confirmation",
    State.DECLINED: "requires_payment_method",
    State.AWAITING_CARDHOLDER: "requires_action",
    State.AUTHORIZED: "requires_capture",
    State.CAPTURED: "succeeded",
    State.RELEASED: "canceled",
}
CARD_ERRORS = {
    Card.DECLINED: {
        "type": "card_error",
        "code": "card_declined",
        "decline_code": "generic_decline",
        "message": "Your card was declined.",
    },
    Card.NEEDS_AUTHENTICATION: {
        "type": "card_error",
        "code": "authentication_required",
        "decline_code": "authentication_required",
        "message": "Your card was declined. This transaction requires authentication.",
    },
}


def intent(payment: CardPayment, *, expand_charge: bool = False) -> Json:
    state, details = payment.state, payment.details
    has_card = details["payment_method"] and state is not State.DECLINED
    charge = None
    if payment.authorized_at:
        charge = _charge(payment) if expand_charge else _charge_id(payment.id)
    lapsed = payment.released_at and payment.released_at == payment.capture_before
    return {
        **_common(payment),
        "id": payment.id,
        "object": "payment_intent",
        "status": STATUSES[state if has_card or state is not State.NEW else State.DECLINED],
        "amount_capturable": payment.amount if state is State.AUTHORIZED else 0,
        "amount_received": payment.captured,
        "capture_method": details["capture_method"],
        "confirmation_method": "automatic",
        "client_secret": f"{payment.id}_secret_sandbox",
        "payment_method": details["payment_method"] if has_card else None,
        "payment_method_types": ["card"],
        "latest_charge": charge,
        "last_payment_error": card_error(payment),
        "next_action": {"type": "use_stripe_sdk"} if state is State.AWAITING_CARDHOLDER else None,
        "canceled_at": _seconds(payment.released_at),
        "cancellation_reason": "automatic" if lapsed else details.get("cancellation_reason"),
    }


def card_error(payment: CardPayment) -> Json | None:
    return CARD_ERRORS[payment.card] if payment.card and payment.state is State.DECLINED else None


def refund(refund: Refund) -> Json:
    return {
        "id": refund.id,
        "object": "refund",
        "status": "succeeded",
        "amount": refund.amount,
        "currency": refund.currency.lower(),
        "created": _seconds(refund.created_at),
        "payment_intent": refund.payment_id,
        "charge": _charge_id(refund.payment_id),
        **refund.details,
    }


def _charge(payment: CardPayment) -> Json:
    card = {
        "brand": "visa",
        "last4": "4242",
        "amount_authorized": payment.amount,
        "capture_before": _seconds(payment.capture_before),
    }
    return {
        **_common(payment),
        "id": _charge_id(payment.id),
        "object": "charge",
        "status": "succeeded",
        "paid": True,
        "payment_intent": payment.id,
        "payment_method": payment.details["payment_method"],
        "payment_method_details": {"type": "card", "card": card},
        "captured": bool(payment.captured),
        "amount_captured": payment.captured,
        "amount_refunded": payment.refunded,
        "refunded": bool(payment.captured) and payment.refunded == payment.captured,
    }


def _common(payment: CardPayment) -> Json:
    return {
        "livemode": False,
        "amount": payment.amount,
        "currency": payment.currency.lower(),
        "created": _seconds(payment.created_at),
        "customer": payment.customer,
        "description": payment.details["description"],
        "metadata": payment.metadata,
    }


def _charge_id(payment_id: str) -> str:
    return f"ch_{payment_id.removeprefix('pi_')}"


def _seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None
