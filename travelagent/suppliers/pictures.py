"""Fetches a hotel's picture from its supplier, so that no traveler's browser has to."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import httpx

from travelagent.outbound.client import BoundedClient

MAX_BYTES = 2 * 2**20
TIMEOUT_SECONDS = 5
PHOTOS = ("image/jpeg", "image/png", "image/webp", "image/avif")
DRAWING = "image/svg+xml"
"""Taken only from the sandbox, since it can hold a script."""


@dataclass(frozen=True)
class Picture:
    content: bytes
    media_type: str


class Pictures:
    """Asks only the supplier's own hosts, with no credentials, and follows no redirect."""

    def __init__(
        self, hosts: Collection[str], sandbox_url: str, transport: httpx.BaseTransport | None
    ) -> None:
        self._hosts, self._sandbox_url, self._transport = hosts, sandbox_url, transport

    @cached_property
    def _client(self) -> httpx.Client:
        return BoundedClient(
            max_reply_bytes=MAX_BYTES,
            timeout=TIMEOUT_SECONDS,
            transport=self._transport,
            trust_env=not self._sandbox_url,
        )

    def fetch(self, address: str) -> Picture | None:
        """None if it is not the supplier's, not a picture, too large, or not to be had."""
        try:
            url = httpx.URL(address)
            if url.host not in self._hosts:
                return None
            origin = self._sandbox_url or f"https://{url.host}"
            response = self._client.get(origin + url.raw_path.decode())
        except (httpx.HTTPError, httpx.InvalidURL, ValueError):
            return None
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        allowed = (*PHOTOS, DRAWING) if self._sandbox_url else PHOTOS
        if response.status_code != httpx.codes.OK or media_type not in allowed:
            return None
        return Picture(response.content, media_type)
