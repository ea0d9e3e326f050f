"""Connections on which every wait ends at the caller's deadline.

A socket's time-out starts afresh with each byte, so a peer that trickles never meets it. These
sockets set theirs to the time that is left before each wait. No thread has to watch them, and a
pooled connection takes on the deadline of whoever uses it next.
"""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from typing import Any

import httpcore
from httpcore._backends.sync import SyncStream

from travelagent.outbound.deadlines import seconds_left


class _Socket(socket.socket):
    def recv(self, *args: Any) -> bytes:
        self.settimeout(seconds_left())
        return super().recv(*args)

    def send(self, *args: Any) -> int:
        self.settimeout(seconds_left())
        return super().send(*args)


class _TLSSocket(_Socket, ssl.SSLSocket):
    def do_handshake(self, block: bool = False) -> None:
        self.settimeout(seconds_left())
        super().do_handshake(block)


class _Stream(SyncStream):
    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        ssl_context.sslsocket_class = _TLSSocket
        return super().start_tls(ssl_context, server_hostname, timeout)


class DeadlineBackend(httpcore.NetworkBackend):
    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            return _Stream(_connect_to_any(_resolve(host, port)))
        except TimeoutError as error:
            raise httpcore.ConnectTimeout(error) from error
        except OSError as error:
            raise httpcore.ConnectError(error) from error


def _connect_to_any(addresses: Sequence[Any]) -> _Socket:
    """The addresses share the time, so that a silent one leaves some for the next."""
    failure = OSError("The name has no address.")
    for tried, address in enumerate(addresses):
        try:
            return _connect(address, seconds_left() / (len(addresses) - tried))
        except OSError as error:
            failure = error
    raise failure


def _connect(address: Any, seconds: float) -> _Socket:
    family, kind, protocol, _, endpoint = address
    connection = _Socket(family, kind, protocol)
    try:
        connection.settimeout(seconds)
        connection.connect(endpoint)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    except OSError:
        connection.close()
        raise
    return connection


def _resolve(host: str, port: int) -> Sequence[Any]:
    """The system's resolver cannot be interrupted, so a name is looked up in a thread.

    If we stop waiting, the thread ends when the resolver gives up.
    """
    addresses: Future[Sequence[Any]] = Future()

    def look_up() -> None:
        try:
            addresses.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except Exception as error:
            addresses.set_exception(error)

    try:
        ipaddress.ip_address(host)
    except ValueError:
        threading.Thread(target=look_up, name="resolver", daemon=True).start()
    else:
        look_up()
    return addresses.result(seconds_left())
