"""Every page, reply and document gives the same account of a trip: how it stands now."""

import json
from decimal import Decimal

import pytest

from bookings.models import Case, Message, Notice
from bookings.privacy.own_data import export_own_data
from policy.engine import Outcome
from policy.engine.rules import EveryBookingRule
from policy.models import Rule
from policy.publishing import publish
from tests.bookings.money import amount, on_the_card
from tests.plans.trips import booked_plan
from tests.web.pages import BOTH, Visitor, disrupt, url_of
from travelagent.accounts.models import User

FLYING_HOME = ("When do I fly home?", "What time is my return flight?", "When is my flight?")
THE_TOTAL = ("What is the total?", "How much did the whole trip cost?", "What have I paid so far?")


@pytest.fixture
def world(small_world):
    return small_world


def page_of(world, trip, role="traveler", path=""):
    return Visitor(world.people[role]).open(url_of(trip) + path)


def row_of(world, role="traveler"):
    page = Visitor(world.people[role]).open("/")
    return f"{page.one(class_='trip-name').text} {page.one(class_='trip-standing').text}"


def heading_of(page):
    return page.one(id="summary").text


def mail_to(world, role):
    return Notice.objects.filter(recipient=world.people[role].email).first()


def dollars(total):
    return f"${total:,.2f}"


@pytest.mark.long
def test_after_a_change_answers_give_the_new_flight_and_what_the_card_holds(world):
    trip = world.booked()
    quoted = amount(trip["quote"]["total"])
    trip.quote_change("flight", return_date="2027-02-13")
    while_quoted = trip.say("When do I fly home?").last_words.split("not yet booked")
    assert ["Sat 13 Feb" in text for text in while_quoted] == [False, True]
    trip.confirm()
    for question in FLYING_HOME:
        answer = trip.say(question).last_words
        assert ("Leaves SFO Sat 13 Feb" in answer, "12 Feb" in answer) == (True, False)
    assert on_the_card(world) != quoted
    for question in THE_TOTAL:
        assert f"The total is {dollars(on_the_card(world))}." in trip.say(question).last_words
    summary = trip["summary"]
    assert [amount(summary[sums][0]) for sums in ("cost", "on_card")] == [on_the_card(world)] * 2


@pytest.mark.long
def test_answers_follow_an_airline_that_moves_a_flight_and_then_cancels_it(world):
    trip = world.booked()
    disrupt(world, trip, minutes=24 * 60)
    assert "Leaves ORD Wed 10 Feb" in trip.say("When does my flight leave?").last_words
    disrupt(world, trip, cancelled=True)
    answer = trip.say("When does my flight leave?").last_words
    assert "The airline has cancelled a flight" in answer
    assert "You have no seat from ORD to SFO on Wed 10 Feb" in answer
    assert "Leaves ORD" not in answer
    assert trip.part("flight")["detailed_status"] == "unconfirmed_grounded"
    assert page_of(world, trip).one(class_="state").text == "Needs attention"
    assert "Needs attention" in row_of(world)
    elsewhere = world.ask("When do I fly home?").last_words
    assert "The airline has cancelled a flight" in elsewhere


def test_a_trip_whose_flight_was_cancelled_is_a_hotel_stay_everywhere(world):
    trip = world.booked()
    trip.cancel(trip.part("flight"))
    answer = trip.say("When do I fly home?").last_words
    assert ("Cancelled. The ticket for" in answer, "Leaves" in answer) == (True, False)
    assert f"The total is {dollars(on_the_card(world))}." in trip.say("How much is it?").last_words
    assert mail_to(world, "traveler").subject.startswith("Hotel in San Francisco:")
    assert "Hotel in San Francisco, for" in page_of(world, trip, path="receipt/").text
    assert "Hotel in San Francisco, Tue 9 Feb" in world.ask("Show me my trips").last_words


@pytest.mark.parametrize(
    ("kind", "title", "absent"),
    [("hotel", "Hotel in San Francisco", "Return"), ("flight", "Chicago to San Francisco", "otel")],
)
def test_a_trip_is_headed_by_what_was_booked_and_not_what_was_asked(world, kind, title, absent):
    trip = world.offered()
    wanted = {"refundable": True} if kind == "hotel" else {"holdable": True}
    assert trip.select(trip.option(kind, **wanted)).confirm()["state"] == "confirmed"
    page = page_of(world, trip)
    assert (page.one("h1").text, trip["summary"]["title"]) == (title, title)
    assert absent not in heading_of(page)
    assert (row_of(world).startswith(title), absent in row_of(world)) == (True, False)


