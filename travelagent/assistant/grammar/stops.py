"""Trips through several cities: which places are stops, and in what order."""

import re
from typing import Any, NamedTuple

from travelagent.assistant.grammar.dates import DateWords
from travelagent.assistant.grammar.detours import read_detour
from travelagent.assistant.grammar.lengths import Length
from travelagent.assistant.grammar.mentions import GOING, LIST, THEN, Mention, Role, find_mentions
from travelagent.assistant.grammar.message import CLAIMED, Mark, Message, Span, ending, pattern
from travelagent.assistant.grammar.route import ARROW, TO_NEXT, cue_before, is_origin
from travelagent.assistant.grammar.stays import (
    LENGTH_IN,
    LENGTH_OF,
    attach_dates,
    attach_lengths,
    has_own_day,
)
from travelagent.assistant.grammar.vocabulary import CORRECTION, REPLACING, is_ruled_out
from travelagent.assistant.proposal import Stated, StopWords
from travelagent.domain.places import look_up
from travelagent.domain.trips import Place

# More than any trip has. The limit matters because every pair of mentions is compared.
_MAX_MENTIONS = 16

_NEXT_STOP = pattern(rf"(?:{THEN})[,:]?(?: (?:{GOING}|{CLAIMED}+,?)){{0,8}} $")
_DETAILS = re.compile(
    rf"""(?:,?[ ]\(?(?:(?:on|from|for|by|until|till|arriving|leaving|at|least|min|minimum|of|
    to)[ ])*|[ ]?-[ ]?)[{Mark.DATE}{Mark.LENGTH}]+\)?""",
    re.VERBOSE,
)
_CHAIN = re.compile(rf",?{ARROW}| ?> ?")
_SUBJECT = re.compile(r" (?:is|as|will|would|was)\b(?! well)")

_ADD = ending(rf"""(?:add|adding|include|throw in|squeeze in|tack on)(?: an? (?:stop|visit|leg))?
    (?: {Mark.LENGTH}+)?(?: in| at| to)?|
    also(?: (?:need|want|have|like) to)? (?:visit|see|go to|stop in)""")
_ADDED = re.compile(r",? (?:too|as well)\b")
_FOLLOWS_ON = pattern(rf"^(?:and )?(?:then|after that|afterwards),?(?: (?:{GOING}|{CLAIMED}+))* $")
_DROP = ending("""(?:drop|remove|skip|scrap|cut|delete|lose|forget(?: about)?|(?:take|leave) out|
    ^without)(?: the (?:stop|visit|leg) (?:in|at|to))?""")
_DROPPED = re.compile(r" (?:is off|out|off the (?:trip|list))(?:$|[,.!])")
_ONLY = pattern("instead|(?:just|only)(?! [^ ]+ nights?)|make it")
_BESIDE = re.compile(r".{0,30}\b(?:(?P<before>before)|after|between) ")
_FIRST = (ending("(?:start|begin)[a-z]* with|first(?: to| stop(?: is)?)?"), re.compile(" first\\b"))
_LAST = (
    ending("(?:end|finish)[a-z]*(?: up)? (?:in|with|at)"),
    re.compile(" (?:last|at the end)\\b"),
)

_ON_THE_WAY = ending("stop(?:ping)?(?: ?(?:over|off))? (?:in|at)|via")

# Introduces a city that is named later but visited earlier: "but first Boston".
_AHEAD = pattern(
    rf"""(?:(?P<first>first)|before (?:that|then|which)|beforehand|
    preceded by|after),?(?: (?:{GOING}|stop|must|{Mark.LENGTH}+)){{0,6}} $"""
)
_AHEAD_AFTER = re.compile(
    r" (?:(?P<first>first)|before that|beforehand)(?=$|[,.!]| (?:on|for|and|please)\b)"
)
_ALONE = re.compile(rf"$|[,.!]| (?:on|for|from|and|then|{CLAIMED})")

