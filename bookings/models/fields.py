"""A column that holds a pydantic value."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from django.db import models
from pydantic import TypeAdapter

T = TypeVar("T")

_parsed: ContextVar[dict[tuple[object, str], Any] | None] = ContextVar("parsed", default=None)


@contextmanager
def parsing_once() -> Iterator[None]:
    """Within this, a column's text is parsed only once. Rows are still read, so none is stale."""
    token = _parsed.set({})
    try:
        yield
    finally:
        _parsed.reset(token)


class ValueField(models.Field[T, T], Generic[T]):
    """Stored as JSON text rather than jsonb, which reorders keys and refuses some characters.

    Migrations see a plain text column, so they never import the value's class.
    """

    if TYPE_CHECKING:

        def __get__(self, instance: Any, owner: Any) -> T: ...  # type: ignore[override]

    def __init__(self, shape: Any, **options: Any) -> None:
        self.shape = shape
        self.adapter: TypeAdapter[T] = TypeAdapter(shape)
        super().__init__(**options | {"editable": False})

    def get_internal_type(self) -> str:
        return "TextField"

    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        options.pop("default", None)
        return name, "django.db.models.TextField", args, options

    def clone(self) -> Any:
        _, _, args, options = self.deconstruct()
        return models.TextField(*args, **options)

    def from_db_value(self, value: str | None, *args: Any) -> T | None:
        parsed = _parsed.get()
        if value is None or parsed is None:
            return self.to_python(value)
        if (key := (self.adapter, value)) not in parsed:
            parsed[key] = self.to_python(value)
        return cast("T", parsed[key])

    def to_python(self, value: str | T | None) -> T | None:
        return self.adapter.validate_json(value) if isinstance(value, str) else value

    def get_prep_value(self, value: T | None) -> str | None:
        return None if value is None else self.adapter.dump_json(value).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
