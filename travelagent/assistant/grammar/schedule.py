"""Which date is the departure, the return, the check-in or the check-out."""

import re
from itertools import pairwise, zip_longest

from travelagent.assistant.grammar.dates import NIGHTS_OF, THROUGH, DateWords
from travelagent.assistant.grammar.message import REACH, Cues, Mark, Message, Span, ending, pattern
from travelagent.assistant.grammar.route import begins_with_whereabouts
from travelagent.assistant.grammar.vocabulary import (
    ASKS_FOR_PLAN,
    CORRECTION,
    REJECTED,
    REPLACED_BY,
    REPLACING,
    RULED_OUT,
)

# The last cue before a date decides. Where two begin at one word, the first listed wins.
_CUES = Cues(
    {
        # "A return flight on Sunday" is a round trip that leaves on Sunday.
        "date": """an? return(?:ing)? (?:flight|ticket|trip|fare)|return (?:flights|tickets)|
            (?<!my )(?<!the )return (?:flight|ticket|trip)(?= to| from)""",
        "return_date": """(?:return(?:ing)?|back|home|inbound)
            (?: (?:flight|trip|journey|leg))?(?: [a-z]+){0,3}? (?:leav|depart|arriv|fly|
            start)[a-z]*|
            retur[a-z]+|(?<!call )back|(?<!from )home|inbound""",
        "end": """until|untill|till?|(?:through|thru|up ?to)(?=(?: to| until| the)? ?$)|last day|
            (?:end(?:s|ing)?|finish(?:es|ing)?|conclud(?:e|es|ing))(?! of| in [a-z]| at [a-z])|
            be done|wrap(?:s|ping)? up""",
        "check_out": """check(?:ing|ed|s)?(?: me| us)?[ -]?out|vacat(?:e|ing)|
            leav(?:e|ing) the (?:hotel|room|house)""",
        "check_in": "check(?:ing|ed|s)?(?: me| us)?[ -]?in(?:to)?",
        "arrive": "arriv(?:e|es|ing|al)",
        "due": "land(?:s|ing)?|(?:be|get) there|(?:to|must) be (?:in|at)",
        "leave": "leav(?:e|es|ing)|depart(?:s|ing|ure)?",
        "depart_date": """outbound|onward|start(?:s|ing)?|begin(?:s|ning)?|commenc[a-z]+|
        embark[a-z]*|(?:fly|flying|head|heading|set|setting) (?:out|off)|take off""",
        "hotel": "hotel|rooms?",
    }
)
# A meeting's day stands in for the departure only if the message gives no other.
_OCCASION = pattern("""(?:meetings?|conference|workshop|summit|offsite|training|interview|event|
    appointment|wedding)(?: starts| begins)?""")
_TRAVELS = pattern("fly|flying|flights?|go|going|travel|travell?ing")
_RANGE = re.compile(rf",?(?: in the)?(?: morning| afternoon| evening| night)?{THROUGH}")
_START_OF = {"return_date": "depart_date", "end": "depart_date", "check_out": "check_in"}
_ENDS = tuple(_START_OF)
_NEXT_IN_RUN = re.compile(",? and |, ")
_PLAIN_WORD = pattern("(?!(?:and|then|on|to|from|the) )[a-z']+")
_CLAUSE_END = re.compile(r"[,.;!?\n]| and ")
_NIGHT = re.compile(r" nights?\b")
_BESIDE_PLACE = re.compile(f"{Mark.PLACE},? (?:on |from |for )?$")
_OPENS_DAYS = re.compile(r",? \(?(?:[a-z]+ )?(?:from|between) ")
_AND_LEAVING = re.compile(",? and (?:leav|depart)[a-z]* (?!on )[a-z. ]{3,30} on ")
_FROM = ending("from")
_ALTERNATIVE = re.compile(r",? or (?:on )?")
_WINDOW = ending("(?:some ?time|any ?time|any day|some day) between")
_CUE_AFTER = re.compile(
    r"""[ (]+(?:(?:is|as|for|will be|would be) (?:(?:my|the|our) )?|(?=check))
    (?P<cue>return|check[ -]?in|check[ -]?out|departure)(?: date| day)?\)?(?:$|,| and)
    """.replace("\n    ", "")
)
_END_OF = dict.fromkeys(["depart_date", "arrival", "due", "occasion", "date"], "return_date") | {
    "check_in": "check_out"
}


