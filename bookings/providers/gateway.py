"""The one function through which suppliers are called."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.conf import settings

from bookings.providers import counters, latency, rate_limits
from bookings.providers.registry import connect
from travelagent.suppliers.elsewhere import Elsewhere
from travelagent.suppliers.outcomes import NotSent, Outcome, Unknown
from travelagent.suppliers.protocols import Supplier

logger = logging.getLogger(__name__)

T = TypeVar("T")


@cache
def supplier(name: str) -> Supplier:
    """One adapter for each process, so that connections and tokens are reused."""
    return Elsewhere() if name == Elsewhere.name else connect(name, settings.SANDBOX_URL)


def call(name: str, request: Callable[[Any], Outcome[T]], *, urgent: bool = False) -> Outcome[T]:
    """Call an adapter, unless its supplier is down. An urgent call goes out regardless."""
    if not urgent and (left := rate_limits.outage_left(name)):
        return NotSent("supplier_down", detail="Recent calls to it failed.", retry_after=left)
    began = time.perf_counter()
    try:
        outcome = request(supplier(name))
    except Exception:
        logger.exception("The %s adapter raised.", name)
        outcome = Unknown("adapter_error")
    seconds = time.perf_counter() - began
    batch = counters.Batch()
    rate_limits.observe(name, outcome, batch)
    latency.observe(name, outcome, seconds, batch)
    batch.send()
    fields = {"supplier": name, "outcome": latency.label(outcome), "seconds": round(seconds, 3)}
    logger.info("Called a supplier.", extra={"fields": fields})
    return outcome
