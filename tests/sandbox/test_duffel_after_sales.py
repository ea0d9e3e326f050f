"""What the sandbox's Duffel enforces of changes, passports, disruptions and webhooks."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from tests.sandbox.clients import BACK, OUT, data, refusal
from travelagent.sandbox import LoopbackTransport, Sandbox, serve, webhook_sender
from travelagent.sandbox.formats.duffel.webhooks import AIRLINE_CHANGE, MAX_ATTEMPTS

PASSPORT = {"type": "passport", "unique_identifier": "X1", "issuing_country_code": "US"}


@pytest.fixture
def sandbox():
    return Sandbox(compact=True)


@pytest.fixture
def order(duffel):
    return data(duffel.buy(duffel.offer()))


@pytest.fixture
def disrupt(sandbox, order):
    control = httpx.Client(base_url="http://sandbox.test", transport=LoopbackTransport(sandbox))
    ours = {"reference": order["booking_reference"]}
    return lambda **body: control.post("/disruptions", json=ours | body)


def register(duffel, url="http://127.0.0.1:8000/events"):
    return duffel.create("/webhooks", url=url, events=[AIRLINE_CHANGE])


def find_changes(duffel, order, day=BACK, slice_id=None):
    leg = {"origin": "SFO", "destination": "ORD", "departure_date": str(day)}
    slices = {
        "remove": [{"slice_id": slice_id or order["slices"][1]["id"]}],
        "add": [leg | {"cabin_class": "economy"}],
    }
    return duffel.create("/order_change_requests", order_id=order["id"], slices=slices)


def test_a_change_is_confirmed_once_and_only_at_its_cost(sandbox, duffel, order):
    offer = data(find_changes(duffel, order))["order_change_offers"][0]
    change = data(duffel.create("/order_changes", selected_order_change_offer=offer["id"]))
    path = f"/order_changes/{change['id']}/actions/confirm"
    cost = {"type": "balance", "amount": change["change_total_amount"], "currency": "USD"}
    refund = data(duffel.quote(order))
    assert duffel.create(path).status_code == 422
    assert duffel.create(path, payment=cost | {"amount": "1.00"}).status_code == 422
    assert sandbox.ledger()["flights"][0]["changes"] == 0
    data(duffel.create(path, payment=cost))
    assert refusal(duffel.create(path, payment=cost)) == (422, "order_change_already_actioned")
    assert refusal(duffel.confirm(refund)) == (422, "order_cancellation_stale")


def test_no_change_returns_before_the_traveler_has_arrived(duffel, order):
    landed = order["slices"][0]["segments"][-1]["arriving_at"]
    offers = data(find_changes(duffel, order, OUT))["order_change_offers"]
    assert (
        min(offer["slices"]["add"][0]["segments"][0]["departing_at"] for offer in offers) > landed
    )
    assert find_changes(duffel, order, slice_id="sli_other").status_code == 422


def test_every_change_costs_more_after_a_rise_at_the_search(sandbox, duffel, order):
    def costs():
        offers = data(find_changes(duffel, order))["order_change_offers"]
        return [float(offer["change_total_amount"]) for offer in offers]

    before = costs()
    sandbox.arm("flight.change_search", "price_up")
    assert [new > old for old, new in zip(before, costs(), strict=True)] == [True] * 6


def test_brazil_needs_a_passport_that_lasts_the_journey(duffel):
    offer = duffel.offer("ORD", "GRU")
    valid = PASSPORT | {"expires_on": str(BACK.replace(year=2030))}
    for documents in ([], [PASSPORT], [PASSPORT | {"expires_on": str(OUT)}], [valid, valid]):
        response = duffel.hold(offer, identity_documents=documents)
        assert response.json()["errors"][0]["source"]["field"] == "identity_documents"
    data(duffel.hold(offer, identity_documents=[valid]))


def test_a_disruption_shows_on_the_order_as_the_airlines_change(duffel, order, disrupt):
    assert disrupt(minutes=-45).status_code == 200
    assert disrupt(cancelled=True, slice=1).json()["segments"] == ["HK", "UN"]
    now = data(duffel.get(f"/orders/{order['id']}"))
    moved, cancelled = now["airline_initiated_changes"]
    assert (moved["removed"], moved["added"]) == (order["slices"][:1], now["slices"][:1])
    assert moved["removed"] != moved["added"]
    assert (cancelled["removed"], cancelled["added"]) == (order["slices"][1:], [])
    assert "already cancelled" in disrupt(minutes=5, slice=1).json()["error"]


def test_a_hold_whose_flights_moved_cannot_be_paid(sandbox, duffel):
    hold = data(duffel.hold(duffel.offer()))
    sandbox.disrupt(hold["id"], minutes=10)
    assert refusal(duffel.pay(hold)) == (422, "schedule_changed")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "either minutes or cancelled"),
        ({"minutes": 5, "cancelled": True}, "either minutes or cancelled"),
        ({"minutes": 10**9}, "minutes"),
        ({"minutes": 5, "slice": 2}, "slice"),
        ({"minutes": 5, "times": 0}, "times"),
        ({"minutes": 5, "reference": "NOSUCH"}, "no such order"),
    ],
)
def test_a_bad_disruption_is_refused_with_its_cause(sandbox, disrupt, body, cause):
    before, response = sandbox.ledger(), disrupt(**body)
    assert (response.status_code, sandbox.ledger()) == (400, before)
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    "url",
    [
        "http://receiver.invalid/",
        "http://127.0.0.1.invalid/",
        "http://127.0.0.1@receiver.invalid/",
        "http://127.0.0.1:99999/",
        "http://127.0.0.1/a b",
    ],
)
def test_a_webhook_must_be_on_this_machine(duffel, url):
    assert register(duffel, url).status_code == 422


def test_an_event_that_is_never_accepted_is_given_up(sandbox, duffel, disrupt):
    data(register(duffel))
    disrupt(minutes=5)
    attempts = []
    for _ in range(MAX_ATTEMPTS + 1):
        sandbox.deliver_webhooks(attempts.append)
    assert len(attempts) == MAX_ATTEMPTS


def test_a_served_sandbox_posts_an_event_until_it_is_accepted(
    sandbox, duffel, disrupt, monkeypatch
):
    monkeypatch.setattr(webhook_sender, "SECONDS_BETWEEN_ROUNDS", 0.01)
    statuses, received = [500, 204], []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received.append(
                (self.path, json.loads(body)["type"], self.headers["X-Duffel-Signature"])
            )
            self.send_response_only(statuses.pop(0))
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver, serve(sandbox):
        receiver.timeout = 30
        data(register(duffel, f"http://localhost:{receiver.server_port}/events?from=duffel"))
        disrupt(minutes=5)
        receiver.handle_request()
        receiver.handle_request()
    first, second = received
    assert first == second
    assert first[:2] == ("/events?from=duffel", AIRLINE_CHANGE)
