"""Queries that every booking makes, compiled once and then run with other values.

Building and compiling a query with joins takes the ORM several times as long as running it.
"""

from collections.abc import Callable, Iterable
from copy import copy
from datetime import date, datetime
from functools import cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import models, transaction

from travelagent.database import preparing_statements

P = ParamSpec("P")
Row = TypeVar("Row")

_FIELDS: dict[type, Any] = {
    int: models.BigIntegerField,
    str: models.TextField,
    UUID: models.UUIDField,
    date: models.DateField,
    datetime: models.DateTimeField,
}


class _Argument(models.Expression):
    """Stands in the compiled query's parameters for the value at this position."""

    def __init__(self, position: int, kind: type) -> None:
        super().__init__(_FIELDS[kind]())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def compiled_once(build: Callable[P, Iterable[Row]]) -> Callable[P, list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    The function runs only once, and on placeholders, so it may do nothing with its arguments but
    filter by them. They are given by position: ids, texts, dates, instants, or lists of those
    that are not empty.
    """

    @cache
    def compile_for(*kinds: Any) -> tuple[Any, Any, str, Any]:
        positions = count()
        arguments: Any = [
            [_Argument(next(positions), item) for item in kind]
            if isinstance(kind, tuple)
            else _Argument(next(positions), kind)
            for kind in kinds
        ]
        queryset: Any = build(*arguments)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(queryset.db)
        return queryset, compiler, *compiler.as_sql()

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        kinds: list[Any] = []
        values: list[Any] = []
        for argument in arguments:
            is_list = isinstance(argument, list)
            kinds.append(tuple(map(type, argument)) if is_list else type(argument))
            values += argument if is_list else [argument]
        template, compiled, sql, parameters = compile_for(*kinds)
        queryset, compiler = template.all(), copy(compiled)
        compiler.connection = transaction.get_connection()
        bound = [
            parameter.field.get_db_prep_value(values[parameter.position], compiler.connection)
            if isinstance(parameter, _Argument)
            else parameter
            for parameter in parameters
        ]
        # The queryset makes its rows as usual, from a compiler that has its answer ready.
        compiler.as_sql = lambda: (sql, bound)
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        with preparing_statements():
            return list(queryset)

    return run  # type: ignore[return-value]
