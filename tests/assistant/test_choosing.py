from datetime import date, datetime, timedelta

import pytest

from tests.assistant.conversation import TODAY, codes, say
from travelagent.assistant import Context, ShownOption, understand
from travelagent.domain.airlines import airline_name
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer, Segment, Slice


def flight(airline, number, leaves, price):
    departs_at = datetime.fromisoformat(f"2027-02-09T{leaves}-07:00")
    segment = Segment(
        origin="DEN",
        destination="BOS",
        departs_at=departs_at,
        arrives_at=departs_at + timedelta(hours=4),
        carrier=airline,
        carrier_name=airline_name(airline),
        number=number,
        cabin="economy",
    )
    return FlightOffer(
        supplier="test",
        id=number,
        price=Money.of(price, "USD"),
        airline=airline,
        airline_name=airline_name(airline),
        slices=[Slice(segments=[segment], fare_family="Main")],
        holdable=True,
        refundable=False,
    )


def hotel(name, price):
    return HotelOffer(
        supplier="test",
        id=name,
        price=Money.of(price, "USD"),
        property_id=name,
        name=name,
        city="Boston",
        country="US",
        room="King room",
        check_in=date(2027, 2, 9),
        check_out=date(2027, 2, 12),
    )


OFFERS = {
    "f1": flight("UA", "100", "07:10", 412),
    "f2": flight("WN", "200", "08:35", 298),
    "f3": flight("UA", "300", "18:05", 350),
    "h1": hotel("Marlowe House", 600),
    "h2": hotel("Rose and Crown Boston", 450),
}


def choose(text):
    options = [ShownOption(id=key, offer=offer) for key, offer in OFFERS.items()]
    dialogue = say("Denver to Boston, 9 to 12 February, with a hotel").dialogue
    return understand(text, dialogue, Context(today=TODAY, options=options))


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("the second one", ["f2"]),
        ("option 3", ["f3"]),
        ("2", ["f2"]),
        ("I'll take the Southwest one, thanks", ["f2"]),
        ("the 6:05", ["f3"]),
        ("the United flight at 7:10 am", ["f1"]),
        ("the second United one", ["f3"]),
        ("the evening flight", ["f3"]),
        ("take UA300", ["f3"]),
        ("the $298 one", ["f2"]),
        ("the last hotel", ["h2"]),
        ("the Marlowe", ["h1"]),
        ("Rose and Crown Boston", ["h2"]),
        ("the first flight and the second hotel", ["f1", "h2"]),
        ("the earliest flight, and stay at the Marlowe House", ["f1", "h1"]),
        ("the cheapest flight and hotel", ["f2", "h2"]),
        ("the cheapest", ["f2", "h2"]),
    ],
)
def test_words_that_match_exactly_one_option_choose_it(text, chosen):
    result = choose(text)
    assert (list(result.chosen), result.problems) == (chosen, ())


def test_a_wrong_time_chooses_nothing_and_gives_the_real_one():
    result = choose("Take the Southwest one at 9")
    assert result.chosen == ()
    assert [problem.text for problem in result.problems] == [
        "None of the first flights that I listed leaves at 9:00: the Southwest Airlines one leaves "
        "at 08:35. Any other can be chosen from the page's list."
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("the United one", "ambiguous_option"),
        ("the first one and the second one", "ambiguous_option"),
        ("the Delta one", "no_such_option"),
        ("option 9", "no_such_option"),
        ("option 0", "no_such_option"),
        ("the first flight and the third hotel", "no_such_option"),
    ],
)
def test_words_that_match_none_or_several_choose_nothing(text, code):
    result = choose(text)
    assert (result.chosen, codes(result)) == ((), [code])


@pytest.mark.parametrize(
    "text",
    [
        "first class",
        "leave on the second",
        "on the 10th",
        "the 10th",
        "not the United one",
        "United only",
        "go to Boston in the morning",
        "leave in the morning",
        "is the second one refundable?",
        "book the Tabacon Springs Eco-Lodge",
    ],
)
def test_other_talk_is_not_a_choice(text):
    result = choose(text)
    assert (result.chosen, result.problems) == ((), ())
