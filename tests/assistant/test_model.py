import json
import os
import re
from dataclasses import replace
from datetime import date, time

import pytest

from tests.assistant.conversation import buttons, codes, say, trip
from tests.assistant.model_server import (
    MODEL_ID,
    ModelServer,
    Reply,
    completion,
    day,
    error,
    place,
    wish,
)
from travelagent.assistant import Intent, Model

REQUEST = "Denver to Boston, 9 to 12 February"
TRIP = "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"
ROUTE = [place("Denver", "origin"), place("Boston")]


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def test_the_model_gives_values_in_any_language_and_code_does_the_calendar(server):
    text = "Da Milano a Monaco di Baviera martedì prossimo, torno il giorno dopo, con un albergo"
    server.propose(
        places=[
            place("Milano", "origin", "Milan", "IT"),
            place("Monaco di Baviera", city="Munich", country="DE"),
        ],
        days=[
            day("martedì prossimo", weekday="tuesday", week="next"),
            day("il giorno dopo", "return", counted_from="departure", offset=1),
        ],
        wishes=[wish("con un albergo", "hotel")],
        background=["Da", "torno"],
    )
    understanding = say(text, model=server.model())
    assert trip(understanding) == "Milan > Munich (MUC), 2026-12-29, 2026-12-30"
    assert (understanding.dialogue.request.kind, understanding.unused) == ("both", ())


def test_the_model_reads_an_appointment_and_code_adds_the_margins(server):
    server.propose(
        places=ROUTE,
        days=[
            day("9 February", "event_start", month=2, day=9),
            day("that night", "return", counted_from="departure", offset=0),
        ],
        times=[{"words": "at two", "role": "event_start", "clock": "14:00"}],
    )
    request = say(
        "Denver to Boston, 9 February at two, home that night", model=server.model()
    ).dialogue.request
    assert (request.depart_date, request.return_date) == (date(2027, 2, 9),) * 2
    assert request.outbound_times.arrive_before == time(12, 30)


def test_the_model_reads_several_cities(server):
    server.propose(
        places=[*ROUTE, place("Miami")],
        days=[
            day("3 May", month=5, day=3),
            day("the 5th", "stop", city="Miami", day=5),
            day("the 8th", "return", day=8),
        ],
    )
    text = "Denver to Boston on 3 May, then Miami on the 5th, home on the 8th"
    assert say(text, model=server.model()).dialogue.request == say(text).dialogue.request


def test_the_reader_records_the_returned_model_the_prompt_and_the_tokens(server):
    server.propose(places=ROUTE)
    reader = say(REQUEST, model=server.model()).reader
    assert (reader.name, reader.version, reader.fallback) == (MODEL_ID, "fp_1", None)
    assert (reader.input_tokens, reader.output_tokens) == (120, 30)
    assert len(reader.prompt_hash) == 64


@pytest.mark.parametrize(
    "invention",
    [
        {"wishes": [wish("The Grand Imaginary", "hotel_name", "The Grand Imaginary")]},
        {"wishes": [wish("Boston", "hotel_name", "The Grand Imaginary")]},
        {"days": [day("2 February", month=2, day=2)]},
        {"places": [place("Bost")]},
        {"other": ["a pony"]},
        {"background": [""]},
    ],
)
def test_a_model_that_quotes_what_was_not_typed_is_not_believed_at_all(server, invention):
    server.propose(**invention)
    understanding = say(REQUEST, model=server.model())
    assert (trip(understanding), understanding.reader.fallback) == (TRIP, "invented words")


@pytest.mark.parametrize(
    "parts",
    [{"month": 2, "day": 19}, {"month": 3, "day": 9}, {"counted_from": "today", "offset": 1}],
)
def test_a_day_that_its_words_do_not_bear_out_is_asked_about(server, parts):
    server.propose(places=ROUTE, days=[day("9 February", **parts)])
    understanding = say("Denver to Boston on 9 February", model=server.model())
    assert (understanding.asks, understanding.reader.dropped) == (("depart_date",), ("depart",))


