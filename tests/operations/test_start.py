"""Production starts only with safe settings."""

from base64 import b64encode, urlsafe_b64encode

import pytest

from tests.operations.layout import CELERY, run, safe_environment
from travelagent.accounts.encryption import decrypt, encrypt
from travelagent.domain.people import Documents
from travelagent.production import refuse_unsafe_start

KEYS = ["DUFFEL_TOKEN", "LITEAPI_KEY", "STRIPE_KEY"]
# Nothing connects to them: the checks only read settings.
SERVERS = {
    "REDIS_URL": "redis://127.0.0.1:0/0",
    "DATABASE_URL": "postgres://127.0.0.1:0/travelagent",
    "EMAIL_URL": "smtp://127.0.0.1:0",
}


@pytest.fixture
def production(settings, tmp_path):
    safe = safe_environment(tmp_path)
    settings.SECRET_KEY, settings.SITE_URL = safe["SECRET_KEY"], safe["SITE_URL"]
    settings.DOCUMENT_KEYS = [safe["DOCUMENT_KEYS"]]
    settings.SANDBOX_URL = ""
    for name, url in SERVERS.items():
        setattr(settings, name, url)
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    for name in KEYS:
        setattr(settings, name, "key")
    return settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DEMO", True),
        ("DEBUG", True),
        ("SANDBOX_URL", "http://127.0.0.1:0"),
        ("REHEARSAL", True),
        ("SECRET_KEY", ""),
        ("SECRET_KEY", "change-me"),
        ("SECRET_KEY", "ab" * 40),
        ("SECRET_KEY", "django-insecure-" + "0123456789" * 5),
        ("DOCUMENT_KEYS", []),
        ("DUFFEL_TOKEN", ""),
        ("METRICS_TOKEN", "short"),
        ("REDIS_URL", ""),
        ("REDIS_URL", "rediss://127.0.0.1:0/0?ssl_cert_reqs=CERT_NONE"),
        ("REDIS_URL", "rediss://127.0.0.1:0/0?ssl_check_hostname=false"),
        ("REDIS_CA_FILE", "authority.pem"),
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "sqlite://"),
        ("DATABASE_URL", "sqlite:///travelagent.sqlite3"),
        ("EMAIL_URL", ""),
        ("EMAIL_URL", "smtp://"),
        ("PROXY_ADDRESSES", ["*"]),
        ("PROXY_ADDRESSES", []),
        ("SITE_URL", "http://travel.example.com"),
        ("SAGA_THREADS", 0),
        ("API_RATE_LIMIT", "fast"),
    ],
)
def test_one_unsafe_setting_is_enough_and_is_named(production, name, value):
    setattr(production, name, value)
    with pytest.raises(SystemExit) as refusal:
        refuse_unsafe_start()
    _, cause = str(refusal.value).splitlines()
    assert name in cause


def test_behind_a_proxy_it_must_be_told_so(production):
    production.ALLAUTH_TRUSTED_PROXY_COUNT = 0
    with pytest.raises(SystemExit, match="TRUSTED_PROXIES"):
        refuse_unsafe_start()


def test_an_authority_for_redis_that_cannot_be_read_is_named(production, tmp_path):
    production.REDIS_URL = "rediss://127.0.0.1:0/0"
    production.REDIS_CA_FILE = str(tmp_path / "missing.pem")
    with pytest.raises(SystemExit, match="REDIS_CA_FILE cannot be read"):
        refuse_unsafe_start()


def test_a_rehearsal_needs_no_supplier_key_and_still_refuses_the_demo(production):
    production.REHEARSAL, production.SANDBOX_URL = True, "http://127.0.0.1:0"
    production.DUFFEL_TOKEN = ""
    refuse_unsafe_start()

    production.DEMO = True
    with pytest.raises(SystemExit, match="DEMO"):
        refuse_unsafe_start()


@pytest.mark.processes
def test_check_deploy_finds_nothing_to_warn_of(tmp_path):
    environment = safe_environment(tmp_path) | dict.fromkeys(KEYS, "key") | SERVERS
    done = run("travelagent", "check", "--deploy", "--fail-level=DEBUG", environment=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert "no issues (0 silenced)" in done.stdout


@pytest.mark.processes
@pytest.mark.parametrize(
    "command",
    [["travelagent", "serve"], [*CELERY, "worker"], [*CELERY, "beat"]],
    ids=lambda row: row[-1],
)
def test_each_process_refuses_and_names_every_cause(tmp_path, command):
    done = run(*command, environment={"DATA_DIR": str(tmp_path), "DEMO": "true", "DEBUG": "true"})
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    for cause in ("DEMO", "DEBUG", "SECRET_KEY", "DOCUMENT_KEYS", "DUFFEL_TOKEN", *SERVERS):
        assert f"- {cause}" in done.stderr


def test_a_document_key_can_be_written_as_openssl_prints_it(production):
    key, documents = b"\xfb\xff" * 16, Documents(known_traveler_number="TT1234567")
    production.DOCUMENT_KEYS = [urlsafe_b64encode(key).decode()]
    saved = encrypt(documents)
    production.DOCUMENT_KEYS = [b64encode(key).decode()]

    refuse_unsafe_start()

    assert {"+", "/"} <= set(production.DOCUMENT_KEYS[0])
    assert decrypt(saved) == documents
