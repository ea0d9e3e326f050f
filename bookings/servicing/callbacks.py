"""Opens a Case for a traveler who asks for a person."""

from bookings.cases.lifecycle import open_case
from bookings.core.states import CaseKind
from bookings.messaging.replies import say
from bookings.models import Booking


def request(booking: Booking) -> None:
    """A trip has one such Case open at a time, however often it is asked for."""
    earlier = next((case for case in booking.open_cases if case.kind == CaseKind.CALLBACK), None)
    case = earlier or open_case(booking, CaseKind.CALLBACK)
    say(booking, "desk", case=case, is_repeat=earlier is not None)
