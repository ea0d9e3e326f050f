"""The order of purchases: whatever is hardest to undo comes last."""

from datetime import datetime, timedelta

from bookings.core.states import DesiredState, Kind, StepStatus
from bookings.decisions.snapshot import Item, Snapshot
from travelagent.suppliers.protocols import Operation, Status

# Enough to resolve a lost reply from the next step, and still undo this one in time.
UNDO_MARGIN = timedelta(minutes=30)

COMPENSATIONS = {
    Operation.AUTHORIZE: Operation.RELEASE,
    Operation.HOLD: Operation.CANCEL_FLIGHT,
    Operation.TICKET: Operation.CANCEL_FLIGHT,
    Operation.CHANGE_FLIGHT: Operation.CANCEL_FLIGHT,
    Operation.BOOK_HOTEL: Operation.CANCEL_HOTEL,
}

EFFECTS = {
    Operation.AUTHORIZE: {Status.AUTHORIZED, Status.CAPTURED},
    Operation.HOLD: {Status.HELD, Status.QUEUED, Status.PENDING, Status.TICKETED},
    Operation.TICKET: {Status.QUEUED, Status.TICKETED},
    Operation.CHANGE_FLIGHT: {Status.TICKETED, Status.VOIDED, Status.CANCELLED},
    Operation.BOOK_HOTEL: {Status.BOOKED},
    Operation.CAPTURE: {Status.CAPTURED},
    Operation.CANCEL_FLIGHT: {Status.VOIDED, Status.CANCELLED},
    Operation.CANCEL_HOTEL: {Status.CANCELLED},
    Operation.RELEASE: {Status.RELEASED},
}


def safely_undoable(free_until: datetime | None, now: datetime) -> bool:
    return free_until is not None and free_until - now >= UNDO_MARGIN


def purchases(snapshot: Snapshot, now: datetime) -> list[tuple[Item, Operation]]:
    """Every write that the present quote needs before the card is charged."""
    wanted = [
        i
        for i in snapshot.items
        if i.desired_state is DesiredState.KEEP and i.quote == snapshot.quote
    ]
    cards, flights, hotels = (
        [each for each in wanted if each.kind is kind]
        for kind in (Kind.PAYMENT, Kind.FLIGHT, Kind.HOTEL)
    )
    # A spare room strands nobody, so a prepaid one waits only for a ticket that can be voided.
    voidable = all(safely_undoable(flight.free_until, now) for flight in flights)
    free = [hotel for hotel in hotels if safely_undoable(hotel.free_until, now)]
    early = free if voidable else [*free, *(hotel for hotel in hotels if hotel not in free)]
    return [
        *((card, Operation.AUTHORIZE) for card in cards),
        *((flight, Operation.HOLD) for flight in flights if flight.holdable),
        *((each, Operation.BOOK_HOTEL) for each in early),
        # Tickets that cannot be voided come last, so that a failure among the others costs nothing.
        *(
            (flight, Operation.TICKET if flight.change_cost is None else Operation.CHANGE_FLIGHT)
            for flight in sorted(
                flights, key=lambda each: not safely_undoable(each.free_until, now)
            )
        ),
        *((hotel, Operation.BOOK_HOTEL) for hotel in hotels if hotel not in early),
    ]


def undo_order(snapshot: Snapshot) -> list[tuple[Item, Operation]]:
    """The compensation registered for each unwanted flight or room, the latest write first."""
    latest = []
    for item in snapshot.parts:
        registered = [attempt for attempt in item.attempts if attempt.compensation]
        if item.desired_state is DesiredState.CANCEL and item.live and registered:
            done = [each for each in registered if each.status is StepStatus.DONE]
            latest.append(((done or registered)[-1], item))
    latest.sort(key=lambda pair: pair[0].id, reverse=True)
    return [(item, step.compensation) for step, item in latest if step.compensation]


def can_stop(snapshot: Snapshot, now: datetime) -> bool:
    """Whether all that was sent so far can still be undone for nothing."""
    for item in snapshot.items:
        if item.quote != snapshot.quote:
            continue
        sent = {
            attempt.operation
            for attempt in item.attempts
            if attempt.status in (StepStatus.IN_DOUBT, StepStatus.DONE)
        }
        paid = sent & {Operation.TICKET, Operation.BOOK_HOTEL} and item.status is not Status.QUEUED
        if item.tried(Operation.CAPTURE) or (paid and not safely_undoable(item.free_until, now)):
            return False
    return True
