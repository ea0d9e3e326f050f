"""Rows that a unit of work loads once, changes in memory, and writes when it ends."""

from contextvars import ContextVar
from copy import copy
from typing import Any, Self

from django.db import models

from travelagent import row_writes

loaded_rows: ContextVar[list["TrackedModel"] | None] = ContextVar("loaded_rows", default=None)
"""The booking, reservations and steps of the unit of work that is under way."""


class TrackedModel(models.Model):
    """Remembers what the database holds for it, so that only what has changed is written."""

    _stored: dict[str, Any]

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        is_new = self._state.adding
        super().save(**options)
        self.mark_stored(options.get("update_fields"))
        if is_new:
            self.join_unit_of_work()

    def insert(self) -> None:
        row_writes.insert([self])
        self.mark_stored()
        self.join_unit_of_work()

    @classmethod
    def from_db(cls, db: str | None, field_names: Any, values: Any) -> Self:
        """A row that the unit of work has loaded is always that object, with its changes."""
        row = super().from_db(db, field_names, values)
        for loaded in loaded_rows.get() or ():
            if type(loaded) is cls and loaded.pk == row.pk:
                return loaded
        row.mark_stored()
        return row

    def join_unit_of_work(self) -> None:
        if (rows := loaded_rows.get()) is not None:
            rows.append(self)

    def mark_stored(self, fields: Any = None) -> None:
        stored = vars(self).setdefault("_stored", {})
        for field in self._meta.concrete_fields:
            if field.attname in vars(self) and (fields is None or field.name in fields):
                value = vars(self)[field.attname]
                stored[field.attname] = copy(value) if isinstance(value, list) else value

    def changed_fields(self) -> list[str]:
        return [
            self._meta.get_field(name).name
            for name, stored in self._stored.items()
            if vars(self)[name] is not stored and vars(self)[name] != stored
        ]
