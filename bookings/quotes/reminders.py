"""What becomes of a traveler's accessibility needs and loyalty numbers on this trip.

These sentences are worked out for each reader, and are in no quote, message or audit event: an
approver must not learn even that there are needs.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.states import State
from bookings.engine.access import may_act_for
from bookings.models import Booking
from bookings.providers import gateway
from bookings.quotes import loyalty
from travelagent.accounts.models import User
from travelagent.domain.offers import AnyOffer
from travelagent.domain.people import Documents
from travelagent.domain.preferences import HOTEL_PROGRAMMES


def reminders_for(booking: Booking, viewer: User) -> list[str]:
    found = []
    for person in booking.party:
        held = person.readable_documents or Documents()
        has_any = held.needs or held.loyalty or held.hotel_loyalty
        if not has_any or not may_act_for(viewer, [person]):
            continue
        opening = "" if person == viewer else _("For %(name)s:") % {"name": person}
        sentences = list(loyalty.sentences(booking, person))
        for offer, is_booked in _offers_of(booking, person):
            sentences += _reminders(held, offer, is_booked=is_booked)
        found += [f"{opening} {sentence}".strip() for sentence in sentences]
    return list(dict.fromkeys(found))


def _offers_of(booking: Booking, person: User) -> Iterator[tuple[AnyOffer, bool]]:
    is_open = booking.state in (State.QUOTED, State.AWAITING_APPROVAL) or booking.quotes_change
    for line in booking.quote.lines if booking.quote and is_open else ():
        if line.traveler == person.pk:
            yield line.offer, False
    for part in booking.trip_parts():
        if part.offer and part.traveler_id == person.pk and part.is_live:
            yield part.offer, True


def _reminders(held: Documents, offer: AnyOffer, *, is_booked: bool) -> Iterator[str]:
    product, vendor = PRODUCTS[offer.kind], {"vendor": offer.vendor}
    if product.needs_of(held) and not offer.is_exchange:
        if not gateway.supplier(offer.supplier).capabilities.accessibility_needs:
            text = _(
                "This booking cannot carry your accessibility needs. "
                "Tell %(vendor)s yourself, at least 48 hours ahead."
            )
        elif is_booked:
            text = _(
                "The accessibility needs that were in your profile at booking went to %(vendor)s "
                "as a request. Ask them to confirm it."
            )
        else:
            text = _("Your accessibility needs will go to %(vendor)s as a request.")
        yield text % vendor
    for card in held.hotel_loyalty:
        if card.programme == product.programme_of(offer):
            text = _("Give %(vendor)s your %(programme)s number at check-in, to earn points.")
            yield text % {"programme": HOTEL_PROGRAMMES[card.programme].name, **vendor}
