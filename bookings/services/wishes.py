"""Changes one wish of a request, as a chip on the trip's page does."""

from collections.abc import Mapping
from uuid import UUID

from django.utils.translation import gettext as _

from bookings.conversation import collect
from bookings.core import appointments, wishes
from bookings.core.errors import ConflictError
from bookings.engine.unit_of_work import locked_for, request_work
from bookings.models import Booking
from bookings.services.book import require_planner, reviewed
from travelagent.accounts.models import User
from travelagent.domain.trips import TripRequest


def remove_wish(booking_id: UUID, *, by: User, wish_id: str) -> Booking:
    with locked_for(by, booking_id) as booking:
        require_planner(booking, by)
        known = {wish.id: wish for wish in wishes.wishes_of(booking.request)}
        if wish_id not in known:
            raise ConflictError("stale_wish", _("That is no longer among this trip’s wishes."))
        _revise(booking, wishes.without(booking.request, known[wish_id]))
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
