"""The lowest or median price among some of a search's offers."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import accumulate
from operator import or_
from typing import Generic, TypeVar

T = TypeVar("T")


class Market(Generic[T]):
    """Offers sorted by price. A subset of them is a bit mask, with one bit for each offer.

    Every flight has its own time window, so filtering lists would make a search quadratic.
    """

    def __init__(self, priced: Iterable[tuple[Decimal, T]]) -> None:
        ordered = sorted(priced, key=lambda pair: pair[0])
        self.prices = [price for price, _ in ordered]
        self.offers = [offer for _, offer in ordered]
        self.everything = (1 << len(ordered)) - 1
        self._medians: dict[int, Decimal] = {}

    def lowest(self, among: int) -> Decimal:
        return self.prices[(among & -among).bit_length() - 1]

    def median(self, among: int) -> Decimal:
        if among not in self._medians:
            count = among.bit_count()
            upper = lower = _nth_highest(among, (count + 1) // 2)
            if count % 2 == 0:
                lower = (among & ((1 << upper) - 1)).bit_length() - 1
            self._medians[among] = (self.prices[lower] + self.prices[upper]) / 2
        return self._medians[among]


class DepartureIndex:
    """Which of a market's offers leave within `window` of a given time."""

    def __init__(self, departures: Iterable[datetime], window: timedelta) -> None:
        ordered = sorted((when.timestamp(), place) for place, when in enumerate(departures))
        self._times = [when for when, _ in ordered]
        self._before: list[int] = [0, *accumulate((1 << place for _, place in ordered), or_)]
        self._seconds = window.total_seconds()

    def near(self, when: datetime) -> int:
        moment = when.timestamp()
        first = bisect_left(self._times, moment - self._seconds)
        last = bisect_right(self._times, moment + self._seconds)
        return self._before[last] ^ self._before[first]


def subset(included: Iterable[bool]) -> int:
    return sum(1 << place for place, wanted in enumerate(included) if wanted)


def _nth_highest(bits: int, nth: int) -> int:
    low, high = 0, bits.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        if (bits >> middle).bit_count() < nth:
            high = middle
        else:
            low = middle
    return low
