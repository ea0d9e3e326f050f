"""A column that holds a pydantic value."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from django.db import models
from pydantic import TypeAdapter

T = TypeVar("T")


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
        return self.to_python(value)

    def to_python(self, value: str | T | None) -> T | None:
        return self.adapter.validate_json(value) if isinstance(value, str) else value

    def get_prep_value(self, value: T | None) -> str | None:
        return None if value is None else self.adapter.dump_json(value).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
