"""Maps Stripe's errors to outcomes."""

from travelagent.suppliers.errors import (
    INVALID,
    RATE_LIMITED,
    CallError,
    Rule,
    choose_rule,
    evidence,
    token,
)
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import Recovery, Refused, Unknown
from travelagent.suppliers.protocols import KEY_SPENT
from travelagent.suppliers.reading import error_body

REPLAYED = "idempotent-replayed"
INDETERMINATE = "refund_indeterminate"

DECLINED = Rule(Refused, Recovery.DECLINE, "The card was declined.")
NEEDS_CARDHOLDER = Rule(Refused, Recovery.PERSON, "The bank wants the cardholder to authenticate.")

CODES = {
    "card_declined": DECLINED,
    "authentication_required": NEEDS_CARDHOLDER,
    "payment_intent_unexpected_state": Rule(
        Refused, Recovery.PERSON, "The payment's state does not allow this.", look_first=True
    ),
    "charge_already_captured": Rule(
        Refused, Recovery.PERSON, "The payment is already captured.", look_first=True
    ),
    "charge_already_refunded": Rule(
        Refused, Recovery.PERSON, "The payment is already refunded.", look_first=True
    ),
    "charge_expired_for_capture": Rule(Refused, Recovery.PERSON, "The authorisation has lapsed."),
    "resource_missing": Rule(Refused, Recovery.PERSON, "Stripe has no such record."),
    # The 409: this copy did nothing, but the first is still running.
    "idempotency_key_in_use": Rule(
        Unknown, Recovery.LOOK_UP, "The same request is in progress.", look_first=True
    ),
    "lock_timeout": RATE_LIMITED,
    "rate_limit": RATE_LIMITED,
}

TYPES = {
    "card_error": DECLINED,
    "invalid_request_error": INVALID,
    "idempotency_error": Rule(
        Unknown, Recovery.LOOK_UP, "The key was used for another request.", look_first=True
    ),
}
"""For a 4xx whose code is not listed."""


class ReplayedError(CallError):
    """Stripe has stored this error under the key, and gives it to every resend."""


def key_spent(detail: str) -> CallError:
    return CallError(Unknown(KEY_SPENT, detail))


def check(reply: Reply, *, writing: bool) -> None:
    if 200 <= reply.status < 300:
        return
    error = error_body(reply, "error")
    code, kind = token(error.get("code")), token(error.get("type"))
    if error.get("decline_code") == "authentication_required":
        code = "authentication_required"
    listed = CODES.get(code) or (None if reply.status == 409 else TYPES.get(kind))
    rule = choose_rule(reply.status, listed if reply.status < 500 else None, writing=writing)
    found = rule.error(
        code or kind or f"http_{reply.status}",
        evidence(reply.status, field=error.get("param"), request=reply.headers.get("request-id")),
        reply.retry_after if rule is RATE_LIMITED else None,
    )
    if reply.headers.get(REPLAYED):
        raise ReplayedError(found.failure, look_first=found.look_first)
    raise found
