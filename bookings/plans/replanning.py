"""After an attempt fails, plans are made anew from the stored results, less what did not sell.

The solver runs just before the attempt ends, so that the traveler hears the outcome and the way on
together. What it has to say waits on the setback until then.
"""

from bookings.jobs import Again, Next
from bookings.models import Advice, Booking, Reservation
from bookings.models.booking import CANCELLED
from bookings.plans import offering
from bookings.plans.solving import Solution
from travelagent.suppliers.outcomes import Recovery


def next_step(booking: Booking) -> Next | None:
    """A new price is put to the traveler as a quote, which needs no other plan."""
    setback = booking.setback
    if not booking.request.stops or setback is None or setback == CANCELLED:
        return None
    if setback.advice is not None or setback.recovery is Recovery.REPRICE:
        return None
    left = booking.parts_left()
    listings = offering.withdraw(booking)
    if not listings or not all(map(_can_be_built_on, left)):
        booking.setback = setback.replace(advice=Advice())
        return Again()
    return offering.prepare(booking, listings, [e for e in left if e.quote_id]).job(_record)


def take_advice(booking: Booking) -> Advice:
    """It is used once: should the attempt be reopened, other parts may stand."""
    setback = booking.setback
    if setback is None or setback.advice is None:
        offering.withdraw(booking)
        return Advice()
    booking.setback = setback.replace(advice=None)
    return setback.advice


def _can_be_built_on(part: Reservation) -> bool:
    return part.is_secured and not part.is_in_doubt


def _record(asked: offering.Round, booking: Booking, solution: Solution) -> None:
    if booking.setback and booking.setback != CANCELLED:
        booking.setback = booking.setback.replace(advice=offering.publish(booking, asked, solution))
