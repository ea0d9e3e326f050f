"""Inserts and updates for the rows that every turn of a booking writes.

The ORM takes longer to compile one of these statements than PostgreSQL takes to run it, and a
booking makes about forty. Values still pass through their fields. No model signal is sent.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import models, transaction

from travelagent.database import preparing_statements


def insert(rows: Sequence[models.Model], *, key: str = "", fields: Collection[str] = ()) -> None:
    """Insert rows of one model, and give each its id.

    With `fields`, a row whose unique `key` is taken has only those fields updated.
    """
    database, meta = transaction.get_connection(), rows[0]._meta
    inserted = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in inserted)
    one_row = f"({_placeholders(inserted)})"
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {", ".join([one_row] * len(rows))}'
    if fields:
        updated = (_column(rows[0], name) for name in sorted(fields))
        assignments = ", ".join(f"{column} = EXCLUDED.{column}" for column in updated)
        sql += f" ON CONFLICT ({_column(rows[0], key)}) DO UPDATE SET {assignments}"
    values = [
        field.get_db_prep_save(getattr(row, field.attname), database)
        for row in rows
        for field in inserted
    ]
    with _cursor() as cursor:
        cursor.execute(f'{sql} RETURNING "{meta.pk.column}"', values)
        for row, (pk,) in zip(rows, cursor.fetchall(), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, database.alias


def update(row: models.Model, values: Mapping[str, Any], **expected: Any) -> bool:
    """Write `values` to the row, and not to its object. False if it is not as `expected`."""
    database, meta = transaction.get_connection(), row._meta
    expected[meta.pk.name] = row.pk
    assignments = ", ".join(f"{_column(row, name)} = %s" for name in values)
    conditions = " AND ".join(f"{_column(row, name)} = %s" for name in expected)
    prepared = [
        _field(row, name).get_db_prep_save(value, database)
        for name, value in (*values.items(), *expected.items())
    ]
    with _cursor() as cursor:
        cursor.execute(f'UPDATE "{meta.db_table}" SET {assignments} WHERE {conditions}', prepared)
        return bool(cursor.rowcount)


def update_several(changes: Mapping[Any, Mapping[str, Any]]) -> None:
    """Write each row's own values, in one statement. The rows are of one model."""
    database, first = transaction.get_connection(), next(iter(changes))
    meta, assignments, prepared = first._meta, [], []
    ids = {row: meta.pk.get_db_prep_value(row.pk, database) for row in changes}
    for name in sorted({name for values in changes.values() for name in values}):
        field, column = _field(first, name), _column(first, name)
        rows = [row for row, values in changes.items() if name in values]
        cases = "WHEN %s THEN %s " * len(rows)
        assignments.append(f'{column} = CASE "{meta.pk.column}" {cases}ELSE {column} END')
        for row in rows:
            prepared += [ids[row], field.get_db_prep_save(changes[row][name], database)]
    condition = f'"{meta.pk.column}" IN ({_placeholders(ids)})'
    with _cursor() as cursor:
        sql = f'UPDATE "{meta.db_table}" SET {", ".join(assignments)} WHERE {condition}'
        cursor.execute(sql, [*prepared, *ids.values()])


@contextmanager
def _cursor() -> Iterator[Any]:
    with (
        transaction.mark_for_rollback_on_error(),
        preparing_statements() as database,
        database.cursor() as cursor,
    ):
        yield cursor


def _field(row: models.Model, name: str) -> Any:
    return row._meta.get_field(name)


def _column(row: models.Model, name: str) -> str:
    return f'"{_field(row, name).column}"'


def _placeholders(values: Collection[Any]) -> str:
    return ", ".join(["%s"] * len(values))
