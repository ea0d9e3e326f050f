"""Gets erased text out of SQLite's files. PostgreSQL's vacuum is left to its administrator."""

import logging

from django.db import OperationalError, connection, transaction

from bookings.models import Erasure

logger = logging.getLogger(__name__)


def compact_after_commit() -> None:
    if connection.vendor == "sqlite":
        transaction.on_commit(_compact)


def _compact() -> None:
    """`secure_delete` zeroes what is deleted, but not the copies left when a page was split.

    So an erasure rewrites the file. A reader can keep the write-ahead log from being emptied, in
    which case the periodic task tries again.
    """
    completed = Erasure.objects.filter(compacted=False).exclude(completed_at=None)
    owed = list(completed.values_list("pk", flat=True))
    if not owed:
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            blocked, *_ = cursor.fetchone()
    except OperationalError as error:
        blocked = error
    if blocked:
        logger.warning("Erased text may remain in SQLite's files until the next attempt.")
    else:
        Erasure.objects.filter(pk__in=owed).update(compacted=True)
