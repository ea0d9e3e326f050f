"""What any test that records events needs: a way past the triggers, and a throwaway key."""

from contextlib import contextmanager
from importlib import import_module

import pytest
from django.conf import settings
from django.db import connection, transaction


@contextmanager
def triggers_lifted(database=connection):
    """Act as the database's owner, who can drop the triggers."""
    migration = import_module("audit.migrations.0002_append_only")
    with transaction.atomic(using=database.alias):
        migration.remove(database)
        yield
        migration.install(database)


@pytest.fixture(scope="session", autouse=True)
def _audit_environment(tmp_path_factory):
    flush = type(connection.ops).execute_sql_flush

    # Django empties every table after a transactional test, which the triggers would refuse.
    def flush_as_owner(operations, statements):
        with triggers_lifted(operations.connection):
            flush(operations, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(connection.ops), "execute_sql_flush", flush_as_owner)
        patch.setattr(settings, "DATA_DIR", tmp_path_factory.mktemp("data"))
        yield
