"""Past searches, on which the policy's preview replays a draft."""

from collections.abc import Iterator

from bookings.flow.verify_gate import verified
from bookings.models import Listing
from bookings.states import State
from policy.engine import PastSearch


def past_searches(limit: int) -> Iterator[PastSearch]:
    """The latest results of each kind that a booking was shown, newest first."""
    listings = (
        Listing.objects.exclude(trip=None)
        .select_related("search", "booking__quote")
        .order_by("-pk")[:limit]
    )
    seen = set()
    for listing in listings.iterator(chunk_size=50):
        booking = listing.booking
        if (booking.pk, listing.kind) in seen or not listing.search or not listing.trip:
            continue
        seen.add((booking.pk, listing.kind))
        lines = booking.quote.lines if booking.quote and booking.state == State.CONFIRMED else ()
        yield PastSearch(
            label=f"{booking}, {listing.kind}s",
            trip=listing.trip,
            offers=tuple(verified(listing.search)),
            booked=tuple(each.offer for each in lines if each.offer.kind == listing.kind),
        )