_ORDER = {
    pattern("""(?:in )?(?:any|either|whatever|whichever|no particular|(?:the )?(?:best|cheapest))
        [ ](?:order|sequence)|order (?:doesn'?t matter|does not matter|is (?:flexible|free|open|
        up to you|not important))|(?:you (?:can )?(?:pick|choose|decide)|(?:don'?t|do not) (?:mind|
        care)(?: about)?) the order"""): True,
    pattern(
        "in (?:that|this)(?: exact)? order|in order(?! to)|keep (?:that|this|the) order"
    ): False,
}


class PriorTrip(NamedTuple):
    """What the trip has before this message."""

    origin: Place | None
    cities: tuple[Place | None, ...]
    """None stands for a city that is still ambiguous."""
    asked: tuple[str, ...]
    wants_cities: bool
    """The traveler gave a number of cities, and has yet to name them all."""

    @property
    def places(self) -> tuple[Place | None, ...]:
        return (self.origin, *self.cities)


class MultiCity(NamedTuple):
    fields: dict[str, Any]
    dates: list[DateWords]
    lengths: list[Length]
    """`dates` and `lengths` hold only those of the whole trip, not those of a stop."""


def find_order(message: Message) -> Stated[bool] | None:
    """True if the cities may be visited in any order, and False if the order is fixed."""
    for rule, is_open in _ORDER.items():
        if quote := message.take_last(rule):
            return Stated[bool](quote=quote, value=is_open)
    return None


def read_multi_city(
    message: Message,
    spans: list[Span],
    dates: list[DateWords],
    lengths: list[Length],
    prior: PriorTrip,
) -> MultiCity | None:
    """None unless the message names several cities to visit, or changes the trip's cities."""
    mentions = find_mentions(message, spans[:_MAX_MENTIONS])
    if any(REPLACING.search(message.before(mention.span.start)) for mention in mentions):
        return None
    for index, mention in enumerate(mentions):
        mention.role = _role(message, mention, mentions[:index], mentions[index + 1 :], prior)
    _read_against_prior(message, mentions, prior)
    roles = [mention.role for mention in mentions]
    amends = "amend" in roles or ("leave" in roles and dates)
    edits = {"add", "drop"} & set(roles) or (amends and "visit" not in roles)
    if not (edits or _names_several(message, mentions, prior)):
        return None
    stop_roles = ("visit", "leave", "amend", "add", "drop")
    stops = [mention for mention in mentions if mention.role in stop_roles]
    for stop in stops:
        _note_position(message, stop)
    lengths = attach_lengths(message, stops, lengths)
    dates = attach_dates(message, stops, dates)
    fields: dict[str, Any] = {
        "stops": tuple(_words(stop) for stop in stops),
        "origin": next((mention.quote for mention in mentions if mention.role == "origin"), None),
        "further_stop": next(
            (mention.quote for mention in mentions if mention.role == "stray"), None
        ),
        "any_order": _implied_order(message, stops),
    }
    return MultiCity(fields, dates, lengths)


