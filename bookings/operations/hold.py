"""Holds all work back in a restored database, until it has been compared with the suppliers.

The mark is a table of its own and no model's, so that it can be made before the backup is loaded.
A worker that was left running then finds no moment at which the bookings are there without it.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from django.db import connection

P = ParamSpec("P")

TABLE = "travelagent_awaiting_reconciliation"
CREATE = f"CREATE TABLE IF NOT EXISTS {TABLE} (unused integer)"


def is_on() -> bool:
    if connection.vendor != "postgresql":
        return TABLE in connection.introspection.table_names()
    with connection.cursor() as cursor:  # Every task asks, and listing the tables is slow.
        cursor.execute("SELECT to_regclass(%s)", [TABLE])
        return cursor.fetchone()[0] is not None


def unless_held(task: Callable[P, None]) -> Callable[P, None]:
    @wraps(task)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        if not is_on():
            task(*args, **kwargs)

    return guarded


def place() -> None:
    with connection.cursor() as cursor:
        cursor.execute(CREATE)


def lift() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {TABLE}")