def test_a_model_cannot_turn_before_a_day_into_that_day(server):
    server.propose(places=ROUTE, days=[day("9 February", month=2, day=9)])
    assert say("Denver to Boston before 9 February", model=server.model()).asks == ("depart_date",)


def test_a_city_that_its_words_do_not_bear_out_is_asked_about(server):
    server.propose(places=[ROUTE[0], place("Beantown Heights", city="Las Vegas")])
    understanding = say("Denver to Beantown Heights", model=server.model())
    assert (understanding.dialogue.request.destination, buttons(understanding)) == (
        None,
        ["Las Vegas"],
    )


@pytest.mark.parametrize(
    ("words", "lie"),
    [
        ("in economy", {"wishes": [wish("economy", "cabin", "first")]}),
        ("on Delta", {"wishes": [wish("Delta", "airline", "NK")]}),
        ("under $900", {"budgets": [{"words": "$900", "amount": 90_000, "currency": "USD"}]}),
        ("after 3 pm", {"times": [{"words": "3 pm", "role": "depart_after", "clock": "05:00"}]}),
        ("with a cello", {}),
        ("with a wheelchair", {"background": ["with a wheelchair"]}),
    ],
)
def test_a_wish_that_a_model_misreads_omits_or_hides_is_shown_as_not_used(server, words, lie):
    server.propose(places=ROUTE, **lie)
    understanding = say(f"Denver to Boston {words}", model=server.model())
    assert understanding.dialogue.request == say("Denver to Boston").dialogue.request.replace(
        kind=understanding.dialogue.request.kind
    )
    assert words.split()[-1] in understanding.unused[0]


def test_a_reply_cut_at_the_limit_is_named_and_its_tokens_are_counted(server):
    server.script.append(completion('{"places": [', finish_reason="length"))
    reader = say(REQUEST, model=server.model()).reader
    assert (reader.fallback, reader.output_tokens) == ("cut at the token limit", 30)


def test_the_request_has_nothing_that_a_fine_tuned_or_a_plain_model_refuses(server):
    server.propose()
    server.propose()
    say(REQUEST, model=server.model())
    say(REQUEST, model=replace(server.model(), reasoning_effort="low"))
    assert [request.get("reasoning_effort") for request in server.requests] == [None, "low"]
    assert not re.search(
        "maxLength|maxItems|default", json.dumps(server.requests[0]["response_format"])
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (replace(completion("{}"), delay=5), "time-out"),
        (error(429), "rate limit"),
        (error(401), "HTTP 401"),
        (error(503), "HTTP 503"),
        (completion(None, refusal="I cannot help with that."), "refusal"),
        (completion(None, finish_reason="content_filter"), "refusal"),
        (completion("You're all set!"), "invalid reply"),
        (completion('{"places": 2}'), "invalid reply"),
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


def test_the_model_is_sent_what_the_traveler_said_and_nothing_from_the_profile(server):
    server.propose(places=[place("Boston")])
    server.propose()
    say("Boston", "tomorrow", model=server.model(), home_airport="ORD")
    first, second = server.requests
    assert second["messages"] == [
        *first["messages"][:-1],
        {
            "role": "assistant",
            "content": 'Held so far: {"destinations": ["Boston"]}\nWhat day do you leave?',
        },
        {"role": "user", "content": "tomorrow"},
    ]
    assert second["response_format"]["json_schema"]["strict"] is True


def test_buttons_stop_and_refused_messages_never_call_the_model(server):
    server.propose(
        places=[ROUTE[0], place("London", country="GB")], days=[day("9 May", month=5, day=9)]
    )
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
    assert reader.fallback in (None, "invented words")
    assert reader.input_tokens > 0
    assert reader.output_tokens > 0
    assert all(place.city in text for place in (request.origin, request.destination) if place)
    assert all(name.lower() in text.lower() for name in request.hotel_names)
