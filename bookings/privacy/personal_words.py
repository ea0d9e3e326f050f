"""Erases what was typed about a party, when one of its travelers is erased.

Nothing shows which of them such words are about, so all of them go.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from bookings.core.states import CaseKind
from bookings.models import Booking
from bookings.privacy import payloads
from bookings.privacy.trips import ERASED
from travelagent.accounts.models import User

OWN_WORDS = frozenset({"unused", "words", "near", "cost_code", "title", "cuisines"})
"""The fields that hold nothing but a traveler's words."""
PROSE = frozenset({"text", "summary", "input", "html", "question", "notes", "passages"})
"""The fields that may quote them. Others are left alone, since a word can also be a status."""


class PersonalWords:
    def __init__(self, booking: Booking, person: User) -> None:
        phrases = {" ".join(words.split()) for words in _typed_about(booking, person)} - {""}
        phrases |= set(map(escape, phrases))
        longest_first = sorted(phrases, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, words.split())) for words in longest_first)
        self.exist = bool(phrases)
        self._pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)

    def from_text(self, text: str) -> str:
        return self._pattern.sub(ERASED, text)

    def from_value(self, value: Any) -> Any:
        """From a text, or from the fields of a JSON value that can hold them."""
        if not self.exist:
            return value
        value = payloads.without_landmarks(value)
        return payloads.rewrite_fields(OWN_WORDS | PROSE, value, self.from_text, inside=True)


def _typed_about(booking: Booking, person: User) -> Iterator[str]:
    """The audit has every earlier request, and the words that were dismissed."""
    for event in payloads.readable_events(booking.chain):
        payload = event["payload"] or {}
        if event["type"] == "message.personal" and person.pk in payload["travelers"]:
            yield from (payload["text"], *payload["unused"])
        elif event["type"] == "node.collect" and person in booking.party:
            yield from payloads.texts_under(OWN_WORDS, payload["verdict"]["request"])
    if person in booking.party:
        yield from (lookup.found.name for lookup in booking.place_lookups.all() if lookup.found)
        yield from booking.dialogue.unused
        answered = booking.cases.filter(kind__in=[CaseKind.REMARK, CaseKind.CALLBACK])
        yield from answered.values_list("resolution", flat=True)
