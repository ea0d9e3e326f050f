"""What `decide` can ask for."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from travelagent.domain.money import Money
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Operation


@dataclass(frozen=True)
class Reprice:
    item: int


@dataclass(frozen=True)
class Send:
    item: int
    operation: Operation
    amount: Money


@dataclass(frozen=True)
class Replay:
    """Send a write that is in doubt again, under the same key."""

    step: int


@dataclass(frozen=True)
class LookUp:
    step: int
    quiet: bool = False
    """A precaution, for which nobody is waiting."""


@dataclass(frozen=True)
class Reread:
    """Learn how a record stands: after a refused undo, while it is awaited, or when asked to."""

    item: int
    quiet: bool = False


@dataclass(frozen=True)
class Wait:
    until: datetime


@dataclass(frozen=True)
class Abandon:
    """Stop buying, and undo what was bought."""

    item: int
    code: str
    recovery: Recovery


@dataclass(frozen=True)
class Confirm: ...


@dataclass(frozen=True)
class GiveUpOld:
    """All that is new for its traveler is secured, so it may now be cancelled."""

    item: int


@dataclass(frozen=True)
class FinishChange: ...


@dataclass(frozen=True)
class CallOff:
    """A cancellation would bring back less than was agreed. Keep what still stands, and ask."""


@dataclass(frozen=True)
class FinishCancellation: ...


@dataclass(frozen=True)
class AwaitTicket: ...


@dataclass(frozen=True)
class HandOver:
    """Nothing more can be done without a person."""


@dataclass(frozen=True)
class Resume:
    """The doubt or the wait that stopped the booking is over."""


@dataclass(frozen=True)
class Reopen:
    """There is more to undo after all."""


@dataclass(frozen=True)
class FinishRollback: ...


@dataclass(frozen=True)
class Settle:
    """Everything is undone, except what the travel desk has accepted."""


@dataclass(frozen=True)
class Idle:
    until: datetime | None = None


Ending = (
    Confirm
    | AwaitTicket
    | HandOver
    | FinishRollback
    | Settle
    | FinishChange
    | FinishCancellation
    | Idle
)
Call = Reprice | Send | Replay | LookUp | Reread
Action = Call | Wait | Abandon | GiveUpOld | CallOff | Resume | Reopen | Ending
Turn = Abandon | GiveUpOld | CallOff
"""Those on which a change or a cancellation turns."""


def verdict_of(action: Send | Turn) -> dict[str, Any]:
    """As the audit log holds it."""
    if isinstance(action, Send):
        return {
            "item": action.item,
            "operation": action.operation,
            "amount": action.amount.to_json(),
        }
    return {"action": type(action).__name__, **asdict(action)}
