"""The HTTP client for every outbound call."""

import zlib
from contextlib import closing
from typing import Any

import httpx

from travelagent.outbound import deadlines
from travelagent.outbound.sockets import DeadlineBackend

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class ReplyTooLargeError(httpx.TransportError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The reply is over {limit} bytes.")


class BoundedClient(httpx.Client):
    """Its time-out is for the whole exchange, from the name's look-up to the reply's last byte.

    Redirects count towards it. A reply is read whole, and is limited both as sent and unzipped.
    """

    def __init__(self, *, max_reply_bytes: int, **options: Any) -> None:
        super().__init__(**options)
        self.headers["Accept-Encoding"] = "gzip"
        # httpx makes a transport for each proxy in the environment, and has no hook for that.
        self._transport = _BoundedTransport(self._transport, max_reply_bytes)
        self._mounts = {
            pattern: transport and _BoundedTransport(transport, max_reply_bytes)
            for pattern, transport in self._mounts.items()
        }

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        seconds = (request.extensions.get("timeout") or self.timeout.as_dict())["read"]
        assert seconds is not None, "Every call needs a time-out."
        with deadlines.within(seconds):
            response = super().send(request, **options)
        if response.is_stream_consumed:
            # httpx's stream refers back to its response, which keeps the body until a collection.
            response.stream = httpx.ByteStream(response.content)
        return response


class _BoundedTransport(httpx.BaseTransport):
    def __init__(self, transport: httpx.BaseTransport, max_reply_bytes: int) -> None:
        self._transport = transport
        self._limit = max_reply_bytes
        if isinstance(transport, httpx.HTTPTransport):
            # httpx does not pass on httpcore's `network_backend` argument.
            transport._pool._network_backend = DeadlineBackend()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = self._transport.handle_request(request)
        assert isinstance(response.stream, httpx.SyncByteStream)
        with closing(response.stream) as stream:
            body = self._read(stream)
        # httpx would unzip it with no limit.
        encodings = response.headers.pop("Content-Encoding", "").lower()
        if body and ("gzip" in encodings or "deflate" in encodings):
            body = self._unzip(body)
        response.stream = httpx.ByteStream(body)
        return response

    def close(self) -> None:
        self._transport.close()

    def _read(self, stream: httpx.SyncByteStream) -> bytes:
        body = bytearray()
        for chunk in stream:
            body += chunk
            if len(body) > self._limit:
                raise ReplyTooLargeError(self._limit)
        return bytes(body)

    def _unzip(self, body: bytes) -> bytes:
        try:
            unzipped = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, self._limit + 1)
        except zlib.error as error:
            raise httpx.DecodingError(str(error)) from error
        if len(unzipped) > self._limit:
            raise ReplyTooLargeError(self._limit)
        return unzipped
