"""Limits on what a flight, a stay or the whole trip costs."""

from collections.abc import Hashable, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal

from policy.engine import wording
from policy.engine.context import AnyOffer, RuleContext
from policy.engine.market import DepartureIndex, Market, subset
from policy.engine.rules.base import (
    Breach,
    FlightRule,
    Product,
    ProductRule,
    SelectionRule,
    Subject,
)
from policy.engine.rules.cabins import highest_cabin
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, HotelOffer, Slice
from travelagent.domain.trips import TimeWindow

_ANY_TIME = TimeWindow()


class FareBasis(StrEnum):
    SEGMENT = "segment"
    TRIP = "trip"


class FareCapRule(FlightRule):
    """A cap for each traveler. Airlines price the whole ticket, so segments share it equally."""

    kind: Literal["fare_cap"] = "fare_cap"
    limit: Money
    per: FareBasis = FareBasis.SEGMENT

    about = Subject.FLIGHT_PRICE
    otherwise = "anything more"

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.per}"

    @property
    def demand(self) -> str:
        return f"flights may cost up to {self.limit.brief} a {self.per}"

    def check(self, offer: FlightOffer, context: RuleContext) -> Breach | None:
        cap, currency, shares = self.limit.amount, self.limit.currency, context.travelers
        cost = context.base_cost(offer, currency)
        if cost <= cap:
            return None
        if self.per is FareBasis.SEGMENT:
            shares *= len(context.segments(offer))
        if cost <= cap * shares:
            return None
        return Breach(
            f"{wording.price(cost / shares, currency)} a {self.per} is above "
            f"the {wording.price(cap, currency)} cap"
        )


class BudgetRule(ProductRule, SelectionRule):
    kind: Literal["budget"] = "budget"
    limit: Money
    per_traveler: bool = False
    lifts_caps: bool = False
    """Where this budget applies, the rules on flight and hotel prices do not."""

    about = Subject.BUDGET
    otherwise = "anything more"

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.product}"

    @property
    def demand(self) -> str:
        each = " for each traveler" if self.per_traveler else ""
        instead = ", in place of other price limits" if self.lifts_caps else ""
        return f"a trip’s {self.product.plural} may total {self.limit.brief}{each}{instead}"

    def check(self, offer: AnyOffer, context: RuleContext) -> Breach | None:
        limit = self.limit
        cost = context.cost(offer, limit.currency)
        return None if cost <= limit.amount else self._check_total(cost, context)

    def check_selection(self, offers: Sequence[AnyOffer], context: RuleContext) -> Breach | None:
        costs = (context.cost(offer, self.limit.currency) for offer in offers)
        return self._check_total(sum(costs, Decimal(0)), context)

    def _check_total(self, cost: Decimal, context: RuleContext) -> Breach | None:
        currency = self.limit.currency
        shares = context.travelers if self.per_traveler else 1
        if cost <= self.limit.amount * shares:
            return None
        what = "travel" if self.product is Product.BOTH else self.product.plural
        return Breach(
            f"{wording.price(cost / shares, currency)} of {what}{' each' if shares > 1 else ''} "
            f"is above the {wording.price(self.limit.amount, currency)} limit"
        )


class Benchmark(StrEnum):
    LOWEST = "lowest"
    MEDIAN = "median"


