"""What a booked trip says of itself stays true and easy to find as it is added to and disrupted."""

import pytest

from bookings.models import Case, Notice
from tests.bookings.disruptions import DAY, disrupt, flights_of, remedy, standing, take
from tests.web.pages import Visitor, url_of


@pytest.fixture
def world(small_world):
    yield small_world
    assert not small_world.worker_raised


def page_of(trip):
    return Visitor(trip.world.people["traveler"]).open(url_of(trip))


def test_a_night_after_the_flight_home_says_so_and_how_to_move_the_flight(world):
    trip = world.booked().say("I need to stay one more night")
    assert page_of(trip).one("a", href="#options").text == "Go to the options"
    trip.select(trip["options"][0])
    assert page_of(trip).one("a", href="#stage").text == "Go to the quote"
    clash, words = "still leaves SFO on Fri 12 Feb", "move my flight home to 13 Feb"
    assert clash in trip["quote"]["terms"][0]
    assert words in trip.last_words
    assert clash in trip.confirm().last_words.splitlines()[0]
    take(trip.say(words))
    assert flights_of(trip.part("flight"))[1][0]["departs_at"].startswith("2027-02-13")
    assert "still leaves" not in trip.last_words


def test_a_night_before_the_flight_lands_says_so(world):
    trip = world.booked()
    earlier = {"check_in": "2027-02-08", "check_out": "2027-02-12"}
    trip.do("change", {"reservation": trip.part("hotel")["id"], **earlier})
    trip.select(trip["options"][0])
    assert "does not land until Tue 9 Feb" in trip["quote"]["terms"][0]


def test_a_cancellation_on_a_trip_with_additions_comes_first_and_moves_no_room(world):
    trip = take(world.booked().say("I need a later flight home"))
    take(trip.say("One more night"))
    ticket = standing(trip, "flight")[0]
    home = flights_of(ticket)[1][0]
    flight = f"{home['carrier']}{home['number']}, SFO to ORD"
    take(trip.say("Add a flight from ORD to DEN on 15 February"))
    assert "no longer fit" not in trip.last_words
    disrupt(trip, ticket, slice=1, cancelled=True)

    news = Notice.objects.get(subject__contains=": flight cancelled –").text
    assert "no longer fit" not in news
    assert f"about this trip.\n\n{flight} on Fri 12 Feb, is cancelled." in news
    case = Case.objects.get()
    assert str(case) == f"Case {case.pk}: Flight cancelled"
    assert case.summary.startswith(f"Flight cancelled: {flight} on Fri 12 Feb")
    page = page_of(trip)
    assert "Price those nights" not in page.text
    assert page.one(class_="understood").text.count("Cancelled: Fri 12 Feb") == 1
    card = Visitor(world.people["traveler"]).open("/").one(class_="trip-name")
    assert "Tue 9 Feb – Mon 15 Feb 2027" in card.text


def test_a_question_or_a_change_during_a_cancellation_leads_to_the_ways_on(world):
    trip = world.booked()
    assert "Your flight is ticketed" in trip.say("is my flight still on?").last_words
    disrupt(trip, slice=1, cancelled=True)
    for question in ("is my flight still on?", "am I still flying?", "what happened to my flight?"):
        assert "no seat from SFO to ORD on Fri 12 Feb" in trip.say(question).last_words
    assert "one of the ways on" in trip.say("just put me on the 3:33").last_words
    assert page_of(trip).one("a", href="#options").text == "Go to the ways on"


def test_a_flight_moved_by_a_day_has_its_old_times_told_and_ways_on(world):
    trip = world.booked()
    assert disrupt(trip, minutes=20) == []
    assert disrupt(trip, minutes=DAY) == ["flight_moved"]
    news = Notice.objects.get(subject__contains="flight moved").text
    assert "ORD to SFO leaves on Wed 10 Feb" in news
    assert "As booked, ORD to SFO was to leave on Tue 9 Feb" in news
    home_page = Visitor(world.people["traveler"]).open("/")
    assert "has moved ORD to SFO from Tue 9 Feb" in home_page.one(class_="trip-name").text
    assert remedy(trip, "change")
    assert take(trip, remedy(trip, "accept"))["problems"] == []
    assert trip["open_cases"] == 0
