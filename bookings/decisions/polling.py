"""When to read a booked part again, in case its supplier has changed it and not said so. Pure."""

from datetime import datetime, timedelta

from bookings.decisions.snapshot import Item

FIRST_LOOK_FOR_A_NUMBER = timedelta(seconds=10)
NUMBER_PATIENCE = timedelta(hours=24)
"""A ticket number that is later than this is left to the ordinary reads."""


def next_poll(item: Item) -> datetime | None:
    """When to reread it. None once its last journey or stay has begun, unless a webhook asked."""
    if not item.live:
        return None
    moments = [item.nudged_at] if item.nudged_at else []
    last = max(item.read_at or item.ordered_at, item.ordered_at)
    start = next((moment for moment in item.starts if moment > last), None)
    if start and item.bought:
        shortest, longest = item.product.poll_pauses
        moments.append(last + min(max((start - last) / 3, shortest), longest))
    if item.lacks_ticket_number and (age := last - item.ordered_at) < NUMBER_PATIENCE:
        moments.append(last + max(age, FIRST_LOOK_FOR_A_NUMBER))
    return min(moments, default=None)
