"""Decides whether an export is intact, and says what that does not prove."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from audit.evidence import chains
from audit.evidence.errors import EvidenceError
from audit.evidence.hashing import digest, hash_export, hash_parts
from audit.evidence.outside import OutsideCheckpoints
from audit.evidence.report import Json, derive_report
from audit.evidence.schema import FORMAT, POLICY_CHAIN, SCHEMA_VERSION, Export, check_shape
from audit.evidence.signatures import is_signed


def verify(
    documents: Iterable[Any],
    *,
    public_keys: Collection[str] = (),
    outside: OutsideCheckpoints | None = None,
) -> "Verification":
    """Check one export, or those of a date range. Raises EvidenceError at the first fault."""
    verification = Verification(public_keys, outside)
    for document in documents:
        verification.add(document)
    verification.finish()
    return verification


class Verification:
    """The result of verifying. It keeps totals only, so memory does not grow with the file."""

    def __init__(self, public_keys: Collection[str], outside: OutsideCheckpoints | None) -> None:
        self._pinned, self._outside = frozenset(public_keys), outside
        self.chains = self.events = self.erased = 0
        self.key = ""
        self.download: Json = {}
        self._as_of = self._confirmed = self._outgrown = 0
        self._checkpoint_keys: set[str] = set()
        self._absent_policies: set[str] = set()
        self._proven_policies: set[str] = set()

    def add(self, export: Any) -> None:
        try:
            _check_format(export)
            check_shape(export, Export)
            self._check_signature(export)
            self._check_position(export)
            self._check_contents(export)
        except EvidenceError as error:
            if not self.chains and not _is_in_range(export):
                raise
            raise EvidenceError(f"export {self.chains + 1}, {error.place}", error.problem) from None
        self.chains += 1

    def finish(self) -> None:
        if not self.chains:
            raise EvidenceError("the file", "is empty.")
        if self.chains < self._expected:
            place = f"export {self.chains + 1}"
            raise EvidenceError(place, f"is missing: the date range had {self._expected}.")

    @property
    def unchecked(self) -> list[str]:
        """What a pass does not prove, in plain words."""
        notes = self._key_notes() + self._outside_notes()
        if self.erased:
            notes.append(f"What {self.erased:,} erased events said. Their types and times hold.")
        if self._absent_policies:
            versions = ", ".join(sorted(self._absent_policies))
            notes.append(f"The rules of policy version {versions}, which the file lacks.")
        if self.download["range"]:
            notes.append("Whether a whole booking was taken out of the database before the export.")
        return [*notes, "Whether what was recorded was true, and the server's clock right."]

    @property
    def _expected(self) -> int:
        return int(self.download["range"]["count"]) if self.download["range"] else 1

    def _check_signature(self, export: Json) -> None:
        key, signed, value = (export["signature"][name] for name in ("key", "parts", "value"))
        if self._pinned and key not in self._pinned:
            raise EvidenceError("signature", f"is by the key {key}, which you did not pin.")
        parts = hash_parts(export)
        if signed.keys() != parts.keys() or not is_signed(
            hash_export(signed, key=key), key=key, signature=value
        ):
            raise EvidenceError("signature", "is not valid.")
        for name in parts:
            if signed[name] != parts[name]:
                raise EvidenceError(name, "was changed after the export was signed.")

    def _check_position(self, export: Json) -> None:
        download, key = export["export"], export["signature"]["key"]
        if not self.chains:
            self.download, self.key, self._as_of = download, key, export["as_of"]["number"]
        elif (download["id"], key) != (self.download["id"], self.key):
            raise EvidenceError("export.id", "belongs to another download.")
        position = download["range"]["position"] if download["range"] else 1
        if position != self.chains + 1:
            problem = f"is {position}: an export is missing, moved or repeated."
            raise EvidenceError("its position", problem)

    def _check_contents(self, export: Json) -> None:
        events, seals = export["events"], export["seals"]
        sealed = chains.check_chain(export["chain"], events, head=export["head"], seals=seals)
        if sealed < len(events):
            raise EvidenceError(f"event {sealed + 1}", "is not sealed by any checkpoint.")
        chains.check_checkpoint(export["as_of"], place="as_of")
        self._check_policies(export["policies"])
        report = derive_report(events)
        if (path := _difference(export["report"], report)) is not None:
            raise EvidenceError(f"report{path}", "is not what the events say.")

        seals = seals + [policy["seal"] for policy in export["policies"]]
        checkpoints = [export["as_of"], *(seal["checkpoint"] for seal in seals)]
        if self._outside:
            self._compare_with(self._outside, export, checkpoints)
        self.events += len(events)
        self.erased += sum(event["payload"] is None for event in events)
        self._checkpoint_keys.update(checkpoint["key"] for checkpoint in checkpoints)
        included = [policy["event"]["payload"].get("version") for policy in export["policies"]]
        self._absent_policies.update(
            str(version) for version in report["policy_versions"] if version not in included
        )

    def _check_policies(self, policies: list[Json]) -> None:
        for index, policy in enumerate(policies):
            try:
                text = json.dumps(policy)
            except RecursionError:
                raise EvidenceError(f"policies[{index}]", "is nested too deeply.") from None
            # A date range repeats a few policies thousands of times.
            if (fingerprint := digest("policy", text.encode())) not in self._proven_policies:
                _check_policy(policy, place=f"policies[{index}]")
                self._proven_policies.add(fingerprint)

    def _compare_with(
        self, outside: OutsideCheckpoints, export: Json, checkpoints: list[Json]
    ) -> None:
        events = export["events"]
        confirmed, known = outside.compare_chain(export["chain"], events, as_of=export["as_of"])
        self._confirmed += confirmed
        self._outgrown += known > len(events)
        for index, policy in enumerate(export["policies"]):
            excerpt = [policy["event"], *policy["following"]]
            outside.compare_excerpt(POLICY_CHAIN, excerpt, place=f"policies[{index}]")
        for checkpoint in checkpoints:
            outside.compare_checkpoint(checkpoint)

    def _key_notes(self) -> list[str]:
        if not self._pinned:
            return [
                "Who signed it. No public key was pinned, and anyone can sign a file with a key of "
                "their own. Pass --public-key."
            ]
        return [
            f"The checkpoints signed by {key}, which you did not pin. If it is an earlier key of "
            "this deployment, pin it as well."
            for key in sorted(self._checkpoint_keys - self._pinned)
        ]

    def _outside_notes(self) -> list[str]:
        if self._outside is None:
            return [
                "Whether a chain was rewritten or shortened in the database before the export. "
                "Pass --checkpoints."
            ]
        notes = []
        if missing := self._outside.count_missing(up_to=self._as_of):
            notes.append(
                f"Checkpoints that were not given: {missing:,} of the first {self._as_of:,}."
            )
        if unconfirmed := self.events - self._confirmed:
            notes.append(f"Events in none of the checkpoints given: {unconfirmed:,}.")
        if self._outgrown:
            notes.append(f"Later events: {self._outgrown:,} of the chains grew after the export.")
        if forks := self._outside.forks:
            notes.append(
                f"Why the checkpoints given have two histories from number {forks[0]}. The "
                "database was restored from a backup, or rewritten."
            )
        return notes


def _check_format(export: Any) -> None:
    if not isinstance(export, dict) or export.get("format") != FORMAT:
        raise EvidenceError("format", f'this is not an export, whose format is "{FORMAT}".')
    version = export.get("schema_version")
    if type(version) is int and version > SCHEMA_VERSION:
        problem = f"is newer than {SCHEMA_VERSION}, the latest that this release reads."
        raise EvidenceError("schema_version", problem)


def _is_in_range(export: Any) -> bool:
    match export:
        case {"export": {"range": dict()}}:
            return True
    return False


def _check_policy(policy: Json, *, place: str) -> None:
    event, seal = policy["event"], policy["seal"]
    if event["payload"] is None:
        raise EvidenceError(place, "its contents are missing.")
    chains.check_payload(event, place=place)
    previous = event["previous"]
    for seq, link in enumerate([event, *policy["following"]], start=event["seq"]):
        chains.check_link(POLICY_CHAIN, link, seq=seq, previous=previous, place=place)
        previous = link["hash"]
    if previous != seal["head"]:
        raise EvidenceError(place, "does not lead to its seal.")
    chains.check_seal(POLICY_CHAIN, seal, place=place)


def _difference(given: Any, derived: Any) -> str | None:
    """The path to the first difference, or None. Unlike ==, this distinguishes true from 1."""
    if isinstance(given, dict) and isinstance(derived, dict):
        if odd := given.keys() ^ derived.keys():
            return f".{min(odd)[:80]}"
        for name, value in derived.items():
            if (path := _difference(given[name], value)) is not None:
                return f".{name}{path}"
        return None
    if isinstance(given, list) and isinstance(derived, list):
        for index, pair in enumerate(zip(given, derived, strict=False)):
            if (path := _difference(*pair)) is not None:
                return f"[{index}]{path}"
        return None if len(given) == len(derived) else f"[{min(len(given), len(derived))}]"
    same = given == derived and isinstance(given, bool) == isinstance(derived, bool)
    return None if same else ""
