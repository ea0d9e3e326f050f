from datetime import date, timedelta

import pytest

from tests.assistant.conversation import TODAY, buttons, codes, say, stay, trip
from travelagent.assistant import Context, Dialogue, review, shift_dates, understand
from travelagent.domain.trips import TripRequest

HELD = "Denver to Boston, 9 to 12 February"
WITH_HOTEL = f"{HELD}, with a hotel"
ROUTE = "Denver (DEN) > Boston (BOS)"


def test_missing_fields_are_asked_one_at_a_time_and_short_answers_fill_them():
    answers = ["a round trip please", "Boston", "Denver", "9 Feb", "12"]
    asked = [say(*answers[:count]).dialogue.question for count in range(1, 6)]
    fields = ["destination", "origin", "depart_date", "return_date", None]
    assert [question and question.field for question in asked] == fields
    assert trip(say(*answers)) == f"{ROUTE}, 2027-02-09, 2027-02-12"


def test_london_is_asked_which_airport_with_any_first():
    result = say("London on 9 Feb", home_airport="ORD")
    assert "Which airport?" in result.dialogue.question.text
    assert buttons(result)[:2] == ["Any London airport", "London Heathrow Airport (LHR)"]


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("any", "London (any airport)"),
        ("doesn't matter", "London (any airport)"),
        ("any airport is fine for me", "London (any airport)"),
        ("Gatwick", "London (LGW)"),
        ("lcy", "London (LCY)"),
        ("the second one", "London (LHR)"),
    ],
)
def test_an_airport_can_be_chosen_in_words(answer, label):
    result = say("Denver to London on 9 Feb", answer)
    assert trip(result) == f"Denver (DEN) > {label}, 2027-02-09"


@pytest.mark.parametrize(
    "text",
    [
        "Denver to New York on 9 Feb",
        "Denver to Springfield on 9 Feb",
        "Denver to Georgia on 9 Feb",
        "Denver to Austin or Boston on 9 Feb",
        "Denver to Boston on 03/04",
        "Denver to Boston next week",
        "Denver to Boston on 9 Feb, round trip",
    ],
)
def test_every_button_selects_its_own_choice(text):
    question = say(text, locale=None).dialogue.question
    assert question.choices
    for choice in question.choices:
        result = say(text, choice.label, locale=None)
        request = result.dialogue.request
        assert (question.field in result.asks, result.problems) == (False, ())
        assert choice.place in (None, request.destination)
        assert choice.day in (None, request.depart_date)


def test_the_home_airport_is_the_origin_and_settles_its_own_city():
    assert trip(say("Boston", home_airport="MDW")) == "Chicago (MDW) > Boston (BOS)"
    assert trip(say("Boston to Chicago", home_airport="MDW")) == "Boston (BOS) > Chicago (MDW)"
    assert trip(say("ORD to Boston", home_airport="MDW")) == "Chicago (ORD) > Boston (BOS)"
    assert say("fly to Chicago", home_airport="MDW").asks[0] == "origin"


@pytest.mark.parametrize("origin", ["Xyzzyville", "Portland"])
def test_the_home_airport_never_replaces_an_origin_that_was_typed(origin):
    result = say(f"from {origin} to Boston on 9 Feb", home_airport="ORD")
    assert (trip(result), result.asks) == ("? > Boston (BOS), 2027-02-09", ("origin",))


def test_portland_is_asked_and_a_state_answers():
    assert buttons(say("Denver to Portland")) == ["Portland, OR", "Portland, ME"]
    assert trip(say("Denver to Portland", "the one in Maine")).endswith("Portland, ME (PWM)")


@pytest.mark.parametrize(("area", "city"), [("Texas", "Houston"), ("Japan", "Tokyo")])
def test_a_state_or_country_is_asked_about(area, city):
    result = say(f"Denver to {area}")
    assert result.dialogue.request.destination is None
    assert buttons(result)[0] == city


@pytest.mark.parametrize(
    ("locale", "day"),
    [
        ("en-US", date(2027, 3, 4)),
        ("en-GB", date(2027, 4, 3)),
        ("de", date(2027, 4, 3)),
        *((unclear, None) for unclear in (None, "en", "en-CA", "not a locale")),
    ],
)
def test_a_numeric_date_follows_the_locale_or_is_asked(locale, day):
    result = say("Denver to Boston on 03/04", locale=locale)
    assert result.dialogue.request.depart_date == day
    assert result.asks == (() if day else ("depart_date",))


