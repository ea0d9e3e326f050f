"""How long to wait when the next move is an airline's or a consolidator's. Pure."""

from datetime import datetime, timedelta

from bookings.core.timing import UNDO_MARGIN, safely_undoable
from bookings.decisions.snapshot import Item, Snapshot
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status

SEAT_PATIENCE = timedelta(minutes=2)
TICKET_PATIENCE = timedelta(hours=24)
"""Well inside the seven days for which a card's authorisation lasts."""
BEFORE_DEPARTURE = timedelta(hours=3)
"""The time that a traveler needs to find another flight if their ticket never comes."""
PAUSES = (timedelta(seconds=2), timedelta(minutes=15))
LAST_READ_TRIES = (timedelta(minutes=1), timedelta(minutes=10))
"""If the read at the deadline fails: how often it is tried again, and for how long."""


def is_awaited(item: Item) -> bool:
    return item.status is Status.QUEUED or (item.live and item.seats is Seats.REQUESTED)


def is_overdue(item: Item, snapshot: Snapshot) -> bool:
    """Whether the supplier has answered at or after the deadline. The clock alone is no proof."""
    return item.seen_at is not None and item.seen_at >= _deadline(item, snapshot)


def next_read(item: Item, snapshot: Snapshot) -> datetime | None:
    """When to read an awaited part again, or None to stop asking."""
    began, deadline = item.ordered_at, _deadline(item, snapshot)
    last = max(item.read_at or began, began)
    if last < deadline:
        shortest, longest = PAUSES
        return min(last + min(max((last - began) / 2, shortest), longest), deadline)
    pause, limit = LAST_READ_TRIES
    return None if is_overdue(item, snapshot) or last >= deadline + limit else last + pause


def _deadline(item: Item, snapshot: Snapshot) -> datetime:
    began = item.ordered_at
    if item.seats is Seats.REQUESTED or item.departs_at is None:
        return began + SEAT_PATIENCE
    others = (part for part in snapshot.quoted_with(item) if not part.product.is_transport)
    free_until = (part.free_until for part in others)
    limits = [
        began + TICKET_PATIENCE,
        item.departs_at - BEFORE_DEPARTURE,
        # Giving up must still be free.
        *(until - UNDO_MARGIN for until in free_until if until and safely_undoable(until, began)),
    ]
    return max(min(limits), began + SEAT_PATIENCE)
