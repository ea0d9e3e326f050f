"""Tells the traveler of each document on their profile that an order will not carry."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError
from bookings.core.products import PRODUCTS
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking, Line, Quote, Reservation
from bookings.providers import gateway
from travelagent.domain.people import Documents
from travelagent.locales import as_company


@as_company()
def warnings(booking: Booking, lines: Sequence[Line]) -> list[str]:
    """Sentences for the quote's terms."""
    named = booking.arranger_id is not None or len(booking.party) > 1
    people = {person.pk: person for person in booking.party}
    found = []
    for line in lines:
        person, offer = people[line.traveler], line.offer
        opening = _("For %(name)s:") % {"name": person} if named else ""
        held, supplier = person.readable_documents or Documents(), gateway.supplier(offer.supplier)
        sentences = PRODUCTS[offer.kind].document_warnings(held, offer, supplier)
        found += [f"{opening} {sentence}".strip() for sentence in sentences]
    return list(dict.fromkeys(found))


def require_told(booking: Booking, quote: Quote) -> None:
    """A profile can be edited between the quote and its confirmation."""
    if untold := [text for text in warnings(booking, quote.lines) if text not in quote.terms]:
        remedy = _("This quote does not say so. Choose again for one that does.")
        raise ConflictError("stale_quote", " ".join([*untold, remedy]))


@as_company()
def tell_if_untold(booking: Booking, part: Reservation) -> None:
    """Warn as the order is sent, since the profile or the offer can change after consent."""
    if not (part.offer and part.traveler_id and booking.quote):
        return
    line = Line(offer=part.offer, search=0, traveler=part.traveler_id, slot=part.slot)
    if untold := [text for text in warnings(booking, [line]) if text not in booking.quote.terms]:
        message = say(booking, "omitted_documents", warnings=untold, traveler_id=part.traveler_id)
        subject = _("a travel document is not in your booking")
        notices.send(booking, message, subject=subject, link_label=_("See the trip"))
