"""What people have already booked, are booking, or are waiting to have approved."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet

from bookings.core.states import DesiredState, Kind, State, StepStatus
from bookings.models import Booking, Line, Reservation, Step
from travelagent.compiled_queries import compiled_once
from travelagent.domain.offers import AnyOffer, Segment
from travelagent.domain.seats import Seats, seats_of
from travelagent.suppliers.protocols import Status

TIME_ZONE_MARGIN = timedelta(days=2)
"""Days are stored by local clocks, and those can be more than a day apart."""
_PURCHASE_UNDER_WAY = (State.BOOKING, State.AWAITING_TICKET, State.CHANGING, State.INCOMPLETE)


@dataclass(frozen=True)
class Commitment:
    """One part of one person's trip."""

    booking: Booking
    traveler_id: int
    offer: AnyOffer
    seats_held: Sequence[Segment] = ()
    """The flights that the person has, or is about to have, a seat on."""
    reservation: Reservation | None = None


def around(lines: Collection[Line]) -> list[Commitment]:
    """The commitments of these lines' travelers, on every trip that comes near their days."""
    if not lines:
        return []
    people = list({line.traveler for line in lines})
    first_day = min(line.offer.first_day for line in lines) - TIME_ZONE_MARGIN
    last_day = max(line.offer.last_day for line in lines) + TIME_ZONE_MARGIN
    return [*_reserved(people, first_day, last_day), *_awaiting_approval(people)]


@compiled_once
def _parts_of_trips(people: list[int], first_day: date, last_day: date) -> QuerySet[Any]:
    theirs = Reservation.objects.filter(traveler__pk__in=people).exclude(kind=Kind.PAYMENT)
    trips = theirs.values("booking").annotate(begins=Min("first_day"), ends=Max("last_day"))
    near = trips.filter(begins__lte=last_day, ends__gte=first_day).values("booking")
    in_doubt = Step.objects.filter(reservation=OuterRef("pk"), status=StepStatus.IN_DOUBT)
    parts = theirs.filter(booking__in=near).select_related("booking")
    return parts.annotate(has_write_in_doubt=Exists(in_doubt))


def _reserved(people: list[int], first_day: date, last_day: date) -> Iterable[Commitment]:
    for part in _parts_of_trips(people, first_day, last_day):
        if part.offer and part.traveler_id and (part.has_write_in_doubt or _stands(part)):
            yield Commitment(
                part.booking, part.traveler_id, part.offer, _seats_held(part, part.offer), part
            )


@compiled_once
def _waiting_trips(people: list[int]) -> QuerySet[Booking]:
    waiting = Booking.objects.filter(state=State.AWAITING_APPROVAL).prefetch_related("quote")
    return waiting.filter(Q(traveler__pk__in=people) | Q(companions__pk__in=people))


def _awaiting_approval(people: list[int]) -> Iterable[Commitment]:
    for booking in set(_waiting_trips(people)):
        for line in booking.quote.lines if booking.quote else ():
            yield Commitment(booking, line.traveler, line.offer)


def _stands(part: Reservation) -> bool:
    """A ticket that failed to cancel counts. An unpaid hold that is being released does not."""
    if part.status in (None, Status.HELD):
        return part.desired_state == DesiredState.KEEP and part.booking.state in _PURCHASE_UNDER_WAY
    return part.is_live


def _seats_held(part: Reservation, offer: AnyOffer) -> Sequence[Segment]:
    """A flight on which the airline has withdrawn the seat may be bought again."""
    segments, statuses = offer.segments, part.record and part.record.segment_statuses
    if part.shown_seats is not Seats.NONE:
        return segments
    if not statuses or len(statuses) != len(segments):
        return ()
    return [
        segment
        for segment, status in zip(segments, statuses, strict=True)
        if seats_of([status]) is not Seats.NONE
    ]
