"""Keeps all workers together within a supplier's rate limit, and off a supplier that is down.

The counters live in the shared cache. They are a courtesy and no guarantee rests on them, so
when Redis is flushed or unreachable, calls simply go ahead.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from redis import RedisError

from bookings.core import timing
from bookings.providers import counters
from travelagent.suppliers.outcomes import NotSent, Outcome, Recovery, Unknown

FAILURES_BEFORE_OUTAGE = 5


def admit(supplier: str, *, searching: bool = False) -> datetime | None:
    """Take a turn at the supplier, or learn when to ask again."""
    now = timezone.now()
    with suppress(RedisError):
        paused_until: datetime | None = cache.get(f"paused:{supplier}")
        if paused_until and paused_until > now:
            return paused_until
        for name in [f"{supplier}.search", supplier] if searching else [supplier]:
            if limit := settings.SUPPLIER_RATE_LIMITS.get(name):
                window = counters.RateWindow.current(f"turns:{name}", limit)
                if not window.hit():
                    return window.ends_at
    return None


def outage_left(supplier: str) -> timedelta | None:
    """How long to stay away. After each pause, one caller is let through to try."""
    now = timezone.now()
    with suppress(RedisError):
        down_until: datetime | None = cache.get(f"down:{supplier}")
        if down_until is None:
            return None
        if down_until > now:
            return down_until - now
        if not cache.add(f"probe:{supplier}:{down_until.timestamp()}", True):
            return _pause()
        cache.set(f"down:{supplier}", now + _pause())
    return None


def observe(supplier: str, outcome: Outcome[Any], batch: counters.Batch) -> None:
    now = timezone.now()
    with suppress(RedisError):
        match outcome:
            case NotSent(retry_after=timedelta() as wait):
                cache.set(f"paused:{supplier}", now + min(wait, timing.LONGEST_PAUSE))
            case NotSent(recovery=Recovery.WAIT) | Unknown(pending_for=None):
                failures = counters.increase(f"failures:{supplier}", lifetime=300)
                if failures >= FAILURES_BEFORE_OUTAGE:
                    cache.set(f"down:{supplier}", now + _pause())
            case _:
                batch.deletions += [f"failures:{supplier}", f"down:{supplier}"]


def _pause() -> timedelta:
    return timing.backoff(4)
