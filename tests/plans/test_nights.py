"""Every night of a plan is in a bed or in the air, or the plan says so."""

from datetime import date, datetime, timedelta, timezone
from unittest import mock

import pytest

from bookings.shopping import searches
from tests.plans.trips import TWO_CITIES, choose
from tests.web.pages import Visitor, url_of
from travelagent.domain.layovers import airport_nights
from travelagent.domain.offers import Segment, Slice
from travelagent.suppliers.outcomes import Done

EASTERN = timezone(timedelta(hours=-4))
NO_BED = "no bed for the night of Mon 3 May: you wait at JFK"


def through_jfk(lands, leaves):
    def flight(origin, destination, departs_at):
        return Segment(
            origin=origin,
            destination=destination,
            departs_at=departs_at,
            arrives_at=departs_at + timedelta(hours=1),
            carrier="DL",
            carrier_name="Delta Air Lines",
            number=str(departs_at.hour + 1),
            cabin="economy",
        )

    start = datetime(2027, 5, 3, tzinfo=EASTERN)
    first = flight("ORD", "JFK", start + timedelta(hours=lands - 1))
    return Slice(
        segments=(first, flight("JFK", "BOS", start + timedelta(hours=leaves))), fare_family="Main"
    )


@pytest.mark.parametrize(
    ("lands", "leaves", "nights"),
    [(22, 31, [3]), (26.5, 33, [3]), (20, 55, [3, 4]), (18, 25, []), (24.5, 26, []), (29, 40, [])],
)
def test_a_wait_takes_a_night_when_it_is_long_and_in_the_small_hours(lands, leaves, nights):
    found = airport_nights(through_jfk(lands, leaves))
    assert [wait.night for wait in found] == [date(2027, 5, day) for day in nights]


def cheap_night_at_jfk(*, only=False):
    """The way to Boston gains a fare that is the cheapest by far, and waits from 22:00 to 07:00."""
    call = searches.call

    def search(row):
        found = call(row)
        if row.kind != "flight" or row.query.first_day != date(2027, 5, 3):
            return found
        usual = found.value[0]
        sleepless = usual.replace(slices=(through_jfk(22, 31),), price=usual.price / 4)
        return Done([sleepless] if only else [sleepless, *found.value[1:]])

    return mock.patch.object(searches, "call", search)


def test_the_cheapest_plan_leaves_out_a_night_at_an_airport_until_it_is_allowed(world):
    with cheap_night_at_jfk():
        trip = world.ask(TWO_CITIES)

    assert not any(plan.airport_nights for plan in trip.row.plans.all())
    assert "I left out cheaper flights on which you would spend a night" in trip.last_words
    assert NO_BED in trip.say("Allow a night at an airport").last_words


@pytest.mark.long
def test_where_there_is_no_other_way_the_reply_the_page_and_the_quote_say_so(world):
    with cheap_night_at_jfk(only=True):
        trip = world.ask(TWO_CITIES)

    assert NO_BED in trip.last_words
    page = Visitor(world.people["traveler"]).open(url_of(trip))
    assert "No bed: you wait at JFK from 22:00 to 07:00." in page.one(id="options").text
    warning = "You have no bed for the night of Monday 3 May: you wait at JFK from 22:00 to 07:00."
    assert warning in choose(trip).row.quote.terms


def hotels_in(trip):
    return {
        part.slot for plan in trip.row.plans.all() for part in plan.parts if "hotel" in part.slot
    }


@pytest.mark.long
def test_one_citys_hotel_is_skipped_from_the_page_and_the_rest_is_booked(world):
    trip, traveler = world.ask(TWO_CITIES), Visitor(world.people["traveler"])
    searched = world.calls("flight.search", "hotel.search")
    traveler.open(url_of(trip))

    traveler.press("A hotel in Boston")
    world.run()

    assert hotels_in(trip) == {"hotel 2"}
    assert world.calls("flight.search", "hotel.search") == searched
    assert "There is no hotel in Boston, as you asked." in trip.last_words
    page = traveler.open(url_of(trip))
    assert "Boston · No hotel in this plan" in page.text
    assert "Only in New York" in page.one(id="summary").text
    terms = choose(trip).row.quote.terms
    assert "No hotel in Boston is included, as you asked." in terms
    assert not [term for term in terms if "no room until" in term or "The stay ends" in term]
    assert trip.confirm()["state"] == "confirmed"
    assert world.statuses("hotels") == ["booked"]


def test_a_trip_of_hotels_alone_skips_one_takes_it_back_and_keeps_at_least_one(world):
    trip = world.ask("Hotels only: Boston on 3 May, then New York on the 5th, until the 8th")
    traveler = Visitor(world.people["traveler"])

    def toggle(city):
        traveler.open(url_of(trip))
        page = traveler.press(f"A hotel in {city}")
        world.run()
        return page

    toggle("Boston")
    assert hotels_in(trip) == {"hotel 2"}
    assert "nothing to book" in toggle("New York").text
    toggle("Boston")
    assert hotels_in(trip) == {"hotel 1", "hotel 2"}
