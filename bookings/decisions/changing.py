"""What a change buys and gives up for each traveler, and what stands in its way. Pure."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bookings.core.states import DesiredState
from bookings.decisions.actions import Abandon, Reread, Wait
from bookings.decisions.snapshot import Item, Snapshot
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import Status

RELEASE_MARGIN = timedelta(minutes=2)
"""For buying what is new before the terms for cancelling the old one end."""
SHORTEST_PAUSE = timedelta(seconds=2)
READ_PATIENCE = timedelta(seconds=30)


@dataclass(frozen=True)
class Swap:
    """One traveler's part in a change. It is made whole or not at all, whatever the others' do."""

    new: list[Item]
    old: list[Item]

    @property
    def is_final(self) -> bool:
        """Something old is gone or going, so what is new stays, whatever becomes of it."""
        has_gone = any(part.desired_state is DesiredState.CANCEL for part in self.old)
        return has_gone and all(part.status for part in self.new)

    @property
    def has_failed(self) -> bool:
        return any(part.desired_state is DesiredState.CANCEL for part in self.new)

    def exchange_of(self, old: Item) -> Item | None:
        exchanges = (part for part in self.new if part.change_cost is not None)
        return next((part for part in exchanges if part.replaces == old.id), None)


def swaps(snapshot: Snapshot) -> list[Swap]:
    """A partly flown ticket that cannot be cancelled is replaced, and yet not given up."""
    new = [part for part in snapshot.parts if part.quote == snapshot.quote]
    given_up = {*snapshot.releases}
    for part in new:
        if part.replaces and (part.change_cost is not None or not part.product.is_transport):
            given_up.add(part.replaces)
    old = [part for part in snapshot.parts if part.id in given_up]
    return [
        Swap(
            [part for part in new if part.traveler == traveler],
            [part for part in old if part.traveler == traveler],
        )
        for traveler in dict.fromkeys(part.traveler for part in (*new, *old))
    ]


def obstacle(swap: Swap, now: datetime, *, rescuing: bool) -> Abandon | None:
    """Why it cannot be made now. A part that is bought anew, not exchanged, may be gone."""
    unbought = [part for part in swap.new if part.status in (None, Status.HELD)]
    for old in swap.old if unbought else ():
        if swap.exchange_of(old):
            code = _why_not_exchanged(old, rescuing=rescuing)
        else:
            ending = old.live and old.undo_by and old.undo_by <= now + RELEASE_MARGIN
            code = "terms_ended" if ending else None
        if code:
            return Abandon(unbought[0].id, code, Recovery.DECLINE)
    return None


def _why_not_exchanged(old: Item, *, rescuing: bool) -> str | None:
    if old.status is Status.EXCHANGED:
        return "overtaken"
    sound = old.status is Status.TICKETED and (rescuing or old.seats is Seats.CONFIRMED)
    return None if sound and old.desired_state is not DesiredState.CANCEL else "ticket_disrupted"


def read_first(old: Item, new: Item, now: datetime) -> Reread | Wait | Abandon | None:
    """Reread the old ticket before paying for a change, since a change cannot be undone.

    The airline may have cancelled a flight, or a change that was given up may have landed.
    """
    since = new.priced_at
    if new.status or since is None or (old.seen_at and old.seen_at >= since):
        return None
    due = since
    if old.read_at and old.read_at >= since:
        if old.read_at - since >= READ_PATIENCE:
            return Abandon(new.id, "no_answer", Recovery.WAIT)
        due = old.read_at + max(old.read_at - since, SHORTEST_PAUSE)
    return Wait(due) if due > now else Reread(old.id)