class MarginRule(ProductRule):
    """Compares with the search's bookable offers for the same dates."""

    kind: Literal["margin"] = "margin"
    product: Literal[Product.FLIGHT, Product.HOTEL] = Product.FLIGHT
    benchmark: Benchmark = Benchmark.LOWEST
    percent: Decimal | None = None
    amount: Money | None = None
    """For each ticket or night. If `percent` is set too, the larger margin applies."""
    window_hours: Decimal | None = None
    """Compare only flights this close to the requested times, or else to the flight's own."""
    same_cabin: bool = False

    otherwise = "anything more"

    @property
    def subject(self) -> Subject:
        return Subject.FLIGHT_PRICE if self.product is Product.FLIGHT else Subject.HOTEL_PRICE

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.product}"

    @property
    def compares(self) -> bool:
        return True

    @property
    def demand(self) -> str:
        reference = f"the {self.benchmark} comparable price"
        if self.product is Product.FLIGHT:
            reference += " in the same cabin" if self.same_cabin else ""
            if self.window_hours is not None:
                reference += f" within {wording.counted(self.window_hours, 'hour')}"
        margin = f"up to {margin} above" if (margin := self._margin()) else "no more than"
        return f"a {self.product} may cost {margin} {reference}"

    def check(self, offer: AnyOffer, context: RuleContext) -> Breach | None:
        currency = offer.price.currency
        rivals = context.cached(
            (id(self), currency, _dates(offer)), lambda: _Comparables(self, offer, context)
        )
        market, among = rivals.market, rivals.of(offer)
        if not among:
            return None
        lowest = self.benchmark is Benchmark.LOWEST
        reference = market.lowest(among) if lowest else market.median(among)
        shares, unit = (
            (offer.nights, " a night") if isinstance(offer, HotelOffer) else (context.travelers, "")
        )
        cost = context.base_cost(offer, currency)
        excess = cost - reference
        if excess * 100 <= reference * (self.percent or 0):
            return None
        if (margin := self.amount) and (
            context.exchange.convert(excess, currency, margin.currency) <= margin.amount * shares
        ):
            return None
        allowed = context.cached((id(self), "margin"), self._margin)
        return Breach(
            f"{wording.price(cost / shares, currency)}{unit} is "
            f"{f'more than {allowed} ' if allowed else ''}above the {self.benchmark} "
            f"comparable price, {wording.price(reference / shares, currency)}"
        )

    def _margin(self) -> str:
        margins = [f"{wording.plain(self.percent)}%"] if self.percent else []
        if self.amount:
            margins.append(
                self.amount.brief + (" a night" if self.product is Product.HOTEL else "")
            )
        return " or ".join(margins)


class _Comparables:
    """The market for one set of dates, and which part of it each offer is measured against."""

    def __init__(self, rule: MarginRule, offer: AnyOffer, context: RuleContext) -> None:
        dates, currency = _dates(offer), offer.price.currency
        self.market: Market[Any] = Market(
            (context.base_cost(rival, currency), rival)
            for rival in context.market
            if rival.kind == offer.kind and _dates(rival) == dates
        )
        self._context = context
        self._in_time = self.market.everything
        self._departures: list[tuple[int, DepartureIndex]] = []
        self._by_cabin: list[int] = []
        if isinstance(offer, FlightOffer):
            if rule.window_hours is not None:
                self._set_window(timedelta(hours=float(rule.window_hours)), len(offer.slices))
            if rule.same_cabin:
                ranks = [highest_cabin(offer, context) for offer in self.market.offers]
                self._by_cabin = [
                    subset(rank >= least for rank in ranks) for least in range(len(Cabin) + 1)
                ]

    def of(self, offer: Any) -> int:
        rivals = self._in_time
        for direction, index in self._departures:
            rivals &= index.near(offer.slices[direction].segments[0].departs_at)
        if self._by_cabin:
            rivals &= self._by_cabin[highest_cabin(offer, self._context)]
        return rivals

    def _set_window(self, window: timedelta, directions: int) -> None:
        request = self._context.trip.request
        asked = [request.outbound_times, request.return_times, *[_ANY_TIME] * directions]
        for direction, times in enumerate(asked[:directions]):
            legs = [offer.slices[direction] for offer in self.market.offers]
            if times == _ANY_TIME:
                departures = (leg.segments[0].departs_at for leg in legs)
                self._departures.append((direction, DepartureIndex(departures, window)))
            else:
                self._in_time &= subset(_meets(leg, times, window) for leg in legs)


def _dates(offer: AnyOffer) -> Hashable:
    if offer.kind == "hotel":
        return (offer.check_in, offer.check_out)
    return tuple([leg.segments[0].departs_at.date() for leg in offer.slices])


def _meets(leg: Slice, asked: TimeWindow, window: timedelta) -> bool:
    return _within(leg.first.departs_at, asked.depart_after, asked.depart_before, window) and (
        _within(leg.last.arrives_at, asked.arrive_after, asked.arrive_before, window)
    )


def _within(when: datetime, after: time | None, before: time | None, window: timedelta) -> bool:
    def past(limit: time) -> timedelta:
        return when - datetime.combine(when.date(), limit, when.tzinfo)

    return (after is None or past(after) >= -window) and (before is None or past(before) <= window)
