"""Puts one query to every supplier at once. A slow or failing one does not hold up the rest."""

import math
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from bookings.core import timing
from bookings.engine.jobs import Job, Sleep
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Inquiry, Listing, Search
from bookings.providers import rate_limits, registry
from bookings.shopping import memberships, searches
from travelagent.suppliers.outcomes import Done, NotSent, Refused, Unknown
from travelagent.suppliers.protocols import Query

READING_TIME = timedelta(seconds=2)
"""Allowed for each reply, which a busy worker parses only when its turn comes."""
MAX_RESCUES_BEYOND_BUDGET = 20
"""Of one trip, in a day."""
TOO_SLOW = Unknown("too_slow", "Another supplier had answered, and this one was not waited for.")
NOT_STARTED = NotSent("too_slow", detail="Another supplier had answered before its turn came.")


def open_listing(
    booking: Booking, query: Query, *, only: str = "", current: bool = True
) -> Listing:
    """With `only`, it asks that one supplier. A listing for a booked trip is never current."""
    listing = booking.listings.create(kind=query.kind, query=query, current=current)
    suppliers = [only] if only else registry.switched_on(query.kind)
    Inquiry.objects.bulk_create(Inquiry(listing=listing, supplier=name) for name in suppliers)
    return listing


def pursue(
    booking: Booking, listings: list[Listing]
) -> Job[list[searches.Found]] | Sleep | searches.OverBudget | Listing | None:
    """What is left to do, or the listing that has failed. None once all results are in."""
    for listing in listings:
        _drop_slow_suppliers(listing)
        if listing.has_failed:
            return listing
    waits: list[datetime] = []
    ours: list[Inquiry] = []
    for inquiry in (asked for listing in listings for asked in listing.asked if not asked.given_up):
        match _secure_search(booking, inquiry):
            case datetime() as moment:
                waits.append(moment)
            case searches.OverBudget() if inquiry.listing.found:
                inquiry.count_failure(final=True)
            case searches.OverBudget() as over if not ours:
                return over
            case Search():
                ours.append(inquiry)
    if ours:
        return _ask_at_once(ours)
    return Sleep(min(waits), busy=True) if waits else None


def _drop_slow_suppliers(listing: Listing) -> None:
    """Once one supplier has offers, give up on any other that has failed or is overdue."""
    overdue = timezone.now() >= _patience_ends(listing)
    for inquiry in listing.asked:
        rival = any(other.offers for other in listing.asked if other is not inquiry)
        behind = inquiry.failures or (overdue and not inquiry.is_answered)
        if rival and behind and not inquiry.given_up:
            inquiry.count_failure(final=True)


def _secure_search(
    booking: Booking, inquiry: Inquiry
) -> Search | datetime | searches.OverBudget | None:
    """A new search for us to make, a time to look again, or None when the results are in."""
    now = timezone.now()
    if inquiry.due_at > now:
        return inquiry.due_at
    search = inquiry.search
    if search is None or not searches.is_alive(search):
        accounts = memberships.accounts_at(inquiry.supplier, booking)
        search = searches.find_shared(inquiry.supplier, inquiry.listing.query, accounts)
        if search is None:
            return _start_search(booking, inquiry)
        _attach(inquiry, search)
        _audit_search(booking, inquiry, "cache")
    if search.status == Search.Status.PENDING:
        # The booking that runs the search wakes us when it ends. Polling covers a lost wake-up.
        return min(search.expires_at, now + timedelta(seconds=1))
    return None


def _ask_at_once(inquiries: list[Inquiry]) -> Job[list[searches.Found]]:
    patience = max(_patience_ends(inquiry.listing) for inquiry in inquiries) - timezone.now()
    served = {inquiry.listing_id for inquiry in inquiries if inquiry.listing.found}
    turns = math.ceil(len(inquiries) / _at_once())
    lease = timing.lease() * turns + READING_TIME * len(inquiries)
    # Otherwise replies that are only waiting to be read would be searched for, and billed, again.
    ours = Search.objects.filter(pk__in=[inquiry.search_id for inquiry in inquiries])
    ours.update(expires_at=timezone.now() + lease)
    return Job(
        partial(_call_all, inquiries, patience.total_seconds(), served),
        partial(_record_all, inquiries),
        lease=lease,
        record_late=True,
    )


def _at_once() -> int:
    return max(int(settings.SEARCHES_AT_ONCE), 1)


def _patience_ends(listing: Listing) -> datetime:
    patience: timedelta = settings.SEARCH_PATIENCE
    return listing.created_at + patience


def _start_search(booking: Booking, inquiry: Inquiry) -> Search | datetime | searches.OverBudget:
    if not _is_owed_a_search(booking) and (over := searches.check_budget(booking.traveler)):
        return over
    if turn := rate_limits.admit(inquiry.supplier, searching=True):
        # Another supplier may have answered by then.
        limit = _patience_ends(inquiry.listing)
        return min(turn, limit) if limit > timezone.now() else turn
    search = searches.start(booking, inquiry.supplier, inquiry.listing.query, shared=True)
    if search is None:
        return timezone.now()
    _attach(inquiry, search)
    return search


def _is_owed_a_search(booking: Booking) -> bool:
    """A traveler's budget of searches never keeps them from a way home."""
    recent = booking.changes.filter(created_at__gt=timezone.now() - searches.BUDGET_PERIOD)
    return booking.rescue is not None and recent.count() <= MAX_RESCUES_BEYOND_BUDGET


def _call_all(inquiries: list[Inquiry], patience: float, served: set[int]) -> list[searches.Found]:
    """Search in parallel. Listings in `served` have offers, so they wait only `patience`."""
    pool, patience_ends = ThreadPoolExecutor(_at_once()), time.monotonic() + patience
    calls: dict[Future[searches.Found], int] = {
        pool.submit(copy_context().run, searches.call, inquiry.search): inquiry.listing_id
        for inquiry in inquiries
        if inquiry.search
    }
    # A straggler's thread ends by itself, at the adapter's deadline.
    pool.shutdown(wait=False)
    running = set(calls)
    while running:
        needed = any(calls[call] not in served for call in running)
        seconds = None if needed else max(patience_ends - time.monotonic(), 0)
        done, running = wait(running, seconds, FIRST_COMPLETED)
        if not done:
            break
        served |= {calls[call] for call in done if _has_offers(call.result())}
    results = [call.result() if call.done() else TOO_SLOW for call in calls]
    return [
        NOT_STARTED if call.cancel() else result
        for call, result in zip(calls, results, strict=True)
    ]


def _has_offers(result: searches.Found) -> bool:
    return isinstance(result, Done) and bool(result.value)


def _record_all(inquiries: list[Inquiry], booking: Booking, results: list[searches.Found]) -> None:
    for inquiry, result in zip(inquiries, results, strict=True):
        assert inquiry.search is not None
        searches.finish(booking, inquiry.search, result)
        if isinstance(result, Done):
            _audit_search(booking, inquiry, "supplier")
        else:
            inquiry.count_failure(final=isinstance(result, Refused))


def _attach(inquiry: Inquiry, search: Search) -> None:
    inquiry.search = search
    inquiry.save(update_fields=["search"])


def _audit_search(booking: Booking, inquiry: Inquiry, source: str) -> None:
    audit_decision(
        booking,
        "search",
        f"The {inquiry.listing.kind} search at {inquiry.supplier} was answered by the {source}",
        given=inquiry.listing.query.to_json(),
        rule="An identical search that is recent, or under way, is shared.",
        verdict={"source": source, "search": inquiry.search_id},
    )
