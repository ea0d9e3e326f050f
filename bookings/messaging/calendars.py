"""An itinerary as an iCalendar file (RFC 5545)."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Calendar, Event, Timezone

from bookings.core.products.entries import Entry
from bookings.models import Message

FILE_NAME = "trip.ics"
MEDIA_TYPE = "text/calendar"


def write_calendar(latest_reply: Message, traveler_id: int, entries: Sequence[Entry]) -> str:
    """It names nobody and links to nothing, so that it can be sent to a guest or passed on."""
    calendar = Calendar()
    calendar.add("prodid", "-//travelagent//Trips//EN")
    calendar.add("version", "2.0")
    for zone in _zones(entries):
        calendar.add_component(zone)
    for entry in entries:
        uid = f"{latest_reply.booking_id}-{traveler_id}-{entry.key}@travelagent"
        # Every change to a trip gets a reply, so the reply's id rises whenever an event differs.
        calendar.add_component(_event(entry, uid, sequence=latest_reply.pk))
    return str(calendar.to_ical(), "utf-8")


def have_same_events(one: str, other: str) -> bool:
    """Compare two calendar files, ignoring when each was written."""
    stamps = ("DTSTAMP:", "SEQUENCE:")
    files = (one.splitlines(), other.splitlines())
    first, second = ([line for line in lines if not line.startswith(stamps)] for lines in files)
    return first == second


def _event(entry: Entry, uid: str, sequence: int) -> Event:
    # Some calendars show a cancelled event like any other.
    title = _("Cancelled: %(title)s") % {"title": entry.title}
    event = Event()
    event.add("uid", uid)
    event.add("sequence", sequence)
    event.add("dtstamp", timezone.now())
    event.add("status", entry.certainty.value)
    event.add("summary", _one_line(title if entry.is_cancelled else entry.title))
    event.add("location", _one_line(entry.location))
    event.add("description", "\n".join(map(_one_line, entry.notes)))
    if isinstance(entry.starts, datetime) and isinstance(entry.ends, datetime):
        event.add("dtstart", _unambiguous(entry.starts))
        event.add("dtend", _unambiguous(entry.ends))
    else:
        event.add("dtstart", entry.starts)
        event.add("dtend", entry.ends + timedelta(days=1))  # The end is not part of the event.
        event.add("transp", "TRANSPARENT")
    return event


def _unambiguous(moment: datetime) -> datetime:
    """Use UTC if the zone is unknown, or if the local time repeats as the clocks go back."""
    named = isinstance(moment.tzinfo, ZoneInfo) and not moment.fold
    return moment if named else moment.astimezone(UTC)


def _zones(entries: Sequence[Entry]) -> list[Timezone]:
    bounds = (bound for entry in entries for bound in (entry.starts, entry.ends))
    moments = [bound for bound in bounds if isinstance(bound, datetime)]
    names = {moment.tzinfo.key for moment in moments if isinstance(moment.tzinfo, ZoneInfo)}
    years = [moment.year for moment in moments]
    return [_zone(name, min(years), max(years)) for name in sorted(names)]


@lru_cache(maxsize=256)
def _zone(name: str, first_year: int, last_year: int) -> Timezone:
    """The library finds a zone's changes by searching, which is slow over its default decades."""
    first, last = date(first_year - 1, 12, 1), date(last_year + 1, 2, 1)
    return Timezone.from_tzinfo(ZoneInfo(name), name, first, last)


def _one_line(text: str) -> str:
    """The format has no way to write most control characters."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
