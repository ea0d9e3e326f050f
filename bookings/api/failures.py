"""Django's error handlers. What fails outside DRF is `{code, detail}` for the API, else a page."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from redis import RedisError

from bookings.api.parsers import MAX_BODY_BYTES

API_PATHS = ("/api/", "/webhooks/")
RETRY_SECONDS = 5


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_for_api(request):
        return defaults.bad_request(request, exception)
    match exception:
        case RequestDataTooBig():
            detail = f"A request's body can have at most {MAX_BODY_BYTES:,} bytes."
            return _error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", detail)
        case DisallowedHost():
            code, detail = "bad_host", "The Host header does not name this site."
        case TooManyFieldsSent():
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
            code, detail = "too_many_fields", f"A query or form can have at most {limit:,} fields."
        case _:
            code, detail = "bad_request", "The request could not be read."
    return _error(HTTPStatus.BAD_REQUEST, code, detail)


def permission_denied(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_for_api(request):
        return defaults.permission_denied(request, exception)
    return _error(HTTPStatus.FORBIDDEN, "permission_denied", "You may not do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_for_api(request):
        return defaults.page_not_found(request, exception)
    return _error(HTTPStatus.NOT_FOUND, "not_found", "The API has no such route.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while handling the exception, and does not pass that."""
    if not _is_for_api(request):
        return defaults.server_error(request)
    advice = "Repeat a POST with the same Idempotency-Key, since it may have taken effect."
    if isinstance(sys.exception(), InterfaceError | OperationalError | RedisError):
        detail = f"The service is unavailable. Try again shortly. {advice}"
        response = _error(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", detail)
        response["Retry-After"] = RETRY_SECONDS
        return response
    detail = f"The server failed. Its log has the error. {advice}"
    return _error(HTTPStatus.INTERNAL_SERVER_ERROR, "server_error", detail)


def _is_for_api(request: HttpRequest) -> bool:
    return f"{request.path_info}/".startswith(API_PATHS)


def _error(status: HTTPStatus, code: str, detail: str) -> JsonResponse:
    return JsonResponse({"code": code, "detail": detail}, status=status)
