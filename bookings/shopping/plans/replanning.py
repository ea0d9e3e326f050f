"""After an attempt fails, plans again from the stored results, without what did not sell.

The solver runs just before the attempt ends, so that the traveler gets the outcome and the new
plans in one message. Until then its advice is stored on the failure.
"""

from bookings.engine.jobs import Continue, Next
from bookings.models import Advice, Booking, Reservation
from bookings.models.booking import CANCELLED
from bookings.shopping.plans import offering
from bookings.shopping.plans.solving import Solution
from bookings.summary.causes import card_was_refused
from travelagent.suppliers.outcomes import Recovery


def next_step(booking: Booking) -> Next | None:
    """A new price is put to the traveler as a quote, which needs no other plan."""
    failure = booking.failure
    if not booking.request.stops or failure is None or failure == CANCELLED:
        return None
    if failure.advice is not None or failure.recovery is Recovery.REPRICE:
        return None
    left = booking.parts_left()
    listings = offering.withdraw(booking)
    if not listings or card_was_refused(booking) or not all(map(_can_be_built_on, left)):
        booking.failure = failure.replace(advice=Advice())
        return Continue()
    kept = [part for part in left if part.quote_id]
    return offering.prepare(booking, listings, kept).job(_record)


def take_advice(booking: Booking) -> Advice:
    """Return the advice and clear it: if the attempt is reopened, other parts may be booked."""
    failure = booking.failure
    if failure is None or failure.advice is None:
        offering.withdraw(booking)
        return Advice()
    booking.failure = failure.replace(advice=None)
    return failure.advice


def _can_be_built_on(part: Reservation) -> bool:
    return part.is_secured and not part.is_in_doubt


def _record(asked: offering.Round, booking: Booking, solution: Solution) -> None:
    if booking.failure and booking.failure != CANCELLED:
        booking.failure = booking.failure.replace(advice=offering.publish(booking, asked, solution))
