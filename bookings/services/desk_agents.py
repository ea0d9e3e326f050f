"""The travel desk acts for a traveler on one trip, and writes in its conversation."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.redaction import redact
from bookings.core.errors import ConflictError, NotAllowedError
from bookings.core.states import State
from bookings.engine import access
from bookings.engine.unit_of_work import audit, locked
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking
from bookings.services import book
from travelagent.accounts.models import User
from travelagent.locales import as_company

SHIFT = timedelta(hours=8)
"""How long a trip stays open to its desk agent."""


def require_desk(user: User) -> None:
    if not access.works_the_desk(user):
        raise NotAllowedError("not_desk", _("Only the travel desk can do that."))


def begin_acting(booking_id: UUID, *, by: User) -> None:
    """A trip has one desk agent, so this takes over from any other."""
    require_desk(by)
    with locked(booking_id) as booking:
        if booking.state == State.CLOSED:
            raise ConflictError("closed", _("This trip is closed. Start a new one."))
        if not access.is_desk_agent(by, booking):
            booking.desk_agent, booking.desk_agent_until = by, timezone.now() + SHIFT
            audit(booking, "desk.began", "Opened the trip to act for its travelers", actor=by)
            _tell(booking, "desk_agent", by)


def stop_acting(booking_id: UUID, *, by: User) -> None:
    require_desk(by)
    with locked(booking_id) as booking:
        if access.is_desk_agent(by, booking):
            booking.desk_agent = booking.desk_agent_until = None
            audit(booking, "desk.ended", "Stopped acting for the trip’s travelers", actor=by)


@transaction.atomic
def open_trip_for(traveler: User, *, by: User, text: str) -> Booking:
    """With no `text`, nothing is searched for, as before a booking made elsewhere is recorded."""
    require_desk(by)
    booking = book.begin_conversation(by, "web", traveler)
    begin_acting(booking.pk, by=by)
    return book.send_message(booking.pk, by=by, text=text) if text else booking


def write_to_travelers(booking_id: UUID, *, by: User, text: str) -> None:
    """The agent does not read it, so it changes nothing."""
    require_desk(by)
    with locked(booking_id) as booking:
        book.require_room(booking)
        text = redact(book.clean_message(text))
        audit(booking, "desk.wrote", f"Wrote “{text}”", actor=by, text=text)
        _tell(booking, "desk_note", by, words=text)


@as_company()
def _tell(booking: Booking, topic: str, agent: User, words: str = "") -> None:
    message = say(booking, topic, agent=agent, words=words)
    subject = _("from %(name)s at the travel desk") % {"name": agent}
    notices.send(booking, message, subject=subject, link_label=_("See the trip"))
