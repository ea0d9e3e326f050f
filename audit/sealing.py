"""Signs checkpoints over the chains that have grown, and copies them out of the database."""

import json
from collections.abc import Collection
from datetime import UTC
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from audit import keys
from audit.evidence.hashing import GENESIS, hash_checkpoint, hash_head
from audit.evidence.merkle import Tree
from audit.evidence.schema import CHECKPOINT_FORMAT, SCHEMA_VERSION
from audit.files import staged
from audit.log import record
from audit.models import KEYS_CHAIN, Chain, Checkpoint, Seal

# Appends to a chain wait while it is being sealed, so a checkpoint is kept small.
CHAINS_PER_CHECKPOINT = 500


def seal_all() -> None:
    """Seal every chain that has grown. One that is being appended to waits for the next run."""
    # By flag and never by id or time, since transactions commit out of order.
    unsealed = Chain.objects.filter(is_sealed=False)
    for _ in range(0, unsealed.count(), CHAINS_PER_CHECKPOINT):
        with transaction.atomic():
            _seal(list(unsealed.locked(skip_locked=True)[:CHAINS_PER_CHECKPOINT]))
    publish_checkpoints()


@transaction.atomic
def seal_chains(names: Collection[str]) -> None:
    """Seal these chains up to their last events, waiting for any append in progress."""
    _seal(list(Chain.objects.filter(name__in=names, is_sealed=False).order_by("name").locked()))
    # If this fails, the next seal_all() makes the copy.
    transaction.on_commit(publish_checkpoints, robust=True)


def rotate_key() -> str:
    """Replace the signing key, and return the new public key.

    The old key's last checkpoint seals an event that names its successor.
    """
    seal_all()
    with keys.new_key() as (successor, draft):
        with transaction.atomic():
            old, new = keys.current_signer().key, successor.key
            summary = f"The signing key {old} is succeeded by {new}."
            record(KEYS_CHAIN, "key.rotated", {"summary": summary, "from": old, "to": new})
            seal_chains([KEYS_CHAIN])
        draft.replace(keys.key_file())
    return new


def publish_checkpoints() -> None:
    """Copy the checkpoints that AUDIT_CHECKPOINT_DIR lacks, oldest first so as to leave no gap."""
    if not settings.AUDIT_CHECKPOINT_DIR:
        return
    published, checkpoint = 0, Checkpoint.objects.last()
    while checkpoint is not None:
        if _outside_path(checkpoint).exists():
            published = checkpoint.number
            break
        checkpoint = Checkpoint.objects.filter(number__lt=checkpoint.number).last()
    for checkpoint in Checkpoint.objects.filter(number__gt=published).iterator():
        _publish(checkpoint)


def _seal(chains: list[Chain]) -> None:
    if not chains:
        return
    tree = Tree([hash_head(chain=each.name, seq=each.length, head=each.head) for each in chains])
    checkpoint = _sign_next_checkpoint(tree.root, size=len(chains))
    Seal.objects.bulk_create(
        Seal(
            checkpoint=checkpoint,
            chain=chain,
            seq=chain.length,
            head=chain.head,
            position=position,
            path=tree.path(position),
        )
        for position, chain in enumerate(chains)
    )
    Chain.objects.filter(name__in=[chain.name for chain in chains]).update(is_sealed=True)


def _sign_next_checkpoint(root: str, *, size: int) -> Checkpoint:
    signer = keys.current_signer()
    while True:
        checkpoint = Checkpoint(
            number=1, at=timezone.now(), size=size, root=root, previous=GENESIS, key=signer.key
        )
        if last := Checkpoint.objects.last():
            checkpoint.number = last.number + 1
            checkpoint.previous = hash_checkpoint(last.as_json())
            # Clocks differ between hosts, and a verifier relies on time running forward.
            checkpoint.at = max(checkpoint.at, last.at)
        checkpoint.signature = signer.sign(hash_checkpoint(checkpoint.as_json()))
        try:
            with transaction.atomic():
                checkpoint.save(force_insert=True)
        except IntegrityError:
            # Go round again only if another sealer took this number.
            if not Checkpoint.objects.filter(number=checkpoint.number).exists():
                raise
        else:
            return checkpoint


def _outside_path(checkpoint: Checkpoint) -> Path:
    # With its digest in the name, a rewritten checkpoint lands beside the original, not on it.
    name = f"{checkpoint.number:09}-{hash_checkpoint(checkpoint.as_json())[:16]}.json"
    day = checkpoint.at.astimezone(UTC).date().isoformat()
    return Path(settings.AUDIT_CHECKPOINT_DIR) / day / name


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
