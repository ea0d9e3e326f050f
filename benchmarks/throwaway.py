"""An empty installation for a benchmark, gone when that ends."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment


@contextmanager
def installation() -> Iterator[None]:
    """Import whatever needs the settings inside this."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="tests.settings",
            DATA_DIR=folder,
            DATABASE_URL=f"sqlite:///{folder}/throwaway.sqlite3",
            REDIS_URL="",
        )
        django.setup()
        setup_test_environment()
        call_command("migrate", verbosity=0)
        yield
