import pytest

from bookings.shopping import shortlist
from policy.engine import Scope
from policy.engine.rules import EveryBookingRule
from tests.conversation.talk import SEARCHES, add_rules, departure, options, price, quoted, reply
from tests.world import NEEDS_APPROVAL
from travelagent.domain.airlines import airline_name


@pytest.fixture
def world(small_world):
    return small_world


def test_one_question_is_asked_at_a_time_and_short_answers_settle_them(world):
    trip = world.ask("I need a flight to Portland")
    assert trip.buttons == ["Portland, OR", "Portland, ME"]
    assert trip.say("Portland, ME").last_words == "What day do you leave?"
    assert trip.say("thanks").last_words == "What day do you leave?"
    assert trip.say("March 3")["state"] == "offered"
    assert trip["request"]["destination"]["airports"] == ["PWM"]


def test_a_correction_keeps_the_rest_of_the_trip(world):
    request = world.offered().say("no wait, Seattle")["request"]
    assert (request["destination"]["city"], request["kind"]) == ("Seattle", "both")
    assert request["return_date"] == "2027-02-12"


def test_words_alone_never_book_and_small_talk_never_costs_the_quote(world):
    trip = world.quoted()
    digest = trip["quote"]["digest"]
    for words in ("thanks", "yes", "go ahead and book it", "blah", "help", "is it refundable?"):
        assert trip.say(words)["quote"]["digest"] == digest
    assert "Words alone never book" in trip.say("book it").last_words
    assert world.statuses("flights") == world.statuses("payments") == []
    assert len(world.calls(*SEARCHES)) == 2


@pytest.mark.long
def test_yes_does_not_press_a_button_that_nobody_asked_about(world):
    trip = world.ask("Boston on 3 March in business class")
    assert trip.buttons == ["Ask for an exception"]
    assert trip.say("ok")["options"] == []
    assert {option["policy"] for option in trip.say("Ask for an exception")["options"]} == {
        "needs_approval"
    }


def test_an_exception_and_its_reason_do_not_pass_to_a_changed_trip(world):
    trip = world.ask("Boston on 3 March in business class").say("Ask for an exception")
    trip.select(trip.option("flight"), reason="A bad back")
    trip.say("make it Miami")
    assert (trip["options"], trip.row.choices.reason) == ([], "")
    assert "Your earlier quote no longer stands" in reply(trip)


def test_later_means_later_than_the_chosen_flight_and_costs_no_search(world):
    trip = world.offered()
    first = min(options(trip, "flight"), key=departure)
    hotels, digest = options(trip, "hotel"), trip.select(first)["quote"]["digest"]
    world.wait(hours=1)
    later = options(trip.say("anything later?"), "flight")
    assert later
    assert all(departure(option) > departure(first) for option in later)
    assert (options(trip, "hotel"), trip["quote"]["digest"]) == (hotels, digest)
    assert departure(first) in map(departure, options(trip.say("go back"), "flight"))
    assert len(world.calls(*SEARCHES)) == 2


def test_a_cheaper_hotel_leaves_the_flights_alone(world):
    trip = world.offered()
    flights, dearest = options(trip, "flight"), max(options(trip, "hotel"), key=price)
    trip.select(trip.option("flight"), dearest).say("a cheaper hotel please")
    assert max(map(price, options(trip, "hotel"))) < price(dearest)
    assert options(trip, "flight") == flights


def test_with_nothing_cheaper_the_cheapest_is_named_and_put_first_and_then_stays(world):
    trip = world.ask("Hotel in Denver, 3 to 5 March")
    cheapest = trip.option("hotel")
    assert f"no cheaper hotels than {cheapest['name']}" in reply(trip.say("cheaper"))
    before = trip["options"]
    assert price(before[0]) == price(cheapest)
    assert f"no cheaper hotels than {trip.option('hotel')['name']}" in reply(trip.say("cheaper"))
    assert trip["options"] == before


def test_a_flight_and_a_hotel_can_be_chosen_in_words_one_after_the_other(world):
    trip = world.offered()
    flight, hotel = options(trip, "flight")[1], options(trip, "hotel")[0]
    assert f"You chose {flight['name']}. Now choose a hotel" in reply(trip.say("the second flight"))
    trip.say("the first hotel")
    assert quoted(trip, "flight").id == flight["details"]["id"]
    assert quoted(trip, "hotel").id == hotel["details"]["id"]


def test_words_that_fit_several_options_or_none_choose_nothing(world, monkeypatch):
    monkeypatch.setattr(shortlist, "SIZE", 20)  # The best five are all one airline's.
    trip = world.ask()
    assert "Which one?" in reply(trip.say("the United one"))
    flights = (option for option in trip["options"] if option["kind"] == "flight")
    other = next(flight for flight in flights if not flight["name"].startswith("United"))
    answer = reply(trip.say(f"Take the {other['name'].split()[0]} one at 3:07"))
    assert f"leaves at {departure(other)[11:16]}. Any other can be chosen" in answer
    assert trip["quote"] is None


@pytest.mark.parametrize(
    ("wish", "words"),
    [
        ("on Qantas", "no suitable flight on Qantas"),
        ("on Spirit", "on Spirit Airlines."),
        ("leaving before 4 am", "no suitable flight at the times you asked for"),
        ("under $50", "within your budget of $50.00"),
        ("under $40 a night", "within $40.00 a night"),
        ("budget 900 euros", "I have not applied it"),
        ("staying at the Ritz Imperial hotel", "cannot find a hotel called “Ritz Imperial”"),
    ],
)
def test_a_wish_that_cannot_be_met_is_named_and_others_are_shown(world, wish, words):
    trip = world.ask(f"Chicago to San Francisco, 9 to 12 February, with a hotel, {wish}")
    assert words in trip.last_words
    assert trip["state"] == "offered"


