"""Which of a message's places is the origin, and which the destination."""

import re
from itertools import zip_longest
from typing import NamedTuple

from travelagent.assistant.grammar.message import REACH, Mark, Message, Span, ending
from travelagent.assistant.grammar.vocabulary import (
    CORRECTION,
    PERSON,
    REPLACED_BY,
    REPLACING,
    RULED_OUT,
    is_ruled_out,
)
from travelagent.domain.places import is_area, look_up

ARROW = r"(?: ?(?:-+>?|=?>|→|/) ?| to )"
TO_NEXT = re.compile(rf"{ARROW}(?:the )?")
CITY_IS = (
    "(?: (?:city|airport|place|point|location))?"
    "(?: is| will be| would be| should be| being| to| as| of)?"
)
_STARTS = """(?:start|begin|commenc|originat|embark|initiat|launch|kick|set)[a-z]*(?: off| out)?
    (?: (?:our|my|the|this) (?:trip|journey|travels?|adventure|tour|vacation))?(?: off)?"""
_THE = "(?: the)?(?: (?:[a-z]+ )?city of|(?: [a-z]+)? airport (?:in|at|of))?"
# The words just before a place, and the role that they give it. The first to match decides.
_CUES = {
    "passing": ending("""via|through|(?:layover|stopover|stop|connect[a-z]*|change|changing) (?:in|
        at)|
        name is|name's|this is|i am|i'm|dear|hi|hello|hey|thanks|mr|mrs|ms|dr|with|ask|tell|cc"""),
    "further_stop": ending("(?:then|onwards?)(?: on)?(?: (?:go|fly|head|continue))?(?: to)?"),
    "homeward": ending(
        "(?<!it )(?<!switch )(?<!change )(?:back|return|returning|home):? (?:to|in|into)"
    ),
    "away": ending("(?:back|return|returning|home):? from"),
    "someone's": ending(rf"""(?:{PERSON}|colleagues?|co-?workers?|team|clients?|customers?|boss|
        friends?|partners?|folks)(?: is| are| will be| who is)?(?: flying| coming| travell?ing)?
        (?: in)? from"""),
    "overland": ending("(?:driv(?:e|ing)|train|bus|taxi|car|shuttle)(?: on| up| down| over)? to"),
    "origin": ending(rf"""(?:from|form|out of|ex|leav(?:e|es|ing)|depart(?:s|ing)?(?: at| in)?|
        between|(?<!as my )(?<!as our )(?<!as the )
        (?:depart|departure|departing|origin|source|starting){CITY_IS}|
        {_STARTS}(?: and (?:end|finish|conclud)[a-z]*)? (?:in|at)|
        (?:home(?:town| city| base))(?: is| in| of)?|
        (?:i am|i'm|we are|we're|currently|based|live|living|reside|residing|(?:we are|we're|i am|
        i'm) located) (?:in|at)){_THE}"""),
    "destination": ending(rf"""(?:to|into|towards?|visit(?:s|ing)?|reach(?:ing)?|
        explor(?:e|es|ing)|tour(?:ing| of)?|(?:end|conclud|finish)[a-z]*(?: up)? (?:in|at)|
        (?:leav(?:e|ing)|depart(?:ing)?|bound|destined|head(?:ing|ed)) for|
        (?:arriv(?:e|es|ing)|land(?:s|ing)?)(?: in| at)?|(?:destination|
        arrival){CITY_IS}){_THE}"""),
    "hotel_place": ending(rf"(?:hotels?|rooms?|stay|staying) (?:in|near|around){_THE}"),
    "location": ending(rf"(?:in|near|around|at|for){_THE}"),
}
# The role of a place that an arrow, or "to", joins to the one before.
_AFTER_ARROW = {
    "origin": "destination",
    "destination": "further_stop",
    "further_stop": "further_stop",
    "away": "homeward",
}
_AND_ALSO = re.compile(f"(?: (?:on )?{Mark.DATE}+,?)? (?:and|&) ")
_AND_LEAVING = re.compile(f" on {Mark.DATE}+,? and (?:leav|depart)[a-z]*(?: from)? ")
# These give their role only if no place has it yet, as in "two people from Boston".
_IF_VACANT = {"someone's": "origin", "overland": "destination"}
_LEFT_FROM = re.compile(r" to (?:the office|hq|headquarters)\b|.* from there")
_AS_ORIGIN = re.compile(
    r",? (?:as|is|being|will be) (?:the|my|our) (?:start|origin|depart|point of (?:ori|dep)|home)"
    r"| departure(?! (?:date|on|is|from))"
)
_AS_DESTINATION = re.compile(r",? (?:as|being) (?:the|my|our) (?:[a-z]+ )?destination")
_WHEREABOUTS = ending("(?:i'm|i am|we're|we are) in")
_OUTRIGHT = ("origin", "destination", "hotel_place", "further_stop")


