"""Serves a sandbox over HTTP, on loopback only."""

from contextlib import suppress
from socketserver import TCPServer, ThreadingMixIn
from threading import Thread
from typing import Any, Self
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from travelagent.sandbox.app import Sandbox
from travelagent.sandbox.webhook_sender import WebhookSender

HOST = "127.0.0.1"


class _Handler(WSGIRequestHandler):
    """wsgiref closes the connection silently if the application raises ConnectionAbortedError."""

    disable_nagle_algorithm = True
    timeout = 60

    def handle(self) -> None:
        with suppress(ConnectionError, TimeoutError):
            super().handle()

    def log_message(self, *args: Any, **kwargs: Any) -> None:
        pass


class _Listener(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 1024

    def server_bind(self) -> None:
        # The inherited method looks up the host's name, which takes seconds on some machines.
        TCPServer.server_bind(self)
        self.server_name, self.server_port = HOST, self.server_address[1]
        self.setup_environ()


class Server:
    def __init__(self, sandbox: Sandbox, port: int) -> None:
        self._listener = _Listener((HOST, port), _Handler)
        self._listener.set_app(sandbox)
        self.port = self._listener.server_port
        self.url = f"http://{HOST}:{self.port}"
        Thread(
            target=self._listener.serve_forever, args=(0.05,), name="sandbox", daemon=True
        ).start()
        self._webhook_sender = WebhookSender(sandbox)

    def close(self) -> None:
        """Free the port at once, without waiting for delayed replies."""
        self._webhook_sender.stop()
        self._listener.shutdown()
        self._listener.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def serve(sandbox: Sandbox, port: int = 0) -> Server:
    """Start answering in background threads. Raises OSError if the port is taken."""
    return Server(sandbox, port)
