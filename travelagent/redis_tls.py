"""Makes a rediss:// URL verify the server, which Celery's broker does not do by default."""

import ssl
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

VERIFYING = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}


def require_verification(url: str, ca_file: str) -> str:
    """Edits the URL, because kombu ignores `broker_use_ssl` once it has any ssl_ option."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = dict(parse_qsl(parts.query)) | VERIFYING
    if ca_file:
        options["ssl_ca_certs"] = ca_file
    return parts._replace(query=urlencode(options)).geturl()


def faults(url: str, ca_file: str) -> Iterator[str]:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    if parts.scheme != "rediss":
        if ca_file:
            yield "REDIS_CA_FILE is set, but REDIS_URL does not start with rediss://."
        return
    for name, verifying in VERIFYING.items():
        if options.get(name, verifying).lower().removeprefix("cert_") != verifying:
            yield (
                f"REDIS_URL sets {name}={options[name]}, but the server is always verified. "
                "Remove it, and name any private authority in REDIS_CA_FILE."
            )
    if ca_file and options.get("ssl_ca_certs", ca_file) != ca_file:
        yield "REDIS_CA_FILE and the ssl_ca_certs of REDIS_URL differ. Keep one of them."
    elif ca_file:
        try:
            ssl.create_default_context(cafile=ca_file)
        except OSError as error:
            yield f"REDIS_CA_FILE cannot be read as PEM certificates: {error.strerror}."
