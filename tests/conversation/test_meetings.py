"""A trip is fitted to its meeting, and says so plainly where it does not fit."""

import pytest

from tests.conversation.talk import departure, options, reply
from tests.web.pages import Visitor, url_of
from tests.world import open_world

TOO_EARLY = "Meeting in Denver March 23 at 9am, back the 24th"
IN_BOSTON = (
    "I have a client meeting in Boston on Tuesday 9 Feb at 9am, fly in the night before, "
    "back Wednesday after 4pm"
)


def page_of(trip):
    return Visitor(trip.world.people["traveler"]).open(url_of(trip))


def book(trip):
    picks = {option["kind"]: option for option in reversed(trip["options"])}
    assert trip.select(*picks.values(), reason="It fits.").confirm()["state"] == "confirmed"
    return trip


@pytest.mark.parametrize("answer", ["Leave the day before", "the night before please"])
def test_the_day_before_is_offered_when_no_flight_lands_in_time(small_world, answer):
    trip = small_world.offered(TOO_EARLY)
    assert "Leave the day before" in str(trip.buttons)

    request = trip.say(answer).row.request

    assert (request.depart_date.day, request.appointment.first_day.day) == (22, 23)
    assert request.outbound_times.arrive_before is None
    assert departure(options(trip, "flight")[0]).startswith("2027-03-22")
    assert "Leave the day before" not in str(trip.buttons)


def test_the_day_after_is_offered_when_no_flight_leaves_late_enough(small_world):
    trip = small_world.ask("Meeting in Denver March 23 from 3pm to 9:55pm, back that night")
    assert trip.say("Come home the day after")["request"]["return_date"] == "2027-03-24"


@pytest.mark.parametrize(
    ("start", "warning"),
    [("7am", "You would miss the start of your meeting"), ("1:30pm", "You may be late")],
)
def test_a_flight_that_lands_too_late_is_warned_of_and_never_praised(small_world, start, warning):
    trip = small_world.ask(f"Meeting in Boston March 23 at {start}, back the 24th")
    trip.say("Tuesday 23 March 2027")
    traveler = Visitor(small_world.people["traveler"])
    traveler.open(url_of(trip))
    traveler.press("Apply the margins", minutes_before="360")
    small_world.run()
    page = page_of(trip)
    assert "before your meeting" not in " ".join(page.texts(class_="reasons"))
    assert warning in page.one(class_="recommended").text

    trip.select(options(trip, "flight")[0], reason="It is the first.")

    assert warning in trip.last_words
    assert any(warning in term for term in trip["quote"]["terms"])
    assert page_of(trip).one(id="stage").text.count(warning) == 1


@pytest.mark.parametrize(("wish", "is_late"), [("", True), (", leaving after 6am", False)])
def test_on_the_day_before_a_later_flight_is_preferred_unless_a_time_is_asked_for(
    db, wish, is_late
):
    with open_world(size="real") as world:
        trip = world.ask(f"Meeting in Boston on 9 Feb at 9am, one way, fly on 8 Feb{wish}")
        assert (departure(options(trip, "flight")[0]) > "2027-02-08T14") is is_late


def test_booking_again_keeps_the_travelers_own_limits_and_drops_the_meetings(small_world):
    book(small_world.ask("Meeting in Boston on 9 Feb at 5pm, back on 10 Feb after 4pm"))

    request = small_world.ask("same as last week").row.request

    assert str(request.return_times.depart_after) == "16:00:00"
    assert (request.outbound_times.arrive_before, request.appointment) == (None, None)


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("my meeting moved to Wednesday 3pm", (9, 11)),
        ("my meeting moved to Thursday 3pm", (10, 12)),
        ("the meeting is now on 16 Feb at 10am", (15, 17)),
    ],
)
def test_a_meeting_that_moved_leads_to_a_change_by_as_many_days(small_world, message, days):
    trip = book(small_world.offered(f"{IN_BOSTON}, with a hotel"))
    before = trip.reservations

    said = reply(trip.say(message))

    sought = trip.row.sought
    assert (sought.depart_date.day, sought.return_date.day) == days
    assert "to change" in said
    assert "New flights do not move your room" in said
    assert not any(words in said for words in ("must be after", "budget", "not applied"))
    assert trip.reservations == before
    trip.select(options(trip, "flight")[0], reason="It moved.")
    assert "your meeting" not in trip.last_words


def test_a_trip_that_still_fits_its_meeting_is_left_as_it_is(small_world):
    trip = book(small_world.offered(IN_BOSTON)).say("my meeting moved to 3pm")
    assert "still fits" in reply(trip)
    assert (trip.row.request.appointment.starts_at.hour, trip.row.change) == (15, None)
