"""Every error is `{"code": …, "detail": …}`, with `fields` when particular fields are at fault."""

from typing import Any

from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from bookings.errors import BookingError, ConflictError, InvalidInputError, NotAllowedError

STATUSES = {
    InvalidInputError: status.HTTP_400_BAD_REQUEST,
    NotAllowedError: status.HTTP_403_FORBIDDEN,
    ConflictError: status.HTTP_409_CONFLICT,
}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BookingError):
        return Response({"code": error.code, "detail": str(error)}, STATUSES[type(error)])
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = {name: _sentences(detail) for name, detail in response.data.items()}
        detail = " ".join(f"{name}: {' '.join(texts)}" for name, texts in fields.items())
        response.data = {"code": "invalid", "detail": detail, "fields": fields}
    else:
        response.data["code"] = response.data["detail"].code
    return response


def _sentences(detail: Any) -> list[str]:
    if isinstance(detail, str):
        return [detail]
    parts = detail.values() if isinstance(detail, dict) else detail
    return [sentence for part in parts for sentence in _sentences(part)]
