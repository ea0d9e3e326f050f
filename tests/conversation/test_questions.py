import pytest
from django.urls import reverse

from audit.disclosure import notice_text
from bookings.models import FaqEntry
from policy.engine.rules import GroundRule, Subject
from policy.selectors import published_policy
from tests.conversation.talk import add_rules, audited, options, reply

UNKNOWN = "I do not know"


@pytest.fixture
def world(small_world):
    return small_world


def test_the_policy_is_quoted_word_for_word_and_named(world):
    sentences = published_policy().sentences([])
    for question, words in {
        "What's the hotel cap in Paris?": "$350 a night",
        "How much can I spend on a hotel?": "$350 a night",
        "Can I fly business class?": "Fly economy",
        "Am I allowed to fly Spirit?": "Spirit Airlines",
        "Do I need approval?": "$1,000",
    }.items():
        source, *passages = world.ask(question).last_words.split("\n")
        assert source == "The travel policy, version 1:"
        assert any(words in passage and passage in sentences for passage in passages), question


def test_a_rule_is_quoted_with_its_exceptions(world):
    add_rules(GroundRule(name="Medical need", excuses=(Subject.CABIN,)))
    assert "“Medical need” is a ground" in world.ask("Can I fly business?").last_words


@pytest.mark.long
def test_sharing_words_with_a_source_is_not_being_answered_by_it(world):
    FaqEntry.objects.create(
        question="Can I claim a taxi fare afterwards?", answer="Yes, within 90 days."
    )
    trip = world.ask().choose()
    for question in (
        "Can I claim a bereavement fare afterwards?",
        "Will I get a refund if my father dies?",
        "What is the policy on pets?",
        "What is the baggage limit on this flight?",
        "Is there a limit on hotel laundry?",
        "Can I upgrade with my own miles?",
        "Is this a business trip?",
        "Can I claim the fare?",
        "Am I allowed to take spirits?",
        "Is this a real hotel?",
    ):
        assert reply(trip.say(question)).startswith(UNKNOWN), question
    assert "desk@example.com" in trip.last_words
    assert audited(trip, "node.answer")[-1]["verdict"] == []


def test_an_entry_that_a_travel_manager_writes_in_the_admin_is_quoted(world, client):
    client.force_login(world.people["travel_manager"])
    entry = {
        "question": "Can I claim a bereavement fare afterwards?",
        "also_asked_as": "Do we have compassionate fares?",
        "answer": "No. Call the desk before you fly.",
        "published": "on",
    }
    assert client.post(reverse("admin:bookings_faqentry_add"), entry).status_code == 302
    trip = world.ask("are there compassionate fares?")
    assert trip.last_words == f"The travel desk’s FAQ, “{entry['question']}”:\n{entry['answer']}"
    assert audited(trip, "node.answer")[0]["verdict"][0]["passages"] == [entry["answer"]]
    FaqEntry.objects.update(published=False)
    assert trip.say(entry["question"]).last_words.startswith(UNKNOWN)


def test_an_offer_answers_for_itself(world):
    trip = world.offered()
    second = options(trip, "hotel")[1]
    source, passage = reply(trip.say("Is the second hotel refundable?")).split("\n")
    assert (source, passage.split(",")[0]) == ("The offer’s own terms:", second["name"])
    assert ("free to cancel" in passage) == second["refundable"]
    quote = trip.choose()["quote"]
    assert quote["terms"][0] in reply(trip.say("What if I cancel?"))
    assert f"The total is ${quote['total']['amount']}" in reply(trip.say("How much is it?"))


def test_a_request_and_a_question_in_one_message_are_both_dealt_with(world):
    trip = world.ask("Boston, 3 to 5 March. Can I fly business?")
    assert "Fly economy" in reply(trip)
    assert (trip["state"], trip["request"]["cabin"]) == ("offered", None)


def test_a_fresh_conversation_reports_the_travelers_own_bookings_only(world):
    reference = world.quoted().confirm()["reservations"][0]["reference"]
    mine = world.ask("What's the status of my trip?").last_words
    assert "Chicago to San Francisco, Tue 9 Feb 2027: confirmed" in mine
    assert reference in mine
    assert "lands at SFO Tue 09 Feb" in world.ask("When do I land?").last_words
    theirs = world.ask("What's the status of my trip?", role="approver").last_words
    assert theirs == "I find no booked trip of yours."


def test_cancelling_or_changing_from_another_conversation_claims_nothing(world):
    world.quoted().confirm()
    planning = world.ask("Boston on 3 March")
    for trip in (world.ask("Cancel my trip"), planning.say("cancel my San Francisco trip")):
        assert "I have not cancelled anything" in trip.last_words
        assert trip["state"] != "closed"
    assert "I have not changed anything" in world.ask("Change my flight to 10 Feb").last_words


@pytest.mark.parametrize("question", ["Are you a bot?", "hang on, am I talking to a real person?"])
def test_asking_whether_it_is_a_bot_repeats_the_notice(world, question):
    trip = world.ask(question)
    assert reply(trip) == notice_text()
    assert len(audited(trip, "disclosure.shown")) == 2