@pytest.mark.long
def test_a_plan_that_has_lost_a_flight_is_headed_and_priced_by_what_is_left(world):
    trip = booked_plan(world)
    trip.cancel(trip.part("flight"))
    heading = heading_of(page_of(world, trip))
    assert ("ORD to BOS" in heading, "Return" in heading) == (True, False)
    assert f"The total is {dollars(on_the_card(world))}." in trip.say(THE_TOTAL[0]).last_words
    assert "Cancelled." in trip.say(FLYING_HOME[0]).last_words


@pytest.mark.long
def test_a_ticket_keeps_the_name_it_was_issued_in_and_a_rename_is_pointed_out(world):
    trip = world.booked(room=None)
    issued = trip.part("flight")["ticketed_name"]
    assert issued == str(world.people["traveler"].ticket_name)
    assert "another name" not in page_of(world, trip).text
    User.objects.filter(pk=world.people["traveler"].pk).update(last_name="Renamed")
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert trip.part("flight")["ticketed_name"] == issued
    for text in (trip.last_words, mail_to(world, "traveler").text, page_of(world, trip).text):
        assert f"It is in the name {issued}, which is no longer the name in the profile" in text
    assert f"In the name {issued}" in page_of(world, trip, path="receipt/").text


@pytest.mark.long
def test_someone_who_cancelled_their_share_is_not_shown_the_others_cost_as_theirs(world):
    trip = world.booked(**BOTH)
    share = on_the_card(world) / 2
    trip.cancel(role="colleague")
    assert on_the_card(world) == share
    assert (
        "Your share is cancelled" in row_of(world, "colleague"),
        "$" in row_of(world, "colleague"),
    ) == (True, False)
    assert page_of(world, trip, "colleague").one(class_="state").text == "Your share is cancelled"
    assert f"Your share{dollars(share)} Confirmed" in row_of(world)
    assert f"{dollars(share)} Confirmed" in row_of(world, "arranger")
    answer = trip.say("What is the total?").last_words
    assert f"Demo Traveler’s share is {dollars(share)}.\nDemo Colleague’s share is $0.00." in answer
    assert [amount(share["cost"][0]) for share in trip["summary"]["shares"]] == [share, Decimal(0)]


@pytest.fixture
def stuck_ticket(world, client):
    client.force_login(world.people["travel_manager"])
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    return trip.confirm()


def work_on_case(world, client, action, **which):
    page = f"/admin/bookings/case/{Case.objects.get(**which).pk}/change/"
    client.post(page, {"action": action, "text": "They will fly."})
    world.run()
    return client.get(page).text


def test_a_ticket_that_the_desk_accepted_has_its_times_and_calendar(world, stuck_ticket, client):
    work_on_case(world, client, "accept")
    page = page_of(world, stuck_ticket)
    assert stuck_ticket["state"] == "settled"
    assert len(page.all(class_="journey")) == 2
    assert "Add to calendar" in page.text


@pytest.mark.long
def test_a_cancelled_flight_needs_attention_even_after_the_desk_accepts_it(world, client):
    trip = world.booked()
    disrupt(world, trip, cancelled=True, slice=1)
    client.force_login(world.people["travel_manager"])
    work_on_case(world, client, "accept")
    assert not Case.objects.filter(closed_at=None).exists()
    page = page_of(world, trip)
    assert (page.one(class_="state").text, "You have no seat" in page.text) == (
        "Needs attention",
        True,
    )
    assert trip.say("Is my trip confirmed?").last_words.startswith("Status: needs attention.")


def test_a_cancelled_share_is_told_to_each_of_the_party_as_it_is_for_them(world):
    trip = world.booked(**BOTH)
    trip.cancel(role="colleague")
    for role, badge, heading in (
        ("colleague", "Your share is cancelled", "Itinerary"),
        ("traveler", "Confirmed", "Your itinerary"),
    ):
        assert page_of(world, trip, role, "receipt/").one(class_="state").text == badge
        assert page_of(world, trip, role).one(id="stage-title").text == heading
    for text in (page_of(world, trip).text, mail_to(world, "traveler").text):
        assert ("what was cancelled" in text, "you cancelled" in text) == (True, False)


