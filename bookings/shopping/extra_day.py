"""Offers a day more at either end of a trip, when no flight leaves room for its appointment."""

from collections.abc import Callable, Iterator, Sequence

from bookings.core import appointments
from bookings.core.nights import DAY
from bookings.models import Booking, Button
from travelagent.domain.offers import AnyOffer, Slice
from travelagent.domain.trips import TripRequest

ACTION = "extra_day"
DAY_BEFORE = Button(label="Leave the day before", action=ACTION, argument="before")
DAY_AFTER = Button(label="Come home the day after", action=ACTION, argument="after")


def buttons(booking: Booking, offers: Sequence[AnyOffer]) -> Iterator[Button]:
    """`offers` are all that the policy and the wishes allow, of one kind."""
    request = booking.request
    if not (request.appointment and offers) or request.stops:
        return

    def all_miss(check: Callable[[TripRequest, Slice], str | None]) -> bool:
        return all(any(check(request, journey) for journey in offer.journeys) for offer in offers)

    if can_leave_earlier(booking) and all_miss(appointments.late_landing):
        yield DAY_BEFORE
    if request.return_date and all_miss(appointments.early_departure):
        yield DAY_AFTER


def can_leave_earlier(booking: Booking) -> bool:
    request = booking.request
    is_ahead = request.depart_date is not None and request.depart_date > booking.traveler.today
    return is_ahead and request.appointment is not None and not request.stops


def apply(button: Button, request: TripRequest) -> TripRequest:
    """A stay that began or ended with that flight grows with it."""
    names = ("depart_date", "check_in") if button == DAY_BEFORE else ("return_date", "check_out")
    day = getattr(request, names[0])
    if not (day and request.appointment):
        return request
    moved = day - DAY if button == DAY_BEFORE else day + DAY
    days = {name: moved for name in names if getattr(request, name) == day}
    longer = appointments.without_limits(request).replace(**days)
    # The appointment's limits return only where the traveler has set none of their own.
    derived = longer.with_appointment(request.appointment)
    outbound, homeward = longer.outbound_times, longer.return_times
    return longer.replace(
        outbound_times=outbound if outbound.arrive_before else derived.outbound_times,
        return_times=homeward if homeward.depart_after else derived.return_times,
    )
