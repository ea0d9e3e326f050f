"""A `requests` session that sends through the bounded client, for libraries that need one."""

import io
import ssl
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import httpx
import requests
from requests.adapters import BaseAdapter
from requests.utils import get_encoding_from_headers, prepend_scheme_if_needed, select_proxy

from travelagent.outbound import deadlines
from travelagent.outbound.client import BoundedClient


def bounded_session(*, seconds: float, max_reply_bytes: int) -> requests.Session:
    """All that it sends, redirects included, must be over within `seconds` from now."""
    session = requests.Session()
    session.headers["Accept-Encoding"] = "gzip"
    adapter = _Adapter(deadlines.after(seconds), max_reply_bytes)
    session.mount("http://", adapter)
    session.mount("https://", adapter)
    return session


class _Adapter(BaseAdapter):
    def __init__(self, deadline: float, max_reply_bytes: int) -> None:
        super().__init__()
        self._deadline = deadline
        self._max_reply_bytes = max_reply_bytes

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        """The session has read the proxy and the trusted certificates from the environment."""
        proxy = select_proxy(request.url, options["proxies"])
        try:
            with BoundedClient(
                max_reply_bytes=self._max_reply_bytes,
                proxy=prepend_scheme_if_needed(proxy, "http") if proxy else None,
                verify=_trusting(options["verify"]),
                trust_env=False,
            ) as client:
                reply = client.request(
                    request.method,
                    request.url,
                    headers=dict(request.headers),
                    content=request.body,
                    timeout=self._deadline - time.monotonic(),
                )
        except httpx.TimeoutException as error:
            raise requests.Timeout(request=request) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise requests.ConnectionError(request=request) from error
        response = requests.Response()
        response.request, response.url = request, request.url
        response.status_code, response.reason = reply.status_code, reply.reason_phrase
        response.headers.update(reply.headers)
        response.encoding = get_encoding_from_headers(response.headers)
        response.raw = io.BytesIO(reply.content)
        return response

    def close(self) -> None:
        """Each request closes its own connection."""


def _trusting(bundle: str | bool) -> ssl.SSLContext | bool:
    if isinstance(bundle, bool):
        return bundle
    if Path(bundle).is_dir():
        return ssl.create_default_context(capath=bundle)
    return _read_bundle(bundle, Path(bundle).stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read_bundle(file: str, modified: int) -> ssl.SSLContext:
    """Parsing the certificates is slow, so it is repeated only when the file changes."""
    return ssl.create_default_context(cafile=file)
