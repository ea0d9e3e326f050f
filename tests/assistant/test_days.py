"""A day is read rightly or asked about. Today is Friday 25 December 2026."""

import pytest

from tests.assistant.conversation import buttons, say, stay, trip

ROUTE = "Denver (DEN) > Boston (BOS)"


def dates(*messages):
    return trip(say(*messages)).removeprefix(f"{ROUTE}, ").replace("2027-", "")


def offered(understanding):
    return [int(each.split()[1]) for each in buttons(understanding)]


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
        ("can I come back on the 13th?", "02-09, 02-13"),
    ],
)
def test_a_correction_moves_the_day_that_it_means(correction, expected):
    assert dates("Denver to Boston 9-12 Feb", correction) == expected


def test_the_last_of_the_nights_ends_on_the_day_after():
    assert stay(say("hotel in Boston for the nights of 9 and 10 Feb")) == "2027-02-09, 2027-02-11"
