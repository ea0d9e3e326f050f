"""`serve` believes only its proxy, and whatever fails, the API answers `{code, detail}`."""

import http.client
import json
import sys
import threading
from ipaddress import IPv4Address
from unittest import mock

import pytest
import redis
from django.core.management import call_command
from django.db import InterfaceError, OperationalError, connection
from django.test import Client

from tests import servers
from travelagent import proxies
from travelagent.demo.company import issue_tokens
from travelagent.management.commands import serve

BOOKINGS = "/api/v1/bookings/"
FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
PROXY, STRANGER = "127.0.0.1", "127.0.0.2"


def echo_forwarded(environ, start_response):
    start_response("200 OK", [])
    return [json.dumps([name for name in environ if "FORWARDED" in name]).encode()]


@pytest.fixture
def start_server():
    """Runs the command's own server in a thread, around an application that echoes headers."""
    started, create_server = [], serve.create_server

    def create_in_thread(*args, **options):
        server = create_server(*args, **options)
        thread = threading.Thread(target=server.run, daemon=True)
        started.append((server, thread))
        return mock.Mock(run=thread.start)

    def start():
        port = servers.free_port()
        with (
            mock.patch.dict(
                sys.modules, {"travelagent.wsgi": mock.Mock(application=echo_forwarded)}
            ),
            mock.patch.multiple(
                serve, create_server=create_in_thread, signal=mock.Mock(), gc=mock.Mock()
            ),
        ):
            call_command("serve", host=servers.HOST, port=port, threads=1)
        return port

    yield start
    for server, thread in started:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)
        thread.join(10)


def ask(port, headers, source=PROXY):
    client = http.client.HTTPConnection(servers.HOST, port, 10, (source, 0))
    client.request("GET", BOOKINGS, headers=headers)
    with client.getresponse() as response:
        answer = response.status, json.load(response)
    client.close()
    return answer


def believes(port, source):
    return len(ask(port, FORWARDED, source)[1]) == len(FORWARDED)


def test_by_default_a_proxy_on_loopback_is_believed_and_no_other_host(start_server, settings):
    assert believes(start_server(), PROXY)

    guarded = proxies.trust_only(proxies.networks(settings.PROXY_ADDRESSES), echo_forwarded)
    for peer, kept in [("::1", 1), ("::ffff:127.0.0.1", 1), ("192.0.2.9", 0), ("fe80::1%eth0", 0)]:
        [body] = guarded({"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_PROTO": "https"}, mock.Mock())
        assert len(json.loads(body)) == kept


def test_forwarded_headers_from_anyone_but_the_named_proxy_are_dropped(start_server, settings):
    settings.PROXY_ADDRESSES = [PROXY]
    port = start_server()
    assert believes(port, PROXY)
    assert ask(port, FORWARDED | {"Forwarded": "proto=https"}, STRANGER) == (200, [])


def test_in_a_container_the_proxy_is_the_gateway(start_server, settings, tmp_path, monkeypatch):
    gateway = int.from_bytes(IPv4Address("127.0.0.3").packed, sys.byteorder)
    routes = tmp_path / "route"
    routes.write_text(
        "Iface\tDestination\tGateway\tFlags\n"
        "eth0\t000012AC\t00000000\t0001\n"
        f"eth0\t00000000\t{gateway:08X}\t0003\n"
    )
    monkeypatch.setattr(proxies, "ROUTES", routes)
    settings.PROXY_ADDRESSES = ["gateway"]
    port = start_server()
    assert (believes(port, "127.0.0.3"), believes(port, STRANGER)) == (True, False)


@pytest.mark.parametrize(
    ("headers", "status", "code"),
    [
        ({"Content-Length": str(40 * 2**20)}, 413, "too_large"),
        ({"Content-Length": "many"}, 400, "bad_request"),
        ({"Padding": "x" * 2**18}, 431, "headers_too_large"),
        ({"Transfer-Encoding": "gzip"}, 501, "not_implemented"),
    ],
)
def test_what_the_web_server_refuses_is_json(start_server, headers, status, code):
    assert ask(start_server(), headers) == (status, {"code": code, "detail": mock.ANY})


@pytest.fixture
def api(small_world):
    token = issue_tokens(small_world.people)["traveler"]
    return Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})


def error_of(response):
    assert response["Content-Type"] == "application/json"
    assert response.json().keys() == {"code", "detail"}
    return response.status_code, response.json()["code"]


def test_a_body_of_megabytes_is_refused_in_json(api):
    for size in (3_000_000, 31_000_000):
        body = json.dumps({"message": "x" * size})
        response = api.post(BOOKINGS, body, content_type="application/json")
        assert error_of(response) == (413, "too_large")


def test_requests_that_no_view_takes_get_json(api):
    fields = "&".join(f"field{number}=1" for number in range(1001))
    assert error_of(api.get(f"{BOOKINGS}?{fields}")) == (400, "too_many_fields")
    assert error_of(api.get(BOOKINGS, headers={"Host": "elsewhere.example"})) == (400, "bad_host")
    for path in ("/api", "/api/v1", "/api/v2/bookings/", "/api/v1/nothing/", "/webhooks/nobody/"):
        assert error_of(api.post(path, follow=True)) == (404, "not_found"), path
    for path in (BOOKINGS, "/api/v1/schema/", "/api/v1/docs/", "/webhooks/duffel/"):
        assert error_of(api.delete(path)) == (405, "method_not_allowed"), path
    for path in (BOOKINGS, "/api/v1/schema/", "/api/v1/docs/"):
        assert error_of(api.get(path, headers={"Accept": "image/png"})) == (406, "not_acceptable")
    assert api.get("/apiary/")["Content-Type"].startswith("text/html")


def test_an_outage_is_503_and_a_bug_is_500_and_neither_is_quoted(api, small_world):
    browser = Client(raise_request_exception=False)
    browser.force_login(small_world.people["traveler"])
    for error, expected in [
        (OperationalError, (503, "unavailable")),
        (InterfaceError, (503, "unavailable")),
        (redis.ConnectionError, (503, "unavailable")),
        (RuntimeError, (500, "server_error")),
    ]:
        with connection.execute_wrapper(mock.Mock(side_effect=error("a secret"))):
            responses, page = [api.get(BOOKINGS), browser.get(BOOKINGS)], browser.get("/")
        for response in responses:
            assert error_of(response) == expected
            assert response.has_header("Retry-After") == (response.status_code == 503)
            assert "secret" not in response.text
        assert page["Content-Type"].startswith("text/html")
