"""Which flights to search for a traveler in trouble, and how good each one found is. Pure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property

from bookings.models import Reservation
from bookings.models.remedies import Means, Way
from bookings.shopping.shortlist import Candidate
from bookings.summary.problems import SHORTEST_CONNECTION, Code, Problem, flight_problems
from bookings.summary.timeline import SAME_AREA_KM, Journey, Timeline, kilometres
from policy.engine import Outcome
from travelagent.domain.airports import all_airports, find_airport
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Cabin, FlightOffer, Segment, Slice
from travelagent.domain.trips import Appointment
from travelagent.suppliers.protocols import CancellationTerms, Exchange, FlightQuery, Leg, Status

TIME_TO_BOARD = timedelta(hours=1)
TIME_TO_ANOTHER_AIRPORT = timedelta(hours=1, minutes=30)
HOUR = timedelta(hours=1)
# What each inconvenience weighs, in tenths of the old ticket's price, so that any currency will do.
PER_HOUR_OFF_PLAN = 1
PER_STOP = 1
FOR_ANOTHER_AIRPORT = 5
FOR_A_FIXED_FARE = 2


@dataclass(frozen=True)
class Trouble:
    """One traveler's problems. Where several tickets have some, the first is put right first."""

    traveler: int
    timeline: Timeline
    problems: Sequence[Problem]
    appointment: Appointment | None
    now: datetime

    @cached_property
    def broken(self) -> list[Journey]:
        """The journeys to fly otherwise, all of one ticket and in its order."""
        named = [problem.journey for problem in self.problems if problem.journey]
        journeys = [journey for journey in self.timeline.journeys if journey in named]
        return [journey for journey in journeys if journey.ticket == journeys[0].ticket]

    @property
    def ticket(self) -> Reservation | None:
        return self.broken[0].ticket if self.broken else None

    @property
    def is_stranded(self) -> bool:
        return any(problem.strands for problem in self.problems)

    @cached_property
    def to_fly(self) -> list[Journey]:
        """What a new ticket must have. An airline drops the way home of whoever misses a flight."""
        own = [
            journey
            for journey in self.timeline.journeys
            if journey.ticket == self.ticket and journey.position is not None
        ]
        return next(
            (
                own[position:]
                for position, journey in enumerate(own)
                if journey in self.broken or journey.flights.first.departs_at > self.now
            ),
            [],
        )

    @cached_property
    def flown(self) -> list[Segment]:
        """The flights of the first broken journey that the traveler has already boarded."""
        journey = self.broken[0]
        if any(problem.code is Code.IMPOSSIBLE_ORDER for problem in self.problems):
            return []
        flown: list[Segment] = []
        for flight in journey.flights.segments[:-1]:
            missed = flown and flight.departs_at - flown[-1].arrives_at < SHORTEST_CONNECTION
            if flight.departs_at > self.now or flight in journey.lost or missed:
                break
            flown.append(flight)
        return flown

    @property
    def origin(self) -> str:
        return self.flown[-1].destination if self.flown else self.broken[0].flights.first.origin

    @property
    def ready_at(self) -> datetime:
        """The earliest departure that the traveler can reach."""
        return max([self.now, *(flight.arrives_at for flight in self.flown)]) + TIME_TO_BOARD

    @property
    def needed_by(self) -> datetime:
        """When the traveler meant to leave, or else needs the bed."""
        if self.broken:
            return self.broken[0].sold.first.departs_at
        offer = self.problems[0].part.offer
        return offer.starts_at if offer else self.now

    def after(self, way: Way) -> Timeline:
        if not (self.ticket and way.offer):
            return self.timeline
        return self.timeline.with_flights(self.ticket, way.offer.journeys)


def queries(
    trouble: Trouble, days_later: int, cabin: Cabin | None, *, can_change: bool
) -> Iterator[tuple[Means, FlightQuery]]:
    """Nothing for a day that has passed. Nearby airports are tried on the first day alone."""
    ticket = trouble.ticket
    if not (ticket and ticket.record and isinstance(ticket.offer, FlightOffer)):
        return
    legs = _legs(trouble, days_later)
    first = trouble.to_fly.index(trouble.broken[0])
    if legs[first].day < _day_at(trouble.origin, trouble.ready_at):
        return
    is_ahead = all(way.lost or way.flights.first.departs_at > trouble.now for way in trouble.broken)
    # The supplier would change a ticket whole, with any journey that the desk booked elsewhere.
    own = (way for way in trouble.timeline.journeys if way.ticket == ticket)
    can_change &= sum(way.position is not None for way in own) == len(ticket.offer.journeys)
    if can_change and is_ahead and ticket.status is Status.TICKETED and not trouble.flown:
        exchange = Exchange(
            order=ticket.record.id,
            ticket=ticket.offer.replace(price=ticket.paid, payload={}),
            replaced=tuple(journey.position or 0 for journey in trouble.broken),
        )
        changed = tuple(legs[trouble.to_fly.index(journey)] for journey in trouble.broken)
        own_cabin = ticket.offer.segments[0].cabin
        yield Means.CHANGE, FlightQuery(legs=changed, cabin=own_cabin, exchange=exchange)
    yield Means.NEW_TICKET, FlightQuery(legs=tuple(legs), cabin=cabin)
    nearby = _busiest_near(trouble.origin)
    if nearby and nearby != legs[first].destination and not days_later:
        legs[first] = legs[first].replace(origin=nearby)
        yield Means.NEARBY, FlightQuery(legs=tuple(legs), cabin=cabin)


