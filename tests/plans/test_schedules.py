"""The days that are worth searching."""

import random
from datetime import date, timedelta
from itertools import pairwise

from bookings.shopping.plans.schedules import schedules_for
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import Stop, TripKind, TripRequest

START = date(2027, 5, 3)


def request(*stops, days, **more):
    return TripRequest(
        kind=TripKind.BOTH,
        origin=place_of_airport("ORD"),
        stops=stops,
        depart_date=START,
        return_date=START + timedelta(days),
        **more,
    )


def stop(airport, **more):
    return Stop(place=place_of_airport(airport), **more)


def test_even_stays_come_first_and_none_is_shorter_than_was_asked():
    found = schedules_for(request(stop("BOS", nights=2), stop("JFK"), days=7))

    assert [schedule.moves[1].day.day for schedule in found.ranked] == [7, 6, 8, 5, 9]
    assert found.complete
    assert not schedules_for(request(stop("BOS"), stop("JFK"), days=20)).complete


def test_any_request_has_a_schedule_that_visits_each_city_once_and_in_time():
    chance = random.Random(9)
    for _ in range(100):
        days = chance.randint(0, 9)
        stops = [
            stop(
                code,
                nights=chance.choice([None, None, 1, 4]),
                arrive_on=chance.choice([None, None, START + timedelta(chance.randint(0, days))]),
            )
            for code in chance.sample(["BOS", "SFO", "LHR", "NRT", "SYD"], chance.randint(2, 4))
        ]
        first, *_ = schedules_for(
            request(*stops, days=days, any_order=chance.random() < 0.3)
        ).ranked

        assert sorted(visit.city for visit in first.visits) == list(range(len(stops)))
        assert (first.moves[0].day, first.moves[-1].day) == (START, START + timedelta(days))
        assert all(
            move.day <= onward.day and move.destination == onward.origin
            for move, onward in pairwise(first.moves)
        )
