"""The trip to be planned: its shape, which is fixed, and its constraints, which can be eased."""

from datetime import date
from enum import StrEnum
from typing import Self

from pydantic import Field, PositiveInt

from travelagent.domain.money import Currency
from travelagent.domain.value import Value
from travelagent.planner.constraints import AnyConstraint


class Beds(StrEnum):
    NONE = "none"
    ON_THE_GROUND = "on_the_ground"
    """A bed for each night, except one that is spent traveling until dawn."""
    EVERY_NIGHT = "every_night"
    """A bed for each night from the day that the leg there departs, whenever it arrives."""


class Objective(StrEnum):
    CHEAPEST = "cheapest"
    CONVENIENT = "convenient"


class Trip(Value):
    home: str
    cities: tuple[str, ...] = Field(min_length=1)
    """Each is visited at most once, in any order unless `Order` is among the constraints."""
    city_count: PositiveInt | None = None
    """How many of the cities to visit. None for all."""
    start: date
    """The day on which the first leg departs."""
    end: date
    """The day on which the leg home departs or, one way, on which the last stay ends."""
    returns: bool = True
    beds: Beds = Beds.ON_THE_GROUND
    own_beds: tuple[str, ...] = ()
    """The cities in which no stay is booked, since the traveler has somewhere to sleep."""
    stay_dates: tuple[date, date] | None = None
    """Check-in and check-out in a trip's only city, where they do not follow from the legs."""
    party: PositiveInt = 1
    currency: Currency
    constraints: tuple[AnyConstraint, ...] = ()

    def also(self, *constraints: AnyConstraint) -> Self:
        return self.replace(constraints=(*self.constraints, *constraints))
