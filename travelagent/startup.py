"""Lets each app look at the database once, as a web server or a worker starts."""

from django.db import connection
from django.dispatch import Signal

process_starting = Signal()
"""Receivers log problems that should be fixed, but that must not stop the process."""
sample_company_loaded = Signal()
"""Sent by the demo once its people exist, so that each app can add its own samples."""


def announce_start() -> None:
    process_starting.send_robust(sender=None)
    # A server that forks next must not hand these connections to its children.
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()
