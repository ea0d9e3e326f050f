"""Every option of a listing, as a view of its stored searches. Reading it writes nothing.

Only the best few and what was chosen have rows. Any other is found again by its id.
"""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from bookings.core.products import PRODUCTS
from bookings.models import Booking, Listing, Option
from bookings.shopping import policy_gate
from bookings.shopping.eligibility import eligible
from bookings.shopping.plans.slots import slot_of
from bookings.shopping.preferences import preferences_for
from bookings.shopping.shortlist import Candidate, price_of, rank
from travelagent.domain.offers import AnyOffer

ADDED = 1000
"""The position of an option that has a row only because the traveler chose it."""
_HALF = 18
"""An id's first characters stand for its listing, and the others for its offer."""


@dataclass
class Results:
    booking: Booking
    listing: Listing
    saved: list[Option]

    @cached_property
    def judged(self) -> list[Candidate]:
        return rejudge(self.booking, self.listing)

    @cached_property
    def options(self) -> list[Option]:
        """The best few, and then all others that the policy and the wishes allow, by rank."""
        booking, listing = self.booking, self.listing
        if booking.offers_only_plans or booking.rescue or not self.judged:
            return self.saved
        judged = at_same_venue(booking, self.judged) or self.judged
        fitting = rank(judged, booking.sought, preferences_for(booking)).fitting
        if listing.refined and listing.refined.by_price:
            fitting.sort(key=price_of)
        others = {(found.offer.supplier, found.offer.id): found for found in fitting}
        for option in self.saved:
            others.pop((option.offer.supplier, option.offer.id), None)
        return [*self.saved, *(as_option(listing, found, ADDED) for found in others.values())]

    def same_offer(self, option_id: str) -> Option | None:
        """Its option for the offer that an option of this or an earlier listing stood for."""
        wanted = option_id[_HALF:]
        return next((option for option in self.options if str(option.pk)[_HALF:] == wanted), None)


def on_offer(booking: Booking) -> dict[str, Results]:
    """By kind. The options of whole plans come from many listings, and are taken together."""
    found: dict[str, Results] = {}
    for option in booking.shown_options():
        results = found.setdefault(option.offer.kind, Results(booking, option.listing, []))
        results.saved.append(option)
    return found


def find_options(booking: Booking, ids: Collection[str]) -> list[Option]:
    """Those of the ids that can be chosen now. Not all have been saved."""
    found = []
    for results in on_offer(booking).values():
        unsaved = set(ids) - {str(option.pk) for option in results.saved}
        is_further = any(is_of(results.listing, option_id) for option_id in unsaved)
        listed = results.options if is_further else results.saved
        found += [option for option in listed if str(option.pk) in ids]
    return found


def is_of(listing: Listing, option_id: str) -> bool:
    return option_id[:_HALF] == str(UUID(bytes=_digest_of(listing) + bytes(8)))[:_HALF]


def as_option(listing: Listing, candidate: Candidate, position: int) -> Option:
    return Option(
        id=UUID(bytes=_digest_of(listing) + _digest(*_key(candidate.offer))),
        listing=listing,
        position=position,
        offer=candidate.offer,
        verdict=candidate.verdict,
    )


def rejudge(booking: Booking, listing: Listing) -> list[Candidate]:
    """By the policy of the moment, without a record. A choice is judged again, with one."""
    slot = slot_of(booking.request, listing.query) if PRODUCTS[listing.kind].is_lodging else ""
    return policy_gate.preview(booking, eligible(booking, listing.searches), booking.choices, slot)


def at_same_venue(booking: Booking, judged: Sequence[Candidate]) -> list[Candidate]:
    """During a change: what the policy allows at the place that is booked."""
    part = booking.change and booking.change.part
    if not (part and (booked := part.offer)):
        return []
    allowed = (candidate for candidate in judged if not candidate.hidden)
    return [found for found in allowed if PRODUCTS[booked.kind].is_same_venue(booked, found.offer)]


def _key(offer: AnyOffer) -> tuple[str, ...]:
    """Some suppliers number each search's offers from 1, so the id alone could be another's."""
    return offer.supplier, offer.id, offer.name, str(offer.price.amount)


def _digest_of(listing: Listing) -> bytes:
    return _digest(listing.booking_id, listing.pk)


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b("|".join(map(str, parts)).encode(), digest_size=8).digest()
