"""Cases for e-mails about a trip that the mail server does not take. A trip has one at a time."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.cases.lifecycle import audit_case, close_case, open_case
from bookings.core.errors import ConflictError
from bookings.core.states import CaseKind
from bookings.engine.queues import DELIVER_MAIL
from bookings.engine.unit_of_work import locked, wake_after_commit
from bookings.models import Case, Notice

PATIENCE = timedelta(minutes=20)
"""Five attempts, which is enough for a restart or greylisting. The retries go on afterwards."""
TRIPS_AT_ONCE = 50


def needing_case() -> QuerySet[Notice]:
    """Trips' failing e-mails, except those about a Case, which the desk already has."""
    keeps_failing = ~Q(failure="") & Q(created_at__lte=timezone.now() - PATIENCE)
    about_trips = Notice.objects.unsent().filter(booking__isnull=False, about_case=None)
    return about_trips.filter(keeps_failing | Q(due_at=None), unsent_case=None)


def update_cases() -> None:
    trips = needing_case().order_by().values_list("booking", flat=True).distinct()
    for booking_id in trips[:TRIPS_AT_ONCE]:
        _report(booking_id)
    for booking_id in _solved().exclude(booking=None).values_list("booking", flat=True):
        with locked(booking_id) as booking:
            for case in _solved().filter(booking=booking):
                close_case(case, "The mail server has now taken every e-mail.")


def retry(case: Case) -> None:
    """Give the Case's e-mails a fresh set of attempts, starting now."""
    if not case.unsent_notices.unsent().update(attempts=0, due_at=timezone.now()):
        raise ConflictError("nothing_unsent", _("None of its e-mails is left to send."))
    wake_after_commit(DELIVER_MAIL)


def _report(booking_id: UUID) -> None:
    with locked(booking_id) as booking:
        failing = list(needing_case().filter(booking=booking).values_list("pk", flat=True))
        if not failing:  # Another worker was first.
            return
        case = booking.cases.filter(kind=CaseKind.UNSENT, closed_at=None).first()
        case = case or open_case(booking, CaseKind.UNSENT)
        audit_case(case, "email.undelivered", f"E-mails were added to {case}", ids=failing)
        Notice.objects.filter(pk__in=failing).update(unsent_case=case)


def _solved() -> QuerySet[Case]:
    """Cases whose e-mails were all sent. If any was withdrawn or deleted, a person closes it."""
    notices = Notice.objects.filter(unsent_case=OuterRef("pk"))
    opened = Case.objects.filter(kind=CaseKind.UNSENT, closed_at=None)
    return opened.filter(Exists(notices), ~Exists(notices.filter(sent_at=None)))
