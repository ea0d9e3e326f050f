"""Limits on the seats and bags that are bought with a ticket."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from policy.engine import wording
from policy.engine.context import RuleContext
from policy.engine.rules.base import Breach, FlightRule, Subject
from travelagent.domain.extras import ExtraKind
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer


class ExtrasRule(FlightRule):
    kind: Literal["extras"] = "extras"
    seat_limit: Money | None = None
    """For one seat on one flight. Zero allows only free seats."""
    most_bags: int | None = None
    """Bought for one direction, besides those that the fare includes."""
    limit: Money | None = None
    """For all the seats and bags of one ticket."""

    about = Subject.EXTRAS
    limit_name = "extras"
    otherwise = "anything more"

    @property
    def demand(self) -> str:
        demands = []
        if (seat := self.seat_limit) is not None:
            demands.append(f"a seat may cost up to {seat.brief}" if seat else "a seat must be free")
        if (bags := self.most_bags) is not None:
            many = f"up to {wording.counted(bags, 'checked bag')}" if bags else "no checked bag"
            demands.append(f"{many} may be added each way")
        if self.limit is not None:
            demands.append(f"a ticket’s seats and bags may total {self.limit.brief}")
        return wording.listed(demands, "and")

    def check(self, offer: FlightOffer, context: RuleContext) -> Breach | None:
        excesses = list(self._excesses(offer, context)) if offer.extras else []
        return Breach("; ".join(excesses)) if excesses else None

    def _excesses(self, offer: FlightOffer, context: RuleContext) -> Iterator[str]:
        def above(price: Money, limit: Money | None) -> str:
            if limit is None:
                return ""
            cost: Decimal = context.exchange.convert(price.amount, price.currency, limit.currency)
            excess = f"{wording.price(cost, limit.currency)} is above the {limit.brief} limit"
            return excess if cost > limit.amount else ""

        bags: Counter[int] = Counter()
        for extra in offer.extras:
            if extra.kind is ExtraKind.BAG:
                bags.update(extra.covers.journeys)
            elif excess := above(extra.price, self.seat_limit):
                yield f"{excess} for a seat ({extra.seat} on {extra.covers.flights[0]})"
        most = max(bags.values(), default=0)
        if self.most_bags is not None and most > self.most_bags:
            added = wording.counted(most, "added bag")
            yield f"{added} one way is above the limit of {self.most_bags}"
        if excess := above(offer.extras_price, self.limit):
            yield f"{excess} for seats and bags"