class _Mention(NamedTuple):
    role: str
    span: Span


def assign_places(
    message: Message, spans: list[Span], *, asked_origin: bool, has_route: bool
) -> dict[str, str]:
    """The quotation for each place field of a proposal."""
    found: dict[str, Span] = {}
    previous = replacement = None
    for span, following in zip_longest(spans, spans[1:]):
        joint = message.text[span.end : following.start] if following else ""
        if REPLACED_BY.fullmatch(joint) and REPLACING.search(message.before(span.start)):
            found["instead_of"], replacement = span, following
            continue
        if is_ruled_out(message, span.start):
            found["instead_of"] = span
        if previous and message.text[previous.span.end : span.start] == " or ":
            # Quoted together, so that the traveler is asked which.
            found[previous.role] = Span(previous.span.start, span.end)
            continue
        role = _role(message, span, previous, following, found)
        role = "place" if span == replacement else role
        if role == "place" and role in found and not _amends(message, span, previous):
            role = "second_place"
        found[role] = span
        previous = previous if role == "passing" else _Mention(role, span)
    if asked_origin and "location" in found:
        # Asked where from, "I'll be in Chicago" is the answer.
        found.setdefault("origin", found.pop("location"))
    quotes = {role: message.quote(span) for role, span in found.items()}
    replaced = {role: quote for role, quote in quotes.items() if role == "instead_of"}
    return _settle(quotes, has_route=has_route) | replaced


def begins_with_whereabouts(message: Message, spans: list[Span]) -> bool:
    """Whether the first place follows "I'm in", which is an origin only if there is a flight."""
    return bool(spans and _WHEREABOUTS.search(message.before(spans[0].start)))


def is_origin(message: Message, span: Span) -> bool:
    """Whether the words around a place make it the origin."""
    cue = cue_before(message, span.start)
    return cue == "origin" or (
        cue != "destination" and bool(_AS_ORIGIN.match(message.text, span.end))
    )


def narrows(message: Message, city_words: Span, airport_words: Span) -> bool:
    """Whether the second name picks one of the first's airports, as in "Paris CDG"."""
    city, airport = (look_up(message.quote(span)).certain for span in (city_words, airport_words))
    return bool(city and airport and not city.settled and airport.code in city.airports)


def cue_before(message: Message, position: int) -> str | None:
    before = message.before(position)[-45:]
    if RULED_OUT.search(before) and not before.rstrip(" ").endswith(","):
        return "passing"
    return next((role for role, rule in _CUES.items() if rule.search(before)), None)


