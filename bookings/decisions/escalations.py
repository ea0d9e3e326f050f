"""Which reservations need a person, and why. Pure: Cases are opened and closed to match."""

from collections.abc import Iterator

from bookings.core.products import COMPENSATIONS
from bookings.core.states import CaseKind, DesiredState, Kind, State, StepStatus
from bookings.decisions.card import amount_owed, refund_due
from bookings.decisions.changing import swaps
from bookings.decisions.retries import final_failure
from bookings.decisions.snapshot import Item, Snapshot, exceeds
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import MOVED_AGAIN, Operation, Status

DERIVED_KINDS = (
    CaseKind.DOUBT,
    CaseKind.UNDO,
    CaseKind.CAPTURE,
    CaseKind.REFUND,
    CaseKind.MISMATCH,
)
BOOKED = (State.CONFIRMED, State.CHANGING, State.CANCELLING)


def cases_needed(snapshot: Snapshot) -> set[tuple[int, CaseKind]]:
    return {(item.id, kind) for item in snapshot.items for kind in _cases_for(item, snapshot)}


def _cases_for(item: Item, snapshot: Snapshot) -> Iterator[CaseKind]:
    if item.in_doubt:
        if item.in_doubt.handed_over:
            yield CaseKind.DOUBT
    elif item.desired_state is DesiredState.ACCEPTED or item.status is None:
        return
    elif item.kind is Kind.PAYMENT:
        yield from _card_cases(item, snapshot)
    elif item.desired_state is DesiredState.CANCEL:
        stuck = any(final_failure(item, undo) for undo in set(COMPENSATIONS.values()))
        if exceeds(item.penalty, item.agreed) or (item.live and (stuck or not item.attempts)):
            yield CaseKind.UNDO
    elif (
        _is_booked(item, snapshot) and not (item.bought and item.seats is Seats.CONFIRMED)
    ) or _could_not_be_accepted(item):
        yield CaseKind.MISMATCH


def _could_not_be_accepted(item: Item) -> bool:
    """A later move is not the desk's to accept: its traveler has not agreed to it."""
    accept = item.product.accept if item.awaits_acceptance else None
    last = final_failure(item, accept) if accept else None
    return last is not None and last.status is not StepStatus.DONE and last.code != MOVED_AGAIN


def _is_booked(item: Item, snapshot: Snapshot) -> bool:
    if snapshot.state is State.CHANGING and item.quote == snapshot.quote:
        return any(item in swap.new and swap.is_final for swap in swaps(snapshot))
    return snapshot.state in BOOKED


def _card_cases(card: Item, snapshot: Snapshot) -> Iterator[CaseKind]:
    if card.status is Status.CAPTURED:
        if refund_due(card, snapshot) and final_failure(card, Operation.REFUND):
            yield CaseKind.REFUND
        # One traveler's change can land after the card was charged for the others' alone.
        changes = any(part.change_cost is not None for part in snapshot.quoted_with(card))
        if changes and (cost := amount_owed(card, snapshot)) and cost > card.price:
            yield CaseKind.CAPTURE
        return
    owed = amount_owed(card, snapshot)
    if owed is None:
        return
    if card.status is Status.AUTHORIZED:
        if final_failure(card, Operation.CAPTURE if owed else Operation.RELEASE):
            yield CaseKind.CAPTURE if owed else CaseKind.UNDO
    elif card.live and not owed and snapshot.state not in BOOKED:
        yield CaseKind.UNDO
    elif (
        card.status is Status.RELEASED and owed and (snapshot.state in BOOKED or snapshot.cancelled)
    ):
        yield CaseKind.CAPTURE
