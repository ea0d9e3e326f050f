"""E-mails a message to everyone whose trip it is about, and to each only what is theirs to read."""

from django.utils.translation import gettext as _

from bookings.engine.access import may_act, may_act_for
from bookings.engine.visibility import Withheld
from bookings.messaging import outbox
from bookings.messaging.calendars import have_same_events, write_calendar
from bookings.models import Booking, Message
from bookings.summary.trip import TripSummary
from travelagent.accounts.guests import GUEST_DOMAIN
from travelagent.accounts.models import User
from travelagent.locales import as_company

WITH_ITINERARY = frozenset(
    {"confirmed", "changed", "cancelled", "news", "settled", "accepted", "recorded"}
)
"""The topics after which a calendar may be out of date."""


@as_company()
def send(booking: Booking, message: Message, *, subject: str, link_label: str) -> None:
    summary = TripSummary(booking)
    travelers = booking.party if message.topic in WITH_ITINERARY else []
    itineraries = {person: summary.itinerary_of(person) for person in travelers}
    for reader in _readers(booking):
        others = [person for person in booking.party if not may_act_for(reader, [person])]
        readable = [person.pk for person in booking.party if person not in others]
        lines = Withheld.except_of(readable, booking).lines_of(message)
        lines += [_also_traveling(summary, person) for person in others]
        if reader.host:
            host = {"name": reader.host, "address": reader.host.email}
            lines.append(_("To change or ask anything, write to %(name)s at %(address)s.") % host)
        own, heading = itineraries.get(reader), subject
        calendar = write_calendar(message, reader.pk, own) if own else ""
        # Replies and subjects say "your", of whoever's part it was.
        if len(booking.party) > 1 and calendar and _was_sent(booking, reader, calendar):
            heading, calendar = _("news of your party’s trip"), ""
            lines.insert(0, _("Your own itinerary is as it was. This went to the whole party:"))
        theirs, label = TripSummary(booking, reader), link_label
        if problems := theirs.own_problems:
            heading, label = f"{problems[0].code.label.lower()} – {heading}", _("See the ways on")
        outbox.queue(
            booking,
            to=reader.mailbox,
            subject=f"{theirs.title}: {heading}",
            body="\n".join(lines),
            link=None if reader.host else booking.get_absolute_url(),
            link_label=label,
            itineraries={
                person: itineraries[person] for person in travelers if person not in others
            },
            calendar=calendar,
        )


def recipients(booking: Booking) -> list[str]:
    return list(dict.fromkeys(reader.mailbox for reader in _readers(booking)))


def _readers(booking: Booking) -> list[User]:
    """An arranger hears of a trip only for as long as its travelers still name them."""
    people, arranger = list(booking.party), booking.arranger
    if arranger and arranger.is_active and may_act(arranger, booking):
        people.append(arranger)
    no_mailbox = f"@{GUEST_DOMAIN}"
    return [person for person in dict.fromkeys(people) if not person.mailbox.endswith(no_mailbox)]


def _was_sent(booking: Booking, reader: User, calendar: str) -> bool:
    latest = booking.notices.filter(recipient=reader.mailbox).exclude(calendar="").first()
    return latest is not None and have_same_events(latest.calendar, calendar)


def _also_traveling(summary: TripSummary, person: User) -> str:
    booked = [str(part) for part in summary.parts_of(person) if part.is_confirmed and part.stands]
    facts = {"name": person, "parts": "; ".join(booked) or _("nothing confirmed")}
    return _("Also on this trip: %(name)s (%(parts)s).") % facts
