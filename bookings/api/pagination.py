"""Pages of a list. A cursor comes from the client, and DRF puts its position into a query."""

from datetime import UTC
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination, PageNumberPagination
from rest_framework.request import Request


class CheckedCursorPagination(CursorPagination):
    position_field: serializers.Field[Any, Any, Any, Any]

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor is None or cursor.position is None:
            return cursor
        try:
            position = self.position_field.run_validation(cursor.position)
        except ValidationError:
            raise NotFound(self.invalid_cursor_message) from None
        return cursor._replace(position=position)


class NewestFirst(CheckedCursorPagination):
    ordering = "-created_at"
    position_field = serializers.DateTimeField(default_timezone=UTC)
    page_size = 20


class ById(CheckedCursorPagination):
    ordering = "pk"
    position_field = serializers.IntegerField()
    page_size = 100


class Ranked(PageNumberPagination):
    """For a list that is computed, in an order that no field holds."""

    page_size = 100
