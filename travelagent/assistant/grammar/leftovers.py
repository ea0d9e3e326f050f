"""Finds a well-known city that a request names, but that no rule put in the trip."""

import re
from typing import Any

from travelagent.assistant.grammar.mentions import find_mentions
from travelagent.assistant.grammar.message import Message, Span, pattern
from travelagent.assistant.grammar.route import cue_before
from travelagent.assistant.grammar.stops import PriorTrip
from travelagent.assistant.grammar.vocabulary import CORRECTION, PERSON
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import look_up

_MAX_PLACES = 16
_CODE_LENGTH = 3
"""With no cue, KTN and MBA are abbreviations before they are airports."""
_FIELDS = ("origin", "destination", "place", "hotel_place", "further_stop", "instead_of", "region")
_SOMEONE = pattern(rf"""(?:{PERSON}|colleagues?|co-?workers?|teams?|clients?|customers?|boss|
    friends?|partners?|folks|office|company|based|lives?|living|born|like|than|via|through|
    layover|connect[a-z]*)(?: [a-z]+){{0,3}} $""")
# Marks a city that only describes something, as in "the Dallas team" or "Denver was full".
_DESCRIBES = re.compile(
    r"'s|-| (?!(?:on|for|and|but|then|too|as well|also|at some|in between|along|first|if|"
    r"somewhere|while|before|after|with|from)\b)[a-z]"
)


def find_left_out(
    message: Message, named: list[Span], fields: dict[str, Any], prior: PriorTrip
) -> str | None:
    """The first unused city that is not a connection, ruled out, corrected or someone else's."""
    if len(named) < 2 or fields.get("region"):
        return None
    quotes = [*map(fields.get, _FIELDS), *(stop.quote for stop in fields.get("stops", ()))]
    used = [*prior.places, *(place for quote in quotes if quote for place in look_up(quote).places)]
    mentions = find_mentions(message, named[:_MAX_PLACES])
    for mention, following in zip(mentions, [*mentions[1:], None], strict=True):
        (start, end), found = mention.span, look_up(mention.quote, respell=False)
        if not found.certain or found.area or found.prominence < BUSY:
            continue
        explained = (
            len(mention.quote) <= _CODE_LENGTH
            or any(map(mention.means, used))
            or cue_before(message, start) in ("passing", "someone's", "overland", "origin")
            or _SOMEONE.search(message.before(start))
            or _DESCRIBES.match(message.free, end)
            or (following and CORRECTION.search(message.text, end, following.span.end + 10))
        )
        if not explained:
            return mention.quote
    return None
