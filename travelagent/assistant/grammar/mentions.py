"""The places in a message about several cities, one for each city that is meant."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from travelagent.assistant.grammar.message import Message, Span
from travelagent.assistant.grammar.route import narrows
from travelagent.domain.places import look_up
from travelagent.domain.spelling import name_key
from travelagent.domain.trips import Place

THEN = """then|next|afterwards?|after (?:that|which)|followed by|onwards?|on to|finally|lastly|
    (?:(?<=and )|(?<=, ))(?:later|second(?:ly)?)|side trip|
    from there|before [a-z]+ing|continu[a-z]+|(?:end|finish)[a-z]*(?: up)? (?:in|with|at)"""
GOING = """(?:and|also|i|we|i'll|we'll|i'd|will|need|want|like|have|to|go|going|fly|flying|flight|
    head|heading|continue|travel|move|on|over|up|down|off|be|in|at|for|visit|visiting|see|spend|
    stay|staying|least|a|the|with|hotels?|it's|by)"""
LIST = re.compile(r"(?:,|,? (?:and|&|\+|plus|as well as)(?: also)?)(?: to| in)? ")

Role = Literal["origin", "home", "visit", "leave", "amend", "add", "drop", "stray", "aside"]


@dataclass
class Mention:
    span: Span
    quote: str
    places: tuple[Place, ...]
    role: Role = "aside"
    in_sequence: bool = False
    is_detour: bool = False
    details: dict[str, Any] = field(default_factory=dict)

    def means(self, place: Place | None) -> bool:
        return place is not None and any(
            own.is_same_city(place) or own.code in place.airports for own in self.places
        )

    def repeats(self, other: "Mention") -> bool:
        if name_key(self.quote) == name_key(other.quote):
            return True
        return 1 in (len(self.places), len(other.places)) and any(map(self.means, other.places))


def find_mentions(message: Message, spans: list[Span]) -> list[Mention]:
    """Merges the spans of "Paris CDG", "Denver or Austin" or "Toronto, Ontario" into one each."""
    merged: list[tuple[Span, str]] = []
    for span in spans:
        last, quote = merged[-1][0] if merged else span, message.quote(span)
        gap, both = message.text[last.end : span.start], Span(last.start, span.end)
        if gap == " or ":
            merged[-1] = both, message.quote(both)
        elif gap in (" ", ", ", " (") and narrows(message, last, span):
            merged[-1] = both, quote
        elif not (gap in (", ", " (") and look_up(quote).area):
            merged.append((span, quote))
    return [Mention(span, quote, look_up(quote).places) for span, quote in merged]
