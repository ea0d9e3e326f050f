"""Who may see which booking. Every page and route fetches bookings through here."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from bookings.models import Approval, Booking
from bookings.states import State
from travelagent.accounts.models import User


def visible_bookings(user: User) -> QuerySet[Booking]:
    bookings = Booking.objects.select_related("traveler")
    if user.has_perm("bookings.view_booking"):
        return bookings
    asked_to_approve = Approval.objects.filter(approver=user).values("quote__booking")
    return bookings.filter(
        Q(traveler=user) | Q(traveler__manager=user) | Q(pk__in=asked_to_approve)
    )


def awaiting_decision(approver: User) -> QuerySet[Booking]:
    """The approver's inbox, the most urgent first."""
    return (
        Booking.objects.filter(
            Q(traveler__manager=approver) | Q(quote__approval__approver=approver)
        )
        .filter(state=State.AWAITING_APPROVAL)
        .exclude(traveler=approver)
        .select_related("traveler", "quote__approval")
        .order_by("quote__approval__deadline")
    )


def get_booking(user: User, booking_id: UUID) -> Booking:
    """Raises Http404 for someone else's booking, exactly as for one that does not exist."""
    return get_object_or_404(visible_bookings(user), pk=booking_id)
