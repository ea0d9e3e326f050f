"""/healthz, /readyz and /metrics."""

from collections.abc import Callable
from functools import cache as remember
from http import HTTPStatus

from django.conf import settings
from django.core.cache import cache
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client.exposition import choose_encoder
from redis import RedisError

from bookings.operations import hold
from bookings.operations.metrics import Metrics

View = Callable[[HttpRequest], HttpResponse]


def answer_probes(get_response: View) -> View:
    """Must be the first middleware: probes use plain HTTP and an IP address, not our host name."""
    views = {"/healthz": health, "/readyz": readiness, "/metrics": metrics}

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD") and (view := views.get(request.path_info)):
            response = view(request)
            response["Cache-Control"] = "no-store"
            return response
        return get_response(request)

    return middleware


def health(request: HttpRequest) -> HttpResponse:
    """Checks no other server, since restarting this process would not fix one."""
    return JsonResponse({"alive": True})


def readiness(request: HttpRequest) -> HttpResponse:
    """A Redis outage is reported but does not fail the probe: travelers can still see trips."""
    database = _database()
    ready = database == "ok"
    return JsonResponse(
        {"ready": ready, "database": database, "redis": _redis()},
        status=HTTPStatus.OK if ready else HTTPStatus.SERVICE_UNAVAILABLE,
    )


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponseNotFound("Set METRICS_TOKEN.", content_type="text/plain")
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(Metrics()), content_type=content_type)


def _database() -> str:
    try:
        if hold.is_on():
            return "awaiting_reconciliation"
        applied = MigrationRecorder(connection).applied_migrations()
    except DatabaseError:
        return "unreachable"
    return "ok" if _latest_migrations() <= applied.keys() else "not_migrated"


@remember
def _latest_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())


def _redis() -> str:
    try:
        cache.get("readyz")
    except RedisError:
        return "unreachable"
    return "ok" if settings.REDIS_URL else "not_used"
