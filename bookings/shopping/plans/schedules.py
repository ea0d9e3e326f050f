"""The orders and days on which a trip could visit its cities, the most promising first. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise, permutations, product
from typing import NamedTuple
from zoneinfo import ZoneInfo

from travelagent.domain.places import kilometres_between
from travelagent.domain.trips import Place, TripRequest

HOME = -1
"""Every other city is known by its position among the request's stops."""
DAYS_TRIED = 6
"""How many days are tried for one leg, around the day that shares the nights evenly."""

_KILOMETRES_AN_HOUR = 800
_USUAL_DEPARTURE = time(14)


class Move(NamedTuple):
    origin: int
    destination: int
    day: date


class Visit(NamedTuple):
    city: int
    check_in: date
    check_out: date


@dataclass(frozen=True)
class Schedule:
    moves: tuple[Move, ...]
    """To each city in turn, and home unless the trip is one way."""
    visits: tuple[Visit, ...]
    """One for each city, with the nights that are expected before any flight is known."""


@dataclass(frozen=True)
class Schedules:
    ranked: list[Schedule]
    """Each order at its evenest days comes before any order's second choice of days."""
    complete: bool
    """False when a leg had more days to choose from than are tried."""


def schedules_for(request: TripRequest) -> Schedules:
    """Never empty: if the nights cannot all fit, the schedules that come closest."""
    cities = range(len(request.stops))
    orders = permutations(cities) if request.any_order else [tuple(cities)]
    routes = [_Route(request, order) for order in orders]
    routes.sort(key=lambda route: route.kilometres)
    scored = [
        (shortfall, turn, position, days)
        for position, route in enumerate(routes)
        for turn, (shortfall, days) in enumerate(route.timetables())
    ]
    least = min(score[0] for score in scored)
    best = sorted(score for score in scored if score[0] == least)
    return Schedules(
        ranked=[routes[position].schedule(days) for _, _, position, days in best],
        complete=not any(routes[position].is_cut_short for _, _, position, _ in best),
    )


def place_at(request: TripRequest, city: int) -> Place:
    place = request.origin if city == HOME else request.stops[city].place
    assert place is not None
    return place


class _Route:
    """One order of the cities. Days count from the first: one for each arrival, and the last."""

    def __init__(self, request: TripRequest, order: Sequence[int]) -> None:
        start = request.depart_date or request.check_in
        assert start is not None
        self.start, self.order, self.returns = start, order, request.return_date is not None
        ends = [request.origin, *(request.stops[city].place for city in order)]
        flown = request.wants_flight
        self.lags = [_days_in_the_air(*leg, start) if flown else 0 for leg in pairwise(ends)]
        legs = pairwise([*ends, request.origin] if self.returns else ends)
        distances = (kilometres_between(here, there) for here, there in legs if here and there)
        self.kilometres = round(sum(distances))
        stops = [request.stops[city] for city in order]
        self.needs = [lag + (stop.nights or 1) for lag, stop in zip(self.lags, stops, strict=True)]
        self.stated = {
            at: (stop.arrive_on - start).days - self.lags[at]
            for at, stop in enumerate(stops)
            if stop.arrive_on and (at or stop.arrive_on != start)
        }
        self.windows = list(self._windows(request.return_date or request.check_out))

    @property
    def is_cut_short(self) -> bool:
        return any(len(days) > DAYS_TRIED for _, days in self.windows)

    def timetables(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each choice of days, with how many days it is off the request. The closest come first."""
        scored = []
        for days in product(*(days[:DAYS_TRIED] for _, days in self.windows)):
            gaps = [after - before for before, after in pairwise(days)]
            if min(gaps) >= 0:
                short = sum(max(need - gap, 0) for need, gap in zip(self.needs, gaps, strict=True))
                short += sum(abs(days[at] - day) for at, day in self.stated.items())
                uneven = sum(abs(days[at] - even) for at, (even, _) in enumerate(self.windows))
                scored.append((short, uneven, days))
        return [(short, days) for short, _, days in sorted(scored)]

    def schedule(self, days: Sequence[int]) -> Schedule:
        dates = [self.start + timedelta(day) for day in days]
        route = [HOME, *self.order, HOME] if self.returns else [HOME, *self.order]
        stays = zip(self.order, self.lags, pairwise(dates), strict=True)
        return Schedule(
            moves=tuple(Move(*ends, dates[at]) for at, ends in enumerate(pairwise(route))),
            visits=tuple(Visit(city, day + timedelta(lag), end) for city, lag, (day, end) in stays),
        )

    def _windows(self, end: date | None) -> Iterator[tuple[float, list[int]]]:
        """For each travel day: the day that shares nights evenly, and the options nearest to it."""
        last = len(self.order)
        fixed = {0: 0}
        for at, day in self.stated.items():
            latest = (end - self.start).days if end else day
            if at:
                fixed[at] = max(min(day, latest), *fixed.values())
        since = max(fixed)
        fixed[last] = (end - self.start).days if end else fixed[since] + sum(self.needs[since:])
        for (left, first), (right, final) in pairwise(fixed.items()):
            yield first, [first]
            spare = final - first - sum(self.needs[left:right])
            for at in range(left + 1, right):
                soonest = first + sum(self.needs[left:at])
                even = soonest + spare * (at - left) / (right - left)
                low, high = sorted((soonest, soonest + spare))
                days = range(max(low, first), min(high, final) + 1)
                yield even, sorted(days, key=lambda day: abs(day - even))
        yield fixed[last], [fixed[last]]


def _days_in_the_air(origin: Place | None, destination: Place | None, day: date) -> int:
    """A guess at how many dates later a flight lands, which only decides what is searched."""
    if origin is None or destination is None:
        return 0
    leaves = datetime.combine(day, _USUAL_DEPARTURE, ZoneInfo(origin.time_zone))
    flying = timedelta(hours=kilometres_between(origin, destination) / _KILOMETRES_AN_HOUR)
    lands = leaves.astimezone(ZoneInfo(destination.time_zone)) + flying
    return max((lands.date() - day).days, 0)
