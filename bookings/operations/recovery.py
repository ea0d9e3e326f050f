"""Reconciles a restored database with the suppliers, and then lets work resume."""

import time
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_fsm import can_proceed

from audit.log import record
from bookings import worker
from bookings.cases.lifecycle import DESK_CHAIN
from bookings.core.states import BUYING, CaseKind, State
from bookings.engine.jobs import Job
from bookings.engine.unit_of_work import audit, locked, request_work, transition
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking, Case, Notice, Reconciliation, Reservation, Step
from bookings.operations import catch_up, hold, reconciliation
from bookings.providers import gateway, rate_limits, registry
from bookings.saga import endings, lookups
from travelagent.accounts.models import User
from travelagent.logs import about_booking
from travelagent.suppliers.outcomes import Done, Outcome
from travelagent.suppliers.protocols import Record

READERS = 8
UNDER_WAY = (*BUYING, State.CHANGING, State.CANCELLING, State.ROLLING_BACK)


class UnreadableSupplierError(Exception):
    """Nothing was changed, and work is still held back."""

    def __init__(self, supplier: str, code: str) -> None:
        super().__init__(f"The records of {supplier} could not be read ({code}).")
        self.supplier = supplier


@dataclass(frozen=True)
class Report:
    since: datetime
    bookings: int
    cases_opened: int
    emails_withheld: int
    unlisted: list[str]
    """Suppliers at which orders made after the backup could not be looked for."""


def recover(*, without: Collection[str] = ()) -> Report:
    """`without` are suppliers not to wait for. What may have been bought there gets a Case."""
    since, cases_before = _last_known_write(), Case.objects.count()
    in_play = list(_in_play().values_list("pk", flat=True))
    findings = _read_suppliers(since - reconciliation.OVERLAP, without)

    withheld = _withhold(Notice.objects.all())
    for (supplier, reference), records in findings.listed.items():
        if not Reservation.objects.filter(supplier=supplier, our_reference=reference).exists():
            for orphan in records:
                reconciliation.report_orphan(supplier, orphan)
    # Update every booking before any advances: a new write would change `since` on a retry.
    under_way = set(Booking.objects.filter(state__in=UNDER_WAY).values_list("pk", flat=True))
    ahead = {pk for pk in in_play if _catch_up(pk, findings)}
    for pk in under_way:
        withheld += _finish(pk, was_ahead=pk in ahead)
    for pk in _orphans().values_list("booking", flat=True).order_by().distinct():
        _warn_of_orphans(pk)

    unlisted = [name for name in registry.in_use() if name not in findings.listing]
    report = Report(since, len(in_play), Case.objects.count() - cases_before, withheld, unlisted)
    _resume(report)
    return report


def _last_known_write() -> datetime:
    """No worker has written since the restore, so this is before the backup was made."""
    last = Step.objects.aggregate(at=Max("sent_at"))["at"]
    moment: datetime | None = last or User.objects.aggregate(at=Min("date_joined"))["at"]
    return moment or timezone.now()


def _in_play() -> QuerySet[Booking]:
    """Bookings for which a worker may still send something to a supplier."""
    with_case = Case.objects.filter(closed_at=None).values("booking")
    return Booking.objects.filter(Q(next_run_at__isnull=False) | Q(pk__in=with_case))


def _read_suppliers(since: datetime, without: Collection[str]) -> catch_up.Findings:
    suppliers = (name for name in registry.in_use() if name not in without)
    listing = [name for name in suppliers if gateway.supplier(name).capabilities.find_lost]
    listed: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for name in listing:
        _wait_for_turn(name)
        answer = gateway.call(name, lambda adapter: adapter.list_records(since), urgent=True)
        for found in _require(name, answer).value:
            listed[name, found.our_reference or ""].append(found)

    known = Reservation.objects.filter(booking__in=_in_play()).exclude(supplier__in=without)
    jobs = {part: lookups.reread(part, quiet=True) for part in known if part.is_live}
    with ThreadPoolExecutor(READERS) as pool:
        answers = list(pool.map(_read, jobs, jobs.values()))
    reread = {part.pk: (jobs[part], answer) for part, answer in zip(jobs, answers, strict=True)}
    return catch_up.Findings(listed, reread, listing)


