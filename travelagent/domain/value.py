"""The base of every value that crosses a package boundary or is stored as JSON."""

from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")


class Value(BaseModel):
    """Immutable, compared by content, and round-trips through JSON."""

    model_config = ConfigDict(frozen=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def omitted_if(default: T) -> T:
    """A field's default, which JSON leaves out, so that values stored earlier keep their digest."""
    return Field(default=default, exclude_if=lambda value: value == default)
