"""Once a day, compares each supplier's records with ours, to catch what the saga missed."""

import logging
from contextlib import nullcontext
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from bookings.cases.lifecycle import open_case
from bookings.core.states import CaseKind, StepStatus
from bookings.engine.unit_of_work import audit, locked, request_work
from bookings.models import Booking, Case, Reconciliation, Reservation
from bookings.providers import gateway, rate_limits, registry
from bookings.saga import writes
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import Record

logger = logging.getLogger(__name__)

INTERVAL = timedelta(days=1)
RETRY = timedelta(hours=1)
OVERLAP = timedelta(days=7)
"""Each run goes back this far before the last one that finished."""
SALES_OPEN = timedelta(days=500)
"""No trip is booked further ahead."""


def reconcile_due() -> None:
    for supplier in registry.in_use():
        now = timezone.now()
        Reconciliation.objects.get_or_create(supplier=supplier, defaults={"due_at": now})
        due = Reconciliation.objects.filter(supplier=supplier, due_at__lte=now)
        if due.update(due_at=now + RETRY):
            reconcile(supplier)


def reconcile(supplier: str) -> bool:
    """Return whether the supplier's records could be read."""
    now = timezone.now()
    state, _ = Reconciliation.objects.get_or_create(supplier=supplier)
    if not gateway.supplier(supplier).capabilities.find_lost:
        _reread_all(supplier)
    elif not _compare_all(supplier, since=(state.finished_at or now) - OVERLAP):
        return False
    state.finished_at, state.due_at = now, now + INTERVAL
    state.save()
    return True


def _reread_all(supplier: str) -> None:
    """For a supplier that cannot list orders, such as a GDS: reread the ones we know of."""
    now = timezone.now()
    earliest_today = (now - timedelta(hours=12)).date()  # The date in the westernmost zone.
    known = Reservation.objects.filter(supplier=supplier, booking__created_at__gt=now - SALES_OPEN)
    for part in list(known.exclude(record=None)):
        if part.record and part.is_live and part.offer and part.offer.last_day >= earliest_today:
            with locked(part.booking_id) as booking:
                if not booking.busy:
                    booking.reservation(part.pk).reread = part.record.id
                    request_work(booking)


def _compare_all(supplier: str, since: datetime) -> bool:
    if rate_limits.admit(supplier):
        return False
    listed = gateway.call(supplier, lambda adapter: adapter.list_records(since))
    if not isinstance(listed, Done):
        logger.error("Reconciliation could not read %s's records: %s", supplier, listed.code)
        return False
    for record in listed.value:
        _compare(supplier, record)
    return True


def _compare(supplier: str, record: Record) -> None:
    ours = Reservation.objects.filter(supplier=supplier, our_reference=record.our_reference or "")
    matches = list(ours)
    if not matches:
        report_orphan(supplier, record)
    elif not any(_agree(part.record, record) for part in matches):
        with locked(matches[0].booking_id) as booking:
            # A busy booking's worker is reading the record itself, and its answer is fresher.
            if not booking.busy:
                _take_up(booking, list(ours.all()), supplier, record)


def _agree(ours: Record | None, theirs: Record) -> bool:
    return ours is not None and (ours.id, ours.status) == (theirs.id, theirs.status)


def _take_up(booking: Booking, matches: list[Reservation], supplier: str, record: Record) -> None:
    """Hand what was found to the saga, which undoes it or opens a Case."""
    known = next((part for part in matches if writes.is_record_of(part, record)), None)
    orders = (step for step in matches[0].attempts if not step.write.target)
    unexplained = [step for step in orders if step.status != StepStatus.DONE]
    if known:
        known.reread = record.id
    elif not record.status.live:
        return
    elif unexplained:
        writes.adopt(booking, unexplained[-1], record)
    else:
        _open_orphan_case(booking, supplier, record)
        return
    summary = f"Reconciliation found {record.reference} {record.status} at {supplier}"
    audit(booking, "record.reconciled", summary, reference=record.reference, status=record.status)
    request_work(booking)


@transaction.atomic
def report_orphan(supplier: str, record: Record) -> None:
    named = _named_by(record)
    with locked(named.pk) if named else nullcontext() as booking:
        _open_orphan_case(booking, supplier, record)


def _open_orphan_case(booking: Booking | None, supplier: str, record: Record) -> None:
    reported = Case.objects.filter(supplier=supplier, record_id=record.id).exists()
    if record.status.live and not reported:
        open_case(booking, CaseKind.ORPHAN, supplier=supplier, found=record)


def _named_by(record: Record) -> Booking | None:
    """Our references begin with their booking's id."""
    try:
        booking_id = UUID((record.our_reference or "").partition(":")[0])
    except ValueError:
        return None
    return Booking.objects.filter(pk=booking_id).first()
