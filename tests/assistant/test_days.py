"""A day is read rightly or asked about. Today is Friday 25 December 2026."""

import pytest

from tests.assistant.conversation import buttons, say, stay, trip

ROUTE = "Denver (DEN) > Boston (BOS)"


def dates(*messages):
    return trip(say(*messages)).removeprefix(f"{ROUTE}, ").replace("2027-", "")


def offered(understanding):
    return [int(button.split()[1]) for button in buttons(understanding)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("the first Monday in March", "03-01"),
        ("the last Friday of next month", "01-29"),
        ("the last day of February", "02-28"),
        ("the Monday before Easter", "03-22"),
        ("the Tuesday after 9 Feb", "02-16"),
        ("the Tuesday after next", "01-05"),
        ("Monday in 10 days", "01-04"),
        ("7th Agust", "08-07"),
        ("Monday week", "01-04"),
        ("on 9 Feb +/- 2 days", "02-09"),
        ("on 9 Feb, PO 2027-02-11", "02-09"),
        ("on 9 Feb, and the trip should finish on 12 Feb", "02-09, 02-12"),
        ("for a meeting on 10 Feb, so fly in the night before", "02-09"),
        ("Marhc 3", "03-03"),
        ("on 9 and 12 Feb", "02-09, 02-12"),
        ("in March, on the 5th", "03-05"),
        ("on 9 Feb, a day trip", "02-09, 02-09"),
        ("for a meeting on 10 Feb", "02-10"),
        ("for a meeting on 10 Feb, flying out on the 9th", "02-09"),
        ("for a conference 10-12 Feb, fly in the day before, back the day after", "02-09, 02-13"),
    ],
)
def test_a_day_is_worked_out(words, expected):
    assert dates(f"Denver to Boston {words}") == expected


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("before 9 Feb", [6, 7, 8]),
        ("after 9 Feb", [10, 11, 12]),
        ("no later than 9 Feb", [7, 8, 9]),
        ("on or after 9 Feb", [9, 10, 11]),
        ("the week of 9 Feb", [8, 9, 10, 11, 12, 13, 14]),
        ("the weekend of 13 Feb", [12, 13, 14]),
        ("the week after next", [4, 5, 6, 7, 8, 9, 10]),
        ("the 4th of July weekend", [2, 3, 4]),
        ("leaving Feb 9-10, returning Feb 20-22", [9, 10]),
        ("Feb 10/11", [10, 11]),
        ("Feb 9, 10 or 11", [9, 10, 11]),
        ("sometime between 9 and 12 Feb", [9, 12]),
    ],
)
def test_words_that_allow_several_days_are_asked_about(words, days):
    result = say(f"Denver to Boston {words}")
    assert (trip(result), offered(result)) == (ROUTE, days)


@pytest.mark.parametrize("words", ["the second week of March", "on a Tuesday in March"])
def test_part_of_a_month_is_asked_about_and_the_month_is_remembered(words):
    assert say(f"Denver to Boston {words}").asks == ("depart_date",)
    assert dates(f"Denver to Boston {words}", "the 9th") == "03-09"


@pytest.mark.parametrize("day", [1, 28])
def test_either_end_of_february_answers_in_february(day):
    assert dates("Denver to Boston in February", str(day)) == f"02-{day:02}"


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("one more night", "02-09, 02-13"),
        ("a day shorter", "02-09, 02-11"),
        ("extend my stay by two nights", "02-09, 02-14"),
        ("push the return back a week", "02-09, 02-19"),
        ("move everything forward a day", "02-08, 02-11"),
        ("change the 12th to the 14th", "02-09, 02-14"),
        ("the 13th instead of the 12th", "02-09, 02-13"),
        ("leave a day earlier and come back a day later", "02-08, 02-13"),
        ("the 9th doesn't work, how about the 10th", "02-10, 02-12"),
        ("the 12th is too late, make it the 11th", "02-09, 02-11"),
        ("16-19 instead", "02-16, 02-19"),
        ("can I come back on the 13th?", "02-09, 02-13"),
    ],
)
def test_a_correction_moves_the_day_that_it_means(correction, expected):
    assert dates("Denver to Boston 9-12 Feb", correction) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("for the nights of 9 and 10 Feb", "2027-02-09, 2027-02-11"),
        ("for the night of 9 Feb", "2027-02-09, 2027-02-10"),
        ("Monday and Tuesday night", "2026-12-28, 2026-12-30"),
        ("tonight and tomorrow", "2026-12-25, 2026-12-27"),
    ],
)
def test_the_last_of_the_nights_ends_on_the_day_after(words, expected):
    assert stay(say(f"hotel in Boston {words}")) == expected


