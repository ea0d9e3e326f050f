"""Which date is the departure, the return, the check-in or the check-out; and for how long."""

import re
from itertools import zip_longest

from travelagent.assistant.grammar.dates import THROUGH, DateWords
from travelagent.assistant.grammar.message import Cues, Message, ending, pattern
from travelagent.assistant.grammar.vocabulary import CORRECTION, NUMBER, RULED_OUT, number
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
_RANGE = re.compile(rf",?(?: in the)?(?: morning| afternoon| evening| night)?{THROUGH}")
_TO = re.compile(" ?- ?| to ")
_START_OF = {"return_date": "depart_date", "check_out": "check_in"}
_FROM = ending("from")
_ALTERNATIVE = re.compile(r",? or (?:on )?")
_CUE_AFTER = re.compile(
    r"""[ (]+(?:(?:is|as|for|will be|would be) (?:(?:my|the|our) )?|(?=check))
    (?P<cue>return|check[ -]?in|check[ -]?out|departure)(?: date| day)?\)?(?:$|,| and)
    """.replace("\n    ", "")
)
_END_OF = dict.fromkeys(["depart_date", "arrival", "date"], "return_date") | {
    "check_in": "check_out"
}
_NIGHTS = pattern(
    rf"""(?P<count>{NUMBER}|(?<=for )an?|(?<=stay )an?|(?<=staying )an?|^an?|(?<=a )single)[ -]?
    (?P<unit>night|nite|day|week|fortnight)s?(?! (?:ago|before|after|in advance|either|flight))"""
)
_BARE_NUMBER = pattern(rf"^(?:just |only |for )?(?P<count>{NUMBER})(?=(?: please)?[.!]?$)")


def assign_dates(
    message: Message, dates: list[DateWords], *, flying: bool, checked_in: bool
) -> dict[str, str]:
    """The quotation for each date field of a proposal. Once `checked_in`, to leave is to end."""
    found: dict[str, str] = {}
    previous, since = None, 0
    for words, following in zip_longest(dates, dates[1:]):
        start, end = words.span
        lead, gap = message.before(start, since), message.text[since:start]
        since = end
        if RULED_OUT.search(lead):
            continue
        if previous and _ALTERNATIVE.fullmatch(gap):
            # Quoted together, so that the traveler is asked which.
            found[previous] += message.quote((start - len(gap), end))
            continue
        if previous and previous in _END_OF and _RANGE.fullmatch(gap):
            role = _END_OF[previous]
        else:
            cue = _cue_after(message, end) or _CUES.last_in(lead)
            if cue == "leave" and checked_in and not flying and len(dates) == 1:
                cue = "check_out"
            if following and _TO.fullmatch(message.text, end, following.span.start):
                # "There and back, 9 to 12 February": a range begins with its start.
                cue = _START_OF.get(cue or "", cue)
            role = _role(cue, lead, previous, found, flying=flying)
        found[role], previous = message.quote(words.span), role
    if arrival := found.pop("arrival", None):
        found.setdefault("depart_date", arrival)
    if "date" in found and len(found) > 1:
        _place_plain_date(found)
    return found


def _cue_after(message: Message, position: int) -> str | None:
    """As in "the 12th is my return date"."""
    match = _CUE_AFTER.match(message.after(position))
    return _CUES.last_in(match["cue"]) if match else None


def _role(
    cue: str | None, lead: str, previous: str | None, found: dict[str, str], *, flying: bool
) -> str:
    start = previous if previous in _END_OF else None
    match cue:
        case "check_in" | "check_out" | "return_date" | "depart_date":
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


def _place_plain_date(found: dict[str, str]) -> None:
    """Beside a date with a role, one without has the role that is left."""
    words = found.pop("date")
    found.setdefault("return_date" if "depart_date" in found else "depart_date", words)


def find_nights(message: Message, *, expected: bool = False) -> Stated[int] | None:
    matches = message.take(_NIGHTS) or (message.take(_BARE_NUMBER) if expected else [])
    if not matches:
        return None
    last = matches[-1]
    length = {"week": 7, "fortnight": 14}.get(last.groupdict().get("unit", ""), 1)
    return Stated[int](quote=message.quote(last.span()), value=number(last["count"]) * length)
