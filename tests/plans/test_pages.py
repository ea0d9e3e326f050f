"""Plans on the trip's page, without JavaScript."""

import pytest

from policy.engine import Outcome
from policy.engine.rules import BudgetRule
from tests.conversation.talk import add_rules
from tests.plans.trips import TWO_CITIES
from tests.policy.builders import usd
from tests.web.pages import Visitor, url_of
from tests.world import RETURN_TRIP


@pytest.mark.long
def test_a_plan_is_shown_day_by_day_and_editing_the_trip_keeps_its_cities(world):
    trip = world.ask(f"{TWO_CITIES}, pets allowed")
    traveler = Visitor(world.people["traveler"])

    page = traveler.open(url_of(trip))
    assert page.texts("time", within=page.all(class_="timeline")[0])[::5] == [
        "Mon 3 May",
        "Sat 8 May",
    ]
    assert "New York, Wed 5 May" in page.one(class_="facts").text
    assert "“pets allowed”" in page.text
    assert not page.all(class_="option")

    traveler.open(url_of(trip) + "edit/")
    traveler.press("Search", depart_date="2027-05-10", return_date="2027-05-15")
    world.run()
    request = trip.row.request
    assert [(stop.place.city, stop.arrive_on.day) for stop in request.stops] == [
        ("Boston", 10),
        ("New York", 12),
    ]
    assert request.house_rules

    traveler.open(url_of(trip))
    traveler.press("Choose this plan")
    assert len(trip.row.quote.lines) == 5


def test_a_child_in_the_party_does_not_rule_out_hotels_that_state_no_house_rules(world):
    trip = world.ask(f"{TWO_CITIES}, for two adults and a child")

    page = Visitor(world.people["traveler"]).open(url_of(trip))
    assert "Choose a plan" in page.texts("h2")
    assert "Not used: “a child”" in page.text


@pytest.mark.long
def test_a_plan_above_the_lists_can_be_given_the_reason_that_it_needs(world):
    add_rules(BudgetRule(limit=usd(600), action=Outcome.NEEDS_REASON))
    trip = world.ask(f"{RETURN_TRIP}, under $1,200")
    traveler = Visitor(world.people["traveler"])

    assert traveler.open(url_of(trip)).texts("h2")[:2] == ["Choose a plan", "Choose a flight"]
    assert "above the $600 limit" in traveler.press("Choose this plan").one(class_="needed").text

    traveler.press("Review the quote", reason="The client is there.")
    assert trip["quote"]["total"] == trip["plans"][0]["total"]
