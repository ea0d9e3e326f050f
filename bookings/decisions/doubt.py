"""What a supplier's answer says about a write. Pure."""

from datetime import datetime, timedelta
from enum import StrEnum

from bookings.core.products import EFFECTS, PRODUCTS
from travelagent.suppliers.outcomes import Done, Outcome
from travelagent.suppliers.protocols import (
    Operation,
    PaymentState,
    Record,
    Status,
    Write,
    is_changed_or_refunded,
)

LOOKS_BEFORE_HANDING_OVER = 8
WATCH = timedelta(hours=24)
"""How long a write that was given up for lost is still looked for. Reconciliation follows."""

_PROGRESS = (
    {Status.HELD, Status.AUTHORIZED},
    {Status.QUEUED},
    {Status.PENDING},
    {Status.TICKETED, Status.BOOKED, Status.CAPTURED},
    {Status.VOIDED, Status.CANCELLED, Status.RELEASED, Status.REFUNDED},
    {Status.EXCHANGED},
)


class Finding(StrEnum):
    LANDED = "landed"
    ABSENT = "absent"
    FAILED = "failed"
    OPEN = "open"


def took_effect(write: Write, record: Record | None) -> bool:
    if record is None or record.status is Status.PENDING:
        return False
    if write.target is None:
        # An instant order that exists but is unpaid has not done what was asked.
        return not (_pays_for_hold(write) and record.status is Status.HELD)
    if write.offer and write.operation is PRODUCTS[write.offer.kind].exchange:
        return PRODUCTS[write.offer.kind].shows_exchange(record, write.offer)
    if write.offer and write.operation is PRODUCTS[write.offer.kind].accept:
        return not record.awaits_acceptance
    if write.operation is Operation.REFUND:
        return is_changed_or_refunded(write, record)
    paid_then_undone = _pays_for_hold(write) and record.was_paid
    return record.status in EFFECTS[write.operation] or paid_then_undone


def _pays_for_hold(write: Write) -> bool:
    """Whether it pays for a kind of order that can also exist unpaid."""
    return any(product.hold and product.buy is write.operation for product in PRODUCTS.values())


def judge_look(
    write: Write, outcome: Outcome[Record | None], *, asked_at: datetime, lands_by: datetime
) -> Finding:
    """`asked_at` is when the look-up began: one that began too early proves nothing."""
    if not isinstance(outcome, Done):
        return Finding.OPEN
    record = outcome.value
    if took_effect(write, record):
        return Finding.LANDED
    unreadable = record is None and write.target is not None
    if unreadable or (record and record.status is Status.PENDING):
        return Finding.OPEN
    if record and record.payment is PaymentState.PENDING:
        return Finding.OPEN
    if record and record.payment is PaymentState.FAILED and _pays_for_hold(write):
        return Finding.FAILED
    return Finding.ABSENT if asked_at >= lands_by else Finding.OPEN


def is_older(record: Record, than: Record) -> bool:
    """Whether `record` is stale. Records only move forward, but a stalled worker answers late."""
    return (_progress(record), _refunded(record)) < (_progress(than), _refunded(than))


def next_watch(sent_at: datetime, now: datetime) -> datetime:
    """When to look for a lost write again: once it is three times as old, up to six hours on."""
    return now + min(2 * (now - sent_at), WATCH / 4)


def _refunded(record: Record) -> int:
    return record.refunded.minor_units if record.refunded else 0


def _progress(record: Record) -> float:
    if record.status is Status.HELD and record.tickets:
        return len(_PROGRESS) - 2.5  # Voided, with only the seats left to release.
    return next(rank for rank, statuses in enumerate(_PROGRESS) if record.status in statuses)
