"""Builds snapshots in a line each, and plays one forward against suppliers that always agree."""

from datetime import UTC, datetime, timedelta

from bookings.core.products import COMPENSATIONS
from bookings.core.states import DesiredState, State, StepStatus
from bookings.decisions.actions import Send
from bookings.decisions.decide import decide
from bookings.decisions.snapshot import Attempt, Item, Snapshot
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Doubt, Operation, Status

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
TOMORROW = NOW + timedelta(days=1)
PRICE = Money.of(100, "USD")
CARD, FLIGHT, ROOM, OTHER = 1, 2, 3, 4
UNWANTED = {"desired_state": DesiredState.CANCEL}

STATUS_AFTER = {
    Operation.AUTHORIZE: Status.AUTHORIZED,
    Operation.CAPTURE: Status.CAPTURED,
    Operation.RELEASE: Status.RELEASED,
    Operation.HOLD: Status.HELD,
    Operation.TICKET: Status.TICKETED,
    Operation.CANCEL_FLIGHT: Status.CANCELLED,
    Operation.BOOK_HOTEL: Status.BOOKED,
    Operation.CANCEL_HOTEL: Status.CANCELLED,
}


def attempt(operation, status=StepStatus.DONE, *, step=1, **facts):
    usual = dict.fromkeys(("recovery", "retry_at", "look_at")) | {
        "compensation": COMPENSATIONS.get(operation),
        "doubt": Doubt.LOOK_UP,
        "code": "",
        "sends": 1,
        "looks": 0,
        "sent_at": NOW,
        "handed_over": False,
        "excused": False,
    }
    return Attempt.model_construct(id=step, operation=operation, status=status, **usual | facts)


def item(item_id, kind, *attempts, **facts):
    """Priced and wanted, in the status that its last finished write left it in."""
    done = [write.operation for write in attempts if write.status is StepStatus.DONE]
    usual = dict.fromkeys(("free_until", "supplier_amount", "penalty")) | {
        "quote": 1,
        "desired_state": DesiredState.KEEP,
        "amount": PRICE,
        "priced_at": NOW,
        "reread": False,
        "due_at": NOW,
        "holdable": False,
        "status": STATUS_AFTER.get(done[-1]) if done else None,
    }
    return Item.model_construct(id=item_id, kind=kind, attempts=attempts, **usual | facts)


def trip(state, *items, **facts):
    return Snapshot.model_construct(state=state, items=items, **{"quote": 1} | facts)


def play(snapshot, status_after=STATUS_AFTER):
    """The writes in the order sent, the action that follows them, and the snapshot by then."""
    sent = []
    while isinstance(action := decide(snapshot, NOW), Send):
        sent.append((action.item, action.operation))
        assert len(sent) < 20, sent
        before = snapshot.item(action.item)
        step = 1 + sum(len(other.attempts) for other in snapshot.items)
        attempts = (*before.attempts, attempt(action.operation, step=step))
        after = before.replace(status=status_after[action.operation], attempts=attempts)
        items = tuple(after if other is before else other for other in snapshot.items)
        snapshot = snapshot.replace(items=items)
    return sent, action, snapshot


def given_up(snapshot):
    items = tuple(other.replace(**UNWANTED) for other in snapshot.items)
    return snapshot.replace(state=State.ROLLING_BACK, abandoned=True, items=items)
