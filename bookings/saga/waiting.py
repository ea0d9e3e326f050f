"""How long a flight is waited for when the next move is an airline's or a consolidator's. Pure."""

from datetime import datetime, timedelta

from bookings.saga.snapshot import Item
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status

SEAT_PATIENCE = timedelta(minutes=2)
TICKET_PATIENCE = timedelta(hours=24)
"""Well inside the seven days for which a card's authorisation lasts."""
BEFORE_DEPARTURE = timedelta(hours=3)
"""What a traveler whose ticket never came needs, to find another flight."""
PAUSES = (timedelta(seconds=2), timedelta(minutes=15))


def is_awaited(item: Item) -> bool:
    return item.status is Status.QUEUED or (item.live and item.seats is Seats.REQUESTED)


def next_read(item: Item) -> datetime | None:
    """None once it was read at the deadline and still was not ready."""
    began = item.ordered_at
    last, deadline = max(item.read_at or began, began), _deadline(item)
    if last >= deadline:
        return None
    shortest, longest = PAUSES
    return min(last + min(max((last - began) / 2, shortest), longest), deadline)


def _deadline(item: Item) -> datetime:
    soonest = item.ordered_at + SEAT_PATIENCE
    if item.seats is Seats.REQUESTED or item.departs_at is None:
        return soonest
    return max(min(item.ordered_at + TICKET_PATIENCE, item.departs_at - BEFORE_DEPARTURE), soonest)
