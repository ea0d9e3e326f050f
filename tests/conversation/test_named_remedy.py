"""A stranded traveler can name a way on by its flight."""

from tests.bookings.disruptions import disrupt, flights_of


def test_a_way_on_is_quoted_when_its_new_flight_is_named(small_world):
    trip = small_world.booked()
    disrupt(trip, slice=1, cancelled=True)
    first, second = (flights_of(option)[1][0] for option in trip["options"][:2])
    leaves = second["departs_at"][11:16]

    trip.say(f"anything but not the {leaves}")
    assert not trip.row.quotes_change
    assert "None of the ways on has that flight" in trip.say("I'll take the 3:33").last_words

    for words, flight in (
        (f"just put me on the {leaves}", second),
        (f"put me on {first['carrier']} {first['number']}", first),
    ):
        assert "Read the terms" in trip.say(words).last_words
        assert flight["carrier"] + flight["number"] in trip.last_words.split("means paying")[0]
    assert small_world.calls("flight.ticket", "flight.change") == ["flight.ticket"]
    assert trip.confirm()["problems"] == []
