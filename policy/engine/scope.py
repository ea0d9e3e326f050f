"""Which trips a rule is about."""

from collections.abc import Iterable, Iterator
from datetime import date
from enum import IntEnum, StrEnum
from itertools import permutations
from typing import Annotated, NamedTuple, Self

from pydantic import Field, PlainSerializer

from policy.engine import wording
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.trips import Place, TimeWindow, TripRequest
from travelagent.domain.value import Value, omitted_if

PURPOSE = "purpose"
FUNDING = "funding"

Ends = tuple[Place | None, Place | None]


class Trip(Value):
    """Everything besides the offers that a verdict depends on."""

    today: date
    request: TripRequest
    groups: Annotated[frozenset[str], PlainSerializer(sorted, when_used="json")] = frozenset()
    home_country: str
    answers: dict[str, str] = Field(default_factory=dict)
    """The traveler's answers, by `PolicyQuestion.key`."""
    ground: str | None = None
    """The name of the ground on which the traveler claims an exception."""
    exception_requested: bool = False
    """If true, an offer that would be hidden needs a reason and approval instead."""
    hotel_stops: dict[str, int] = Field(default_factory=dict)
    """The index of the stop that each hotel was found for, since its address may name a suburb."""
    is_stranded: bool = omitted_if(False)
    """If true, an offer that its price or its late booking would hide needs approval instead."""
    cost_of_way_on: Money | None = omitted_if(None)
    """For a traveler whom a supplier has stranded: what the selection newly costs."""

    @property
    def travelers(self) -> int:
        return self.request.passengers or 1

    @property
    def international(self) -> bool | None:
        """Whether any end is outside the home country. None while an end is unknown."""
        request = self.request
        ends = [*self.destinations, *([request.origin] if request.wants_flight else [])]
        if any(end and end.country != self.home_country for end in ends):
            return True
        return False if all(ends) else None

    @property
    def destinations(self) -> list[Place | None]:
        request = self.request
        if self.is_open_jaw:
            return [request.destination, request.return_from]
        return [stop.place for stop in request.stops] or [request.destination]

    @property
    def is_open_jaw(self) -> bool:
        request = self.request
        returns = request.wants_flight and request.return_date and not request.stops
        return bool(returns and request.return_from)

    @property
    def possible_legs(self) -> list[Self]:
        """Every leg that a multi-city trip could have, whatever the order of its stops."""
        if self.is_open_jaw:
            return [self.leg((self.request.origin, self.request.destination))]
        places = [self.request.origin, *self.destinations] if self.request.stops else []
        return [self.leg(ends) for ends in permutations(places, 2) if ends[1]]

    def with_hotels(self, found: Iterable[tuple[FlightOffer | HotelOffer, int | None]]) -> Self:
        """Records each hotel's stop, from (offer, stop index) pairs. A later pair wins."""
        placed = ((offer, at) for offer, at in found if at is not None)
        stops = {_key(offer): at for offer, at in placed if isinstance(offer, HotelOffer)}
        return self.replace(hotel_stops=self.hotel_stops | stops)

    def ends_of(self, offer: FlightOffer | HotelOffer) -> Ends | None:
        """The origin and destination of an offer's leg. None if that is the whole trip."""
        request = self.request
        if self.is_open_jaw and isinstance(offer, HotelOffer):
            return request.origin, request.destination
        if not request.stops:
            return None
        if isinstance(offer, HotelOffer):
            at = self.hotel_stops.get(_key(offer))
            return request.origin, None if at is None else request.stops[at].place
        ends = filter(None, (request.origin, *self.destinations))
        served = {code: end for end in ends for code in end.airports}
        journey = offer.slices[0]
        return served.get(journey.first.origin), served.get(journey.last.destination)

    def leg(self, ends: Ends) -> Self:
        """One leg as a trip. The way home counts as a trip to the city that it leaves."""
        request, (origin, destination) = self.request, ends
        times = request.outbound_times if origin == request.origin else TimeWindow()
        if destination and destination == request.origin:
            origin, destination, times = destination, origin, request.return_times
        leg = request.replace(
            origin=origin, destination=destination, stops=(), return_from=None, outbound_times=times
        )
        return self.replace(request=leg)


