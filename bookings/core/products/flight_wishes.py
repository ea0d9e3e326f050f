"""What a request asks of flights, direction by direction, and how each wish is worded. Pure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext as _

from bookings.core.labels import CABINS
from policy.engine.fares import FareType, class_by_words
from travelagent.domain.airlines import airline_name
from travelagent.domain.offers import FlightOffer, Segment, Slice
from travelagent.domain.trips import Leg, TimeWindow, TripRequest
from travelagent.formats import joined, local

AROUND = timedelta(minutes=30)
"""How near to a refused time a departure is ruled out."""
DEAD_OF_NIGHT = time(2, 30)
"""A journey that is under way at this hour, by the clock that it left on, is a red-eye."""

JourneyTest = Callable[[Slice], bool]


class FlightWish(NamedTuple):
    name: str
    """Empty for a second best, which is applied if it can be and never reported."""
    phrase: str
    """What follows "no suitable flight", such as "without a stop"."""
    is_met: Callable[[FlightOffer], bool]


@dataclass(frozen=True)
class Direction:
    request: TripRequest
    homeward: bool

    @property
    def name(self) -> str:
        return "homeward" if self.homeward else "outbound"

    @property
    def leg(self) -> Leg:
        return self.request.leg(homeward=self.homeward)

    @property
    def window(self) -> TimeWindow:
        return self.request.return_times if self.homeward else self.request.outbound_times

    def worded(self, phrase: str) -> str:
        if not self.request.return_date:
            return phrase
        words = _("%(wish)s on the way home") if self.homeward else _("%(wish)s on the way out")
        return words % {"wish": phrase}

    def journeys(self, offer: FlightOffer) -> tuple[Slice, ...]:
        """Through several cities each flight is a ticket, and those between go neither way."""
        if not self.request.stops:
            return offer.slices[1:] if self.homeward else offer.slices[:1]
        home = self.request.origin.airports if self.request.origin else ()
        return offer.slices if offer.places[self.homeward] in home else ()

    def meets(self, test: JourneyTest, offer: FlightOffer) -> bool:
        return all(map(test, self.journeys(offer)))


def wishes_of(request: TripRequest) -> Iterator[FlightWish]:
    """The weightiest first."""
    out, home = Direction(request, homeward=False), Direction(request, homeward=True)
    yield from _of_appointment(request, out, home)
    if airports := request.avoided_airports:
        phrase = _("that avoids %(airports)s") % {"airports": joined(airports)}
        yield FlightWish("avoided_airports", phrase, partial(_avoids_airports, airports))
    for subject in (_cabin, _airline, _avoided_airlines, _nonstop, _departures, _red_eye):
        yield from _of_legs(subject, out, home)
    yield from _of_windows(out, home)
    if request.refundable:
        yield FlightWish("refundable", _("with a refundable fare"), lambda offer: offer.refundable)
    if request.no_basic_fare:
        phrase = _("without a basic fare")
        yield FlightWish("no_basic_fare", phrase, lambda offer: not is_basic(offer))
    if bags := request.checked_bags:
        phrase = _("whose fare includes the bags that you asked for")
        yield FlightWish("checked_bags", phrase, lambda offer: (offer.checked_bags or 0) >= bags)


def is_basic(offer: FlightOffer) -> bool:
    families = (class_by_words(journey.fare_family or "") for journey in offer.slices)
    return any(family and family.type is FareType.BASIC for family in families)


def is_red_eye(journey: Slice) -> bool:
    return spans_night(journey.first.departs_at, journey.last.arrives_at)


def spans_night(start: datetime, end: datetime) -> bool:
    night = datetime.combine(start.date(), DEAD_OF_NIGHT, start.tzinfo)
    return (night if start <= night else night + timedelta(days=1)) < end


def lands(journey: Slice) -> datetime:
    """By the clock at its destination."""
    return journey.last.arrives_at.replace(tzinfo=None)


class _LegWish(NamedTuple):
    name: str
    phrase: str
    test: JourneyTest


def _of_legs(
    subject: Callable[[Leg], _LegWish | None], out: Direction, home: Direction
) -> Iterator[FlightWish]:
    """A wish for both directions is one wish. If nothing meets it, one direction still may."""
    asked = [(way, wish) for way in (out, home) if (wish := subject(way.leg))]
    is_shared = len(asked) == 2 and asked[0][1].phrase == asked[1][1].phrase
    if is_shared:
        name, phrase, test = asked[0][1]
        yield FlightWish(name, phrase, lambda offer: all(map(test, offer.slices)))
    for way, wish in asked:
        own_name = "" if is_shared else f"{wish.name}:{way.name}"
        yield FlightWish(own_name, way.worded(wish.phrase), partial(way.meets, wish.test))


def _cabin(leg: Leg) -> _LegWish | None:
    if not leg.cabin:
        return None
    return _LegWish(
        "cabin",
        _("in %(cabin)s class") % {"cabin": CABINS[leg.cabin]},
        lambda journey: any(segment.cabin is leg.cabin for segment in journey.segments),
    )


def _airline(leg: Leg) -> _LegWish | None:
    """The longest flight decides, since a partner may fly the hop to or from it."""
    if not leg.airlines:
        return None
    return _LegWish(
        "airline",
        _("on %(airline)s") % {"airline": joined(map(airline_name, leg.airlines), _("or"))},
        lambda journey: _longest(journey).carrier in leg.airlines,
    )


def _avoided_airlines(leg: Leg) -> _LegWish | None:
    """A codeshare is still flown by the airline that operates it."""
    if not (avoided := set(leg.avoided_airlines)):
        return None
    return _LegWish(
        "avoided_airlines",
        _("that avoids %(airlines)s") % {"airlines": joined(sorted(map(airline_name, avoided)))},
        lambda journey: all(
            avoided.isdisjoint((segment.carrier, segment.operating_carrier))
            for segment in journey.segments
        ),
    )


def _nonstop(leg: Leg) -> _LegWish | None:
    if not leg.nonstop:
        return None
    return _LegWish("nonstop", _("without a stop"), lambda journey: not journey.stops)


def _departures(leg: Leg) -> _LegWish | None:
    if not (refused := leg.avoided_departures):
        return None
    times = joined((local(moment, "time") for moment in refused), _("or"))
    return _LegWish(
        "avoided_departures",
        _("that does not leave around %(times)s") % {"times": times},
        lambda journey: not any(_leaves_around(journey, moment) for moment in refused),
    )


def _red_eye(leg: Leg) -> _LegWish | None:
    if not leg.no_red_eye:
        return None
    return _LegWish("no_red_eye", _("by day"), lambda journey: not is_red_eye(journey))


def _of_windows(*ways: Direction) -> Iterator[FlightWish]:
    for way in ways:
        if way.window == TimeWindow():
            continue
        phrase = way.worded(_("at the times you asked for"))
        within = partial(way.meets, partial(is_within, way.window))
        yield FlightWish(f"times:{way.name}", phrase, within)
        if way.window.arrive_before:
            # "By 11:00" is not met by 00:30 on the next day, unless every flight lands then.
            yield FlightWish("", "", partial(way.meets, _lands_the_same_day))


def _of_appointment(request: TripRequest, out: Direction, home: Direction) -> Iterator[FlightWish]:
    """On the day of a flight, the margin is a limit of time, which the traveler can change."""
    if not (appointment := request.appointment):
        return
    if land_by := appointment.land_by:
        if land_by.date() == request.depart_date:
            land_by += timedelta(minutes=appointment.minutes_before)
        in_time = partial(out.meets, lambda journey: lands(journey) <= land_by)
        yield FlightWish("appointment", _("that lands in time for your meeting"), in_time)
    if (leave_after := appointment.leave_after) and not request.stops:
        if leave_after.date() == request.return_date:
            leave_after -= timedelta(minutes=appointment.minutes_after)
        afterwards = partial(
            home.meets, lambda journey: journey.first.departs_at.replace(tzinfo=None) >= leave_after
        )
        yield FlightWish("appointment:homeward", _("home after your meeting"), afterwards)


def is_within(window: TimeWindow, journey: Slice) -> bool:
    departs, arrives = journey.first.departs_at.time(), journey.last.arrives_at.time()
    return (window.depart_after or time.min) <= departs <= (window.depart_before or time.max) and (
        (window.arrive_after or time.min) <= arrives <= (window.arrive_before or time.max)
    )


def _lands_the_same_day(journey: Slice) -> bool:
    return journey.last.arrives_at.date() <= journey.first.departs_at.date()


def _leaves_around(journey: Slice, moment: time) -> bool:
    departs, day = journey.first.departs_at, timedelta(days=1)
    gap = abs(departs - datetime.combine(departs.date(), moment, departs.tzinfo))
    return min(gap, day - gap) <= AROUND


def _longest(journey: Slice) -> Segment:
    return max(journey.segments, key=lambda segment: segment.duration)


def _avoids_airports(airports: tuple[str, ...], offer: FlightOffer) -> bool:
    return not any(
        code in airports
        for segment in offer.segments
        for code in (
            segment.origin,
            segment.destination,
            *(stop.airport for stop in segment.stops_on_the_way),
        )
    )
