"""Sends one HTTP request, bounded in time and size. A failure says whether it may have arrived."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote

import httpx

from travelagent.outbound.client import BoundedClient, ReplyTooLargeError
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.outcomes import NotSent, Unknown

MAX_REPLY_BYTES = 64 * 2**20
"""A Duffel search of a busy route is the largest reply, at several kilobytes an offer."""
SHORTEST_WAIT = timedelta(seconds=1)
LONGEST_WAIT = timedelta(hours=1)

_NEVER_LEFT = (
    httpx.ConnectError,
    httpx.ConnectTimeout,
    httpx.PoolTimeout,
    httpx.ProxyError,
    httpx.UnsupportedProtocol,
)


@dataclass(frozen=True)
class Reply:
    method: str
    status: int
    headers: httpx.Headers
    content: bytes

    def json(self) -> Any:
        """The body, with fractions left as text so that no amount passes through a float."""
        return json.loads(self.content, parse_float=str, parse_constant=str)

    @property
    def retry_after(self) -> timedelta:
        """How long to wait after a rate limit, by the supplier's clock if it sends the time."""
        now = _moment(self.headers.get("date", "")) or datetime.now(UTC)
        for name in ("retry-after", "ratelimit-reset"):
            value = self.headers.get(name, "")
            if value.isdecimal() and len(value) < 10:
                wait = timedelta(seconds=int(value))
            elif reset := _moment(value):
                wait = reset - now
            else:
                continue
            return min(max(wait, SHORTEST_WAIT), LONGEST_WAIT)
        return SHORTEST_WAIT


def connect(
    base_url: str, headers: Mapping[str, str], transport: httpx.BaseTransport | None
) -> httpx.Client:
    # A company's outbound proxy cannot reach this machine's loopback.
    local = httpx.URL(base_url).host in ("127.0.0.1", "::1", "localhost")
    return BoundedClient(
        base_url=base_url,
        headers=headers,
        transport=transport,
        trust_env=not local,
        max_reply_bytes=MAX_REPLY_BYTES,
    )


def path_segment(identifier: str) -> str:
    # Dots too: ".." would otherwise be resolved as a step up the path.
    return quote(identifier, safe="").replace(".", "%2E")


def fetch(client: httpx.Client, method: str, url: str, *, deadline: float, **parts: Any) -> Reply:
    """Send one request and read all of its reply by `deadline`, a `time.monotonic` value."""
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise CallError(NotSent("deadline", detail="No time was left to send the request."))
    try:
        response = client.request(method, url, timeout=seconds, **parts)
    except ReplyTooLargeError as error:
        raise CallError(Unknown("too_large", str(error))) from error
    # Report only the exception's class: httpx's messages can quote headers, and so API keys.
    except _NEVER_LEFT as error:
        raise CallError(NotSent("unreachable", detail=type(error).__name__)) from error
    except httpx.TimeoutException as error:
        raise CallError(Unknown("timeout", type(error).__name__)) from error
    except httpx.HTTPError as error:
        raise CallError(Unknown("connection_lost", type(error).__name__)) from error
    return Reply(method, response.status_code, response.headers, response.content)


def _moment(http_date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
