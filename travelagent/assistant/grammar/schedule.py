"""Which date is the departure, the return, the check-in or the check-out; and for how long."""

import re
from itertools import zip_longest

from travelagent.assistant.grammar.dates import NIGHTS_OF, THROUGH, DateWords
from travelagent.assistant.grammar.message import Cues, Message, ending, pattern
from travelagent.assistant.grammar.vocabulary import (
    CORRECTION,
    NUMBER,
    REPLACED_BY,
    REPLACING,
    RULED_OUT,
    number,
)
from travelagent.assistant.proposal import Stated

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
        "end": "until|untill|till?|through|thru|up ?to|ending|end(?! of)|ends|last day",
        "check_out": """check(?:ing|ed|s)?(?: me| us)?[ -]?out|vacat(?:e|ing)|
            leav(?:e|ing) the (?:hotel|room|house)""",
        "check_in": "check(?:ing|ed|s)?(?: me| us)?[ -]?in(?:to)?",
        "arrive": "arriv(?:e|es|ing|al)",
        "leave": "leav(?:e|es|ing)|depart(?:s|ing|ure)?",
        "depart_date": """outbound|onward|start(?:s|ing)?|begin(?:s|ning)?|
            (?:fly|flying|head|heading|set|setting) (?:out|off)|take off""",
        "hotel": "hotel|rooms?",
    }
)
# A meeting's day stands in for the departure only if the message gives no other.
_OCCASION = pattern("""(?:meetings?|conference|workshop|summit|offsite|training|interview|event|
    appointment|wedding)(?: starts| begins)?""")
_TRAVELS = pattern("fly|flying|flights?|go|going|travel|travell?ing")
_RANGE = re.compile(rf",?(?: in the)?(?: morning| afternoon| evening| night)?{THROUGH}")
_TO = re.compile(" ?- ?| to ")
_START_OF = {"return_date": "depart_date", "check_out": "check_in"}
_ENDS = ("end", *_START_OF)
_FROM = ending("from")
_ALTERNATIVE = re.compile(r",? or (?:on )?")
_WINDOW = ending("(?:some ?time|any ?time|any day|some day) between")
_CUE_AFTER = re.compile(
    r"""[ (]+(?:(?:is|as|for|will be|would be) (?:(?:my|the|our) )?|(?=check))
    (?P<cue>return|check[ -]?in|check[ -]?out|departure)(?: date| day)?\)?(?:$|,| and)
    """.replace("\n    ", "")
)
_END_OF = dict.fromkeys(["depart_date", "arrival", "occasion", "date"], "return_date") | {
    "check_in": "check_out"
}
_NIGHTS = pattern(
    rf"""(?!a day[ -]trip)
    (?P<count>{NUMBER}|(?<=for )an?|(?<=stay )an?|(?<=staying )an?|^an?|(?<=a )single)[ -]?
    (?P<unit>night|nite|day|week|fortnight)s?(?! (?:ago|before|after|in advance|either|flight))"""
)
_DAY_TRIP = pattern("day[ -]?(?:trip|return)|for the day")
_BARE_NUMBER = pattern(rf"^(?:just |only |for )?(?P<count>{NUMBER})(?=(?: please)?[.!]?$)")


def assign_dates(
    message: Message, dates: list[DateWords], *, flying: bool, checked_in: bool
) -> dict[str, str]:
    """The quotation for each date field of a proposal. Once `checked_in`, to leave is to end."""
    found: dict[str, str] = {}
    previous, since, opening = None, 0, 0
    names_a_day = not all(each.is_stretch for each in dates)
    for words, following in zip_longest(dates, dates[1:]):
        start, end = words.span
        lead, gap = message.before(start, since), message.text[since:start]
        joint = message.text[end : following.span.start] if following else ""
        if RULED_OUT.search(lead) or (REPLACING.search(lead) and joint in REPLACED_BY):
            found["instead_of"] = message.quote(words.span)
            continue
        since, quote = end, message.quote(words.span)
        if previous and _ALTERNATIVE.fullmatch(joint if gap == ", " else gap):
            # Quoted together, so that the traveler is asked which.
            found[previous] += message.quote((start - len(gap), end))
            continue
        if previous and gap == " and " and (window := _WINDOW.search(message.before(opening))):
            found[previous] = message.quote((opening - len(window[0]), end))
            continue
        if previous and previous in _END_OF and _RANGE.fullmatch(gap):
            role = _END_OF[previous]
            if previous == "occasion":
                found[previous] = message.quote((opening, end))
            if nights_of := NIGHTS_OF.search(message.before(opening)):
                quote = message.quote((opening - len(nights_of[0]), end))
        else:
            cue = _cue_for(message, words, lead, joint, names_a_day=names_a_day)
            if cue == "leave" and checked_in and not flying and len(dates) == 1:
                cue = "check_out"
            role = _role(cue, lead, previous, found, flying=flying)
        found[role], previous, opening = quote, role, start
    return _settle(found)


def _settle(found: dict[str, str]) -> dict[str, str]:
    """A date with no role of its own takes the one that is left."""
    if arrival := found.pop("arrival", None):
        found.setdefault("depart_date", arrival)
    if "occasion" in found and not {"date", "depart_date", "check_in"} & found.keys():
        found["date"] = found.pop("occasion")
    if "date" in found and found.keys() - {"date", "instead_of"}:
        found.setdefault(
            "return_date" if "depart_date" in found else "depart_date", found.pop("date")
        )
    return found


def _cue_for(
    message: Message, words: DateWords, lead: str, joint: str, *, names_a_day: bool
) -> str | None:
    cue = _cue_after(message, words.span.end) or _cue_in(lead + words.subject)
    if _TO.fullmatch(joint):
        # "There and back, 9 to 12 February": a range begins with its start.
        cue = _START_OF.get(cue or "", cue)
    # "In March, on the 5th": the month only says where to look.
    return "occasion" if words.is_stretch and names_a_day and cue not in _ENDS else cue


def _cue_in(lead: str) -> str | None:
    occasion = _OCCASION.search(lead)
    cue = _CUES.last_in(_OCCASION.sub("", lead))
    return cue or ("occasion" if occasion and not _TRAVELS.search(lead, occasion.end()) else None)


def _cue_after(message: Message, position: int) -> str | None:
    """As in "the 12th is my return date"."""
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
            return _END_OF[start] if start in ("arrival", "check_in") else "depart_date"
        case "arrive":
            return "arrival"
        case _ if start:
            return _END_OF[start]
    return "depart_date" if _FROM.search(lead) else "date"


def find_nights(message: Message, *, expected: bool = False) -> Stated[int] | None:
    matches = message.take(_NIGHTS) or (message.take(_BARE_NUMBER) if expected else [])
    if not matches:
        day_trip = message.take_last(_DAY_TRIP)
        return Stated[int](quote=day_trip, value=0) if day_trip else None
    last = matches[-1]
    length = {"week": 7, "fortnight": 14}.get(last.groupdict().get("unit", ""), 1)
    return Stated[int](quote=message.quote(last.span()), value=number(last["count"]) * length)
