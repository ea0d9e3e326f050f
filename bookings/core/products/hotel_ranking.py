"""Which room is best for a business trip, and why. Pure.

Each drawback adds a share of the whole cost, so the weights hold in any currency and any city.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import prod

from django.utils.translation import gettext as _

from bookings.core.measures import kilometres, tenths
from bookings.core.products.browsing import Reason
from bookings.core.products.hotel_wishes import FACILITIES, NEAR_KM
from travelagent.domain.offers import HotelOffer
from travelagent.domain.trips import TripRequest
from travelagent.formats import local

A_KM_FROM_THE_PLACE = 0.25
A_KM_FROM_THE_CENTRE = 0.06
A_POINT_OF_RATING = 0.15
"""For each point below ten."""
UNDER_THREE_STARS = 0.6
PREPAID = 0.2
"""Plans change, so a prepaid rate must be about a sixth cheaper to come first."""
NO_BREAKFAST = 0.08
ASSUMED_KM, ASSUMED_RATING = 5, 7.5
"""Where the supplier does not say."""
WELL_RATED = 8


def score(offer: HotelOffer) -> Decimal:
    is_asked_for = offer.measured_from and offer.measured_from.name
    distance = ASSUMED_KM if offer.distance_km is None else offer.distance_km
    shares = (
        distance * (A_KM_FROM_THE_PLACE if is_asked_for else A_KM_FROM_THE_CENTRE),
        (10 - (offer.rating or ASSUMED_RATING)) * A_POINT_OF_RATING,
        UNDER_THREE_STARS * (offer.stars is not None and offer.stars < 3),
        PREPAID * (not offer.refundable),
        NO_BREAKFAST * (not offer.breakfast),
    )
    return offer.whole_cost.amount * Decimal(f"{prod(1 + share for share in shares):.4f}")


def reasons(
    offer: HotelOffer, request: TripRequest, rivals: Sequence[HotelOffer]
) -> Iterator[Reason]:
    if offer.distance_km is not None and (request.near or offer.distance_km <= NEAR_KM):
        yield Reason("near", distance_in_words(offer))
    for facility in request.facilities:
        if facility in offer.facilities:
            yield Reason("facility", str(FACILITIES[facility]))
    if offer.breakfast:
        yield Reason("breakfast", _("breakfast included"))
    if offer.rating and offer.rating >= WELL_RATED:
        yield Reason("rating", _("rated %(rating)s by guests") % {"rating": tenths(offer.rating)})
    if offer.free_until:
        deadline = local(offer.local_free_until, "day_month time zone")
        yield Reason(
            "free_cancellation", _("free to cancel until %(deadline)s") % {"deadline": deadline}
        )
    if not offer.due_at_hotel and any(rival.due_at_hotel for rival in rivals):
        yield Reason("no_fees", _("no fees listed as due at the hotel"))


def distance_in_words(offer: HotelOffer) -> str:
    """Such as "400 m from the office". Empty if the supplier gave no position."""
    if offer.measured_from is None or offer.distance_km is None:
        return ""
    place = offer.measured_from.name or _("the centre")
    return _("%(distance)s from %(place)s") % {
        "distance": kilometres(offer.distance_km),
        "place": place,
    }
