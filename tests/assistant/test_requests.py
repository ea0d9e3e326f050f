import pytest

from tests.assistant.conversation import codes, say, stay, trip
from travelagent.assistant import Intent
from travelagent.domain.money import Money

ROUTE = "Denver (DEN) > Boston (BOS)"


def request(*messages, **context):
    return say(*messages, **context).dialogue.request


def test_a_whole_trip_in_one_sentence_is_ready_to_search():
    result = say("Chicago to San Francisco, 9 to 12 February, with a hotel", home_airport="ORD")
    assert trip(result) == "Chicago (ORD) > San Francisco (SFO), 2027-02-09, 2027-02-12"
    assert stay(result) == "2027-02-09, 2027-02-12"
    assert result.dialogue.request.stay_follows_flights
    assert (result.intent, result.dialogue.question, result.problems) == (Intent.BOOK, None, ())


@pytest.mark.parametrize(
    "text",
    [
        "from Denver to Boston, 2027-02-09 to 2027-02-12",
        "DEN-BOS 9FEB-12FEB",
        "den to bos feb 9-12",
        "\x1b[1mDenver\x1b[0m to\u00a0Boston, 9 to 12 February",
        "Denver → Boston 2/9 – 2/12",
        "DENVER TO BOSTON FEBRUARY 9 RETURNING FEBRUARY 12",
        "To Boston from Denver between 9 and 12 February",
        "Leaving Denver for Boston on Tue Feb 9th, returning from Boston to Denver on the 12th",
        "I'm in Denver and must be in Boston on the ninth of February, home on Friday",
        "Back on 12 Feb, out on 9 Feb, Denver to Boston via Chicago",
        "Denver to Boston on 9 Feb for three nights",
        "Denver to Boston on 9 Feb, back three days later",
        "Denver to Miami, no wait, Boston, 9 to 12 Feb",
        "Denver to Boston, not Miami, on 8 Feb, sorry, 9 Feb, until 12 Feb",
        "Denvr to Bostn, 02.09.2027 - 02.12.2027",
        "From: Denver\nTo: Boston\nDepart: 9 February 2027\nReturn: 12 February 2027",
        "departure denver, destination boston, departing feb 9, feb 12 for the return",
        "Denver, CO to Boston, Massachusetts from the 9th to the 12th of February",
        "A return flight from Denver to Boston on Feb. 9, 2027, coming back Feb. 12",
        "Denver to Boston and back, 9 to 12 Febuary",
        "Denver to Boston Feb 9-Feb 12",
        "Denver to Boston Feb. 9-12, 2027",
        "Boston, 9-12 Feb, out of Denver",
        "Denver to Boston 9th–12th Feb ’til the conference ends",
    ],
)
def test_one_trip_is_read_the_same_however_it_is_put(text):
    result = say(text)
    assert (trip(result), result.problems) == (f"{ROUTE}, 2027-02-09, 2027-02-12", ())
    assert not result.dialogue.request.wants_hotel


def test_a_pasted_mail_is_read_without_its_headers_and_signature():
    result = say(
        "From: Sam Austin <sam@example.com>\r\nDate: Monday, December 21, 2026 9:14 AM\r\n"
        "To: Charlotte\r\nSubject: Customer visit\r\n\r\nHi Charlotte,\r\n\r\n"
        "Could you please book me on a flight from Denver over to San\r\n"
        "Francisco on Jan 12, coming back Jan 15? I'll need a hotel too.\r\n\r\n"
        "Thanks,\r\nSam Austin\r\nSales, based in London\r\n+44 20 7946 0000"
    )
    assert trip(result) == "Denver (DEN) > San Francisco (SFO), 2027-01-12, 2027-01-15"
    assert result.dialogue.request.kind == "both"


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("today", "2026-12-25"),
        ("the day after tomorrow", "2026-12-27"),
        ("Monday", "2026-12-28"),
        ("this Sunday", "2026-12-27"),
        ("next Friday", "2027-01-01"),
        ("Wednesday next week", "2026-12-30"),
        ("a week from Tuesday", "2027-01-05"),
        ("in a fortnight", "2027-01-08"),
        ("the 4th", "2027-01-04"),
        ("the 15th of next month", "2027-01-15"),
        ("Friday the 29th", "2027-01-29"),
        ("May twenty-ninth", "2027-05-29"),
        ("3 days after January 12th", "2027-01-15"),
        ("New Year's Eve", "2026-12-31"),
        ("Easter", "2027-03-28"),
        ("23/Sep/2027", "2027-09-23"),
        ("25/03", "2027-03-25"),
    ],
)
def test_dates_count_from_the_travelers_today(words, day):
    assert trip(say(f"Denver to Boston {words}")) == f"{ROUTE}, {day}"


