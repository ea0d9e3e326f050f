"""What "cancel" does in each state, and how sure the agent must be of it."""

from bookings.conversation import amend, answer
from bookings.core.states import BUYING, State
from bookings.engine.unit_of_work import transition
from bookings.messaging.replies import say
from bookings.models import Booking, Button
from bookings.models.transitions import PLANNING
from bookings.saga import rollback
from travelagent.assistant import cancel_words
from travelagent.domain.trips import TripKind

WHOLE_TRIP = Button(label="Close this request", action="close")
_WITHOUT = {
    TripKind.HOTEL: Button(label="Flight only"),
    TripKind.FLIGHT: Button(label="Hotel only"),
}
_CLOSABLE = (*PLANNING, State.AWAITING_APPROVAL)


def consider(booking: Booking, text: str, *, doubted: bool) -> None:
    """Closing this conversation must never pass for cancelling some other trip."""
    if booking.state not in _CLOSABLE:
        cancel(booking, text)
        return
    others = answer.named_trips(booking, text)
    if not others and booking.request.destination is None:
        others = answer.other_trips(booking)
    wish = cancel_words.read(text)
    part = wish.kind if booking.request.kind is TripKind.BOTH else None
    if others:
        answer.list_trips(booking, text, others, declined="cancel", buttons=[WHOLE_TRIP])
    elif part and booking.state in PLANNING and not booking.quote_keeps:
        say(booking, "cancel_what", part=part, buttons=[_WITHOUT[part], WHOLE_TRIP])
    elif doubted or wish.spared:
        say(booking, "cancel_what", buttons=[WHOLE_TRIP])
    else:
        cancel(booking)


def cancel(booking: Booking, text: str = "") -> None:
    paused = booking.state == State.INCOMPLETE and booking.failure is None
    if booking.state in BUYING or paused:
        rollback.stop(booking)
    elif booking.state not in _CLOSABLE:
        amend.cancel(booking, text)
    elif booking.quote_keeps:
        transition(booking, booking.roll_back)
    else:
        booking.listings.update(current=False)
        transition(booking, booking.close)
        say(booking, "closed")
