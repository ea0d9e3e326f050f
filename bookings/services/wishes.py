"""Changes one wish of a request, as a chip on the trip's page does."""

from collections.abc import Mapping
from uuid import UUID

from django.utils.translation import gettext as _

from bookings.conversation import collect
from bookings.core import appointments, wishes
from bookings.core.errors import ConflictError
from bookings.engine.unit_of_work import locked_for, request_work
from bookings.models import Booking, Listing
from bookings.services.book import require_planner, reviewed
from bookings.shopping import refine
from travelagent.accounts.models import User
from travelagent.domain.trips import TripRequest


def cheapest_first(booking: Booking) -> dict[str, Listing]:
    """By the id of its chip, each listing for which the traveler said "cheaper"."""
    return {f"cheaper:{listing.kind}": listing for listing in refine.sorted_by_price(booking)}


def remove_wish(booking_id: UUID, *, by: User, wish_id: str) -> Booking:
    with locked_for(by, booking_id) as booking:
        require_planner(booking, by)
        known = {wish.id: wish for wish in wishes.wishes_of(booking.request)}
        by_price = cheapest_first(booking)
        if wish_id in known:
            _revise(booking, wishes.without(booking.request, known[wish_id]))
        elif wish_id in by_price:
            refine.stop_sorting_by_price(booking, by_price[wish_id])
        else:
            raise ConflictError("stale_wish", _("That is no longer among this trip’s wishes."))
    return booking


def set_margins(booking_id: UUID, *, by: User, margins: Mapping[str, int]) -> Booking:
    """In minutes, around the trip's appointment."""
    with locked_for(by, booking_id) as booking:
        require_planner(booking, by)
        _revise(booking, appointments.with_margins(booking.request, margins))
    return booking


def _revise(booking: Booking, request: TripRequest) -> None:
    """Unlike the form, this keeps the rest of the dialogue, with any question that is open."""
    understood, dialogue = reviewed(booking, request), booking.dialogue
    question = dialogue.question or understood.dialogue.question
    dialogue = dialogue.replace(request=understood.dialogue.request, question=question)
    collect.collect(
        booking, understood.replace(dialogue=dialogue), given={"form": request.to_json()}
    )
    request_work(booking)
