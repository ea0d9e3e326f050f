"""Which of a message's days and nights belong to which of its cities."""

import re
from typing import Any

from travelagent.assistant.grammar.dates import THROUGH, DateWords
from travelagent.assistant.grammar.lengths import Length
from travelagent.assistant.grammar.mentions import GOING, LIST, THEN, Mention
from travelagent.assistant.grammar.message import Mark, Message, Span, ending, pattern
from travelagent.assistant.proposal import StopWords

_IN_EACH = re.compile(
    r" (?:(?:min(?:imum)? )?(?:in|at) (?:each|every|both)|each|apiece|per (?:ci|st))"
)
_EACH_FOR = ending("(?:each|every)(?: city| one| stop| place)?(?: for| gets)?(?: at least)?")
_AT_LEAST = ending("at least|min(?:imum)?(?: of)?|no (?:less|fewer) than")
_OR_MORE = re.compile(" (?:min|or more|at least)")
LENGTH_IN = re.compile("(?: min(?:imum)?| or more)? (?:in|at) ")
LENGTH_OF = re.compile(
    rf"""(?:,?[ ]{Mark.OTHER}+)?(?:,?[ ](?:on[ ]|from[ ])?{Mark.DATE}+)?[,:]?[ ]\(?
    (?:(?:and|for|stay|staying|there|needs|at|least|a|min|minimum|of)[ ])*""",
    re.VERBOSE,
)
_DATE_OF = re.compile(
    rf"""(?:[ ]again|[ ]first|[ ]once[ ]more)?
    (?:[ ]for[ ](?:an?|the|my|our)(?:[ ](?!and|then|until)[a-z]+){{1,2}}(?=[ ]on[ ]))?
    (?:,?[ ]{Mark.OTHER}+)?(?:,?[ ](?:for[ ])?{Mark.LENGTH}+)?[,:]?[ ]\(?
    (?:(?:on|from|by|arriv[a-z]+|(?:to[ ])?be[ ]there|starting)[ ])*""",
    re.VERBOSE,
)
_LEFT_ON = re.compile(
    rf"(?:,? (?:on |from )?{Mark.DATE}+)?,? (?:(?:and )?stay[a-z]* )?"
    r"(?:until|till?|through|(?:and )?leaving(?: on)?) "
)
_DATE_LEADS = re.compile(rf"[,:]?(?: (?:{GOING}|from|leave|{Mark.LENGTH}+))* ")
_OPENS_CLAUSE = pattern(rf"(?:^|[,.;\n] ?|(?:{THEN}|and),? )(?:on |by )?$")
_HOME = re.compile(r":? (?:home|back)(?:$|[,.])")
_STARTING = ending("starting(?: on| from)?|(?<=, )from")
_OWN_DAY = re.compile(f"(?: first)? (?:on )?{Mark.DATE}")
_RANGE = re.compile(THROUGH)


def find_nights_each(
    message: Message, lengths: list[Length]
) -> tuple[StopWords | None, list[Length]]:
    """Splits off a length such as "two nights in each", and returns it with the others."""
    for length in lengths:
        start, end = length.span
        if _IN_EACH.match(message.text, end) or _EACH_FOR.search(message.before(start)):
            words = StopWords(quote=message.quote(length.span), **_nights(message, length))
            return words, [other for other in lengths if other != length]
    return None, lengths


def _nights(message: Message, length: Length) -> dict[str, Any]:
    start, end = length.span
    at_least = _AT_LEAST.search(message.before(start)) or _OR_MORE.match(message.text, end)
    return {"nights": length.number, "at_least": bool(at_least)}


