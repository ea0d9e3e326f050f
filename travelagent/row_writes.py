"""Inserts and updates for the rows that every turn of a booking writes.

The ORM takes longer to compile one of these statements than PostgreSQL takes to run it, and each
round trip costs as much again. Values still pass through their fields. No model signal is sent.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from django.db import models, transaction

from travelagent.database import preparing_statements

Values = Mapping[str, Any]
"""By the name of their field."""


class _Statement(NamedTuple):
    sql: str
    parameters: list[Any]


_waiting: ContextVar[list[_Statement]] = ContextVar("waiting_updates")


def insert(rows: Sequence[models.Model], *, key: str = "", fields: Collection[str] = ()) -> None:
    """Insert rows of one model, and give each its id.

    With `fields`, a row whose unique `key` is taken has only those fields updated.
    """
    into, listed = _inserting(rows)
    sql = f"{into} {listed.sql}"
    if fields:
        updated = (_column(rows[0], name) for name in sorted(fields))
        assignments = ", ".join(f"{column} = EXCLUDED.{column}" for column in updated)
        sql += f" ON CONFLICT ({_column(rows[0], key)}) DO UPDATE SET {assignments}"
    _take_ids(rows, _Statement(sql, listed.parameters))


def update(row: models.Model, values: Values, **expected: Any) -> bool:
    """Write `values` to the row, and not to its object. False if it is not as `expected`."""
    with _running(_updating(row, values, expected)) as cursor:
        return bool(cursor.rowcount)


@contextmanager
def combining() -> Iterator[None]:
    """What `update_soon` is given goes with the block's next `update_and_insert`, or at its end."""
    token = _waiting.set([])
    try:
        yield
        for statement in _waiting.get():
            with _running(statement):
                pass
    finally:
        _waiting.reset(token)


def update_soon(changes: Mapping[Any, Values]) -> None:
    """Give rows of one model each their own values, within `combining`."""
    (row, values), *others = changes.items()
    _waiting.get().append(_updating_several(changes) if others else _updating(row, values, {}))


def update_and_insert(
    row: models.Model, values: Values, new_rows: Sequence[models.Model], **expected: Any
) -> bool:
    """Like `update`, and inserts `new_rows` if that succeeds. They must have no null value."""
    if transaction.get_connection().vendor != "postgresql":
        if updated := update(row, values, **expected):
            insert(new_rows)
        return updated
    waiting, checked = _waiting.get([]), _updating(row, values, expected)
    into, listed = _inserting(new_rows)
    others = "".join(f"other_{at} AS ({other.sql}), " for at, other in enumerate(waiting))
    sql = (
        f"WITH {others}checked AS ({checked.sql} RETURNING 1) "
        f"{into} SELECT * FROM ({listed.sql}) AS listed WHERE EXISTS (SELECT FROM checked)"
    )
    parameters = [value for part in (*waiting, checked, listed) for value in part.parameters]
    waiting.clear()
    return _take_ids(new_rows, _Statement(sql, parameters))


def _inserting(rows: Sequence[models.Model]) -> tuple[str, _Statement]:
    """The start of the statement, and its VALUES."""
    database, meta = transaction.get_connection(), rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    listed = ", ".join([f"({_placeholders(fields)})"] * len(rows))
    parameters = [
        field.get_db_prep_save(getattr(row, field.attname), database)
        for row in rows
        for field in fields
    ]
    return f'INSERT INTO "{meta.db_table}" ({columns})', _Statement(f"VALUES {listed}", parameters)


def _updating(row: models.Model, values: Values, expected: Values) -> _Statement:
    database, meta = transaction.get_connection(), row._meta
    expected = {**expected, meta.pk.name: row.pk}
    assignments = ", ".join(f"{_column(row, name)} = %s" for name in values)
    conditions = " AND ".join(f"{_column(row, name)} = %s" for name in expected)
    parameters = [
        _field(row, name).get_db_prep_save(value, database)
        for name, value in (*values.items(), *expected.items())
    ]
    return _Statement(f'UPDATE "{meta.db_table}" SET {assignments} WHERE {conditions}', parameters)


def _updating_several(changes: Mapping[Any, Values]) -> _Statement:
    database, first = transaction.get_connection(), next(iter(changes))
    meta, assignments, parameters = first._meta, [], []
    ids = {row: meta.pk.get_db_prep_value(row.pk, database) for row in changes}
    for name in sorted({name for values in changes.values() for name in values}):
        field, column = _field(first, name), _column(first, name)
        rows = [row for row, values in changes.items() if name in values]
        cases = "WHEN %s THEN %s " * len(rows)
        assignments.append(f'{column} = CASE "{meta.pk.column}" {cases}ELSE {column} END')
        for row in rows:
            parameters += [ids[row], field.get_db_prep_save(changes[row][name], database)]
    condition = f'"{meta.pk.column}" IN ({_placeholders(ids)})'
    sql = f'UPDATE "{meta.db_table}" SET {", ".join(assignments)} WHERE {condition}'
    return _Statement(sql, [*parameters, *ids.values()])


def _take_ids(rows: Sequence[models.Model], inserting: _Statement) -> bool:
    """Run the statement, and give the rows their ids. False if it inserted nothing."""
    sql = f'{inserting.sql} RETURNING "{rows[0]._meta.pk.column}"'
    with _running(inserting._replace(sql=sql)) as cursor:
        ids = cursor.fetchall()
        for row, (pk,) in zip(rows, ids, strict=bool(ids)):
            row.pk, row._state.adding, row._state.db = pk, False, cursor.db.alias
    return bool(ids)


@contextmanager
def _running(statement: _Statement) -> Iterator[Any]:
    with (
        transaction.mark_for_rollback_on_error(),
        preparing_statements() as database,
        database.cursor() as cursor,
    ):
        cursor.execute(*statement)
        yield cursor


def _field(row: models.Model, name: str) -> Any:
    return row._meta.get_field(name)


def _column(row: models.Model, name: str) -> str:
    return f'"{_field(row, name).column}"'


def _placeholders(values: Collection[Any]) -> str:
    return ", ".join(["%s"] * len(values))
