"""The order of purchases: whatever is hardest to undo comes last."""

from datetime import datetime

from bookings.core.states import DesiredState, Kind, State, StepStatus
from bookings.core.timing import safely_undoable
from bookings.decisions.snapshot import Item, Snapshot
from travelagent.suppliers.protocols import Operation, Status


def purchases(snapshot: Snapshot, now: datetime) -> list[tuple[Item, Operation]]:
    """Every write that the present quote needs before the card is charged."""

    def wanted(items: list[Item]) -> list[Item]:
        quoted = (item for item in items if item.quote == snapshot.quote)
        return [item for item in quoted if item.desired_state is DesiredState.KEEP]

    def costs_to_undo(part: Item) -> bool:
        return not safely_undoable(part.free_until, now)

    def rank(part: Item) -> tuple[bool, bool]:
        if voidable:
            return costs_to_undo(part), part.product.is_transport
        # A spare room strands nobody and a spare ticket may, so tickets are then bought last.
        return part.product.is_transport, costs_to_undo(part)

    parts = wanted(snapshot.parts)
    tickets = (part for part in parts if part.product.is_transport)
    # On a booked trip a ticket may be an exchange, which can never be undone.
    voidable = snapshot.state is not State.CHANGING and not any(map(costs_to_undo, tickets))
    return [
        *((card, Operation.AUTHORIZE) for card in wanted(snapshot.cards)),
        *((part, part.product.hold) for part in parts if part.holdable and part.product.hold),
        *((part, _payment(part)) for part in sorted(parts, key=rank)),
    ]


def _payment(part: Item) -> Operation:
    exchange = part.product.exchange
    return exchange if exchange and part.change_cost is not None else part.product.buy


def undo_order(snapshot: Snapshot) -> list[tuple[Item, Operation]]:
    """The compensation registered for each unwanted part, the latest write first."""
    latest = []
    for item in snapshot.parts:
        registered = [attempt for attempt in item.attempts if attempt.compensation]
        if item.desired_state is DesiredState.CANCEL and item.live and registered:
            done = [attempt for attempt in registered if attempt.status is StepStatus.DONE]
            latest.append(((done or registered)[-1], item))
    latest.sort(key=lambda pair: pair[0].id, reverse=True)
    return [(item, step.compensation) for step, item in latest if step.compensation]


def can_stop(snapshot: Snapshot, now: datetime) -> bool:
    """Whether all that was sent so far can still be undone for nothing."""
    for item in snapshot.items:
        if item.quote != snapshot.quote:
            continue
        may_have_landed = (StepStatus.IN_DOUBT, StepStatus.DONE)
        sent = {step.operation for step in item.attempts if step.status in may_have_landed}
        ordered = item.kind is not Kind.PAYMENT and item.product.buy in sent
        paid = ordered and item.status is not Status.QUEUED
        if item.tried(Operation.CAPTURE) or (paid and not safely_undoable(item.free_until, now)):
            return False
    return True
