import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path
from threading import Barrier

import httpx
import pytest

from tests.sandbox.clients import Duffel, LiteApi, Stripe, data, price_of, refusal, statuses
from travelagent.sandbox import Sandbox, serve


@pytest.fixture
def server(sandbox):
    with serve(sandbox) as running:
        yield running


@pytest.fixture
def control(server):
    with httpx.Client(base_url=server.url, verify=False, trust_env=False) as client:
        yield client


def test_faults_are_armed_and_cleared_over_http(server, control):
    cards = Stripe(server.url)
    fault = {"operation": "payment.authorize", "fault": "lost_reply", "times": 5}
    assert control.post("/faults", json=fault).json() == {"faults": [fault]}
    with pytest.raises(httpx.RemoteProtocolError):
        cards.authorize()
    assert control.delete("/faults").json() == {"faults": []}
    data(cards.authorize())
    ledger = control.get("/ledger").json()
    assert [(payment["status"], payment["amount"]) for payment in ledger["payments"]] == [
        ("authorized", "500.00")
    ] * 2
    assert [call["fault"] for call in ledger["calls"]] == ["lost_reply", None]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "Invalid JSON"),
        ("[]", "object"),
        ('{"fault": "error"}', "operation: Field required"),
        ('{"operation": "flight.fly", "fault": "error"}', "operation: Input should be"),
        ('{"operation": "hotel.book", "fault": "fire"}', "fault: Input should be"),
        ('{"operation": "hotel.book", "fault": "error", "times": 0}', "times"),
        ('{"operation": "hotel.book", "fault": "error", "times": true}', "times"),
        ('{"operation": "hotel.book", "fault": "error", "time": 1}', "time: Extra"),
        ('{"operation": "hotel.book", "fault": "delay"}', "delay needs seconds"),
        ('{"operation": "hotel.book", "fault": "delay", "seconds": NaN}', "seconds"),
        ('{"operation": "hotel.cancel", "fault": "price_up"}', "does not apply to hotel.cancel"),
    ],
)
def test_a_bad_fault_is_refused_with_its_cause(control, body, cause):
    response = control.post("/faults", content=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert control.get("/faults").json() == {"faults": []}


def test_an_oversized_body_and_an_unknown_path_are_refused(duffel, control):
    assert duffel.post("/orders", content=b" " * 300_000).status_code == 413
    assert refusal(duffel.get("/no_such_path")) == (404, "not_found")
    assert control.get("/").status_code == 404


def test_over_http_an_unreachable_supplier_answers_503(sandbox, server):
    sandbox.arm("flight.search", "unreachable")
    assert Duffel(server.url).search().status_code == 503


def test_delayed_calls_act_at_once_and_hold_up_nobody(sandbox, server, control):
    sandbox.arm("payment.authorize", "delay", times=120, seconds=600)
    form = "amount=100&currency=usd&payment_method=pm_card_visa&confirm=true"
    with ExitStack() as open_connections:
        for _ in range(120):
            connection = HTTPConnection("127.0.0.1", server.port)
            open_connections.callback(connection.close)
            connection.request("POST", "/stripe/v1/payment_intents", form, Stripe.key)
        counts = (len(control.get("/ledger").json()["payments"]) for _ in range(1_000))
        assert 120 in counts


def test_of_racing_orders_for_one_search_exactly_one_wins(sandbox, duffel):
    offers, start = duffel.offers()[:16], Barrier(16)

    def buy(offer):
        start.wait()
        return duffel.buy(offer).status_code

    with ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(buy, offers)) == [201] + [422] * 15
    assert statuses(sandbox, "flights") == ["ticketed"]


def test_a_server_restarts_on_its_port_at_once(sandbox):
    with serve(sandbox) as first:
        offer = Duffel(first.url).offer()
    with serve(sandbox, first.port) as second:
        data(Duffel(second.url).hold(offer))
    assert second.url == f"http://127.0.0.1:{first.port}"


def test_offers_keys_rises_and_late_requests_outlive_the_sandbox(tmp_path, clock):
    old = Sandbox(tmp_path / "sandbox.sqlite3")
    old.arm("flight.price", "price_up")
    old.arm("hotel.book", "late", seconds=60)
    offer = data(Duffel(old).get(f"/offers/{Duffel(old).offer()['id']}"))
    prebook = data(LiteApi(old).prebook(LiteApi(old).offer()))
    intent = data(Stripe(old).authorize("key"))
    with pytest.raises(httpx.RemoteProtocolError):
        LiteApi(old).book(prebook, "late")

    new = Sandbox(tmp_path / "sandbox.sqlite3")
    assert new.ledger() == old.ledger()
    clock.shift(timedelta(seconds=60))
    assert price_of(data(Duffel(new).hold(offer))) == price_of(offer)
    assert data(Stripe(new).authorize("key")) == intent
    assert data(Stripe(new).authorize("other"))["id"] != intent["id"]
    data(LiteApi(new).book(prebook, "prompt"))
    assert [hotel["our_reference"] for hotel in new.ledger()["hotels"]] == ["late", "prompt"]
    assert not any(b"sand_key" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_ledger_survives_sigkill(tmp_path):
    program = """
import os, pathlib, signal, sys
from tests.sandbox.clients import Stripe
from travelagent.sandbox import Sandbox
cards = Stripe(Sandbox(pathlib.Path(sys.argv[1])))
cards.authorize()
os.kill(os.getpid(), signal.SIGKILL)
"""
    path, root = tmp_path / "sandbox.sqlite3", Path(__file__).parents[2]
    died = subprocess.run([sys.executable, "-c", program, path], cwd=root, check=False)
    assert died.returncode == -signal.SIGKILL
    assert [payment["amount"] for payment in Sandbox(path).ledger()["payments"]] == ["500.00"]


def test_a_call_does_no_more_work_as_the_ledger_grows():
    sandbox, steps = Sandbox(compact=True), []
    duffel, liteapi, cards = Duffel(sandbox), LiteApi(sandbox), Stripe(sandbox)
    # SQLite's own count of its instructions is exact, where a timing would not be.
    sandbox._store.db.set_progress_handler(lambda: steps.append(1), 1)

    def work_of_a_booking(name):
        steps.clear()
        order = data(duffel.buy(duffel.offer()))
        duffel.get("/orders", params={"offer_id": order["offer_id"]})
        duffel.get("/orders", params={"limit": 1, "after": order["id"]})
        liteapi.stay(reference=name)
        cards.authorize(name)
        cards.get("/payment_intents", params={"customer": "cus_company", "limit": 1})
        return len(steps)

    work = [work_of_a_booking(f"trip {number}") for number in range(60)]
    assert work[-1] < 1.05 * work[9]
