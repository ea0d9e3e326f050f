"""Trips through several cities, and changes to them."""

import pytest

from tests.assistant.conversation import TODAY, buttons, codes, say
from travelagent.assistant import Context, review, shift_dates
from travelagent.domain.money import Money

HELD = "Boston then Denver, 3 to 10 May, nonstop, $2,000"
DATED = "Boston on 3 May, Denver on the 6th, back on the 10th"


def ask(*messages):
    return say(*messages, home_airport="ORD")


def tour(understanding):
    """With each city's day of May and least nights: "Boston 3 > Denver x2, home 8"."""
    request = understanding.dialogue.request
    stops = (
        stop.place.full_name
        + (f" {stop.arrive_on.day}" if stop.arrive_on else "")
        + (f" x{stop.nights}" if stop.nights else "")
        for stop in request.stops
    )
    home = request.return_date.day if request.return_date else "?"
    return f"{(' & ' if request.any_order else ' > ').join(stops)}, home {home}"


def test_a_whole_tour_in_one_sentence_is_ready_to_plan():
    result = say("Chicago (ORD) to Boston on 3 May, then New York, home on the 8th, under $2,000")
    request = result.dialogue.request
    assert tour(result) == "Boston 3 > New York, home 8"
    assert (request.origin.city, request.destination) == ("Chicago", request.stops[0].place)
    assert (request.kind, request.budget) == ("both", Money.of(2000, "USD"))
    assert request.stops[1].place.any_airport
    assert (result.asks, result.problems) == ((), ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chicago to Boston to Denver to Chicago, 3 to 8 May", "Boston 3 > Denver, home 8"),
        ("ORD-BOS 3MAY BOS-DEN 5MAY DEN-ORD 8MAY", "Boston 3 > Denver 5, home 8"),
        ("Boston 3-5 May, Denver 5-8 May", "Boston 3 > Denver 5, home 8"),
        ("May 3 Boston, May 5 Denver, May 8 home", "Boston 3 > Denver 5, home 8"),
        (
            "Boston on 3 May. On the 5th, continue to Denver. Back on the 8th",
            "Boston 3 > Denver 5, home 8",
        ),
        ("Boston on 3 May until the 5th, then Denver until the 8th", "Boston 3 > Denver 5, home 8"),
        ("Boston via Detroit, then Denver via Dallas, 3-8 May", "Boston 3 > Denver, home 8"),
        ("Boston, sorry, Miami, then Denver, 3-8 May", "Miami 3 > Denver, home 8"),
        ("Boston, New York and Washington, 3-8 May", "Boston & New York & Washington, home 8"),
        ("Provo and Moab in that order, 3-8 May", "Provo 3 > Moab, home 8"),
        ("Boston and Denver for five nights from 3 May", "Boston & Denver, home 8"),
        ("Boston and Denver, two nights in each, from 3 May", "Boston x2 & Denver x2, home 7"),
        (
            "Boston for two nights, then Denver for three, leaving 3 May",
            "Boston 3 x2 > Denver x3, home 8",
        ),
        (
            "Boston on 3 May, spend 2 nights there, then 3 nights in Denver",
            "Boston 3 x2 > Denver x3, home 8",
        ),
        (
            "Reno on 3 May, stopping in Denver for two nights, back on the 8th",
            "Denver 3 x2 > Reno, home 8",
        ),
        (
            "Boston on 3 May, then Denver, at least 2 nights in each",
            "Boston 3 x2 > Denver x2, home ?",
        ),
    ],
)
def test_cities_keep_their_order_days_and_nights(text, expected):
    result = ask(text)
    assert (tour(result), result.problems) == (expected, ())


@pytest.mark.parametrize(
    "text",
    [
        "Denver to Boston on 3 May via Chicago and Detroit",
        "Denver to Boston on 3 May with a stop in Chicago",
        "a flight between Denver and Boston on 3 May",
        "Denver to Boston on 3 May. My colleague in Austin and the Dallas team will call in",
    ],
)
def test_a_connection_or_someone_elses_city_is_no_stop(text):
    request = ask(text).dialogue.request
    assert (request.origin.city, request.destination.city) == ("Denver", "Boston")
    assert request.stops == ()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("add Miami", "Boston 3 > Denver > Miami, home 10"),
        ("can you add Miami on the 5th, before Denver?", "Boston 3 > Miami 5 > Denver, home 10"),
        ("drop Denver and add Provo", "Boston 3 > Provo, home 10"),
        ("Miami instead of Boston", "Miami 3 > Denver, home 10"),
        ("Denver first", "Denver 3 > Boston, home 10"),
        ("any order is fine", "Boston & Denver, home 10"),
        ("leave Boston on the 6th", "Boston 3 > Denver 6, home 10"),
        ("at least 2 nights in Boston", "Boston 3 x2 > Denver, home 10"),
        ("fly home from Denver on the 11th", "Boston 3 > Denver, home 11"),
        ("one more night in Denver", "Boston 3 > Denver, home 11"),
    ],
)
def test_a_change_touches_only_what_it_names(change, expected):
    result = ask(HELD, change)
    assert (tour(result), result.problems, result.asks) == (expected, (), ())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("stop in Denver on the way home on 7 May", "Boston 3 > Denver 7, home 8"),
        ("on the return, visit Denver on the 7th", "Boston 3 > Denver 7, home 8"),
        ("with a stop in Denver on 7 May on the way back", "Boston 3 > Denver 7, home 8"),
        ("can we stop over in Denver for a night on our way back?", "Boston 3 > Denver x1, home 8"),
        ("stop in Denver on 7 May", "Boston 3 > Denver 7, home 8"),
        ("a layover in Denver on the way home is fine", ", home 8"),
        ("don't stop in Denver on the way home", ", home 8"),
    ],
)
def test_a_city_on_the_way_home_is_added_and_keeps_the_trips_days(words, expected):
    start = "Chicago to Boston, 3 to 8 May"
    assert tour(ask(start, words)) == tour(ask(f"{start}, {words}")) == expected


