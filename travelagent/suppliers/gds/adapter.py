"""The base of the GDS adapters: an expiring token, and no way to find a lost reservation."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import httpx

from travelagent.suppliers.adapter import Adapter, Call, Check
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Recovery
from travelagent.suppliers.protocols import Doubt, Record, Write

T = TypeVar("T")

RENEW_EARLY = timedelta(minutes=5)
"""So that a token does not run out between the requests of one write."""


@dataclass(frozen=True)
class Token:
    value: str = field(repr=False)
    lifetime: timedelta


class GdsAdapter(Adapter):
    def __init__(self, client: httpx.Client, check: Check, timeout: float) -> None:
        super().__init__(client, check, timeout)
        self._renewing = threading.Lock()
        self._bearer = ""
        self._renew_at = datetime.min.replace(tzinfo=UTC)

    def doubt(self, write: Write) -> Doubt:
        return Doubt.LOOK_UP if write.target else Doubt.PERSON

    @abstractmethod
    def _sign_in(self, call: Call) -> Token: ...

    def _find_created(self, call: Call, write: Write) -> Record | None:
        call.refuse("unsupported", Recovery.PERSON, f"{self.name} finds nothing without a locator.")

    def _list_records(self, call: Call, since: datetime) -> Sequence[Record]:
        call.refuse("unsupported", Recovery.PERSON, f"{self.name} cannot list reservations.")

    def _run(self, call: Call, job: Callable[[Call], T]) -> Outcome[T]:
        def signed_in(call: Call) -> T:
            call.headers["Authorization"] = self._authorization(call)
            return job(call)

        outcome = super()._run(call, signed_in)
        rejected = not isinstance(outcome, Done) and outcome.recovery is Recovery.REFRESH_TOKEN
        if rejected and call.headers.get("Authorization") == self._bearer:
            self._renew_at = datetime.now(UTC)
        return outcome

    def _authorization(self, call: Call) -> str:
        """One thread signs in while the others wait: token requests have a rate limit too."""
        if not self._renewing.acquire(timeout=max(call.seconds_left, 0)):
            raise CallError(NotSent("deadline", detail="Signing in took too long."))
        try:
            if (now := datetime.now(UTC)) >= self._renew_at:
                token = self._sign_in(call)
                self._bearer = f"Bearer {token.value}"
                self._renew_at = now + max(token.lifetime - RENEW_EARLY, token.lifetime / 2)
            return self._bearer
        finally:
            self._renewing.release()
