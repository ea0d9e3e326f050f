"""Paying for an order with an airline credit."""

from decimal import Decimal
from typing import Any

from pydantic import Field

from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.duffel import services, wire
from travelagent.suppliers.duffel.requests import fetch_offer, payment
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import path_segment
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.reading import Wire

TYPE = "airline_credit"
INELIGIBLE = "ineligible_airline_credit"


class PaymentMethod(Wire):
    type: str
    charge_amount: Decimal | None = Field(None, ge=0)
    charge_currency: str | None = None
    penalty_amount: Decimal | None = None


class Pricing(Wire):
    intended_payment_methods: tuple[PaymentMethod, ...] = ()

    def covered_by_credit(self, currency: str) -> Money | None:
        """None if the airline asks a fee for taking the credit, since no quote has that fee."""
        for method in self.intended_payment_methods:
            is_usable = method.type == TYPE and method.charge_currency == currency
            if is_usable and method.charge_amount and not method.penalty_amount:
                return Money.of(method.charge_amount, currency)
        return None


def price(call: Call, offer: FlightOffer) -> FlightOffer:
    """The offer with as much of its credit as the airline takes, which may be none."""
    credit = call.require(offer.credit, "credit")
    extras = services.price(call, offer).extras if offer.extras else ()
    offer = offer.replace(extras=extras)
    try:
        payload = _price_with(call, offer, {"type": TYPE, "airline_credit_id": credit.id})
    except CallError as error:
        failure = error.failure
        is_about_credit = failure.code == INELIGIBLE or failure.recovery is Recovery.PERSON
        if not (isinstance(failure, Refused) and is_about_credit):
            raise
    else:
        priced = wire.read_offer(payload).replace(extras=extras)
        covered = Pricing.model_validate(payload).covered_by_credit(credit.amount.currency)
        if covered and priced.price.currency == covered.currency:
            is_whole = covered >= min(credit.amount, priced.price)
            return priced.replace(credit=credit if is_whole else credit.replace(amount=covered))
    # An order must be paid with the methods that its offer was last priced with.
    return wire.read_offer(_price_with(call, offer)).replace(extras=extras)


def payments_for(offer: FlightOffer) -> list[dict[str, str]]:
    if offer.credit is None:
        return [payment(offer.price)]
    by_credit = payment(offer.paid_by_credit) | {"type": TYPE, "airline_credit_id": offer.credit.id}
    return [payment(offer.payable), by_credit] if offer.payable else [by_credit]


def _price_with(call: Call, offer: FlightOffer, *methods: dict[str, str]) -> Any:
    request = {
        "intended_payment_methods": [{"type": "balance"}, *methods],
        "intended_services": services.quantities(offer.extras),
    }
    url = f"/air/offers/{path_segment(offer.id)}/actions/price"
    return fetch_offer(call, "POST", url, json={"data": request})
