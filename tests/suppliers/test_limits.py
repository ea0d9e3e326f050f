"""Deadlines and sizes, against a server on loopback that misbehaves."""

import socket
import threading
from itertools import repeat

import httpx
import pytest

from tests.slow_server import TRICKLES, trickling
from tests.suppliers.payloads import FARE, FLIGHT, hold
from tests.suppliers.scripted import Script, duffel, target, write
from travelagent.suppliers.outcomes import NotSent, Unknown
from travelagent.suppliers.protocols import Operation, Status

HOLD = write(Operation.HOLD, FARE, offer=FLIGHT)


def test_a_port_that_refuses_the_connection_was_sent_nothing():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = duffel(None, f"http://127.0.0.1:{unused.getsockname()[1]}").send(HOLD)
    assert (type(outcome), outcome.code) == (NotSent, "unreachable")


def test_a_supplier_that_never_answers_leaves_the_write_in_doubt():
    with trickling(b"") as peer:
        outcome = duffel(None, peer.url, timeout=0.5).send(HOLD)
    assert (type(outcome), outcome.code) == (Unknown, "timeout")


@pytest.mark.parametrize("part", TRICKLES)
def test_a_reply_that_trickles_is_hung_up_on_and_leaves_the_write_in_doubt(part):
    with trickling(*TRICKLES[part]) as peer:
        outcome = duffel(None, peer.url, timeout=0.3).send(HOLD)
        assert peer.was_hung_up_on()
    assert (type(outcome), outcome.code) == (Unknown, "timeout")


def test_an_endless_reply_is_cut_off():
    script = Script(httpx.Response(201, content=repeat(b" " * 2**20)))
    outcome = duffel(script).send(HOLD)
    assert (type(outcome), outcome.code) == (Unknown, "too_large")


def test_no_write_is_sent_once_the_reads_before_it_have_used_up_the_deadline():
    methods = []

    def slowly(request):
        methods.append(request.method)
        threading.Event().wait(0.3)
        return httpx.Response(200, json=hold())

    pay = write(Operation.TICKET, FARE, target=target("ord_1", Status.HELD, FARE))
    outcome = duffel(httpx.MockTransport(slowly), timeout=0.25).send(pay)
    assert (type(outcome), outcome.code, methods) == (NotSent, "deadline", ["GET"])
