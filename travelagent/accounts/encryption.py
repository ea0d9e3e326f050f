"""Encrypts travel documents, so that the database and its backups do not hold their numbers."""

from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core import checks
from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_variables

from travelagent.domain.people import Documents


class DocumentKeyError(Exception):
    """A key is missing or malformed. The message, for the operator, quotes no key or number."""


@sensitive_variables()
def encrypt(documents: Documents) -> str:
    if documents == Documents():
        return ""
    return key_ring().encrypt(documents.model_dump_json().encode()).decode()


@sensitive_variables()
def decrypt(token: str) -> Documents:
    if not token:
        return Documents()
    try:
        return Documents.model_validate_json(key_ring().decrypt(token))
    except InvalidToken:
        raise DocumentKeyError(
            "No key in DOCUMENT_KEYS opens these travel documents. "
            "Put back the key that they were saved with, or have them entered again."
        ) from None


@checks.register(checks.Tags.security)
def check_document_keys(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        _listed_keys()
    except DocumentKeyError as error:
        return [checks.Error(str(error), id="accounts.E001")]
    return []


def key_ring() -> MultiFernet:
    """The listed keys, then the one derived from SECRET_KEY, so that old data stays readable."""
    derived = salted_hmac("travelagent.documents", "key", algorithm="sha256").digest()
    return MultiFernet([*_listed_keys(), Fernet(urlsafe_b64encode(derived))])


@sensitive_variables()
def _listed_keys() -> list[Fernet]:
    keys = []
    for position, key in enumerate(settings.DOCUMENT_KEYS, start=1):
        try:
            # openssl writes standard base64, and Fernet reads the URL-safe kind.
            keys.append(Fernet(key.replace("+", "-").replace("/", "_")))
        except ValueError:
            raise DocumentKeyError(
                f"Key {position} of DOCUMENT_KEYS is not 32 bytes in base64. "
                "`openssl rand -base64 32` makes one."
            ) from None
    return keys
