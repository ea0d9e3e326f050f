"""Counts and rate limits that all processes share. Flushing the cache starts them again."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from redis import RedisError

if TYPE_CHECKING:
    from limits.storage import RedisStorage

_TEN_YEARS = 10 * 365 * 24 * 3600


class RateWindow(NamedTuple):
    """The current period of a limit written as count/seconds. With Redis down, nothing is refused.

    Periods follow the clock, so a refused caller knows when to return without asking Redis.
    """

    key: str
    allowed: int
    seconds: int
    ends_at: datetime

    @classmethod
    def current(cls, name: str, limit: str) -> Self:
        allowed, seconds = map(int, limit.split("/"))
        number = int(timezone.now().timestamp()) // seconds
        ends_at = datetime.fromtimestamp((number + 1) * seconds, UTC)
        return cls(f"{name}:{number}", allowed, seconds, ends_at)

    def hit(self) -> bool:
        """Count one more, and return whether that is within the limit."""
        with suppress(RedisError):
            return increase(self.key, lifetime=2 * self.seconds) <= self.allowed
        return True

    @property
    def is_used_up(self) -> bool:
        with suppress(RedisError):
            return bool(cache.get(self.key, 0) >= self.allowed)
        return False

    @property
    def seconds_left(self) -> int:
        return max(1, ceil((self.ends_at - timezone.now()).total_seconds()))


@dataclass
class Batch:
    """Changes to counts that reach Redis in one round trip, or are lost if it is down."""

    increases: dict[str, int] = field(default_factory=dict)
    deletions: list[str] = field(default_factory=list)

    def send(self) -> None:
        if not (url := settings.CACHES["default"].get("LOCATION")):
            for key, by in self.increases.items():
                increase(key, by)
            cache.delete_many(self.deletions)
            return
        client: Any = _redis_storage(url).get_connection()
        pipeline = client.pipeline(transaction=False)
        for key, by in self.increases.items():
            pipeline.incrby(cache.make_key(key), by)
        if self.deletions:
            pipeline.delete(*map(cache.make_key, self.deletions))
        with suppress(RedisError):
            pipeline.execute()


def increase(key: str, by: int = 1, *, lifetime: int = _TEN_YEARS) -> int:
    """Return the new count, which `cache.get` also reads. Raises RedisError when Redis is down."""
    if url := settings.CACHES["default"].get("LOCATION"):
        return _redis_storage(url).incr(key, lifetime, by)
    # The demo has no Redis. The memory storage of `limits` would start a thread every 10 ms.
    with suppress(ValueError):
        return cache.incr(key, by)
    return by if cache.add(key, by, lifetime) else cache.incr(key, by)


@lru_cache(maxsize=1)
def _redis_storage(url: str) -> "RedisStorage":
    from limits.storage import RedisStorage

    options = settings.CACHES["default"].get("OPTIONS", {})
    prefix = cache.make_key("").removesuffix(":")
    # All threads share this pool, and redis-py's default refuses the 101st.
    return RedisStorage(url, key_prefix=prefix, max_connections=10_000, **options)
