"""Adds a flight or a room to a booked trip, for everyone who is still on it."""

from datetime import date

from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.nights import Stay
from bookings.core.states import Kind, State
from bookings.models import Booking
from bookings.servicing import change
from bookings.shopping import searches
from bookings.shopping.plans.slots import slot_of
from bookings.summary.timeline import nights_of
from bookings.summary.trip import TripSummary
from travelagent.accounts.models import User
from travelagent.domain.trips import Place, TripKind
from travelagent.suppliers.protocols import FlightQuery, Leg


def add_flight(
    booking: Booking,
    origin: Place,
    destination: Place,
    day: date,
    back: date | None = None,
    *,
    by: User | None = None,
) -> None:
    travelers = _travelers(booking)
    change.require_ahead(booking, day, back or day)
    if origin.is_same_city(destination):
        raise InvalidInputError("same_place", _("A flight must go to another city."))
    if back and back < day:
        raise InvalidInputError("return_before_departure", _("The way back is before the way out."))
    legs = [Leg(origin=origin.code, destination=destination.code, day=day)]
    legs += [Leg(origin=destination.code, destination=origin.code, day=back)] if back else []
    request = change.as_one_journey(booking.request, origin, destination)
    change.begin(
        booking,
        FlightQuery(legs=tuple(legs), cabin=request.cabin),
        request.replace(depart_date=day, return_date=back),
        like=Kind.FLIGHT,
        travelers=[person.pk for person in travelers],
        by=by,
    )


def add_room(booking: Booking, place: Place, stay: Stay, *, by: User | None = None) -> None:
    """For those who have no room on any of those nights."""
    change.require_length(stay)
    change.require_ahead(booking, stay.check_in)
    summary = TripSummary(booking)

    def has_room(person: User) -> bool:
        nights = (night for bed in summary.timeline_of(person).beds for night in nights_of(bed))
        return any(stay.check_in <= night < stay.check_out for night in nights)

    travelers = [person.pk for person in _travelers(booking) if not has_room(person)]
    if not travelers:
        raise ConflictError(
            "already_booked", _("A room is booked on some of those nights already.")
        )
    request, query = booking.request, searches.hotel_query(place, *stay)
    has_a_stay = any(summary.timeline_of(person).beds for person in booking.party)
    if not (request.stops or has_a_stay):
        request = request.replace(kind=TripKind.BOTH, destination=place, **stay._asdict())
    like = slot_of(booking.request, query)
    change.begin(booking, query, request, like=like, travelers=travelers, by=by)


def _travelers(booking: Booking) -> list[User]:
    parts = booking.all_reservations()
    if booking.state != State.CONFIRMED or any(part.is_in_doubt for part in parts):
        raise ConflictError("wrong_state", _("Nothing can be added to this trip just now."))
    holders = {part.traveler_id for part in parts if part.is_live}
    return [person for person in booking.party if person.pk in holders] or booking.party
