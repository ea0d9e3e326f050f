"""The sandbox: routes each call, applies its fault and keeps the ledger."""

import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from http import HTTPStatus
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import werkzeug
from pydantic import ConfigDict

from travelagent.sandbox import ledger
from travelagent.sandbox.disruptions import Disruption
from travelagent.sandbox.faults import Context, Fault, FaultQueue, Kind, Operation
from travelagent.sandbox.flights.changes import ChangeDesk
from travelagent.sandbox.flights.desk import FlightDesk
from travelagent.sandbox.flights.fares import FlightInventory
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.flights.orders import Order
from travelagent.sandbox.formats.amadeus import Amadeus
from travelagent.sandbox.formats.duffel import Delivery, Duffel, Webhooks
from travelagent.sandbox.formats.liteapi import LiteApi
from travelagent.sandbox.formats.sabre import Sabre
from travelagent.sandbox.formats.stripe import Stripe
from travelagent.sandbox.formats.travelport import Travelport
from travelagent.sandbox.hotels import pictures
from travelagent.sandbox.hotels.desk import HotelDesk
from travelagent.sandbox.ledger import Entry
from travelagent.sandbox.payments import PaymentDesk
from travelagent.sandbox.prices import PER_DOLLAR
from travelagent.sandbox.refusals import Reason, RefusedError, internal_error
from travelagent.sandbox.sizes import Size
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import MAX_BODY_BYTES, Api, Call, Reply, Request

REJECTIONS = {
    Kind.RATE_LIMIT: (Reason.RATE_LIMITED, "Too many requests."),
    Kind.UNREACHABLE: (Reason.UNAVAILABLE, "The service is unavailable."),
    Kind.EXPIRED_TOKEN: (Reason.UNAUTHORIZED, "The access token has expired."),
}


class LoggedCall(Row):
    supplier: str
    operation: Operation
    fault: Kind | None


