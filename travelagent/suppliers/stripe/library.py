"""The `stripe` library, made to send through a `Call`. Slow to import, so imported late."""

from collections.abc import Mapping
from typing import Any

import stripe

from travelagent.suppliers.adapter import Call

API_VERSION = "2026-12-16.endive"

# The library has this switch only as a global. Left on, it also writes an id to the home folder.
stripe.enable_telemetry = False


class _ThroughCall(stripe.HTTPClient):
    """Errors leave as `CallError`, so the library's own exceptions and retries never see them."""

    name = "httpx"

    def __init__(self, call: Call) -> None:
        super().__init__()
        self._call = call

    def request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None,
        post_data: Any = None,
        *,
        _usage: list[str] | None = None,
    ) -> tuple[str, int, Mapping[str, str]]:
        send = self._call.read if method == "get" else self._call.write
        reply = send(method.upper(), url, headers=headers, content=post_data)
        # The library would quote a body that it cannot read in its exception.
        if not isinstance(reply.json(), dict):
            raise TypeError("The reply is not an object.")
        return reply.content.decode(), reply.status, reply.headers


def open_client(call: Call, *, key: str, base_url: str) -> stripe.StripeClient:
    return stripe.StripeClient(
        key,
        stripe_version=API_VERSION,
        base_addresses={"api": base_url},
        max_network_retries=0,
        http_client=_ThroughCall(call),
    )
