"""How a booking stood after any one of its events, worked out from the events alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from audit.evidence.hashing import ERASURE
from audit.evidence.report import Json
from bookings.core.states import State, StepStatus
from travelagent.suppliers.protocols import Status

_WITHOUT_QUOTE = (State.COLLECTING, State.SEARCHING, State.OFFERED, State.CLOSED)


def standing_after(events: Sequence[Json]) -> Json:
    """The booking's state after these events. Erased ones are counted: their effects are lost."""
    standing = _Standing()
    for event in events:
        standing.follow(event["type"], event["payload"] or {}, event["seq"])
    return {
        "event": {name: events[-1][name] for name in ("seq", "type", "at")},
        "erased_events": sum(event["payload"] is None for event in events),
        "state": standing.state,
        "travelers": standing.travelers,
        "request": standing.request,
        "quote": standing.quote,
        "consent": standing.consent,
        "approval": standing.approval,
        "change": standing.change,
        "cancellation": standing.cancellation,
        "reservations": list(standing.records.values()),
        "steps_in_doubt": list(standing.doubts.values()),
        "open_cases": list(standing.cases.values()),
    }


@dataclass
class _Standing:
    state: str = State.COLLECTING
    travelers: list[int] = field(default_factory=list)
    request: Any = None
    quote: Json | None = None
    consent: Json | None = None
    approval: Json | None = None
    change: Json | None = None
    cancellation: Json | None = None
    before_change: tuple[Any, Json | None, Json | None, Json | None] = (None, None, None, None)
    records: dict[str, Json] = field(default_factory=dict)
    doubts: dict[int, Json] = field(default_factory=dict)
    cases: dict[int, Json] = field(default_factory=dict)

    def follow(self, kind: str, payload: Json, seq: int) -> None:
        self._follow_party(kind, payload)
        self._follow_planning(kind, payload, seq)
        self._follow_amendments(kind, payload, seq)
        self._follow_suppliers(kind, payload)

    def _follow_party(self, kind: str, payload: Json) -> None:
        match kind, payload:
            case "booking.opened", {"traveler": {"id": int(traveler)}}:
                self.travelers = [traveler]
            case "party.named", {"travelers": list(travelers)}:
                self.travelers = travelers

    def _follow_planning(self, kind: str, payload: Json, seq: int) -> None:
        match kind, payload:
            case "state.changed", {"to": str(state)}:
                self.state = state
                if state in _WITHOUT_QUOTE:
                    self.quote = self.consent = self.approval = None
            case _, {"state": str(state)} if kind == ERASURE:
                self.state = state
            # A reading with a problem is refused, unless the request is still being collected.
            case "node.collect", {"verdict": {"request": request, "problems": problems}}:
                if self.state == State.COLLECTING or not problems:
                    self.request = request
            # The nights follow the flights, so a search may differ from what was collected.
            case "node.policy_gate" | "node.gatekeeper", {"input": {"trip": {"request": request}}}:
                self.request = request
            case "quote.issued", {"digest": _}:
                self.quote = {"event": seq, **_pick(payload, "digest", "total", "terms")}
                self.consent = self.approval = None
            case "consent.given", {"digest": _}:
                self.consent = {"event": seq, **_pick(payload, "digest", "actor")}
            case "approval.requested" | "approval.decided", {"digest": _}:
                self.approval = {"event": seq, **_pick(payload, "decision", "actor")}

    def _follow_amendments(self, kind: str, payload: Json, seq: int) -> None:
        match kind:
            case "change.requested":
                self.change = {"event": seq, **_pick(payload, "part", "to", "actor")}
                self.before_change = self.request, self.quote, self.consent, self.approval
            case "change.closed":
                request, self.quote, self.consent, self.approval = self.before_change
                self.change = None
                if not payload.get("made") or len(self.travelers) > 1:
                    self.request = request
            case "cancellation.requested" | "cancellation.called_off":
                self.cancellation = {"event": seq, **_pick(payload, "parts")}
            case "cancellation.quoted" if self.cancellation:
                self.cancellation |= _pick(payload, "digest", "lines")
            case "cancellation.agreed" if self.cancellation:
                self.cancellation["consent"] = {"event": seq, **_pick(payload, "actor")}
            case "cancellation.closed":
                self.cancellation = None

    def _follow_suppliers(self, kind: str, payload: Json) -> None:
        match payload:
            case {"record": {"status": Status.EXCHANGED}}:
                pass  # The order lives on, as its change reported it.
            case {"supplier": supplier, "record": {"id": str(name)} as record}:
                held = _pick(record, "reference", "status", "amount", "penalty", "refunded")
                self.records[name] = {"supplier": supplier, **held}
        match kind, payload:
            case _, {"step": int(step), "status": StepStatus.IN_DOUBT}:
                self.doubts[step] = _pick(payload, "step", "operation", "supplier", "code")
            case _, {"step": int(step), "status": _}:
                self.doubts.pop(step, None)
            case "case.opened", {"case": int(case)}:
                self.cases[case] = _pick(payload, "case", "kind", "summary")
            case "case.closed", {"case": int(case)}:
                self.cases.pop(case, None)


def _pick(payload: Json, *names: str) -> Json:
    return {name: payload.get(name) for name in names}
