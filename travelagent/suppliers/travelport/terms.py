"""What a fare's terms say about refunds and changes."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer
from travelagent.suppliers.travelport.wire import Part

BEFORE_DEPARTURE = frozenset({"Anytime", "BeforeDeparture"})


class Amount(Part):
    code: str | None = None
    value: Decimal


class Penalty(Part):
    amount: Amount | None = None
    percent: Decimal | None = None


class Condition(Part):
    penalty_types: frozenset[str] = frozenset()
    penalty_applies_to: str = ""
    penalty: tuple[Penalty, ...] = ()

    def charges(self, offer: FlightOffer, adults: int) -> list[Money]:
        times = {
            "OneWay": len(offer.slices),
            "PerDirectionOfTravel": len(offer.slices),
            "PerCoupon": len(offer.segments),
        }.get(self.penalty_applies_to, 1)
        charges = []
        for penalty in self.penalty:
            if penalty.percent is not None:
                charges.append(offer.price * (penalty.percent / 100))
            elif penalty.amount:
                currency = penalty.amount.code or offer.price.currency
                charges.append(Money.of(penalty.amount.value, currency) * (adults * times))
        return charges


class Penalties(Part):
    change: tuple[Condition, ...] = ()
    cancel: tuple[Condition, ...] = ()


class Airline(Part):
    validating_airline: str


class Terms(Part):
    validating_airline: tuple[Airline, ...] = ()
    penalties: tuple[Penalties, ...] = ()


def apply(offer: FlightOffer, legs: Sequence[Sequence[Penalties]], adults: int) -> FlightOffer:
    """The offer with the strictest conditions of any of its legs."""
    cancels = [_before_departure(rule for terms in leg for rule in terms.cancel) for leg in legs]
    changes = [_before_departure(rule for terms in leg for rule in terms.change) for leg in legs]
    refundable, penalty = _refund(offer, cancels, adults)
    changeable = all(_permitted(leg, "ChangePermitted") for leg in changes)
    return offer.replace(refundable=refundable, refund_penalty=penalty, changeable=changeable)


def _refund(
    offer: FlightOffer, legs: Sequence[Sequence[Condition]], adults: int
) -> tuple[bool, Money | None]:
    if not all(_permitted(leg, "CancelPermitted") for leg in legs):
        return False, None
    stated = [condition.charges(offer, adults) for leg in legs for condition in leg]
    charges = [charge for listed in stated for charge in listed if charge]
    # A fare with no refund is "CancelPermitted" too, at a penalty of 100%.
    if any(charge.currency == offer.price.currency and offer.price <= charge for charge in charges):
        return False, None
    if not all(stated) or len({charge.currency for charge in charges}) > 1:
        return True, None
    return True, max(charges, default=offer.price * 0)


def _before_departure(conditions: Iterable[Condition]) -> list[Condition]:
    return [
        rule
        for rule in conditions
        if not rule.penalty_types or rule.penalty_types & BEFORE_DEPARTURE
    ]


def _permitted(conditions: Sequence[Condition], kind: str) -> bool:
    return bool(conditions) and all(condition.kind == kind for condition in conditions)
