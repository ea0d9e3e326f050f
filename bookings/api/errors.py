"""Every error is `{"code": …, "detail": …}`, with `fields` when particular fields are at fault."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.views import exception_handler

from bookings.core.errors import BookingError, ConflictError, InvalidInputError, NotAllowedError

STATUSES = {
    InvalidInputError: status.HTTP_400_BAD_REQUEST,
    NotAllowedError: status.HTTP_403_FORBIDDEN,
    ConflictError: status.HTTP_409_CONFLICT,
}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # The schema and its docs would otherwise render an error as YAML or HTML.
    request = context["request"]
    request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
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


@csrf_exempt
def unknown_route(request: HttpRequest) -> HttpResponse:
    """This view matches every path, which disables APPEND_SLASH, so it adds the slash itself."""
    detail = "The API has no such route."
    if resolve(f"{request.path_info}/").func is not unknown_route:
        slashed = request.get_full_path(force_append_slash=True)
        if request.method in ("GET", "HEAD"):
            return HttpResponsePermanentRedirect(slashed)
        detail += f" Add the last slash: {slashed}"
    return JsonResponse({"code": "not_found", "detail": detail}, status=status.HTTP_404_NOT_FOUND)


def _sentences(detail: Any) -> list[str]:
    if isinstance(detail, str):
        return [detail]
    parts = detail.values() if isinstance(detail, dict) else detail
    return [sentence for part in parts for sentence in _sentences(part)]
