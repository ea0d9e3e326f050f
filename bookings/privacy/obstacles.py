"""Why data must be kept for now. Each reason is a sentence that names nobody."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from audit.models import BOOKING_PREFIX, Event
from bookings.core.states import State
from bookings.models import Approval, Booking, Case, LegalHold, Reservation
from travelagent.accounts.models import User

UNDER_WAY = (
    State.SEARCHING,
    State.AWAITING_APPROVAL,
    State.BOOKING,
    State.AWAITING_TICKET,
    State.CHANGING,
    State.CANCELLING,
    State.ROLLING_BACK,
    State.INCOMPLETE,
)
MARGIN = timedelta(days=1)
"""For a delayed flight, and for a hotel whose time zone is not known."""


def why_live(booking: Booking) -> str | None:
    """Why the trip cannot be erased yet. One abandoned at its options or quote can be."""
    reservations = booking.all_reservations()
    if booking.cases.filter(closed_at=None).exists():
        return f"Trip {booking.pk} has an open Case."
    if any(reservation.is_in_doubt for reservation in reservations):
        return f"Trip {booking.pk} has a supplier call in doubt."
    in_progress = f"Trip {booking.pk} is in progress."
    if booking.state in UNDER_WAY or booking.busy or booking.awaits_approval:
        return in_progress
    ends = [end for part in reservations if part.is_live and (end := _end_of(part))]
    if ends and max(ends) > timezone.now():
        return f"Trip {booking.pk} is not over until {timezone.localdate(max(ends))}."
    # A booking with a timer is still watching for a write that may land late.
    return in_progress if booking.next_run_at else None


def why_needed(person: User) -> list[str]:
    """Other people's trips must not be left waiting for someone who no longer exists."""
    awaited = Approval.objects.filter(approver=person, decision="").values("quote")
    trips = Booking.objects.filter(quote__in=awaited)
    cases = Case.objects.filter(assignee=person, closed_at=None)
    return [
        *(f"Trip {trip.pk} awaits their approval." for trip in trips),
        *(f"Case {case.pk} is assigned to them." for case in cases),
    ]


def why_held(bookings: Collection[Booking], person: User | None = None) -> list[str]:
    return [
        f"{hold} is in force until {hold.ends_on}."
        for hold in LegalHold.objects.in_force()
        if (person and hold.person_id == person.pk)
        or bookings_involving([hold.person_id], among=bookings).exists()
    ]


def bookings_involving(
    people: Collection[int], *, among: Collection[Booking] | None = None
) -> QuerySet[Booking]:
    """The trips that a legal hold on these people covers: traveled on, arranged or approved."""
    bookings = Booking.objects.all() if people else Booking.objects.none()
    # A party's approvers take turns in one row, so only the audit remembers the earlier ones.
    decisions = Event.objects.filter(type="approval.decided") if people else Event.objects.none()
    if among is not None:
        bookings = bookings.filter(pk__in=[booking.pk for booking in among])
        decisions = decisions.filter(chain__in=[booking.chain for booking in among])
    decided = decisions.filter(content__regex=rf'"actor":({"|".join(map(str, people))})[,}}]')
    chains = decided.values_list("chain", flat=True)
    approvals = Approval.objects.filter(Q(approver__in=people) | Q(decided_by__in=people))
    return bookings.filter(
        Q(traveler__in=people)
        | Q(pk__in=Booking.companions.through.objects.filter(user__in=people).values("booking"))
        | Q(arranger__in=people)
        | Q(pk__in=approvals.values("quote__booking"))
        | Q(pk__in=[chain.removeprefix(BOOKING_PREFIX) for chain in chains])
    )


def _end_of(reservation: Reservation) -> datetime | None:
    return reservation.offer.ends_at + MARGIN if reservation.offer else None