def _role(
    message: Message,
    mention: Mention,
    earlier: list[Mention],
    later: list[Mention],
    prior: PriorTrip,
) -> Role:
    span, previous = mention.span, earlier[-1] if earlier else None
    gap = message.free[previous.span.end if previous else 0 : span.start]
    joint = _DETAILS.sub("", gap)
    chained = bool(previous and _CHAIN.fullmatch(joint))
    mention.in_sequence = chained or bool(_NEXT_STOP.search(gap[-80:]))
    visits = [other for other in earlier if other.role == "visit"]
    is_new = not any((*map(mention.repeats, earlier), *map(mention.means, prior.places)))
    follows_up = bool(prior.cities and not (earlier or later))
    if is_new and (role := _out_of_turn(message, mention, visits, gap, follows_up=follows_up)):
        return role
    if edit := _edit(message, mention, previous, joint, bool(prior.cities or visits)):
        return edit
    has_trip = visits or (prior.cities and not earlier)
    if is_new and has_trip and read_detour(message, mention, follows_up=not visits):
        return "add"
    cue = cue_before(message, span.start)
    if _is_aside(message, mention, previous, joint, cue):
        return "aside"
    leads = bool(later and TO_NEXT.fullmatch(message.text, span.end, later[0].span.start))
    departs = is_origin(message, span) or (
        leads and not mention.in_sequence and cue != "destination"
    )
    origin = next((other for other in earlier if other.role == "origin"), None)
    if repeated := next((other for other in visits if mention.repeats(other)), None):
        if departs or cue == "away" or (leads and not chained):
            return "leave"
        redated = joint == ", " and has_own_day(message, mention) and has_own_day(message, repeated)
        returns = (mention.in_sequence or redated) and repeated is not visits[-1]
        return "visit" if returns else "amend"
    if origin is None and departs and (is_origin(message, span) or not visits):
        return "origin"
    if mention.repeats(origin) if origin else (mention.means(prior.origin) and bool(visits)):
        goes_on = later and _NEXT_STOP.search(message.free[span.end : later[0].span.start][-80:])
        return "visit" if mention.in_sequence and (leads or goes_on) else "home"
    if cue in ("homeward", "away") or departs:
        return "stray" if origin or cue != "homeward" else "origin"
    return _further_role(message, mention, earlier, joint) if visits else "visit"


def _out_of_turn(
    message: Message, mention: Mention, visits: list[Mention], gap: str, *, follows_up: bool
) -> Role | None:
    """The role of a new city that is named out of order, as in "but first Boston"."""
    end = mention.span.end
    ahead = _AHEAD_AFTER.match(message.free, end)
    if is_ruled_out(message, mention.span.start) or is_origin(message, mention.span):
        return None
    if not (ahead or _ALONE.match(message.free, end)):
        return None
    ahead = ahead or _AHEAD.search(gap[-80:])
    if ahead and visits and not re.search(r"\b(?:via|through|connect[a-z]* in) $", gap):
        mention.details["before"] = visits[0 if ahead["first"] else -1].quote
        mention.in_sequence = True
        return "visit"
    if ahead and follows_up and not ahead[0].startswith("after"):
        mention.details["position"] = "first"
        return "add"
    if visits and gap.endswith(" before "):
        mention.in_sequence = True
        return "visit"
    return None


def _edit(
    message: Message, mention: Mention, previous: Mention | None, joint: str, has_cities: bool
) -> Role | None:
    if not has_cities:
        return None
    start, end = mention.span
    lead = message.free[max(0, start - 60) : start]
    if previous and previous.role in ("add", "visit") and (beside := _BESIDE.fullmatch(joint)):
        previous.details["before" if beside["before"] else "after"] = mention.quote
        return "aside"
    if _DROP.search(lead) or _DROPPED.match(message.text, end):
        return "drop"
    if _ADD.search(lead) or (previous is None and _FOLLOWS_ON.match(lead)):
        return "add"
    if previous and previous.role in ("add", "drop") and LIST.fullmatch(joint):
        return previous.role
    if previous and previous.role == "add" and mention.in_sequence:
        return "add"
    return "add" if previous is None and _ADDED.match(message.text, end) else None


def _is_aside(
    message: Message, mention: Mention, previous: Mention | None, joint: str, cue: str | None
) -> bool:
    """Whether the city is a connection, someone else's city, or ruled out."""
    if previous and previous.role == "aside" and LIST.fullmatch(joint) and "," not in joint:
        return True
    if cue == "passing":
        stays = LENGTH_OF.match(message.free, mention.span.end)
        has_nights = bool(stays and message.free.startswith(Mark.LENGTH, stays.end()))
        placed = mention.in_sequence or _FIRST[0].search(message.before(mention.span.start))
        return is_ruled_out(message, mention.span.start) or not (
            has_nights or placed or is_origin(message, mention.span)
        )
    return cue in ("someone's", "overland") and previous is not None


