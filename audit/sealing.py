"""Signs checkpoints over the chains that have grown."""

from collections.abc import Collection

from django.db import IntegrityError, transaction
from django.utils import timezone

from audit import adoption, keys
from audit.evidence.hashing import GENESIS, hash_checkpoint, hash_head
from audit.evidence.merkle import Tree
from audit.log import record
from audit.models import KEYS_CHAIN, Chain, Checkpoint, Seal
from audit.publishing import publish_checkpoints

# Appends to a chain wait while it is being sealed, so a checkpoint is kept small.
CHAINS_PER_CHECKPOINT = 500
COPIES_WHILE_WAITING = 200


def seal_all() -> None:
    try:
        seal_grown_chains()
    finally:
        # Earlier checkpoints are copied even by a host that may not sign.
        publish_checkpoints()


def seal_grown_chains() -> None:
    """Seals every chain with new events. One that is locked waits for the next run."""
    # By flag and never by id or time, since transactions commit out of order.
    unsealed = Chain.objects.filter(is_sealed=False)
    for _ in range(0, unsealed.count(), CHAINS_PER_CHECKPOINT):
        with transaction.atomic():
            _seal(list(unsealed.locked(skip_locked=True)[:CHAINS_PER_CHECKPOINT]))


@transaction.atomic
def seal_chains(names: Collection[str]) -> None:
    """Seal these chains up to their last events, waiting for any append in progress."""
    _seal(list(Chain.objects.filter(name__in=names, is_sealed=False).order_by("name").locked()))
    publish_after_commit()


def publish_after_commit() -> None:
    """Copies a limited batch, since a request is waiting. `seal_all` copies what is left."""
    transaction.on_commit(lambda: publish_checkpoints(at_most=COPIES_WHILE_WAITING), robust=True)


def rotate_key() -> str:
    """Replace the signing key, and return the new public key.

    The old key's last checkpoint seals an event that names its successor.
    """
    seal_grown_chains()
    with keys.new_key() as (successor, draft), transaction.atomic():
        old, new = adoption.current_signer().key, successor.key
        summary = f"The signing key {old} is succeeded by {new}."
        record(KEYS_CHAIN, "key.rotated", {"summary": summary, "from": old, "to": new})
        seal_chains([KEYS_CHAIN])
        adoption.adopt(new)
        # Done last, so that the old key stays adopted if the file cannot be replaced.
        draft.replace(keys.key_file())
    return new


@transaction.atomic
def adopt_key_file() -> str:
    """Sign with this host's key from now on, making one if need be, and return its public key."""
    keys.create_if_missing()
    old, new = adoption.adopted_key(), keys.read_signer().key
    if old in (None, new):
        return adoption.current_signer().key
    summary = f"An operator adopted the signing key {new}. The key {old} did not vouch for it."
    record(KEYS_CHAIN, "key.adopted", {"summary": summary, "from": old, "to": new})
    adoption.adopt(new)
    seal_chains([KEYS_CHAIN])
    return new


def _seal(chains: list[Chain]) -> None:
    if not chains:
        return
    tree = Tree(
        [hash_head(chain=chain.name, seq=chain.length, head=chain.head) for chain in chains]
    )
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
    while True:
        last = Checkpoint.objects.last()
        # Read the key after the last checkpoint. A key change adds a checkpoint, so a sealer that
        # still has the old key will collide on its number and retry.
        signer = adoption.current_signer()
        checkpoint = Checkpoint(
            number=1, at=timezone.now(), size=size, root=root, previous=GENESIS, key=signer.key
        )
        if last:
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
