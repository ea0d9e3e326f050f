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
        for each in self.penalty:
            if each.percent is not None:
                charges.append(offer.price * (each.percent / 100))
            elif each.amount:
                currency = each.amount.code or offer.price.currency
                charges.append(Money.of(each.amount.value, currency) * (adults * times))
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
    cancels = [_early(c for each in leg for c in each.cancel) for leg in legs]
    changes = [_early(c for each in leg for c in each.change) for leg in legs]
    refundable, penalty = _refund(offer, cancels, adults)
    changeable = all(_permitted(leg, "ChangePermitted") for leg in changes)
    return offer.replace(refundable=refundable, refund_penalty=penalty, changeable=changeable)


def _refund(
    offer: FlightOffer, legs: Sequence[Sequence[Condition]], adults: int
) -> tuple[bool, Money | None]:
    if not all(_permitted(leg, "CancelPermitted") for leg in legs):
        return False, None
    stated = [each.charges(offer, adults) for leg in legs for each in leg]
    charges = [charge for each in stated for charge in each if charge]
    # A fare with no refund is "CancelPermitted" too, at a penalty of 100%.
    if any(charge.currency == offer.price.currency and offer.price <= charge for charge in charges):
        return False, None
    if not all(stated) or len({charge.currency for charge in charges}) > 1:
        return True, None
    return True, max(charges, default=offer.price * 0)


def _early(conditions: Iterable[Condition]) -> list[Condition]:
    return [c for c in conditions if not c.penalty_types or c.penalty_types & BEFORE_DEPARTURE]


def _permitted(conditions: Sequence[Condition], kind: str) -> bool:
    return bool(conditions) and all(each.kind == kind for each in conditions)
