"""Rules on cabins and fare types."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from pydantic import Field

from policy.engine import wording
from policy.engine.context import RuleContext
from policy.engine.fares import FareType
from policy.engine.rules.base import Breach, FlightRule, Subject
from policy.engine.verdicts import Outcome
from travelagent.domain.offers import Cabin, FlightOffer, Segment, Slice

_RANKS = {cabin: cabin.rank for cabin in Cabin}
_DEAD_OF_NIGHT = timedelta(hours=2)


class Measure(StrEnum):
    SEGMENT = "segment"
    JOURNEY = "journey"


class CabinRule(FlightRule):
    """Judges each direction separately. An upgrade needs a flight longer than its threshold."""

    kind: Literal["cabin"] = "cabin"
    cabin: Cabin = Cabin.ECONOMY
    measure: Measure = Measure.SEGMENT
    premium_hours: Decimal | None = None
    premium_overnight_hours: Decimal | None = None
    business_hours: Decimal | None = None
    business_overnight_hours: Decimal | None = None
    upgrade_needs_approval: bool = False

    about = Subject.CABIN
    limit_name = "cabin"

    @property
    def demand(self) -> str:
        what = "one flight" if self.measure is Measure.SEGMENT else "the journey, stops included,"
        upgrades = []
        for cabin, hours, overnight in self._upgrades():
            lengths = [f"{wording.plain(hours)} h"] if hours is not None else []
            lengths += [f"{wording.plain(overnight)} h overnight"] if overnight is not None else []
            upgrades.append(f", or {cabin.label} when {what} is over {wording.listed(lengths)}")
        approval = " (with approval)" if upgrades and self.upgrade_needs_approval else ""
        base = "economy" if self.cabin is Cabin.ECONOMY else f"{self.cabin.label} or below"
        return f"fly {base}{''.join(upgrades)}{approval}"

    def check(self, offer: FlightOffer, context: RuleContext) -> Breach | None:
        upgraded = None
        for leg in offer.slices:
            cabin = cabin_of(leg, context)
            if isinstance(cabin, Breach):
                return cabin
            if _RANKS[cabin] <= _RANKS[self.cabin]:
                continue
            earned = self._earned(leg)
            if _RANKS[cabin] > _RANKS[earned]:
                return Breach(self._above(cabin, earned, leg))
            if self.upgrade_needs_approval:
                explanation = f"{cabin.label.capitalize()} needs approval on {self._length(leg)}"
                upgraded = Breach(explanation, Outcome.NEEDS_APPROVAL)
        return upgraded

    def _upgrades(self) -> Iterator[tuple[Cabin, Decimal | None, Decimal | None]]:
        for cabin, hours, overnight in (
            (Cabin.PREMIUM_ECONOMY, self.premium_hours, self.premium_overnight_hours),
            (Cabin.BUSINESS, self.business_hours, self.business_overnight_hours),
        ):
            if (hours, overnight) != (None, None) and _RANKS[cabin] > _RANKS[self.cabin]:
                yield cabin, hours, overnight

    def _earned(self, leg: Slice) -> Cabin:
        earned = self.cabin
        for cabin, hours, overnight in self._upgrades():
            for first, last in self._stretches(leg):
                length = (last.arrives_at - first.departs_at).total_seconds()
                if (hours is not None and length > hours * 3600) or (
                    overnight is not None and length > overnight * 3600 and _overnight(first, last)
                ):
                    earned = cabin
        return earned

    def _stretches(self, leg: Slice) -> list[tuple[Segment, Segment]]:
        if self.measure is Measure.JOURNEY:
            return [(leg.first, leg.last)]
        return [(segment, segment) for segment in leg.segments]

    def _length(self, leg: Slice) -> str:
        if self.measure is Measure.JOURNEY:
            return f"a journey of {wording.duration(leg.duration)}"
        return f"a flight of {wording.duration(max(segment.duration for segment in leg.segments))}"

    def _above(self, cabin: Cabin, earned: Cabin, leg: Slice) -> str:
        where = f" on {self._length(leg)}" if any(self._upgrades()) else ""
        return (
            f"{cabin.label.capitalize()} is above {earned.label}, the highest cabin allowed{where}"
        )


class FareTypeRule(FlightRule):
    kind: Literal["fare_type"] = "fare_type"
    barred: tuple[FareType, ...] = Field(min_length=1)

    about = Subject.TERMS
    limit_name = "fare_type"
    otherwise = "such a fare"

    @property
    def demand(self) -> str:
        return f"avoid {wording.listed(self.barred, 'and')} fares"

    def check(self, offer: FlightOffer, context: RuleContext) -> Breach | None:
        for leg in offer.slices:
            family = context.fare_family(leg.fare_family)
            if family is None:
                return _unknown_family(leg)
            if family.type in self.barred:
                return Breach(f"{leg.fare_family} is a {family.type} fare")
        if offer.fully_refundable and FareType.FLEXIBLE in self.barred:
            return Breach("A fully refundable fare is a flexible fare")
        return None


def cabin_of(leg: Slice, context: RuleContext) -> Cabin | Breach:
    """The highest cabin in the segments or the fare's name, or a breach if one is unknown."""
    family = context.fare_family(leg.fare_family)
    if family is None:
        return _unknown_family(leg)
    highest = family.cabin
    for segment in leg.segments:
        if segment.cabin is None:
            return Breach(f"The cabin on {segment.flight} is not known")
        if _RANKS[segment.cabin] > _RANKS[highest]:
            highest = segment.cabin
    return highest


def highest_cabin(offer: FlightOffer, context: RuleContext) -> int:
    """The rank of the offer's highest cabin. An unknown cabin ranks above all others."""
    cabins = [cabin_of(leg, context) for leg in offer.slices]
    return max(len(Cabin) if isinstance(cabin, Breach) else _RANKS[cabin] for cabin in cabins)


def _unknown_family(leg: Slice) -> Breach:
    if leg.fare_family is None:
        return Breach("The airline did not name the fare family")
    return Breach(f"The fare family “{leg.fare_family}” is not known")


def _overnight(first: Segment, last: Segment) -> bool:
    """Whether the journey is under way at 2 a.m., local time at either end."""
    for zone in (first.departs_at.tzinfo, last.arrives_at.tzinfo):
        leaves = first.departs_at.astimezone(zone) - _DEAD_OF_NIGHT
        lands = last.arrives_at.astimezone(zone) - _DEAD_OF_NIGHT
        if leaves.date() < lands.date():
            return True
    return False
