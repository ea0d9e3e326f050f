"""Whether a write gets another attempt. Every loop in the saga is bounded here."""

from collections import Counter
from datetime import datetime, timedelta

from bookings.core.products import PURCHASES
from bookings.core.states import StepStatus
from bookings.decisions.actions import Send, Wait
from bookings.decisions.snapshot import Attempt, Item
from travelagent.domain.money import Money
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Doubt, Operation

# Giving up a purchase costs a rollback. Giving up an undo or a capture costs a person's time.
_PURCHASE_ATTEMPTS = {
    Recovery.WAIT: 6,
    Recovery.AWAIT_SEATS: 6,
    Recovery.LOOK_UP: 3,
    Recovery.REFRESH_TOKEN: 2,
}
_CLEANUP_ATTEMPTS = {Recovery.WAIT: 10, Recovery.LOOK_UP: 6, Recovery.REFRESH_TOKEN: 2}

# Once a Case is open, an undo or a capture that met an outage is still tried, ever less often.
_LATER_PAUSES = (timedelta(seconds=10), timedelta(minutes=30))
_LATER_LIMIT = timedelta(days=2)


def final_failure(item: Item, operation: Operation) -> Attempt | None:
    """The attempt at which the saga stops waiting for a write that has not had its effect."""
    tried = item.tried(operation)
    if not tried or tried[-1].status is StepStatus.IN_DOUBT:
        return None
    last = tried[-1]
    if last.status in (StepStatus.REFUSED, StepStatus.DONE):
        return last
    buying = operation in PURCHASES
    resend_forbidden = last.doubt not in (Doubt.REPLAY, Doubt.LOOK_UP)
    if buying and last.status is StepStatus.ABSENT and resend_forbidden:
        return last
    allowed = _PURCHASE_ATTEMPTS if buying else _CLEANUP_ATTEMPTS
    made = Counter(attempt.recovery for attempt in tried)[last.recovery]
    return last if made >= allowed.get(last.recovery or Recovery.WAIT, 1) else None


def later_attempt(item: Item, operation: Operation, now: datetime) -> datetime | None:
    """When to retry while a Case is open. Never after a refusal, or once undoing costs money."""
    last = final_failure(item, operation)
    if last is None or last.status not in (StepStatus.NOT_SENT, StepStatus.ABSENT):
        return None
    began, (shortest, longest) = item.tried(operation)[0].sent_at, _LATER_PAUSES
    due = last.sent_at + min(max(last.sent_at - began, shortest), longest)
    limits = [began + _LATER_LIMIT, *([item.undo_by] if item.bought and item.undo_by else [])]
    return due if max(due, now) < min(limits) else None


def next_attempt(item: Item, operation: Operation, amount: Money, now: datetime) -> Send | Wait:
    tried = item.tried(operation)
    retry_at = tried[-1].retry_at if tried else None
    return Wait(retry_at) if retry_at and retry_at > now else Send(item.id, operation, amount)
