"""What is hashed. Each kind of digest has its own prefix, so none can pass for another."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import rfc8785

GENESIS = "0" * 64
ERASURE = "chain.erased"
PARTIAL_ERASURE = "chain.erased_in_part"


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


def hash_head(*, chain: str, seq: int, head: str) -> str:
    """A leaf of a checkpoint's Merkle tree. The head commits to every event before it."""
    return digest("head", canonical([chain, seq, head]))


def hash_checkpoint(checkpoint: Mapping[str, Any]) -> str:
    """What a checkpoint's key signs, and what the next checkpoint links to."""
    fields = ("number", "at", "size", "root", "previous", "key")
    return digest("checkpoint", canonical([checkpoint[name] for name in fields]))


def hash_parts(export: Mapping[str, Any]) -> dict[str, str]:
    """A digest for each signed part of an export, so that a change can be traced to its part.

    The events are left out because `head` commits to them, and the report because it is derived.
    """
    names = ("format", "schema_version", "export", "system", "chain", "head", "seals", "as_of")
    parts = {name: export[name] for name in names}
    parts["policies"] = [[policy["event"]["hash"], policy["seal"]] for policy in export["policies"]]
    return {name: digest("part", canonical([name, part])) for name, part in parts.items()}


def hash_export(parts: Mapping[str, str], *, key: str) -> str:
    """What an export's key signs."""
    return digest("export", canonical([key, dict(parts)]))