def test_fewer_nights_at_the_hotel_leave_the_flights_alone():
    result = say("Denver to Boston 9-12 Feb with a hotel", "just the first two nights")
    assert trip(result) == f"{ROUTE}, 2027-02-09, 2027-02-12"
    assert stay(result) == "2027-02-09, 2027-02-11"


@pytest.mark.parametrize(
    "words",
    [
        "the Tuesday after Memorial Day",
        "the Friday before the conference",
        "in two weeks on Tuesday",
        "within 2 weeks",
        "May first class",
    ],
)
def test_a_day_that_cannot_be_worked_out_is_asked_for(words):
    assert say(f"Denver to Boston {words}").asks == ("depart_date",)


@pytest.mark.parametrize(
    "length", ["3-4 nights", "a couple of days", "a week and a half", "a month", "the weekend"]
)
def test_a_vague_length_asks_for_the_return(length):
    result = say(f"Denver to Boston on 9 Feb for {length}")
    assert (trip(result), result.asks) == (f"{ROUTE}, 2027-02-09", ("return_date",))


@pytest.mark.parametrize(
    "text",
    [
        "My passport expires on 12 June. Denver to Boston on 9 Feb",
        "I'm on vacation until 7 Feb, so book Denver to Boston on 9 Feb",
        "I can't travel on 8 Feb, so 9 Feb from Denver to Boston",
        "I'm in Denver on 8 Feb and need to get to Boston on 9 Feb",
        "Subject: Review 10 Feb\n\nPlease book Denver to Boston on 9 Feb",
        "2 may be enough, Denver to Boston on 9 Feb",
    ],
)
def test_a_day_that_is_only_background_is_not_the_trips(text):
    result = say(text)
    assert (trip(result), result.asks) == (f"{ROUTE}, 2027-02-09", ())


def test_a_second_day_with_no_role_is_the_return_only_of_a_round_trip():
    text = "Denver to Boston on 9 Feb, my daughter has a recital on 12 Feb"
    assert buttons(say(text)) == ["Friday 12 February 2027", "One way"]
    assert dates(f"round trip {text}") == "02-09, 02-12"


@pytest.mark.parametrize(
    "remark",
    [
        "I'll confirm tomorrow",
        "thanks, have a good Monday",
        "I need an answer today",
        "I was in Chicago last week",
        "let me check with my boss in Chicago",
        "what's the weather in Austin on Monday?",
    ],
)
def test_a_remark_changes_nothing(remark):
    request = "Denver to Boston 9-12 Feb"
    assert say(request, remark).dialogue == say(request).dialogue


@pytest.mark.parametrize(
    "messages",
    [
        ["I need to land in Singapore on 10 Feb, from Seattle"],
        ["I have to be in Lisbon on 10 Feb", "from Boston"],
        ["Meeting in Frankfurt on 10 Feb, flying from Denver"],
        ["red eye from Seattle to Boston, arriving on 10 Feb"],
        ["Seattle to Boston, need to be there by 9 am on 10 Feb"],
    ],
)
def test_a_day_to_arrive_on_is_not_the_day_to_leave_if_the_flight_lands_too_late(messages):
    assert offered(say(*messages)) == [9, 10]
    assert say(*messages, "Wednesday 10 February 2027").asks == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I need to be in Boston on 10 Feb, from Denver", "02-10"),
        ("I need to be in Boston on 10 Feb, leaving Tuesday from Denver", "02-09"),
        ("I need to be in Boston on 10 Feb, leaving Friday. From Denver", "02-10, 02-12"),
        ("Denver to Boston leaving 9 Feb, arriving 10 Feb", "02-09"),
    ],
)
def test_an_arrival_within_reach_needs_no_question(text, expected):
    assert dates(text) == expected
