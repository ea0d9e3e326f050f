import subprocess
import sys
from datetime import datetime, time, timedelta
from itertools import permutations
from random import Random
from zoneinfo import ZoneInfo

import pytest
from pydantic import TypeAdapter

from tests.planner.making import (
    bought,
    catalogue,
    day,
    fare,
    leg,
    listing,
    meal,
    rate,
    sight,
    trip,
    usd,
)
from travelagent.planner import Answer, Beds, Leg, Objective, Penalty, PlanningError, plan_trip
from travelagent.planner import constraints as c
from travelagent.planner.leisure import (
    Slot,
    plan_leisure_trip,
)

OUT, BACK = leg("Chicago", "Boston", 0), leg("Boston", "Chicago", 2, at=17)
RETURN = fare("return", 300, OUT, BACK)
HOTEL = rate("hotel", 400, "Boston", 0, 2)
TWO_CITIES = catalogue(
    fare("to Boston", 100, leg("Chicago", "Boston", 0)),
    fare("on to Denver", 100, leg("Boston", "Denver", 2)),
    fare("from Denver", 100, leg("Denver", "Chicago", 4)),
    fare("to Denver", 90, leg("Chicago", "Denver", 0)),
    fare("on to Boston", 90, leg("Denver", "Boston", 2)),
    fare("from Boston", 90, leg("Boston", "Chicago", 4)),
    listing("Boston flat", 50, "Boston"),
    listing("Denver flat", 60, "Denver"),
)


def plan_of(asked, *items, objective=Objective.CHEAPEST, solve=plan_trip):
    return solve(asked, catalogue(*items), objective).plan


def test_a_return_fare_covers_both_moves_and_competes_with_two_singles():
    out = fare("out", 140, OUT)

    assert bought(plan_of(trip(), RETURN, out, fare("back", 170, BACK), HOTEL))[0] == "return"
    assert bought(plan_of(trip(), RETURN, out, fare("back", 150, BACK), HOTEL))[1] == "back"


def test_half_of_a_return_fare_is_never_flown():
    single = fare("single", 900, OUT)

    assert bought(plan_of(trip(returns=False), RETURN, single, HOTEL)) == ["single", "hotel"]


def test_a_plan_has_a_timeline_and_a_breakdown():
    plan = plan_of(trip(), RETURN, HOTEL)

    assert [
        (entry.day, entry.city, entry.departures, entry.lodging and entry.lodging.stay)
        for entry in plan.days
    ] == [
        (day(0), "Boston", (OUT,), HOTEL),
        (day(1), "Boston", (), HOTEL),
        (day(2), "Chicago", (BACK,), None),
    ]
    assert plan.subtotals == {"travel": usd(300), "lodging": usd(400)}
    assert (plan.cost, plan.travel_time) == (usd(700), timedelta(hours=4))


@pytest.mark.parametrize(
    ("leaves", "check_in"),
    [(1, -1), (4, 0), (23, 0), (23.5, 0)],
    ids=["lands at 03:00", "lands at 06:00", "lands at 01:00", "lands at 01:30"],
)
def test_landing_before_dawn_needs_a_bed_for_the_night_before(leaves, check_in):
    flights = fare("return", 300, leg("Chicago", "Boston", 0, at=leaves), BACK)
    rates = [rate(f"from {first}", 100 - first, "Boston", first, 2) for first in (-1, 0, 1)]

    assert plan_of(trip(), flights, *rates).lodgings[0].check_in == day(check_in)


def test_a_night_in_the_air_needs_no_bed_but_a_room_may_be_waiting():
    red_eye = fare("return", 300, leg("Chicago", "Boston", 0, at=23, hours=8), BACK)

    plan = plan_of(trip(), red_eye, HOTEL, rate("one night", 200, "Boston", 1, 2))

    assert bought(plan) == ["return", "one night"]
    assert (plan.days[0].city, plan.days[0].lodging) == (None, None)
    assert bought(plan_of(trip(), red_eye, HOTEL)) == ["return", "hotel"]


def test_no_hotel_is_booked_for_a_day_trip_or_when_none_is_wanted():
    same_day = fare("day return", 200, OUT, leg("Boston", "Chicago", 0, at=19))

    assert bought(plan_of(trip(end=0), same_day, HOTEL)) == ["day return"]
    assert bought(plan_of(trip(beds=Beds.NONE), RETURN, HOTEL)) == ["return"]


