"""Celery tasks. Each only wakes work that the database already holds."""

from uuid import UUID

from celery import shared_task
from celery.signals import worker_init
from django.utils import timezone

from bookings import adapters, gateway, outbox, reconciliation, sweeper, worker
from bookings.api.idempotency import forget_old_keys
from bookings.privacy import erasure, retention
from travelagent.assistant import Context, Dialogue, understand
from travelagent.domain.airports import all_airports


@worker_init.connect
def warm_up(**kwargs: object) -> None:
    """Load what is slow to load before any lease is running, and before workers fork."""
    understand("Chicago to London", Dialogue(), Context(today=timezone.localdate()))
    all_airports()
    for name in adapters.in_use():
        gateway.supplier(name)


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


@shared_task
def forget() -> None:
    erasure.resume_erasures()
    retention.apply_retention()
