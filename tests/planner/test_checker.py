from datetime import time, timedelta

import pytest

from tests.planner.making import catalogue, day, fare, leg, listing, meal, rate, sight, trip, usd
from travelagent.domain.trips import Transport
from travelagent.planner import (
    Beds,
    BrokenPlanError,
    Charge,
    Lodging,
    measures,
    plan_trip,
)
from travelagent.planner import constraints as c
from travelagent.planner.leisure import (
    Allows,
    Ban,
    Cuisine,
    LeisurePlan,
    Outing,
    Room,
    Slot,
    check_leisure_plan,
)

TRIP = trip(cities=("Boston", "Denver"), end=3, party=3)
OUT = fare("out", 100, leg("Chicago", "Boston", 0, stops=1), seats=1)
ON = fare("on", 40, leg("Boston", "Denver", 2, at=19.5, hours=1, mode="taxi"), seats=2)
HOME = fare("home", 200, leg("Denver", "Chicago", 3))
FLAT = Lodging(
    stay=listing("flat", 50, "Boston", min_nights=2, room_type="shared"),
    check_in=day(0),
    check_out=day(2),
)
ROOM = Lodging(stay=rate("room", 120, "Denver", 2, 3), check_in=day(2), check_out=day(3))
BREAKFAST, LUNCH, WALK, DINNER = OUTINGS = tuple(
    Outing(day=day(1), slot=slot, venue=venue)
    for slot, venue in zip(
        Slot,
        (
            meal("cafe", 5, "Boston"),
            meal("deli", 10, "Boston", "pizza"),
            sight("harbor", "Boston"),
            meal("grill", 20, "Boston"),
        ),
        strict=True,
    )
)
COSTS = {"out": 300, "on": 80, "home": 200, "flat": 200, "room": 120}
COSTS |= {"cafe": 15, "deli": 30, "harbor": 0, "grill": 60}
SOUND = LeisurePlan(
    fares=(OUT, ON, HOME),
    lodgings=(FLAT, ROOM),
    outings=OUTINGS,
    charges=tuple(
        Charge(heading="travel", item_id=name, name=name, cost=usd(cost))
        for name, cost in COSTS.items()
    ),
    cost=usd(1005),
)


def items_of(plan):
    return [
        *plan.fares,
        *(lodging.stay for lodging in plan.lodgings),
        *(outing.venue for outing in plan.outings),
    ]


def codes(plan, asked=TRIP):
    return {fault.code for fault in check_leisure_plan(plan, asked, catalogue(*items_of(plan)))}


def going_on(*move, **rest):
    return {"fares": (OUT, ON.replace(legs=(leg(*move, **rest),)), HOME)}


def also(number, slot, venue):
    return Outing(day=day(number), slot=slot, venue=venue)


def test_a_sound_plan_has_no_fault():
    assert codes(SOUND) == set()


BROKEN = {
    "route": [
        {"fares": ()},
        {"fares": (ON, HOME)},
        {"fares": (OUT, ON)},
        going_on("Miami", "Denver", 2),
    ],
    "cities": [{"fares": (OUT, fare("home", 1, leg("Boston", "Chicago", 3)))}],
    "overlap": [going_on("Boston", "Denver", 0, at=10)],
    "dates": [
        {"fares": (fare("out", 1, leg("Chicago", "Boston", 1)), ON, HOME)},
        {"fares": (OUT, ON, fare("home", 1, leg("Denver", "Chicago", 4)))},
    ],
    "mixed_transport": [going_on("Boston", "Denver", 2, mode="driving")],
    "hidden_item": [{"fares": (OUT, ON.replace(hidden=True), HOME)}],
    "repeat": [
        {"outings": (BREAKFAST, LUNCH, WALK, DINNER.replace(venue=LUNCH.venue))},
        {"outings": (*OUTINGS, WALK.replace(day=day(2)))},
    ],
    "no_bed": [
        {"lodgings": (FLAT,)},
        {"lodgings": (FLAT.replace(check_in=day(1)), ROOM)},
        {"fares": (fare("out", 1, leg("Chicago", "Boston", 0, at=3)), ON, HOME)},
    ],
    "spare_bed": [
        {"lodgings": (FLAT.replace(check_out=day(3)), ROOM)},
        {"lodgings": (FLAT, ROOM, ROOM.replace(stay=rate("another", 1, "Denver", 2, 3)))},
    ],
    "rate_dates": [{"lodgings": (FLAT, ROOM.replace(stay=rate("room", 120, "Denver", 1, 3)))}],
    "min_nights": [{"lodgings": (FLAT.replace(stay=FLAT.stay.replace(min_nights=3)), ROOM)}],
    "empty_slot": [
        {"outings": (BREAKFAST, WALK, DINNER)},
        {"outings": (BREAKFAST, LUNCH, WALK.replace(day=day(2)), DINNER)},
    ],
    "wrong_slot": [{"outings": (*OUTINGS, also(2, Slot.LUNCH, sight("park", "Boston")))}],
    "not_there": [
        {"outings": (*OUTINGS, also(0, Slot.BREAKFAST, meal("in the air", 0, "Boston")))},
        {"outings": (*OUTINGS, also(2, Slot.LUNCH, meal("too soon", 0, "Denver")))},
        {"outings": (*OUTINGS, also(2, Slot.LUNCH, meal("elsewhere", 0, "Miami")))},
    ],
    "slot_twice": [
        {"outings": (*OUTINGS, also(1, Slot.LUNCH, meal("second", 0, "Boston")))},
        {
            "outings": (
                *OUTINGS,
                *(also(2, Slot.DINNER, meal(city, 0, city)) for city in TRIP.cities),
            )
        },
    ],
    "charges": [
        {"charges": SOUND.charges[1:]},
        {"charges": (SOUND.charges[0].replace(cost=usd(100)), *SOUND.charges[1:])},
    ],
    "cost": [{"cost": usd("1004.99")}],
}


