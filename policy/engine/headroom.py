"""How far an offer's price is below the caps that apply to it."""

from collections.abc import Iterator, Sequence

from policy.engine.context import AnyOffer, RuleContext
from policy.engine.exchange import MissingRateError
from policy.engine.judge import rules_in_force
from policy.engine.policy import Policy
from policy.engine.rules import BudgetRule, FareCapRule, Product
from policy.engine.rules.base import BaseRule, Breach
from policy.engine.rules.lodging import NightlyRule
from policy.engine.rules.prices import FareBasis
from policy.engine.scope import Trip
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer


def headroom(policy: Policy, trips: Sequence[Trip], offer: AnyOffer) -> Money | None:
    """To the tightest cap of any traveler: for a whole ticket, or for one night of a room.

    None if there is no cap, if it is reached, or if the caps are in several currencies.
    """
    left: list[Money] = []
    try:
        for trip in trips:
            rules, context = rules_in_force(policy, trip, offer)
            left += (gap for rule in rules for gap in _gaps(rule, offer, context))
    except MissingRateError:
        return None
    if len({gap.currency for gap in left}) != 1:
        return None
    return min(left) if min(left).amount > 0 else None


def _gaps(rule: BaseRule, offer: AnyOffer, context: RuleContext) -> Iterator[Money]:
    if isinstance(rule, NightlyRule) and isinstance(offer, HotelOffer):
        limits = rule.limits(offer, context)
        for cap, _ in () if isinstance(limits, Breach) else limits:
            yield cap - Money.of(rule.night_cost(offer, cap.currency, context), cap.currency)
    elif isinstance(rule, FareCapRule | BudgetRule) and rule.judges is Product.FLIGHT:
        assert isinstance(offer, FlightOffer)
        per_segment = isinstance(rule, FareCapRule) and rule.per is FareBasis.SEGMENT
        cap = rule.limit * (len(offer.segments) if per_segment else 1)
        yield cap - Money.of(context.cost(offer, cap.currency), cap.currency)