@pytest.mark.parametrize(
    ("words", "dates"),
    [
        ("30 December to 4 January", "2026-12-30, 2027-01-04"),
        ("28 to 3 March", "2027-02-28, 2027-03-03"),
        ("January 29 to the 2nd", "2027-01-29, 2027-02-02"),
        ("Monday to Thursday", "2026-12-28, 2026-12-31"),
        ("Tuesday, back the same day", "2026-12-29, 2026-12-29"),
        ("03/04 to 15/04", "2027-04-03, 2027-04-15"),
        ("for a week from 3 May", "2027-05-03, 2027-05-10"),
    ],
)
def test_each_end_of_a_range_completes_the_other(words, dates):
    assert trip(say(f"Denver to Boston {words}")) == f"{ROUTE}, {dates}"


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("JFK to Heathrow", "New York (JFK) > London (LHR)"),
        ("New York JFK to Paris CDG", "New York (JFK) > Paris (CDG)"),
        ("Madrid, no wait, Barcelona", "? > Barcelona (BCN)"),
        ("NYC to LON", "New York > London"),
        ("AUS to SAT 9 Feb", "Austin (AUS) > San Antonio (SAT), 2027-02-09"),
        ("Philly to Vegas", "Philadelphia (PHL) > Las Vegas (LAS)"),
        ("departure hydrabad arrival kolkatta", "Hyderabad (HYD) > Kolkata (CCU)"),
        ("Palo Alto to Ann Arbor", "Palo Alto (SFO) > Ann Arbor (DTW)"),
        ("Portland, OR to London, Ontario", "Portland, OR (PDX) > London, ON (YXU)"),
        ("Zürich to São Paulo (GRU)", "Zurich (ZRH) > São Paulo (GRU)"),
        ("fly to nice from St. Louis", "St. Louis (STL) > Nice (NCE)"),
        ("LA to London on Monday", "Los Angeles (LAX) > London, 2026-12-28"),
        ("Anchorage to Seattle on Alaska", "Anchorage (ANC) > Seattle (SEA)"),
        ("Chicago (MDW) to London (any airport)", "Chicago (MDW) > London (any airport)"),
    ],
)
def test_places_are_known_by_city_airport_code_nickname_or_misspelling(text, route):
    assert trip(say(text)) == route