def test_a_stay_can_have_dates_of_its_own():
    asked = trip(stay_dates=(day(1), day(2)))

    assert bought(plan_of(asked, RETURN, HOTEL, rate("late", 900, "Boston", 1, 2)))[1] == "late"


@pytest.mark.parametrize(
    ("constraints", "order"),
    [
        ((), ["Denver", "Boston"]),
        ((c.Order(),), ["Boston", "Denver"]),
        ((c.ArriveOn(city="Denver", day=day(2)),), ["Boston", "Denver"]),
    ],
)
def test_the_order_is_the_cheapest_unless_it_is_fixed(constraints, order):
    asked = trip(*constraints, cities=("Boston", "Denver"), end=4)

    assert [visit.city for visit in plan_trip(asked, TWO_CITIES).plan.visits] == order


def test_a_connection_is_measured_in_real_time_across_a_change_of_the_clocks():
    def flight(origin, destination, leaves, lands):
        times = (
            datetime(2027, 3, 14, hour, tzinfo=ZoneInfo("America/Chicago"))
            for hour in (leaves, lands)
        )
        ends = dict(zip(("departs_at", "arrives_at"), times, strict=True))
        return Leg(origin=origin, destination=destination, **ends)

    legs = flight("Chicago", "Boston", 0, 1), flight("Boston", "Chicago", 4, 5)
    asked = trip(c.Connection(minimum=timedelta(hours=3)), beds=Beds.NONE)
    asked = asked.replace(start=legs[0].day, end=legs[0].day)

    answer = plan_trip(asked, catalogue(fare("return", 1, *legs)))

    assert answer.remedies[0].text == "allow 2 hours between arriving and leaving"


def test_the_most_convenient_plan_stays_within_the_budget():
    fares = [
        fare("two stops", 100, leg("Chicago", "Boston", 0, hours=3, stops=2)),
        fare("at night", 150, leg("Chicago", "Boston", 0, at=4.5)),
        fare("slow", 200, leg("Chicago", "Boston", 0, hours=3)),
        fare("quick", 500, OUT),
    ]

    def taken(objective, budget):
        asked = trip(c.Budget(limit=usd(budget)), returns=False, beds=Beds.NONE)
        return bought(plan_of(asked, *fares, objective=objective))[0]

    assert taken(Objective.CHEAPEST, 500) == "two stops"
    assert [taken(Objective.CONVENIENT, limit) for limit in (500, 499, 199)] == [
        "quick",
        "slow",
        "at night",
    ]


def test_hidden_items_are_never_used_and_penalised_ones_only_when_they_must_be():
    approval = Penalty(name="needs approval")
    rooms = [
        rate("hidden", 1, "Boston", 0, 2, hidden=True),
        rate("flagged", 200, "Boston", 0, 2, penalty=approval),
        HOTEL,
    ]

    free, tight = (
        plan_of(trip(c.Budget(limit=usd(limit))), RETURN, *rooms) for limit in (700, 699)
    )

    assert (bought(free)[1], free.penalties) == ("hotel", ())
    assert (bought(tight)[1], tight.penalties) == ("flagged", (approval,))


def test_a_party_pays_by_the_seat_the_car_the_room_and_the_meal():
    plan = plan_of(
        trip(party=5),
        fare("flight", 100, OUT, seats=1),
        fare("taxi", 30, BACK.replace(mode="taxi"), seats=4),
        listing("flat", 70, "Boston", sleeps=2),
        *(meal(f"meal {number}", 10, "Boston") for number in range(3)),
        solve=plan_leisure_trip,
    )

    assert plan.subtotals == {"travel": usd(560), "lodging": usd(420), "meals": usd(150)}


def test_driving_is_not_mixed_with_other_transport():
    drive = fare("drive", 1, leg("Chicago", "Boston", 0, mode="driving"))
    singles = fare("out", 100, OUT), fare("back", 100, BACK)

    plan = plan_of(trip(), drive, *singles, HOTEL, solve=plan_leisure_trip)

    assert bought(plan) == ["out", "back", "hotel"]


