"""Every wish in a request is used, or shown as not used. Today is Friday 25 December 2026."""

from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.assistant.conversation import buttons, codes, say, stay, trip
from travelagent.assistant import Context, understand
from travelagent.domain.money import Money

START = "Denver to Boston, 9 to 12 February"


def request(*messages, **context):
    return say(*messages, **context).dialogue.request


def limits(window):
    return " ".join(f"{name} {at:%H:%M}" for name, at in window if at)


@pytest.mark.parametrize(
    ("text", "days", "outbound", "homeward"),
    [
        (
            "Meeting in Denver at 9am on March 3, back that evening",
            "03-03 03-03",
            "arrive_before 07:30",
            "depart_after 17:00",
        ),
        (
            "Conference is Feb 9-11 in Las Vegas, get in the night before "
            "and leave the morning after",
            "02-08 02-12",
            "",
            "depart_before 12:00",
        ),
        (
            "Workshop in Denver on 3 March from 10 to 4, day trip",
            "03-03 03-03",
            "arrive_before 08:30",
            "depart_after 18:00",
        ),
        (
            "Summit in Denver 3-5 March, home on the last day, it ends at noon",
            "03-03 03-05",
            "",
            "depart_after 14:00",
        ),
        (
            "Denver on 3 March for a 2pm pitch, fly in the day before, back on the 4th",
            "03-02 03-04",
            "",
            "",
        ),
        (
            "Termin in Denver am 3. März um halb zwölf, abends zurück",
            "03-03 03-03",
            "arrive_before 10:00",
            "depart_after 17:00",
        ),
    ],
)
def test_an_appointment_gives_the_days_and_the_limits_of_time(text, days, outbound, homeward):
    result = say(text, home_airport="SLC")
    held = result.dialogue.request
    assert f"{held.depart_date:%m-%d} {held.return_date:%m-%d}" == days
    assert (limits(held.outbound_times), limits(held.return_times)) == (outbound, homeward)
    assert (result.asks, result.unused) == ((), ())


def test_the_limits_follow_the_appointment_when_it_or_the_flight_moves():
    start = "Houston on 9 Nov for a pitch at 3pm, back on the 10th"
    assert request(start, "they moved the pitch to 11am").outbound_times.arrive_before == time(
        9, 30
    )
    eve = request(start, "leave a day earlier")
    assert (eve.appointment.first_day, limits(eve.outbound_times)) == (date(2027, 11, 9), "")


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("refundable, no basic economy", "refundable", True),
        ("refundable, no basic economy", "no_basic_fare", True),
        ("refundable, no basic economy", "cabin", None),
        ("an aisle seat", "seat", "aisle"),
        ("two checked bags", "checked_bags", 2),
        ("carry-on only", "checked_bags", 0),
        ("bill project ACME-2291", "cost_code", "ACME-2291"),
        ("cost centre 4410", "cost_code", "4410"),
        ("Marriott or Hilton", "hotel_names", ("Marriott", "Hilton")),
        ("a hotel, but not the ibis", "avoided_hotels", ("ibis",)),
        ("a hotel near 100 Van Ness Avenue", "near", "100 Van Ness Avenue"),
        ("a hotel in Back Bay with breakfast", "near", "Back Bay"),
        ("a hotel in Back Bay with breakfast", "breakfast", True),
        ("a hotel with a gym and parking", "facilities", ("gym", "parking")),
        ("not via O'Hare or Newark", "avoided_airports", ("ORD", "EWR")),
        ("and a rental car", "car", True),
        ("I won't need a car", "car", False),
        ("by train", "rail", True),
        ("₹1,50,000 in all", "budget", Money.of(150_000, "INR")),
        ("max CHF 1'200", "budget", Money.of(1200, "CHF")),
        ("4.5 lakh rupees", "budget", Money.of(450_000, "INR")),
    ],
)
def test_a_wish_is_applied_in_the_first_message_or_a_later_one(words, field, value):
    for messages in ([f"{START}, {words}"], [START, words], [START, words, "nonstop"]):
        result = say(*messages)
        assert getattr(result.dialogue.request, field) == value
        assert trip(result) == "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"
        assert result.dialogue.unused == ()


def test_each_direction_has_its_own_wishes():
    held = request(f"{START}. Out on United, back on American. Business on the way out")
    out, home = held.leg(homeward=False), held.leg(homeward=True)
    assert (out.airlines, home.airlines, held.airlines) == (("UA",), ("AA",), ("UA", "AA"))
    assert (out.cabin, home.cabin) == ("business", None)


def test_a_refused_flight_is_ruled_out_and_not_asked_for():
    held = request(START, "I don't want the 6am flight")
    assert (held.outbound.avoided_departures, limits(held.outbound_times)) == ((time(6),), "")
    assert held.kind != "hotel"