@pytest.mark.parametrize("change", ["make it $2,140", "make it 2,140", "$140 more"])
def test_the_budget_can_be_raised_and_a_stop_allowed(change):
    request = ask(HELD, change, "allow one stop").dialogue.request
    assert request == ask(HELD).dialogue.request.replace(
        budget=Money.of(2140, "USD"), nonstop=False
    )


@pytest.mark.parametrize("change", ["drop Boston", "can we skip Boston?", "just Denver"])
def test_one_city_left_is_a_plain_trip(change):
    request = ask(HELD, change).dialogue.request
    assert (request.destination.city, request.stops) == ("Denver", ())


def test_a_tour_wants_hotels_unless_they_were_declined():
    assert ask("a flight to Boston, 3-8 May", "add Denver").dialogue.request.kind == "both"
    assert ask("Boston, 3-8 May, no hotel", "add Denver").dialogue.request.kind == "flight"
    assert ask("Boston then Denver on 6 May, flights only", "3 May").asks == ("return_date",)


def test_the_cities_days_move_with_the_trip():
    moved = ask(DATED, "a week later")
    assert tour(moved) == "Boston 10 > Denver 13, home 17"
    assert shift_dates(ask(DATED).dialogue.request, 7) == moved.dialogue.request


def test_review_accepts_a_tour_as_it_is():
    request = ask(DATED).dialogue.request
    assert review(request, Context(today=TODAY)).dialogue.request == request


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("add Boston", "repeated_stop"),
        ("add Chicago", "repeated_stop"),
        ("add Miami, Austin and Seattle", "too_many_stops"),
        ("drop Miami", "not_a_stop"),
        ("make it Miami", "unclear_stop"),
        ("Denver on the 16th", "dates_conflict"),
        ("come back on the 5th", "dates_conflict"),
        ("5 nights in Boston", "dates_conflict"),
    ],
)
def test_a_refused_change_is_explained_and_changes_nothing(change, code):
    result = ask(DATED, change)
    assert (codes(result), result.dialogue) == ([code], ask(DATED).dialogue)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Boston then Denver then Boston, 3-10 May", "repeated_stop"),
        ("Boston, Denver, Miami, Austin and Seattle, 3-20 May", "too_many_stops"),
        ("Boston on 5 May, then Denver on 3 May, home on 8 May", "dates_conflict"),
        ("Boston 3-5 May, Denver 4-8 May", "dates_conflict"),
        ("Boston and Denver, 3-6 May, two nights in each", "dates_conflict"),
        ("Boston and Xyzzyville, 3-10 May", "unknown_place"),
    ],
)
def test_an_impossible_tour_is_refused(text, code):
    assert codes(ask(text)) == [code]


def test_cities_in_doubt_are_asked_about_in_turn():
    start = "Portland then Springfield then Xyzzyville, 3-10 May"
    assert buttons(ask(start)) == ["Portland, OR", "Portland, ME"]
    assert (ask(start).asks, ask(start).dialogue.request.stops) == (("stops",), ())
    result = ask(start, "Portland, ME", "Illinois", "drop Xyzzyville")
    assert (tour(result), result.asks) == ("Portland, ME 3 > Springfield, IL, home 10", ())


def test_a_states_cities_are_asked_for_until_all_are_named():
    start = "A 5-day trip to 3 cities in Texas, starting March 3rd"
    request = ask(start).dialogue.request
    assert (request.region.code, request.city_count, request.return_date.day) == ("TX", 3, 7)
    assert ask(start).dialogue.question.text.startswith("Which 3 cities in Texas")
    assert buttons(ask(start, "Austin")) == ["No more cities"]
    assert ask(start, "Austin", "No more cities").asks == ()
    result = ask(start, "Austin", "Dallas and Odessa")
    assert (tour(result), result.asks) == ("Austin & Dallas & Odessa, TX, home 7", ())
    assert result.dialogue.request.region is None


@pytest.mark.parametrize(
    ("text", "origin", "region"),
    [
        ("from Washington to 2 cities in New York", "Washington", "NY"),
        ("from New York to Washington, visiting two cities", "New York", "WA"),
        ("from New York to Washington, visiting one city", "New York", None),
        ("from Denver to the state of New York", "Denver", "NY"),
        ("from Toronto to three Georgia cities", "Toronto", "GA"),
        ("from Istanbul to 3 cities in Georgia", "Istanbul", None),
        ("from Denver to 3 cities in the country of Georgia", "Denver", None),
    ],
)
def test_the_sentence_tells_a_state_from_its_namesake(text, origin, region):
    request = say(text).dialogue.request
    assert (request.origin.city, request.region and request.region.code) == (origin, region)