def _role(
    message: Message,
    span: Span,
    previous: _Mention | None,
    following: Span | None,
    found: dict[str, Span],
) -> str:
    cue = _cue_around(message, span)
    gap = message.text[previous.span.end : span.start] if previous else ""
    if previous and previous.role in _AFTER_ARROW and TO_NEXT.fullmatch(gap):
        return _AFTER_ARROW[previous.role]
    leads = following and TO_NEXT.fullmatch(message.text, span.end, following.start)
    if (leads or cue == "origin") and _starts_way_back(message, span, found, leads=bool(leads)):
        return "away"
    if leads and cue in (None, "location", "someone's"):
        return "origin"
    if cue in _IF_VACANT:
        return "passing" if _IF_VACANT[cue] in found else _IF_VACANT[cue]
    if not (cue or following) and _LEFT_FROM.match(message.after(span.end)):
        return "origin"
    if previous is None:
        return cue if cue and cue != "further_stop" else "place"
    return cue or _role_after(message, span, previous)


def _cue_around(message: Message, span: Span) -> str | None:
    if is_origin(message, span):
        return "origin"
    if _AS_DESTINATION.match(message.text, span.end):
        return "destination"
    return cue_before(message, span.start)


def _starts_way_back(message: Message, span: Span, found: dict[str, Span], *, leads: bool) -> bool:
    """True for the second Denver in "Boston to Denver on 3 May, Denver to Boston on 6 May"."""
    home, there = found.get("origin"), found.get("destination")
    if not home or CORRECTION.search(message.before(span.start, (there or home).end)):
        return False
    if not there:
        # "Leaving Boston on 3 May and leaving Denver on 6 May".
        return not leads and bool(_AND_LEAVING.fullmatch(message.free, home.end, span.start))
    if Mark.DATE in message.free[max(there.end, span.start - REACH) : span.start] and leads:
        return True
    one, other = (look_up(message.quote(words)).places for words in (there, span))
    return any(place.is_same_city(same) for place in one for same in other)


def _role_after(message: Message, span: Span, previous: _Mention) -> str:
    """The role of a place that has no cue of its own, from the place before it."""
    gap = message.free[previous.span.end : span.start]
    if _amends(message, span, previous):
        return previous.role
    if gap in (" ", " and ") and previous.role == "origin":
        return "destination"
    if previous.role == "destination" and _AND_ALSO.fullmatch(gap):
        return "further_stop"
    # "Toronto, Ontario, Canada": more about the place just named.
    return "passing" if gap in (", ", " (") and is_area(message.quote(span)) else "place"


def _amends(message: Message, span: Span, previous: _Mention | None) -> bool:
    """Whether a place corrects or narrows the last: "Madrid, no wait, Barcelona", "Paris CDG"."""
    if previous is None:
        return False
    gap = message.text[previous.span.end : span.start]
    if gap not in (" ", ", ", " ("):
        return len(gap) < 40 and bool(CORRECTION.search(gap))
    return narrows(message, previous.span, span)


def _settle(found: dict[str, str], *, has_route: bool) -> dict[str, str]:
    """Fills the roles that no place has explicitly from weaker hints, such as "in Boston"."""
    roles = {role: found[role] for role in _OUTRIGHT if role in found}
    hints = {"location": "destination", "away": "destination", "homeward": "origin"}
    for hint, role in hints.items():
        if hint in found and not (hint == "location" and "hotel_place" in found):
            # Coming back from another city, or to one, makes a third stop.
            taken = roles[role] != found[hint] if role in roles else has_route
            roles.setdefault("further_stop" if taken and hint != "location" else role, found[hint])
    return _with_plain_place(roles, found)


def _with_plain_place(roles: dict[str, str], found: dict[str, str]) -> dict[str, str]:
    if "place" not in found or "hotel_place" in roles:
        return roles
    if "second_place" in found and not roles:
        return {"origin": found["place"], "destination": found["second_place"]}
    if not roles:
        return {"place": found["place"]}
    # "From LAX, so Los Angeles" names one place twice.
    origin, other = look_up(roles.get("origin", "")).certain, look_up(found["place"]).certain
    if not (origin and other and origin.is_same_city(other)):
        roles.setdefault("destination", found["place"])
    return roles