@pytest.mark.parametrize(
    ("booked", "question", "answer"),
    [
        ("hotel", "When is my flight?", "No flight is booked."),
        ("flight", "Where is my hotel?", "No hotel is booked."),
    ],
)
def test_a_question_about_what_was_never_booked_is_told_so(world, booked, question, answer):
    trip = world.offered()
    wanted = {"refundable": True} if booked == "hotel" else {"holdable": True}
    trip.select(trip.option(booked, **wanted)).confirm()
    assert answer in trip.say(question).last_words
    assert answer in world.ask(question).last_words
    assert "is booked." not in trip.say(f"Can I cancel the {booked}?").last_words


def test_the_name_on_a_ticket_is_answered_as_it_was_issued(world):
    trip = world.booked()
    issued = f"It is in the name {trip.part('flight')['ticketed_name']}"
    assert trip.say("What name is on my ticket?").last_words.count(f"{issued}.") == 1
    assert issued not in trip.say("What is the name of my hotel?").last_words
    User.objects.filter(pk=world.people["traveler"].pk).update(last_name="Renamed")
    assert f"{issued}, which is no longer" in trip.say("What name is on my ticket?").last_words


def test_the_name_on_a_companions_ticket_is_withheld(world):
    trip = world.booked(**BOTH)
    trip.say("What name is on my ticket?")
    log = page_of(world, trip, "colleague").one(id="log").text
    names = [trip.part("flight", role)["ticketed_name"] for role in ("colleague", "traveler")]
    assert [f"in the name {name}" in log for name in names] == [True, False]


@pytest.mark.long
def test_the_approver_of_a_change_is_told_who_asks_and_what_changes(world):
    trip = world.booked(role="arranger", travelers=["traveler"])
    Rule.holding(EveryBookingRule(action=Outcome.NEEDS_APPROVAL)).save()
    publish(by=None, note="Approve everything")
    trip.role = "traveler"
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    lines = mail_to(world, "approver").text.splitlines()
    asking, before, after = [line for line in lines if "asks" in line or "SFO to ORD" in line][:3]
    assert asking.startswith("Demo Traveler asks you to approve a change")
    assert (before.startswith("Booked now:"), "SFO to ORD on Fri 12 Feb" in before) == (True, True)
    assert (after.startswith("After the"), "SFO to ORD on Sat 13 Feb" in after) == (True, True)


def everything_read_by(world, trip, role):
    api = world.client(role).get(f"/api/v1/bookings/{trip.id}/").json()["messages"]
    download = json.dumps(export_own_data(world.people[role]), default=str)
    return [str(api), page_of(world, trip, role).one(id="log").text, download]


@pytest.mark.long
def test_a_companions_lines_are_withheld_however_they_are_worded(world):
    """The name is one that begins like the reader's, and changes after the reply is stored."""
    User.objects.filter(pk=world.people["traveler"].pk).update(last_name="Colleague")
    trip = world.book(**BOTH)
    own, theirs = (trip.part("flight", role)["reference"] for role in ("colleague", "traveler"))
    User.objects.filter(pk=world.people["traveler"].pk).update(last_name="Renamed")
    for text in (*everything_read_by(world, trip, "colleague"), mail_to(world, "colleague").text):
        assert (own in text, theirs in text) == (True, False)
    for text in everything_read_by(world, trip, "colleague")[:2]:
        assert text.count("Your flight is ticketed") == 1


@pytest.mark.long
def test_replies_that_an_earlier_release_stored_untagged_stay_private(world):
    other_trip = world.booked(month="March").part("flight")["reference"]
    trip = world.book(**BOTH)
    assert other_trip in trip.say("What is the status of my San Francisco trip?").last_words
    Message.objects.update(parts=None)
    theirs = trip.part("flight", "traveler")["reference"]
    for text in everything_read_by(world, trip, "colleague"):
        assert (other_trip in text, theirs in text) == (False, False)
