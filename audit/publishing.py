"""Copies checkpoints out of the database, so that they can expose a rewritten history."""

import json
from datetime import UTC
from pathlib import Path

from django.conf import settings

from audit.evidence.hashing import hash_checkpoint
from audit.evidence.schema import CHECKPOINT_FORMAT, SCHEMA_VERSION
from audit.files import staged
from audit.models import Checkpoint

CHECKPOINTS_PER_READ = 100


def checkpoint_folder() -> Path:
    return Path(settings.AUDIT_CHECKPOINT_DIR or settings.DATA_DIR / "audit-checkpoints")


def publish_checkpoints(*, at_most: int | None = None) -> None:
    """Copy the checkpoints that the folder lacks, oldest first so as to leave no gap."""
    missing = Checkpoint.objects.filter(number__gt=_last_published())
    for checkpoint in missing[:at_most].iterator():
        _publish(checkpoint)


def _last_published() -> int:
    newest_first = Checkpoint.objects.order_by("-number")
    batch = list(newest_first[:CHECKPOINTS_PER_READ])
    while batch:
        for checkpoint in batch:
            if _outside_path(checkpoint).exists():
                return checkpoint.number
        batch = list(newest_first.filter(number__lt=batch[-1].number)[:CHECKPOINTS_PER_READ])
    return 0


def _outside_path(checkpoint: Checkpoint) -> Path:
    # The name includes the digest, so a rewritten checkpoint never overwrites the original.
    name = f"{checkpoint.number:09}-{hash_checkpoint(checkpoint.as_json())[:16]}.json"
    day = checkpoint.at.astimezone(UTC).date().isoformat()
    return checkpoint_folder() / day / name


def _publish(checkpoint: Checkpoint) -> None:
    heads = checkpoint.seals.order_by("position").values("chain", "seq", "head")
    document = {
        "format": CHECKPOINT_FORMAT,
        "schema_version": SCHEMA_VERSION,
        "checkpoint": checkpoint.as_json(),
        "heads": list(heads),
    }
    path = _outside_path(checkpoint)
    if not path.exists():
        with staged(json.dumps(document).encode() + b"\n", beside=path, mode=0o444) as draft:
            draft.replace(path)
