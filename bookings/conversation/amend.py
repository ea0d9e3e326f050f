"""Handles messages about a booked trip. A message can ask for a quote, but never accept one."""

from datetime import date

from bookings.conversation import named_reservations
from bookings.core import request_changes
from bookings.core.errors import BookingError
from bookings.core.nights import Stay
from bookings.core.products import PRODUCTS
from bookings.core.states import Kind, State
from bookings.messaging.replies import say
from bookings.models import Booking, Reservation
from bookings.models.cases import Wish
from bookings.saga import endings
from bookings.saga.desk_cancellations import open_requests
from bookings.servicing import cancellation, change, desk_requests
from travelagent.assistant import Understanding, cancel_words, phrases
from travelagent.domain.offers import HotelOffer
from travelagent.domain.trips import TripRequest
from travelagent.locales import as_company

DAYS = ("depart_date", "return_date", "check_in", "check_out")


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
    if (booking.change and not phrases.kind_named(text)) or phrases.means_never_mind(text):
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
    is_booked = booking.state == State.CONFIRMED and not booking.change
    asks_cost = is_question and cancel_words.asks_cost(text)
    return is_booked and (asks_cost or cancel_words.asks_for_the_other(text))


def _has_pieces(part: Reservation) -> bool:
    return part.offer is not None and PRODUCTS[part.kind].has_pieces(part.offer)


def change_dates(booking: Booking, text: str, understood: Understanding) -> None:
    if booking.request.stops:
        say(booking, "cannot_change")
        return
    if understood.problems:
        say(booking, "problems", problems=understood.problems, kept=True)
        return
    old, new = booking.request, understood.dialogue.request
    flights = {
        at: after
        for at, (before, after) in enumerate(
            [(old.depart_date, new.depart_date), (old.return_date, new.return_date)]
        )
        if after and after != before
    }
    nights_moved = (new.check_in, new.check_out) != (old.check_in, old.check_out)
    kind = phrases.kind_named(text) or (Kind.FLIGHT if flights else Kind.HOTEL)
    live = [part for part in booking.trip_parts() if part.kind == kind and part.is_live]
    parts = named_reservations.singled_out(text, old, live) or live
    same_places = (new.origin, new.destination, new.stops) == (old.origin, old.destination, ())
    same_places &= new.return_from == old.return_from
    if len(parts) != 1 or not same_places or not (flights or nights_moved):
        say(booking, "cannot_change")
        return
    try:
        _ask(booking, parts[0], flights, new.check_in, new.check_out)
        _tell_changes(booking, new)
    except BookingError as error:
        for_desk = parts if error.code in ("cannot_change", "no_such_flight") else []
        desk_requests.offer(booking, "cannot_change", Wish.CHANGE, for_desk, obstacle=str(error))


@as_company()
def _tell_changes(booking: Booking, asked: TripRequest) -> None:
    """A change moves days and nothing else, so any other wish beside them is said to be left."""
    assert booking.change is not None
    days = {name: getattr(booking.change.request, name) for name in DAYS}
    moved = request_changes.between(booking.request, booking.request.replace(**days))
    left = request_changes.between(booking.request, asked)
    say(
        booking,
        "change_asked",
        moved=moved,
        left=[field_change for field_change in left if field_change.field not in DAYS],
    )


def _ask(
    booking: Booking,
    part: Reservation,
    flights: dict[int, date],
    check_in: date | None,
    check_out: date | None,
) -> None:
    room = part.offer
    if isinstance(room, HotelOffer):
        stay = Stay(check_in or room.check_in, check_out or room.check_out)
        change.ask_for_nights(booking, part, stay)
    else:
        change.ask_for_flights(booking, part, flights)
