"""Duffel's one webhook, and the events that are waiting to reach it."""

import hmac
from dataclasses import dataclass
from datetime import datetime

from pydantic_core import to_json

from travelagent.sandbox.flights.orders import Order
from travelagent.sandbox.formats.duffel import payloads
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import Json

AIRLINE_CHANGE = "order.airline_initiated_change_detected"
SIGNATURE = "X-Duffel-Signature"
MAX_ATTEMPTS = 120


class Endpoint(Row):
    url: str
    events: tuple[str, ...]
    secret: str

    def payload(self) -> Json:
        return {
            "id": self.id,
            "live_mode": False,
            "created_at": self.created_at,
            "updated_at": self.created_at,
            "url": self.url,
            "events": self.events,
            "active": True,
        }


class Undelivered(Row):
    body: str
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Delivery:
    """A POST, signed and ready to send."""

    id: str
    url: str
    headers: dict[str, str]
    body: bytes

    @property
    def signature(self) -> str:
        return self.headers[SIGNATURE]


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._undelivered = Table(store, "undelivered event", Undelivered)
        self.endpoints = Table(store, "webhook", Endpoint)

    def register(self, url: str, events: list[str], now: datetime) -> Endpoint:
        if self.endpoints.all():
            raise RefusedError(Reason.INVALID, "There is a webhook already.", field="url")
        endpoint = Endpoint(
            id=f"end_{self._store.new_id()}",
            created_at=now,
            url=url,
            events=tuple(events),
            secret=f"{self._store.new_id()}==",
        )
        return self.endpoints.add(endpoint)

    def announce(self, order: Order, times: int) -> None:
        """Queue copies of one event, for the airline's latest change to an order."""
        if not any(AIRLINE_CHANGE in endpoint.events for endpoint in self.endpoints.all()):
            return
        change = order.airline_changes[-1]
        event = {
            "id": f"wev_{self._store.new_id()}",
            "api_version": "v2",
            "live_mode": False,
            "type": AIRLINE_CHANGE,
            "created_at": change.created_at,
            "idempotency_key": change.id,
            "data": {"object": payloads.airline_change(change, order)},
        }
        body = to_json(event).decode()
        for _ in range(times):
            name = f"del_{self._store.new_id()}"
            self._undelivered.add(Undelivered(id=name, created_at=change.created_at, body=body))

    def waiting(self, now: datetime) -> list[Delivery]:
        return [
            _sign(event, endpoint, now)
            for event in self._undelivered.all()
            for endpoint in self.endpoints.all()
        ]

    def settle(self, delivery: Delivery, *, arrived: bool) -> None:
        if event := self._undelivered.get(delivery.id):
            if arrived or event.failures + 1 >= MAX_ATTEMPTS:
                self._undelivered.remove(event)
            else:
                self._undelivered.update(event, failures=event.failures + 1)


def _sign(event: Undelivered, endpoint: Endpoint, now: datetime) -> Delivery:
    at = int(now.timestamp())
    digest = hmac.digest(endpoint.secret.encode(), f"{at}.{event.body}".encode(), "sha256").hex()
    headers = {"Content-Type": "application/json", SIGNATURE: f"t={at},v1={digest}"}
    return Delivery(event.id, endpoint.url, headers, event.body.encode())
