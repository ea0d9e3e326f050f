"""The few database connections that a process shares among its many threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.backends.postgresql.base import ServerBindingCursor  # type: ignore[attr-defined]


class _PreparingCursor(ServerBindingCursor):  # type: ignore[misc]
    def _convert_query(self, *arguments: Any) -> Any:
        """Django's log of queries reads `_query`, which psycopg leaves empty when it prepares."""
        self._query = super()._convert_query(*arguments)
        return self._query


def return_connection() -> None:
    """Give this thread's connection back to the pool, before waiting on another server."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


@contextmanager
def preparing_statements() -> Iterator[Any]:
    """Yields the connection, on which PostgreSQL plans each statement once and keeps the plan.

    This is not for every query, since some of the ORM's fail when the server binds their values.
    """
    database: Any = transaction.get_connection()
    if database.vendor != "postgresql":
        yield database
        return
    database.ensure_connection()
    driver = database.connection
    usual, driver.cursor_factory = driver.cursor_factory, _PreparingCursor
    try:
        yield database
    finally:
        driver.cursor_factory = usual
