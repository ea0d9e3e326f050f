"""Refuses a second ticket on the same flight, and finds the other trips that a quote overlaps."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError
from bookings.core.products import PRODUCTS
from bookings.core.states import State
from bookings.engine.access import visible_bookings
from bookings.messaging.replies import say
from bookings.models import Booking, Line, PurchaseLock
from bookings.quotes import commitments
from bookings.quotes.commitments import Commitment
from travelagent.accounts.models import User
from travelagent.domain.offers import AnyOffer, Segment
from travelagent.formats import local


@dataclass(frozen=True)
class Overlap:
    """Another trip of someone who travels on the quote."""

    traveler: User
    trip: Booking
    first_day: date
    last_day: date
    is_visible: bool = True
    """Whether the viewer may see that trip. A companion often may not."""


def lock_travelers(lines: Iterable[Line]) -> None:
    """Until the transaction ends, no other booking can begin to buy for these people."""
    people = sorted({line.traveler for line in lines})
    PurchaseLock.objects.bulk_create(
        [PurchaseLock(traveler_id=person, taken_at=timezone.now()) for person in people],
        update_conflicts=True,
        unique_fields=["traveler"],
        update_fields=["taken_at"],
    )


def check(booking: Booking, lines: Sequence[Line]) -> list[Overlap]:
    """Refuse a second ticket on a flight, and return any other overlap.

    A ticket that the line changes or replaces does not count, and nor does an earlier attempt's.
    """
    others = commitments.around(lines)
    for other in others:
        for line in lines:
            if other.traveler_id == line.traveler and not _gives_way(other, booking, line):
                for segment in _added_flights(booking, line):
                    if any(segment.is_same_flight(held) for held in other.seats_held):
                        raise _already_booked(booking, other, segment)
    return _overlaps(booking, lines, others)


def disclose(
    booking: Booking, overlaps: list[Overlap], trips_shown: Collection[str] | None
) -> None:
    """At a confirmation. A page says which trips it showed; any other caller is told of them."""
    if trips_shown is None:
        if overlaps:
            say(booking, "overlapping_trips", overlaps=overlaps)
    elif any(str(overlap.trip.pk) not in trips_shown for overlap in overlaps):
        raise ConflictError(
            "stale_quote", _("This quote now overlaps another trip. Check it again.")
        )


def overlaps_of(bookings: Collection[Booking]) -> dict[UUID, list[Overlap]]:
    """For each booking whose quote is still to be bought, as things stand now."""
    quoted = {
        booking: booking.quote.lines
        for booking in bookings
        if booking.quote and _has_open_quote(booking)
    }
    if not quoted:
        return {}
    others = commitments.around([line for lines in quoted.values() for line in lines])
    return {booking.pk: _overlaps(booking, lines, others) for booking, lines in quoted.items()}


def overlaps_seen_by(viewer: User, bookings: Collection[Booking]) -> dict[UUID, list[Overlap]]:
    found = overlaps_of(bookings)
    trips = {overlap.trip.pk for overlaps in found.values() for overlap in overlaps}
    allowed = visible_bookings(viewer).filter(pk__in=trips) if trips else Booking.objects.none()
    visible = set(allowed.values_list("pk", flat=True))
    return {
        booking: [replace(overlap, is_visible=overlap.trip.pk in visible) for overlap in overlaps]
        for booking, overlaps in found.items()
    }


def _has_open_quote(booking: Booking) -> bool:
    considers_change = booking.state == State.CONFIRMED and booking.quotes_change
    return considers_change or booking.state in (State.QUOTED, State.AWAITING_APPROVAL)


def _gives_way(other: Commitment, booking: Booking, line: Line) -> bool:
    part = other.reservation
    if other.booking != booking or part is None:
        return other.booking == booking
    is_being_bought = booking.state == State.CHANGING and part.quote_id == booking.quote_id
    return booking.change is None or is_being_bought or part.pk == line.replaces


def _added_flights(booking: Booking, line: Line) -> Iterable[Segment]:
    changed = booking.reservation(line.replaces).offer if line.replaces else None
    kept = changed.segments if changed else ()
    return (new for new in line.offer.segments if not any(map(new.is_same_flight, kept)))


def _already_booked(booking: Booking, other: Commitment, segment: Segment) -> ConflictError:
    person = next(person for person in booking.party if person.pk == other.traveler_id)
    if other.booking == booking:
        clash = _("%(name)s already has a ticket for %(flight)s on %(day)s, on this trip.")
    elif booking.party == [person] and not booking.arranger_id:
        clash = _("You are already booked on %(flight)s on %(day)s, on another trip.")
    else:
        clash = _("%(name)s is already booked on %(flight)s on %(day)s, on another trip.")
    facts = {"name": person, "flight": segment.flight, "day": local(segment.departs_at, "day")}
    remedy = _("Choose other flights, or change or cancel that trip first.")
    link = other.booking.get_absolute_url()
    return ConflictError("already_booked", f"{clash % facts} {remedy}", link=link)


def _overlaps(booking: Booking, lines: Sequence[Line], others: list[Commitment]) -> list[Overlap]:
    found = []
    for person in booking.party:
        quoted = [line.offer for line in lines if line.traveler == person.pk]
        trips: dict[Booking, list[AnyOffer]] = {}
        for other in others:
            if other.traveler_id == person.pk and other.booking != booking:
                trips.setdefault(other.booking, []).append(other.offer)
        for trip, offers in trips.items():
            if _begins_before_end(quoted, offers) and _begins_before_end(offers, quoted):
                first_day = min(offer.first_day for offer in offers)
                last_day = max(offer.last_day for offer in offers)
                found.append(Overlap(person, trip, first_day, last_day))
    return sorted(found, key=lambda overlap: (overlap.first_day, overlap.trip.created_at))


def _begins_before_end(trip: Sequence[AnyOffer], other: Sequence[AnyOffer]) -> bool:
    ends = [end for _start, end in map(_period, other)]
    return any(_is_earlier(start, end) for start, _end in map(_period, trip) for end in ends)


def _period(offer: AnyOffer) -> tuple[datetime, datetime]:
    return PRODUCTS[offer.kind].period(offer)


def _is_earlier(moment: datetime, other: datetime) -> bool:
    """A hotel's offer has no time zone, so it is compared in local time."""
    if moment.tzinfo and other.tzinfo:
        return moment < other
    return moment.replace(tzinfo=None) < other.replace(tzinfo=None)
