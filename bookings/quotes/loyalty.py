"""Which airline loyalty numbers go, or went, with an order. No sentence holds a number."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.states import State, StepStatus
from bookings.models import Booking, Reservation
from bookings.providers import gateway
from travelagent.accounts.models import User
from travelagent.domain.airlines import airline_name
from travelagent.domain.people import Documents


def sentences(booking: Booking, person: User) -> Iterator[str]:
    """For an open quote, by the profile. For what is booked, by what was sent at the time."""
    held = person.readable_documents or Documents()
    is_open = booking.state in (State.QUOTED, State.AWAITING_APPROVAL) or booking.quotes_change
    for line in booking.quote.lines if booking.quote and is_open else ():
        if line.traveler == person.pk:
            offer, supplier = line.offer, gateway.supplier(line.offer.supplier)
            text = _("Your %(programme)s loyalty number will go with the booking of %(part)s.")
            for code in PRODUCTS[offer.kind].programmes_sent(held, offer, supplier):
                yield text % {"programme": airline_name(code), "part": offer.name}
    for part in booking.trip_parts():
        if part.offer and part.traveler_id == person.pk and part.is_live:
            text = _("Your %(programme)s loyalty number was sent with the booking of %(part)s.")
            for code in _sent_with(part):
                yield text % {"programme": airline_name(code), "part": part.offer.name}


def _sent_with(part: Reservation) -> tuple[str, ...]:
    """Only the write that created the order carried any. An exchange keeps the order."""
    while part.is_exchange and part.replaces:
        part = part.replaces
    done = (step for step in part.attempts if step.status == StepStatus.DONE)
    return next((step.write.programmes for step in done), ())
