"""Tells the approver what a stranded traveler booked without waiting for them."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.approvals.approvers import find_approver
from bookings.engine.unit_of_work import audit
from bookings.messaging import outbox
from bookings.messaging.replies import write
from bookings.models import Booking, Quote
from bookings.summary.trip import TripSummary
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.locales import as_company


@as_company()
def tell_approvers(booking: Booking, quote: Quote, travelers: list[User], **signal: Any) -> None:
    """`travelers` are those whose part of the quote was bought."""
    waived = [finding for finding in quote.verdict.findings if finding.is_waived]
    for traveler in travelers if waived else ():
        party = [person.pk for person in booking.party]
        approver = find_approver(traveler, policy_for_today().approvals, passed_over=party)
        if approver is None:
            continue
        lines = [line for line in quote.lines if line.traveler == traveler.pk]
        facts = {"name": traveler, "trip": TripSummary(booking, traveler).title}
        with timezone.override(approver.zone):
            body = write("email/allowance.txt", quote=quote, lines=lines, findings=waived, **facts)
        subject = _("%(name)s was rebooked within the allowance: %(trip)s") % facts
        outbox.queue(
            booking,
            to=approver.email,
            subject=subject,
            body=body,
            link=booking.get_absolute_url(),
            link_label=_("See the trip"),
        )
        summary = "The approver was told of what was booked within the allowance"
        audit(booking, "approval.waived", summary, digest=quote.digest, approver=approver.pk)