def assign_dates(
    message: Message, dates: list[DateWords], *, flying: bool, checked_in: bool
) -> dict[str, str]:
    """The quotation for each date field. If `checked_in`, "leave" means checking out."""
    found: dict[str, str] = {}
    if is_run := _is_run(message, dates):
        dates = [dates[0], dates[-1]]
    previous, since, opening = None, 0, 0
    names_a_day = not all(date.is_stretch for date in dates)
    window = _is_window(message, dates)
    for words, following in zip_longest(dates, dates[1:]):
        start, end = words.span
        lead, gap = message.before(start, since), message.text[since:start]
        joint = message.text[end : following.span.start] if following else ""
        if is_run:
            gap, joint = " to ", " to " if following else ""
        if _is_given_up(message, words, lead, joint):
            found["instead_of"] = message.quote(words.span)
            continue
        since, quote = end, message.quote(words.span)
        if (
            previous
            and (first := _choice_begins(message, opening, gap, joint, window=window)) is not None
        ):
            # Quoted together, so that the traveler is asked which.
            found[previous] = message.quote((first, end))
            continue
        if previous and previous in _END_OF and _RANGE.fullmatch(gap):
            role = _END_OF[previous]
            if previous == "occasion":
                found[previous] = message.quote((opening, end))
            quote = message.quote(_range_end(message, opening, words.span))
        else:
            cue = _cue_for(message, words, lead, "" if window else joint, names_a_day=names_a_day)
            if cue == "leave" and checked_in and not flying and len(dates) == 1:
                cue = "check_out"
            role = _role(cue, lead, previous, found, flying=flying)
            between = _PLAIN_WORD.findall(message.free, start - len(gap), start)
            if role == "return_date" and cue in (None, "due") and len(between) > 2:
                role = "other_date"
        found[role], previous, opening = quote, role, start
    return _settle(found)


def drop_background(
    message: Message, dates: list[DateWords], places: list[Span]
) -> list[DateWords]:
    """Drops dates that are only context: the first in "I'm away until 3 May. Boston on 5 May"."""
    plans = ASKS_FOR_PLAN.search(message.text) or "cities" in message.text
    if plans and _has_calendar_range(message, dates):
        # A plan for 3 to 9 May has no use for the "in seven days" of "three cities in seven days".
        dates = [date for date in dates if date.days_ahead is None and not date.relative_to]
    pairs = zip_longest(dates, dates[1:])
    dates = [date for date, later in pairs if not (later and _restates(message, date, later))]
    if begins_with_whereabouts(message, places):
        places = places[1:]
    earlier = [date for date in dates if places and date.span < places[0]]
    if not earlier or len(earlier) == len(dates):
        return dates
    own = dates[len(earlier)].span.start
    preamble, last = message.text[: earlier[-1].span.start], earlier[-1].span.end
    if (
        not _CLAUSE_END.search(message.text, last, places[0].start)
        or not _BESIDE_PLACE.search(message.free, max(0, own - REACH), own)
        or _CUES.last_in(message.before(own, last))
        or _OCCASION.search(preamble)
        or set(_CUES.all_in(preamble)) - {"end"}
    ):
        return dates
    message.erase([(0, last)])
    return dates[len(earlier) :]


def _restates(message: Message, words: DateWords, following: DateWords) -> bool:
    """Whether the next date repeats this one, as in "two days later, on 9 March"."""
    joint = message.text[words.span.end : following.span.start]
    return bool(words.relative_to and following.day and joint in (", on ", " on ", " ("))


def _has_calendar_range(message: Message, dates: list[DateWords]) -> bool:
    return any(
        (first.day or first.numeric)
        and (second.day or second.numeric)
        and _RANGE.fullmatch(message.text, first.span.end, second.span.start)
        for first, second in pairwise(dates)
    )


def _is_run(message: Message, dates: list[DateWords]) -> bool:
    """Whether the dates are consecutive, like "March 3rd, 4th and 5th", and so form a range."""
    joints = [message.text[first.span.end : second.span.start] for first, second in pairwise(dates)]
    if len(dates) < 3 or not all(map(_NEXT_IN_RUN.fullmatch, joints)):
        return False
    days = [date.day or 0 for date in dates]
    return all(later in (day + 1, 1) for day, later in pairwise(days))


def _is_given_up(message: Message, words: DateWords, lead: str, joint: str) -> bool:
    replaced = REPLACING.search(lead) and REPLACED_BY.fullmatch(joint)
    rejected = REJECTED.match(message.after(words.span.end).lstrip())
    return bool(replaced or rejected or RULED_OUT.search(lead))


