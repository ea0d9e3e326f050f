"""A request and its judged offers, as a question for the planner. Pure."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from math import log
from typing import NamedTuple

from bookings.core.products import PRODUCTS, hotel_wishes
from bookings.core.products.flight_ranking import AN_HOUR
from bookings.core.products.flight_wishes import wishes_of
from bookings.core.states import Kind
from bookings.core.timing import safely_undoable
from bookings.shopping.plans import slots
from bookings.shopping.plans.schedules import schedules_for
from bookings.shopping.preferences import discount
from bookings.shopping.shortlist import Candidate, wishes
from policy.engine import Outcome
from travelagent import planner
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, FlightOffer, HotelOffer
from travelagent.domain.preferences import NO_PREFERENCES, Preferences
from travelagent.domain.trips import TimeWindow, Transport, TripRequest
from travelagent.planner.constraints import Constraint, Wish
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Query

MAX_OFFERS_A_QUERY = 140
"""Of those that differ in more than price. It keeps a catalogue within its limits."""
_PLANNERS_OWN = (
    "cabin",
    "airline",
    "avoided_airlines",
    "nonstop",
    "times:outbound",
    "times:homeward",
)
"""The wishes of flights that the planner reads from the request, and has finer remedies for."""

PENALTIES = {
    Outcome.NEEDS_REASON: planner.Penalty(name="needs a reason", weight=1),
    Outcome.NEEDS_APPROVAL: planner.Penalty(name="needs approval", weight=10),
}
UNDOABLE = Wish(
    subject="undoable",
    wording="rooms that are free to cancel",
    waiver="allow prepaid rooms",
    unmet_by=(),
)
"""Of two prepaid rooms, the first would stay booked if the second failed."""

_HOME = "Home"


class QueryResult(NamedTuple):
    """What one query found."""

    query: Query
    candidates: Sequence[Candidate]


class Item(NamedTuple):
    query: Query
    slot: str
    candidate: Candidate

    @property
    def offer(self) -> AnyOffer:
        return self.candidate.offer


@dataclass(frozen=True)
class Problem:
    request: TripRequest
    results: Sequence[QueryResult]
    party: int
    eased: Mapping[str, Constraint | None]
    currency: str
    now: datetime
    preferences: Preferences = NO_PREFERENCES

    @cached_property
    def items(self) -> dict[str, Item]:
        """By the identity of the offer, which is also its id in the catalogue."""
        return {
            found.offer.identity: Item(
                result.query, slots.slot_of(self.request, result.query), found
            )
            for result, distinct in zip(self.results, self._distinct, strict=True)
            for found in self._most_promising(distinct)
        }

    @property
    def is_narrowed(self) -> bool:
        """Whether the limit on each query's offers left out any that a plan could use."""
        return any(
            not found.hidden and found.offer.identity not in self.items
            for distinct in self._distinct
            for found in distinct
        )

    @cached_property
    def catalogue(self) -> planner.Catalogue:
        made = [self._as_item(item) for item in self.items.values()]
        fares = (item for item in made if isinstance(item, planner.Fare))
        return planner.Catalogue(
            fares=tuple(fares if self.request.wants_flight else self._own_ways()),
            stays=tuple(item for item in made if isinstance(item, planner.Rate)),
        )

    @cached_property
    def trip(self) -> planner.Trip:
        """Raises PlanningError for a request that cannot be planned."""
        home = None if self.request.wants_flight else _HOME
        trip = planner.trip_for(
            self._applicable(), self.catalogue, currency=self.currency, home=home
        )
        stated = {rule.name: rule for rule in (*trip.constraints, *self._wishes())}
        return trip.replace(constraints=tuple(filter(None, {**stated, **self.eased}.values())))

    @property
    def leaves_out_prepaid(self) -> bool:
        allowed = (item.offer for item in self.items.values() if not item.candidate.hidden)
        return self._wants_undoable and any(map(self._is_prepaid, allowed))

    @property
    def _wants_undoable(self) -> bool:
        return bool(self.request.stops) and UNDOABLE.name not in self.eased

    def _applicable(self) -> TripRequest:
        """The request without wishes that cannot be checked. The reply names those."""
        request = self.request
        budget, nightly = (
            limit if limit and limit.currency == self.currency else None
            for limit in (request.budget, request.nightly_budget)
        )
        if not request.wants_flight:
            request = request.replace(outbound_times=TimeWindow(), return_times=TimeWindow())
        if request.outbound.airlines or request.homeward.airlines:
            request = request.replace(airlines=())
        if request.outbound.cabin or request.homeward.cabin:
            request = request.replace(cabin=None)
        return request.replace(
            passengers=self.party,
            budget=budget,
            nightly_budget=nightly and nightly * self.party,
        )

    def _of_flights(self) -> Iterator[Wish]:
        """Bags can be bought, so a fare without them is no obstacle to a plan."""
        offers = {key: item.offer for key, item in self.items.items()}
        fares = {key: offer for key, offer in offers.items() if isinstance(offer, FlightOffer)}
        applied = self._applicable()
        left_out = {"cabin": not applied.cabin, "airline": not applied.airlines}
        for name, phrase, is_met in wishes_of(self.request) if fares else ():
            is_own = name in _PLANNERS_OWN and not left_out.get(name)
            if name and not is_own and name not in PRODUCTS[Kind.FLIGHT].soft_wishes:
                yield Wish(
                    subject=name,
                    wording=f"a flight {phrase}",
                    waiver=f"do without a flight {phrase}",
                    unmet_by=tuple(key for key, fare in fares.items() if not is_met(fare)),
                )

    def _wishes(self) -> Iterator[Wish]:
        yield from self._of_flights()
        offers = {key: item.offer for key, item in self.items.items()}
        rooms = {key: offer for key, offer in offers.items() if isinstance(offer, HotelOffer)}
        if self._wants_undoable:
            prepaid = (key for key, room in rooms.items() if self._is_prepaid(room))
            yield UNDOABLE.replace(unmet_by=tuple(prepaid))
        if rooms:
            yield from self._of_hotels(rooms)

    def _of_hotels(self, rooms: Mapping[str, HotelOffer]) -> Iterator[Wish]:
        """The planner reads a nightly budget from the request, and has a finer remedy for it."""
        for name, phrase, is_met in hotel_wishes.wishes_of(self.request):
            unmet = [key for key, room in rooms.items() if not is_met(room)]
            wording, waiver = f"a hotel {phrase}", f"do without a hotel {phrase}"
            if name == "hotel_name":
                # A named hotel is in one city, so it binds only where there is one.
                bound = {self.items[key].slot for key in rooms.keys() - unmet}
                unmet = [key for key in unmet if not bound or self.items[key].slot in bound]
                wording, waiver = f"staying {phrase}", "allow another hotel"
            if name != "nightly_budget":
                yield Wish(subject=name, wording=wording, waiver=waiver, unmet_by=tuple(unmet))

    def _is_prepaid(self, offer: AnyOffer) -> bool:
        return isinstance(offer, HotelOffer) and not safely_undoable(offer.free_until, self.now)

    @cached_property
    def _distinct(self) -> list[list[Candidate]]:
        return [self._worth_trying(result.candidates) for result in self.results]

    def _worth_trying(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Of offers that meet the same constraints, the cheapest and the one that suits best."""
        by_identity: dict[str, Candidate] = {}
        for found in sorted(candidates, key=lambda found: (found.hidden, found.offer.whole_cost)):
            by_identity.setdefault(found.offer.identity, found)
        cheapest_first = list(by_identity.values())
        misses = self._misses(cheapest_first)
        alike: dict[Hashable, list[Candidate]] = {}
        for found in cheapest_first:
            penalty = PENALTIES.get(found.verdict.outcome)
            traits = found.hidden, penalty, self._traits(found.offer), misses[id(found)]
            alike.setdefault(traits, []).append(found)
        kept = {id(group[0]) for group in alike.values()}
        kept |= {id(min(group, key=self._weight)) for group in alike.values()}
        return [found for found in cheapest_first if id(found) in kept]

    def _most_promising(self, cheapest: list[Candidate]) -> list[Candidate]:
        if len(cheapest) <= MAX_OFFERS_A_QUERY:
            return cheapest
        # In turn: the cheapest and the best that meet the wishes, and the cheapest for a remedy.
        misses = self._misses(cheapest)
        scored = sorted(cheapest, key=self._score)
        wished = (
            sorted(order, key=lambda found: (found.hidden, misses[id(found)]))
            for order in (cheapest, scored)
        )
        turns = {id(found): found for turn in zip(*wished, cheapest, strict=True) for found in turn}
        return list(turns.values())[:MAX_OFFERS_A_QUERY]

    def _misses(self, candidates: Sequence[Candidate]) -> dict[int, tuple[bool, ...]]:
        """By each candidate's `id`, which of the wishes it fails."""
        if not candidates:
            return {}
        tests = [test for _, test in wishes(self.request.replace(budget=None), candidates[0].offer)]
        return {id(found): tuple(not test(found.offer) for test in tests) for found in candidates}

    def _score(self, found: Candidate) -> Decimal:
        offer = found.offer
        return PRODUCTS[offer.kind].score(offer, self.request) * discount(offer, self.preferences)

    def _weight(self, found: Candidate) -> Decimal:
        """Lower suits better. The planner weighs a flight's times and stops by itself."""
        is_room = isinstance(found.offer, HotelOffer)
        return self._score(found) if is_room else discount(found.offer, self.preferences)

    @cached_property
    def _best_weights(self) -> dict[Query, Decimal]:
        best: dict[Query, Decimal] = {}
        for item in self.items.values():
            if not item.candidate.hidden:
                weight = self._weight(item.candidate)
                best[item.query] = min(weight, best.get(item.query, weight))
        return best

    def _drawback(self, item: Item) -> int:
        """The minutes of travel that the lists' ranking would count as equally bad."""
        best = self._best_weights.get(item.query)
        if not best or item.candidate.hidden:
            return 0
        return round(60 * log(self._weight(item.candidate) / best, AN_HOUR))

    def _traits(self, offer: AnyOffer) -> Hashable:
        if isinstance(offer, HotelOffer):
            return self._is_prepaid(offer)
        flown = ((segment.operating_carrier, segment.cabin) for segment in offer.segments)
        return offer.airline, *flown, *(journey.schedule for journey in offer.slices)

    def _as_item(self, item: Item) -> planner.Fare | planner.Rate:
        offer, query, verdict = item.offer, item.query, item.candidate.verdict
        judged = {
            "hidden": item.candidate.hidden,
            "penalty": PENALTIES.get(verdict.outcome),
            "drawback": self._drawback(item),
        }
        if isinstance(offer, FlightOffer):
            assert isinstance(query, FlightQuery)
            fare = planner.fare_of(offer, offer.identity, slots.moves_of(self.request, query))
            return fare.replace(seats=1, **judged)
        assert isinstance(query, HotelQuery)
        rate = planner.rate_of(offer, offer.identity, slots.place_of(self.request, query))
        return rate.replace(price=offer.whole_cost * self.party, **judged)

    def _own_ways(self) -> Iterator[planner.Fare]:
        """Free placeholder legs for a trip without flights, linking each stay to the next."""
        request = self.request
        stays = [
            (planner.city_of(slots.place_of(request, query)), query.check_in, query.check_out)
            for query, _ in self.results
            if isinstance(query, HotelQuery)
        ]
        stays += [  # No hotel is searched for where the traveler has a bed.
            (planner.city_of(request.stops[visit.city].place), visit.check_in, visit.check_out)
            for schedule in schedules_for(request).ranked
            for visit in schedule.visits
            if not request.stops[visit.city].hotel
        ]
        ways = {(_HOME, city, day, 8) for city, day, _ in stays if day == request.check_in}
        ways |= {(city, _HOME, day, 18) for city, _, day in stays if day == request.check_out}
        ways |= {
            (start, end, day, 12) for start, _, day in stays for end, on, _ in stays if on == day
        }
        for origin, destination, day, hour in sorted(ways):
            if origin != destination:
                yield self._own_way(origin, destination, day, hour)

    def _own_way(self, origin: str, destination: str, day: date, hour: int) -> planner.Fare:
        leaves, name = datetime.combine(day, time(hour), UTC), f"{origin} to {destination} on {day}"
        leg = planner.Leg(
            origin=origin,
            destination=destination,
            departs_at=leaves,
            arrives_at=leaves + timedelta(minutes=1),
            mode=Transport.DRIVING,
        )
        return planner.Fare(id=name, name=name, price=Money.of(0, self.currency), legs=(leg,))
