"""Airline credits: spending one on a quote, marking one as used, and warning of expiry."""

from datetime import timedelta
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError
from bookings.core.states import ChangeStatus, State
from bookings.engine import access
from bookings.engine.unit_of_work import audit, locked, locked_for
from bookings.messaging import outbox
from bookings.messaging.replies import write
from bookings.models import AirlineCredit, Booking
from bookings.quotes import selector
from bookings.services.book import require_state
from travelagent.accounts.models import User
from travelagent.formats import local
from travelagent.locales import as_company

WARNINGS = (timedelta(days=30), timedelta(days=7))
"""How long before a credit expires its owner is told."""
WARNINGS_AT_ONCE = 200


def credits_of(user: User) -> QuerySet[AirlineCredit]:
    """Their own, and those of the people they book for. The first to expire comes first."""
    theirs = AirlineCredit.objects.filter(reservation__traveler__in=user.people_to_book_for())
    return theirs.select_related("reservation__traveler", "spent_on")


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
        otherwise = AirlineCredit.objects.filter(pk=credit.pk, used_at__isnull=used, spent_on=None)
        if otherwise.update(used_at=timezone.now() if used else None):
            summary = f"Marked a credit of {credit.amount} as {'used' if used else 'unused'}"
            audit(booking, "credit.marked", summary, actor=by, credit=credit.pk, used=used)


def choose_credit(booking_id: UUID, *, by: User, digest: str, use: bool) -> Booking:
    with locked_for(by, booking_id) as booking:
        access.require(access.may_confirm(by, booking))
        state = State.CONFIRMED if booking.change_is(ChangeStatus.QUOTED) else State.QUOTED
        require_state(booking, [state], _("There is no quote while the trip is %(state)s."))
        if booking.quote is None or booking.quote.digest != digest:
            raise ConflictError(
                "stale_quote", _("That is not this trip's latest quote. Review it.")
            )
        selector.choose_credit(booking, booking.quote, use=use)
    return booking


def warn_of_expiry() -> None:
    today, is_due = timezone.localdate(), Q()
    for notice in WARNINGS:
        unwarned = Q(warned_on=None) | Q(warned_on__lt=F("expires_on") - notice)
        is_due |= Q(expires_on__range=(today, today + notice)) & unwarned
    due = AirlineCredit.objects.filter(is_due, used_at=None)
    for credit in due.select_related("reservation__traveler__host")[:WARNINGS_AT_ONCE]:
        with locked(credit.reservation.booking_id) as booking:
            if due.filter(pk=credit.pk).update(warned_on=today):
                _warn(booking, credit)


@as_company()
def _warn(booking: Booking, credit: AirlineCredit) -> None:
    """A guest's credit is spent by their host. Nobody is told of a leaver's."""
    owner = credit.reservation.traveler
    reader = owner and (owner.host or owner)
    if reader and reader.is_active and credit.expires_on:
        facts = {"credit": credit, "day": local(credit.expires_on, "date")}
        outbox.queue(
            booking,
            to=reader.mailbox,
            subject=_("%(credit)s expires on %(day)s") % facts,
            body=write("email/credit_expires.txt", credit=credit, owner=owner),
            link=reverse("bookings:credits"),
            link_label=_("See your airline credits"),
        )
