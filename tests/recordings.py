"""Set-up that many tests share is run once in a process, and its writes are replayed after that.

This is only for SQLite, so `make test-postgres` runs every test's set-up in full.
"""

from copy import deepcopy

from django.conf import settings
from django.core.cache import caches
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.utils import timezone

_recordings = {}


def starting_point():
    """The time, each table's last id and the cache's keys. None where nothing may be replayed."""
    is_local = connection.vendor == "sqlite" and isinstance(caches["default"], LocMemCache)
    if not is_local or not connection.in_atomic_block or _has_overridden_settings():
        return None
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, seq FROM sqlite_sequence")
        return timezone.now(), *cursor.fetchall(), *caches["default"]._cache


def run_or_replay(key, set_up):
    """Leave the database and the cache as `set_up()` does, and return a copy of its result."""
    cache = caches["default"]
    if key in _recordings:
        writes, entries, expiries, result = _recordings[key]
        with connection.cursor() as cursor:
            for sql, parameters, many in writes:
                (cursor.executemany if many else cursor.execute)(sql, parameters)
        cache._cache.update(entries)
        cache._expire_info.update(expiries)
        return deepcopy(result)

    writes = []

    def record(execute, sql, parameters, many, context):
        outcome = execute(sql, parameters, many, context)
        if not sql.startswith("SELECT"):
            writes.append((sql, parameters, many))
        return outcome

    with connection.execute_wrapper(record):
        result = set_up()
    _recordings[key] = writes, cache._cache.copy(), cache._expire_info.copy(), deepcopy(result)
    return result


def _has_overridden_settings():
    layer = settings._wrapped
    while hasattr(layer, "default_settings"):
        if any(name.isupper() for name in vars(layer)):
            return True
        layer = layer.default_settings
    return False
