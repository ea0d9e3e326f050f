"""One person's flights and stays, in the order in which they happen. For calendars and e-mails."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from django.utils.text import slugify
from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.products.entries import Certainty, Entry
from bookings.core.states import DesiredState
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Reservation
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.protocols import Status


def entries_of(reservations: Sequence[Reservation], traveler_id: int) -> list[Entry]:
    """The live parts, plus cancelled entries for earlier ones that nothing has replaced."""
    entries = {
        entry.key: replace(entry, certainty=Certainty.CANCELLED)
        for part in _ever_booked(reservations, traveler_id)
        for offer in (as_sold(part), part.offer)
        for entry in _entries(part, offer)
    }
    for part in in_force(reservations, traveler_id):
        entries |= {entry.key: entry for entry in _entries(part, part.offer)}
    return sorted(entries.values(), key=_order)


def in_force(reservations: Sequence[Reservation], traveler_id: int) -> list[Reservation]:
    """The live part for each slot. A room that failed to cancel gives way to its replacement."""
    live = [part for part in _ever_booked(reservations, traveler_id) if part.is_live]
    live.sort(key=lambda part: part.desired_state != DesiredState.CANCEL)
    return list({part.slot: part for part in live}.values())


def last_booked(reservations: Sequence[Reservation], traveler_id: int) -> list[Reservation]:
    return list({part.slot: part for part in _ever_booked(reservations, traveler_id)}.values())


def as_sold(part: Reservation) -> AnyOffer | None:
    """Before the airline moved it. The reservation follows the airline, and its quote does not."""
    if part.retimed_at is None or part.quote is None:
        return part.offer
    return next((line.offer for line in part.quote.lines if line.place == part.place), part.offer)


def _ever_booked(reservations: Sequence[Reservation], traveler_id: int) -> list[Reservation]:
    theirs = (part for part in reservations if part.offer and part.traveler_id == traveler_id)
    return list(filter(_was_in_the_trip, theirs))


def _was_in_the_trip(part: Reservation) -> bool:
    """False for a duplicate, and for what a failed attempt bought and undid."""
    given_up = part.agreed is not None or part.status is Status.EXCHANGED
    ever_bought = part.status in BOUGHT or (part.record is not None and not part.is_live)
    return (
        part.quote_id is not None
        and ever_bought
        and (part.desired_state != DesiredState.CANCEL or given_up)
    )


def _entries(part: Reservation, offer: AnyOffer | None) -> Iterator[Entry]:
    assert offer is not None
    assert part.record is not None
    reference = _("Reference %(reference)s") % {"reference": part.record.reference}
    for entry in PRODUCTS[offer.kind].entries(offer, part.record, slugify(part.slot)):
        yield replace(entry, notes=(reference, *entry.notes))


def _order(entry: Entry) -> datetime:
    """A stay comes after the flights of its first day."""
    start = entry.starts
    if isinstance(start, datetime):
        return start.replace(tzinfo=UTC)
    return datetime.combine(start, datetime.max.time(), UTC)
