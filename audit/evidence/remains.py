"""Reads the redacted copies of events that a partial erasure keeps."""

from collections.abc import Sequence
from typing import Any

from audit.evidence.hashing import PARTIAL_ERASURE
from audit.evidence.report import Json


def with_remains(events: Sequence[Json]) -> list[Json]:
    """Fills in erased payloads from the redacted copies that partial erasures kept.

    For display only: a copy does not match its event's commitment. `copied_in` names the erasure.
    """
    copies = {
        seq: {"payload": payload, "copied_in": event["seq"]}
        for event in events
        if event["type"] == PARTIAL_ERASURE
        for seq, payload in _remains(event["payload"])
    }
    return [
        event | copies.get(event["seq"], {}) if event["payload"] is None else event
        for event in events
    ]


def _remains(erasure: Json | None) -> list[tuple[int, Json]]:
    listed: Any = (erasure or {}).get("remains")
    found = []
    for copy in listed if isinstance(listed, list) else ():
        match copy:
            case {"event": int(seq), "payload": dict(payload)}:
                found.append((seq, payload))
    return found
