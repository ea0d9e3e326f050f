"""Copies the database to a file and back: with pg_dump's format, or as a SQLite database."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from audit.files import staged
from bookings.models import Booking
from bookings.operations import hold

SIGNATURES = {"postgresql": b"PGDMP", "sqlite": b"SQLite format 3\0"}
DJANGO_ONLY = ("assume_role", "isolation_level", "pool", "prepare_threshold", "server_side_binding")
"""Database options that libpq does not know."""


class BackupError(Exception):
    """Nothing was changed."""


def back_up(path: Path) -> None:
    """Safe while workers run: pg_dump and SQLite's backup each read one snapshot."""
    if path.exists():
        raise BackupError(f"{path} exists already, and a backup never replaces a file.")
    if Booking._meta.db_table not in connection.introspection.table_names():
        raise BackupError("This database holds no travelagent data. Check DATABASE_URL.")
    with staged(b"", beside=path, mode=0o600) as draft:
        if connection.vendor == "postgresql":
            _run("pg_dump", "--format=custom", f"--exclude-table={hold.TABLE}", f"--file={draft}")
        else:
            with closing(sqlite3.connect(draft)) as copy:
                connection.connection.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")  # One file, which reading leaves alone.
        draft.replace(path)


def restore(path: Path) -> None:
    """Load a backup into the empty database, whole or not at all, and hold all work back."""
    with path.open("rb") as file:
        if not file.read(16).startswith(SIGNATURES[connection.vendor]):
            raise BackupError(f"{path} is not a backup of a {connection.display_name} database.")
    if set(connection.introspection.table_names(include_views=True)) - {hold.TABLE}:
        raise BackupError(
            "This database is not empty. Point DATABASE_URL at a new one, and do not migrate it."
        )
    if connection.vendor == "postgresql":
        _restore_postgresql(path)
    else:
        _restore_sqlite(path)


def _restore_postgresql(path: Path) -> None:
    source = str(path.resolve())
    _require_ours(path, f" {Booking._meta.db_table} " in _run("pg_restore", "--list", source))
    hold.place()
    try:
        _run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", source)
    except BackupError:
        hold.lift()
        raise


def _restore_sqlite(path: Path) -> None:
    """SQLite's backup replaces the whole database, so the hold table goes in the copy first."""
    beside = Path(connection.settings_dict["NAME"]).parent
    with tempfile.TemporaryDirectory(dir=beside) as folder:
        copied = shutil.copyfile(path, Path(folder) / "copy")
        with closing(sqlite3.connect(copied)) as copy:
            try:
                verdict = copy.execute("PRAGMA integrity_check(1)").fetchone()[0]
            except sqlite3.DatabaseError as error:
                verdict = error
            if verdict != "ok":
                raise BackupError(f"{path} is damaged: {verdict}")
            tables = copy.execute("SELECT name FROM sqlite_master").fetchall()
            _require_ours(path, (Booking._meta.db_table,) in tables)
            copy.execute(hold.CREATE)
            copy.backup(connection.connection)


def _require_ours(path: Path, has_bookings: bool) -> None:
    if not has_bookings:
        raise BackupError(f"{path} is a backup of something other than travelagent.")


def _run(program: str, *arguments: str) -> str:
    database = connection.settings_dict
    options = {key: value for key, value in database["OPTIONS"].items() if key not in DJANGO_ONLY}
    address = {name.lower(): database[name] or None for name in ("HOST", "PORT", "USER")}
    target = make_conninfo(**{"dbname": database["NAME"], **address, **options})
    # In the environment, since anyone on the machine can read a command line.
    password = {"PGPASSWORD": database["PASSWORD"]} if database["PASSWORD"] else {}
    command = [program, "--no-password", f"--dbname={target}", *arguments]
    try:
        done = subprocess.run(command, env=os.environ | password, capture_output=True, text=True)
    except FileNotFoundError:
        raise BackupError(f"{program} is not on the PATH. Install PostgreSQL's client.") from None
    if done.returncode:
        raise BackupError(done.stderr.strip())
    return done.stdout
