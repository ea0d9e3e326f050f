"""Asks a supplier for an offer's seats and bags, and says what policy makes of each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.utils import timezone

from bookings.core import timing
from bookings.core.states import State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import mark_due, request_work
from bookings.models import Booking, ExtrasListing, Search
from bookings.providers import gateway, rate_limits
from bookings.shopping import policy_gate, searches
from bookings.shopping.memberships import accounts_at
from policy import engine
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.domain.extras import Extra, ExtrasOnSale
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.outcomes import Done, Failure, Outcome, Recovery, Refused

Status = ExtrasListing.Status

FRESH_FOR = timedelta(minutes=5)
MAX_LISTINGS = 20
"""Kept for one booking. The oldest makes room."""


@dataclass(frozen=True)
class ExtraOption:
    """A seat or a bag, for one traveler."""

    id: str
    traveler: int
    extra: Extra
    policy: engine.Outcome = engine.Outcome.ALLOWED


def are_sold_with(booking: Booking, offer: AnyOffer) -> bool:
    """Never with what changes a booked trip, or is added to one."""
    return not booking.change_id and gateway.supplier(offer.supplier).capabilities.extras


def id_of(booking: Booking, offer: AnyOffer, traveler: int, extra: Extra) -> str:
    """It stays the same when the supplier is asked again."""
    key = repr((str(booking.pk), offer.identity, traveler, extra.identity))
    return str(UUID(bytes=hashlib.sha256(key.encode()).digest()[:16]))


def listing_for(booking: Booking, offer: AnyOffer) -> ExtrasListing | None:
    listings = booking.extras_listings.defer("on_sale")
    return next((row for row in listings if row.offer.identity == offer.identity), None)


def is_fresh(listing: ExtrasListing) -> bool:
    read_at = listing.read_at if listing.status == Status.READY else None
    return read_at is not None and timezone.now() - read_at < FRESH_FOR


def ask(booking: Booking, offer: AnyOffer, search_id: int) -> ExtrasListing:
    """Have a worker ask the supplier, unless it has answered lately or is being asked."""
    listing = listing_for(booking, offer)
    if listing and (listing.is_pending or is_fresh(listing)):
        return listing
    if listing is None:
        newest = booking.extras_listings.order_by("-pk").values_list("pk", flat=True)
        booking.extras_listings.filter(pk__in=list(newest[MAX_LISTINGS - 1 :])).delete()
        listing = ExtrasListing(booking=booking)
    listing.offer, listing.search_id = offer.with_extras(()).replace(payload={}), search_id
    listing.status, listing.failures, listing.due_at = Status.ASKING, 0, timezone.now()
    listing.save()
    mark_due(booking)
    return listing


def ask_for_quote(booking: Booking, purpose: ExtrasListing.Purpose) -> None:
    """The booking is busy until the extras of all its quote's offers are known."""
    assert booking.quote is not None
    lines = {line.offer.identity: line for line in booking.quote.lines}.values()
    asked = [
        ask(booking, line.offer, line.search).pk
        for line in lines
        if are_sold_with(booking, line.offer)
    ]
    booking.extras_listings.filter(pk__in=asked).update(quote=booking.quote, purpose=purpose)
    request_work(booking)


def awaited(booking: Booking) -> list[ExtrasListing]:
    """Those that were asked for on behalf of the quote that is on screen."""
    if booking.state != State.QUOTED:
        return []
    return list(booking.extras_listings.filter(quote=booking.quote_id))


def options(
    booking: Booking, offer: AnyOffer, person: User, extras: Sequence[Extra]
) -> list[ExtraOption]:
    """Each with what policy would ask because of it alone. Alike ones are judged once."""
    samples = {(extra.kind, extra.price, extra.covers): extra for extra in extras}
    offers = [offer.with_extras(()), *(offer.with_extras([extra]) for extra in samples.values())]
    trip = policy_gate.trip_of(booking, person, booking.choices)
    plain, *verdicts = engine.judge_offers(policy_for_today(), trip, offers)
    broken = {finding.rule for finding in plain.findings}
    outcomes = {
        key: next(
            (finding.outcome for finding in verdict.findings if finding.rule not in broken),
            engine.Outcome.ALLOWED,
        )
        for key, verdict in zip(samples, verdicts, strict=True)
    }
    return [
        ExtraOption(
            id_of(booking, offer, person.pk, extra),
            person.pk,
            extra,
            outcomes[extra.kind, extra.price, extra.covers],
        )
        for extra in extras
    ]


def next_step(booking: Booking, listing: ExtrasListing, *, busy: bool) -> Next:
    offer, is_expired = listing.offer, listing.status == Status.EXPIRED
    if listing.due_at > timezone.now():
        return Sleep(listing.due_at, busy)
    if turn := rate_limits.admit(offer.supplier, searching=is_expired):
        return Sleep(turn, busy)
    if is_expired:
        return _find_again(booking, listing, busy=busy)
    call = partial(gateway.call, offer.supplier, lambda adapter: adapter.list_extras(offer))
    return Job(call, partial(_record_extras, listing.pk), quiet=not busy)


def _record_extras(pk: int, booking: Booking, outcome: Outcome[ExtrasOnSale]) -> None:
    listing = booking.extras_listings.filter(pk=pk).first()
    if listing is None:
        return
    if isinstance(outcome, Done):
        listing.status, listing.on_sale = Status.READY, outcome.value
        listing.read_at = timezone.now()
    elif outcome.recovery is Recovery.SEARCH_AGAIN and listing.status == Status.ASKING:
        listing.status = Status.EXPIRED
        searches.stop_sharing(listing.search_id)
    else:
        _fail(listing, outcome)
    listing.save()


def _fail(listing: ExtrasListing, failure: Failure) -> None:
    listing.count_failure(final=isinstance(failure, Refused))
    if listing.failures >= timing.READ_ATTEMPTS:
        is_gone = failure.recovery in (Recovery.SEARCH_AGAIN, Recovery.DROP_OFFER)
        listing.status = Status.GONE if is_gone else Status.FAILED


def _find_again(booking: Booking, listing: ExtrasListing, *, busy: bool) -> Next:
    """The new search is shared, so that it serves the booking's other options too."""
    supplier, query = listing.offer.supplier, listing.search.query
    search = searches.find_shared(supplier, query, accounts_at(supplier, booking))
    if search and search.status == Search.Status.DONE:
        _take_offer(listing, search, Done(search.offers))
    elif search is None and searches.check_budget(booking.traveler):
        listing.status = Status.FAILED
    elif search is None and (search := searches.start(booking, supplier, query, shared=True)):
        record = partial(_record_search, listing.pk, search)
        return Job(partial(searches.call, search), record, quiet=not busy)
    else:  # Another booking is making the same search.
        return Sleep(timezone.now() + timing.backoff(1), busy)
    listing.save()
    return Continue()


def _record_search(pk: int, search: Search, booking: Booking, found: searches.Found) -> None:
    searches.finish(booking, search, found)
    if listing := booking.extras_listings.filter(pk=pk).first():
        _take_offer(listing, search, found)
        listing.save()


def _take_offer(listing: ExtrasListing, search: Search, found: searches.Found) -> None:
    if not isinstance(found, Done):
        _fail(listing, found)
    elif same := [offer for offer in found.value if offer.identity == listing.offer.identity]:
        listing.offer = min(same, key=lambda offer: offer.price.amount).replace(payload={})
        listing.search, listing.status = search, Status.FOUND_AGAIN
    else:
        listing.status = Status.GONE
