"""The base of the GDS adapters: an expiring token, and no way to find a lost reservation."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import httpx
from pydantic import Field

from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents
from travelagent.suppliers.adapter import Adapter, Call, Check
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.gds import travelers
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.http import Reply
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Recovery
from travelagent.suppliers.protocols import Doubt, Record, Write
from travelagent.suppliers.reading import Wire

T = TypeVar("T")

RENEW_EARLY = timedelta(minutes=5)
"""Renew this long before expiry, so that a token outlasts all the requests of one write."""


class Grant(Wire):
    """OAuth 2's answer to a request for a token."""

    access_token: str = Field(repr=False)
    expires_in: int


class GdsAdapter(Adapter):
    _agency: Agency

    def __init__(self, client: httpx.Client, check: Check, timeout: float) -> None:
        super().__init__(client, check, timeout)
        self._renewing = threading.Lock()
        self._bearer = ""
        self._renew_at = datetime.min.replace(tzinfo=UTC)

    def doubt(self, write: Write) -> Doubt:
        return Doubt.LOOK_UP if write.target else Doubt.PERSON

    def documents_sent(self, documents: Documents, offer: FlightOffer) -> Documents:
        return travelers.documents_sent(documents, offer)

    def void_deadline(self, issued_at: datetime) -> datetime:
        """Until when the agency can void a ticket at a terminal, whether or not the API can."""
        return self._agency.void_deadline(self._agency.today(issued_at))

    @abstractmethod
    def _sign_in(self, call: Call) -> Reply:
        """Ask for a token."""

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

    def _grant_for(self, call: Call) -> Grant:
        return Grant.model_validate(self._sign_in(call).json())

    def _authorization(self, call: Call) -> str:
        """One thread signs in while the others wait: token requests have a rate limit too."""
        if not self._renewing.acquire(timeout=max(call.seconds_left, 0)):
            raise CallError(NotSent("deadline", detail="Signing in took too long."))
        try:
            if (now := datetime.now(UTC)) >= self._renew_at:
                grant = self._grant_for(call)
                lifetime = timedelta(seconds=grant.expires_in)
                self._bearer = f"Bearer {grant.access_token}"
                self._renew_at = now + max(lifetime - RENEW_EARLY, lifetime / 2)
            return self._bearer
        finally:
            self._renewing.release()
