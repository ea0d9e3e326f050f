"""Proof that timers run: each sweep has come from beat, through Redis, to a saga worker."""

import math
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from redis import RedisError

KEY = "last_sweep"
LONGEST_SILENCE = timedelta(minutes=1)


def record() -> None:
    with suppress(RedisError):
        cache.set(KEY, timezone.now(), None)


def last() -> datetime | None:
    with suppress(RedisError):
        moment: datetime | None = cache.get(KEY)
        return moment
    return None


def seconds_since_last() -> float:
    """Infinite if none is known, so that a beat that never started sets off the same alert."""
    moment = last()
    return max((timezone.now() - moment).total_seconds(), 0) if moment else math.inf


def has_stopped() -> bool:
    allowed: timedelta = max(LONGEST_SILENCE, 3 * settings.SWEEP_INTERVAL)
    return seconds_since_last() > allowed.total_seconds()
