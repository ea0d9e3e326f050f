from datetime import UTC, date, datetime

import pytest

from policy.engine import Outcome
from policy.engine.rules import StayRule
from tests.conversation.talk import add_rules, arrival, options, quoted, reply
from tests.world import open_world
from travelagent.sandbox.hotels import properties

LONDON = "JFK to LHR, 9 to 12 February, with a hotel"
SYDNEY = "SFO to Sydney, 9 to 14 February, with a hotel"


def check_ins(trip):
    return {option["details"]["check_in"] for option in options(trip, "hotel")}


def landing(trip, when):
    return next(option for option in options(trip, "flight") if arrival(option).startswith(when))


def terms(trip):
    return " ".join(trip["quote"]["terms"])


@pytest.fixture
def sydney(world):
    """Its flights land on the 10th at 20:10, and on the 11th at 01:10 and 06:05."""
    return world.ask(SYDNEY)


def test_today_is_the_travelers_not_the_servers(db):
    with open_world(compact=True, start=datetime(2027, 1, 13, 3, tzinfo=UTC)) as world:
        colleague = world.people["colleague"]
        colleague.time_zone = "Asia/Tokyo"
        colleague.save()
        in_chicago, in_tokyo = (
            world.ask("Boston tomorrow", role=role)["request"]["depart_date"]
            for role in ("traveler", "colleague")
        )
    assert (in_chicago, in_tokyo) == ("2027-01-13", "2027-01-14")


def test_after_an_overnight_flight_the_stay_starts_on_the_day_of_landing(small_world):
    trip = small_world.ask(LONDON)
    assert check_ins(trip) == {trip["request"]["check_in"]} == {"2027-02-10"}
    assert "the hotel prices are for Wednesday 10 February to Friday 12" in trip.last_words
    digest = trip.choose()["quote"]["digest"]
    assert trip.say("hmm, not sure")["quote"]["digest"] == digest
    assert small_world.calls("flight.search") == ["flight.search"]


def test_an_early_landing_gets_the_night_before_as_an_option(small_world):
    trip = small_world.ask(LONDON)
    trip.select(min(options(trip, "flight"), key=arrival), trip.option("hotel"))
    room = quoted(trip, "hotel")
    assert trip.buttons == ["Add the night before"]
    longer = quoted(trip.say("Add the night before"), "hotel")
    assert (longer.name, longer.check_in) == (room.name, date(2027, 2, 9))
    assert "paid for from the night of Tuesday 9 February" in terms(trip)


def test_a_dawn_departure_from_home_is_not_offered_the_night_before(small_world):
    assert small_world.ask().buttons == []


def test_landing_before_take_off_across_the_date_line_keeps_the_same_night(small_world):
    trip = small_world.ask("HND to EWR, 9 to 12 February, with a hotel")
    trip.select(landing(trip, "2027-02-09"), trip.option("hotel"))
    assert quoted(trip, "hotel").check_in == date(2027, 2, 9)
    assert len(small_world.calls("hotel.search")) == 1


def test_landing_just_after_midnight_gets_the_night_before_and_is_told_so(sydney):
    sydney.select(landing(sydney, "2027-02-11T01"), sydney.option("hotel"))
    assert quoted(sydney, "hotel").check_in == date(2027, 2, 10)
    told = "at 01:10, so the room is paid for from the night of Wednesday 10 February"
    assert told in sydney.last_words
    assert told in terms(sydney)


def test_a_flight_that_needs_other_nights_gets_the_same_room_for_those(world, sydney):
    add_rules(StayRule(action=Outcome.HIDDEN))
    hotel = options(sydney, "hotel")[-1]
    world.wait(minutes=20)
    chosen = [landing(sydney, "2027-02-11T06")["id"], hotel["id"]]
    answer = sydney.post("selection", {"options": chosen}).json()
    assert (answer["state"], answer["busy"]) == ("searching", True)
    world.run()
    room = quoted(sydney, "hotel")
    assert (room.name, room.refundable) == (hotel["name"], hotel["refundable"])
    assert (room.check_in, sydney["state"]) == (date(2027, 2, 11), "quoted")
    assert "Your flight lands on Thursday 11 February at 06:05, so I searched" in reply(sydney)
    assert world.calls("flight.search") == ["flight.search"]


def test_a_room_that_is_gone_on_the_other_nights_is_not_replaced_unasked(sydney, monkeypatch):
    hotel = sydney.option("hotel")
    real = properties.properties_in
    monkeypatch.setattr(
        "travelagent.sandbox.hotels.desk.properties_in",
        lambda *where: tuple(other for other in real(*where) if other.name != hotel["name"]),
    )
    sydney.select(landing(sydney, "2027-02-11T06"), hotel)
    assert (sydney["state"], sydney["quote"]) == ("offered", None)
    assert f"{hotel['name']} is not on offer for those nights" in sydney.last_words
    assert check_ins(sydney) == {"2027-02-11"}


def test_a_failed_search_for_other_nights_leaves_the_options_as_they_were(world, sydney):
    before = sydney["options"]
    world.arm("hotel.search", "refuse")
    sydney.select(landing(sydney, "2027-02-11T06"), sydney.option("hotel"))
    assert (sydney["state"], sydney["options"]) == ("offered", before)
    assert "there is no quote" in sydney.last_words


def test_nights_that_the_traveler_stated_are_kept_and_the_terms_say_they_do_not_fit(small_world):
    trip = small_world.ask("JFK to LHR, 9 to 12 February, hotel check in 11 Feb, check out 12 Feb")
    assert quoted(trip.choose(), "hotel").check_in == date(2027, 2, 11)
    assert "you have no room until Thursday 11 February" in terms(trip)
