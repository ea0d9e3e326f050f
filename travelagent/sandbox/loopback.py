"""Connects an httpx client to a sandbox with no socket and no waiting."""

import httpx

from travelagent.sandbox.app import Sandbox
from travelagent.sandbox.wire import Request


class LoopbackTransport(httpx.BaseTransport):
    """Faults surface as the exceptions that httpx raises on a real network."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        def wait(seconds: float) -> None:
            patience = request.extensions.get("timeout", {}).get("read")
            if patience is not None and seconds > patience:
                raise httpx.ReadTimeout("The read operation timed out", request=request)

        url = request.url
        sent = Request(
            request.method,
            url.path,
            url.query.decode(),
            dict(request.headers.items()),
            request.read(),
        )
        try:
            reply = self._sandbox.exchange(sent, wait=wait, can_refuse_connection=True)
        except ConnectionRefusedError as error:
            raise httpx.ConnectError(str(error), request=request) from error
        except ConnectionAbortedError as error:
            raise httpx.RemoteProtocolError(str(error), request=request) from error
        return httpx.Response(reply.status, headers=reply.headers, content=reply.body)
