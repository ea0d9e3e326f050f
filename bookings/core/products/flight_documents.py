"""Which of a traveler's documents a flight's order will not carry. Pure.

The adapter that builds the order says what it sends. No sentence here holds a document's number.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from travelagent.domain.airports import find_airport
from travelagent.domain.alliances import are_allied
from travelagent.domain.offers import FlightOffer
from travelagent.domain.people import Documents
from travelagent.suppliers.gds.travelers import crosses_a_border
from travelagent.suppliers.protocols import FlightSupplier

TSA_COUNTRIES = frozenset({"US", "PR", "VI", "GU", "AS", "MP"})
"""Where a Known Traveler number counts at security."""


def warnings(held: Documents, offer: FlightOffer, supplier: FlightSupplier) -> Iterator[str]:
    airline = {"airline": offer.airline_name}
    passport = held.passport if crosses_a_border(offer) else None
    expiring = passport is not None and passport.expires_on < offer.last_day
    if offer.change_cost is not None:  # A change keeps the order's documents, and sends none.
        if expiring:
            yield _("Your passport expires before the changed journey ends. Renew it first.")
        return
    sent = supplier.documents_sent(held, offer)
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
