"""Checkpoints kept outside the database.

Whoever owns the database can rewrite a chain, hashes and all, and have it sealed again. These
files still hold the heads that were sealed the first time.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from audit.evidence.chains import check_checkpoint, name_span
from audit.evidence.errors import EvidenceError
from audit.evidence.hashing import hash_checkpoint, hash_head
from audit.evidence.merkle import Tree
from audit.evidence.reading import read_documents
from audit.evidence.report import Json
from audit.evidence.schema import CheckpointFile, check_shape


class _Head(NamedTuple):
    seq: int
    digest: bytes
    number: int
    at: str


class OutsideCheckpoints:
    def __init__(self, paths: Iterable[Path]) -> None:
        """Each path is a file of one or more checkpoints, or a folder of such files."""
        self._digests = defaultdict[int, set[str]](set)
        self._previous: dict[int, str] = {}
        self._heads = defaultdict[str, list[_Head]](list)
        for path in paths:
            files = sorted(path.rglob("*.json")) if path.is_dir() else [path]
            if not sum(self._read(file) for file in files):
                raise EvidenceError(str(path), "holds no checkpoints.")

    @property
    def forks(self) -> list[int]:
        """Checkpoint numbers with two histories, as after a restored backup or a rewrite."""
        twice = {number for number, digests in self._digests.items() if len(digests) > 1}
        unlinked = {
            number - 1
            for number, previous in self._previous.items()
            if previous not in self._digests.get(number - 1, {previous})
        }
        return sorted(twice | unlinked)

    def count_missing(self, *, up_to: int) -> int:
        return up_to - sum(number <= up_to for number in self._digests)

    def compare_checkpoint(self, checkpoint: Json) -> None:
        known = self._digests.get(checkpoint["number"])
        if known and hash_checkpoint(checkpoint) not in known:
            place = f"checkpoint {checkpoint['number']}"
            raise EvidenceError(place, "differs from the one that was kept outside the database.")

    def compare_chain(self, chain: str, events: Sequence[Json], *, as_of: Json) -> tuple[int, int]:
        """Return how many events these checkpoints confirm, and how many they know of."""
        confirmed, heads = 0, sorted(self._heads.get(chain, ()))
        for head in heads:
            source = f"checkpoint {head.number}, kept outside the database,"
            if head.seq <= len(events):
                if head.digest.hex() != events[head.seq - 1]["hash"]:
                    place = name_span(confirmed + 1, head.seq)
                    raise EvidenceError(place, f"rewritten since {source} was signed.")
                confirmed = head.seq
            # A restored database reuses checkpoint numbers, so an earlier time counts too.
            elif head.number <= as_of["number"] or head.at < as_of["at"]:
                place = f"event {len(events) + 1}"
                raise EvidenceError(place, f"is missing: {source} sealed {head.seq} events.")
        return confirmed, heads[-1].seq if heads else 0

    def compare_excerpt(self, chain: str, events: Sequence[Json], *, place: str) -> None:
        hashes = {event["seq"]: event["hash"] for event in events}
        for head in self._heads.get(chain, ()):
            if head.seq in hashes and hashes[head.seq] != head.digest.hex():
                source = f"checkpoint {head.number}, kept outside the database,"
                raise EvidenceError(place, f"rewritten since {source} was signed.")

    def _read(self, file: Path) -> int:
        count = 0
        try:
            for document in read_documents(file):
                check_shape(document, CheckpointFile)
                self._add(document["checkpoint"], document["heads"])
                count += 1
        except EvidenceError as error:
            if error.place == str(file):
                raise
            raise EvidenceError(f"{file}, {error.place}", error.problem) from None
        return count

    def _add(self, checkpoint: Json, heads: list[Json]) -> None:
        check_checkpoint(checkpoint, place="checkpoint")
        if Tree([hash_head(**head) for head in heads]).root != checkpoint["root"]:
            raise EvidenceError("heads", "are not the ones that the checkpoint signed.")
        number, at = checkpoint["number"], checkpoint["at"]
        self._digests[number].add(hash_checkpoint(checkpoint))
        self._previous[number] = checkpoint["previous"]
        for head in heads:
            self._heads[head["chain"]].append(
                _Head(head["seq"], bytes.fromhex(head["head"]), number, at)
            )
