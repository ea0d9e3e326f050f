"""Short ways to write catalogues and trips. Day 0 is Monday 3 May 2027."""

from datetime import UTC, date, datetime, time, timedelta

from travelagent.domain.money import Money
from travelagent.planner import Fare, Leg, Listing, Rate, Trip
from travelagent.planner.leisure import (
    Amenities,
    Home,
    LeisureCatalogue,
    Meal,
    Sight,
)


class RateWithAmenities(Rate, Amenities):
    pass


def day(number):
    return date(2027, 5, 3) + timedelta(number)


def usd(amount):
    return Money.of(amount, "USD")


def leg(origin, destination, on, at=9, hours=2, **rest):
    departs = datetime.combine(day(on), time(), UTC) + timedelta(hours=at)
    arrives = departs + timedelta(hours=hours)
    return Leg(
        origin=origin, destination=destination, departs_at=departs, arrives_at=arrives, **rest
    )


def fare(name, price, *legs, **rest):
    return Fare(id=name, name=name, price=usd(price), legs=legs, **rest)


def rate(name, price, city, check_in, check_out, **rest):
    dates = {"check_in": day(check_in), "check_out": day(check_out)}
    kind = RateWithAmenities if rest.keys() & Amenities.model_fields else Rate
    return kind(id=name, name=name, price=usd(price), city=city, **dates, **rest)


def listing(name, price, city, sleeps=2, **rest):
    kind = Home if rest.keys() & Amenities.model_fields else Listing
    return kind(id=name, name=name, price=usd(price), city=city, sleeps=sleeps, **rest)


def meal(name, price, city, *cuisines, **rest):
    return Meal(id=name, name=name, price=usd(price), city=city, cuisines=cuisines, **rest)


def sight(name, city, price=0, **rest):
    return Sight(id=name, name=name, price=usd(price), city=city, **rest)


def catalogue(*items):
    def of(*kinds):
        return tuple(item for item in items if isinstance(item, kinds))

    return LeisureCatalogue(
        fares=of(Fare), stays=of(Rate, Listing), meals=of(Meal), sights=of(Sight)
    )


def trip(*constraints, cities=("Boston",), end=2, **rest):
    return Trip(
        home="Chicago",
        cities=cities,
        start=day(0),
        end=day(end),
        currency="USD",
        constraints=constraints,
        **rest,
    )


def bought(plan):
    return [charge.item_id for charge in plan.charges]
