"""A return ticket whose way home starts in another city than the way out ended in. Pure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from travelagent.domain.airports import Airport, find_airport
from travelagent.domain.distance import great_circle_km
from travelagent.domain.offers import AnyOffer, HotelOffer, Slice


def gap_between(came: Slice, goes: Slice) -> tuple[Airport, Airport] | None:
    """Where one journey lands and the next leaves, unless those are airports of one city."""
    landed, leaves = find_airport(came.last.destination), find_airport(goes.first.origin)
    if landed and leaves and set(landed.city_codes).isdisjoint(leaves.city_codes):
        return landed, leaves
    return None


def remarks(offers: Sequence[AnyOffer]) -> Iterator[str]:
    rooms = [offer for offer in offers if isinstance(offer, HotelOffer)]
    for came, goes in (pair for offer in offers for pair in pairwise(offer.journeys)):
        if not (gap := gap_between(came, goes)):
            continue
        landed, leaves = gap
        distance = great_circle_km(
            landed.latitude, landed.longitude, leaves.latitude, leaves.longitude
        )
        yield (
            f"You land at {landed.code} and fly home from {leaves.code}, {distance:,.0f} km away. "
            "Getting from one to the other is not booked."
        )
        departure = goes.first.departs_at
        for room in rooms:
            if room.check_out == departure.date():
                yield (
                    f"Your last night is in {room.city}, and the flight home leaves "
                    f"{leaves.code} at {departure:%H:%M} the next day."
                )
