"""E-mail is committed with the change that it announces, and delivery.py sends it afterwards."""

import threading
from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string

from audit.disclosure import NOTICE_VERSION, notice_text
from bookings.core.products.entries import Entry
from bookings.engine.queues import DELIVER_MAIL
from bookings.engine.unit_of_work import audit, wake
from bookings.models import Booking, Case, Notice
from travelagent import row_writes
from travelagent.accounts.models import User
from travelagent.locales import as_company
from travelagent.supplier_modes import is_test_mode

_this_thread = threading.local()


@as_company()
def queue(
    booking: Booking | None,
    *,
    to: str,
    subject: str,
    body: str,
    link: str | None,
    link_label: str,
    itineraries: Mapping[User, Sequence[Entry]] | None = None,
    calendar: str = "",
    about_case: Case | None = None,
) -> None:
    subject = " ".join(subject.split())[:200]
    context = {
        "subject": subject,
        "lines": body.splitlines(),
        "itineraries": [(who, entries) for who, entries in (itineraries or {}).items() if entries],
        "has_calendar": bool(calendar),
        "link": link and settings.SITE_URL + link,
        "link_label": link_label,
        "notice": notice_text(),
        "desk_phone": settings.TRAVEL_DESK_PHONE if booking and not about_case else "",
        "is_simulated": bool(settings.SANDBOX_URL),
        "is_test_mode": is_test_mode(),
    }
    notice = Notice(
        booking=booking,
        recipient=to,
        subject=subject,
        text=render_to_string("email/notice.txt", context),
        html=render_to_string("email/notice.html", context),
        calendar=calendar,
        about_case=about_case,
    )
    row_writes.insert([notice])
    if booking:
        audit(
            booking,
            "email.queued",
            f"E-mail to {to}: {subject}",
            id=notice.pk,
            to=to,
            subject=subject,
            text=notice.text,
            html=notice.html,
            calendar=calendar,
            notice_version=NOTICE_VERSION,
        )
    _wake_sender_after_commit()


def _wake_sender_after_commit() -> None:
    """Once for a transaction, though an import of people queues thousands of invitations in one."""

    def wake_once() -> None:
        if _this_thread.has_queued:
            _this_thread.has_queued = False
            wake(DELIVER_MAIL)

    _this_thread.has_queued = True
    transaction.on_commit(wake_once, robust=True)
