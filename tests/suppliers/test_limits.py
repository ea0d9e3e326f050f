"""Deadlines and sizes, against a server on loopback that misbehaves."""

import socket
import threading
from contextlib import contextmanager, suppress
from itertools import repeat

import httpx

from tests.suppliers.payloads import FARE, FLIGHT, hold
from tests.suppliers.scripted import Script, duffel, target, write
from travelagent.suppliers.outcomes import NotSent, Unknown
from travelagent.suppliers.protocols import Operation, Status

HOLD = write(Operation.HOLD, FARE, offer=FLIGHT)


@contextmanager
def server(head, drip=b""):
    """Answers one request with `head`, then sends `drip` again and again."""
    finished = threading.Event()

    def answer():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(head)
            while not finished.wait(0.01):
                connection.sendall(drip)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(5)
        thread = threading.Thread(target=answer)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            finished.set()
            thread.join()


def test_a_port_that_refuses_the_connection_was_sent_nothing():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = duffel(None, f"http://127.0.0.1:{unused.getsockname()[1]}").send(HOLD)
    assert (type(outcome), outcome.code) == (NotSent, "unreachable")


def test_a_supplier_that_never_answers_leaves_the_write_in_doubt():
    with server(b"") as url:
        outcome = duffel(None, url, timeout=0.5).send(HOLD)
    assert (type(outcome), outcome.code) == (Unknown, "timeout")


def test_a_reply_that_drips_cannot_outlast_the_deadline():
    with server(b"HTTP/1.1 201 Created\r\nContent-Length: 9999999\r\n\r\n", drip=b" ") as url:
        outcome = duffel(None, url, timeout=0.5).send(HOLD)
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
