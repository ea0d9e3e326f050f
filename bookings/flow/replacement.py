"""After an airline gives no seat, its supplier is searched anew for what to offer instead."""

from functools import partial

from bookings import searches, traffic
from bookings.jobs import Job, Next, Rest
from bookings.models import Booking, Search
from bookings.states import Kind
from travelagent.suppliers.outcomes import Done, Recovery

NO_SEAT = (Recovery.REPLACE_OFFER, Recovery.AWAIT_SEATS)


def next_step(booking: Booking) -> Next | None:
    """It is tried once. If it fails, the alternatives come from the search before."""
    setback = booking.setback
    if setback is None or setback.recovery not in NO_SEAT or setback.searched:
        return None
    old = booking.reservations.get(pk=setback.reservation or 0).search
    if old is None or old.kind != Kind.FLIGHT:
        return None
    if turn := traffic.admit(old.supplier, searching=True):
        return Rest(turn, busy=True)
    search = searches.start(booking, old.supplier, old.query, shared=False)
    assert search is not None
    return Job(partial(searches.call, search), partial(_record, search))


def _record(search: Search, booking: Booking, found: searches.Found) -> None:
    searches.finish(booking, search, found)
    if booking.setback:
        booking.setback = booking.setback.replace(searched=True)
    listing = booking.listings.filter(query=search.query).exclude(trip=None).last()
    if listing and isinstance(found, Done):
        listing.renew(search)
