"""When a Case is due: the next moment at which waiting starts to cost money or seats."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.utils import timezone

from bookings.cases.kept_rooms import rooms_kept_for
from bookings.core.products import PURCHASES
from bookings.core.states import CaseKind, DesiredState, StepStatus
from bookings.models import Case, Reservation
from bookings.providers import gateway
from travelagent.suppliers.gds.adapter import GdsAdapter
from travelagent.suppliers.protocols import Status

RESPONSE_TIME = timedelta(hours=24)
RESPONSE_TIME_IF_STRANDED = timedelta(hours=1)


def deadline_of(case: Case) -> datetime:
    part = case.reservation
    if part and case.kind == CaseKind.REQUEST and (void_by := void_deadline(part)):
        return void_by
    if case.kind == CaseKind.STRANDED:
        moments: list[datetime | None] = [timezone.now() + RESPONSE_TIME_IF_STRANDED]
    elif case.record and case.kind == CaseKind.ORPHAN:
        moments = [case.record.free_until, case.record.expires_at]
    else:
        moments = [moment for waiting in _waiting_on(case) for moment in _limits(waiting)]
    latest = timezone.now() + RESPONSE_TIME
    return min(_next_of(moments) or latest, latest)


def void_deadline(ticket: Reservation) -> datetime | None:
    """Until when the desk can still void a GDS ticket at a terminal, even if no API can."""
    record, offer = ticket.record, ticket.offer
    if not (record and offer and record.status is Status.TICKETED):
        return None
    supplier = gateway.supplier(ticket.supplier)
    if not isinstance(supplier, GdsAdapter):
        return None
    deadline = record.free_until
    done = (step for step in ticket.attempts if step.status == StepStatus.DONE)
    orders = [step.sent_at for step in done if step.operation in PURCHASES]
    if orders and not supplier.capabilities.void:
        # A consolidator issues the ticket some time after the order, so this deadline is on the
        # safe side.
        deadline = supplier.void_deadline(max(orders))
    return _next_of([deadline and min(deadline, offer.starts_at)])


def _waiting_on(case: Case) -> list[Reservation]:
    """The Case's own reservation, and those that the saga leaves alone until it is resolved."""
    reservations = case.booking.all_reservations() if case.booking else []
    left = [part for part in reservations if part.is_left_over]
    own = next((part for part in reservations if part.pk == case.reservation_id), None)
    if own is None:
        return left
    if case.kind == CaseKind.DOUBT and own.desired_state == DesiredState.KEEP:
        return [part for part in left if part.quote_id == own.quote_id]
    return [own, *rooms_kept_for(own, reservations)]


def _limits(part: Reservation) -> Iterator[datetime | None]:
    if part.record and part.is_live:
        yield from (part.record.free_until, part.record.expires_at, void_deadline(part))
    if part.offer:
        yield from part.offer.departures


def _next_of(moments: Iterable[datetime | None]) -> datetime | None:
    now = timezone.now()
    return min((moment for moment in moments if moment and moment > now), default=None)
