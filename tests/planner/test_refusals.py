from datetime import time, timedelta

import pytest

from tests.planner.making import bought, catalogue, day, fare, leg, listing, meal, rate, trip, usd
from travelagent.planner import MissingBed, MissingLeg, check, plan_trip
from travelagent.planner import constraints as c
from travelagent.planner.leisure import (
    TOO_FEW_VENUES,
    Allows,
    Ban,
    Cuisine,
    Room,
    plan_leisure_trip,
)

OUT, BACK = leg("Chicago", "Boston", 0), leg("Boston", "Chicago", 2, at=17)
RETURN = fare("return", 300, OUT, BACK)
HOTEL = rate("hotel", 400, "Boston", 0, 2, room_type="private")
FARES = catalogue(
    fare("nonstop", 740, OUT, BACK),
    fare("one stop", 550, OUT.replace(stops=1), BACK),
    fare("two stops", 300, OUT.replace(stops=2), BACK),
    HOTEL,
)
TOUR = [
    fare("out", 100, OUT),
    fare("on", 100, leg("Boston", "Denver", 2)),
    fare("home", 100, leg("Denver", "Chicago", 4)),
    rate("Boston room", 100, "Boston", 0, 2),
    rate("Denver room", 100, "Denver", 2, 4),
]


def tour(*constraints, cities=("Boston", "Denver")):
    return trip(*constraints, cities=cities, end=4)


def test_a_conflict_names_only_the_constraints_in_it_and_the_smallest_changes():
    asked = trip(c.MaxStops(), Room(room_type="private"), c.Budget(limit=usd(1000)))

    answer = plan_trip(asked, FARES)

    assert answer.text == (
        "No plan fits a budget of $1,000 and nonstop flights together. "
        "The smallest change that works: $140 more, or allow one stop."
    )
    assert [constraint.name for constraint in answer.constraints] == ["budget", "stops"]
    assert [bought(remedy.plan)[0] for remedy in answer.remedies] == ["nonstop", "one stop"]
    for remedy in answer.remedies:
        assert plan_trip(remedy.trip, FARES).plan == remedy.plan


def test_changes_are_combined_when_no_single_one_works():
    asked = trip(c.Budget(limit=usd(1100)), Allows(rule="pets"), c.MaxStops())

    (remedy,) = plan_trip(asked, FARES).remedies

    assert len(remedy.changes) == 2
    assert "accept lodging that may not allow pets" in remedy.text
    assert check(remedy.plan, remedy.trip, FARES) == []


@pytest.mark.parametrize(
    ("constraint", "text"),
    [
        (c.Budget(limit=usd("499.99")), "$0.01 more"),
        (c.NightlyBudget(limit=usd(45)), "$5 more a night"),
        (c.TimeLimit(bound="depart_after", at=time(10)), "leave at 09:00 on the way out"),
        (
            c.TimeLimit(homeward=True, bound="arrive_before", at=time(10)),
            "arrive at 11:00 on the way home",
        ),
        (c.Connection(minimum=timedelta(days=2)), "allow 46 hours between arriving and leaving"),
        (c.ArriveOn(city="Denver", day=day(1)), "reach Denver on Wednesday 5 May"),
        (c.MinNights(city="Boston", nights=3), "stay 2 nights in Boston"),
        (c.Order(), "visit Boston and Denver in that order"),
        (Ban(mode="flight"), "allow flights"),
        (Room(room_type="not_shared"), "take another kind of room"),
        (Cuisine(cuisine="thai"), "go without Thai cuisine"),
        (c.Wish(subject="x", wording="flying X", waiver="allow Y", unmet_by=("on",)), "allow Y"),
    ],
)
def test_each_constraint_gives_no_more_than_it_must(constraint, text):
    solve = plan_leisure_trip if isinstance(constraint, c.CustomConstraint) else plan_trip

    answer = solve(tour(constraint, cities=("Denver", "Boston")), catalogue(*TOUR))

    assert answer.text == f"No plan fits {constraint.text}. The smallest change that works: {text}."


def test_no_change_asks_for_what_policy_hides():
    hidden = fare("hidden", 1, OUT, BACK, hidden=True)

    answer = plan_trip(trip(c.Budget(limit=usd(500))), catalogue(RETURN, hidden, HOTEL))

    assert [remedy.text for remedy in answer.remedies] == ["$200 more"]


def test_an_explanation_that_is_cut_short_claims_no_more_than_it_showed():
    asked = trip(c.MaxStops(), Room(room_type="private"), c.Budget(limit=usd(1000)))

    answers = [plan_trip(asked, FARES, effort=2.0**power) for power in range(-26, -6)]

    assert {answer.kind for answer in answers} <= {"unfinished", "conflict"}
    cut = [answer for answer in answers if answer.kind == "conflict" and not answer.proven]
    assert cut
    assert not any("smallest" in answer.text for answer in cut)


def test_a_missing_leg_is_named_and_is_no_conflict():
    answer = plan_trip(tour(c.Order(), c.Budget(limit=usd(1))), catalogue(TOUR[0], *TOUR[2:]))

    assert answer.gaps == (MissingLeg(origin="Boston", destination="Denver", day=day(2)),)
    assert answer.text == (
        "I found no way from Boston to Denver on Wednesday 5 May that fits the rest of the trip."
    )


@pytest.mark.parametrize(
    "useless",
    [rate("other dates", 1, "Denver", 2, 3), listing("by the week", 1, "Denver", min_nights=7)],
)
def test_a_missing_bed_is_named_with_its_dates(useless):
    answer = plan_trip(tour(c.Order()), catalogue(*TOUR[:-1], useless))

    assert answer.gaps == (MissingBed(city="Denver", check_in=day(2), check_out=day(4)),)


def test_a_gap_says_when_only_policy_is_in_the_way():
    answer = plan_trip(trip(), catalogue(RETURN, HOTEL.replace(hidden=True)))

    assert [gap.hidden_id for gap in answer.gaps] == ["hotel"]
    assert answer.text.startswith("Policy allows nothing that I found in Boston")


def test_an_empty_catalogue_lacks_everything():
    answer = plan_trip(trip(), catalogue())

    assert [gap.kind for gap in answer.gaps] == ["leg", "leg", "bed"]


def test_a_city_with_too_few_restaurants_is_a_gap():
    answer = plan_leisure_trip(trip(), catalogue(RETURN, HOTEL, meal("the only one", 5, "Boston")))

    assert answer.gaps == (TOO_FEW_VENUES,)
