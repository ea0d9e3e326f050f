"""What a fare's terms say about refunds and changes."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer
from travelagent.suppliers.fare_terms import least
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


class BaggageItem(Part):
    quantity: int | None = None
    included_in_offer_price: str = ""


class Allowance(Part):
    baggage_type: str = ""
    baggage_item: tuple[BaggageItem, ...] = ()

    @property
    def bags(self) -> int | None:
        """A bag that is for sale is listed too."""
        items = self.baggage_item
        return least(0 if item.included_in_offer_price == "No" else item.quantity for item in items)


class Terms(Part):
    validating_airline: tuple[Airline, ...] = ()
    penalties: tuple[Penalties, ...] = ()
    baggage_allowance: tuple[Allowance, ...] = ()

    def bags(self, kind: str) -> int | None:
        return least(
            listed.bags for listed in self.baggage_allowance if listed.baggage_type == kind
        )


def apply(offer: FlightOffer, legs: Sequence[Sequence[Penalties]], adults: int) -> FlightOffer:
    """The offer with the strictest conditions of any of its legs."""
    cancels = [_before_departure(rule for terms in leg for rule in terms.cancel) for leg in legs]
    changes = [_before_departure(rule for terms in leg for rule in terms.change) for leg in legs]
    refundable, penalty = _refund(offer, cancels, adults)
    changeable = all(_permitted(leg, "ChangePermitted") for leg in changes)
    return offer.replace(
        refundable=refundable,
        refund_penalty=penalty,
        refund_stated=_is_stated(cancels, "CancelPermitted"),
        changeable=changeable,
        change_fee=_highest(offer, changes, adults) if changeable else None,
        change_stated=_is_stated(changes, "ChangePermitted"),
    )


def _is_stated(legs: Sequence[Sequence[Condition]], permitted: str) -> bool:
    """One leg's refusal settles it, whatever is known of the others."""
    return all(legs) or any(leg and not _permitted(leg, permitted) for leg in legs)


def _highest(offer: FlightOffer, legs: Sequence[Sequence[Condition]], adults: int) -> Money | None:
    stated = [condition.charges(offer, adults) for leg in legs for condition in leg]
    charges = [charge for listed in stated for charge in listed if charge]
    if not all(stated) or len({charge.currency for charge in charges}) > 1:
        return None
    return max(charges, default=offer.price * 0)


def _refund(
    offer: FlightOffer, legs: Sequence[Sequence[Condition]], adults: int
) -> tuple[bool, Money | None]:
    if not all(_permitted(leg, "CancelPermitted") for leg in legs):
        return False, None
    conditions = (condition for leg in legs for condition in leg)
    charges = (charge for condition in conditions for charge in condition.charges(offer, adults))
    # A fare with no refund is "CancelPermitted" too, at a penalty of 100%.
    if any(
        charge.currency == offer.price.currency and offer.price <= charge
        for charge in filter(None, charges)
    ):
        return False, None
    return True, _highest(offer, legs, adults)


def _before_departure(conditions: Iterable[Condition]) -> list[Condition]:
    return [
        rule
        for rule in conditions
        if not rule.penalty_types or rule.penalty_types & BEFORE_DEPARTURE
    ]


def _permitted(conditions: Sequence[Condition], kind: str) -> bool:
    return bool(conditions) and all(condition.kind == kind for condition in conditions)
