"""E-mails everyone whom "Who is where" shows."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.log import record
from audit.models import Event
from audit.redaction import redact
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.engine.unit_of_work import audit, locked
from bookings.messaging import outbox
from bookings.models import Booking
from bookings.reporting.dashboard import REPORTS_CHAIN
from bookings.reporting.period import Period
from bookings.reporting.whereabouts import Away, people_away
from bookings.services.desk_agents import require_desk
from travelagent.accounts.models import User
from travelagent.locales import as_company

MAX_RECIPIENTS = 1000
MAX_MAILINGS_AN_HOUR = 20
MAILED = "report.mailed"


def fingerprint(people: Sequence[Away]) -> str:
    return _digest(sorted(away.traveler for away in people))


@transaction.atomic
def email_those_away(period: Period, *, by: User, shown: str, subject: str, text: str) -> int:
    """`shown` is the `fingerprint` of the list that the sender saw. Returns how many were on it."""
    require_desk(by)
    people, subject, text = people_away(period), redact(subject), redact(text)
    if not 0 < len(people) <= MAX_RECIPIENTS:
        refusal = _("One e-mail goes to from 1 to %d people. Choose a country or other days.")
        raise InvalidInputError("recipients", refusal % MAX_RECIPIENTS)
    if fingerprint(people) != shown:
        raise ConflictError("stale", _("The list of people has changed. Check it, and send again."))
    by_trip = defaultdict(list)
    for away in people:
        by_trip[away.booking].append(away)
    for booking_id in sorted(by_trip):
        with locked(booking_id) as booking:
            audit(booking, "desk.wrote", f"Wrote “{text}”", actor=by, text=text)
            for away in by_trip[booking_id]:
                _queue(booking, away, by, subject, text)
    _record_within_limits(period, by, len(people), _digest([shown, subject, text]))
    return len(people)


@as_company()
def _queue(booking: Booking, away: Away, sender: User, subject: str, text: str) -> None:
    facts = {"sender": sender, "address": sender.email, "name": away.name}
    opening = _("%(sender)s at the travel desk (%(address)s) writes to %(name)s:") % facts
    outbox.queue(
        booking,
        to=away.email,
        subject=subject,
        body=f"{opening}\n{text}",
        link=None if away.days[0].traveler__host else booking.get_absolute_url(),
        link_label=_("See the trip"),
    )


def _record_within_limits(period: Period, by: User, count: int, digest: str) -> None:
    """The event comes first, since it locks the chain: of two at once, one then sees the other."""
    payload = {"day": period.on, "until": period.until, "country": period.country, "people": count}
    summary = f"E-mailed {count} of those who are away."
    record(REPORTS_CHAIN, MAILED, {"summary": summary, "digest": digest, **payload}, actor=by)
    since = timezone.now() - timedelta(hours=1)
    recent = Event.objects.filter(chain=REPORTS_CHAIN, type=MAILED, at__gt=since)
    digests = [(event.payload or {}).get("digest") for event in recent]
    if digests.count(digest) > 1:
        raise ConflictError("already_sent", _("These people got this e-mail in the last hour."))
    if len(digests) > MAX_MAILINGS_AN_HOUR:
        refusal = _("At most %d such e-mails can be sent in an hour.")
        raise ConflictError("too_many", refusal % MAX_MAILINGS_AN_HOUR)


def _digest(values: Sequence[object]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()
