"""What a traveler can do with a trip that is booked. The pages and the API both call these.

A change is chosen and confirmed in the same way as a trip, through `book`.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from uuid import UUID

from django.utils.translation import gettext as _

from bookings.conversation import amend
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.nights import Stay
from bookings.core.states import Kind, State
from bookings.engine import access
from bookings.engine.unit_of_work import locked_for, request_work
from bookings.messaging import masking
from bookings.models import Booking, Reservation
from bookings.models.cases import Wish
from bookings.services.book import require_state
from bookings.servicing import additions, cancellation, change, desk_requests
from travelagent.accounts.models import User
from travelagent.domain.trips import Place


def quote_cancellation(booking_id: UUID, *, by: User, parts: Collection[int] = ()) -> Booking:
    """Quote cancelling `parts`, by default all that this person may cancel. Cancels nothing."""
    with _working_on(booking_id, by) as booking:
        _require_may_amend(booking, by)
        named = [_part(booking, pk) for pk in dict.fromkeys(parts)]
        access.require(all(access.may_cancel(by, part) for part in named))
        _require_cancellable(booking)
        open_ = [
            part for part in cancellation.cancellable_parts(booking) if access.may_cancel(by, part)
        ]
        if not open_ or not set(named) <= set(open_):
            raise ConflictError(
                "cannot_cancel",
                _(
                    "That has begun, is cancelled already, or is still being checked. "
                    "You can ask the travel desk to cancel whatever still stands."
                ),
            )
        _require_no_pending_change(booking, by)
        cancellation.ask(booking, named or open_, by=by)
    return booking


def confirm_cancellation(booking_id: UUID, *, by: User, digest: str) -> Booking:
    """The only way in which a booked part is given up."""
    with _working_on(booking_id, by) as booking:
        _require_may_amend(booking, by)
        if booking.agreed_cancellations().filter(digest=digest).exists():
            raise ConflictError("already_confirmed", _("You have already confirmed this quote."))
        _require_cancellable(booking)
        quote = booking.cancellation_quote
        if quote is None or quote.digest != digest:
            raise ConflictError("stale_quote", _("That is not the latest cancellation quote."))
        access.require(all(access.may_cancel(by, _part(booking, part)) for part in quote.parts))
        cancellation.agree(booking, quote, by=by)
    return booking


def change_flights(booking_id: UUID, *, by: User, part: int, days: Mapping[int, date]) -> Booking:
    with _working_on(booking_id, by) as booking:
        change.ask_for_flights(booking, _part_to_change(booking, part, by), days, by=by)
    return booking


def change_nights(
    booking_id: UUID, *, by: User, part: int, check_in: date, check_out: date
) -> Booking:
    with _working_on(booking_id, by) as booking:
        stay = Stay(check_in, check_out)
        change.ask_for_nights(booking, _part_to_change(booking, part, by), stay, by=by)
    return booking


def add_part(
    booking_id: UUID,
    *,
    by: User,
    destination: Place,
    origin: Place | None = None,
    **days: date | None,
) -> Booking:
    """A flight has an `origin`, a `depart_date` and any `return_date`. A room has its nights."""
    with _working_on(booking_id, by) as booking:
        access.require(access.may_act(by, booking))
        require_state(
            booking, [State.CONFIRMED], _("Nothing can be added while the trip is %(state)s.")
        )
        leaves, check_in, check_out = map(days.get, ("depart_date", "check_in", "check_out"))
        if origin and leaves:
            additions.add_flight(
                booking, origin, destination, leaves, days.get("return_date"), by=by
            )
        elif check_in and check_out:
            additions.add_room(booking, destination, Stay(check_in, check_out), by=by)
    return booking


def ask_desk(
    booking_id: UUID, *, by: User, parts: Collection[int], wish: Wish, note: str = ""
) -> Booking:
    """Open a Case for each part. It calls no supplier, so it need not wait for the agent."""
    with locked_for(by, booking_id) as booking:
        _require_may_amend(booking, by)
        named = [_part(booking, part_id) for part_id in dict.fromkeys(parts)]
        access.require(all(access.may_cancel(by, part) for part in named))
        if not set(named) <= set(desk_requests.requestable_parts(booking)):
            raise ConflictError(
                "wrong_state", _("That is not booked, or the agent is still working on it.")
            )
        words = masking.mask_remark(booking, " ".join(note.split()), field="reason")
        desk_requests.ask(booking, named, wish, words=words, by=by)
    return booking


def keep_trip(booking_id: UUID, *, by: User) -> Booking:
    """Withdraw a change or a cancellation quote that has not been acted on."""
    with _working_on(booking_id, by) as booking:
        _require_may_amend(booking, by)
        access.require(not booking.change or access.may_confirm(by, booking))
        require_state(
            booking,
            cancellation.CANCELLABLE,
            _("There is nothing to withdraw while the trip is %(state)s."),
        )
        if booking.only_offers_remedies or not (booking.change or booking.cancellation):
            raise ConflictError("wrong_state", _("There is nothing to withdraw."))
        amend.keep(booking)
    return booking


@contextmanager
def _working_on(booking_id: UUID, by: User) -> Iterator[Booking]:
    with locked_for(by, booking_id) as booking:
        yield booking
        request_work(booking)


def may_amend_any_part(booking: Booking, user: User) -> bool:
    parts = booking.reservations.exclude(kind=Kind.PAYMENT)
    return access.may_act(user, booking) or any(access.may_cancel(user, part) for part in parts)


def _require_may_amend(booking: Booking, user: User) -> None:
    access.require(may_amend_any_part(booking, user))


def _require_cancellable(booking: Booking) -> None:
    refusal = _("There is nothing to cancel while the trip is %(state)s.")
    require_state(booking, cancellation.CANCELLABLE, refusal)


def _require_no_pending_change(booking: Booking, user: User) -> None:
    """A new request replaces the open one, so refuse if that is another's and awaits approval."""
    if booking.change and booking.awaits_approval and not access.may_confirm(user, booking):
        raise ConflictError(
            "busy", _("A fellow traveler’s change is waiting for approval. Try again after that.")
        )


def _part(booking: Booking, part_id: int) -> Reservation:
    part = next((part for part in booking.all_reservations() if part.pk == part_id), None)
    if part is None or part.offer is None:
        raise InvalidInputError(
            "unknown_reservation", _("That is not a flight or room of this trip.")
        )
    return part


def _part_to_change(booking: Booking, part_id: int, by: User) -> Reservation:
    _require_may_amend(booking, by)
    part = _part(booking, part_id)
    access.require(access.may_amend(by, part))
    require_state(
        booking, [State.CONFIRMED], _("Nothing can be changed while the trip is %(state)s.")
    )
    _require_no_pending_change(booking, by)
    return part
