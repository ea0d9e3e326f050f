"""Limits on what a flight, a stay or the whole trip costs."""

from collections.abc import Callable, Hashable, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from policy.engine import wording
from policy.engine.case import AnyOffer, Case
from policy.engine.market import Market, Timetable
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
from travelagent.domain.offers import FlightOffer, HotelOffer, Slice
from travelagent.domain.trips import TimeWindow

_ANY_TIME = TimeWindow()


class FareBasis(StrEnum):
    SEGMENT = "segment"
    TRIP = "trip"


class FareCapRule(FlightRule):
    """For each traveler. Airlines price the whole ticket, so a segment costs an equal share."""

    kind: Literal["fare_cap"] = "fare_cap"
    limit: Money
    per: FareBasis = FareBasis.SEGMENT

    otherwise = "anything dearer"

    @property
    def subject(self) -> Subject:
        return Subject.FLIGHT_PRICE

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.per}"

    @property
    def demand(self) -> str:
        return f"flights may cost up to {self.limit.brief} a {self.per}"

    def check(self, offer: FlightOffer, case: Case) -> Breach | None:
        limit, shares = self.limit, case.travelers
        if self.per is FareBasis.SEGMENT:
            shares *= sum([len(leg.segments) for leg in offer.slices])
        cost = case.exchange.convert(offer.price.amount, offer.price.currency, limit.currency)
        if cost <= limit.amount * shares:
            return None
        return Breach(
            f"{wording.price(cost / shares, limit.currency)} a {self.per} is above "
            f"the {wording.price(limit.amount, limit.currency)} cap"
        )


class BudgetRule(ProductRule, SelectionRule):
    kind: Literal["budget"] = "budget"
    limit: Money
    per_traveler: bool = False
    lifts_caps: bool = False
    """Where it applies, the rules on flight and hotel prices do not."""

    otherwise = "anything more"

    @property
    def subject(self) -> Subject:
        return Subject.BUDGET

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.product}"

    @property
    def demand(self) -> str:
        each = " for each traveler" if self.per_traveler else ""
        instead = ", in place of other price limits" if self.lifts_caps else ""
        return f"a trip’s {self.product.plural} may total {self.limit.brief}{each}{instead}"

    def check_selection(self, offers: Sequence[AnyOffer], case: Case) -> Breach | None:
        currency = self.limit.currency
        cost = Decimal(0)
        for offer in offers:
            cost += full_cost(offer, currency, case)
        shares = case.travelers if self.per_traveler else 1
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
    """For each traveler's ticket, or each night. With a percentage too, the larger margin holds."""
    window_hours: Decimal | None = None
    """Around the times that the traveler asked for, or else around the flight's own."""
    same_cabin: bool = False

    otherwise = "anything dearer"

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

    def check(self, offer: AnyOffer, case: Case) -> Breach | None:
        currency = offer.price.currency
        key = (offer.kind, currency, _dates(offer))
        market = case.once(key, lambda: _market_for(offer, case))
        subset = market.everything
        if isinstance(offer, FlightOffer):
            subset &= self._comparable(offer, market, key, case)
        if not subset:
            return None
        lowest = self.benchmark is Benchmark.LOWEST
        reference = market.lowest(subset) if lowest else market.median(subset)
        shares, unit = (
            (offer.nights, " a night") if isinstance(offer, HotelOffer) else (case.travelers, "")
        )
        cost = full_cost(offer, currency, case)
        excess = cost - reference
        if excess * 100 <= reference * (self.percent or 0):
            return None
        if (margin := self.amount) and (
            case.exchange.convert(excess, currency, margin.currency) <= margin.amount * shares
        ):
            return None
        allowed = case.once((id(self), "margin"), self._margin)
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

    def _comparable(
        self, offer: FlightOffer, market: Market[AnyOffer], key: Hashable, case: Case
    ) -> int:
        def those(name: Hashable, wanted: Callable[[FlightOffer], bool]) -> int:
            return case.once(
                (key, name),
                lambda: market.where(lambda each: isinstance(each, FlightOffer) and wanted(each)),
            )

        def in_time(direction: int, asked: TimeWindow, window: timedelta) -> int:
            if asked is not _ANY_TIME:
                return those(
                    (direction, window), lambda f: _meets(f.slices[direction], asked, window)
                )
            timetable = case.once((key, direction), lambda: _timetable(market, direction))
            return timetable.near(offer.slices[direction].segments[0].departs_at, window)

        subset = market.everything
        if self.same_cabin:
            cabin = highest_cabin(offer, case)
            subset &= those(("cabin", cabin), lambda each: highest_cabin(each, case) >= cabin)
        if self.window_hours is not None:
            window = timedelta(hours=float(self.window_hours))
            times = case.once("times", lambda: _times_asked(case))
            for direction, asked in enumerate(times[: len(offer.slices)]):
                subset &= in_time(direction, asked, window)
        return subset


def full_cost(offer: AnyOffer, currency: str, case: Case) -> Decimal:
    """The price, and whatever the hotel collects on top of it."""
    convert = case.exchange.convert
    cost = convert(offer.price.amount, offer.price.currency, currency)
    if offer.kind == "hotel":
        for fee in offer.due_at_hotel:
            cost += convert(fee.amount, fee.currency, currency)
    return cost


def _dates(offer: AnyOffer) -> Hashable:
    if offer.kind == "hotel":
        return (offer.check_in, offer.check_out)
    return tuple([leg.segments[0].departs_at.date() for leg in offer.slices])


def _market_for(offer: AnyOffer, case: Case) -> Market[AnyOffer]:
    dates, currency = _dates(offer), offer.price.currency
    rivals = (each for each in case.market if each.kind == offer.kind and _dates(each) == dates)
    return Market((full_cost(each, currency, case), each) for each in rivals)


def _timetable(market: Market[AnyOffer], direction: int) -> Timetable:
    flights = (each for each in market.offers if isinstance(each, FlightOffer))
    return Timetable(each.slices[direction].first.departs_at for each in flights)


def _times_asked(case: Case) -> list[TimeWindow]:
    both = (case.trip.request.outbound_times, case.trip.request.return_times)
    return [_ANY_TIME if each == _ANY_TIME else each for each in both]


def _meets(leg: Slice, asked: TimeWindow, window: timedelta) -> bool:
    return _within(leg.first.departs_at, asked.depart_after, asked.depart_before, window) and (
        _within(leg.last.arrives_at, asked.arrive_after, asked.arrive_before, window)
    )


def _within(when: datetime, after: time | None, before: time | None, window: timedelta) -> bool:
    def past(limit: time) -> timedelta:
        return when - datetime.combine(when.date(), limit, when.tzinfo)

    return (after is None or past(after) >= -window) and (before is None or past(before) <= window)
