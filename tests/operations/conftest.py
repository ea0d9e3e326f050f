import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests import servers
from tests.operations.mail_server import serve_mail
from travelagent import settings as configured

TOKEN = "a token that is long enough to be accepted"


@pytest.fixture
def break_redis(settings):
    """Points the cache at a port that is ours, and on which nothing listens."""
    with socket.socket() as closed:
        closed.bind((servers.HOST, 0))
        location = f"redis://{servers.HOST}:{closed.getsockname()[1]}"
        backend = {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": location}
        yield lambda: setattr(settings, "CACHES", {"default": backend})


@pytest.fixture
def scrape(settings, client):
    settings.METRICS_TOKEN = TOKEN

    def value(name, **labels):
        page = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
        samples = [
            sample for family in text_string_to_metric_families(page) for sample in family.samples
        ]
        return sum(
            sample.value
            for sample in samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    return value


@pytest.fixture
def mail_server(settings):
    """Production's e-mail backend, in place of the tests', and a server for it."""
    with serve_mail() as server:
        settings.EMAIL_BACKEND = configured.EMAIL_BACKEND
        settings.EMAIL_HOST, settings.EMAIL_PORT = servers.HOST, server.port
        yield server
