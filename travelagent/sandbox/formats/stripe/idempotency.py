"""Stripe's idempotency keys: for a day, every resend gets the first request's result."""

from collections.abc import Callable
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

from travelagent.sandbox import chance
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import Reply, Request

KEY_LIFETIME = timedelta(hours=24)
LONGEST_KEY = 255


class Result(Row):
    fingerprint: str
    status: int
    body: str


class Keys:
    def __init__(self, store: Store) -> None:
        self._results = Table(store, "stripe result", Result)
        self._in_flight_until: dict[str, datetime] = {}

    def once(self, key: str, request: Request, ctx: Context, act: Callable[[], Reply]) -> Reply:
        if len(key) > LONGEST_KEY:
            message = f"An idempotency key has at most {LONGEST_KEY} characters."
            return _error(400, {"type": "invalid_request_error", "message": message})
        if ctx.now < self._in_flight_until.get(key, ctx.now):
            message = "Another request with this idempotency key is in progress."
            error = {"type": "idempotency_error", "code": "idempotency_key_in_use"}
            return _error(409, {**error, "message": message})
        fields = sorted(parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True))
        fingerprint = chance.token(32, request.path, fields)
        if first := self._results.get(key):
            if ctx.now < first.created_at + KEY_LIFETIME:
                return _replay(first, fingerprint)
            self._results.remove(first)
        reply = act()
        self._results.add(
            Result(
                id=key,
                created_at=ctx.now,
                fingerprint=fingerprint,
                status=reply.status,
                body=reply.body.decode(),
            )
        )
        if delay := ctx.injected(Kind.DELAY):
            self._in_flight_until[key] = ctx.now + delay.duration
            reply.on_delivery = lambda: self._in_flight_until.pop(key, None)
        return reply


def _replay(first: Result, fingerprint: str) -> Reply:
    if fingerprint != first.fingerprint:
        message = "An idempotency key can only be used with the parameters it was first used with."
        return _error(400, {"type": "idempotency_error", "message": message})
    headers = {"Content-Type": "application/json", "Idempotent-Replayed": "true"}
    return Reply(first.status, first.body.encode(), headers)


def _error(status: int, error: dict[str, str]) -> Reply:
    return Reply.json(status, {"error": error})
