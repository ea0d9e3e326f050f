"""Small random trips and catalogues, like the product's and like TravelPlanner's."""

from datetime import time, timedelta, timezone
from itertools import count, pairwise
from random import Random
from typing import get_args

from tests.planner.making import catalogue, day, fare, leg, listing, meal, rate, sight, trip, usd
from travelagent.domain.trips import HouseRule, RoomType, Transport
from travelagent.planner import Beds, Penalty
from travelagent.planner import constraints as c
from travelagent.planner.leisure import (
    Allows,
    Ban,
    Cuisine,
    Room,
)

OFFSETS = {"Chicago": -5, "Boston": -4, "Denver": -6, "Paris": 2}
ROOMS = [RoomType.ENTIRE, RoomType.PRIVATE, RoomType.SHARED, None]


class Chance(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.names = map(str, count())

    def maybe(self, share):
        return self.random() < share

    def policy(self):
        penalty = Penalty(name="needs approval", weight=self.randint(0, 2))
        return {"hidden": self.maybe(0.05), "penalty": penalty if self.maybe(0.1) else None}

    def leg(self, origin, destination, on, **rest):
        at, hours = self.randrange(48) / 2, self.choice([1, 1.5, 2, 3, 5, 9])
        made = leg(origin, destination, on, at, hours, stops=self.choice([0, 0, 1, 2]), **rest)
        here, there = (timezone(timedelta(hours=OFFSETS[city])) for city in (origin, destination))
        departs = made.departs_at.replace(tzinfo=here)
        arrives = (departs + made.duration).astimezone(there)
        return made.replace(departs_at=departs, arrives_at=arrives)

    def route(self, shape):
        """Each move with its day."""
        cities = self.sample(shape.cities, shape.city_count or len(shape.cities))
        last = (shape.end - shape.start).days
        days = [0, *sorted(self.randint(0, last) for _ in cities[1:]), last]
        moves = pairwise([shape.home, *cities, *[shape.home] * shape.returns])
        return [(*move, on) for move, on in zip(moves, days, strict=False)]

    def constraints(self, shape, items, share):
        city, last = self.choice(shape.cities), (shape.end - shape.start).days
        bound, at = self.choice(get_args(c.Bound)), time(self.randrange(24))
        unmet = tuple(
            item.id for item in items if item.kind in ("fare", "rate") and self.maybe(0.2)
        )
        possible = [
            c.NightlyBudget(limit=usd(self.randint(40, 200))),
            c.MaxStops(stops=self.randint(0, 1)),
            c.TimeLimit(homeward=self.maybe(0.5), bound=bound, at=at),
            c.Connection(minimum=timedelta(hours=self.choice([2, 8, 30]))),
            c.ArriveOn(city=city, day=day(self.randint(0, last))),
            c.MinNights(city=self.choice(shape.cities), nights=self.randint(1, 2)),
            Ban(mode=self.choice(list(Transport))),
            Room(room_type=self.choice(list(RoomType))),
            Allows(rule=HouseRule.PETS),
            c.Wish(subject="airline", wording="flying A", waiver="allow B", unmet_by=unmet),
            *([] if shape.city_count else [c.Order()]),
        ]
        budget = c.Budget(limit=usd(self.randint(200, 700) * (len(shape.cities) + shape.party - 1)))
        return [*[budget] * self.maybe(0.7), *(wish for wish in possible if self.maybe(share))]

    def lodging(self):
        allows = (HouseRule.PETS,) if self.maybe(0.7) else ()
        return {"room_type": self.choice(ROOMS), "allows": allows, **self.policy()}


def like_the_product(seed):
    chance = Chance(seed)
    cities = tuple(chance.sample(["Boston", "Denver", "Paris"], chance.choice([1, 2, 2, 3])))
    shape = trip(
        cities=cities,
        end=chance.randint(len(cities) - 1, 4),
        returns=chance.maybe(0.75),
        beds=Beds.ON_THE_GROUND if chance.maybe(0.85) else Beds.NONE,
        stay_dates=(day(1), day(2)) if len(cities) == 1 and chance.maybe(0.2) else None,
    )
    items = []
    for _ in range(3):
        route = chance.route(shape)
        legs = [chance.leg(*move) for move in route]
        for part in [legs] if chance.maybe(0.3) else [[single] for single in legs]:
            price = chance.randint(5000, 20000) * len(part) / 100
            items.append(fare(next(chance.names), str(price), *part, **chance.policy()))
        leavings = [*(on for *_, on in route[1:]), (shape.end - shape.start).days]
        for (_, city, on), leaves in zip(route, leavings, strict=False):
            for first in (on - 1, on, on + 1):
                if city != shape.home and first < leaves and chance.maybe(0.6):
                    name, price = next(chance.names), chance.randint(50, 150) * (leaves - first)
                    items.append(rate(name, price, city, first, leaves, **chance.lodging()))
    if chance.maybe(0.3):
        items.append(listing("flat", 90, cities[0], min_nights=2, **chance.lodging()))
    return shape.also(*chance.constraints(shape, items, 0.15)), catalogue(*items)


def like_the_benchmark(seed):
    chance = Chance(seed)
    cities = tuple(chance.sample(["Boston", "Denver"], chance.randint(1, 2)))
    shape = trip(
        cities=cities,
        city_count=1 if chance.maybe(0.2) else None,
        end=len(cities) + chance.randint(0, 1),
        beds=Beds.EVERY_NIGHT,
        party=chance.choice([1, 2, 5]),
    )
    items = []
    for modes in (["flight", "taxi"], ["flight", "taxi", "driving"], ["driving"]):
        for move in chance.route(shape):
            mode = chance.choice(modes)
            seats = {"flight": 1, "taxi": 4, "driving": 5}[mode]
            way = chance.leg(*move, mode=mode)
            items.append(fare(next(chance.names), chance.randint(20, 200), way, seats=seats))
    for city in cities:
        for _ in range(2):
            terms = {"sleeps": chance.randint(1, 4), "min_nights": chance.choice([1, 1, 2, 3])}
            name, price = next(chance.names), chance.randint(30, 150)
            items.append(listing(name, price, city, **terms, **chance.lodging()))
        for _ in range(chance.choice([2, 3, 4])):
            cuisines = chance.sample(["thai", "french", "pizza", "tea"], chance.randint(1, 2))
            name, price = next(chance.names), chance.randint(5, 40)
            items.append(meal(name, price, city, *cuisines, **chance.policy()))
        if chance.maybe(0.85):
            items.append(sight(next(chance.names), city, chance.choice([0, 9])))
    cuisines = [Cuisine(cuisine=name) for name in ("thai", "french") if chance.maybe(0.4)]
    return shape.also(*chance.constraints(shape, items, 0.1), *cuisines), catalogue(*items)
