"""Tells the traveler of each document on their profile that a flight's order will not carry.

The adapter that builds the order says what it sends. No sentence here holds a document's number.
"""

from collections.abc import Iterator, Sequence
from typing import cast

from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking, Line, Quote, Reservation
from bookings.providers import gateway
from travelagent.domain.airports import find_airport
from travelagent.domain.alliances import are_allied
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents
from travelagent.locales import as_company
from travelagent.suppliers.gds.travelers import crosses_a_border
from travelagent.suppliers.protocols import FlightSupplier

TSA_COUNTRIES = frozenset({"US", "PR", "VI", "GU", "AS", "MP"})
"""Where a Known Traveler number counts at security."""


@as_company()
def warnings(booking: Booking, lines: Sequence[Line]) -> list[str]:
    """Sentences for the quote's terms."""
    named = booking.arranger_id is not None or len(booking.party) > 1
    people = {person.pk: person for person in booking.party}
    found = []
    for line in lines:
        if isinstance(line.offer, FlightOffer):
            person = people[line.traveler]
            opening = _("For %(name)s:") % {"name": person} if named else ""
            sentences = _omissions(person.readable_documents or Documents(), line.offer)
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


def _omissions(held: Documents, offer: FlightOffer) -> Iterator[str]:
    airline = {"airline": offer.airline_name}
    passport = held.passport if crosses_a_border(offer) else None
    expiring = passport is not None and passport.expires_on < offer.last_day
    if offer.change_cost is not None:  # A change keeps the order's documents, and sends none.
        if expiring:
            yield _("Your passport expires before the changed journey ends. Renew it first.")
        return
    sent = cast(FlightSupplier, gateway.supplier(offer.supplier)).documents_sent(held, offer)
    if expiring:
        text = _(
            "Your passport expires before this journey ends, so it is left out of the booking "
            "with %(airline)s. Renew it, and give the airline the new one before you fly."
        )
        yield text % airline
    elif passport and not sent.passport:
        text = _(
            "Your passport is left out of the booking with %(airline)s, which cannot carry it. "
            "Give it to the airline at check-in."
        )
        yield text % airline
    if held.known_traveler_number and not sent.known_traveler_number and _passes_the_tsa(offer):
        text = _(
            "Your Known Traveler number is left out of the booking with %(airline)s, which "
            "cannot carry it. Give it to the airline before you check in."
        )
        yield text % airline
    for programme in _omitted_programmes(held, sent, offer):
        text = _(
            "Your %(programme)s loyalty number is left out of the booking with %(airline)s. "
            "To earn miles with it, give it to the airline."
        )
        yield text % {"programme": programme, **airline}


def _omitted_programmes(held: Documents, sent: Documents, offer: FlightOffer) -> Iterator[str]:
    """Omitted loyalty programmes of the trip's airlines, and of allies if no number is sent."""
    flying = {offer.airline}
    for segment in offer.segments:
        flying |= {segment.carrier, segment.operating_carrier or segment.carrier}
    for account in held.loyalty:
        allied = not sent.loyalty and any(are_allied(account.airline, code) for code in flying)
        if account not in sent.loyalty and (account.airline in flying or allied):
            yield account.airline


def _passes_the_tsa(offer: FlightOffer) -> bool:
    origins = (find_airport(segment.origin) for segment in offer.segments)
    return any(airport is None or airport.country in TSA_COUNTRIES for airport in origins)
