"""Over rediss://, the broker, the cache and the counters talk only to the server that was named."""

import json
import shutil
import subprocess
import sys

import pytest

from tests import servers
from tests.operations.certificates import write_certificate

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("redis-server"), reason="needs Redis"),
]

CONNECT = """
import json
from django.core.cache import cache
from travelagent.celery import app
from bookings.providers import counters

def outcome(connect):
    try:
        connect()
    except Exception as error:
        return "not verified" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
    return "connected"

broker = lambda: app.connection_for_write().ensure_connection(max_retries=0)

def count():
    assert counters.increase("calls") == cache.get("calls")

print(json.dumps([outcome(broker), outcome(lambda: cache.get("anything")), outcome(count)]))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its port, and the certificate of its private authority."""
    certificate, key = write_certificate(tmp_path_factory.mktemp("redis"))
    port = servers.free_port()
    command = ["redis-server", "--bind", servers.HOST, "--port", "0", "--save", ""]
    command += ["--tls-port", str(port), "--tls-auth-clients", "no"]
    command += ["--tls-cert-file", certificate, "--tls-key-file", key]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            servers.wait_for(lambda: servers.is_listening(port), "Redis")
            yield port, str(certificate)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("host", "query", "names_authority", "outcome"),
    [
        ("localhost", "", True, "connected"),
        ("localhost", "?ssl_cert_reqs=CERT_REQUIRED", True, "connected"),
        ("localhost", "", False, "not verified"),
        ("localhost", "?ssl_cert_reqs=none", False, "not verified"),
        (servers.HOST, "", True, "not verified"),
    ],
)
def test_the_certificate_and_the_host_name_are_verified(
    server, host, query, names_authority, outcome
):
    port, authority = server
    environment = {
        "REDIS_URL": f"rediss://{host}:{port}/0{query}",
        "REDIS_CA_FILE": authority if names_authority else "",
    }
    command = [sys.executable, "-c", CONNECT]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [outcome] * 3
