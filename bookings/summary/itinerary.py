"""One person's flights and stays, in the order in which they happen. For calendars and e-mails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum

from django.utils.text import slugify
from django.utils.translation import gettext as _

from bookings.core.states import DesiredState
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Reservation
from travelagent.domain.airports import find_airport
from travelagent.domain.offers import FlightOffer, HotelOffer, Segment
from travelagent.domain.seats import Seats, seats_of
from travelagent.formats import local
from travelagent.suppliers.protocols import Status


class Certainty(StrEnum):
    """The values of an iCalendar event's STATUS."""

    CONFIRMED = "CONFIRMED"
    TENTATIVE = "TENTATIVE"
    CANCELLED = "CANCELLED"


@dataclass(frozen=True)
class Entry:
    key: str
    """Its place in the trip, which whatever replaces it takes over."""
    title: str
    location: str
    starts: date
    """A flight's is a datetime in its airport's own zone."""
    ends: date
    notes: tuple[str, ...]
    certainty: Certainty

    @property
    def when(self) -> str:
        first = last = "day"
        if isinstance(self.starts, datetime) and isinstance(self.ends, datetime):
            first = "day time"
            last = "time" if self.starts.date() == self.ends.date() else first
        return f"{local(self.starts, first)} – {local(self.ends, last)}"

    @property
    def is_cancelled(self) -> bool:
        return self.certainty is Certainty.CANCELLED


def entries_of(reservations: Sequence[Reservation], traveler_id: int) -> list[Entry]:
    """What stands, and as cancelled, whatever once did and has nothing in its place."""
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
    """A room that would not cancel stands beside the one that replaced it, and gives way to it."""
    live = [part for part in _ever_booked(reservations, traveler_id) if part.is_live]
    live.sort(key=lambda part: part.desired_state != DesiredState.CANCEL)
    return list({part.slot: part for part in live}.values())


def last_booked(reservations: Sequence[Reservation], traveler_id: int) -> list[Reservation]:
    return list({part.slot: part for part in _ever_booked(reservations, traveler_id)}.values())


def as_sold(part: Reservation) -> FlightOffer | HotelOffer | None:
    """Before the airline moved it. The reservation follows the airline, and its quote does not."""
    if part.retimed_at is None or part.quote is None:
        return part.offer
    return next((line.offer for line in part.quote.lines if line.place == part.place), part.offer)


def seats_on(part: Reservation, segment: Segment) -> Seats:
    """Where the supplier's codes cannot be matched to flights, each is as bad as the worst."""
    if part.record is None:
        return Seats.NONE
    codes = part.record.segment_statuses or ()
    segments = part.offer.segments if isinstance(part.offer, FlightOffer) else ()
    if len(codes) == len(segments) and segment in segments:
        return seats_of([codes[segments.index(segment)]])
    return part.record.seats


def _ever_booked(reservations: Sequence[Reservation], traveler_id: int) -> list[Reservation]:
    theirs = (part for part in reservations if part.offer and part.traveler_id == traveler_id)
    return list(filter(_was_in_the_trip, theirs))


def _was_in_the_trip(part: Reservation) -> bool:
    """Unlike a duplicate, or what a failed attempt bought and undid."""
    given_up = part.agreed is not None or part.status is Status.EXCHANGED
    ever_bought = part.status in BOUGHT or (part.record is not None and not part.is_live)
    return (
        part.quote_id is not None
        and ever_bought
        and (part.desired_state != DesiredState.CANCEL or given_up)
    )


def _entries(part: Reservation, offer: FlightOffer | HotelOffer | None) -> Iterator[Entry]:
    record, slot = part.record, slugify(part.slot)
    assert record is not None
    reference = _("Reference %(reference)s") % {"reference": record.reference}
    if isinstance(offer, HotelOffer):
        yield Entry(
            key=slot,
            title=offer.name,
            location=offer.address or offer.city,
            starts=offer.check_in,
            ends=offer.check_out,
            notes=(reference, offer.room),
            certainty=_certainty(record.seats),
        )
    elif offer:
        tickets = [_("Ticket %(number)s") % {"number": ticket} for ticket in record.tickets]
        for way, journey in enumerate(offer.slices):
            for leg, segment in enumerate(journey.segments):
                origin, airport = segment.origin, find_airport(segment.origin)
                route = {"flight": segment.flight, "origin": origin, "to": segment.destination}
                yield Entry(
                    key=f"{slot}-{way}-{leg}",
                    title=_("%(flight)s, %(origin)s to %(to)s") % route,
                    location=f"{airport.name} ({origin})" if airport else origin,
                    starts=_at_airport(segment.departs_at, origin),
                    ends=_at_airport(segment.arrives_at, segment.destination),
                    notes=(reference, *tickets, segment.carrier_name),
                    certainty=_certainty(seats_on(part, segment)),
                )


def _certainty(seats: Seats) -> Certainty:
    known = {Seats.CONFIRMED: Certainty.CONFIRMED, Seats.NONE: Certainty.CANCELLED}
    return known.get(seats, Certainty.TENTATIVE)


def _at_airport(moment: datetime, code: str) -> datetime:
    airport = find_airport(code)
    return moment.astimezone(airport.zone) if airport else moment


def _order(entry: Entry) -> datetime:
    """A stay comes after the flights of its first day."""
    start = entry.starts
    if isinstance(start, datetime):
        return start.replace(tzinfo=UTC)
    return datetime.combine(start, datetime.max.time(), UTC)
