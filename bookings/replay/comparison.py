"""Compares what was decided then with what is decided now."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from audit.evidence.report import Json
from audit.payloads import prepare
from bookings.replay.decisions import DECISIONS, Decision
from bookings.replay.obstacles import NotReplayableError, Obstacle
from bookings.replay.references import References
from policy.engine import Policy

MAX_LISTED = 50
"""The most differences, and skipped events per obstacle, to list. The rest are only counted."""
ABSENT = "(absent)"


@dataclass(frozen=True)
class Difference:
    chain: str
    seq: int
    decision: str
    path: str
    """To the first value that differs, such as "[3].outcome"."""
    recorded: Any
    replayed: Any


class Replay:
    """Takes verified exports one at a time. Its memory does not grow with their number."""

    def __init__(self) -> None:
        self.replayed: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.skipped_events: dict[str, list[tuple[str, int]]] = {}
        self.differing = 0
        self.differences: list[Difference] = []
        self._policies: dict[str, Policy] = {}

    def add(self, export: Json, *, until: int | None = None) -> None:
        references = References(export, self._policies)
        for event in export["events"][:until]:
            if event["type"] not in DECISIONS:
                continue
            try:
                decision = self._read(event, references)
            except NotReplayableError as error:
                self._skip(export["chain"], event["seq"], error.obstacle)
            else:
                if decision:
                    self._compare(export["chain"], event["seq"], decision)

    def _read(self, event: Json, references: References) -> Decision | None:
        if event["payload"] is None:
            raise NotReplayableError(Obstacle.ERASED)
        try:
            return DECISIONS[event["type"]](event["payload"], references)
        except (LookupError, TypeError, ValueError):
            raise NotReplayableError(Obstacle.UNREADABLE) from None

    def _skip(self, chain: str, seq: int, obstacle: str) -> None:
        self.skipped[obstacle] += 1
        if self.skipped[obstacle] <= MAX_LISTED:
            self.skipped_events.setdefault(obstacle, []).append((chain, seq))

    def _compare(self, chain: str, seq: int, decision: Decision) -> None:
        self.replayed[decision.name] += 1
        try:
            replayed = prepare(decision.again())
        except Exception as error:
            replayed = f"It raised {error!r}"
        if replayed == decision.recorded:
            return
        # The release that recorded it may have masked less than this one does.
        if found := next(_differences(prepare(decision.recorded), replayed), None):
            self.differing += 1
            if self.differing <= MAX_LISTED:
                self.differences.append(Difference(chain, seq, decision.name, *found))


def _differences(then: Any, now: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(then, dict) and isinstance(now, dict):
        # In the order of today's fields, which puts an outcome before its findings.
        for name in now | then:
            yield from _differences(then.get(name, ABSENT), now.get(name, ABSENT), f"{path}.{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from _differences(old, new, f"{path}[{index}]")
    elif then != now:
        yield path, then, now