@pytest.mark.parametrize(
    "text",
    [
        "Have a nice day",
        "I want to sit in economy",
        "My name is Charlotte and I need to book a flight",
        "I'd like to split the cost and get a good deal",
        "Looking forward to hearing from you",
    ],
)
def test_ordinary_words_are_not_places(text):
    result = say(text)
    assert (trip(result), result.problems) == ("? > ?", ())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Boston 9-12 Feb", None),
        ("Boston 9-12 Feb, flight only", "flight"),
        ("Boston 9-12 Feb, no hotel", "flight"),
        ("Boston on 9 Feb, one way", "flight"),
        ("Fly me to Boston 9-12 Feb, I don't need a room", "flight"),
        ("Boston 9-12 Feb, hotel only", "hotel"),
        ("Hotel only in Boston from 9 to 12 February", "hotel"),
        ("Denver to Boston 9-12 Feb, just the hotel", "hotel"),
        ("Somewhere to stay in Boston 9-12 Feb, I already have a flight", "hotel"),
        ("A hotel near Boston 9-12 Feb, as my flight lands late", "hotel"),
        ("Boston 9-12 Feb with a hotel", "both"),
        ("Boston with a hotel, 9-12 Feb", "both"),
        ("Flight and hotel for Boston, 9-12 Feb", "both"),
        ("Denver to Boston 9-12 Feb. I'll need a room as well.", "both"),
    ],
)
def test_the_kind_of_booking_follows_what_was_asked_for(text, kind):
    result = say(text, home_airport="DEN")
    assert (result.dialogue.request.kind, result.dialogue.question) == (kind, None)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the Tabacon Springs Eco-Lodge in Boston", "Tabacon Springs Eco-Lodge"),
        ("i need the tabacon springs eco-lodge in boston", "tabacon springs eco-lodge"),
        ("stay at the Marlowe House in Boston", "Marlowe House"),
        ("Boston, a room at the Paris Grand on 9 Feb", "Paris Grand"),
        ("Book the Savoy in Boston", "Savoy"),
        ("Boston, preferably the Hilton Denver Road", "Hilton Denver Road"),
        ("a Boston hotel", None),
        ("Book A Cheap Hotel In Boston", None),
        ("a hotel at Boston airport", None),
        ("a meeting at the Hynes Convention Center in Boston", None),
    ],
)
def test_a_named_hotel_is_kept_as_typed_and_is_not_a_place(text, name):
    held = request(text)
    assert (held.hotel_names, held.destination.city, held.origin) == (
        (name,) if name else (),
        "Boston",
        None,
    )


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("3 premium economy tickets", 3),
        ("two adults and a child", 3),
        ("my wife and I", 2),
        ("me and two colleagues", 3),
        ("a family of four", 4),
        ("5 people, 3 adults and 2 children", 5),
        ("a room for 2 on 3 May", 2),
        ("just me", 1),
        ("a one way flight for 2 nights", None),
        ("to visit my sister and I need a flight", None),
    ],
)
def test_the_party_is_counted(text, size):
    assert request(text).passengers == size


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("Denver to Boston in business", "cabin", "business"),
        ("a business trip to Boston", "cabin", None),
        ("coach, not first class", "cabin", "economy"),
        ("Denver to Boston on Delta", "airlines", ("DL",)),
        ("with british airways", "airlines", ("BA",)),
        ("anything but United", "airlines", ()),
        ("to the United Kingdom", "airlines", ()),
        ("no layovers", "nonstop", True),
        ("one stop is fine", "nonstop", False),
        ("under $1,250.50", "budget", Money.of("1250.50", "USD")),
        ("1.200 euros all in", "budget", Money.of(1200, "EUR")),
        ("JPY 48500", "budget", Money.of(48500, "JPY")),
        ("max 2k", "budget", Money.of(2000, "GBP")),
        ("2 people, £300 each", "budget", Money.of(600, "GBP")),
        ("a hotel for £150 a night", "budget", None),
        ("a hotel for £150 a night", "nightly_budget", Money.of(150, "GBP")),
    ],
)
def test_wishes_are_read(text, field, value):
    assert getattr(request(text, currency="GBP"), field) == value


@pytest.mark.parametrize(
    ("words", "outbound", "homeward"),
    [
        (
            "not too early, land before 2 pm",
            {"depart_after": "08:00", "arrive_before": "14:00"},
            {},
        ),
        (
            "Monday morning, back Friday after 5",
            {"depart_before": "12:00"},
            {"depart_after": "17:00"},
        ),
        ("between 9 and 11am", {"depart_after": "09:00", "depart_before": "11:00"}, {}),
        ("around 16:30", {"depart_after": "14:30", "depart_before": "18:30"}, {}),
        ("on 9 Feb for a meeting at 2pm. Good morning!", {"arrive_before": "12:30"}, {}),
    ],
)
def test_times_of_day_limit_the_right_leg(words, outbound, homeward):
    def limits(window):
        return {name: f"{value:%H:%M}" for name, value in window if value}

    held = request(f"Denver to Boston {words}")
    assert (limits(held.outbound_times), limits(held.return_times)) == (outbound, homeward)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("stop", "cancel"),
        ("Cancel", "cancel"),
        ("never mind", "cancel"),
        ("Please cancel my trip to Boston", "cancel"),
        ("Can you cancel this booking?", "cancel"),
        ("never mind, make it Boston", "book"),
        ("non-stop please", "book"),
        ("a hotel in Boston that I can cancel", "book"),
        ("Can I cancel for free?", "question"),
        ("Can I claim a bereavement fare afterwards?", "question"),
        ("Am I allowed to fly business?", "question"),
        ("Could you find me a flight to Boston?", "book"),
        ("What about Tuesday?", "book"),
        ("I need to move my flight to Friday", "change"),
        ("Is my hotel confirmed?", "status"),
        ("thanks!", "other"),
    ],
)
def test_messages_are_routed(text, intent):
    assert say(text).intent == intent


def test_a_question_changes_nothing():
    before = say("Denver to Boston on 9 Feb")
    after = say("Denver to Boston on 9 Feb", "What is the hotel cap in London on 3 May?")
    assert (after.intent, after.dialogue) == (Intent.QUESTION, before.dialogue)


def test_a_hotel_in_another_city_is_refused_rather_than_ignored():
    result = say("Denver to Boston on 3 May, with a hotel in Miami")
    assert codes(result) == ["several_destinations"]
