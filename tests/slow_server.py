"""Servers on loopback that are never silent for long, and never finish."""

import socket
import threading
from contextlib import contextmanager, suppress

OK = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
TRICKLES = {
    "headers": (OK + b"X-Padding: ", b"x"),
    "body": (OK + b"Content-Length: 999999\r\n\r\n", b" "),
    "chunks": (OK + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
    "interim replies": (b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
}
PAUSE = 0.01
PATIENCE = 10
"""Seconds after which a server gives up on a client that is still listening."""


class Peer:
    """Runs `behave(connection)` for each connection, and notes whether the client hung up."""

    def __init__(self, listener, behave, tls):
        self.port = listener.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.connections = 0
        self._hung_up = threading.Event()
        self._listener, self._behave, self._tls = listener, behave, tls

    def was_hung_up_on(self):
        return self._hung_up.wait(2)

    def serve(self, finished):
        while not finished.is_set():
            with suppress(TimeoutError):
                self._answer(self._listener.accept()[0])

    def _answer(self, connection):
        self.connections += 1
        connection.settimeout(PATIENCE)
        try:
            if self._tls:
                connection = self._tls.wrap_socket(connection, server_side=True)
            self._behave(connection)
        except OSError:
            self._hung_up.set()
        finally:
            connection.close()


@contextmanager
def serving(behave, *, tls=None):
    finished = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PAUSE)
        peer = Peer(listener, behave, tls)
        thread = threading.Thread(target=peer.serve, args=(finished,))
        thread.start()
        try:
            yield peer
        finally:
            finished.set()
            thread.join()


def trickling(head, drip=b"", *, tls=None):
    """Answers with `head`, then sends `drip` again and again."""

    def behave(connection):
        connection.recv(65536)
        connection.sendall(head)
        connection.settimeout(PAUSE)
        for _ in range(int(PATIENCE / PAUSE)):
            with suppress(TimeoutError):
                connection.sendall(drip)
                if not connection.recv(65536):
                    raise ConnectionResetError

    return serving(behave, tls=tls)