def attach_lengths(message: Message, stops: list[Mention], lengths: list[Length]) -> list[Length]:
    """Gives each stop its length of stay, and returns the lengths that belong to no stop."""
    left = []
    for length in lengths:
        start, end = length.span
        owners = [stop for stop in stops if LENGTH_IN.fullmatch(message.free, end, stop.span.start)]
        if message.text.startswith(" there", end):
            owners += [stop for stop in stops if stop.span < length.span][-1:]
        owners += [
            stop for stop in stops if LENGTH_OF.fullmatch(message.free, stop.span.end, start)
        ]
        if owners and not _covers_all(message, owners[0], stops, lengths):
            owners[0].details |= _nights(message, length)
        else:
            left.append(length)
    return left


def _covers_all(
    message: Message, owner: Mention, stops: list[Mention], lengths: list[Length]
) -> bool:
    """Whether a length is the whole trip's, as in "Boston and Denver for five nights"."""
    visits = [stop for stop in stops if stop.role == "visit"]
    if owner.role != "visit" or len(lengths) > 1 or len(visits) < 2:
        return False
    if _nights(message, lengths[0])["at_least"]:
        return False
    if lengths[0].span < owner.span:
        joint = message.free[owner.span.end : visits[1].span.start]
        return owner is visits[0] and bool(LIST.fullmatch(joint))
    between = message.free[visits[-2].span.end : lengths[0].span.start]
    return owner is visits[-1] and Mark.DATE not in between and "stop" not in between


def attach_dates(message: Message, stops: list[Mention], dates: list[DateWords]) -> list[DateWords]:
    """Gives each stop its dates, and returns the dates that belong to no stop."""
    left: list[DateWords] = []
    ranged: Mention | None = None
    last = next((stop for stop in reversed(stops) if not stop.is_detour), stops[-1])
    for index, words in enumerate(dates):
        quote, earlier = message.quote(words.span), dates[index - 1].span.end if index else 0
        if ranged and _RANGE.fullmatch(message.text, earlier, words.span.start):
            ranged.details["leave"], ranged = quote, None
            continue
        owner, side = _owner(message, stops, words.span)
        if owner and _is_of_trip(message, words, owner, stops):
            owner = None
        is_last = owner is last and owner.role == "visit"
        opens_range = index + 1 < len(dates) and _RANGE.fullmatch(
            message.text, words.span.end, dates[index + 1].span.start
        )
        # "Boston and Denver, 3 to 8 May" dates the whole trip.
        spans_trip = opens_range or _STARTING.search(message.before(words.span.start))
        if owner is None or (
            is_last and not index and (spans_trip or not owner.in_sequence or side == "leave")
        ):
            left.append(words)
            ranged = None
        else:
            owner.details[side] = quote
            ranged = owner
    return left


def has_own_day(message: Message, mention: Mention) -> bool:
    return bool(_OWN_DAY.match(message.free, mention.span.end))


def _is_of_trip(message: Message, words: DateWords, owner: Mention, stops: list[Mention]) -> bool:
    """Whether a date beside a stop is the whole trip's, as in "one more night" or "8 May home"."""
    on_the_way = owner is stops[0] and any(
        stop.details.get("before") == owner.quote and not has_own_day(message, stop)
        for stop in stops
    )
    return (
        on_the_way or words.relative_to == "end" or bool(_HOME.match(message.text, words.span.end))
    )


def _owner(message: Message, stops: list[Mention], span: Span) -> tuple[Mention | None, str]:
    text = message.free
    before = next((stop for stop in reversed(stops) if stop.span < span), None)
    after = next((stop for stop in stops if stop.span > span), None)
    follows = before and _DATE_OF.fullmatch(text, before.span.end, span.start)
    leads = after and _DATE_LEADS.fullmatch(text, span.end, after.span.start)
    opens = _OPENS_CLAUSE.search(text[max(0, span.start - 30) : span.start])
    if after and leads and opens and not (follows and text[span.end] == ","):
        return after, "leave" if after.role == "leave" else "arrive"
    if before and _LEFT_ON.fullmatch(text, before.span.end, span.start):
        return before, "leave"
    if before and follows:
        return before, "leave" if before.role == "leave" else "arrive"
    return None, ""