@pytest.mark.parametrize(
    ("text", "kind", "asks"),
    [
        ("I need to go to Denver April 6 to 8 and I need a hotel", "both", ()),
        ("Denver April 6 to 8, near Union Station", "both", ()),
        ("A hotel in Denver April 6 to 8", "hotel", ()),
        ("Denver April 6 to 8, need a hotel, I'm driving", "hotel", ()),
        ("Conference in Denver April 6 to 8, need a hotel", "both", ("kind",)),
    ],
)
def test_a_trip_with_a_hotel_includes_getting_there_and_is_asked_about_if_unclear(text, kind, asks):
    result = say(text, home_airport="ORD")
    assert (result.dialogue.request.kind, result.asks) == (kind, asks)
    assert stay(result) == "2027-04-06, 2027-04-08"


def test_either_answer_settles_whether_to_get_there():
    start = "Conference in Denver April 6 to 8, need a hotel"
    answers = [
        say(start, label, home_airport="ORD") for label in buttons(say(start, home_airport="ORD"))
    ]
    assert [(answer.dialogue.request.kind, answer.asks) for answer in answers] == [
        ("both", ()),
        ("hotel", ()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Von Denver nach Boston, 12.-18. August, mit Hotel, Fensterplatz, höchstens 1.200 €",
        "De Denver à Boston le 12 août, retour le 18, avec un hôtel, côté hublot, 1 200 € en tout",
        "De Denver a Boston del 12 al 18 de agosto, con hotel, ventanilla, máximo 1.200 euros",
        "מדנוור לבוסטון ב-12.8, חזרה ב-18 באוגוסט, עם מלון, ליד החלון, עד 1,200 יורו",
    ],
)
def test_one_trip_is_read_the_same_in_every_language(text):
    english = "Denver to Boston, 12 to 18 August, with a hotel, window, under €1,200"
    assert (say(text).dialogue.request, say(text).unused) == (request(english), ())


@pytest.mark.parametrize(
    "text",
    [
        "Vorrei prenotare un volo per domani mattina presto",
        "来週の火曜日に大阪へ行きたいです",
        "Мне нужен билет на завтра утром",
    ],
)
def test_a_message_in_another_language_is_said_to_be_unreadable(text):
    result = say(START, text)
    assert (codes(result), result.dialogue.request) == (["unreadable"], request(START))


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("and a cot in the room", "a cot in the room"),
        ("I use a wheelchair", "I use a wheelchair"),
        ("because I have a nut allergy", "I have a nut allergy"),
        ("I'm bringing a cello", "bringing a cello"),
        ("wifi on the plane", "wifi on the plane"),
        ("don't ticket until Ruth signs off", "don't ticket until Ruth signs"),
        ("for Ms. Okafor", "for Ms. Okafor"),
    ],
)
def test_what_no_wish_accounts_for_is_shown_once_and_kept(words, shown):
    assert say(f"{START}, {words}").unused == (shown,)
    later = say(f"{START}, {words}", "aisle")
    assert (later.unused, later.dialogue.unused) == ((), (shown,))


def test_greetings_reasons_and_signatures_are_not_shown():
    text = (
        "Hi team,\nThe client has moved our review, so I need Denver to Boston on 9 Feb.\n"
        "Many thanks,\nCorinne Vasquez\nMedical Affairs | ext. 4412"
    )
    assert (trip(say(text)), say(text).unused) == ("Denver (DEN) > Boston (BOS), 2027-02-09", ())


REQUESTS = [
    "Denver to Boston, 9 to 12 February, with a hotel, nonstop on United, under $900",
    "Please book me from Chicago to Miami next Tuesday, back on Friday after 5pm, aisle",
    "I need a hotel in Lisbon for 3 nights from 4 May, with breakfast",
    "Von Berlin nach Wien am 3. Mai, zurück am 5. Mai, Fensterplatz",
]
UNKNOWN = ["zorblax", "a purple quenk", "with extra flumph", "no grommets", "vorpal snicker snack"]


@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(
    st.sampled_from(REQUESTS),
    st.sampled_from(UNKNOWN),
    st.sampled_from(["{}", ", {},", ". {}."]),
    st.data(),
)
def test_an_unknown_phrase_anywhere_in_a_request_is_shown(text, phrase, setting, data):
    """As not used, as the name of a place that cannot be found, or as a chip of its own."""
    words = text.split()
    position = data.draw(st.integers(0, len(words)))
    is_between_clauses = position in (0, len(words)) or words[position - 1].endswith(",")
    words.insert(position, setting.format(phrase))
    result = say(" ".join(words))
    held = result.dialogue.request
    problems = [problem.text for problem in result.problems]
    shown = [*result.unused, *problems, held.near or "", *held.hotel_names]
    shown.append((held.appointment and held.appointment.title) or "")
    assert phrase.split()[-1] in " ".join(shown)
    if is_between_clauses and setting != "{}":
        assert (trip(result), stay(result)) == (trip(say(text)), stay(say(text)))


