"""Celery tasks. Each only wakes work that the database already holds."""

from uuid import UUID

from celery import shared_task

from bookings import outbox, reconciliation, sweeper, worker
from bookings.api.idempotency import forget_old_keys


@shared_task
def advance(booking_id: str) -> None:
    worker.advance(UUID(booking_id))


@shared_task
def sweep() -> None:
    sweeper.sweep()


@shared_task
def deliver_mail() -> None:
    outbox.deliver_due()


@shared_task
def reconcile() -> None:
    reconciliation.reconcile_due()
    forget_old_keys()
