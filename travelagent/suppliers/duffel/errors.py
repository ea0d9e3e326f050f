"""Maps Duffel's errors to outcomes."""

from typing import Any

from travelagent.suppliers.errors import (
    INVALID,
    RATE_LIMITED,
    Rule,
    choose_rule,
    evidence,
    token,
)
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.reading import error_body

CODES = {
    "offer_expired": Rule(Refused, Recovery.SEARCH_AGAIN, "The offer has expired."),
    "offer_no_longer_available": Rule(Refused, Recovery.DROP_OFFER, "The offer is gone."),
    "order_not_created": Rule(Refused, Recovery.DROP_OFFER, "The airline made no order."),
    "price_changed": Rule(Refused, Recovery.REPRICE, "The price has changed."),
    "payment_amount_does_not_match_order_amount": Rule(
        Refused, Recovery.REPRICE, "The price has changed."
    ),
    "ancillary_service_not_available": Rule(Refused, Recovery.REPRICE, "A seat or bag is gone."),
    "ineligible_airline_credit": Rule(Refused, Recovery.REPRICE, "The credit cannot pay for it."),
    "intended_services_conflict": Rule(
        Refused, Recovery.SEARCH_AGAIN, "The offer was last priced with other seats or bags."
    ),
    "offer_request_already_booked": Rule(
        Refused, Recovery.SEARCH_AGAIN, "Another order used up this search.", look_first=True
    ),
    "duplicate_booking": Rule(
        Refused, Recovery.SEARCH_AGAIN, "The airline has such a booking already.", look_first=True
    ),
    # The earlier attempt may still be running, so finding no order proves nothing.
    "order_creation_already_attempted": Rule(
        Unknown, Recovery.LOOK_UP, "An order was already attempted.", look_first=True
    ),
    "airline_unknown": Rule(Unknown, Recovery.LOOK_UP, "The airline's answer was not understood."),
    "airline_internal": Rule(Unknown, Recovery.LOOK_UP, "The airline's system failed."),
    "insufficient_balance": Rule(Refused, Recovery.PERSON, "The Duffel balance is too low."),
    "already_paid": Rule(Unknown, Recovery.LOOK_UP, "The order is already paid.", look_first=True),
    "past_payment_required_by_date": Rule(Refused, Recovery.DROP_OFFER, "The hold has lapsed."),
    "schedule_changed": Rule(Refused, Recovery.DROP_OFFER, "The held flights have changed."),
    "already_cancelled": Rule(
        Unknown, Recovery.LOOK_UP, "The order is already cancelled.", look_first=True
    ),
    # Sending the same write again starts with a new quote.
    "order_cancellation_stale": Rule(NotSent, Recovery.WAIT, "The refund quote is out of date."),
    "order_not_cancellable": Rule(Refused, Recovery.PERSON, "Only Duffel can cancel this order."),
    "order_not_changeable": Rule(Refused, Recovery.PERSON, "Only Duffel can change this order."),
    "order_not_changeable_yet": Rule(Refused, Recovery.PERSON, "The order cannot be changed yet."),
    "stale_airline_initiated_change_accept": Rule(
        Refused, Recovery.PERSON, "The airline's change can no longer be accepted."
    ),
    "order_change_already_actioned": Rule(
        Unknown, Recovery.LOOK_UP, "The change was already confirmed.", look_first=True
    ),
    "invalid_passenger_name": Rule(Refused, Recovery.PERSON, "The airline refused the name."),
    "unavailable_feature": Rule(Refused, Recovery.PERSON, "The account lacks this feature."),
    "not_found": Rule(Refused, Recovery.PERSON, "Duffel has no such record."),
    "rate_limit_exceeded": RATE_LIMITED,
}

TYPES = {
    "validation_error": INVALID,
    "invalid_request_error": INVALID,
    "authentication_error": Rule(Refused, Recovery.PERSON, "The token lacks a permission."),
}
"""For a 4xx whose code is not listed."""

UNAVAILABLE = Rule(NotSent, Recovery.WAIT, "Duffel is unavailable, and did nothing.")


def check(reply: Reply, *, writing: bool) -> None:
    if 200 <= reply.status < 300:
        return
    error = error_body(reply, "errors", 0)
    code = token(error.get("code"))
    rule = choose_rule(reply.status, _listed(reply.status, code, error), writing=writing)
    source = error.get("source")
    raise rule.error(
        code or f"http_{reply.status}",
        evidence(
            reply.status,
            field=source.get("field") if isinstance(source, dict) else None,
            request=reply.headers.get("x-request-id"),
        ),
        reply.retry_after if rule is RATE_LIMITED else None,
    )


def _listed(status: int, code: str, error: dict[str, Any]) -> Rule | None:
    if status == 503:
        return UNAVAILABLE
    rule = CODES.get(code)
    if status < 500:
        return rule or TYPES.get(token(error.get("type")))
    # Of the other server errors, only this one guarantees that there is no order.
    return rule if rule and (rule.outcome is Unknown or code == "order_not_created") else None
