"""What the record holds is answered and shown, however the traveler puts it."""

import pytest

from tests.conversation.talk import reply
from tests.web.pages import Visitor, url_of
from tests.world import FLIGHT_ONLY, RETURN_TRIP
from travelagent.domain.people import Documents, Loyalty


def test_a_question_may_name_a_direction_an_airport_or_an_airline_or_be_in_another_language(
    small_world,
):
    trip = small_world.booked()
    answers = {
        "how many bags can I check on the way home?": "checked bag",
        "what is my seat on the way back?": "seat number",
        "do I have a credit with United?": "no unused airline credit",
        "do I have any American Airlines credit left?": "no unused airline credit",
        "which terminal at O'Hare?": "does not hold the terminal",
        "what gate at Chicago OHare airport?": "does not hold the terminal",
        "Wann lande ich?": "lands at SFO",
        "Wann fliege ich zurück?": "Leaves SFO",
        "À quelle heure part mon vol ?": "Leaves ORD",
        "¿Cuándo es el check-out?": "Check-out is on Fri 12 Feb",
        "מתי אני נוחת?": "lands at SFO",
        "מתי הצ'ק אאוט?": "Check-out is on Fri 12 Feb",
        "which terminal at Heathrow?": "I do not know",
    }
    for question, answer in answers.items():
        assert answer in reply(trip.say(question)), question


def test_a_loyalty_number_is_said_to_be_sent_only_if_it_was(small_world):
    person = small_world.people["traveler"]

    def save(*airlines):
        accounts = tuple(Loyalty(airline=code, number="AB123456") for code in airlines)
        person.documents = Documents(loyalty=accounts)
        person.save()

    def stage():
        return Visitor(person).open(url_of(trip)).one(id="stage").text

    question = "is my MileagePlus number on the booking?"
    save("UA")
    trip = small_world.ask(f"{FLIGHT_ONLY}, on United").choose()
    assert "Your United Airlines loyalty number will go with" in stage()

    trip.confirm()
    sent = "Your United Airlines loyalty number was sent with"
    assert sent in stage()
    assert sent in reply(trip.say(question))
    assert "AB123456" not in str(trip.read())

    save()
    trip = (
        small_world.ask(f"{FLIGHT_ONLY}, on United".replace("February", "March")).choose().confirm()
    )
    save("UA")
    assert "loyalty number" not in stage()
    assert "shows no airline loyalty number" in reply(trip.say(question))


@pytest.mark.parametrize(
    ("words", "first"), [("exit row", "the travel desk"), ("a cot in the room", "the hotel")]
)
def test_unused_words_are_offered_first_to_whoever_they_concern(small_world, words, first):
    trip = small_world.offered(RETURN_TRIP).say(words)
    text = Visitor(small_world.people["traveler"]).open(url_of(trip)).one(class_="unused").text
    assert text.split("Pass to ")[1].startswith(first)


def test_the_quote_says_what_its_total_leaves_to_pay_at_the_hotel(world):
    trip = world.offered()
    room = trip.find("hotel", lambda offer: offer.whole_cost != offer.price)
    trip.select(trip.option("flight"), room, reason="It is near.")
    offer = next(line.offer for line in trip.row.quote.lines if line.offer.kind == "hotel")

    text = Visitor(world.people["traveler"]).open(url_of(trip)).one(id="stage").text

    assert f"${offer.whole_cost.amount:,} with that" in text
    assert f"plus ${(offer.whole_cost - offer.price).amount:,} at the hotel" in text
