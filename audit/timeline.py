"""Presents a chain as a timeline for the compliance pages."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction

from audit.evidence.chains import check_chain
from audit.evidence.errors import EvidenceError
from audit.evidence.hashing import ERASURE, PARTIAL_ERASURE
from audit.evidence.remains import with_remains
from audit.evidence.report import Json, derive_report
from audit.export import Trail, lock_for_reading, read_trails
from audit.log import record
from audit.models import EXPORTS_CHAIN, Chain
from travelagent.accounts.models import User

LABELS = {
    "disclosure.shown": "AI notice",
    "message.received": "Traveler",
    "message.shown": "Agent",
    "email.queued": "E-mail",
    "email.sent": "E-mail sent",
    "state.changed": "State",
    "offers.listed": "Offers",
    "verdicts.listed": "Verdicts",
    "party.named": "Travelers",
    "change.requested": "Change asked for",
    "approval.waived": "Approver told afterwards",
    "change.closed": "Change ended",
    "cancellation.requested": "Cancellation asked for",
    "cancellation.quoted": "Cancellation quote",
    "cancellation.agreed": "Consent to cancel",
    "cancellation.closed": "Cancellation ended",
    "saga.decided": "Decision",
    "record.read": "Supplier’s record",
    "record.stated": "Refund recorded by the desk",
    "desk.asked": "Travel desk asked",
    "desk.began": "Desk agent",
    "desk.acted": "Desk agent",
    "desk.ended": "Desk agent",
    "desk.wrote": "Travel desk",
    "desk.recorded": "Booked elsewhere",
    "record.nudged": "Word from a supplier",
    "credit.marked": "Airline credit",
    "write.intended": "Supplier call",
    "write.settled": "Supplier answer",
    "write.looked_up": "Supplier look-up",
    "spend.search": "Search fee",
    ERASURE: "Erasure",
    PARTIAL_ERASURE: "Erasure",
}


@dataclass(frozen=True)
class Status:
    """A chain checked against the database alone, which cannot expose a complete rewrite."""

    length: int
    sealed: int = 0
    fault: str = ""


@dataclass(frozen=True)
class Timeline:
    status: Status
    report: Json
    events: list[Json]
    """Partly erased events carry their redacted copies."""

    @property
    def is_erased(self) -> bool:
        """Whether the whole chain was erased, rather than one person in it."""
        return any(event["type"] == ERASURE for event in self.events)

    @property
    def state(self) -> str:
        return str(self.report["final_state"] or "").replace("_", " ").capitalize()

    @property
    def readers(self) -> list[str]:
        return sorted({str(reader.get("name")) for reader in self.report["readers"]})


@dataclass(frozen=True)
class Row:
    seq: int
    at: datetime
    type: str
    payload: Json | None
    actor: str
    copied_in: int | None = None
    """The number of the partial erasure that holds this redacted copy of the payload."""

    @property
    def label(self) -> str:
        words = self.type.removeprefix("node.").replace(".", " ").replace("_", " ")
        return LABELS.get(self.type, words.capitalize())

    @property
    def repeats_text(self) -> bool:
        """Whether the summary only quotes the start of the text that is shown beneath it."""
        match self.payload:
            case {"summary": str(summary), "text": str(text)}:
                return " ".join(text.split()).startswith(" ".join(summary.rstrip("….").split()))
        return False

    @property
    def details(self) -> str:
        return json.dumps(self.payload, indent=2, ensure_ascii=False)


def open_timeline(chain: Chain, *, by: User) -> Timeline:
    """A booking's timeline shows as much as its export, so reading one is recorded as well."""
    with transaction.atomic():
        lock_for_reading(chain.name)
        if chain.is_booking:
            payload = {"summary": f"Read the timeline of {chain.name}.", "chain": chain.name}
            record(EXPORTS_CHAIN, "timeline.viewed", payload, actor=by)
        [trail] = read_trails([chain.name])
    events = with_remains(trail.events)
    return Timeline(_check(trail), derive_report(events), events)


def rows_for(events: Sequence[Json]) -> list[Row]:
    actors = [_actor_id(event["payload"]) for event in events]
    people = User.objects.in_bulk({actor for actor in actors if actor})
    return [
        Row(
            seq=event["seq"],
            at=datetime.fromisoformat(event["at"]),
            type=event["type"],
            payload=event["payload"],
            actor=str(people.get(actor, f"Person {actor}")) if actor else "",
            copied_in=event.get("copied_in"),
        )
        for event, actor in zip(events, actors, strict=True)
    ]


def _check(trail: Trail) -> Status:
    length = len(trail.events)
    try:
        sealed = check_chain(trail.name, trail.events, head=trail.head, seals=trail.seals)
    except EvidenceError as error:
        return Status(length, fault=str(error))
    return Status(length, sealed)


def _actor_id(payload: Any) -> int | None:
    match payload:
        case {"actor": int(actor)}:
            return actor
    return None
