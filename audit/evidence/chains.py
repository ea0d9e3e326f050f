"""Checks one chain: each event against its neighbours, and against the checkpoints that seal it."""

from collections import defaultdict
from collections.abc import Sequence

from audit.evidence import merkle
from audit.evidence.errors import EvidenceError
from audit.evidence.hashing import (
    ERASURE,
    GENESIS,
    PARTIAL_ERASURE,
    canonical,
    commit_to,
    hash_checkpoint,
    hash_event,
    hash_head,
)
from audit.evidence.report import Json
from audit.evidence.signatures import is_signed


def check_chain(chain: str, events: Sequence[Json], *, head: Json, seals: Sequence[Json]) -> int:
    """Return how many events are sealed, or raise for the first event that is wrong."""
    seals_at = defaultdict(list)
    for seal in seals:
        check_seal(chain, seal, place=f"the seal of event {seal['seq']}")
        seals_at[seal["seq"]].append(seal)
    previous, sealed = GENESIS, 0
    for seq, event in enumerate(events, start=1):
        place = f"event {seq}"
        if seq > head["seq"]:
            raise EvidenceError(place, f"comes after the end of the chain, event {head['seq']}.")
        check_link(chain, event, seq=seq, previous=previous, place=place)
        check_payload(event, place=place)
        previous = event["hash"]
        for seal in seals_at[seq]:
            if seal["head"] != previous:
                number = seal["checkpoint"]["number"]
                raise EvidenceError(
                    name_span(sealed + 1, seq), f"not what checkpoint {number} sealed."
                )
            sealed = seq
    length = max([head["seq"], *seals_at])
    if len(events) < length:
        raise EvidenceError(f"event {len(events) + 1}", f"is missing: the chain had {length}.")
    if previous != head["hash"]:
        raise EvidenceError(f"event {len(events)}", "is not the head of the chain.")
    # Checked last: an erasure can explain missing contents only once it is itself verified.
    _check_erasures(events)
    return sealed


def check_link(chain: str, event: Json, *, seq: int, previous: str, place: str) -> None:
    if event["seq"] != seq:
        raise EvidenceError(place, f"is missing or moved: event {event['seq']} is in its place.")
    if event["previous"] != previous:
        raise EvidenceError(place, "does not follow from the event before it.")
    header = {name: event[name] for name in ("seq", "type", "at", "commitment", "previous")}
    if hash_event(chain=chain, **header) != event["hash"]:
        raise EvidenceError(
            place, "does not match its hash: it was changed, or is another chain's."
        )


def check_payload(event: Json, *, place: str) -> None:
    if event["payload"] is None and event["salt"] is None:
        return
    try:
        commitment = commit_to(canonical(event["payload"]), salt=event["salt"] or "")
    except (ValueError, RecursionError):
        commitment = None
    if commitment != event["commitment"]:
        raise EvidenceError(place, "its contents are not what was recorded.")


def check_seal(chain: str, seal: Json, *, place: str) -> None:
    checkpoint = seal["checkpoint"]
    check_checkpoint(checkpoint, place=place)
    leaf = hash_head(chain=chain, seq=seal["seq"], head=seal["head"])
    root, size = checkpoint["root"], checkpoint["size"]
    if not merkle.includes(root, leaf, position=seal["position"], size=size, path=seal["path"]):
        raise EvidenceError(place, f"is not part of checkpoint {checkpoint['number']}.")


def check_checkpoint(checkpoint: Json, *, place: str) -> None:
    key, signature = checkpoint["key"], checkpoint["signature"]
    if not is_signed(hash_checkpoint(checkpoint), key=key, signature=signature):
        raise EvidenceError(place, f"checkpoint {checkpoint['number']} has a bad signature.")


def name_span(first: int, last: int) -> str:
    return f"event {last}" if first >= last else f"event {first} to event {last}"


def _check_erasures(events: Sequence[Json]) -> None:
    last = max((event["seq"] for event in events if event["type"] == ERASURE), default=0)
    singled_out = {seq for event in events for seq in _erased_by(event)}
    for event in events:
        place, is_empty = f"event {event['seq']}", event["payload"] is None
        if event["seq"] < last and not is_empty:
            raise EvidenceError(place, f"has contents, although event {last} erased them.")
        if event["seq"] in singled_out and not is_empty:
            raise EvidenceError(place, "has contents, although a later event erased them.")
        if event["seq"] >= last and is_empty and event["seq"] not in singled_out:
            raise EvidenceError(place, "its contents are missing, and no erasure is recorded.")


def _erased_by(event: Json) -> list[int]:
    """The earlier events that a partial erasure names."""
    match event["payload"]:
        case {"events": list(named)} if event["type"] == PARTIAL_ERASURE:
            return [seq for seq in named if type(seq) is int and seq < event["seq"]]
    return []
