"""Which of a listing's offers a traveler could book. No other is shown, or sets a price to beat."""

from collections.abc import Hashable, Sequence
from copy import copy
from decimal import Decimal

from django.conf import settings

from bookings.core.products import PRODUCTS
from bookings.models import Booking, Search
from bookings.shopping import verify_gate
from travelagent.domain.offers import AnyOffer


def eligible(booking: Booking, searches: Sequence[Search]) -> list[AnyOffer]:
    dropped = {_without_supplier(offer) for offer in booking.dropped_offers}
    offers = [
        offer
        for search in searches
        for offer in verify_gate.verified(_with_register(booking, search))
        if _without_supplier(offer.identity) not in dropped
        and offer.price.currency == settings.COMPANY_CURRENCY
        and (booking.change or PRODUCTS[offer.kind].serves(offer, booking.request))
    ]
    return without_duplicates(offers) if len(searches) > 1 else offers


def comparable(booking: Booking, search_id: int) -> list[AnyOffer]:
    """The offers of a quote line's search, and of other suppliers' searches for the same query."""
    search = Search.objects.get(pk=search_id)
    listing = booking.listings.filter(query=search.query).exclude(trip=None).last()
    return eligible(booking, listing.searches_with(search) if listing else [search])


def without_duplicates(offers: Sequence[AnyOffer]) -> list[AnyOffer]:
    """Where suppliers sell the same thing, only one's offers of it are kept. Pure.

    That is the cheapest, or on a tie the first that holds. A fare with no name passes no policy.
    """
    sellers: dict[Hashable, str] = {}
    for offer in sorted(offers, key=_preference):
        sellers.setdefault(_thing_sold(offer), offer.supplier)
    return [offer for offer in offers if sellers[_thing_sold(offer)] == offer.supplier]


def _without_supplier(identity: str) -> str:
    """An offer's identity without its supplier: what one could not sell, another cannot either."""
    return identity.partition("|")[2].casefold()


def _thing_sold(offer: AnyOffer) -> Hashable:
    return PRODUCTS[offer.kind].supplier_neutral_key(offer)


def _preference(offer: AnyOffer) -> tuple[bool, Decimal, bool]:
    return not PRODUCTS[offer.kind].has_policy_facts(offer), offer.price.amount, not offer.holdable


def _with_register(booking: Booking, search: Search) -> Search:
    """Borrow an earlier search's register. One made only to find an offer again has none."""
    if search.register is not None or not verify_gate.claimed_ids(search):
        return search
    alike = Search.objects.filter(supplier=search.supplier, query=search.query)
    listed = alike.filter(inquiries__listing__booking=booking)
    lent = copy(search)
    lent.register = listed.filter(register__isnull=False).values_list("register", flat=True).last()
    return lent
