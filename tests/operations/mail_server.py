"""An SMTP server on loopback, which can refuse, fall silent, or answer a byte at a time."""

import socketserver
import threading
from contextlib import contextmanager, suppress

from tests import servers


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 100

    def __init__(self):
        super().__init__((servers.HOST, 0), Session)
        self.port = self.server_address[1]
        self.accepted, self.refused = [], set()
        self.connections = self.hang_ups = 0
        self.trickles_at = None
        """The greeting, or a command, to which the answer never ends."""
        self.speaking = threading.Event()
        self.speaking.set()
        self.tls, self.starts_with_tls = None, False


class Session(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.server.speaking.wait()
        with suppress(OSError):
            self.converse()
        self.request.close()
        self.server.hang_ups += 1

    def converse(self):
        if self.server.starts_with_tls:
            self.start_tls()
        self.answer("greeting", "220 ready")
        while line := self.read_line():
            command = line.split()[0].upper()
            if command == "EHLO":
                self.answer(command, "250-hello\r\n250 STARTTLS")
            elif command == "STARTTLS":
                self.answer(command, "220 go ahead")
                self.start_tls()
            elif command == "RCPT":
                address = line.partition("<")[2].partition(">")[0]
                self.answer(command, "550 unknown" if address in self.server.refused else "250 ok")
            elif command == "DATA":
                self.answer(command, "354 go ahead")
                while self.read_line() not in (".\r\n", ""):
                    pass
                self.server.accepted.append(address)
                self.answer("message", "250 queued")
            else:
                self.answer(command, "221 bye" if command == "QUIT" else "250 ok")

    def start_tls(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)

    def read_line(self):
        line = b""
        while not line.endswith(b"\n") and (byte := self.request.recv(1)):
            line += byte
        return line.decode()

    def answer(self, to, text):
        while to == self.server.trickles_at:
            self.request.sendall(b"250-wait\r\n")
            threading.Event().wait(0.02)
        self.request.sendall(f"{text}\r\n".encode())


@contextmanager
def serve_mail():
    with MailServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.trickles_at = None
            server.speaking.set()
            server.shutdown()