class LateRequest(Row):
    """A delayed request, which reaches the supplier at `created_at`."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    request: Request


class Sandbox:
    """A thread-safe WSGI application. With a path, its records outlive the process."""

    def __init__(
        self,
        path: Path | None = None,
        *,
        seed: int = 0,
        size: Size = Size.SMALL,
        compact: bool = False,
        currency: str = "USD",
    ) -> None:
        if currency not in PER_DOLLAR:
            raise ValueError(f"Flights can be priced in {', '.join(PER_DOLLAR)}, not {currency}.")
        size = Size.COMPACT if compact else Size(size)
        self._store = store = Store(path, seed)
        self._calls = Table(store, "call", LoggedCall)
        self._late = Table(store, "late request", LateRequest)
        self._faults = FaultQueue()
        inventory = FlightInventory(seed, currency, size)
        self._flights = FlightDesk(store, inventory)
        self._gds = GdsDesk(store, self._flights)
        self._hotels = HotelDesk(store, size)
        self._cards = PaymentDesk(store)
        self._webhooks = Webhooks(store)
        self._apis = (
            Duffel(
                store, self._flights, ChangeDesk(store, inventory, self._flights), self._webhooks
            ),
            Sabre(store, self._gds, self._hotels),
            Amadeus(self._gds),
            Travelport(store, self._gds),
            LiteApi(self._hotels),
            Stripe(store, self._cards),
        )

    def ledger(self) -> dict[str, list[Entry]]:
        with self._store.transaction():
            now = self._run_due_work()
            flights = [
                *(self._flight_entry(order, now) for order in self._flights.orders.all()),
                *(ledger.pnr_entry(pnr, now) for pnr in self._gds.pnrs.all()),
            ]
            return {
                "flights": sorted(flights, key=itemgetter("created_at")),
                "hotels": [
                    ledger.hotel_entry(reservation)
                    for reservation in self._hotels.reservations.all()
                ],
                "payments": [
                    ledger.payment_entry(payment, now)
                    for payment in self._cards.payments.all()
                    if payment.authorized_at
                ],
                "calls": [
                    {
                        "operation": call.operation.value,
                        "supplier": call.supplier,
                        "fault": call.fault.value if call.fault else None,
                        "at": call.created_at.isoformat(),
                    }
                    for call in self._calls.all()
                ],
            }

    def arm(self, operation: str, fault: str, times: int = 1, **options: Any) -> None:
        """Make the next calls of an operation go wrong. Raises ValueError, naming the cause."""
        self._arm({"operation": operation, "fault": fault, "times": times, **options})

    def clear_faults(self) -> None:
        """Disarm every fault. A late request that is already on its way still arrives."""
        with self._store.transaction():
            self._faults.armed.clear()

    def disrupt(self, reference: str, **options: Any) -> Entry:
        """Have the airline move a Duffel order's flights by `minutes`, or make them `cancelled`.

        With `fare_falls_by`, a ticket of Duffel's or a GDS's is exchanged for a cheaper one.
        Returns the order's entry in the ledger. Raises ValueError, naming the cause.
        """
        return self._disrupt({"reference": reference, **options})

    def take_webhooks(self) -> list[Delivery]:
        """Return the undelivered signed events, and mark them as delivered."""
        with self._store.transaction():
            deliveries = self._webhooks.waiting(datetime.now(UTC))
            for delivery in deliveries:
                self._webhooks.settle(delivery, arrived=True)
        return deliveries

    def deliver_webhooks(self, post: Callable[[Delivery], bool]) -> None:
        """Try each undelivered event once. It is kept unless `post` says that it arrived."""
        with self._store.transaction():
            deliveries = self._webhooks.waiting(datetime.now(UTC))
        for delivery in deliveries:
            arrived = post(delivery)
            with self._store.transaction():
                self._webhooks.settle(delivery, arrived=arrived)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        incoming = werkzeug.Request(environ)
        request = Request(
            method=incoming.method,
            path=incoming.path,
            query=incoming.query_string.decode(errors="replace"),
            headers={name.lower(): value for name, value in incoming.headers},
            body=incoming.stream.read(MAX_BODY_BYTES + 1),
        )
        reply = self.exchange(request)
        start_response(
            f"{reply.status} {HTTPStatus(reply.status).phrase}",
            [*reply.headers.items(), ("Content-Length", str(len(reply.body)))],
        )
        return [reply.body]

    def exchange(
        self,
        request: Request,
        *,
        wait: Callable[[float], None] = time.sleep,
        can_refuse_connection: bool = False,
    ) -> Reply:
        """Answer one request, or raise the ConnectionError that a fault calls for."""
        if len(request.body) > MAX_BODY_BYTES:
            return Reply.json(413, {"error": f"A body has at most {MAX_BODY_BYTES} bytes."})
        api = self._api_for(request)
        if api is None:
            return self._control(request)
        with self._store.transaction():
            reply, fault = self._receive(api, request)
        match fault:
            case Fault(kind=Kind.LOST_REPLY | Kind.LATE):
                raise ConnectionAbortedError("The supplier closed the connection.")
            case Fault(kind=Kind.UNREACHABLE) if can_refuse_connection:
                raise ConnectionRefusedError("The supplier refused the connection.")
            case Fault(kind=Kind.GARBLED):
                return Reply(200, b'{"data": {"id": "', {"Content-Type": "application/json"})
            case Fault(kind=Kind.DELAY):
                wait(fault.duration.total_seconds())
                if reply.on_delivery:
                    reply.on_delivery()
        return reply

    def _api_for(self, request: Request) -> Api | None:
        return next((api for api in self._apis if api.serves(request.path)), None)

    def _receive(self, api: Api, request: Request) -> tuple[Reply, Fault | None]:
        now = self._run_due_work()
        try:
            api.authenticate(request)
            call = api.route(request)
        except RefusedError as refusal:
            return api.error(refusal, request, Context(now)), None
        fault = self._faults.take(call.operation, api.name)
        number = str(self._store.increment("calls"))
        self._calls.add(
            LoggedCall(
                id=number,
                created_at=now,
                supplier=api.name,
                operation=call.operation,
                fault=fault.kind if fault else None,
            )
        )
        return self._act(api, call, Context(now, fault), number), fault

    def _act(self, api: Api, call: Call, ctx: Context, number: str) -> Reply:
        if ctx.fault and ctx.fault.kind in REJECTIONS:
            return api.error(RefusedError(*REJECTIONS[ctx.fault.kind]), call.request, ctx)
        if late := ctx.injected(Kind.LATE):
            arrives_at = ctx.now + late.duration
            request = call.request.without_credentials()
            self._late.add(LateRequest(id=number, created_at=arrives_at, request=request))
            return Reply(HTTPStatus.ACCEPTED)
        reply = api.perform(call, ctx)
        if ctx.injected(Kind.ERROR_AFTER_ACTING):
            return api.error(internal_error(), call.request, ctx)
        return reply

    def _run_due_work(self) -> datetime:
        """Apply the late requests, queued tickets and payments that are due. Returns the time."""
        now = datetime.now(UTC)
        for late in list(self._late.scan(until=now.timestamp())):
            self._late.remove(late)
            if api := self._api_for(late.request):
                api.perform(api.route(late.request), Context(late.created_at))
        self._gds.work_queue(now)
        self._flights.settle_payments(now)
        return now

    def _arm(self, description: bytes | dict[str, object]) -> None:
        fault = Fault.parse(description)
        with self._store.transaction():
            self._faults.arm(fault)

    def _disrupt(self, description: bytes | dict[str, object]) -> Entry:
        disruption = Disruption.parse(description)
        with self._store.transaction():
            now = self._run_due_work()
            if fall := disruption.fare_falls_by:
                if pnr := self._gds.pnrs.get(disruption.reference.upper()):
                    return ledger.pnr_entry(self._gds.exchange_for_less(pnr, fall), now)
                order = self._flights.exchange_for_less(disruption.reference, fall, now)
                return self._flight_entry(order, now)
            order = self._flights.disrupt(disruption, Context(now))
            if not disruption.silent:
                self._webhooks.announce(order, disruption.times)
            return self._flight_entry(order, now)

    def _flight_entry(self, order: Order, now: datetime) -> Entry:
        return ledger.flight_entry(order, self._flights.payments.scan(order.id), now)

    def _control(self, request: Request) -> Reply:
        match request.method, request.path:
            case "GET", "/ledger":
                return Reply.json(200, self.ledger())
            case "GET", path if path.startswith("/pictures/"):
                hotel = self._hotels.find_property(PurePosixPath(path).stem)
                return pictures.draw(hotel) if hotel else Reply(404)
            case "POST", "/disruptions":
                try:
                    return Reply.json(200, self._disrupt(request.body))
                except ValueError as error:
                    return Reply.json(400, {"error": str(error)})
            case "POST", "/faults":
                try:
                    self._arm(request.body)
                except ValueError as error:
                    return Reply.json(400, {"error": str(error)})
            case "DELETE", "/faults":
                self.clear_faults()
            case "GET", "/faults":
                pass
            case _:
                message = "Use GET /ledger, POST /disruptions, or GET, POST or DELETE /faults."
                return Reply.json(404, {"error": message})
        with self._store.transaction():
            armed = [
                fault.model_dump(by_alias=True, exclude_unset=True) for fault in self._faults.armed
            ]
        return Reply.json(200, {"faults": armed})
