"""Celery tasks. Each only wakes work that the database already holds."""

import gc
import threading
from typing import Any
from uuid import UUID

from celery import shared_task
from celery.signals import worker_init, worker_shutting_down
from django.utils import timezone

from bookings import worker
from bookings.api.idempotency import forget_old_keys
from bookings.cases import undelivered
from bookings.engine import sweeper
from bookings.engine.queues import DELIVER_MAIL, WorkerScope
from bookings.engine.unit_of_work import wake
from bookings.messaging import delivery, invitation_mail
from bookings.models import Notice
from bookings.operations import heartbeat, hold, reconciliation
from bookings.privacy import erasure, retention
from bookings.providers import gateway, registry
from bookings.reporting import facts
from bookings.services import airline_credits, drafts
from bookings.webhooks.events import forget_old_events
from travelagent import memory
from travelagent.assistant import Context, Dialogue, understand
from travelagent.domain.airports import all_airports
from travelagent.logs import about_booking

stopping = threading.Event()


@worker_init.connect
def warm_up(**kwargs: object) -> None:
    """Load what is slow to load before any lease is running, and before workers fork."""
    understand("Chicago to London", Dialogue(), Context(today=timezone.localdate()))
    all_airports()
    for name in registry.in_use():
        gateway.supplier(name)
    gc.set_threshold(20_000)  # A turn makes thousands of objects, and few are in cycles.
    gc.freeze()  # Or each full collection would stop every thread to walk the gazetteer.


@worker_shutting_down.connect
def stop_claiming(**kwargs: Any) -> None:
    stopping.set()


@shared_task
@hold.unless_held
def advance(booking_id: str) -> None:
    sweeper.stop_waiting(booking_id)
    routing = advance.request.delivery_info or {}
    with about_booking(booking_id):
        worker.advance(UUID(booking_id), WorkerScope(routing.get("routing_key"), stopping))
    memory.end_task()


@shared_task
@hold.unless_held
def sweep() -> None:
    sweeper.sweep()
    if Notice.objects.due().exists() or undelivered.needing_case().exists():
        wake(DELIVER_MAIL)
    heartbeat.record()


@shared_task
@hold.unless_held
def deliver_mail() -> None:
    tried = delivery.deliver_due(stopping)
    if not tried or any(notice.booking_id is None for notice in tried):
        invitation_mail.forget_sent_links()
    # A first attempt neither calls for a Case nor solves one.
    if not tried or any(notice.attempts or notice.unsent_case_id for notice in tried):
        undelivered.update_cases()


@shared_task
@hold.unless_held
def reconcile() -> None:
    reconciliation.reconcile_due()
    forget_old_keys()
    forget_old_events()
    airline_credits.warn_of_expiry()


@shared_task
@hold.unless_held
def forget() -> None:
    drafts.close_expired()
    erasure.resume_erasures()
    retention.apply_retention()


@shared_task
@hold.unless_held
def refresh_reports() -> None:
    facts.refresh_stale()
