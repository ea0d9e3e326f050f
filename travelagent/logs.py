"""One JSON object a line, naming the booking and never a person.

An exception's text can quote anything: a row, a form, a supplier's reply. So only its class and
its frames are logged.
"""

import json
import logging
import re
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

import psycopg
import redis
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from kombu.exceptions import OperationalError as BrokerError

logger = logging.getLogger(__name__)

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ABOUT_SERVERS = (
    BrokerError,
    ConnectionError,
    ImproperlyConfigured,
    OperationalError,
    psycopg.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)
"""Exceptions whose text is kept."""

_booking: ContextVar[str | None] = ContextVar("booking", default=None)


@contextmanager
def about_booking(booking_id: object) -> Iterator[None]:
    """Adds the booking's id to everything that this thread logs inside the block."""
    token = _booking.set(str(booking_id) if booking_id else None)
    try:
        yield
    finally:
        _booking.reset(token)


def log_requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Only bookings have a UUID in their address.
        found, began = UUID.search(request.path_info), time.perf_counter()
        with about_booking(found and found[0]):
            response = get_response(request)
            took = round(time.perf_counter() - began, 3)
            fields = {**_describe_request(request), "status": response.status_code, "seconds": took}
            logger.info("Answered a request.", extra={"fields": fields})
        return response

    return middleware


class JsonFormatter(logging.Formatter):
    """Adds to the line whatever a caller passes as `extra={"fields": …}`."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            "booking": _booking.get(),
            **getattr(record, "fields", {}),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            line |= _describe_request(request)
        if record.exc_info and record.exc_info[1]:
            line["exceptions"] = list(_causes(record.exc_info[1]))
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _describe_request(request: HttpRequest) -> dict[str, str | None]:
    """Gives the route instead of the path, which may hold a token or typed text."""
    match = request.resolver_match
    return {"method": request.method, "route": f"/{match.route}" if match else None}


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith("django.") and (status := getattr(record, "status_code", None)):
        return HTTPStatus(status).phrase
    if not record.args:
        return str(_masked(record.msg))
    if isinstance(record.args, Mapping):
        # Celery passes a failed task's exception as text, under this key.
        error = record.exc_info[1] if record.exc_info else None
        return str(record.msg) % {**record.args, "exc": _masked(error)}
    return str(record.msg) % tuple(map(_masked, record.args))


def _masked(value: object) -> object:
    if not isinstance(value, BaseException):
        return value
    name = type(value).__qualname__
    return f"{name}: {value}" if isinstance(value, ABOUT_SERVERS) else name


def _causes(error: BaseException | None) -> Iterator[dict[str, object]]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        frames = [
            f"{frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        yield {"type": _masked(error), "frames": frames}
        error = error.__cause__ or error.__context__
