"""Wishes that no supplier's offer can be checked against, but TravelPlanner's data can."""

from typing import Literal

from travelagent.domain.trips import HouseRule, RoomType, Transport, TripRequest
from travelagent.planner.catalogue import Fare, Stay
from travelagent.planner.constraints import CustomConstraint
from travelagent.planner.leisure.catalogue import Amenities, LeisureCatalogue, Meal
from travelagent.planner.plans import Plan
from travelagent.planner.trip import Beds, Trip

_TRANSPORT = {Transport.FLIGHT: "flights", Transport.DRIVING: "driving", Transport.TAXI: "taxis"}
_ROOMS = {
    RoomType.ENTIRE: "an entire home",
    RoomType.PRIVATE: "a private room",
    RoomType.SHARED: "a shared room",
    RoomType.NOT_SHARED: "a room that is not shared",
}


class Ban(CustomConstraint):
    kind: Literal["ban"] = "ban"
    mode: Transport

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.mode}"

    @property
    def text(self) -> str:
        return f"no {_TRANSPORT[self.mode]}"

    @property
    def waiver(self) -> str:
        return f"allow {_TRANSPORT[self.mode]}"

    def rules_out(self, item: Fare | Stay) -> bool:
        return isinstance(item, Fare) and any(leg.mode is self.mode for leg in item.legs)

    def is_met(self, plan: Plan) -> bool:
        return all(leg.mode is not self.mode for leg in plan.legs)


class Room(CustomConstraint):
    kind: Literal["room_type"] = "room_type"
    room_type: RoomType

    @property
    def text(self) -> str:
        return _ROOMS[self.room_type]

    @property
    def waiver(self) -> str:
        return "take another kind of room"

    def rules_out(self, item: Fare | Stay) -> bool:
        if isinstance(item, Fare):
            return False
        if self.room_type is RoomType.NOT_SHARED:
            return _amenities(item).room_type in (RoomType.SHARED, None)
        return _amenities(item).room_type is not self.room_type

    def is_met(self, plan: Plan) -> bool:
        unshared = {self.room_type, RoomType.ENTIRE, RoomType.PRIVATE}
        fitting = unshared if self.room_type is RoomType.NOT_SHARED else {self.room_type}
        return all(_amenities(lodging.stay).room_type in fitting for lodging in plan.lodgings)


class Allows(CustomConstraint):
    kind: Literal["house_rule"] = "house_rule"
    rule: HouseRule

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.rule}"

    @property
    def text(self) -> str:
        return f"lodging that is known to allow {self.rule}"

    @property
    def waiver(self) -> str:
        return f"accept lodging that may not allow {self.rule}"

    def rules_out(self, item: Fare | Stay) -> bool:
        return not isinstance(item, Fare) and self.rule not in _amenities(item).allows

    def is_met(self, plan: Plan) -> bool:
        return all(self.rule in _amenities(lodging.stay).allows for lodging in plan.lodgings)


class Cuisine(CustomConstraint):
    """At least one meal is of this cuisine."""

    kind: Literal["cuisine"] = "cuisine"
    cuisine: str

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.cuisine}"

    @property
    def text(self) -> str:
        return f"{self.cuisine.title()} cuisine"

    def is_met(self, plan: Plan) -> bool:
        return any(isinstance(item, Meal) and self.cuisine in item.cuisines for item in plan.items)


def with_leisure_wishes(trip: Trip, request: TripRequest, catalogue: LeisureCatalogue) -> Trip:
    """Adds the wishes that `trip_for` leaves out, as far as the plan has beds and meals."""
    wishes: list[CustomConstraint] = [Ban(mode=mode) for mode in request.banned_transport]
    if trip.beds is not Beds.NONE:
        wishes += [Room(room_type=request.room_type)] if request.room_type else []
        wishes += [Allows(rule=rule) for rule in request.house_rules]
    if catalogue.meals:
        wishes += [Cuisine(cuisine=name) for name in request.cuisines]
    return trip.also(*dict.fromkeys(wishes))


def _amenities(stay: Stay) -> Amenities:
    return stay if isinstance(stay, Amenities) else Amenities()
