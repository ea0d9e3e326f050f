"""Django's SMTP backend, with EMAIL_TIMEOUT as a deadline for the whole send.

smtplib applies its time-out to each read, so a server that trickles its answer never reaches it.
"""

import smtplib
import socket
import ssl
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from travelagent.database import return_connection

MAX_CONNECTIONS = 4
"""For each process. Password resets are sent from web threads, which are few."""
_connections = threading.Semaphore(MAX_CONNECTIONS)
SECONDS_TO_WAIT_FOR_CONNECTION = 1


class DeadlineBackend(EmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return_connection()
        if not _connections.acquire(timeout=SECONDS_TO_WAIT_FOR_CONNECTION):
            raise BlockingIOError("Every connection to the mail server is in use.")
        self._breaker = _Breaker()
        sent: Future[int] = Future()
        try:
            # In a thread, since looking up the server's name cannot be interrupted.
            sender = threading.Thread(target=self._talk, args=(email_messages, sent), daemon=True)
            sender.start()
            sender.join(self.timeout)
            if not sent.done():
                raise TimeoutError(f"The mail server took more than {self.timeout} seconds.")
            return sent.result()
        finally:
            self._breaker.disconnect()
            _connections.release()

    @property
    def connection_class(self) -> Any:
        return partial(_BreakableSMTPS if self.use_ssl else _BreakableSMTP, breaker=self._breaker)

    def _talk(self, email_messages: Sequence[EmailMessage], sent: Future[int]) -> None:
        """What the server has accepted counts as sent, even if it never answers QUIT."""
        try:
            self.open()
            sent.set_result(super().send_messages(email_messages))
        except Exception as error:
            sent.set_exception(error)
        with suppress(OSError):
            self.close()


class _Breaker:
    """Lets one thread end a connection that another is using, or has yet to make."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._is_too_late = False

    def watch(self, connected: socket.socket) -> None:
        with self._lock:
            if self._is_too_late:
                connected.close()
                raise TimeoutError
            self._socket = connected.dup()  # Starting TLS detaches the original.

    def disconnect(self) -> None:
        with self._lock:
            self._is_too_late = True
            if self._socket:
                with self._socket, suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)


class _BreakableSMTP(smtplib.SMTP):
    def __init__(self, *args: Any, breaker: _Breaker, **kwargs: Any) -> None:
        self._breaker = breaker
        super().__init__(*args, **kwargs)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        connected = socket.create_connection((host, port), timeout)
        self._breaker.watch(connected)
        return connected


class _BreakableSMTPS(_BreakableSMTP):
    """TLS from the first byte, as in smtplib.SMTP_SSL."""

    default_port = smtplib.SMTP_SSL_PORT

    def __init__(self, *args: Any, context: ssl.SSLContext, **kwargs: Any) -> None:
        self._context = context
        super().__init__(*args, **kwargs)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        connected = super()._get_socket(host, port, timeout)
        return self._context.wrap_socket(connected, server_hostname=host)
