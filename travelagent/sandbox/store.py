"""The simulated suppliers' storage: JSON rows in SQLite, on disk or in memory."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from math import inf
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from travelagent.domain.value import Value
from travelagent.sandbox import chance

SCHEMA = """
CREATE TABLE IF NOT EXISTS rows (
    position INTEGER PRIMARY KEY, kind TEXT, id TEXT, created REAL, body TEXT, UNIQUE (kind, id)
);
CREATE INDEX IF NOT EXISTS rows_by_age ON rows (kind, created);
CREATE TABLE IF NOT EXISTS tags (
    kind TEXT, tag TEXT, created REAL, position INTEGER, PRIMARY KEY (kind, tag, created, position)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER) WITHOUT ROWID;
"""


class Row(Value):
    id: str
    created_at: datetime

    @property
    def tags(self) -> tuple[str, ...]:
        """What the row can be listed by. These must not change once it is added."""
        return ()


R = TypeVar("R", bound=Row)


class Store:
    """Every use belongs inside `transaction`, which admits one thread at a time."""

    def __init__(self, path: Path | None, seed: int) -> None:
        self.seed = seed
        self._lock = Lock()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self.db.close)
        if path:
            # A commit survives the death of the process without waiting for the disk.
            self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        self.db.executescript(SCHEMA)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def count(self, name: str) -> int:
        row = self.db.execute("SELECT value FROM counters WHERE name = ?", (name,)).fetchone()
        return int(row[0]) if row else 0

    def increment(self, name: str) -> int:
        self.db.execute(
            "INSERT INTO counters VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET value = value + 1",
            (name,),
        )
        return self.count(name)

    def new_id(self, length: int = 22, alphabet: str = chance.ALPHANUMERIC) -> str:
        """The same seed gives the same ids in the same order, carrying on after a restart."""
        return chance.token(length, self.seed, self.increment("ids"), alphabet=alphabet)


class Table(Generic[R]):
    def __init__(self, store: Store, kind: str, model: type[R]) -> None:
        self._db, self._kind, self._model = store.db, kind, model

    def add(self, row: R) -> R:
        created = row.created_at.timestamp()
        position = self._db.execute(
            "INSERT INTO rows VALUES (NULL, ?, ?, ?, ?)",
            (self._kind, row.id, created, row.model_dump_json()),
        ).lastrowid
        for tag in row.tags:
            self._db.execute(
                "INSERT INTO tags VALUES (?, ?, ?, ?)", (self._kind, tag, created, position)
            )
        return row

    def update(self, row: R, **changes: object) -> R:
        row = row.replace(**changes)
        self._db.execute(
            "UPDATE rows SET body = ? WHERE kind = ? AND id = ?",
            (row.model_dump_json(), self._kind, row.id),
        )
        return row

    def remove(self, row: R) -> None:
        self._db.execute("DELETE FROM rows WHERE kind = ? AND id = ?", (self._kind, row.id))

    def get(self, identifier: str) -> R | None:
        return next(self._read("FROM rows WHERE kind = ? AND id = ?", identifier), None)

    def all(self) -> list[R]:
        """In the order that they were added."""
        return list(self._read("FROM rows WHERE kind = ? ORDER BY position"))

    def scan(
        self,
        tag: str | None = None,
        *,
        since: float | None = None,
        until: float | None = None,
        after: str | None = None,
        newest_first: bool = False,
    ) -> Iterator[R]:
        """Rows by age, read lazily from an index. `after` is the id of the last one seen."""
        since = -inf if since is None else since
        until = inf if until is None else until
        index = "rows" if tag is None else "tags"
        source = "rows" if tag is None else "tags JOIN rows USING (position)"
        order, beyond = ("DESC", "<") if newest_first else ("ASC", ">")
        conditions = ""
        values: list[object] = []
        if tag is not None:
            conditions += " AND tag = ?"
            values.append(tag)
        if after:
            cursor = self._db.execute(
                "SELECT created, position FROM rows WHERE kind = ? AND id = ?", (self._kind, after)
            ).fetchone()
            if cursor is None:
                return iter(())
            since, until = (
                (since, min(until, cursor[0])) if newest_first else (max(since, cursor[0]), until)
            )
            conditions += f" AND ({index}.created, {index}.position) {beyond} (?, ?)"
            values.extend(cursor)
        return self._read(
            f"FROM {source} WHERE {index}.kind = ? AND {index}.created BETWEEN ? AND ?{conditions}"
            f" ORDER BY {index}.created {order}, {index}.position {order}",
            since,
            until,
            *values,
        )

    def _read(self, clauses: str, *values: object) -> Iterator[R]:
        cursor = self._db.execute(f"SELECT body {clauses}", (self._kind, *values))
        return (self._model.model_validate_json(body) for (body,) in cursor)
