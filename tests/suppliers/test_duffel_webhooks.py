"""Only what Duffel signed, and signed lately, is read as an event."""

import hashlib
import hmac
import json
from datetime import timedelta

import pytest

from tests.sandbox.specs import validate_request
from tests.suppliers.duffel_counter import NOW, open_counter
from tests.suppliers.scripted import done
from tests.suppliers.test_examples import published
from tests.suppliers.test_specifications import Recorder
from travelagent.suppliers.duffel import webhooks
from travelagent.suppliers.duffel.webhooks import read_event

URL = "http://127.0.0.1:8000/webhooks/duffel/"
SECRET = "c2VjcmV0=="
PING = b'{"id": "wev_1", "type": "ping.triggered"}'
SECOND = timedelta(seconds=1)


@pytest.fixture
def counter():
    with open_counter() as opened:
        yield opened


def sign(body, secret=SECRET):
    at = int(NOW.timestamp())
    digest = hmac.new(secret.encode(), b"%d.%b" % (at, body), hashlib.sha256).hexdigest()
    return f"t={at},v1={digest}"


def read(body):
    return read_event(body, sign(body), SECRET, NOW)


def test_a_disruption_arrives_as_one_event_however_often_it_is_delivered(counter):
    secret, order = done(counter.adapter.register_webhook(URL)), counter.buy()
    counter.sandbox.disrupt(order.reference, minutes=30, times=2)
    counter.sandbox.disrupt(order.reference, minutes=30, silent=True)
    counter.sandbox.disrupt(order.reference, cancelled=True)
    first, copy, second = (
        read_event(delivery.body, delivery.signature, secret, NOW)
        for delivery in counter.sandbox.take_webhooks()
    )
    assert first == copy
    assert first.id != second.id
    assert (first.type, first.order_id) == (webhooks.AIRLINE_CHANGE, order.id)
    assert counter.sandbox.take_webhooks() == []


def test_registering_again_renews_the_secret_and_takes_nobody_elses_webhook(counter):
    register = counter.adapter.register_webhook
    old, new = done(register(URL)), done(register(URL))
    assert register(f"{URL}other/").code == "webhook_taken"
    counter.sandbox.disrupt(counter.buy().reference, minutes=30)
    [delivery] = counter.sandbox.take_webhooks()
    assert delivery.url == URL
    assert read_event(delivery.body, delivery.signature, new, NOW)
    with pytest.raises(webhooks.BadSignatureError):
        read_event(delivery.body, delivery.signature, old, NOW)
    assert done(register(f"{URL}other/", replace=True))


@pytest.mark.parametrize(
    ("header", "secret"),
    [
        ("", SECRET),
        (sign(PING + b" "), SECRET),
        (sign(PING, "another"), SECRET),
        (sign(PING, ""), ""),
        (sign(PING).replace("t=1", "t=2"), SECRET),
        (sign(PING).replace("v1", "v0"), SECRET),
        (sign(PING)[:-1], SECRET),
        (sign(PING)[:-1] + "é", SECRET),
        (sign(PING) + "," * 600, SECRET),
    ],
)
def test_an_event_that_duffel_did_not_sign_is_refused(header, secret):
    with pytest.raises(webhooks.WebhookError) as refusal:
        read_event(PING, header, secret, NOW)
    assert refusal.value.code == "bad_signature"


@pytest.mark.parametrize("direction", [1, -1])
def test_a_signature_is_good_for_the_tolerance_and_no_longer(direction):
    edge = NOW + direction * webhooks.TOLERANCE
    assert read_event(PING, sign(PING), SECRET, edge).order_id is None
    with pytest.raises(webhooks.StaleSignatureError):
        read_event(PING, sign(PING), SECRET, edge + direction * SECOND)


def test_an_oversized_event_is_refused_though_it_is_signed():
    assert read(PING.ljust(webhooks.MAX_BODY_BYTES)).id == "wev_1"
    with pytest.raises(webhooks.OversizedEventError):
        read(PING.ljust(webhooks.MAX_BODY_BYTES + 1))


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[]", b"[" * 1_000, b'{"id": "wev_1"}', PING.replace(b"_1", b"\\n1")]
)
def test_a_signed_body_that_is_no_event_is_refused(body):
    with pytest.raises(webhooks.UnreadableEventError):
        read(body)


@pytest.mark.parametrize(
    ("fields", "order_id"),
    [
        ({"data": {"object": {"id": "aic_1", "order_id": "ord_1"}}}, "ord_1"),
        ({"data": {"object": {"id": "ord_1"}}}, "ord_1"),
        ({"data": {"object": []}, "idempotency_key": "ord_1"}, "ord_1"),
        ({"data": {"id": "ord_/../1", "order_id": 7}}, None),
    ],
)
def test_an_event_names_its_order_wherever_it_stands(fields, order_id):
    assert read(json.dumps(json.loads(PING) | fields).encode()).order_id == order_id


def test_duffels_example_event_is_read():
    example = published("duffel/sdk-examples/webhooks")["mockWebhooksSingleGetEventResponse"]
    event = read(json.dumps(example).encode())
    assert (event.id, event.order_id) == (example["id"], example["data"]["id"])


def test_registering_follows_the_specification():
    with open_counter(wrap=Recorder) as counter:
        for _ in ("new", "renewed"):
            done(counter.adapter.register_webhook(URL))
    requests = [reply.request for reply in counter.transport.responses]
    assert [request.method for request in requests] == ["GET", "POST", "GET", "DELETE", "POST"]
    for request in requests:
        validate_request("duffel", request)
