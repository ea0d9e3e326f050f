"""After a new price or a declined card, the traveler sees what happened and what would help."""

import pytest

from tests.plans.trips import quoted_plan
from tests.web.pages import Visitor, url_of
from travelagent.formats import money


@pytest.fixture
def world(small_world):
    return small_world


def test_a_price_rise_shows_the_old_and_the_new_price_on_the_quote_itself(world):
    trip = world.quoted()
    traveler, old = Visitor(world.people["traveler"]), trip.row.quote.total
    assert not traveler.open(url_of(trip)).all(class_="repricing")
    world.arm("flight.price", "price_up")

    new = trip.confirm().row.quote.total

    page = traveler.open(url_of(trip))
    notice = page.one(class_="repricing", within=page.one(id="stage")).text
    assert f"The price went up by {money(new - old)}" in notice
    assert f"It was {money(old)}, and is now {money(new)}." in notice

    trip.select(trip.option("flight", holdable=False), trip.option("hotel", refundable=True))
    assert not traveler.open(url_of(trip)).all(class_="repricing")


@pytest.mark.parametrize(
    "quoted", [lambda world: world.quoted(), quoted_plan], ids=["trip", "plan"]
)
def test_a_declined_card_leads_to_the_travel_desk_and_to_no_alternatives(world, quoted, mailoutbox):
    trip = quoted(world)
    world.arm("payment.authorize", "refuse")

    trip.confirm()

    assert (trip["state"], trip["options"], trip["plans"]) == ("rolled_back", [], [])
    assert "would go on the same card" in trip.last_words
    assert "alternatives" not in trip.last_words
    world.send_mail()
    [to_desk] = [mail for mail in mailoutbox if mail.to == ["desk@example.com"]]
    assert "The company card was declined" in to_desk.subject
    assert trip.say("Search again")["options"]