def test_one_answer_settles_both_numeric_dates():
    result = say("Denver to Boston 03/04 to 05/04", "Saturday 3 April 2027", locale=None)
    assert trip(result) == f"{ROUTE}, 2027-04-03, 2027-04-05"


@pytest.mark.parametrize(
    ("words", "readings"),
    [
        ("Thursday 9 February", ["Tuesday 9 February 2027", "Thursday 11 February 2027"]),
        ("29 February", ["Sunday 28 February 2027", "Monday 1 March 2027"]),
        ("Feb 9 or 10", ["Tuesday 9 February 2027", "Wednesday 10 February 2027"]),
    ],
)
def test_a_date_with_two_readings_is_asked_even_when_another_was_held(words, readings):
    result = say("Denver to Boston on 5 January", words)
    assert (trip(result), buttons(result)) == (ROUTE, readings)


def test_a_month_is_remembered_until_its_day_is_given():
    assert trip(say("Denver to Boston in March", "the 5th")) == f"{ROUTE}, 2027-03-05"


def test_nights_are_remembered_until_there_is_a_date_and_then_move_with_it():
    messages = ("A hotel in Boston for 3 nights", "9 Feb")
    assert stay(say(*messages)) == "2027-02-09, 2027-02-12"
    assert stay(say(*messages, "check in on the 16th")) == "2027-02-16, 2027-02-19"


def test_nights_that_contradict_the_dates_are_asked_about():
    assert say("A hotel in Boston, 9 to 12 Feb, 6 nights").asks == ("check_out",)


def test_a_hotel_with_no_end_asks_for_one():
    start = "Denver to Boston on 9 Feb with a hotel"
    assert say(start).asks == ("return_date",)
    assert say(start, "One way").asks == ("check_out",)
    result = say(start, "One way", "2 nights")
    assert (trip(result), stay(result)) == (f"{ROUTE}, 2027-02-09", "2027-02-09, 2027-02-11")


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("no wait, Barcelona", "Denver (DEN) > Barcelona (BCN), 2027-02-09, 2027-02-12"),
        ("from Austin instead", "Austin (AUS) > Boston (BOS), 2027-02-09, 2027-02-12"),
        ("change it from Boston to Miami", "Denver (DEN) > Miami (MIA), 2027-02-09, 2027-02-12"),
        ("sorry, Boston to Denver", "Boston (BOS) > Denver (DEN), 2027-02-09, 2027-02-12"),
        ("make it the 10th", f"{ROUTE}, 2027-02-10, 2027-02-12"),
        ("leave on Monday", f"{ROUTE}, 2027-02-08, 2027-02-12"),
        ("come back on the 14th", f"{ROUTE}, 2027-02-09, 2027-02-14"),
        ("return a day earlier", f"{ROUTE}, 2027-02-09, 2027-02-11"),
        ("stay two days longer", f"{ROUTE}, 2027-02-09, 2027-02-14"),
        ("a week later", f"{ROUTE}, 2027-02-16, 2027-02-19"),
        ("16 to 19", f"{ROUTE}, 2027-02-16, 2027-02-19"),
        ("one way", f"{ROUTE}, 2027-02-09"),
    ],
)
def test_a_correction_changes_only_what_it_names(correction, expected):
    result = say(HELD, correction)
    assert (trip(result), result.problems, result.asks) == (expected, (), ())
    assert not result.dialogue.request.wants_hotel


def test_a_departure_moved_past_the_return_asks_for_a_new_return():
    result = say(HELD, "leave on the 20th")
    assert (trip(result), result.asks) == (f"{ROUTE}, 2027-02-20", ("return_date",))


def test_derived_nights_follow_the_flights_and_stated_ones_stay():
    assert stay(say(WITH_HOTEL, "back on the 14th")) == "2027-02-09, 2027-02-14"
    stated = say(WITH_HOTEL, "the hotel from the 10th to the 11th", "back on the 14th")
    assert (trip(stated), stay(stated)) == (
        f"{ROUTE}, 2027-02-09, 2027-02-14",
        "2027-02-10, 2027-02-11",
    )
    assert not stated.dialogue.request.stay_follows_flights


def test_stated_nights_left_behind_by_the_flights_are_asked_again():
    result = say(WITH_HOTEL, "check in on the 10th and check out on the 11th", "3 to 6 May")
    assert (codes(result), result.asks[0]) == (["stay_outside_trip"], "check_in")


