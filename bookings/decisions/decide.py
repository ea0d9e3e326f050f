"""The saga's one decision: given what is known, what happens next. Pure."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from bookings.core.products import EFFECTS
from bookings.core.states import DesiredState, Kind, State, StepStatus
from bookings.decisions.actions import (
    Abandon,
    Action,
    AwaitTicket,
    CallOff,
    Confirm,
    Ending,
    FinishCancellation,
    FinishChange,
    FinishRollback,
    GiveUpOld,
    HandOver,
    Idle,
    LookUp,
    Reopen,
    Replay,
    Reprice,
    Reread,
    Resume,
    Send,
    Settle,
    Wait,
)
from bookings.decisions.card import Due, card_writes
from bookings.decisions.changing import Swap, obstacle, read_first, swaps
from bookings.decisions.ordering import purchases, undo_order
from bookings.decisions.polling import next_poll
from bookings.decisions.retries import final_failure, later_attempt, next_attempt
from bookings.decisions.snapshot import Item, Snapshot
from bookings.decisions.waiting import is_awaited, is_overdue, next_read
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Doubt, Operation

MAX_SENDS = 2
# Stripe may forget a key after 24 hours, and would then run the call anew.
KEY_LIFETIME = timedelta(hours=23)


def decide(snapshot: Snapshot, now: datetime) -> Action:
    return (
        next((Reread(item.id) for item in snapshot.items if item.reread), None)
        or _reopen(snapshot, now)
        or _resolve_doubt(snapshot, now)
        or _call_off(snapshot)
        or _first(_compensations(snapshot), now)
        or _buy(snapshot, now)
        or _change(snapshot, now)
        or _first(card_writes(snapshot), now)
        or _conclude(snapshot)
        or _watch(snapshot, now)
    )


def _reopen(snapshot: Snapshot, now: datetime) -> Reopen | Resume | None:
    """Leave a resting state that no longer matches the reservations."""
    match snapshot.state:
        case State.ROLLED_BACK if _left_over(snapshot):
            return Reopen()
        case State.AWAITING_TICKET:
            wanted = [part for part in snapshot.parts if part.desired_state is DesiredState.KEEP]
            verdicts = [_check_part(part, snapshot, now) for part in wanted]
            failed = any(isinstance(verdict, Abandon) for verdict in verdicts)
            return None if AwaitTicket() in verdicts and not failed else Resume()
        case State.INCOMPLETE if not snapshot.abandoned:
            return None if _blocking_doubt(snapshot) else Resume()
        case State.INCOMPLETE:
            more = _first(_compensations(snapshot), now) or _first(card_writes(snapshot), now)
            return Reopen() if more or not _left_over(snapshot) else None
        case State.QUOTED | State.AWAITING_APPROVAL:
            kept = (item for item in snapshot.items if item.id in snapshot.keeps)
            return None if all(item.bought for item in kept) else Reopen()
    return None


def _resolve_doubt(snapshot: Snapshot, now: datetime) -> Replay | LookUp | Wait | None:
    """Nothing is bought or undone past a write in doubt: a cancellation could overtake it."""
    for item in snapshot.items:
        step = item.in_doubt
        if step is None or step.handed_over:
            continue
        if step.look_at and step.look_at > now:
            return Wait(step.look_at)
        replayable = step.doubt is Doubt.REPLAY and now - step.sent_at < KEY_LIFETIME
        if replayable and step.sends < MAX_SENDS and not step.looks:
            return Replay(step.id)
        return LookUp(step.id)
    return None


def _call_off(snapshot: Snapshot) -> CallOff | None:
    undos = ((item, undo) for item, undo in undo_order(snapshot) if item.id in snapshot.cancelling)
    failures = (final_failure(item, undo) for item, undo in undos)
    return CallOff() if any(last and last.code == REFUND_TOO_SMALL for last in failures) else None


def _first(writes: Iterable[Due], now: datetime) -> Send | Wait | None:
    """The first write to send. One that has failed for good is skipped, and left to a person."""
    for item, operation, amount in writes:
        if not final_failure(item, operation):
            return next_attempt(item, operation, amount, now)
    return None


def _compensations(snapshot: Snapshot) -> Iterator[Due]:
    for item, compensation in undo_order(snapshot):
        if not item.in_doubt and not _must_stay(item, snapshot):
            yield item, compensation, item.agreed.refund if item.agreed else item.price


def _must_stay(item: Item, snapshot: Snapshot) -> bool:
    """Whether a part must stay for now: until its replacement is bought, or its ticket undone."""
    for part in snapshot.parts:
        is_bought_anew = part.replaces == item.id and part.change_cost is None
        if is_bought_anew and part.desired_state is DesiredState.KEEP:
            return not part.bought
    return item.product.is_lodging and any(
        part.product.is_transport
        and part.desired_state is DesiredState.CANCEL
        and part.may_be_bought
        for part in (snapshot.parts if item.agreed else snapshot.quoted_with(item))
        if part.traveler == item.traveler and part.quote
    )


def _buy(snapshot: Snapshot, now: datetime) -> Action | None:
    if snapshot.state is not State.BOOKING:
        return None
    if _blocking_doubt(snapshot):
        return HandOver()
    wanted = [part for part in snapshot.parts if part.desired_state is DesiredState.KEEP]
    return _pursue(wanted, snapshot, now)


def _change(snapshot: Snapshot, now: datetime) -> Action | None:
    """Nothing old is given up until all that is new is secured. A ticket changes in one write."""
    if snapshot.state is not State.CHANGING or _blocking_doubt(snapshot):
        return None
    everyones = swaps(snapshot)
    unfinished = [] if snapshot.abandoned else [swap for swap in everyones if not swap.is_final]
    action = _secure(unfinished, snapshot, now)
    if action:
        return None if action == AwaitTicket() else action
    if acceptance := _first(_acceptances(everyones, snapshot), now):
        return acceptance
    made = (
        swap for swap in everyones if not swap.has_failed and (swap.new or not snapshot.abandoned)
    )
    old = (part for swap in made for part in swap.old)
    standing = (part for part in old if part.desired_state is not DesiredState.CANCEL)
    return next((GiveUpOld(part.id) for part in standing), None)


def _acceptances(everyones: list[Swap], snapshot: Snapshot) -> Iterator[Due]:
    """An acceptance cannot be undone, so it follows the rooms that the new times need."""
    served = {part.traveler for swap in everyones if not swap.has_failed for part in swap.new}
    for part in map(snapshot.item, snapshot.accepts):
        is_due = part.awaits_acceptance and (part.traveler in served or not snapshot.abandoned)
        if is_due and part.product.accept and not part.in_doubt:
            yield part, part.product.accept, part.price * 0


def _secure(unfinished: list[Swap], snapshot: Snapshot, now: datetime) -> Action | None:
    for swap in unfinished:
        if abandon := obstacle(swap, now, rescuing=snapshot.rescuing):
            return abandon
    # A part that the travel desk has vouched for is as good as secured.
    new = (part for swap in unfinished for part in swap.new)
    action = _pursue(
        [part for part in new if part.desired_state is DesiredState.KEEP], snapshot, now
    )
    for swap in unfinished if isinstance(action, Send) else ():
        for old in swap.old:
            if (exchange := swap.exchange_of(old)) and (read := read_first(old, exchange, now)):
                return read
    return action


def _pursue(wanted: list[Item], snapshot: Snapshot, now: datetime) -> Action | None:
    verdicts = [action for part in wanted if (action := _check_part(part, snapshot, now))]
    failures = (verdict for verdict in verdicts if isinstance(verdict, Abandon))
    first = next(failures, None) or next(iter(verdicts), None)
    return first or _next_purchase(wanted, snapshot, now)


def _check_part(item: Item, snapshot: Snapshot, now: datetime) -> Action | None:
    """What must happen to this part before anything more is bought."""
    if item.status and not item.live:
        return Abandon(item.id, "cancelled_by_supplier", Recovery.DROP_OFFER)
    if item.seats in (Seats.NONE, Seats.RETIMED):
        return Abandon(item.id, f"seats_{item.seats}", Recovery.REPLACE_OFFER)
    if item.overpriced and item.quote == snapshot.quote:
        return Abandon(item.id, "price_changed", Recovery.REPRICE)
    if item.priced_at is None:
        return Wait(item.due_at) if item.due_at > now else Reprice(item.id)
    return _await(item, snapshot, now) if is_awaited(item) else None


def _await(item: Item, snapshot: Snapshot, now: datetime) -> Action:
    seated = item.seats is Seats.CONFIRMED
    if due := next_read(item, snapshot):
        return AwaitTicket() if seated else Wait(due) if due > now else Reread(item.id)
    if not is_overdue(item, snapshot):
        return Abandon(item.id, "no_answer", Recovery.WAIT)
    return Abandon(item.id, "not_ticketed" if seated else "seats_requested", Recovery.REPLACE_OFFER)


def _next_purchase(wanted: list[Item], snapshot: Snapshot, now: datetime) -> Action | None:
    ahead = [
        (item, operation)
        for item, operation in purchases(snapshot, now)
        if item.status not in EFFECTS[operation] and (item.kind is Kind.PAYMENT or item in wanted)
    ]
    # Once all is bought, a card that fails is the travel desk's problem and not the traveler's.
    if all(item.kind is Kind.PAYMENT for item, _ in ahead):
        return None
    item, operation = ahead[0]
    if failure := final_failure(item, operation):
        return Abandon(item.id, failure.code, failure.recovery or Recovery.PERSON)
    amount = item.price if item.change_cost is None else item.change_cost
    return next_attempt(item, operation, amount, now)


def _conclude(snapshot: Snapshot) -> Ending | None:
    match snapshot.state:
        case State.BOOKING:
            return Confirm()
        case State.ROLLING_BACK if _left_over(snapshot):
            return HandOver()
        case State.ROLLING_BACK:
            return Settle() if _has_accepted(snapshot) else FinishRollback()
        case State.CHANGING if not (_blocking_doubt(snapshot) or _awaits_new_part(snapshot)):
            return FinishChange()
        case State.CANCELLING:
            return FinishCancellation()
    return None


def _watch(snapshot: Snapshot, now: datetime) -> LookUp | Reread | Send | Idle:
    """Look for lost writes, awaited tickets and disruptions, and retry what an outage stopped."""
    timers: list[tuple[datetime, LookUp | Reread | Send]] = [
        (step.look_at, LookUp(step.id, quiet=True))
        for item in snapshot.items
        for step in item.attempts
        if step.look_at and step.status in (StepStatus.IN_DOUBT, StepStatus.ABSENT)
    ]
    for item in snapshot.parts:
        if due := (is_awaited(item) and next_read(item, snapshot)) or next_poll(item):
            timers.append((due, Reread(item.id, quiet=True)))
    for item, operation, amount in (*_compensations(snapshot), *card_writes(snapshot)):
        if item.id not in snapshot.keeps and (due := later_attempt(item, operation, now)):
            timers.append((due, Send(item.id, operation, amount)))
    if not timers:
        return Idle()
    due, action = min(timers, key=lambda timed: timed[0])
    return action if due <= now else Idle(due)


def _awaits_new_part(snapshot: Snapshot) -> bool:
    """A consolidator may take hours over a ticket, and the change stays open until then."""
    new = (part for swap in swaps(snapshot) if not swap.is_final for part in swap.new)
    return any(part.desired_state is DesiredState.KEEP and is_awaited(part) for part in new)


def _blocking_doubt(snapshot: Snapshot) -> bool:
    """Whether a write that the trip depends on is in doubt. A capture does not count."""
    return any(
        item.desired_state is DesiredState.KEEP
        and item.in_doubt
        and (item.kind is not Kind.PAYMENT or item.in_doubt.operation is Operation.AUTHORIZE)
        for item in snapshot.items
    )


def _left_over(snapshot: Snapshot) -> bool:
    """The card may rightly stay charged: for a cancellation's penalty, or for what was accepted."""
    card_may_stand = snapshot.cancelled or _has_accepted(snapshot)
    return any(item.left_over for item in (snapshot.parts if card_may_stand else snapshot.items))


def _has_accepted(snapshot: Snapshot) -> bool:
    """Whether the travel desk has accepted something that stands, or that cost money."""
    accepted = (item for item in snapshot.items if item.desired_state is DesiredState.ACCEPTED)
    return any(item.live or item.penalty for item in accepted)
