"""What the rules share while they judge one search."""

from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from policy.engine.exchange import Conversion, Exchange, MissingRateError
from policy.engine.fares import FareFamily, class_by_words, fare_key
from policy.engine.scope import Trip
from travelagent.domain.offers import FlightOffer, HotelOffer, Segment

AnyOffer = FlightOffer | HotelOffer
T = TypeVar("T")


class RuleContext:
    def __init__(self, trip: Trip, exchange: Exchange, fare_families: Sequence[FareFamily]) -> None:
        self.trip = trip
        self.travelers = trip.travelers
        self.exchange = exchange
        self.market: Sequence[AnyOffer] = ()
        """The search's offers that the traveler could book instead: none that is hidden."""
        self._classed = {fare_key(family.name): family for family in fare_families}
        self._families: dict[str | None, FareFamily | None] = {None: None}
        self._segments: dict[int, tuple[Segment, ...]] = {}
        self._results: dict[Hashable, tuple[Any, list[Conversion]]] = {}

    def cost(self, offer: AnyOffer, currency: str) -> Decimal:
        """The price, and whatever is due on site."""
        price, convert = offer.price, self.exchange.convert
        cost = price.amount
        if price.currency != currency:
            cost = convert(cost, price.currency, currency)
        for fee in offer.due_on_site:
            cost += convert(fee.amount, fee.currency, currency)
        return cost

    def base_cost(self, offer: AnyOffer, currency: str) -> Decimal:
        """Without seats and bags, so that fares are compared and capped alike."""
        return self.cost(offer.with_extras(()) if offer.extras else offer, currency)

    def segments(self, offer: FlightOffer) -> tuple[Segment, ...]:
        """`offer.segments`, cached so that it is not computed again for each rule."""
        return self._segments.get(id(offer)) or self._segments.setdefault(id(offer), offer.segments)

    def fare_family(self, name: str | None) -> FareFamily | None:
        """The travel manager's classification of a fare, or else a guess from its name."""
        if name is not None and name not in self._families:
            self._families[name] = self._classed.get(fare_key(name)) or class_by_words(name)
        return self._families[name]

    def cached(self, key: Hashable, work: Callable[[], T]) -> T:
        """Caches a result across offers. Each offer still records the exchange rates used."""
        used = self.exchange.used
        if known := self._results.get(key):
            used += known[1]
        else:
            start = len(used)
            try:
                outcome: T | MissingRateError = work()
            except MissingRateError as error:
                outcome = error
            distinct = {id(conversion): conversion for conversion in used[start:]}
            known = self._results[key] = (outcome, list(distinct.values()))
        if isinstance(known[0], MissingRateError):
            raise known[0].with_traceback(None)
        result: T = known[0]
        return result
