"""Posts a served sandbox's webhooks, to this machine only."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException
from threading import Event, Thread
from urllib.parse import urlsplit

from travelagent.sandbox.app import Sandbox
from travelagent.sandbox.formats.duffel import Delivery

SECONDS_BETWEEN_ROUNDS = 0.5
TIMEOUT_SECONDS = 5


class WebhookSender:
    """Runs in its own thread, since a receiver may call the sandbox before it answers."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._stopped = sandbox, Event()
        Thread(target=self._make_rounds, name="sandbox webhooks", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _make_rounds(self) -> None:
        while not self._stopped.wait(SECONDS_BETWEEN_ROUNDS):
            self._sandbox.deliver_webhooks(_post)


def _post(delivery: Delivery) -> bool:
    """Uses http.client, which ignores proxies and redirects, and so cannot leave this machine."""
    url = urlsplit(delivery.url)
    host = "::1" if url.hostname == "::1" else "127.0.0.1"
    path = url._replace(scheme="", netloc="").geturl() or "/"
    try:
        with closing(HTTPConnection(host, url.port or 80, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("POST", path, delivery.body, delivery.headers | {"Host": url.netloc})
            return 200 <= connection.getresponse().status < 300
    except (OSError, HTTPException):
        return False
