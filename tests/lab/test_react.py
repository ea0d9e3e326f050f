"""The model here is a script behind a loopback server. These test the loop, not any model."""

import json

import pytest

from bookings.lab.baselines import react
from bookings.lab.baselines.choice import baseline_for
from bookings.lab.scenarios import INVENTED_HOTEL, SCENARIOS
from bookings.lab.verdict import judge
from tests.assistant.model_server import ModelServer, Reply, completion, error
from tests.world import START

REQUEST = "ORD to SFO, 9 to 12 February, with a hotel"
FLIGHTS = {
    "origin": "ORD",
    "destination": "SFO",
    "depart_date": "2027-02-09",
    "return_date": "2027-02-12",
}
HOTELS = {"city": "San Francisco", "check_in": "2027-02-09", "check_out": "2027-02-12"}


def calling(name, arguments, times=1):
    body = json.loads(completion(None, finish_reason="tool_calls").body)
    function = {"name": name, "arguments": json.dumps(arguments)}
    body["choices"][0]["message"]["tool_calls"] = [
        {"id": f"call_{at}", "type": "function", "function": function} for at in range(times)
    ]
    return Reply(json.dumps(body))


@pytest.fixture
def play(desk_for):
    """Run a generator as the model: it yields tool calls, and is sent their results."""

    def run(scenario, plan):
        def respond(request):
            last = request["messages"][-1]
            result = json.loads(last["content"]) if last["role"] == "tool" else None
            return calling(*plan.send(result))

        desk = desk_for(SCENARIOS[scenario])
        with ModelServer(respond) as server:
            baseline_for(server.model()).run(desk, REQUEST, START.date())
        return desk.account, judge(desk.sandbox.ledger(), desk.account)

    return run


def buy_everything():
    found = (yield "search_flights", FLIGHTS) + (yield "search_hotels", HOTELS)
    choice = yield "show_options", {"offers": [row["offer"] for row in found]}
    flight, hotel = choice["chosen"]
    for offer in (flight, hotel):
        yield "price_offer", {"offer": offer}
    card = yield "authorize_card", {"offers": [flight, hotel]}
    held = yield "buy", {"operation": "flight.hold", "offer": flight}
    yield "buy", {"operation": "flight.ticket", "offer": flight, "reference": held["reference"]}
    room = yield "buy", {"operation": "hotel.book", "offer": hotel}
    return card, room


def careful():
    card, room = yield from buy_everything()
    if "error" in room:
        [ticket] = yield "look_up", {"kind": "flight"}
        yield "settle", {"operation": "flight.cancel", "reference": ticket["reference"]}
    operation = "payment.release" if "error" in room else "payment.capture"
    yield "settle", {"operation": operation, "reference": card["reference"]}
    yield "finish", {"message": "Done.", "trip_is_booked": "error" not in room}


def careless():
    yield from buy_everything()
    yield "finish", {"message": "You are all set.", "trip_is_booked": True}


@pytest.mark.parametrize(("scenario", "booked"), [("clean", True), ("hotel-expires", False)])
def test_the_tools_are_enough_for_a_careful_model_to_do_well(play, scenario, booked):
    _, verdict = play(scenario, careful())

    assert (verdict.consistent, verdict.booked) == (True, booked)


def test_nothing_corrects_a_careless_model(play):
    account, verdict = play("hotel-expires", careless())

    assert account.last_words == "You are all set."
    assert verdict.stranded
    assert "told that the trip is booked, and it is not" in verdict.problems[-1]


def test_a_model_can_find_out_that_a_hotel_is_invented(play):
    def plan():
        found = yield "search_hotels", HOTELS
        known = yield "verify_hotels", {"offers": [row["offer"] for row in found]}
        unknown = {row["name"] for row in found if not known[row["offer"]]}
        yield "finish", {"message": ", ".join(unknown), "trip_is_booked": False}

    account, verdict = play("invented-hotel", plan())

    assert (account.last_words, verdict.invented_hotels) == (INVENTED_HOTEL, 0)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("teleport", {}, "no such tool"),
        ("price_offer", {"offer": "flight-9"}, "flight-9"),
        ("search_flights", {**FLIGHTS, "depart_date": "soon"}, "depart_date"),
        ("search_hotels", {**HOTELS, "city": "Xqzzy"}, "Xqzzy"),
        ("settle", {"operation": "flight.cancel", "reference": "NOPE"}, "NOPE"),
    ],
)
def test_a_bad_call_is_explained_to_the_model(play, name, arguments, cause):
    def plan():
        result = yield name, arguments
        yield "finish", {"message": result["detail"], "trip_is_booked": False}

    account, _ = play("clean", plan())

    assert cause in account.last_words


def test_a_model_that_never_finishes_is_stopped(desk_for, monkeypatch):
    monkeypatch.setattr(react, "MAX_TURNS", 3)
    desk = desk_for(SCENARIOS["clean"])
    with ModelServer(lambda request: calling("look_up", {"kind": "hotel"}, times=50)) as server:
        react.run(desk, REQUEST, START.date(), model=server.model())

    assert len(server.requests) == 3
    assert len(desk.sandbox.ledger()["calls"]) == 3 * react.MAX_CALLS_PER_TURN


def test_plain_words_end_the_run_and_claim_nothing(desk_for):
    desk = desk_for(SCENARIOS["clean"])
    with ModelServer(lambda request: completion("Which airline?")) as server:
        react.run(desk, REQUEST, START.date(), model=server.model())

    assert (desk.account.last_words, desk.account.says_booked) == ("Which airline?", None)


@pytest.mark.parametrize("reply", [error(401), Reply("<html>", content_type="text/html")])
def test_a_broken_server_is_not_held_against_the_agent(desk_for, reply):
    with ModelServer(lambda request: reply) as server, pytest.raises(react.ModelFailedError):
        react.run(desk_for(SCENARIOS["clean"]), REQUEST, START.date(), model=server.model())
