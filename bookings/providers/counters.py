"""Counts that every process shares through the cache. A flush starts them again."""

from django.core.cache import cache


def increase(key: str, by: int = 1, *, lifetime: int | None) -> int:
    """Return the new count. Raises RedisError when Redis is down."""
    try:
        return cache.incr(key, by)
    except ValueError:
        return by if cache.add(key, by, lifetime) else increase(key, by, lifetime=lifetime)
