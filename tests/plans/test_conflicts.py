"""When nothing fits."""

import pytest

from tests.conversation.talk import SEARCHES, reply
from tests.plans.trips import TWO_CITIES, amount, offers_in
from tests.world import RETURN_TRIP


def test_each_smallest_change_is_a_button_that_plans_again_without_a_search(world):
    trip = world.offered(TWO_CITIES)
    least = amount(trip["plans"][0]["total"])
    budget = int(least) - 40
    more = f"${least - budget:.2f} more"

    trip.say(f"under ${budget}")
    assert (trip["state"], trip["plans"]) == ("collecting", [])
    assert f"a budget of ${budget:,} and rooms that are free to cancel together" in reply(trip)
    assert f"The smallest change that works: {more}, or allow prepaid rooms." in reply(trip)
    assert trip.buttons == [more, "Allow prepaid rooms"]

    world.wait(hours=1)  # The cache has expired.
    with world.rewinding():
        plan = trip.say("Allow prepaid rooms")["plans"][0]
        assert amount(plan["total"]) <= budget
        assert not any(
            offer["refundable"] for offer in offers_in(trip, plan) if offer["kind"] == "hotel"
        )
    assert amount(trip.say(more)["plans"][0]["total"]) == amount(trip["request"]["budget"]) == least
    assert len(world.calls(*SEARCHES)) == 5


@pytest.mark.parametrize(
    ("text", "conflict"),
    [
        ("Austin to Nashville on 3 May, then Raleigh on the 5th, one way, flights only, nonstop",
         "nonstop flights. The smallest change that works: allow one stop."),
        ("London for 2 nights then Paris for 2 nights, leaving 3 May, flights only",
         "2 nights in London"),
        (f"{RETURN_TRIP}, on Qantas, under $500", "more and allow another airline"),
        (f"{RETURN_TRIP}, leaving before 4 am, under $2,000", "leaving before 04:00"),
    ],
)  # fmt: skip
def test_a_conflict_is_named_and_its_remedy_works(world, text, conflict):
    trip = world.ask(text)
    searched = world.calls(*SEARCHES)
    assert not trip["plans"]
    assert conflict in trip.last_words

    assert trip.say(trip.buttons[0])["plans"]
    assert world.calls(*SEARCHES) == searched