@pytest.mark.parametrize(
    ("code", "changes"), [(code, case) for code, cases in BROKEN.items() for case in cases]
)
def test_each_kind_of_broken_plan_is_caught(code, changes):
    assert code in codes(SOUND.replace(**changes))


def test_an_item_that_was_invented_or_altered_is_caught():
    without, dearer = items_of(SOUND)[1:], OUT.replace(price=usd(101))

    for offered in (without, [dearer, *without]):
        assert [fault.code for fault in check_leisure_plan(SOUND, TRIP, catalogue(*offered))] == [
            "unknown_item"
        ]


def test_a_plan_for_another_trip_is_caught():
    assert "spare_bed" in codes(SOUND, TRIP.replace(beds=Beds.NONE))
    assert "cities" in codes(SOUND, TRIP.replace(returns=False))
    assert "cost" in codes(SOUND, TRIP.replace(party=4))
    assert codes(SOUND, TRIP.replace(cities=("Denver", "Boston")).also(c.Order())) == {"order"}


def wish(*unmet):
    return c.Wish(subject="airline", wording="flying A", waiver="allow B", unmet_by=unmet)


@pytest.mark.parametrize(
    ("met", "changes"),
    [
        (c.Budget(limit=usd(1005)), {"limit": usd("1004.99")}),
        (c.NightlyBudget(limit=usd(120)), {"limit": usd(119)}),
        (c.MaxStops(stops=1), {"stops": 0}),
        (c.TimeLimit(bound="depart_after", at=time(9)), {"at": time(9, 1)}),
        (c.TimeLimit(bound="depart_before", at=time(9)), {"at": time(8, 59)}),
        (c.TimeLimit(homeward=True, bound="arrive_after", at=time(11)), {"at": time(11, 1)}),
        (c.TimeLimit(homeward=True, bound="arrive_before", at=time(11)), {"at": time(10, 59)}),
        (c.Connection(minimum=timedelta(hours=12.5)), {"minimum": timedelta(hours=13)}),
        (c.ArriveOn(city="Denver", day=day(2)), {"day": day(1)}),
        (c.MinNights(city="Boston", nights=2), {"nights": 3}),
        (Ban(mode="driving"), {"mode": Transport.TAXI}),
        (Cuisine(cuisine="pizza"), {"cuisine": "thai"}),
        (wish("another"), {"unmet_by": ("room",)}),
    ],
)
def test_a_constraint_is_met_up_to_its_edge_and_no_further(met, changes):
    missed = met.replace(**changes)

    assert codes(SOUND, TRIP.also(met)) == set()
    assert codes(SOUND, TRIP.also(missed)) == {missed.name}


@pytest.mark.parametrize(
    "missed", [Room(room_type="shared"), Room(room_type="not_shared"), Allows(rule="pets")]
)
def test_what_a_stay_does_not_state_is_not_assumed(missed):
    assert codes(SOUND, TRIP.also(missed)) == {missed.name}


def test_a_defect_in_the_model_shows_no_plan(monkeypatch):
    monkeypatch.setattr(measures, "miss_of", lambda constraint, trip: lambda item: 0)

    with pytest.raises(BrokenPlanError, match="does not fit nonstop flights"):
        plan_trip(TRIP.also(c.MaxStops()), catalogue(*items_of(SOUND)))
