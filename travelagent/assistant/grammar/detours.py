"""Reads a city that is visited on the way: "stop in Denver on the way home"."""

import re

from travelagent.assistant.grammar.mentions import Mention
from travelagent.assistant.grammar.message import Mark, Message, ending
from travelagent.assistant.grammar.negation import Stance, stance

# An earlier rule may have claimed the "return" of "on the return", so this reads the plain text.
_WAY = r"""(?P<way>(?:on|during) (?:the|my|our) (?:(?P<home>(?:way|trip|journey) (?:back home|home|
    back)|return(?: trip| journey| leg)?)|way(?: there| out| over)?(?! to )))""".replace(
    "\n    ", ""
)
_WAY_AFTER = re.compile(rf"(?:,? (?:on|for) [a-z0-9 ]{{1,20}}?){{0,2}},? {_WAY}\b")
_WAY_BEFORE = re.compile(rf"\b{_WAY},?(?: [a-z0-9']+){{1,8}} $")
_STOPS = ending("(?<!a )(?<!one )(?<!1 )stop(?:ping)?(?: ?(?:over|off))? (?:in|at|by)")
_VISITS = ending(rf"visit(?:ing)?|see|(?:swing|drop) by|call (?:in )?at|{Mark.LENGTH}+ in")
_PASSES = ending("(?:stop|stopover) (?:in|at)|via|through")
_OWN_DAYS = re.compile(
    rf"(?:,? on the [a-z {Mark.OTHER}]{{3,14}})?,? (?:on |for )?[{Mark.DATE}{Mark.LENGTH}]"
)


def read_detour(message: Message, mention: Mention, *, follows_up: bool) -> bool:
    """Whether the city is a stop and not just a connection. If so, records its position.

    With `follows_up`, the trip's other cities are in an earlier message.
    """
    start, end = mention.span
    lead = message.free[max(0, start - 40) : start]
    way = _WAY_AFTER.match(message.text, end) or _WAY_BEFORE.search(
        message.text, max(0, start - 80), start
    )
    dated = _OWN_DAYS.match(message.free, end)
    if way and (way["home"] or follows_up):
        stays = dated and _PASSES.search(message.before(start))
        calls = stays or _STOPS.search(lead) or _VISITS.search(lead)
    else:
        # In "to Boston on 3 May, stopping in Denver" it may only be a change of planes.
        own_day = dated and dated[0].endswith(Mark.DATE) and Mark.DATE in message.free[:start]
        calls = _STOPS.search(lead) if follows_up or own_day else None
    if not calls or stance(message, mention.span) is Stance.AGAINST:
        return False
    mention.is_detour = True
    if way:
        mention.details["position"] = "last" if way["home"] else "first"
        # Otherwise its "home" would make the city's date the return date.
        message.erase([way.span("way")])
    return True
