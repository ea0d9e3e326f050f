"""Handles messages about a booked trip. A message can ask for a quote, but never accept one."""

from bookings.conversation import named_reservations
from bookings.core.products import PRODUCTS
from bookings.core.states import State
from bookings.messaging.replies import say
from bookings.models import Booking, Reservation
from bookings.models.cases import Wish
from bookings.saga import endings
from bookings.saga.desk_cancellations import open_requests
from bookings.servicing import cancellation, desk_requests
from bookings.servicing.rescue import watch
from bookings.summary.trip import TripSummary
from travelagent.assistant import cancel_words, phrases


def keep(booking: Booking) -> None:
    """Withdraw the open change or cancellation quote, unless the saga has begun on it."""
    if booking.state not in cancellation.CANCELLABLE:
        say(booking, "next_move")
        return
    endings.drop_change(booking)
    endings.drop_cancellation(booking)
    say(booking, "kept", requests=open_requests(booking))


def cancel(booking: Booking, text: str) -> None:
    wish = cancel_words.read(text)
    parts = named_reservations.to_cancel(
        wish, booking.request, cancellation.cancellable_parts(booking)
    )
    is_considered = booking.change and not booking.only_offers_remedies
    if (is_considered and not phrases.kind_named(text)) or phrases.means_never_mind(text):
        keep(booking)
    elif parts is None:
        say(booking, "cancel_which")
    elif parts:
        if wish.names_a_piece and (wholes := list(filter(_has_pieces, parts))):
            say(booking, "only_whole", kinds={part.kind for part in wholes})
        cancellation.ask(booking, parts)
    else:
        standing = (
            [] if booking.state == State.CHANGING else desk_requests.requestable_parts(booking)
        )
        meant = named_reservations.to_cancel(wish, booking.request, standing) or []
        kind = phrases.kind_named(wish.going)
        desk_requests.offer(booking, "cannot_cancel", Wish.CANCEL, meant, kind=kind)


def decline_change(booking: Booking, text: str) -> None:
    """Only the travel desk changes a trip that is incomplete, or that it has settled."""
    with_desk = booking.state in (State.INCOMPLETE, State.SETTLED)
    standing = desk_requests.requestable_parts(booking) if with_desk else []
    meant = named_reservations.singled_out(text, booking.request, standing) or standing
    desk_requests.offer(booking, "cannot_change", Wish.CHANGE, meant)


def is_asked_for_a_quote(booking: Booking, text: str, *, is_question: bool) -> bool:
    """Whether the text needs a cancellation quote, as only the supplier knows today's cost.

    Never while a change is being considered, which the quote would drop.
    """
    is_booked = booking.state == State.CONFIRMED and (
        not booking.change or booking.only_offers_remedies
    )
    asks_cost = is_question and cancel_words.asks_cost(text)
    return is_booked and (asks_cost or cancel_words.asks_for_the_other(text))


def _has_pieces(part: Reservation) -> bool:
    return part.offer is not None and PRODUCTS[part.kind].has_pieces(part.offer)


def rebook(booking: Booking, *, afresh: bool = False) -> None:
    """Lead to the remedies. On a trip without problems, read the records again in case of news."""
    if booking.state != State.CONFIRMED:
        say(booking, "cannot_change" if booking.all_reservations() else "next_move")
    elif not TripSummary(booking).problems:
        for part in booking.trip_parts():
            part.reread = part.record.id if part.record and part.is_live else ""
        say(booking, "nothing_to_remedy")
    elif afresh or not (booking.rescue and booking.shown_options()):
        watch.begin(booking, is_asked_for=True)
    else:
        watch.tell_remedies(booking)
