"""Which trips a rule is about."""

from collections.abc import Iterator
from datetime import date
from enum import IntEnum, StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field, PlainSerializer

from policy.engine import wording
from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value

PURPOSE = "purpose"
FUNDING = "funding"


class Trip(Value):
    """Everything besides the offers that a verdict depends on."""

    today: date
    request: TripRequest
    groups: Annotated[frozenset[str], PlainSerializer(sorted, when_used="json")] = frozenset()
    home_country: str
    answers: dict[str, str] = Field(default_factory=dict)
    """By `PolicyQuestion.key`."""
    ground: str | None = None
    """On which the traveler claims an exception."""
    exception_requested: bool = False
    """What would be hidden needs a reason and approval instead."""

    @property
    def travelers(self) -> int:
        return self.request.passengers or 1

    @property
    def international(self) -> bool | None:
        """Whether either end is outside the home country. None while an end is unknown."""
        request = self.request
        ends = [request.destination, *([request.origin] if request.wants_flight else [])]
        if any(end and end.country != self.home_country for end in ends):
            return True
        return False if all(ends) else None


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
    """Of two rules that set the same limit, the greater of these wins."""

    groups: bool = False
    funding: bool = False
    purposes: bool = False
    extent: int = Extent.ANYWHERE


class Fit(NamedTuple):
    narrowness: Narrowness
    certain: bool
    """False when a fact is missing. The rule then applies, but displaces no other."""


class Scope(Value):
    """A trip must meet every part that is filled in."""

    groups: tuple[str, ...] = ()
    reach: Reach | None = None
    countries: tuple[str, ...] = ()
    """Of the destination: countries ("GB") or states ("US-HI")."""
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
            yield _goes_to(trip, self.countries)
        if self.except_countries:
            excepted = _goes_to(trip, self.except_countries)
            yield None if excepted is None else not excepted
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


def _goes_to(trip: Trip, territories: tuple[str, ...]) -> bool | None:
    place = trip.request.destination
    if place is None:
        return None
    if place.country in territories or f"{place.country}-{place.region}" in territories:
        return True
    names_a_state = any(each.startswith(f"{place.country}-") for each in territories)
    return None if names_a_state and place.region is None else False