def _read(reservation: Reservation, job: Job[Any]) -> Done[Any]:
    _wait_for_turn(reservation.supplier)
    with about_booking(reservation.booking_id):
        return _require(reservation.supplier, job.call())


def _wait_for_turn(supplier: str) -> None:
    while turn := rate_limits.admit(supplier):
        time.sleep(max((turn - timezone.now()).total_seconds(), 0))


def _require(supplier: str, answer: Outcome[Any]) -> Done[Any]:
    if not isinstance(answer, Done):
        raise UnreadableSupplierError(supplier, answer.code)
    return answer


def _catch_up(booking_id: UUID, findings: catch_up.Findings) -> bool:
    """Return whether the suppliers had records that the backup lacks."""
    with locked(booking_id) as booking:
        booking.lease_id = booking.lease_until = None
        was_ahead = catch_up.learn(booking, findings)
        catch_up.stop_buying(booking, findings)
        if was_withdrawn := booking.awaits_approval:
            catch_up.withdraw_from_approval(booking)
        catch_up.spare_what_is_bought(booking)
        if was_withdrawn and not _orphans().filter(booking=booking).exists():
            _tell(booking, _("please confirm again"))
        if was_ahead or was_withdrawn or booking.busy or booking.state in UNDER_WAY:
            request_work(booking)
    return was_ahead


def _finish(booking_id: UUID, *, was_ahead: bool) -> int:
    """Advance the booking, and return how many of its e-mails were withheld.

    If no supplier write was left to do, it had finished before the restore and everyone was told
    then.
    """
    steps = Step.objects.filter(reservation__booking=booking_id)
    written = steps.count()
    with about_booking(booking_id):
        worker.advance(booking_id)
    booking = Booking.objects.get(pk=booking_id)
    if not was_ahead or steps.count() > written or booking.state == State.INCOMPLETE:
        return 0
    addressed = booking.notices.filter(recipient__in=notices.recipients(booking))
    return _withhold(addressed.exclude(recipient=settings.TRAVEL_DESK_EMAIL))


@transaction.atomic
def _withhold(emails: QuerySet[Notice]) -> int:
    unsent = emails.exclude(due_at=None)
    for notice in unsent.exclude(booking=None).select_related("booking"):
        assert notice.booking is not None
        summary = "An e-mail is not sent, since it may have been before the restore"
        audit(notice.booking, "email.withheld", summary, id=notice.pk)
    return unsent.update(due_at=None)


def _orphans() -> QuerySet[Case]:
    return Case.objects.filter(kind=CaseKind.ORPHAN, closed_at=None).exclude(booking=None)


def _warn_of_orphans(booking_id: UUID) -> None:
    """Without this, the trip's page would invite the traveler to buy what they already have."""
    with locked(booking_id) as booking:
        if can_proceed(booking.close):
            transition(booking, booking.close)
        elif booking.state == State.CONFIRMED:
            endings.drop_change(booking)
        _tell(booking, _("the travel desk is checking your booking"))


def _tell(booking: Booking, subject: str) -> None:
    message = say(booking, "restored", orphans=list(_orphans().filter(booking=booking)))
    notices.send(booking, message, subject=subject, link_label=_("See the trip"))


@transaction.atomic
def _resume(report: Report) -> None:
    summary = (
        f"A restored database was reconciled: {report.bookings} bookings were read, "
        f"{report.cases_opened} Cases opened and {report.emails_withheld} e-mails withheld"
    )
    record(DESK_CHAIN, "database.restored", {"summary": summary, "unlisted": report.unlisted})
    Reconciliation.objects.update(due_at=timezone.now())
    hold.lift()