def _range_end(message: Message, opening: int, span: Span) -> Span:
    """A range's end, with any words that make it the last night: "Monday and Tuesday night"."""
    if nights_of := NIGHTS_OF.search(message.before(opening)):
        return Span(opening - len(nights_of[0]), span.end)
    if night := _NIGHT.match(message.text, span.end):
        return Span(span.start, night.end())
    return Span(opening, span.end) if message.text.startswith("tonight and", opening) else span


def _is_window(message: Message, dates: list[DateWords]) -> bool:
    """Whether ranges are choices of days, as in "leaving 10-12 May, back 20-22 May"."""
    if len(dates) not in (3, 4):
        return False
    spans = pairwise(date.span for date in dates)
    cues = [_CUES.last_in(message.before(second.start, first.end)) for first, second in spans]
    opens = _CUES.last_in(message.before(dates[0].span.start)) in ("leave", "depart_date")
    return opens and "return_date" in cues and set(cues) <= {None, "return_date"}


def _choice_begins(
    message: Message, opening: int, gap: str, joint: str, *, window: bool
) -> int | None:
    """Where the words start, if this date and the one at `opening` are alternatives."""
    if _ALTERNATIVE.fullmatch(joint if gap == ", " else gap) or (window and _RANGE.fullmatch(gap)):
        return opening
    between = _WINDOW.search(message.before(opening)) if gap == " and " else None
    return opening - len(between[0]) if between else None


def _settle(found: dict[str, str]) -> dict[str, str]:
    """Gives each date that has no explicit role the role that is still free."""
    if "arrival" in found:
        arrival = found.pop("arrival")
        if "depart_date" not in found:
            found["arrive_date"] = found["depart_date"] = arrival
    if "due" in found and "check_in" not in found:
        found["arrive_date"] = found["due"]
        found.setdefault("depart_date", found["due"])
    found.pop("due", None)
    if "occasion" in found and not {"date", "depart_date", "check_in"} & found.keys():
        found["date"] = found["arrive_date"] = found.pop("occasion")
    if "date" in found and found.keys() - {"date", "instead_of", "arrive_date", "other_date"}:
        found.setdefault(
            "return_date" if "depart_date" in found else "depart_date", found.pop("date")
        )
    return found


def _cue_for(
    message: Message, words: DateWords, lead: str, joint: str, *, names_a_day: bool
) -> str | None:
    cue = _cue_after(message, words.span.end) or _cue_in(lead + words.subject)
    if _RANGE.fullmatch(joint) and (" and " not in joint or "between" in lead):
        # "There and back, 9 to 12 February": a range begins with its start.
        cue = _START_OF.get(cue or "", cue)
    # "In March, on the 5th": the month only says where to look.
    ends = cue in _ENDS and not _OPENS_DAYS.fullmatch(joint)
    return "occasion" if words.is_stretch and names_a_day and not ends else cue


def _cue_in(lead: str) -> str | None:
    occasion = _OCCASION.search(lead)
    cue = _CUES.last_in(_OCCASION.sub("", lead))
    return cue or ("occasion" if occasion and not _TRAVELS.search(lead, occasion.end()) else None)


def _cue_after(message: Message, position: int) -> str | None:
    """A cue that follows its date, as in "the 12th is my return date"."""
    match = _CUE_AFTER.match(message.after(position))
    return _CUES.last_in(match["cue"]) if match else None


def _role(
    cue: str | None, lead: str, previous: str | None, found: dict[str, str], *, flying: bool
) -> str:
    start = previous if previous in _END_OF and previous != "occasion" else None
    match cue:
        case "check_in" | "check_out" | "return_date" | "depart_date" | "occasion":
            return cue
        case "end":
            return _END_OF[start or "depart_date"]
        case "hotel" if _END_OF.keys() & found.keys() and (flying or not start):
            return "check_in"
        case None if previous and CORRECTION.search(lead):
            return previous
        # "Arriving on Monday, leaving on Thursday", but "leaving on Monday, arriving on Tuesday".
        case "leave":
            is_there = start in ("arrival", "check_in") or _AND_LEAVING.fullmatch(lead)
            return _END_OF[start] if start and is_there else "depart_date"
        case "due" if not (start or "return_date" in found):
            return "due"
        case "due" if start == "depart_date" and "there" in lead:
            return "arrival"
        case "arrive":
            return "arrival"
        case _ if start:
            return _END_OF[start]
    return "depart_date" if _FROM.search(lead) else "date"
