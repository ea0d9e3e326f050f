"""Airline credits. No supplier reports that one was spent, so people say so."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from bookings.engine import access
from bookings.engine.unit_of_work import audit, locked
from bookings.models import AirlineCredit
from travelagent.accounts.models import User


def credits_of(user: User) -> QuerySet[AirlineCredit]:
    """Their own, and those of the people they book for. The first to expire comes first."""
    theirs = AirlineCredit.objects.filter(reservation__traveler__in=user.people_to_book_for())
    return theirs.select_related("reservation__traveler")


def usable_credits(user: User) -> QuerySet[AirlineCredit]:
    in_date = Q(expires_on=None) | Q(expires_on__gte=user.today)
    return credits_of(user).filter(in_date, used_at=None)


def expired_credits(user: User) -> QuerySet[AirlineCredit]:
    return credits_of(user).filter(expires_on__lt=user.today, used_at=None).order_by("-expires_on")


def used_credits(user: User) -> QuerySet[AirlineCredit]:
    return credits_of(user).exclude(used_at=None).order_by("-used_at")


def mark_credit(credit: AirlineCredit, *, by: User, used: bool) -> None:
    access.require(access.may_amend(by, credit.reservation))
    with locked(credit.reservation.booking_id) as booking:
        otherwise = AirlineCredit.objects.filter(pk=credit.pk, used_at__isnull=used)
        if otherwise.update(used_at=timezone.now() if used else None):
            summary = f"Marked a credit of {credit.amount} as {'used' if used else 'unused'}"
            audit(booking, "credit.marked", summary, actor=by, credit=credit.pk, used=used)
