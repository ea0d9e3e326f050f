import os
from dataclasses import replace

import pytest

from tests.assistant.conversation import codes, say, trip
from tests.assistant.model_server import MODEL_ID, ModelServer, Reply, completion, error
from travelagent.assistant import Intent, Model

REQUEST = "Denver to Boston, 9 to 12 February"
TRIP = "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def test_code_resolves_the_words_that_the_model_quotes(server):
    server.propose(
        origin="Denver", destination="Boston", depart_date="9", return_date="12 February"
    )
    assert trip(say(REQUEST, model=server.model())) == TRIP


def test_the_model_reads_what_the_grammar_cannot(server):
    text = "Denver is where it all ends, Boston where it begins; lie-flat please"
    cabin = {"quote": "lie-flat", "value": "business"}
    server.propose(origin="Boston", destination="Denver", cabin=cabin)
    understanding = say(text, model=server.model())
    assert trip(understanding) == "Boston (BOS) > Denver (DEN)"
    assert understanding.dialogue.request.cabin == "business"


def test_a_whole_range_quoted_for_either_date_is_still_read(server):
    dates = {"depart_date": "9 to 12 February", "return_date": "9 to 12 February"}
    server.propose(origin="Denver", destination="Boston", **dates)
    assert trip(say(REQUEST, model=server.model())) == TRIP


def test_the_reader_records_the_returned_model_the_prompt_and_the_tokens(server):
    server.propose(destination="Boston")
    reader = say(REQUEST, model=server.model()).reader
    assert (reader.name, reader.version, reader.fallback) == (MODEL_ID, "fp_1", None)
    assert (reader.input_tokens, reader.output_tokens) == (120, 30)
    assert len(reader.prompt_hash) == 64


def test_invented_fields_are_dropped(server):
    server.propose(
        destination="Boston",
        hotel_name="The Grand Imaginary",
        cabin={"quote": "first class", "value": "first"},
        intent={"quote": "", "value": "cancel"},
        times=[{"quote": "after 9 pm", "leg": "outbound", "event": "depart"}],
    )
    understanding = say("to Boston", model=server.model())
    assert set(understanding.reader.dropped) == {"hotel_name", "cabin", "intent", "times"}
    assert understanding.dialogue == say("to Boston").dialogue
    assert understanding.intent is Intent.BOOK


@pytest.mark.parametrize("quote", ["2027-03-01", "9 February"])
def test_a_misquoted_date_gives_way_to_the_one_that_was_typed(server, quote):
    server.propose(origin="Denver", destination="Boston", depart_date=quote)
    understanding = say("Denver to Boston on 19 February", model=server.model())
    assert trip(understanding) == "Denver (DEN) > Boston (BOS), 2027-02-19"
    assert understanding.reader.dropped == ("depart_date",)


@pytest.mark.parametrize("quote", ["9 February", "before 9 February"])
def test_a_model_cannot_turn_before_a_day_into_that_day(server, quote):
    server.propose(origin="Denver", destination="Boston", depart_date=quote)
    assert say("Denver to Boston before 9 February", model=server.model()).asks == ("depart_date",)


def test_a_model_cannot_lose_a_city_or_a_wish(server):
    text = "Denver to Boston on 3 May, then Miami on the 5th, home on the 8th, with our dog"
    server.propose(origin="Denver", destination="Miami", depart_date="3 May", return_date="the 5th")
    assert say(text, model=server.model()).dialogue == say(text).dialogue


def test_a_model_cannot_invent_a_city_or_a_wish(server):
    server.propose(
        origin="Denver",
        destination="Boston",
        depart_date="9",
        return_date="12 February",
        stops=[{"quote": "February", "action": "add"}],
        transport=[{"quote": "to", "value": "flight", "wanted": False}],
    )
    assert say(REQUEST, model=server.model()).dialogue.request == say(REQUEST).dialogue.request


def test_words_that_are_no_date_are_refused_though_quoted_truly(server):
    server.propose(depart_date="Boston")
    assert codes(say(REQUEST, model=server.model())) == ["unreadable_date"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (replace(completion("{}"), delay=5), "time-out"),
        (error(429), "rate limit"),
        (error(401), "HTTP 401"),
        (error(503), "HTTP 503"),
        (completion(None, refusal="I cannot help with that."), "refusal"),
        (completion(None, finish_reason="content_filter"), "refusal"),
        (completion('{"origin": "Den', finish_reason="length"), "invalid reply"),
        (completion("You're all set!"), "invalid reply"),
        (completion('{"passengers": 2}'), "invalid reply"),
        (completion(None), "invalid reply"),
        (Reply("{}"), "invalid reply"),
        (Reply("<h1>Welcome</h1>", content_type="text/html"), "invalid reply"),
    ],
)
def test_a_failed_call_is_not_repeated_and_the_parser_answers(server, reply, reason):
    server.script.append(reply)
    understanding = say(REQUEST, model=server.model(timeout=0.5 if reply.delay else 5))
    assert trip(understanding) == TRIP
    assert (understanding.reader.name, understanding.reader.fallback) == ("built-in parser", reason)
    assert len(server.requests) == 1


def test_the_parser_answers_when_the_server_is_down():
    with ModelServer() as server:
        model = server.model()
    assert say(REQUEST, model=model).reader.fallback == "unreachable"


def test_the_model_is_sent_only_the_pending_question_and_the_message(server):
    server.propose(destination="Boston")
    server.propose(date="tomorrow")
    say("Boston", "tomorrow", model=server.model(), home_airport="ORD")
    first, second = server.requests
    assert second["messages"] == [
        *first["messages"][:-1],
        {"role": "assistant", "content": "What day do you leave?"},
        {"role": "user", "content": "tomorrow"},
    ]
    assert second["response_format"]["json_schema"]["strict"] is True


def test_buttons_stop_and_refused_messages_never_call_the_model(server):
    server.propose(origin="Denver", destination="London", depart_date="9 May")
    messages = ("Denver to London on 9 May", "Any London airport", "", "x" * 4001, "stop")
    understanding = say(*messages, model=server.model())
    assert trip(understanding) == "Denver (DEN) > London (any airport), 2027-05-09"
    assert understanding.intent is Intent.CANCEL
    assert len(server.requests) == 1


def test_the_key_is_not_in_the_models_repr():
    assert "s3cret" not in repr(Model(name="any", api_key="s3cret"))


@pytest.mark.live_model
@pytest.mark.parametrize(
    "text", [REQUEST, "I need a hotel in Lisbon tomorrow for two nights", "Oslo to Lima on 4 May"]
)
def test_a_real_model_keeps_the_contract(text):
    """On the contract and not the values, which a small model gets wrong."""
    if not (name := os.environ.get("OPENAI_MODEL")):
        pytest.skip("OPENAI_MODEL does not name a model")
    key, base_url = os.environ.get("OPENAI_API_KEY", ""), os.environ.get("OPENAI_BASE_URL")
    understanding = say(text, model=Model(name=name, api_key=key, base_url=base_url, timeout=300))
    reader, request = understanding.reader, understanding.dialogue.request
    print(trip(understanding), understanding.intent, codes(understanding), reader)  # noqa: T201
    assert reader.fallback is None
    assert reader.name != "built-in parser"
    assert reader.input_tokens > 0
    assert reader.output_tokens > 0
    assert all(place.city in text for place in (request.origin, request.destination) if place)
    assert all(name.lower() in text.lower() for name in request.hotel_names)
