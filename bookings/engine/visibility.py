"""What one traveler in a party is not shown of another's booking.

With a surname, a reference or a ticket number is enough to cancel on an airline's own site.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from bookings.models import Booking, Message, Reservation
from travelagent.accounts.models import User
from travelagent.suppliers.protocols import Record

OF_OTHER_TRIPS = ("trips", "other_trip")
"""The topics of replies that list the first traveler's own bookings."""


@dataclass(frozen=True)
class Withheld:
    people: frozenset[int] = frozenset()
    codes: frozenset[str] = frozenset()

    def from_message(self, message: Message) -> str:
        if self.people and message.topic in OF_OTHER_TRIPS:
            return _("This answer was about other trips, and is private.")
        return self.from_text(message.text)

    def from_text(self, text: str) -> str:
        """The conversation is written once, for all who read it."""
        if not self.codes:
            return text
        return self._pattern.sub(lambda found: _("(private)"), text)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """As a person might type one too: in lower case, or a ticket number as 016-1234567890."""
        spaced = ("[ -]?".join(code) if code.isdigit() else re.escape(code) for code in self.codes)
        return re.compile(rf"\b(?:{'|'.join(spaced)})\b", re.IGNORECASE)


class Visibility:
    """Towards one viewer, whose mandates are read once however many trips they are shown."""

    def __init__(self, viewer: User) -> None:
        self.viewer = viewer

    def withheld(self, booking: Booking, reservations: Iterable[Reservation]) -> Withheld:
        """From whoever acts for only a part of the party. Approvers and the desk see everything."""
        party = frozenset(person.pk for person in booking.party)
        if len(party) == 1 or self.viewer.has_perm("bookings.view_booking"):
            return Withheld()
        others = party - self._acts_for
        if others == party:
            return Withheld()
        theirs = (
            reservation
            for reservation in reservations
            if reservation.offer and reservation.traveler_id in others
        )
        records = (part.record for part in theirs if part.record)
        return Withheld(others, frozenset(code for record in records for code in codes_of(record)))

    @cached_property
    def _acts_for(self) -> set[int]:
        return set(self.viewer.people_to_book_for().values_list("pk", flat=True))


def codes_of(record: Record) -> list[str]:
    codes = (record.reference, *record.tickets, *(credit.code for credit in record.credits))
    return [code for code in codes if code]
