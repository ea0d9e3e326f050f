"""A release's folder, and an installation to open it in. Its keys protect nothing real."""

import json
import lzma
import os
import secrets
from pathlib import Path

import django
from cryptography.fernet import Fernet
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.core.management import call_command

HERE = Path(__file__).parent
DATABASE = "database.sqlite3.xz"
EXPORT = "export.json"
HOLDINGS = "holdings.json"
KEYS = "throwaway-keys.json"
SCHEMA = "openapi.json"
LIVE_DATABASE = "travelagent.sqlite3"


def releases():
    return sorted(folder for folder in HERE.glob("[0-9]*") if folder.is_dir())


def read(path):
    return json.loads(path.read_bytes())


def write(path, content):
    path.write_text(json.dumps(content, indent=1) + "\n")


def new_keys():
    return {
        "secret_key": secrets.token_hex(32),
        "document_key": Fernet.generate_key().decode(),
        "audit_key": Ed25519PrivateKey.generate().private_bytes_raw().hex(),
        "api_token": secrets.token_hex(32),
    }


def audit_key(keys):
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(keys["audit_key"]))


def public_key(keys):
    return audit_key(keys).public_key().public_bytes_raw().hex()


def unpack_database(folder, data_dir):
    (data_dir / LIVE_DATABASE).write_bytes(lzma.decompress((folder / DATABASE).read_bytes()))


def start_django(data_dir, keys):
    """On the SQLite database in `data_dir`, migrated, whatever the environment names."""
    pem = audit_key(keys).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (data_dir / "audit-key.pem").write_bytes(pem)
    os.environ.update(
        DJANGO_SETTINGS_MODULE="tests.settings",
        DATA_DIR=str(data_dir),
        DATABASE_URL=f"sqlite:///{data_dir / LIVE_DATABASE}",
        DOCUMENT_KEYS=keys["document_key"],
        **dict.fromkeys(("REDIS_URL", "AUDIT_KEY_FILE", "AUDIT_CHECKPOINT_DIR"), ""),
    )
    settings.SECRET_KEY = keys["secret_key"]
    django.setup()
    from django.test.utils import setup_test_environment

    setup_test_environment()
    call_command("migrate", verbosity=0)
