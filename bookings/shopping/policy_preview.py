"""Past searches, on which the policy's preview replays a draft."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from bookings.core.states import State
from bookings.models import Booking, Listing, Reservation
from bookings.shopping.eligibility import without_duplicates
from bookings.shopping.plans.slots import slot_of
from bookings.shopping.verify_gate import verified
from policy.engine import PastSearch


def past_searches(limit: int, **signal: Any) -> Iterator[PastSearch]:
    """Each trip's latest flights and hotels, together, the newest trip first."""
    judged = Listing.objects.exclude(trip=None)
    searched = Booking.objects.filter(Exists(judged.filter(booking=OuterRef("pk"))))
    for booking in searched.select_related("quote")[:limit]:
        bought = booking.trip_parts() if booking.state == State.CONFIRMED else []
        latest = _latest(booking, bought)
        searches = (search for listing in latest for search in listing.searches)
        found = [offer for search in searches for offer in verified(search)]
        latest.sort(key=lambda listing: listing.pk)
        trips = [listing.trip for listing in latest if listing.trip]
        if not trips:
            continue
        hotels = {key: at for past in trips for key, at in past.hotel_stops.items()}
        trip = trips[-1].replace(hotel_stops=hotels)
        yield PastSearch(
            label=str(booking),
            trip=trip.replace(answers=booking.choices.answers, ground=booking.choices.ground),
            offers=tuple(without_duplicates(found)),
            booked=tuple(part.offer for part in bought if part.offer),
        )


def _latest(booking: Booking, bought: list[Reservation]) -> list[Listing]:
    """The latest listing for each part. Where a plan searched several days, the booked one."""
    judged = list(booking.listings.exclude(trip=None).order_by("pk"))
    request = judged[-1].trip.request if judged and judged[-1].trip else booking.request
    if not request.stops:
        return list({listing.kind: listing for listing in judged}.values())
    sold = {part.search.query for part in bought if part.search}
    same_trip = (listing for listing in judged if listing.trip and listing.trip.request == request)
    ranked = sorted(same_trip, key=lambda listing: listing.query in sold)
    return list({slot_of(request, listing.query): listing for listing in ranked}.values())
