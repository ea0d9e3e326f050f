"""What must hold before a web server, a worker or beat starts."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.checks.security.base import check_secret_key

from travelagent import proxies, redis_tls
from travelagent.settings.environment import env

SHORTEST_METRICS_TOKEN = 32


def refuse_unsafe_start() -> None:
    """Exit, naming every error that `check --deploy` finds."""
    found = checks.run_checks(include_deployment_checks=True)
    if errors := [message for message in found if message.is_serious()]:
        causes = (" ".join(filter(None, ("-", error.msg, error.hint))) for error in errors)
        sys.exit("\n".join(["travelagent will not start:", *causes]))


def check_production(**kwargs: Any) -> list[checks.CheckMessage]:
    causes = (*_mode(), *_secrets(), *_layout(), *_database(), *_mail())
    return [checks.Error(cause, id="travelagent.E001") for cause in causes]


def _mode() -> Iterator[str]:
    if settings.DEMO:
        yield "DEMO is set, which lets anyone sign in as anyone and inject faults."
    if settings.DEBUG:
        yield "DEBUG is set, which shows settings and data to whoever causes an error."
    if settings.SANDBOX_URL and not settings.REHEARSAL:
        yield (
            "SANDBOX_URL is set, so suppliers are simulated and faults can be injected. "
            "Unset it, or set REHEARSAL=true if that is what you want."
        )
    if settings.REHEARSAL and not settings.SANDBOX_URL:
        yield "REHEARSAL is set without SANDBOX_URL, so real trips would be booked."


def _secrets() -> Iterator[str]:
    if check_secret_key(None):
        yield (
            "SECRET_KEY is missing, a default or weak. "
            "Use at least 50 random characters, such as from `openssl rand -hex 32`."
        )
    if not settings.DOCUMENT_KEYS:
        yield "DOCUMENT_KEYS is not set."
    if 0 < len(settings.METRICS_TOKEN) < SHORTEST_METRICS_TOKEN:
        yield f"METRICS_TOKEN is shorter than {SHORTEST_METRICS_TOKEN} characters."


def _layout() -> Iterator[str]:
    if not settings.REDIS_URL:
        yield "REDIS_URL is not set, so no worker would hear of any work."
    yield from redis_tls.faults(settings.REDIS_URL, settings.REDIS_CA_FILE)
    is_proxied = settings.SITE_URL.startswith("https://")
    if not (is_proxied or settings.REHEARSAL):
        yield "SITE_URL must start with https://."
    if is_proxied and not settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        yield "TRUSTED_PROXIES is not set, so everyone would share the proxy's rate limits."
    try:
        proxies.networks(settings.PROXY_ADDRESSES)
    except ValueError as error:
        yield f"PROXY_ADDRESSES must list addresses or networks, such as 10.0.0.0/24: {error}."
    for name in ("WEB_THREADS", "CONVERSATION_THREADS", "SAGA_THREADS", "DATABASE_POOL_SIZE"):
        if getattr(settings, name) < 1:
            yield f"{name} must be at least 1."


def _database() -> Iterator[str]:
    if not settings.DATABASE_URL:
        yield "DATABASE_URL is not set, so each process might use a SQLite file of its own."
        return
    database = env.db_url_config(settings.DATABASE_URL)
    if database["ENGINE"].endswith("sqlite3") and not Path(database["NAME"]).is_absolute():
        yield (
            "DATABASE_URL names SQLite in memory or in the working directory, so each process "
            "might use a database of its own. Use PostgreSQL, or an absolute path."
        )


def _mail() -> Iterator[str]:
    url = urlsplit(settings.EMAIL_URL)
    if not settings.EMAIL_URL:
        yield "EMAIL_URL is not set, so travelers, approvers and the desk would get no e-mail."
    elif url.scheme.startswith("smtp") and not url.hostname:
        yield "EMAIL_URL names no mail server."
