"""Which of a listing's offers a traveler could book. No other is shown, or sets a price to beat."""

from collections.abc import Hashable, Sequence
from copy import copy

from django.conf import settings

from bookings.core.states import Kind
from bookings.models import Booking, Search
from bookings.shopping import verify_gate
from bookings.shopping.shortlist import AnyOffer, serves
from travelagent.domain.offers import FlightOffer
from travelagent.domain.spelling import name_key


def eligible(booking: Booking, searches: Sequence[Search]) -> list[AnyOffer]:
    dropped = {_whoever_sells(offer) for offer in booking.dropped_offers}
    offers = [
        each
        for search in searches
        for each in verify_gate.verified(_with_register(booking, search))
        if _whoever_sells(each.identity) not in dropped
        and each.price.currency == settings.COMPANY_CURRENCY
        and (booking.change or serves(each, booking.request))
    ]
    return once_each(offers) if len(searches) > 1 else offers


def comparable(booking: Booking, search_id: int) -> list[AnyOffer]:
    """What a line's own search has, beside what the other suppliers answered to the same query."""
    search = Search.objects.get(pk=search_id)
    listing = booking.listings.filter(query=search.query).exclude(trip=None).last()
    return eligible(booking, listing.searches_with(search) if listing else [search])


def once_each(offers: Sequence[AnyOffer]) -> list[AnyOffer]:
    """Where suppliers sell the same thing, only one's offers of it are kept. Pure.

    That is the cheapest, or on a tie the first that holds. A fare with no name passes no policy.
    """
    sellers: dict[Hashable, str] = {}
    for offer in sorted(
        offers, key=lambda each: (_is_unnamed(each), each.price.amount, not each.holdable)
    ):
        sellers.setdefault(_product(offer), offer.supplier)
    return [offer for offer in offers if sellers[_product(offer)] == offer.supplier]


def _whoever_sells(identity: str) -> str:
    """A seat that the airline refused to one supplier is no likelier from another."""
    return identity.partition("|")[2].casefold()


def _product(offer: AnyOffer) -> Hashable:
    """Without the names of fares and rooms, which each supplier spells its own way."""
    if isinstance(offer, FlightOffer):
        return offer.refundable, *(
            (segment.flight, segment.departs_at, segment.cabin) for segment in offer.segments
        )
    return offer.refundable, name_key(offer.name)


def _is_unnamed(offer: AnyOffer) -> bool:
    return isinstance(offer, FlightOffer) and not all(
        journey.fare_family for journey in offer.slices
    )


def _with_register(booking: Booking, search: Search) -> Search:
    """A search made only to find an offer again never passes the verification gate."""
    if search.kind != Kind.HOTEL or search.register is not None:
        return search
    listed = Search.objects.filter(inquiries__listing__booking=booking, key=search.key)
    lent = copy(search)
    lent.register = listed.filter(register__isnull=False).values_list("register", flat=True).last()
    return lent
