"""A trip's dates as they now stand, which an airline or a change may have moved."""

from collections.abc import Iterable, Sequence

from bookings.core.states import DesiredState, State
from bookings.models import Booking, Reservation
from travelagent.accounts.models import User
from travelagent.domain.offers import FlightOffer, HotelOffer, Slice
from travelagent.domain.trips import TripRequest


def as_booked(booking: Booking, reservations: Iterable[Reservation], viewer: User) -> TripRequest:
    """The request, with the days of the viewer's flights and rooms, or the first traveler's."""
    request = booking.request
    if booking.state not in (State.CONFIRMED, State.CHANGING):
        return request
    person = viewer if viewer in booking.party else booking.traveler
    held = (
        reservation
        for reservation in reservations
        if reservation.traveler_id == person.pk and reservation.is_live
    )
    offers = {
        each.slot: each.offer for each in held if each.desired_state == DesiredState.KEEP
    }.values()
    journeys = [way for offer in offers if isinstance(offer, FlightOffer) for way in offer.slices]
    request = _with_flights(request, sorted(journeys, key=lambda each: each.first.departs_at))
    return _with_rooms(request, [offer for offer in offers if isinstance(offer, HotelOffer)])


def _with_flights(request: TripRequest, journeys: Sequence[Slice]) -> TripRequest:
    """With one of them cancelled, the others no longer show when the trip starts and ends."""
    if len(journeys) != max(len(request.stops), 1) + bool(request.return_date):
        return request
    if not request.any_order:
        stops = (
            stop.replace(arrive_on=stop.arrive_on and journey.last.arrives_at.date())
            for stop, journey in zip(request.stops, journeys, strict=False)
        )
        request = request.replace(stops=tuple(stops))
    return request.replace(
        depart_date=journeys[0].first.departs_at.date(),
        return_date=request.return_date and journeys[-1].first.departs_at.date(),
    )


def _with_rooms(request: TripRequest, rooms: Sequence[HotelOffer]) -> TripRequest:
    if len(rooms) != max(len(request.stops), 1):
        return request
    return request.replace(
        check_in=min(room.check_in for room in rooms),
        check_out=max(room.check_out for room in rooms),
    )