def _key(hotel: HotelOffer) -> str:
    return f"{hotel.supplier} {hotel.property_id}"


class Reach(StrEnum):
    DOMESTIC = "domestic"
    INTERNATIONAL = "international"


class Extent(IntEnum):
    """How closely a rule names a place."""

    ANYWHERE = 0
    REACH = 1
    COUNTRY = 2
    CITY = 3


class Narrowness(NamedTuple):
    """How specific a rule is. Of two rules that set the same limit, the narrower wins."""

    groups: bool = False
    funding: bool = False
    purposes: bool = False
    extent: int = Extent.ANYWHERE


class Fit(NamedTuple):
    narrowness: Narrowness
    certain: bool
    """False when a fact about the trip is unknown. The rule then applies, but overrides none."""


class Scope(Value):
    """A trip must meet every part that is filled in."""

    groups: tuple[str, ...] = ()
    reach: Reach | None = None
    countries: tuple[str, ...] = ()
    """Destinations, as countries ("GB") or states ("US-HI")."""
    except_countries: tuple[str, ...] = ()
    purposes: tuple[str, ...] = ()
    funding: tuple[str, ...] = ()

    @property
    def narrowness(self) -> Narrowness:
        extent = Extent.REACH if self.reach or self.except_countries else Extent.ANYWHERE
        return Narrowness(
            groups=bool(self.groups),
            funding=bool(self.funding),
            purposes=bool(self.purposes),
            extent=Extent.COUNTRY if self.countries else extent,
        )

    def includes(self, groups: frozenset[str]) -> bool:
        return not self.groups or not groups.isdisjoint(self.groups)

    def fit(self, trip: Trip) -> Fit | None:
        conditions = set(self._conditions(trip))
        return None if False in conditions else Fit(self.narrowness, None not in conditions)

    def _conditions(self, trip: Trip) -> Iterator[bool | None]:
        yield self.includes(trip.groups)
        if self.reach:
            abroad = trip.international
            yield None if abroad is None else abroad == (self.reach is Reach.INTERNATIONAL)
        if self.countries:
            yield _any({_lies_in(place, self.countries) for place in trip.destinations})
        if self.except_countries:
            excepted = (_lies_in(place, self.except_countries) for place in trip.destinations)
            yield _any({None if inside is None else not inside for inside in excepted})
        for key, names in ((PURPOSE, self.purposes), (FUNDING, self.funding)):
            if names:
                answer = trip.answers.get(key)
                yield answer.casefold() in map(str.casefold, names) if answer else None

    @property
    def phrase(self) -> str:
        """Such as "for Executives on international trips". Empty for every trip."""
        trips = [f"{self.reach} trips" if self.reach else "trips"]
        if self.countries:
            trips.append(f"to {wording.listed(map(wording.territory, self.countries))}")
        if self.except_countries:
            names = map(wording.territory, self.except_countries)
            trips.append(f"outside {wording.listed(names, 'and')}")
        if self.purposes:
            trips.append(f"for {wording.listed(self.purposes)}")
        if self.funding:
            trips.append(f"paid for by {wording.listed(self.funding)}")
        parts = [f"for {wording.listed(self.groups, 'and')}"] if self.groups else []
        return " ".join(parts if trips == ["trips"] else [*parts, "on", *trips])


def _any(answers: set[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False


def _lies_in(place: Place | None, territories: tuple[str, ...]) -> bool | None:
    if place is None:
        return None
    if place.country in territories or f"{place.country}-{place.region}" in territories:
        return True
    names_a_state = any(code.startswith(f"{place.country}-") for code in territories)
    return None if names_a_state and place.region is None else False
