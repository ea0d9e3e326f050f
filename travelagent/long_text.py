"""A text column for values of several kilobytes that are inserted a few rows at a time."""

from typing import Any

from django.db import models


class LongTextField(models.TextField[Any, Any]):
    def get_placeholder(self, *args: Any) -> str:
        """Without one, Django sends PostgreSQL the rows as arrays, which are slow to quote."""
        return "%s"

    def deconstruct(self) -> Any:
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.TextField", args, options
