"""The fares and stays to choose from. A city is any name that the catalogue and trip share."""

from datetime import date, timedelta
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, NonNegativeInt, PositiveInt, model_validator

from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import Transport
from travelagent.domain.value import Value, omitted_if


class Penalty(Value):
    """A drawback other than cost. Every objective first minimizes the total of these weights."""

    name: str
    weight: int = Field(default=1, ge=0, le=1000)


class Item(Value):
    id: str
    """Opaque, and unique in the catalogue."""
    name: str
    price: Money
    hidden: bool = False
    """Hidden by policy. Such an item is never used, and no remedy suggests it."""
    penalty: Penalty | None = None
    drawback: Annotated[int, Field(ge=0, le=10_000)] = omitted_if(0)
    """How much less it suits the traveler than its rivals, counted as minutes of travel."""


class Leg(Value):
    """One move between two cities. Each time carries the UTC offset of its own city."""

    origin: str
    destination: str
    departs_at: AwareDatetime
    arrives_at: AwareDatetime
    mode: Transport = Transport.FLIGHT
    stops: NonNegativeInt = 0
    airport_nights: NonNegativeInt = 0
    """Nights that are spent waiting between its flights."""

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if self.origin == self.destination:
            raise ValueError("A leg joins two different cities.")
        if self.duration <= timedelta():
            raise ValueError("A leg arrives after it departs.")
        return self

    @property
    def day(self) -> date:
        return self.departs_at.date()

    @property
    def duration(self) -> timedelta:
        # Subtracting two times in one zone would ignore a change of the clocks.
        return timedelta(seconds=self.arrives_at.timestamp() - self.departs_at.timestamp())


class Fare(Item):
    """Legs that are sold together, and taken together or not at all."""

    kind: Literal["fare"] = "fare"
    legs: tuple[Leg, ...] = Field(min_length=1)
    seats: PositiveInt | None = None
    """How many travelers the price covers. None for the whole party, however large."""
    airline: str | None = None
    carriers: tuple[str, ...] = ()
    """Every airline that markets or operates a part of it."""
    cabins: tuple[Cabin, ...] = ()


class BaseStay(Item):
    city: str


class Rate(BaseStay):
    """Rooms for the whole party, priced for exactly these dates."""

    kind: Literal["rate"] = "rate"
    check_in: date
    check_out: date

    @model_validator(mode="after")
    def _lasts_a_night(self) -> Self:
        if self.check_out <= self.check_in:
            raise ValueError("A rate is for at least one night.")
        return self

    @property
    def nightly(self) -> Money:
        return self.price / (self.check_out - self.check_in).days


class Listing(BaseStay):
    """A room that is free on any date, priced by the night. A larger party takes several."""

    kind: Literal["listing"] = "listing"
    sleeps: PositiveInt
    min_nights: PositiveInt = 1

    @property
    def nightly(self) -> Money:
        return self.price


Stay = Rate | Listing


class Catalogue(Value):
    fares: tuple[Fare, ...] = ()
    stays: tuple[Stay, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return (*self.fares, *self.stays)

    @property
    def legs(self) -> tuple[Leg, ...]:
        return tuple(leg for fare in self.fares for leg in fare.legs)

    @property
    def cities(self) -> tuple[str, ...]:
        """Those that a leg leaves or reaches, in alphabetical order."""
        return tuple(sorted({city for leg in self.legs for city in (leg.origin, leg.destination)}))
