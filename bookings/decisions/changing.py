"""What stands in the way of a change, as far as the part that it replaces is concerned. Pure."""

from datetime import datetime, timedelta

from bookings.core.states import DesiredState
from bookings.decisions.actions import Abandon, Reread, Wait
from bookings.decisions.snapshot import Item
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Status

RELEASE_MARGIN = timedelta(minutes=2)
"""For booking a new room before the terms for cancelling the old one end."""
SHORTEST_PAUSE = timedelta(seconds=2)
READ_PATIENCE = timedelta(seconds=30)


def obstacle(old: Item, now: datetime) -> str | None:
    """Why `old` cannot be changed now. A part that is rebooked, not exchanged, may be gone."""
    if not old.product.exchange:
        ending = old.live and old.undo_by and old.undo_by <= now + RELEASE_MARGIN
        return "terms_ended" if ending else None
    if old.status is Status.EXCHANGED:
        return "overtaken"
    sound = old.status is Status.TICKETED and old.seats is Seats.CONFIRMED
    return None if sound and old.desired_state is not DesiredState.CANCEL else "ticket_disrupted"


def read_first(old: Item, new: Item, now: datetime) -> Reread | Wait | Abandon | None:
    """Reread the old ticket before paying for a change, since a change cannot be undone.

    The airline may have cancelled a flight, or a change that was given up may have landed.
    """
    since = new.priced_at
    if not old.product.exchange or since is None or (old.seen_at and old.seen_at >= since):
        return None
    due = since
    if old.read_at and old.read_at >= since:
        if old.read_at - since >= READ_PATIENCE:
            return Abandon(new.id, "no_answer", Recovery.WAIT)
        due = old.read_at + max(old.read_at - since, SHORTEST_PAUSE)
    return Wait(due) if due > now else Reread(old.id)
