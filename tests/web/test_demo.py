from datetime import date

import pytest

from bookings.models import Booking
from bookings.web import showcase
from tests.web.pages import Visitor, url_of
from tests.world import NEEDS_APPROVAL
from travelagent.assistant import Context, Dialogue, understand
from travelagent.sandbox import serve


def test_outside_the_demo_its_routes_do_not_exist(world, traveler):
    trip = world.ask().choose()
    visitor = Visitor()

    assert visitor.open("/").texts("button") == ["Sign in"]
    assert visitor.post("/demo/sign-in/", role="travel_manager").status == 404
    assert "Try a failure" not in traveler.open(url_of(trip)).text
    assert traveler.post(f"/demo{url_of(trip)}failure/", failure="hotel").status == 404
    assert traveler.open("/demo/mailbox/").status == 404


@pytest.mark.parametrize(
    ("label", "landing"), [("Approver", "/"), ("Compliance Officer", "/admin/")]
)
def test_each_role_has_a_button_and_staff_land_in_the_admin(world, demo, label, landing):
    visitor = Visitor()
    page = visitor.open("/")
    role = next(
        button for button in page.all("button", name="role") if button.text.startswith(label)
    )

    answer = visitor.post("/demo/sign-in/", role=role["value"], next="/")

    assert answer.response.url == landing
    assert visitor.client.session["_auth_user_id"] == str(world.people[role["value"]].pk)


def test_an_example_signs_in_as_the_traveler_and_starts_that_trip(world, demo):
    visitor = Visitor()
    visitor.open("/")

    visitor.press("Chicago to San Francisco")
    world.run()

    booking = Booking.objects.get(traveler=world.people["traveler"])
    assert (visitor.path, booking.state) == (booking.get_absolute_url(), "offered")


@pytest.mark.parametrize("today", [date(2026, 11, 17), date(2027, 2, 16), date(2027, 7, 4)])
def test_the_examples_are_understood_across_the_end_of_a_month_or_year(today):
    for example in showcase.examples(today):
        understood = understand(example.text, Dialogue(), Context(today=today, home_airport="ORD"))
        request = understood.dialogue.request

        assert not understood.problems
        assert 35 < ((request.depart_date or request.check_in) - today).days < 45


def test_the_mailbox_links_only_to_this_site(world, demo, settings, traveler):
    trip = world.ask(NEEDS_APPROVAL)
    trip.select(trip.option("flight", holdable=True), reason="See https://example.org/").confirm()

    page = traveler.open("/demo/mailbox/")

    assert "See https://example.org/" in page.text
    links = [link["href"] for link in page.all("a", within=page.one("main"))]
    assert links == [f"{settings.SITE_URL}{url_of(trip)}approval/"]


@pytest.mark.parametrize(
    ("failure", "ending"),
    [
        ("hotel", "rolled_back"),
        ("ticket", "rolled_back"),
        ("price", "quoted"),
        ("lost", "confirmed"),
        ("undo", "incomplete"),
    ],
)
@pytest.mark.long
def test_each_failure_on_offer_happens(world, demo, settings, traveler, failure, ending):
    trip = world.ask().choose(prepaid=True)
    traveler.open(url_of(trip))

    with serve(world.sandbox) as server:
        settings.SANDBOX_URL = server.url
        assert "Armed" in traveler.press(str(showcase.FAILURES[failure].label)).text
    trip.confirm()

    drawn = {call["fault"] for call in world.sandbox.ledger()["calls"]} - {None}
    assert drawn == set(showcase.FAILURES[failure].faults.values())
    assert trip["state"] == ending
