"""Sharing the few database connections of a process among its many threads."""

from django.db import connection


def return_connection() -> None:
    """Give this thread's connection back to the pool, before waiting on another server."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
