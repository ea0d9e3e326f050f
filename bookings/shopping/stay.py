"""Keeps the hotel's nights in step with the flights. Only hotels are ever searched again."""

from bookings.core import nights
from bookings.core.nights import Stay
from bookings.core.states import Kind
from bookings.engine.unit_of_work import audit_decision, request_work, transition
from bookings.models import Booking, Listing, Option
from bookings.shopping import inquiries, summarize
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.suppliers.protocols import HotelQuery


def stay_of(listing: Listing) -> Stay:
    assert isinstance(listing.query, HotelQuery)
    return Stay(listing.query.check_in, listing.query.check_out)


def suits_most_flights(listings: list[Listing]) -> bool:
    if len(listings) < 2:
        return False
    planned = stay_of(listings[1])
    flights = [offer for offer in listings[0].found if isinstance(offer, FlightOffer)]
    return nights.usual_stay(flights, planned) == planned


def follow_shown_flights(booking: Booking, listings: list[Listing]) -> bool:
    """Search hotels again if most flights to be shown need other nights. True if it did."""
    if len(listings) < 2 or not booking.request.stay_follows_flights or is_refitting(listings):
        return False
    if listings[1].trip:  # They were shown once, and a remedy promises no new search.
        return False
    flights, hotels = listings
    planned = stay_of(hotels)
    found = (offer for offer in flights.found if isinstance(offer, FlightOffer))
    if all(nights.stay_for(flight, planned) == planned for flight in found):
        return False
    preview = summarize.preview(booking, flights)
    shown = [offer for offer in preview if isinstance(offer, FlightOffer)]
    usual = nights.usual_stay(shown, planned)
    if usual != planned:
        _search_hotels(booking, hotels, usual, "most of the flights to be shown")
    return usual != planned


def needed_instead(booking: Booking, flight: FlightOffer, room: HotelOffer) -> Stay | None:
    """The nights that the flight calls for, if the room has others and may be moved."""
    planned = Stay(room.check_in, room.check_out)
    needed = nights.stay_for(flight, planned)
    return needed if booking.request.stay_follows_flights and needed != planned else None


def refit(booking: Booking, stay: Stay, because: str) -> None:
    """Search hotels for other nights, and leave the flights and what was picked as they are."""
    _search_hotels(booking, booking.listings.get(current=True, kind=Kind.HOTEL), stay, because)
    transition(booking, booking.search)
    request_work(booking)


def is_refitting(listings: list[Listing]) -> bool:
    return len(listings) > 1 and listings[0].options.exists()


def earlier_hotels(booking: Booking) -> Listing:
    """During a refit: the listing that was on screen before it."""
    shown = booking.listings.filter(kind=Kind.HOTEL, current=False).exclude(trip=None)
    return shown.latest("pk")


def picked(listing: Listing) -> Option | None:
    return listing.options.filter(picked=True).first()


def adopt(booking: Booking, hotels: Listing, *, follows: bool) -> None:
    """Make the request on screen say the nights that were searched."""
    request = booking.request.replace(**stay_of(hotels)._asdict(), stay_follows_flights=follows)
    booking.dialogue = booking.dialogue.replace(request=request)


def _search_hotels(booking: Booking, old: Listing, stay: Stay, because: str) -> None:
    audit_decision(
        booking,
        "stay",
        f"The hotel's nights were moved for {because}",
        given=stay_of(old)._asdict(),
        rule="A stay starts on the day of landing, or the night before if that is by 06:00.",
        verdict=stay._asdict(),
    )
    old.current = False
    old.save(update_fields=["current"])
    inquiries.open_listing(booking, old.query.replace(**stay._asdict()))
