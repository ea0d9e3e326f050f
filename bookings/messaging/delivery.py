"""Sends the e-mails in the outbox, at least once, without holding up any other work."""

import logging
import smtplib
import threading
import time
from datetime import datetime, timedelta
from functools import cache

from django.core.mail import EmailMultiAlternatives
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.log import record
from audit.models import BOOKING_PREFIX
from bookings.engine.queues import DELIVER_MAIL
from bookings.engine.unit_of_work import wake
from bookings.messaging import calendars
from bookings.models import Notice
from travelagent import row_writes
from travelagent.celery import app
from travelagent.compiled_queries import compiled_once
from travelagent.database import return_connection
from travelagent.smtp import MAX_CONNECTIONS

logger = logging.getLogger(__name__)

TURN_SECONDS = 10
"""After this a sender starts no other e-mail, and goes to the back of the queue."""


def deliver_due(stopping: threading.Event | None = None) -> list[Notice]:
    """Returns the e-mails that it tried.

    It tries none if this process has enough senders, since they will find what is due.
    """
    tried: list[Notice] = []
    senders = _senders(app.conf.worker_concurrency or 1)
    if not senders.acquire(blocking=False):
        return tried
    try:
        turn_ends = time.monotonic() + TURN_SECONDS
        while time.monotonic() < turn_ends and not (stopping and stopping.is_set()):
            notice = next(iter(_longest_due(timezone.now())), None)
            if notice is None:
                break
            if _claim(notice):
                _deliver(notice)
                tried.append(notice)
    finally:
        senders.release()
    # After the release, or a wake-up that was turned away just before it would be lost.
    if _longest_due(timezone.now()):
        wake(DELIVER_MAIL)
    return tried


@compiled_once
def _longest_due(now: datetime) -> QuerySet[Notice]:
    return Notice.objects.filter(due_at__lte=now).order_by("due_at", "pk")[:1]


@cache
def _senders(worker_threads: int) -> threading.Semaphore:
    """Limit senders to a quarter of the worker's threads, since a mail server can hang."""
    return threading.Semaphore(max(1, min(MAX_CONNECTIONS, worker_threads // 4)))


def _claim(notice: Notice) -> bool:
    """Claim the e-mail by scheduling its next attempt. Only one worker's update succeeds."""
    attempts = notice.attempts + 1
    retry_at = timezone.now() + timedelta(minutes=1 << notice.attempts)
    due_at = retry_at if attempts < Notice.MAX_ATTEMPTS else None
    claimed = {"attempts": attempts, "due_at": due_at}
    return row_writes.update(notice, claimed, attempts=notice.attempts, due_at=notice.due_at)


def _deliver(notice: Notice) -> None:
    mail = EmailMultiAlternatives(notice.subject, notice.text, to=[notice.recipient])
    mail.attach_alternative(notice.html, "text/html")
    if notice.calendar:
        mail.attach(calendars.FILE_NAME, notice.calendar, calendars.MEDIA_TYPE)
    return_connection()
    try:
        mail.send()
    except Exception as error:  # Whatever it is, it must show, and the other e-mails must go.
        failure = _describe(error)
        logger.warning("E-mail %s was not sent: %s", notice.pk, failure)
        row_writes.update(notice, {"failure": failure})
        return
    with transaction.atomic():
        # The chain is locked before the notice, as it is when a Case is opened or retried.
        if notice.booking_id:
            sent = {"summary": "The mail server accepted an e-mail", "id": notice.pk}
            record(f"{BOOKING_PREFIX}{notice.booking_id}", "email.sent", sent)
        row_writes.update(notice, {"sent_at": timezone.now(), "due_at": None})


def _describe(error: Exception) -> str:
    """The server's own words are left out, since they can quote the address."""
    name = type(error).__name__
    if isinstance(error, smtplib.SMTPResponseException):
        return f"{name} {error.smtp_code}"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return " ".join([name, *(str(code) for code, _ in error.recipients.values())])
    return name
