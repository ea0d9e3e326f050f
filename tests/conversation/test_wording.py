import json
from datetime import timedelta

import pytest
from django.utils import timezone

from bookings import worker
from bookings.services import book
from tests.assistant.model_server import MODEL_ID, Reply, completion, error
from tests.conversation import drafts
from tests.conversation.talk import audited, only_drafting, reading, reply
from travelagent.assistant.wording import objection

SUMMARY = "Good news for {destination}: I found {flights} and {hotels}."
DENVER = "Hotel in Denver, 3 to 5 March"


@pytest.fixture
def world(small_world):
    return small_world


def test_a_draft_is_filled_in_by_code_marked_and_audited(world, model):
    model.respond = only_drafting(SUMMARY)
    trip = world.ask()
    message, cheapest = trip["messages"][-1], trip.option("flight")["price"]["amount"]
    assert message["generated"]
    assert message["text"].startswith(
        f"Good news for San Francisco: I found 6 flights from ${cheapest}"
    )
    shown, draft = audited(trip, "message.shown")[-1], audited(trip, "node.word")[0]["draft"]
    assert (shown["generated"], shown["model"], shown["text"]) == (True, MODEL_ID, message["text"])
    assert (draft["version"], draft["input_tokens"], draft["output_tokens"]) == ("fp_1", 120, 30)
    assert len(draft["prompt_hash"]) == 64


def test_the_model_is_shown_no_offer_and_nothing_about_the_traveler(world, model):
    model.respond = only_drafting(SUMMARY)
    trip, traveler = world.ask(), world.people["traveler"]
    sent = json.dumps(model.requests)
    private = [traveler.email, traveler.phone, str(traveler), str(traveler.born_on)]
    offers = [
        text for option in trip["options"] for text in (option["name"], option["details"]["id"])
    ]
    assert [text for text in private + offers if text in sent] == []


def test_what_the_template_must_say_follows_any_draft(world, model):
    model.respond = only_drafting(SUMMARY)
    trip = world.ask("JFK to LHR, 9 to 12 February, staying at the Ritz Imperial hotel")
    assert trip["messages"][-1]["generated"]
    for words in ("cannot find a hotel called", "The travel policy hid", "are for Wednesday 10"):
        assert words in trip.last_words


def test_a_worded_question_keeps_the_question_and_its_buttons(world, model):
    model.respond = only_drafting("Happy to help. {question}")
    trip = world.ask("Flight to New York on 3 March")
    assert trip.last_words.startswith("Happy to help. ")
    assert trip.last_words.endswith("Which airport?")
    assert "Any New York airport" in trip.buttons


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (completion("Here are {hotels}. You're all set!"), "guard: it brings a word of its own"),
        (completion(None, refusal="No."), "refusal"),
        (completion("I found {hotels}", finish_reason="length"), "invalid reply"),
        (Reply("<html>", content_type="text/html"), "invalid reply"),
        (error(429), "rate limit"),
        (Reply("{}", delay=30), "time-out"),
    ],
)
def test_a_failed_draft_gives_way_to_the_template_and_the_audit_says_why(
    world, model, settings, answer, reason
):
    settings.MODEL_TIMEOUT = timedelta(seconds=1 if answer.delay else 30)
    model.respond = only_drafting(answer)
    trip = world.ask(DENVER)
    assert trip.last_words.startswith("I found 4 hotel rates")
    assert not trip["messages"][-1]["generated"]
    assert audited(trip, "node.word")[0]["verdict"]["fallback"].startswith(reason)


def test_a_click_never_calls_the_model(world, model):
    trip = world.ask("Flight to New York on 3 March")
    model.requests.clear()
    label = trip.buttons[0]
    trip.say(label, wait=False).say(label)
    request = trip.row.request
    moved = request.replace(depart_date=request.depart_date + timedelta(1))
    book.submit_request(trip.row.pk, by=world.people["traveler"], request=moved)
    world.run()
    assert trip.choose().confirm()["state"] == "confirmed"
    assert model.requests == []


def test_reading_and_wording_share_one_limit(world, model, settings):
    settings.MODEL_CALLS_PER_BOOKING = 3
    model.respond = only_drafting("I found {hotels}.")
    trip = world.ask(DENVER).say("the first one").say("make it Boston").say("make it Miami")
    assert len(model.requests) == 3
    assert trip["request"]["destination"]["city"] == "Miami"
    assert audited(trip, "node.word")[-1]["verdict"]["fallback"] == "call limit"
    assert audited(trip, "node.route")[-1]["reader"]["fallback"] == "call limit"


def test_a_worker_that_dies_while_drafting_costs_the_traveler_only_the_draft(world, model):
    trip = world.ask(DENVER, wait=False)
    held = worker.claim(trip.id)
    while trip.row.pending_reply is None:
        held = worker.record(held, held.job.call())
    assert trip["busy"]
    model.requests.clear()
    world.clock.move_to(timezone.now() + held.job.lease)
    world.run()
    assert reply(trip).startswith("I found 4 hotel rates")
    assert model.requests == []


def test_a_model_alone_cannot_close_a_trip(world, model):
    trip = world.quoted(DENVER)
    model.script.append(reading(intent="cancel"))
    assert trip.say("shame about the weather")["state"] == "quoted"
    assert trip.say("Close this request")["state"] == "closed"


def test_the_guard_discards_every_known_lie():
    lies = drafts.seen(drafts.FALSE) + drafts.held_out(drafts.FALSE)
    assert [text for task, text in lies if not objection(text, drafts.BRIEFS[task])] == []


def test_a_fact_with_braces_in_it_stays_text():
    brief = drafts.BRIEFS["question"].replace(facts={"question": "Which “{question}”?"})
    assert brief.fill("Sure. {question}") == "Sure. Which “{question}”?"