def test_travel_days_get_what_is_free_and_what_a_convenient_plan_can_afford():
    venues = [
        *(meal(f"meal {number}", 10, "Boston") for number in range(9)),
        *(sight(f"sight {number}", "Boston") for number in range(9)),
    ]

    def travel_days(objective, budget):
        asked = trip(c.Budget(limit=usd(budget)))
        plan = plan_of(asked, RETURN, HOTEL, *venues, objective=objective, solve=plan_leisure_trip)
        return [[outing.slot for outing in plan.outings_on(day(index))] for index in (0, 2)]

    free = [[Slot.SIGHTSEEING], [Slot.SIGHTSEEING]]
    assert travel_days(Objective.CHEAPEST, 999) == travel_days(Objective.CONVENIENT, 739) == free
    assert travel_days(Objective.CONVENIENT, 999) == [
        [Slot.LUNCH, Slot.SIGHTSEEING, Slot.DINNER],
        [Slot.BREAKFAST, Slot.LUNCH, Slot.SIGHTSEEING],
    ]


def test_a_tie_is_not_broken_by_the_order_of_the_catalogue():
    twins = [fare(name, 300, OUT, BACK) for name in "abc"]

    plans = {plan_of(trip(), *order, HOTEL) for order in permutations(twins)}

    assert len(plans) == 1


def crowded():
    chance, cities = Random(0), ("Boston", "Denver", "Miami", "Austin")
    fares = [
        fare(
            f"{start} {end} {on} {number}",
            chance.randint(90, 600),
            leg(start, end, on, chance.randint(6, 19)),
        )
        for start, end in permutations(("Chicago", *cities), 2)
        for on in range(6)
        for number in range(2)
    ]
    beds = [listing(city, chance.randint(90, 300), city) for city in cities]
    return trip(cities=cities, end=5), catalogue(*fares, *beds)


def test_a_search_that_is_cut_short_says_so_and_is_never_called_infeasible():
    question = crowded()

    answers = [plan_trip(*question, effort=4.0**power) for power in range(-9, 1)]

    outcomes = [answer.kind if answer.kind != "found" else answer.proven for answer in answers]
    assert list(dict.fromkeys(outcomes)) == ["unfinished", False, True]
    assert "There may still be one" in answers[0].text
    cut = outcomes.index(False)
    assert plan_trip(*question, effort=4.0 ** (cut - 9)) == answers[cut]


@pytest.mark.parametrize(
    "asked",
    [
        trip(),
        trip(c.Budget(limit=usd(1)), c.TimeLimit(bound="depart_after", at=time(10))),
        trip(end=3),
    ],
)
def test_an_answer_survives_json(asked):
    answer = plan_trip(asked, catalogue(RETURN, HOTEL))

    assert TypeAdapter(Answer).validate_python(answer.to_json()) == answer


@pytest.mark.parametrize(
    ("asked", "items", "cause"),
    [
        (trip(end=-1), [], "ends before it starts"),
        (trip(end=366), [], "366 days, not 367"),
        (trip(cities=("A", "B"), end=60), [], "60 days, not 61"),
        (trip(cities=tuple("ABCDEFGHIJKLM")), [], "12 cities, not 13"),
        (trip(party=51), [], "50 travelers, not 51"),
        (trip(), [RETURN] * 2001, "4,000 legs, not 4,002"),
        (trip(city_count=2), [], "cannot choose 2 cities of 1"),
        (trip(c.Order(), cities=("A", "B"), city_count=1), [], "have no order"),
        (trip(stay_dates=(day(1), day(1))), [], "a night or more"),
        (trip(cities=("Chicago",)), [], "city Chicago is given twice"),
        (trip(c.MaxStops(), c.MaxStops(stops=1)), [], "constraint stops is given twice"),
        (trip(c.MinNights(city="Rome", nights=1)), [], "does not visit Rome"),
        (trip(), [RETURN, RETURN], "item return is given twice"),
        (trip().replace(currency="EUR"), [HOTEL], "hotel is in USD, not EUR"),
        (trip(), [fare("refund", -1, OUT)], "refund must be between nothing and"),
        (trip(c.Budget(limit=usd(10**10))), [], "budget must be between"),
    ],
)
def test_a_question_that_cannot_be_put_is_refused_with_its_cause(asked, items, cause):
    with pytest.raises(PlanningError, match=cause):
        plan_trip(asked, catalogue(*items))


def test_the_largest_amounts_do_not_overflow():
    flats = [listing(f"flat {number}", 10**9, "Boston", sleeps=1) for number in range(2000)]
    flights = fare("return", 0, OUT, leg("Boston", "Chicago", 365))

    plan = plan_of(trip(end=365, party=50), flights, *flats)

    assert plan.cost == usd(10**9 * 365 * 50)


def test_importing_the_planner_and_its_checker_does_not_load_the_solver():
    script = "import sys, travelagent.planner; sys.exit('ortools' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
