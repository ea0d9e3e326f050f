"""“Who is where” finds the people in a country, and the travel desk can reach them."""

import pytest

from audit.models import Event
from bookings.models import Notice
from bookings.services import duty_of_care
from tests.bookings.disruptions import disrupt, take
from tests.reporting.reading import REPORT, signed_in, table, who_is_where
from tests.web.pages import Visitor, link
from tests.world import NEEDS_APPROVAL

WEEK = {"on": "2027-02-08", "until": "2027-02-14"}


@pytest.fixture
def trips(world):
    """The traveler is in London, and the colleague in San Francisco."""
    london = world.ask(NEEDS_APPROVAL)
    london.select(london.option("flight", policy="needs_approval"), reason="knee").confirm()
    return london.decide("approve"), world.book(role="colleague")


def emails(world, **shown):
    return [row[-1] for row in table(world, "whereabouts", **shown)]


@pytest.mark.long
def test_people_are_found_by_country_and_dates_with_problems_first(world, trips):
    traveler, colleague = world.people["traveler"], world.people["colleague"]
    assert emails(world, on="2027-02-08") == []
    assert emails(world, **WEEK) == [traveler.email, colleague.email]
    assert emails(world, **WEEK, country="GB") == [traveler.email]
    assert emails(world, on="2027-02-11", country="US") == [colleague.email]
    assert emails(world, **WEEK, country="FR") == []

    disrupt(trips[1], cancelled=True, slice=1)

    first, second = table(world, "whereabouts", **WEEK)
    assert (first[4], first[-2], second[4]) == ("Flight cancelled", f"'{colleague.phone}", "")
    officer = signed_in(world, "compliance")
    assert colleague.phone not in officer.get("/admin/", WEEK).text
    assert colleague.phone not in officer.get(REPORT, {"panel": "whereabouts", **WEEK}).text


@pytest.mark.parametrize(
    ("shown", "complaint"),
    [
        ({"on": "2027-02-08", "until": "2027-02-07"}, "from 1 to 31 days"),
        ({"on": "2027-02-08", "until": "2027-03-11"}, "from 1 to 31 days"),
        ({"country": "Narnia"}, "Country: Select a valid choice"),
    ],
)
def test_a_filter_that_cannot_be_used_is_named(world, shown, complaint):
    assert complaint in signed_in(world).get("/admin/", shown).text


@pytest.mark.long
def test_those_shown_are_emailed_once_and_within_the_limits(world, trips, monkeypatch):
    desk, sent = Visitor(world.people["travel_manager"]), Notice.objects.filter(subject="Strike")
    page = link(desk.open("/admin/", **WEEK, country="GB"), "E-mail these people")

    def send(text="Avoid the <b>Tube</b>.", **entered):
        desk.open(page)
        return desk.press("Send", subject="Strike", text=text, **entered).text

    assert "The list of people has changed" in send(shown="another list")
    assert "1 e-mail is on its way" in send()
    assert "got this e-mail in the last hour" in send()
    monkeypatch.setattr(duty_of_care, "MAX_MAILINGS_AN_HOUR", 1)
    assert "At most 1 such e-mails" in send("It is over.")
    monkeypatch.setattr(duty_of_care, "MAX_RECIPIENTS", 0)
    assert "Choose a country or other days" in send("It is over.")

    assert sent.get().recipient == "traveler@example.com"
    assert "Avoid the &lt;b&gt;Tube" in sent.get().html
    event = Event.objects.get(type="report.mailed").payload
    assert (event["actor"], event["people"]) == (world.people["travel_manager"].pk, 1)


@pytest.mark.parametrize("room", ["refundable", None])
def test_someone_whose_way_out_is_cancelled_is_listed_where_it_leaves_from(world, room):
    trip = world.booked(room=room)
    disrupt(trip, cancelled=True)
    for day in ("2027-02-09", "2027-02-11"):
        (row,) = table(world, "whereabouts", on=day)
        assert (row[1], row[2], row[4]) == ("Chicago, US", "No flight out", "Flight cancelled")
    take(trip)
    assert who_is_where(world, "2027-02-11")["Demo Traveler"][0] == "San Francisco, US"
