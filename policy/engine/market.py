"""The lowest or median price among some of a search's offers."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import accumulate
from operator import or_
from typing import Generic, TypeVar

T = TypeVar("T")


class Market(Generic[T]):
    """Offers in order of price. A subset is an integer with one bit for each.

    Every flight has a time window of its own, so lists would make a search quadratic.
    """

    def __init__(self, priced: Iterable[tuple[Decimal, T]]) -> None:
        ordered = sorted(priced, key=lambda each: each[0])
        self.prices = [price for price, _ in ordered]
        self.offers = [offer for _, offer in ordered]
        self.everything = (1 << len(ordered)) - 1

    def where(self, wanted: Callable[[T], bool]) -> int:
        return sum(1 << place for place, offer in enumerate(self.offers) if wanted(offer))

    def lowest(self, subset: int) -> Decimal:
        return self.prices[(subset & -subset).bit_length() - 1]

    def median(self, subset: int) -> Decimal:
        count = subset.bit_count()
        upper = self._nth_dearest(subset, (count + 1) // 2)
        if count % 2:
            return self.prices[upper]
        lower = (subset & ((1 << upper) - 1)).bit_length() - 1
        return (self.prices[lower] + self.prices[upper]) / 2

    def _nth_dearest(self, subset: int, nth: int) -> int:
        places = range(len(self.prices))
        return bisect_left(places, True, key=lambda at: (subset >> at).bit_count() < nth) - 1


class Timetable:
    """Which of a market's offers leave near a given time."""

    def __init__(self, departures: Iterable[datetime]) -> None:
        ordered = sorted((when.timestamp(), place) for place, when in enumerate(departures))
        self._times = [when for when, _ in ordered]
        self._before: list[int] = [0, *accumulate((1 << place for _, place in ordered), or_)]

    def near(self, when: datetime, window: timedelta) -> int:
        moment, seconds = when.timestamp(), window.total_seconds()
        first = bisect_left(self._times, moment - seconds)
        last = bisect_right(self._times, moment + seconds)
        return self._before[last] ^ self._before[first]
