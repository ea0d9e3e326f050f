"""Chooses the searches for a trip through several cities: its flights, and then its hotels.

Each leg on each day is a billed search, and so is each stay. They are taken a whole schedule at a
time, so that none is paid for which could be part of no plan.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, cached_property, partial

from bookings.core import nights
from bookings.core.states import Kind
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Listing
from bookings.shopping import inquiries, landmarks, searches
from bookings.shopping.plans.schedules import (
    Move,
    Schedule,
    Schedules,
    Visit,
    place_at,
    schedules_for,
)
from travelagent.domain.offers import FlightOffer
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import FlightQuery, Leg, Query

MAX_FLIGHT_QUERIES = 10
MAX_HOTEL_QUERIES = 14
SPARE_HOTEL_QUERIES = 4
"""Kept back for flights that land on another night than was expected."""

Need = Move | Visit
Test = Callable[[Collection[Need]], bool]


class Narrowing(StrEnum):
    """Why some days or orders were not searched."""

    CAP = "cap"
    BUDGET = "budget"


class QueryPicker:
    def __init__(self, booking: Booking) -> None:
        self.booking, self.request = booking, booking.request
        self._query = cache(partial(_query, self.request, landmarks.locate(booking)))
        self._price = cache(lambda need: searches.count_unshared(booking, self._query(need)))

    @cached_property
    def left(self) -> int:
        return searches.left_for(self.booking.traveler)

    @cached_property
    def _schedules(self) -> Schedules:
        return schedules_for(self.request)

    @property
    def least_cost(self) -> int:
        """How many new searches the most promising schedule needs."""
        return self._cost(self._needs(self._schedules.ranked[0]))

    def begin(self) -> bool:
        """Open the first listings. False if the traveler's search budget covers no schedule."""
        chosen = self._first_choice(self._is_affordable)
        self._open([need for need in chosen if isinstance(need, Move)] or chosen)
        return bool(chosen)

    def add_hotels(self, listings: Sequence[Listing]) -> bool:
        """Open hotel listings for the nights that the found flights need. True if any were."""
        if any(listing.kind == Kind.HOTEL for listing in listings):
            return False
        chosen = self._second_choice(listings, self._is_affordable)
        self._open(chosen)
        return bool(chosen)

    def narrowing(self, listings: Sequence[Listing]) -> Narrowing | None:
        asked, flying = {listing.query for listing in listings}, self.request.wants_flight
        ranked = self._schedules.ranked
        groups = [schedule.moves if flying else self._needs(schedule) for schedule in ranked]
        possible = {need for group in (*groups, *self._stays(listings)) for need in group}
        if self._schedules.complete and all(self._query(need) in asked for need in possible):
            return None
        wished = {*self._first_choice(_at_any_cost), *self._second_choice(listings, _at_any_cost)}
        forgone = [need for need in wished if self._query(need) not in asked]
        return Narrowing.CAP if self._is_affordable(forgone) else Narrowing.BUDGET

    def _first_choice(self, affordable: Test) -> list[Need]:
        def fits(needs: Collection[Need]) -> bool:
            flights = sum(isinstance(need, Move) for need in needs)
            hotels = len(needs) - flights + (SPARE_HOTEL_QUERIES if flights else 0)
            within = flights <= MAX_FLIGHT_QUERIES and hotels <= MAX_HOTEL_QUERIES
            return within and affordable(needs)

        return _take(map(self._needs, self._schedules.ranked), fits)

    def _second_choice(self, listings: Sequence[Listing], affordable: Test) -> list[Need]:
        return _take(
            self._stays(listings),
            lambda needs: len(needs) <= MAX_HOTEL_QUERIES and affordable(needs),
        )

    def _needs(self, schedule: Schedule) -> list[Need]:
        flights = schedule.moves if self.request.wants_flight else ()
        return [*flights, *(self._with_beds(schedule.visits) if self.request.wants_hotel else ())]

    def _stays(self, listings: Sequence[Listing]) -> list[list[Visit]]:
        """The stays for each schedule that has flights: its commonest nights first, then others."""
        if not (self.request.wants_flight and self.request.wants_hotel):
            return []
        landings = {
            listing.query: Counter(
                nights.first_night(offer)
                for offer in listing.found
                if isinstance(offer, FlightOffer)
            )
            for listing in listings
        }
        usual, unusual = [], []
        for schedule in self._schedules.ranked:
            found = [landings.get(self._query(move)) or Counter() for move in schedule.moves]
            if not all(found):
                continue
            choices = [
                [visit._replace(check_in=night) for night, _ in counts.most_common()]
                for visit, counts in zip(schedule.visits, found, strict=False)
            ]
            usual.append(list(self._with_beds(choice[0] for choice in choices)))
            unusual += [[stay] for choice in choices for stay in self._with_beds(choice[1:])]
        return [*usual, *unusual]

    def _with_beds(self, visits: Iterable[Visit]) -> Iterator[Visit]:
        wanted = (visit for visit in visits if self.request.stops[visit.city].hotel)
        return (visit for visit in wanted if visit.check_in < visit.check_out)

    def _cost(self, needs: Iterable[Need]) -> int:
        return sum(map(self._price, needs))

    def _is_affordable(self, needs: Iterable[Need]) -> bool:
        return self._cost(needs) <= self.left

    def _open(self, needs: Sequence[Need]) -> None:
        if not needs:
            return
        queries = [self._query(need) for need in needs]
        audit_decision(
            self.booking,
            "shop",
            f"Chose {len(queries)} {queries[0].kind} queries, for {self._cost(needs)} new searches",
            given={"schedules": len(self._schedules.ranked), "searches_left": self.left},
            rule=f"A plan gets at most {MAX_FLIGHT_QUERIES} flight and {MAX_HOTEL_QUERIES} hotel "
            "queries, within the traveler's budget: short routes and even stays first.",
            verdict=[query.to_json() for query in queries],
        )
        for query in queries:
            inquiries.open_listing(self.booking, query)


def _take(groups: Iterable[Sequence[Need]], fits: Test) -> list[Need]:
    """Add each group in turn, if all of it still fits."""
    chosen: dict[Need, None] = {}
    for group in groups:
        if fits(more := chosen | dict.fromkeys(group)):
            chosen = more
    return list(chosen)


def _at_any_cost(needs: Collection[Need]) -> bool:
    return True


def _query(request: TripRequest, locations: Sequence[landmarks.Location], need: Need) -> Query:
    if isinstance(need, Visit):
        city = place_at(request, need.city)
        near = landmarks.landmark_in(city, locations)
        return searches.hotel_query(city, need.check_in, need.check_out, near)
    origin, destination = (place_at(request, city).code for city in need[:2])
    leg = Leg(origin=origin, destination=destination, day=need.day)
    return FlightQuery(legs=(leg,), cabin=request.cabin)
