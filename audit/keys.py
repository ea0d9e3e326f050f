"""The key that signs checkpoints and exports. It lives in a file, never in the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from audit.evidence.signatures import Signer
from audit.files import staged


class AuditKeyError(ImproperlyConfigured):
    """This process has no key that it may sign with. The message says what to do."""


def key_file() -> Path:
    return Path(settings.AUDIT_KEY_FILE or settings.DATA_DIR / "audit-key.pem")


def create_if_missing() -> None:
    path = key_file()
    # If a configured file is missing, that is a mistake, and a new key would hide it.
    if settings.AUDIT_KEY_FILE or path.exists():
        return
    try:
        # Of several processes that race here, one link succeeds and all read its key.
        with new_key() as (_, draft), suppress(FileExistsError):
            os.link(draft, path)
    except OSError as error:
        raise AuditKeyError(f"Cannot create the audit key {path}: {error.strerror}.") from error


def read_signer() -> Signer:
    """Read afresh each time, so that running processes notice a rotation."""
    path = key_file()
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except OSError as error:
        raise AuditKeyError(f"Cannot read the audit key {path}: {error.strerror}.") from error
    except (TypeError, ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise AuditKeyError(f"{path} is not an unencrypted Ed25519 private key in PEM.")
    return Signer(key)


@contextmanager
def new_key() -> Iterator[tuple[Signer, Path]]:
    """A new key in a temporary file beside the current one, for the caller to move into place."""
    key = Ed25519PrivateKey.generate()
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with staged(pem, beside=key_file(), mode=0o600) as draft:
        yield Signer(key), draft
