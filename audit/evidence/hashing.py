"""What is hashed. Each kind of digest has its own prefix, so none can pass for another."""

import hashlib
from datetime import UTC, datetime
from typing import Any

import rfc8785

GENESIS = "0" * 64
ERASURE = "chain.erased"


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(value)


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def digest(kind: str, content: bytes) -> str:
    return hashlib.sha256(f"travelagent/1/{kind}\n".encode() + content).hexdigest()


def commit_to(payload: bytes, *, salt: str) -> str:
    """Without the salt, which erasure deletes, a guess at the payload cannot be tested."""
    return digest("payload", bytes.fromhex(salt) + payload)


def hash_event(*, chain: str, seq: int, type: str, at: str, commitment: str, previous: str) -> str:  # noqa: A002
    return digest("event", canonical([chain, seq, type, at, commitment, previous]))
