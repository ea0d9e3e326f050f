"""Restaurants, sights, and stays that state their room type and house rules."""

from typing import Literal

from travelagent.domain.trips import HouseRule, RoomType
from travelagent.domain.value import Value
from travelagent.planner.catalogue import Catalogue, Item, Listing


class Amenities(Value):
    room_type: RoomType | None = None
    allows: tuple[HouseRule, ...] = ()
    """What is known to be allowed. A rule that is not listed counts as not allowed."""


class Home(Listing, Amenities):
    """A listing that states its amenities."""


class Meal(Item):
    """A restaurant, priced for one person."""

    kind: Literal["meal"] = "meal"
    city: str
    cuisines: tuple[str, ...] = ()
    """In lower case."""


class Sight(Item):
    """Priced for one person."""

    kind: Literal["sight"] = "sight"
    city: str


Venue = Meal | Sight


class LeisureCatalogue(Catalogue):
    meals: tuple[Meal, ...] = ()
    """If there are any, every day on which no leg departs has its meals."""
    sights: tuple[Sight, ...] = ()
    """If there are any, every such day has a sight."""

    @property
    def venues(self) -> tuple[Venue, ...]:
        return (*self.meals, *self.sights)

    @property
    def items(self) -> tuple[Item, ...]:
        return (*super().items, *self.venues)