def test_wishes_narrow_the_same_search(world):
    trip = world.offered().say("only American")
    assert {option["details"]["airline"] for option in options(trip, "flight")} == {"AA"}
    name = options(trip, "hotel")[-1]["name"]
    trip = world.ask(f"Hotel in San Francisco, 9 to 12 February, staying at {name}")
    assert {option["name"] for option in trip["options"]} == {name}
    assert len(world.calls(*SEARCHES)) == 2


def test_a_different_trip_inherits_nothing_from_a_quoted_one(world):
    trip = world.ask("SFO on United, 9 to 12 February, with a hotel").choose()
    request = trip.say("I need a flight to Boston on 3 March")["request"]
    assert (trip["state"], trip["quote"]) == ("offered", None)
    assert (request["airlines"], request["return_date"], request["check_in"]) == ([], None, None)


def test_a_refused_change_leaves_the_quote_standing(world):
    trip = world.quoted()
    digest = trip["quote"]["digest"]
    assert "I have left the trip as it was" in reply(trip.say("leave on 3 January 2020"))
    assert trip["quote"]["digest"] == digest


def test_cancelling_the_hotel_asks_before_closing_the_whole_trip(world):
    trip = world.quoted().say("cancel the hotel")
    assert (trip["state"], trip.buttons) == ("quoted", ["Flight only", "Close this request"])
    assert {option["kind"] for option in trip.say("Flight only")["options"]} == {"flight"}
    assert trip.say("never mind")["state"] == "closed"


def test_words_that_spare_something_never_close_a_request(world):
    trip = world.quoted()
    for words, offered in {
        "Cancel the hotel but keep the flight": ["Flight only"],
        "cancel everything except the hotel": ["Hotel only"],
        "cancel the flight, not the hotel": ["Hotel only"],
        "cancel everything except the cheap one": [],
    }.items():
        assert trip.say(words)["state"] == "quoted", words
        assert trip.buttons == [*offered, "Close this request"], words
    assert trip.say("Cancel the flight and the hotel")["state"] == "closed"


def test_after_a_failed_search_only_asking_again_searches_again(world):
    world.arm("flight.search", "refuse")
    trip = world.ask("Boston on 3 March").say("thanks")
    assert len(world.calls(*SEARCHES)) == 1
    assert trip.say("Search again")["state"] == "offered"


def test_yes_accepts_the_offer_to_try_other_days(world):
    trip = world.ask("Flight from PVD to RAI on 3 March").say("are you a bot?").say("yes please")
    assert "up to three days either side" in trip.last_words


def test_a_question_of_the_policy_survives_an_aside(world):
    add_rules(EveryBookingRule(scope=Scope(purposes=("Conference",))))
    trip = world.ask("Boston on 3 March").say("why do you ask?")
    assert trip.buttons == ["Conference", "Other"]
    assert trip.say("other")["state"] == "offered"


@pytest.mark.long
def test_after_a_rollback_the_traveler_can_ask_why_and_choose_in_words(world):
    world.arm("hotel.book", "refuse")
    trip = world.ask().choose().confirm()
    assert "Nothing was charged" in reply(trip.say("was I charged?"))
    assert trip.say("thanks")["state"] == "rolled_back"
    assert trip.say("the first flight and the first hotel")["state"] == "quoted"


@pytest.mark.long
def test_words_change_nothing_in_a_trip_that_awaits_approval_or_is_confirmed(world):
    trip = world.offered(NEEDS_APPROVAL)
    trip.select(trip.option("flight", policy="needs_approval")).confirm()
    assert "waiting for approval" in reply(trip.say("thanks"))
    assert trip.say("I approve, book it").say("make it Paris")["state"] == "awaiting_approval"
    assert "Nothing more is needed" in reply(trip.decide("approve").say("thanks"))
    assert "stays as it is until you confirm" in reply(trip.say("come back on the 14th"))
    assert trip["request"]["return_date"] == "2027-02-12"


def test_a_ruled_out_airline_is_not_shown(world):
    def airlines(trip):
        return {option["details"]["airline"] for option in options(trip, "flight")}

    trip = world.ask()
    unwanted = min(airlines(trip))
    shown = airlines(trip.say(f"not {airline_name(unwanted)}"))
    assert shown
    assert unwanted not in shown


def test_a_nightly_budget_filters_the_hotels_or_is_said_to_be_unmet(world):
    trip = world.offered()
    prices = sorted(map(price, options(trip, "hotel")))
    limit = int(prices[0] / 3) + 1
    assert prices[-1] > 3 * limit
    assert max(map(price, options(trip.say(f"under ${limit} a night"), "hotel"))) <= 3 * limit
    assert "within $5.00 a night" in reply(trip.say("under $5 a night"))


@pytest.mark.parametrize("words", ["Can you add Denver on 11 February?", "then Denver on the 11th"])
def test_a_further_city_with_its_day_joins_the_trip_and_does_not_replace_it(world, words):
    stops = world.offered().say(words)["request"]["stops"]
    assert [stop["place"]["city"] for stop in stops] == ["San Francisco", "Denver"]


def test_a_meeting_that_moves_picks_no_flight_and_the_night_before_moves_the_flight(world):
    trip = world.ask("Meeting in San Francisco on 9 February at 4pm, back on the 12th")
    trip.say("sorry, the meeting got moved to 2pm")
    assert (trip["quote"], trip["request"]["appointment"]["starts_at"]) == (None, "14:00:00")
    assert trip.say("the night before please")["request"]["depart_date"] == "2027-02-08"
