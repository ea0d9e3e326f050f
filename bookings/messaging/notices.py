"""E-mails a message to everyone whose trip it is about, and to each only what is theirs to read."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bookings.core.states import DesiredState
from bookings.engine.access import may_act, may_act_for
from bookings.messaging import outbox
from bookings.messaging.calendars import have_same_events, write_calendar
from bookings.messaging.itinerary import entries_of
from bookings.models import Booking, Message, Reservation
from travelagent.accounts.guests import GUEST_DOMAIN
from travelagent.accounts.models import User
from travelagent.locales import as_company

WITH_ITINERARY = frozenset({"confirmed", "changed", "cancelled", "news", "settled"})
"""The topics after which a calendar may be out of date."""


@as_company()
def send(booking: Booking, message: Message, *, subject: str, link_label: str) -> None:
    reservations = booking.all_reservations()
    shown = reservations if message.topic in WITH_ITINERARY else []
    itineraries = {person: entries_of(shown, person.pk) for person in booking.party}
    for reader in _readers(booking):
        others = [person for person in booking.party if not may_act_for(reader, [person])]
        lines = _without(others, message, reservations) if others else [message.text]
        if reader.host:
            host = {"name": reader.host, "address": reader.host.email}
            lines.append(_("To change or ask anything, write to %(name)s at %(address)s.") % host)
        own, heading = itineraries.get(reader), subject
        calendar = write_calendar(booking, reader.pk, own) if own else ""
        # Replies and subjects say "your", of whoever's part it was.
        if len(booking.party) > 1 and calendar and _was_sent(booking, reader, calendar):
            heading, calendar = _("news of your party’s trip"), ""
            lines.insert(0, _("Your own itinerary is as it was. This went to the whole party:"))
        outbox.queue(
            booking,
            to=reader.mailbox,
            subject=f"{booking}: {heading}",
            body="\n".join(lines),
            link=None if reader.host else booking.get_absolute_url(),
            link_label=link_label,
            itineraries={p: entries for p, entries in itineraries.items() if p not in others},
            calendar=calendar,
        )


def recipients(booking: Booking) -> list[str]:
    return list(dict.fromkeys(each.mailbox for each in _readers(booking)))


def _readers(booking: Booking) -> list[User]:
    """An arranger hears of a trip only for as long as its travelers still name them."""
    people, arranger = list(booking.party), booking.arranger
    if arranger and arranger.is_active and may_act(arranger, booking):
        people.append(arranger)
    return [e for e in dict.fromkeys(people) if not e.mailbox.endswith(f"@{GUEST_DOMAIN}")]


def _was_sent(booking: Booking, reader: User, calendar: str) -> bool:
    latest = booking.notices.filter(recipient=reader.mailbox).exclude(calendar="").first()
    return latest is not None and have_same_events(latest.calendar, calendar)


def _without(
    others: Sequence[User], message: Message, reservations: Sequence[Reservation]
) -> list[str]:
    """A reference opens someone's record at the airline, and a credit's code can be spent.

    Whatever a reply says of one person's part is on a line that begins with their name.
    """
    if message.topic == "decided":  # An approver's comment may be about any of them.
        return [_("This was not approved.")]
    opening = _("For %(name)s:")  # The message that replies/_standing.txt begins them with.
    theirs = tuple(" ".join((opening % {"name": each}).split()) for each in others)
    lines = [line for line in message.text.splitlines() if not line.startswith(theirs)]
    if message.topic == "restored":  # Nobody knows whose these records are.
        found = [case.record.reference for case in message.booking.cases.all() if case.record]
        lines = [line for line in lines if not any(each in line for each in found)]
    for person in others:
        parts = [
            reservation for reservation in reservations if reservation.traveler_id == person.pk
        ]
        booked = [
            str(part)
            for part in parts
            if part.is_secured and part.desired_state != DesiredState.CANCEL
        ]
        facts = {"name": person, "parts": "; ".join(booked) or _("nothing confirmed")}
        lines.append(_("Also on this trip: %(name)s (%(parts)s).") % facts)
    return lines