def test_dates_carry_over_when_the_kind_changes():
    assert stay(say(HELD, "add a hotel")) == "2027-02-09, 2027-02-12"
    assert stay(say(WITH_HOTEL, "no hotel")) == "None, None"
    hotel_only = say(WITH_HOTEL, "hotel only")
    assert (trip(hotel_only), stay(hotel_only)) == ("? > Boston (BOS)", "2027-02-09, 2027-02-12")
    both = say("A hotel in Boston 9-12 Feb", "and a flight from Denver")
    assert trip(both) == f"{ROUTE}, 2027-02-09, 2027-02-12"


def test_a_hotels_name_can_be_given_up_and_does_not_follow_to_another_city():
    start = "Stay at the Marlowe House in Boston, 9-12 Feb"
    assert say(start, "any hotel is fine").dialogue.request.hotel_names == ()
    assert say(start, "make it Miami").dialogue.request.hotel_names == ()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "empty"),
        (" \n\u200b\x00", "empty"),
        ("x" * 4001, "too_long"),
        ("leave yesterday", "past_date"),
        ("20 December", "past_date"),
        ("2020-01-03 to 2020-01-05", "past_date"),
        ("9 Feb 2029", "too_far_ahead"),
        ("31 April", "no_such_date"),
        ("2027-13-45", "no_such_date"),
        ("back on 5 February", "return_before_departure"),
        ("12 to 9 March", "return_before_departure"),
        ("14 March to 2 March", "return_before_departure"),
        ("until 20 April", "too_many_nights"),
        ("back on 9 February", "check_out_before_check_in"),
        ("to Xyzzyville", "unknown_place"),
        ("fly to narnia", "unknown_place"),
        ("Atlantis instead", "unknown_place"),
        ("Denver to Paris, Idaho", "unknown_place"),
        ("to Denver", "same_place"),
        ("for 40 people", "party_size"),
        ("under $0", "empty_budget"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refused_value_is_explained_and_changes_nothing(text, code):
    result = say(WITH_HOTEL, text)
    assert codes(result) == [code]
    assert result.dialogue.request == say(WITH_HOTEL).dialogue.request


def test_a_refused_return_does_not_leave_a_one_way_trip_behind():
    result = say("Denver to Boston, 12 to 9 February", "ok")
    assert result.asks == ("return_date",)


@pytest.mark.parametrize(
    ("text", "refinement"),
    [
        ("anything later?", "later"),
        ("cheaper", "cheaper"),
        ("Is there an earlier flight?", "earlier"),
        ("show me more", "more"),
        ("later today", None),
    ],
)
def test_refinements_are_recognised(text, refinement):
    assert say(HELD, text).refinement == refinement


def test_review_accepts_a_complete_request_as_it_is():
    request = say(WITH_HOTEL).dialogue.request
    result = review(request, Context(today=TODAY))
    assert (result.dialogue.request, result.dialogue.question) == (request, None)


def test_review_asks_for_what_a_form_left_out():
    result = review(TripRequest(kind="hotel"), Context(today=TODAY))
    assert result.asks == ("destination", "check_in", "check_out")


def test_review_refuses_a_return_before_the_departure():
    request = say(HELD).dialogue.request.replace(return_date=date(2027, 2, 1))
    result = review(request, Context(today=TODAY))
    assert (codes(result), result.asks) == (["return_before_departure"], ("return_date",))


def test_a_date_that_has_since_passed_is_asked_again_and_the_stay_still_follows():
    later = Context(today=date(2027, 2, 10))
    stale = review(say(WITH_HOTEL).dialogue.request, later)
    assert (codes(stale), stale.asks) == (["past_date"], ("depart_date",))
    assert stay(understand("tomorrow", stale.dialogue, later)) == "2027-02-11, 2027-02-12"


def test_shifting_moves_every_date():
    request = shift_dates(say(WITH_HOTEL).dialogue.request, -3)
    assert request == say("Denver to Boston, 6 to 9 February, with a hotel").dialogue.request


def test_dates_are_right_on_every_day_of_a_leap_cycle():
    for today in (TODAY + timedelta(days) for days in range(0, 1461, 7)):
        start, end = today + timedelta(30), today + timedelta(33)
        text = f"Denver to Boston, {start.day} {start:%B} to {end.day} {end:%B}"
        request = understand(text, Dialogue(), Context(today=today)).dialogue.request
        assert (request.depart_date, request.return_date) == (start, end)