def ways_on(
    trouble: Trouble,
    means: Means,
    candidates: Sequence[Candidate],
    release: CancellationTerms | None,
    is_within_allowance: Callable[[Money], bool],
) -> Iterator[Way]:
    """One for each offer that can be flown. `release` is what cancelling the old ticket gives."""
    ticket = trouble.ticket
    assert ticket is not None
    for candidate in candidates:
        offer = candidate.offer
        if candidate.hidden or not _can_be_boarded(
            trouble, means, offer, is_released=bool(release)
        ):
            continue
        way = Way(means=means, traveler=trouble.traveler, ticket=ticket.pk, offer=offer)
        timeline = trouble.after(way)
        if flight_problems(timeline.up_to(ticket), trouble.now):
            continue
        comes_back = release.refund if release and not offer.is_exchange else offer.cost * 0
        yield way.replace(
            drawbacks=(
                bool(flight_problems(timeline, trouble.now)),
                timeline.makes(trouble.appointment) is False,
                candidate.verdict.outcome is Outcome.NEEDS_APPROVAL
                and not is_within_allowance(offer.cost),
            ),
            score=(offer.cost - comes_back).amount + _inconvenience(trouble, means, offer),
        )


def staying_put(trouble: Trouble) -> Iterator[Way]:
    """The ways that keep the flights as they are now."""
    if trouble.is_stranded:
        return
    ticket = trouble.ticket
    way = Way(
        means=Means.ACCEPT if ticket else Means.ROOM,
        traveler=trouble.traveler,
        ticket=ticket and ticket.pk,
        drawbacks=(False, trouble.timeline.makes(trouble.appointment) is False, False),
        score=_inconvenience(trouble, Means.ACCEPT, ticket.offer) if ticket and ticket.offer else 0,
    )
    yield way
    has_every_room = all(room.is_secured for room in trouble.timeline.rooms)
    if has_every_room and any(problem.code is Code.NO_BED for problem in trouble.problems):
        yield way.replace(means=Means.OWN_BED, drawbacks=(True, True, True))


def _legs(trouble: Trouble, days_later: int) -> list[Leg]:
    """The first broken journey moves by `days_later`, and none is earlier than the one before."""
    journeys, first = trouble.timeline.journeys, trouble.broken[0]
    came_by = journeys[: journeys.index(first)][-1:]
    legs: list[Leg] = []
    for journey in trouble.to_fly:
        planned = journey.sold if journey in trouble.broken else journey.flights
        origin, day = journey.flights.first.origin, planned.first.departs_at.date()
        if journey is first:
            origin = trouble.origin
            landed = (earlier.flights.last.arrives_at.date() for earlier in came_by)
            day = max(day, _day_at(origin, trouble.ready_at), *landed) + timedelta(days_later)
        day = max([day, *(leg.day for leg in legs)])
        legs.append(Leg(origin=origin, destination=planned.last.destination, day=day))
    return legs


def _can_be_boarded(trouble: Trouble, means: Means, offer: AnyOffer, *, is_released: bool) -> bool:
    """A search may still list a flight that is cancelled, or at the times that it no longer has.

    An airline cancels a second booking on one flight, so a ticket that stays rules out its own.
    """
    journeys = offer.journeys[-len(trouble.to_fly) :]
    if len(journeys) != len(trouble.to_fly):
        return False
    ruled_out = [
        flight
        for journey in (trouble.broken if is_released or offer.is_exchange else trouble.to_fly)
        for flight in journey.lost or _moved(journey, or_all=not is_released)
    ]
    if any(new.is_same_flight(old) for new in offer.segments for old in ruled_out):
        return False
    transfer = TIME_TO_ANOTHER_AIRPORT if means is Means.NEARBY else timedelta()
    leaves = journeys[trouble.to_fly.index(trouble.broken[0])].first.departs_at
    in_time = journeys[0].first.departs_at >= trouble.now + TIME_TO_BOARD or offer.is_exchange
    return in_time and leaves >= trouble.ready_at + transfer


def _moved(journey: Journey, *, or_all: bool) -> list[Segment]:
    """Each moved flight at its old and its new times, which may be on different days."""
    both = (*journey.sold.segments, *journey.flights.segments)
    return [flight for flight in both if or_all or both.count(flight) == 1]


def _inconvenience(trouble: Trouble, means: Means, offer: AnyOffer) -> Decimal:
    ticket = trouble.ticket
    assert ticket is not None
    journeys = offer.journeys[-len(trouble.to_fly) :]
    weight = FOR_ANOTHER_AIRPORT * (means is Means.NEARBY) + sum(
        PER_HOUR_OFF_PLAN * _hours_off(new, old.sold if old in trouble.broken else old.flights)
        + PER_STOP * new.stops
        for new, old in zip(journeys, trouble.to_fly, strict=True)
    )
    if isinstance(offer, FlightOffer) and isinstance(ticket.offer, FlightOffer):
        weight += FOR_A_FIXED_FARE * (ticket.offer.changeable and not offer.changeable)
    return round(Decimal(weight) * ticket.paid.amount / 10, 2)


def _hours_off(new: Slice, planned: Slice) -> float:
    """Leaving earlier than planned takes the traveler's time, as landing later does."""
    earlier = planned.first.departs_at - new.first.departs_at
    later = new.last.arrives_at - planned.last.arrives_at
    return (max(earlier, timedelta()) + max(later, timedelta())) / HOUR


def _day_at(code: str, moment: datetime) -> date:
    airport = find_airport(code)
    return (moment.astimezone(airport.zone) if airport else moment).date()


@cache
def _busiest_near(code: str) -> str | None:
    """In the same country, and with scheduled flights."""
    here = find_airport(code)
    others = [
        airport
        for airport in all_airports().values()
        if here and airport.traffic and airport.country == here.country and airport.code != code
        if kilometres(code, airport.latitude, airport.longitude) <= SAME_AREA_KM
    ]
    return max(others, key=lambda airport: airport.traffic).code if others else None
