"""What one viewer can hand to the travel desk, and the agent's open offer to do so."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bookings.cases.deadlines import void_deadline
from bookings.engine import access
from bookings.models import Booking, Message, Reservation
from bookings.models.cases import Wish
from bookings.servicing import desk_requests
from travelagent.accounts.models import User


@dataclass(frozen=True)
class Offer:
    wish: Wish
    parts: list[Reservation]
    words: str
    void_by: datetime | None


@dataclass(frozen=True)
class Desk:
    parts: list[Reservation]
    offer: Offer | None


def desk_for(
    booking: Booking, viewer: User, reservations: Sequence[Reservation], last_said: Message | None
) -> Desk:
    standing = desk_requests.requestable_parts(booking, reservations)
    parts = [part for part in standing if access.may_cancel(viewer, part)]
    for button in last_said.buttons if last_said else ():
        if button.action == desk_requests.ACTION:
            wish, ids = desk_requests.read_offer(button)
            if offered := [part for part in parts if part.pk in ids]:
                void_by = min(filter(None, map(void_deadline, offered)), default=None)
                is_author = access.may_act(viewer, booking)
                words = desk_requests.words_before(booking, button) if is_author else ""
                return Desk(parts, Offer(wish, offered, words, void_by))
    return Desk(parts, None)
