"""Each place lands at the right end of the trip, or is asked about."""

import pytest

from tests.assistant.conversation import buttons, codes, say, trip


@pytest.mark.parametrize(
    ("correction", "route"),
    [
        ("change Denver to Detroit", "Detroit (DTW) > Boston (BOS)"),
        ("Austin instead of Denver", "Austin (AUS) > Boston (BOS)"),
        ("not Boston, Austin", "Denver (DEN) > Austin (AUS)"),
        ("Austin is closer, leave from there", "Austin (AUS) > Boston (BOS)"),
        ("change it back to Austin", "Denver (DEN) > Austin (AUS)"),
        ("sorry, the other way round", "Boston (BOS) > Denver (DEN)"),
    ],
)
def test_a_correction_changes_the_end_that_it_means(correction, route):
    assert trip(say("Denver to Boston", correction)) == route


def test_a_city_is_known_by_its_own_name():
    assert trip(say("München to Lisboa")) == "Munich (MUC) > Lisbon (LIS)"


def test_washington_state_is_not_the_capital():
    assert buttons(say("Denver to Washington state"))[0] == "Seattle"


def test_a_city_abroad_is_asked_about_when_the_trips_own_country_has_one_too():
    assert buttons(say("Denver to Manchester")) == ["Manchester, NH", "Manchester, United Kingdom"]
    assert trip(say("Madrid to Manchester")) == "Madrid (MAD) > Manchester (MAN)"
    assert say("Denver to Paris").dialogue.request.destination.country == "FR"


def test_an_unknown_places_name_is_kept_as_written():
    assert say("from Xyzzyville to Boston").written["origin"] == "Xyzzyville"


def test_small_towns_are_offered_after_the_city_that_their_name_misspells():
    assert buttons(say("Denver to Pittsburg"))[0] == "Pittsburgh"


@pytest.mark.parametrize(
    "text",
    [
        "DEN/BOS 9FEB BOS/DEN 12FEB",
        "Outbound: Denver to Boston 9 Feb\nReturn: Boston to Denver 12 Feb",
        "9 Feb: Denver to Boston\n12 Feb: Boston to Denver",
        "from Denver to Boston on 9 Feb and from Boston to Denver on 12 Feb",
        "Boston to Denver, sorry, Denver to Boston, 9-12 Feb",
        "Denver to Boston 9-12 Feb to meet the team from London",
        "Denver to Boston 9-12 Feb, then a train to Providence",
        "Two people from Denver going to Boston 9-12 Feb",
        "I'll call it a work trip: Denver to Boston 9-12 Feb",
        "Let me ask about Denver to Boston 9-12 Feb",
        "I want to book this today, Denver to Boston 9-12 Feb",
        "to Boston, 9-12 Feb, Denver departure",
    ],
)
def test_other_places_in_a_message_do_not_displace_the_route(text):
    result = say(text, home_airport="ORD")
    assert trip(result) == "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"
    assert result.problems == ()


@pytest.mark.parametrize(
    "text",
    [
        "Get me home to Boston from Denver on 9 Feb",
        "I need to fly back to Boston on 9 Feb, I'm in Denver",
        "fly home from Denver to Boston on 9 Feb",
    ],
)
def test_going_home_is_a_journey_of_its_own(text):
    assert trip(say(text)) == "Denver (DEN) > Boston (BOS), 2027-02-09"


@pytest.mark.parametrize(
    "messages",
    [
        ["Denver to Boston on 9 Feb, returning from Austin on 12 Feb"],
        ["Denver to Boston on 9 Feb, Austin to Denver on 12 Feb"],
        ["Denver to Boston 9-12 Feb", "fly back from Austin"],
        ["Denver to Boston on 9 Feb. I ride down to Austin, and fly home from there on the 12th"],
    ],
)
def test_a_way_home_from_another_city_is_an_open_jaw(messages):
    result = say(*messages)
    assert trip(result) == "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"
    assert (result.dialogue.request.return_from.city, result.asks) == ("Austin", ())


def test_a_way_home_from_another_airport_is_one_too():
    assert say("JFK to LHR 9 Feb, LGW to JFK 12 Feb").dialogue.request.return_from.code == "LGW"


def test_a_way_home_to_another_city_is_refused_and_not_ignored():
    assert codes(say("Denver to Boston on 9 Feb, back to Austin on 12 Feb")) == [
        "several_destinations"
    ]


def test_someone_who_is_stuck_leaves_from_there():
    result = say("I'm stuck at SFO, need to get home to Chicago tonight", home_airport="ORD")
    assert trip(result) == "San Francisco (SFO) > Chicago (ORD), 2026-12-25"


@pytest.mark.parametrize("text", ["I have a meeting in Miami", "Miami", "I need to go to Miami"])
def test_a_new_destination_with_no_correcting_word_is_asked_about(text):
    start = "Denver to Boston 9-12 Feb"
    assert buttons(say(start, text)) == ["Go to Miami", "Keep Boston"]
    assert trip(say(start, text, "Keep Boston")) == trip(say(start))
    assert trip(say(start, text, "Go to Miami")).startswith("Denver (DEN) > Miami (MIA)")


@pytest.mark.parametrize(
    "words",
    [
        "for the QBR with our SVP",
        "to see the CFO",
        "to present to the CEO",
        "for SKO at AWS",
        "ASAP",
    ],
)
def test_three_capitals_are_no_airport_where_no_place_is_wanted(words):
    result = say(f"Denver to Boston 9-12 Feb {words}")
    assert (trip(result), result.asks) == (trip(say("Denver to Boston 9-12 Feb")), ())


def test_an_airport_across_a_border_is_never_chosen_without_asking():
    result = say("London City to Győr on 9 Feb")
    assert result.asks == ("destination_airport",)
    assert "in Austria" in buttons(result)[0]


def test_where_someone_is_is_where_the_hotel_is_if_nobody_flies():
    result = say("I'm in Boston 9-12 Feb, need a hotel")
    assert (result.dialogue.request.kind, trip(result), result.asks) == (
        "hotel",
        "? > Boston (BOS)",
        (),
    )


def test_a_city_before_an_unknown_destination_is_still_the_origin():
    assert trip(say("Denver to HQ", home_airport="ORD")) == "Denver (DEN) > ?"


def test_a_state_answers_though_its_town_was_not_among_the_buttons():
    result = say("Denver to Springfield", "the one in Illinois")
    assert result.dialogue.request.destination.airports == ("SPI",)


def test_a_field_for_private_jets_is_no_towns_airport():
    assert say("Denver to Manchester NH").dialogue.request.destination.airports == ("MHT",)
