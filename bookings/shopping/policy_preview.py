"""Past searches, on which the policy's preview replays a draft."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from bookings.core.states import State
from bookings.models import Booking, Listing, Reservation
from bookings.shopping.eligibility import once_each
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
        found = [offer for each in latest for one in each.searches for offer in verified(one)]
        trips = [each.trip for each in sorted(latest, key=lambda each: each.pk) if each.trip]
        if not trips:
            continue
        hotels = {key: at for each in trips for key, at in each.hotel_stops.items()}
        trip = trips[-1].replace(hotel_stops=hotels)
        yield PastSearch(
            label=str(booking),
            trip=trip.replace(answers=booking.choices.answers, ground=booking.choices.ground),
            offers=tuple(once_each(found)),
            booked=tuple(each.offer for each in bought if each.offer),
        )


def _latest(booking: Booking, bought: list[Reservation]) -> list[Listing]:
    """One for each part. Of a plan's several days, the one that was booked."""
    judged = list(booking.listings.exclude(trip=None).order_by("pk"))
    request = judged[-1].trip.request if judged and judged[-1].trip else booking.request
    if not request.stops:
        return list({each.kind: each for each in judged}.values())
    sold = {each.search.query for each in bought if each.search}
    same_trip = (each for each in judged if each.trip and each.trip.request == request)
    ranked = sorted(same_trip, key=lambda each: each.query in sold)
    return list({slot_of(request, each.query): each for each in ranked}.values())