@pytest.mark.parametrize(
    "words",
    [
        "Extend my hotel to 13 February",
        "I'm checked in, extend my stay by one night",
        "Add a night to my hotel",
    ],
)
def test_a_booked_stay_can_be_extended_after_it_has_begun(words):
    booked = say("Denver to Boston, 9 to 12 February 2027, with a hotel").dialogue
    result = understand(words, booked, Context(today=date(2027, 2, 11), is_booked=True))
    longer = booked.request.replace(check_out=date(2027, 2, 13), stay_follows_flights=False)
    assert (result.problems, result.dialogue.request) == ((), longer)


@pytest.mark.parametrize(
    ("words", "spends", "airlines"),
    [
        ("use my United credit", True, ("UA",)),
        ("Can you use my flight credit?", True, ()),
        ("don't use my United credit", False, ()),
        ("pay with my credit card", None, ()),
    ],
)
def test_a_credit_is_spent_or_kept_as_asked(words, spends, airlines):
    request = say(START, words).dialogue.request
    assert (request.use_credit, request.airlines) == (spends, airlines)


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["The Austin offsite was great. Now Denver to Boston, 9 Feb"], "2027-02-09"),
        (["It was to be Miami but now it is Boston instead. From Denver, 9 Feb"], "2027-02-09"),
        (["I report to Boston on 9 Feb. I'm out of Denver"], "2027-02-09"),
        (["The ship berths in Boston on 10 Feb so I travel on the 9th from Denver"], "2027-02-09"),
        (
            ["Denver to Boston. I work until noon on 9 Feb, so I can only fly that day"],
            "2027-02-09",
        ),
        (
            ["My boss is in Boston on 8 Feb, I need to go from Denver on 9 Feb, back on 12 Feb"],
            "2027-02-09, 2027-02-12",
        ),
        (
            ["Denver to Boston on 8 Feb, back the same day", "actually it's the 9th"],
            "2027-02-09, 2027-02-09",
        ),
        ([START, "I have a call at 10am so can't fly then"], "2027-02-09, 2027-02-12"),
        ([f"{START}, with a hotel", "Another night in Boston"], "2027-02-09, 2027-02-13"),
    ],
)
def test_cities_and_days_that_are_only_spoken_of_are_not_the_trips(messages, expected):
    assert trip(say(*messages)) == f"Denver (DEN) > Boston (BOS), {expected}"


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("no red-eyes, refundable, Delta or American", "refundable", True),
        ("no 737 MAX", "budget", None),
        ("last time Delta lost my bag", "airlines", ()),
        ("me and Kayleigh", "passengers", 2),
        ("with a hotel, meeting at 2pm at 500 Howard Street", "near", "500 Howard Street"),
    ],
)
def test_a_word_is_read_with_its_neighbours(words, field, value):
    assert getattr(request(f"{START}, {words}"), field) == value


@pytest.mark.parametrize(
    "text",
    [
        "Ich muss am 9. Februar um 10 Uhr in München sein",
        "Need to be in Munich for an 11:30 on 9 February",
    ],
)
def test_a_time_to_be_somewhere_limits_the_landing(text):
    assert request(text).outbound_times.arrive_before == time(10)


@pytest.mark.parametrize(
    "words",
    [
        "they can't be on the same plane",
        "make sure they hold the zorblax",
        "a hybrid if they have one",
    ],
)
def test_a_request_is_not_taken_for_narration(words):
    assert say(f"{START}. {words}").unused


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("I don't drive so please don't book a car", "car", False),
        ("he does not want a rental car", "car", False),
        ("I'll rent a car", "car", True),
        ("anything but spirit or frontier lol", "avoided_airlines", ("NK", "F9")),
        ("Emirates or Qatar would work", "airlines", ("EK", "QR")),
        ("a hotel by the RAI", "near", "RAI"),
        ("for two people starting early", "passengers", 2),
    ],
)
def test_a_wish_is_read_in_everyday_words(words, field, value):
    assert getattr(request(f"{START}, {words}"), field) == value


def test_a_bare_hour_in_the_evening_is_after_noon():
    assert request("Denver to Boston tonight after 8").outbound_times.depart_after == time(20)


def test_a_date_that_ends_in_a_dot_has_its_day_first():
    assert trip(say("Denver to Boston, 04.10. to 08.10.")).endswith("2027-10-04, 2027-10-08")


@pytest.mark.parametrize(
    "messages",
    [
        ["Quick one - Denver to Boston, 9 to 12 February"],
        [
            "Denver to Boston, 9 to 11 February",
            "I'll stay for the Friday session, back on the 12th",
        ],
        ["A visit at Mayo Clinic in Boston, from Denver, 9 to 12 February"],
    ],
)
def test_a_dash_a_session_or_a_venue_moves_neither_end(messages):
    assert trip(say(*messages)) == "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("aisle on the way out, window on the way back", "window"),
        ("1 bag out, 2 bags back", "2 bags"),
        ("for our CTO", "for our CTO"),
    ],
)
def test_what_a_request_cannot_hold_is_shown(words, shown):
    assert say(f"{START}, {words}").unused == (shown,)


def test_someone_elses_city_is_not_the_origin():
    assert request("Denver March 3 to 5. Our client is based in Boston").origin is None
