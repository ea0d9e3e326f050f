"""The controls of the demo's sandbox, which every booking in the demo shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from uuid import UUID

import httpx
from django.conf import settings

from bookings.lab.scenarios import Fault
from bookings.lab.verdict import Ledger
from travelagent.outbound.client import BoundedClient

TIMEOUT = 10
MAX_REPLY_BYTES = 64 * 2**20


@contextmanager
def armed(faults: Sequence[Fault]) -> Iterator[None]:
    """Arm only these faults, and restore the previous ones on exit."""
    before = _ask("GET", "/faults")["faults"]
    try:
        _replace_faults([fault.to_json() for fault in faults])
        yield
    finally:
        _replace_faults(before)


def cancel_flight(reference: str) -> None:
    _ask("POST", "/disruptions", json={"reference": reference, "cancelled": True})


def count_calls() -> int:
    return len(_ask("GET", "/ledger")["calls"])


def ledger_of(booking_id: UUID, *, calls_before: int) -> Ledger:
    """One booking's records, and all calls since it was opened, as calls name no booking."""
    ledger: Ledger = _ask("GET", "/ledger")
    calls = ledger.pop("calls")[calls_before:]
    records = {
        section: [entry for entry in entries if entry["booking"] == str(booking_id)]
        for section, entries in ledger.items()
    }
    return {**records, "calls": calls}


def _replace_faults(faults: list[dict[str, Any]]) -> None:
    _ask("DELETE", "/faults")
    for fault in faults:
        _ask("POST", "/faults", json=fault)


def _ask(method: str, path: str, **parts: Any) -> Any:
    return _client().request(method, settings.SANDBOX_URL + path, **parts).raise_for_status().json()


@cache
def _client() -> httpx.Client:
    """Cached: a new client loads the system's certificates, too slow for a page that polls."""
    return BoundedClient(timeout=TIMEOUT, trust_env=False, max_reply_bytes=MAX_REPLY_BYTES)
