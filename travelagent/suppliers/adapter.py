"""The base of every adapter: one deadline for each call, and whether a write may have landed."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, NoReturn, Protocol, TypeVar

import httpx

from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.outbound import deadlines
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import Reply, fetch
from travelagent.suppliers.large_replies import ParsingTurn
from travelagent.suppliers.outcomes import (
    Done,
    Failure,
    NotSent,
    Outcome,
    Recovery,
    Refused,
    Unknown,
)
from travelagent.suppliers.protocols import (
    CancellationTerms,
    Capabilities,
    Operation,
    Record,
    Status,
    Write,
    is_changed_or_refunded,
)
from travelagent.suppliers.reading import UNREADABLE, describe

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_PAGES = 50


class Check(Protocol):
    def __call__(self, reply: Reply, *, writing: bool) -> None:
        """Raise the matching `CallError` if the reply is an error."""


class Call:
    """The requests of one adapter method."""

    def __init__(self, client: httpx.Client, check: Check, timeout: float) -> None:
        self._client = client
        self._check = check
        self._deadline = deadlines.after(timeout)
        self.parsing_turn = ParsingTurn()
        self.may_have_acted = False
        self.headers: dict[str, str] = {}
        """Sent with each request from here on."""

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def read(self, method: str, url: str, **parts: Any) -> Reply:
        """A request that commits us to nothing, whatever its method: a search or a quote too."""
        reply = self._fetch(method, url, parts)
        self._check(reply, writing=False)
        return reply

    def write(self, method: str, url: str, **parts: Any) -> Reply:
        """A request with an effect. If it fails after an earlier write, the outcome is unknown."""
        acted_before, self.may_have_acted = self.may_have_acted, True
        try:
            reply = self._fetch(method, url, parts)
            self._check(reply, writing=True)
        except CallError as error:
            unsure = error.look_first or isinstance(error.failure, Unknown)
            self.may_have_acted = acted_before or unsure
            raise
        return reply

    def refuse(self, code: str, recovery: Recovery, detail: str) -> NoReturn:
        """End the call with a refusal. Use it only when the supplier has changed nothing."""
        self.may_have_acted = False
        raise CallError(Refused(code, recovery, detail))

    def refuse_more_pages(self) -> NoReturn:
        detail = f"The list is longer than {MAX_PAGES} pages."
        raise CallError(Refused("too_many_pages", Recovery.PERSON, detail))

    def require(self, part: T | None, name: str) -> T:
        """Return a required field of the Write, or refuse if it is missing."""
        if part is None:
            self.refuse("invalid_write", Recovery.PERSON, f"The write has no {name}.")
        return part

    def require_price(self, price: Money, write: Write, *, or_less: bool = False) -> None:
        less = or_less and price.currency == write.amount.currency and price < write.amount
        if price != write.amount and not less:
            detail = f"The price is {price}, not {write.amount}."
            self.refuse("price_changed", Recovery.REPRICE, detail)

    def require_party(self, adults: int, write: Write) -> None:
        if adults != len(write.passengers):
            detail = f"The offer is for {adults} travelers, not {len(write.passengers)}."
            self.refuse("invalid_write", Recovery.PERSON, detail)

    def _fetch(self, method: str, url: str, parts: dict[str, Any]) -> Reply:
        headers = self.headers | parts.pop("headers", {})
        self.parsing_turn.give_up()
        return self.parsing_turn.wait_with(
            fetch(self._client, method, url, deadline=self._deadline, headers=headers, **parts)
        )


Writer = Callable[[Call, Write], Record]


class Adapter(ABC):
    """Subclasses make requests through a `Call` and raise. This class turns that into outcomes."""

    name: str
    capabilities: Capabilities

    def __init__(self, client: httpx.Client, check: Check, timeout: float) -> None:
        self._client = client
        self._check = check
        self._timeout = timeout

    def check_access(self) -> Outcome[None]:
        return self._ask(self._probe)

    def send(self, write: Write) -> Outcome[Record]:
        call = self._begin()
        outcome = self._run(call, lambda call: self._send(call, write))
        # If a read failed, the outcome depends only on whether it came before or after the write.
        match outcome:
            case Unknown() if not call.may_have_acted:
                return NotSent(outcome.code, detail=outcome.detail)
            case Refused() | NotSent() if call.may_have_acted:
                return Unknown(outcome.code, outcome.detail)
        return outcome

    def look_up(self, write: Write) -> Outcome[Record | None]:
        return self._ask(lambda call: self._look_up(call, write))

    def retrieve(self, identifier: str) -> Outcome[Record | None]:
        if not (identifier := identifier.strip()):
            return Done(None)
        return self._ask(lambda call: self._retrieve(call, identifier))

    def quote_cancellation(
        self, record: Record, offer: FlightOffer | HotelOffer
    ) -> Outcome[CancellationTerms]:
        return self._ask(
            lambda call: self._quote_cancellation(call, record, offer).out_of(record.amount)
        )

    def list_records(self, since: datetime) -> Outcome[Sequence[Record]]:
        return self._ask(lambda call: self._list_records(call, since))

    @abstractmethod
    def _probe(self, call: Call) -> None: ...

    @abstractmethod
    def _writers(self) -> Mapping[Operation, Writer]: ...

    @abstractmethod
    def _find_created(self, call: Call, write: Write) -> Record | None:
        """The record that a write with no target would have created."""

    @abstractmethod
    def _retrieve(self, call: Call, identifier: str) -> Record | None: ...

    @abstractmethod
    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]: ...

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        call.refuse("unsupported", Recovery.PERSON, f"{self.name} cannot cancel this.")

    def _look_up(self, call: Call, write: Write) -> Record | None:
        if write.target:
            return self._retrieve(call, write.target.id)
        return self._find_created(call, write)

    def _send(self, call: Call, write: Write) -> Record:
        writer = self._writers().get(write.operation)
        if writer is None:
            call.refuse("unsupported", Recovery.PERSON, f"{self.name} has no {write.operation}.")
        try:
            return writer(call, write)
        except CallError as error:
            if not error.look_first:
                raise
            record = self._look_up(call, write)
            if record and _shows_effect(write, record):
                return record
            call.may_have_acted = isinstance(error.failure, Unknown)
            raise

    def _begin(self) -> Call:
        return Call(self._client, self._check, self._timeout)

    def _ask(self, job: Callable[[Call], T]) -> Outcome[T]:
        return self._run(self._begin(), job)

    def _run(self, call: Call, job: Callable[[Call], T]) -> Done[T] | Failure:
        try:
            return Done(job(call))
        except CallError as error:
            return error.failure
        except UNREADABLE as error:
            return Unknown("unreadable", describe(error))
        except Exception as error:
            # An exception would not tell the saga whether the write was sent.
            logger.exception("The %s adapter failed", self.name)
            return Unknown("adapter_error", describe(error))
        finally:
            call.parsing_turn.give_up()


def _shows_effect(write: Write, record: Record) -> bool:
    if write.target is None:
        return True
    match write.operation:
        case Operation.TICKET:
            return record.status in (Status.TICKETED, Status.QUEUED, Status.PENDING)
        case Operation.CAPTURE:
            return record.status in (Status.CAPTURED, Status.PENDING)
        case Operation.ACCEPT_FLIGHTS:
            return not record.awaits_acceptance
        case Operation.REFUND | Operation.CHANGE_FLIGHT:
            return record.status is Status.PENDING or is_changed_or_refunded(write, record)
        case _:
            return not record.status.live
