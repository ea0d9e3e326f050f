"""Finds what to offer in place of an attempt that failed, before the traveler is told of it."""

from functools import partial

from bookings.core.products import PRODUCTS
from bookings.engine.jobs import Job, Next, Sleep
from bookings.models import Booking, Search
from bookings.providers import rate_limits
from bookings.shopping import searches
from bookings.shopping.plans import replanning
from travelagent.suppliers.outcomes import Done, Recovery

NO_SEAT = (Recovery.REPLACE_OFFER, Recovery.AWAIT_SEATS)


def next_step(booking: Booking) -> Next | None:
    return _search_anew(booking) or replanning.next_step(booking)


def _search_anew(booking: Booking) -> Next | None:
    """Search once more after an airline gives no seat. If that fails, the old results are used."""
    failure = booking.failure
    if failure is None or failure.recovery not in NO_SEAT or failure.searched:
        return None
    old = booking.reservations.get(pk=failure.reservation or 0).search
    if old is None or not PRODUCTS[old.kind].is_transport:
        return None
    if turn := rate_limits.admit(old.supplier, searching=True):
        return Sleep(turn, busy=True)
    search = searches.start(booking, old.supplier, old.query, shared=False)
    assert search is not None
    return Job(partial(searches.call, search), partial(_record, search))


def _record(search: Search, booking: Booking, found: searches.Found) -> None:
    searches.finish(booking, search, found)
    if booking.failure:
        booking.failure = booking.failure.replace(searched=True)
    listing = booking.listings.filter(query=search.query).exclude(trip=None).last()
    if listing and isinstance(found, Done):
        listing.renew(search)
