"""No bed, day or city of a trip through several cities is lost without a word."""

import pytest

from tests.assistant.conversation import codes, trip
from tests.assistant.test_stops import ask, tour

TOUR = "ORD to Boston on 3 May, then New York, home on the 8th"


@pytest.mark.parametrize(
    "words",
    [
        "no hotel needed in New York",
        "staying with friends in New York",
        "hotel only in Boston",
        "no hotels except in Boston",
        "skip the New York hotel",
        "in New York I don't need a hotel",
        "a hotel in Boston but not in New York",
    ],
)
def test_one_citys_hotel_can_be_declined(words):
    for result in (ask(f"{TOUR}, {words}"), ask(TOUR, words)):
        request = result.dialogue.request
        assert (request.kind, [stop.hotel for stop in request.stops]) == ("both", [True, False])
        assert (tour(result), result.asks) == ("Boston 3 > New York, home 8", ())


@pytest.mark.parametrize("words", ["no hotels", "no hotel in Boston or New York"])
def test_declining_every_hotel_leaves_the_flights(words):
    for result in (ask(f"{TOUR}, {words}"), ask(TOUR, "no hotel in Boston", words)):
        assert (result.dialogue.request.kind, result.asks) == ("flight", ())
        assert tour(result) == "Boston 3 > New York, home 8"


@pytest.mark.parametrize(
    ("rest", "code", "home"),
    [
        ("then Boston again on the 7th, home on the 8th", "repeated_stop", "05-08"),
        ("then Boston for a meeting on the 7th, home on the 8th", "repeated_stop", "05-08"),
        ("Boston on the 7th, home on the 8th", "repeated_stop", "05-08"),
        ("then Reno, then Miami, then Austin, home on the 14th", "too_many_stops", "05-14"),
        (
            "then Reno, then Miami, then Austin on 1 June, home on the 2nd",
            "too_many_stops",
            "06-02",
        ),
    ],
)
def test_a_refused_route_keeps_its_first_and_last_day(rest, code, home):
    text = f"ORD to Boston on 3 May, then New York on the 5th, {rest}"
    assert codes(ask(text)) == [code]
    expected = f"Chicago (ORD) > Boston (BOS), 2027-05-03, 2027-{home}"
    assert trip(ask(text, "just Boston then")) == expected


def test_the_day_home_takes_its_month_from_the_last_city():
    result = ask("Boston, then Denver on 2 June, home on the 8th", "28 May")
    assert trip(result).endswith("2027-05-28, 2027-06-08")


@pytest.mark.parametrize(
    ("text", "nights"),
    [
        ("Three days in Boston followed by two in New York starting 3 May, from Chicago", True),
        ("Three nights in Boston, then two more in New York, from 3 May", True),
        ("Chicago to New York on 3 May but first Boston, home on the 8th", False),
        ("Chicago to New York on 3 May, stopping in Boston first, home on the 8th", False),
        ("Chicago to New York on 3 May, with Boston before that, home on the 8th", False),
        ("Chicago to Boston on 3 May, and later New York, home on the 8th", False),
        ("Boston before New York, 3-8 May", False),
        ("New York after Boston, 3-8 May", False),
        ("New York, 3-8 May|but first Boston", False),
    ],
)
def test_every_city_is_read_in_its_order(text, nights):
    stops = "Boston 3 x3 > New York x2" if nights else "Boston 3 > New York"
    assert tour(ask(*text.split("|"))) == f"{stops}, home 8"


def test_a_city_that_ends_up_nowhere_is_shown_as_not_used():
    result = ask("ORD to Denver on 3 May, home on the 8th. Boston would be good")
    assert (result.dialogue.request.destination.city, result.unused) == (
        "Denver",
        ("Boston",),
    )