def _further_role(message: Message, mention: Mention, earlier: list[Mention], joint: str) -> Role:
    """The role of a new city that is named after the first stop."""
    previous, (start, end) = earlier[-1], mention.span
    if previous.role == "visit" and len(joint) < 40 and CORRECTION.search(joint):
        previous.role, mention.in_sequence = "aside", previous.in_sequence
        return "visit"
    if mention.in_sequence:
        return "visit"
    if previous.role == "visit" and _ON_THE_WAY.search(joint):
        mention.details["before"] = previous.quote
    listed = previous.role != "aside" and LIST.fullmatch(joint)
    if listed and not _SUBJECT.match(message.text, end):
        return "visit"
    has_own = re.search(f"{Mark.LENGTH}{LENGTH_IN.pattern}$", message.free[:start][-30:])
    dated = Mark.DATE in message.free[previous.span.end : start] and _DETAILS.match(
        message.free, end
    )
    stays = re.match(f" for (?:at least )?{Mark.LENGTH}", message.free[end : end + 20])
    goes = cue_before(message, start) in (None, "destination", "location", "passing")
    return "visit" if has_own or ((dated or stays) and goes) else "aside"


def _read_against_prior(message: Message, mentions: list[Mention], prior: PriorTrip) -> None:
    """In a multi-city trip, naming one of its cities amends that stop and starts no new trip."""
    named = [mention for mention in mentions if mention.role in ("origin", "visit", "stray")]
    if (prior.wants_cities and prior.cities) or any(mention.role == "drop" for mention in mentions):
        for city in named:
            city.role = "add" if city.role == "visit" else city.role
    if len(prior.cities) < 2 or not named or not any(map(named[0].means, prior.cities)):
        return
    has_days = Mark.LENGTH in message.free or Mark.DATE in message.free
    if _ONLY.search(message.before(named[0].span.start)) and not has_days:
        return
    if "instead" in message.text and not all(any(map(city.means, prior.cities)) for city in named):
        return
    previous = None
    for city in named:
        if not any(map(city.means, prior.cities)):
            city.role = "add" if city.role == "visit" else city.role
        else:
            city.role = "amend" if city.role == "visit" else "leave"
        if previous and city.in_sequence:
            city.details.setdefault("after", previous.quote)
        previous = city


def _note_position(message: Message, mention: Mention) -> None:
    start, end = mention.span
    for position, (before, after) in (("first", _FIRST), ("last", _LAST)):
        if before.search(message.before(start)) or after.match(message.free, end):
            mention.details["position"] = position


def _names_several(message: Message, mentions: list[Mention], prior: PriorTrip) -> bool:
    visits = [mention for mention in mentions if mention.role == "visit"]
    if len(visits) != 2 or visits[1].in_sequence or prior.wants_cities:
        return len(visits) > 1
    first, second = visits
    # "Between Denver and Boston" is a route, and so is that answer to "From where, and to where?"
    has_origin = any(mention.role == "origin" for mention in mentions)
    is_route = message.before(first.span.start).endswith("between ") or "origin" in prior.asked
    if is_route and not has_origin:
        return False
    gap = message.free[first.span.end : second.span.start]
    return gap != ", " and not look_up(second.quote).area


def _implied_order(message: Message, stops: list[Mention]) -> Stated[bool] | None:
    visits = [stop for stop in stops if stop.role == "visit"]
    if len(visits) < 2:
        return None
    ordered = any(visit.in_sequence for visit in visits[1:]) or any(
        stop.details.keys() & {"arrive", "leave", "position", "before", "after"} for stop in stops
    )
    return Stated[bool](quote=visits[0].quote, value=not ordered)


def _words(mention: Mention) -> StopWords:
    action = "amend" if mention.role == "leave" else mention.role
    return StopWords.model_validate({"quote": mention.quote, "action": action, **mention.details})
