"""How long the agent waits, and how often it tries."""

from datetime import datetime, timedelta

from django.conf import settings

READ_ATTEMPTS = 4
"""For a search, a verification or a price check."""

LONGEST_PAUSE = timedelta(minutes=5)
"""The longest wait, even if a supplier's Retry-After asks for more."""

UNDO_MARGIN = timedelta(minutes=30)
"""Enough to resolve a lost reply from the next step, and still undo this one in time."""

_LONGEST_BACKOFF_DOUBLINGS = 5


def safely_undoable(free_until: datetime | None, now: datetime) -> bool:
    return free_until is not None and free_until - now >= UNDO_MARGIN


def lease() -> timedelta:
    """Longer than any one call, with time left to record what came of it."""
    timeout: timedelta = settings.SUPPLIER_TIMEOUT
    return timeout + max(timeout / 4, timedelta(seconds=1))


def landing_window() -> timedelta:
    window: timedelta = settings.SUPPLIER_LANDING_WINDOW
    return max(window, lease())


def backoff(failures: int) -> timedelta:
    first: timedelta = settings.SUPPLIER_BACKOFF
    return first * (1 << min(max(failures - 1, 0), _LONGEST_BACKOFF_DOUBLINGS))
