"""What a traveler agrees to besides the price, and what counts as a change to it. Pure."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from bookings.core.products import PRODUCTS
from bookings.core.products.base import TermChange
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Offer
from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import CancellationTerms

PREPAID_RISK = (
    "If the ticket could not be voided afterwards, the {noun} is booked first. "
    "It would then stay booked, and be paid for, even if the ticket failed."
)
SEVERAL_RISK = (
    "Tickets and rooms are bought one after another. If one fails, any that could not be undone "
    "for nothing stays booked, and is paid for."
)


class Repricing(Value):
    """A quote's lines beside their prices just before buying. Each tuple has one entry a line."""

    quoted: tuple[Offer, ...]
    priced: tuple[Offer, ...]
    found_again: tuple[bool, ...]
    placed: tuple[bool, ...]
    quoted_at: datetime
    now: datetime

    def facts(self) -> dict[str, Any]:
        offers = {"__all__": {"payload"}}
        return self.model_dump(mode="json", exclude={"quoted": offers, "priced": offers})


def objections(check: Repricing) -> list[tuple[int, TermChange]]:
    """Each change that stops the booking, with the position of its line."""
    lines = zip(check.quoted, check.priced, check.found_again, check.placed, strict=True)
    return [
        (position, change)
        for position, (old, new, found_again, placed) in enumerate(lines)
        if not placed
        for change in changes(old, new, quoted_at=check.quoted_at, now=check.now)
        # An offer that was found again is bought if it is no worse. The original offer must not
        # change at all.
        if change.worse or not found_again
    ]


def terms_of(
    offers: Sequence[AnyOffer],
    kept: Sequence[AnyOffer],
    request: TripRequest,
    now: datetime,
    *,
    people: int,
) -> list[str]:
    """`offers` has one entry for each thing that is bought, and so repeats itself for a party."""
    terms = [f"{part.name} is already booked, is kept, and costs {part.price}." for part in kept]
    if people > 1:
        terms.append(f"Each of the {people} travelers gets a reservation of their own.")
    distinct = _distinct(offers)
    for offer in distinct:
        alike = sum(other.kind == offer.kind for other in distinct) > 1
        own = PRODUCTS[offer.kind].terms(offer)
        terms += [f"{offer.name}: {term}" if alike else term for term in own]
    whole = [*offers, *kept]
    terms += [*_risks(offers, now), *_remarks(_distinct(whole))]
    for kind, product in PRODUCTS.items():
        if product.is_wanted(request) and not any(offer.kind == kind for offer in whole):
            terms.append(f"No {kind} is included.")
    skipped = (stop.place.city for stop in request.stops if request.wants_hotel and not stop.hotel)
    terms += [f"No hotel in {city} is included, as you asked." for city in skipped]
    total = Money.total((offer.price for offer in whole), whole[0].price.currency)
    if request.budget and request.budget.currency == total.currency and request.budget < total:
        terms.append(f"This is {total - request.budget} over your budget of {request.budget}.")
    return terms


def _distinct(offers: Sequence[AnyOffer]) -> list[AnyOffer]:
    return list({offer.identity: offer for offer in offers}.values())


def _risks(offers: Sequence[AnyOffer], now: datetime) -> Iterator[str]:
    """What could stay bought if a later purchase failed, given the saga's order of purchases."""
    products = [PRODUCTS[offer.kind] for offer in offers]
    final = [
        PRODUCTS[offer.kind] for offer in offers if PRODUCTS[offer.kind].costs_to_undo(offer, now)
    ]
    prepaid = [product.noun for product in final if not product.is_transport]
    if any(product.is_transport for product in products):
        yield from (PREPAID_RISK.format(noun=noun) for noun in dict.fromkeys(prepaid))
    if len(prepaid) > 1 or len(final) - len(prepaid) > 1:
        yield SEVERAL_RISK


def _remarks(trip: Sequence[AnyOffer]) -> list[str]:
    return [remark for product in PRODUCTS.values() for remark in product.remarks(trip)]


def change_terms(
    old: AnyOffer, new: AnyOffer, release: CancellationTerms | None, whole: Sequence[AnyOffer]
) -> list[str]:
    """`whole` is the person's trip as it would be."""
    product = PRODUCTS[new.kind]
    terms = product.exchange_terms(old, new) if new.is_exchange else []
    if release:
        terms.append(
            f"The new {product.noun} is booked first. "
            f"Only then is the old one at {old.name} cancelled: {what_comes_back(release)}."
        )
    return [*terms, *product.terms(new), *product.clashes(old, new, whole), *_remarks(whole)]


def what_comes_back(terms: CancellationTerms) -> str:
    """Void, refund, credit and penalty are different things, and each is named as what it is."""
    if terms.void:
        clauses = [f"the ticket is voided, and {terms.refund} comes back"]
    else:
        clauses = [f"{terms.refund} is refunded" if terms.refund else "no money is refunded"]
    if terms.credit:
        clauses.append(f"{terms.credit} becomes airline credit")
    if terms.penalty or not terms.credit_lost:
        clauses.append(f"{terms.penalty} is lost" if terms.penalty else "nothing is lost")
    return "; ".join([*clauses, *of_spent_credit(terms)])


def of_spent_credit(terms: CancellationTerms) -> Iterator[str]:
    """What a cancellation does with the airline credit that paid for the ticket."""
    if terms.credit_restored:
        yield f"{terms.credit_restored} of the airline credit that paid for it comes back as credit"
    if terms.credit_lost:
        yield f"{terms.credit_lost} of the airline credit that paid for it is lost"


def changes(
    old: AnyOffer, new: AnyOffer, *, quoted_at: datetime, now: datetime
) -> list[TermChange]:
    found = []
    if new.base_price != old.base_price:
        name = f"Before seats and bags, {old.name}" if old.extras else old.name
        found.append(_price_change(name, old.base_price, new.base_price))
    for_sale = {extra.identity: extra for extra in new.extras}
    for extra in old.extras:
        if (current := for_sale.get(extra.identity)) is None:
            found.append(TermChange(f"{extra.name} is no longer available."))
        elif current.price != extra.price:
            found.append(_price_change(extra.name, extra.price, current.price))
        elif not set(current.disclosures) <= set(extra.disclosures):
            found.append(TermChange(f"The conditions of {extra.name} have changed."))
    if old.credit and not new.credit:
        found.append(TermChange(f"{old.vendor} does not take the {old.credit.name} for this fare."))
    elif old.credit and new.credit and new.credit.amount != old.credit.amount:
        pays = f"pays {new.paid_by_credit}, not {old.paid_by_credit}"
        found.append(TermChange(f"The {old.credit.name} {pays}."))
    if new.identity != old.identity:
        found.append(
            TermChange(f"The supplier offers another fare or room in place of {old.name}.")
        )
    if old.kind == new.kind:
        found += PRODUCTS[old.kind].term_changes(old, new, quoted_at, now)
    return found


def _price_change(name: str, old: Money, new: Money) -> TermChange:
    dearer = new.currency != old.currency or old < new
    return TermChange(f"{name} now costs {new}, not {old}.", dearer)
