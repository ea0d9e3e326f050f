"""An export's readable sections: a pure function of its events, frozen for schema version 1.

Payloads pass through whole, so a new field or node appears here without a change to this module.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from audit.evidence.hashing import ERASURE

Json = dict[str, Any]


def derive_report(events: Sequence[Json]) -> Json:
    entries = [_entry(event, event["payload"]) for event in events if event["payload"] is not None]

    def about(*prefixes: str) -> list[Json]:
        return [entry for entry in entries if entry["event_type"].startswith(prefixes)]

    nodes, writes, erasures = about("node."), about("write."), about(ERASURE)
    # A look-up names its step, but may not say whether that step is a compensation.
    undoing = [write["step"] for write in writes if write.get("compensation") and "step" in write]

    def undoes(write: Json) -> bool:
        return bool(write.get("compensation", write.get("step") in undoing))

    states = [erasure.get("state") for erasure in erasures]
    states += [opened.get("state") for opened in about("booking.opened")]
    states += [change.get("to") for change in about("state.changed")]
    verdicts = [node.get("verdict") for node in about("node.collect")]
    return {
        "traveler": _last(
            opened.get("traveler") for opened in about("booking.opened", "party.named")
        ),
        "final_state": _last(states),
        "disclosures": about("disclosure."),
        "request": _last(
            verdict.get("request") for verdict in verdicts if isinstance(verdict, dict)
        ),
        "readers": [
            _entry(event, event["payload"]["reader"])
            for event in events
            if isinstance((event["payload"] or {}).get("reader"), dict)
        ],
        "writers": _distinct(message.get("model") for message in about("message.shown")),
        "policy_versions": _distinct(entry.get("policy_version") for entry in entries),
        "nodes": nodes,
        "quotes": about("quote.", "cancellation.quoted"),
        "consents": about("consent.", "cancellation.agreed"),
        "approvals": about("approval."),
        "writes": [write for write in writes if not undoes(write)],
        "compensations": [write for write in writes if undoes(write)],
        "cases": about("case."),
        "messages": about("message."),
        "emails": about("email."),
        "erasures": erasures,
    }


def _entry(event: Json, fields: Json) -> Json:
    origin = {"event": event["seq"], "event_type": event["type"], "at": event["at"]}
    # The origin's keys come first, and its values override a payload's of the same name.
    return origin | fields | origin


def _last(values: Iterable[Any]) -> Any:
    return next((value for value in reversed(list(values)) if value is not None), None)


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(
        dict.fromkeys(value for value in values if type(value) in (int, str) and value != "")
    )
