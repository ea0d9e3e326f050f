"""Ways to ask for a hotel, and to read what came of it."""

from bookings.conversation import collect
from bookings.engine.unit_of_work import locked, request_work
from bookings.models import Office

STAY = "Hotel in San Francisco, 9 to 12 February"


def wish_for(trip, **wishes):
    """As if they had been typed, whichever words a reader understands."""
    with locked(trip.id) as booking:
        booking.dialogue = booking.dialogue.replace(request=booking.request.replace(**wishes))
        collect.proceed(booking)
        request_work(booking)
    trip.world.run()
    return trip


def hotels_of(trip):
    return [option["details"] for option in trip["options"] if option["kind"] == "hotel"]


def save_office(**fields):
    office = Office(**{"name": "Harbour office", "address": "1 Pier Road"} | fields)
    office.city = office.city or "San Francisco"
    office.full_clean()
    office.save()
    return office
