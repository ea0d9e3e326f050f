"""Which of a profile's preferences bear on a booking's options, and what they are worth."""

from decimal import Decimal
from math import prod

from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.products.browsing import Reason
from bookings.models import Booking
from travelagent.domain.offers import AnyOffer
from travelagent.domain.preferences import Preferences


def preferences_for(booking: Booking) -> Preferences:
    """A party takes the same flights and hotel, so only what all of them prefer counts."""
    first, *others = (person.preferences for person in booking.party)
    shared = Preferences(
        seat=None if others else first.seat,
        checked_bags=min(wanted.checked_bags or 0 for wanted in (first, *others)) or None,
        airlines=tuple(
            code for code in first.airlines if all(code in other.airlines for other in others)
        ),
        hotel_programmes=tuple(
            key
            for key in first.hotel_programmes
            if all(key in other.hotel_programmes for other in others)
        ),
    )
    return shared.left_open_by(booking.request)


def discount(offer: AnyOffer, preferences: Preferences) -> Decimal:
    """The factor by which its cost is weighed in the ranking."""
    likings = PRODUCTS[offer.kind].likings(offer, preferences)
    return prod((1 - liking.worth for liking in likings), start=Decimal(1))


def reasons(offer: AnyOffer, booking: Booking) -> list[Reason]:
    likings = PRODUCTS[offer.kind].likings(offer, preferences_for(booking))
    return [Reason("profile", from_profile(liking.name, booking)) for liking in likings]


def from_profile(name: str, booking: Booking) -> str:
    if len(booking.party) > 1:
        return _("%(name)s, from the travelers’ profiles") % {"name": name}
    if booking.arranger_id:
        return _("%(name)s, from the traveler’s profile") % {"name": name}
    return _("%(name)s, from your profile") % {"name": name}
