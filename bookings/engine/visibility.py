"""What one traveler in a party is not shown of another's booking.

With a surname, a reference or a ticket number is enough to cancel on an airline's own site.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from bookings.engine.access import is_desk_agent
from bookings.models import Booking, Message
from bookings.models.speech import WHOLE_PARTY, ReplyPart
from travelagent.accounts.models import User
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import Record

PRIVATE_IF_UNTAGGED = ("trips", "other_trip", "restored")
"""Topics that list records of other trips, or of nobody knows whom.

Earlier releases stored replies without saying whose each line is, so these are withheld whole.
"""


@dataclass(frozen=True)
class Withheld:
    people: frozenset[int] = frozenset()
    codes: frozenset[str] = frozenset()
    readable: frozenset[int] | None = None
    """The travelers whose lines of a reply are shown. With None, everyone's are."""
    reads_personal: bool = False
    """Whether words that were not used are shown. They can reveal health or religion."""

    @classmethod
    def except_of(cls, readable: Collection[int], booking: Booking) -> "Withheld":
        """All that belongs to anyone but these travelers."""
        others = frozenset(person.pk for person in booking.party).difference(readable)
        if not others:
            return cls(readable=frozenset([*readable, WHOLE_PARTY]), reads_personal=True)
        theirs = (part for part in booking.all_reservations() if part.traveler_id in others)
        codes = (code for part in theirs if part.record for code in codes_of(part.record))
        return cls(others, frozenset(codes), frozenset(readable))

    def lines_of(self, message: Message) -> list[str]:
        """What the viewer may read of a message: on a page, in the API, by e-mail or in a file."""
        is_private = message.parts is None and message.topic in PRIVATE_IF_UNTAGGED
        traveler = WHOLE_PARTY if is_private else None
        parts = message.parts or [
            # Until a message is read, any of its words may turn out to be personal.
            ReplyPart(text=line, traveler=traveler, personal=message.unread)
            for line in message.text.split("\n")
        ]
        return [
            self.from_text(part.text)
            for part in parts
            if self.readable is None or part.traveler is None or part.traveler in self.readable
            if self.reads_personal or not part.personal
        ]

    def from_message(self, message: Message) -> str:
        is_reply = message.speaker == Message.Speaker.AGENT
        instead = _("This answer is private.") if is_reply else _("This message is private.")
        return "\n".join(self.lines_of(message)) or instead

    def from_request(self, request: TripRequest) -> TripRequest:
        """Without the fields that repeat words which were not used, such as a kosher kitchen."""
        return request if self.reads_personal else request.replace(cuisines=(), house_rules=())

    def from_text(self, text: str) -> str:
        """Masks the others' codes, which a person may have typed anywhere."""
        if not self.codes:
            return text
        return self._pattern.sub(lambda found: _("(private)"), text)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """As a person might type one too: in lower case, or a ticket number as 016-1234567890."""
        spaced = ("[ -]?".join(code) if code.isdigit() else re.escape(code) for code in self.codes)
        return re.compile(rf"\b(?:{'|'.join(spaced)})\b", re.IGNORECASE)


class Visibility:
    """Hides fellow travelers' records from one viewer, over any number of trips."""

    def __init__(self, viewer: User) -> None:
        self.viewer = viewer

    def withheld(self, booking: Booking) -> Withheld:
        """Records from whoever acts for only a part of the party. Approvers and the desk see them.

        Personal words are withheld from everyone who does not act for all of it.
        """
        viewer, party = self.viewer, booking.party
        if is_desk_agent(viewer, booking):
            return Withheld(reads_personal=True)
        if party == [viewer]:
            return Withheld.except_of([viewer.pk], booking)
        acts_for = [person.pk in self._acts_for for person in party]
        if len(party) == 1 or not any(acts_for) or viewer.has_perm("bookings.view_booking"):
            return Withheld(reads_personal=all(acts_for))
        return Withheld.except_of(self._acts_for, booking)

    @cached_property
    def _acts_for(self) -> set[int]:
        return set(self.viewer.people_to_book_for().values_list("pk", flat=True))


def codes_of(record: Record) -> list[str]:
    codes = (record.reference, *record.tickets, *(credit.code for credit in record.credits))
    return [code for code in codes if code]
