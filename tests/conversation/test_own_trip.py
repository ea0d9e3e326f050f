"""Questions about one's own trip are answered from its record, and a person can be asked for."""

import pytest

from bookings.models import AirlineCredit, Case, Notice
from bookings.services import desk
from tests.conversation.talk import quoted, reply
from tests.web.pages import BOTH, Visitor, url_of
from tests.world import FLIGHT_ONLY

UNKNOWN = "I do not know"
QUESTIONS = {
    "Check-out is on Fri 12 Feb.": [
        "when do I check out?",
        "What time is checkout",
        "what day do we check out of the hotel?",
        "Remind me when check-out is",
        "how many nights am I staying?",
    ],
    "Check-in is on Tue 09 Feb.": ["When can I check in?", "when is my hotel check-in"],
    "changeable": [
        "what is the change fee?",
        "How much does it cost to change my flight?",
        "is there a fee for changing?",
        "is my ticket changeable",
    ],
    "checked bag": [
        "how many bags do I get?",
        "What's my baggage allowance?",
        "is luggage included",
        "Can I bring a carry-on?",
        "does my fare include a checked bag?",
    ],
    "{address}": ["where is the hotel?", "Where am I staying", "what's the hotel's address?"],
    "free to cancel until": [
        "can I still cancel for free?",
        "What's the cancellation deadline?",
        "is the room refundable?",
    ],
    "does not hold the terminal": [
        "which terminal?",
        "Which terminal at ORD?",
        "What gate do I leave from?",
        "what terminal is my flight home",
    ],
    "{flight}": ["what's my flight number?", "Which airline am I flying?", "which flight am I on"],
    "lands at SFO": [
        "when does my flight leave?",
        "What time do we land in San Francisco?",
        "when do I fly back",
    ],
    "ORD to SFO takes": ["how long is the flight?"],
    "(SFO)": ["which airport do I land at?"],
    "is in economy": ["what class am I in?"],
    "no seat number": ["what's my seat?", "where am I sitting?"],
    "no unused airline credit": ["do I have any credits?", "Have I got a voucher left?"],
}


@pytest.fixture
def world(small_world):
    return small_world


def ask_all(trip, wordings=None):
    """With `wordings`, only so many ways of putting each question."""
    facts = {
        "address": quoted(trip, "hotel").address,
        "flight": quoted(trip, "flight").segments[0].flight,
    }
    before = trip["state"], trip["request"]
    for answer, questions in QUESTIONS.items():
        for question in questions[:wordings]:
            trip.say(question)
            said = trip.row.messages.filter(
                pk__gt=trip.row.messages.filter(speaker="user").last().pk
            )
            assert [message.topic for message in said] == ["answer"], question
            assert answer.format(**facts) in said[0].text, question
            assert "travel policy" not in said[0].text, question
    assert (trip["state"], trip["request"], trip["unused"]) == (*before, [])


@pytest.mark.long
def test_a_quote_answers_and_stays_as_it_is(world):
    trip = world.quoted()
    ask_all(trip, wordings=1)
    assert "It is not booked, so it has no" in reply(trip.say("what's my confirmation number?"))


@pytest.mark.long
@pytest.mark.parametrize("stage", ["quoted", "booked"])
def test_every_wording_is_answered_and_changes_nothing(world, stage):
    ask_all(getattr(world, stage)())


def test_a_booked_trip_gives_its_confirmation_numbers(world):
    trip = world.booked()
    flight, hotel = (trip.part(kind)["reference"] for kind in ("flight", "hotel"))
    for question in ("what's my confirmation number?", "What is the booking reference"):
        said = reply(trip.say(question))
        assert (flight in said, hotel in said) == (True, True), question
    said = reply(trip.say("what is the hotel confirmation code?"))
    assert (flight in said, hotel in said) == (False, True)
    assert flight in world.ask("what's my PNR?").last_words
    assert "Check-out is on Fri 12 Feb." in reply(trip.say("when do I check out?"))
    assert "changeable" in reply(trip.say("what is the change fee?"))
    assert (trip["change"], trip["cancellation_quote"]) == (None, None)


def test_a_companion_is_not_shown_anothers_confirmation_number(world):
    trip = world.booked(room=None, **BOTH).say("what are our confirmation numbers?")
    mine, theirs = (trip.part("flight", who)["reference"] for who in BOTH["travelers"])
    trip.role = "traveler"
    assert (mine in trip.last_words, theirs in trip.last_words) == (True, False)


def test_a_trip_without_a_hotel_says_so(world):
    trip = world.quoted(FLIGHT_ONLY)
    assert "No hotel is chosen or booked." in reply(trip.say("when do I check out?"))
    assert "No hotel is booked." in reply(trip.confirm().say("where is the hotel?"))


def test_credits_are_listed_to_their_owner_alone(world):
    world.booked("unvoidable", None).cancel()
    credit = AirlineCredit.objects.get()
    trip = world.ask("How much airline credit do I have?")
    assert f"{credit.amount}, code {credit.code}" in trip.last_words
    trip.role = "approver"
    assert trip.last_words == "This answer is private."


@pytest.mark.long
def test_a_question_that_the_record_does_not_answer_is_said_not_to_be(world):
    trip = world.booked()
    for question in (
        "When does the hotel bar close?",
        "When do I land in Boston?",
        "Where is the nearest pharmacy?",
        "Can I leave my bags at the hotel?",
        "Is there wifi on the flight?",
        "Which credit card was used?",
        "What is the weather there?",
    ):
        assert UNKNOWN in reply(trip.say(question)), question


@pytest.mark.parametrize("stage", ["new", "quoted", "booked"])
def test_asking_for_a_person_reaches_the_desk_with_a_phone_number(world, stage):
    trip = world.ask("hello") if stage == "new" else getattr(world, stage)()
    state, phone = trip["state"], world.people["traveler"].phone
    said = reply(trip.say("I need a person"))
    case = Case.objects.get()
    assert "I have asked the travel desk to get in touch" in said
    assert (f"Case {case.pk}" in said, phone in said, phone in case.summary) == (True,) * 3
    assert phone in Notice.objects.get(recipient="desk@example.com").text
    assert "already has your request" in reply(trip.say("I'm stuck, I need a person now"))
    assert (trip["state"], trip["open_cases"]) == (state, 1)
    assert phone not in Visitor(world.people["approver"]).open(url_of(trip)).text

    manager = Visitor(case.assignee)
    assert "Close with an answer" in manager.open(f"/admin/bookings/case/{case.pk}/change/").text
    desk.act(case.pk, desk.Action.ACCEPT, by=case.assignee, text="We spoke at ten.")
    world.run()
    assert (trip["state"], trip["open_cases"]) == (state, 0)
    assert "We spoke at ten." in trip.last_words
