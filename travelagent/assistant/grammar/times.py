"""Times of day: "land before 2 pm", "in the morning", "not too early"."""

import re
from datetime import time

from travelagent.assistant.grammar.message import Cues, Mark, Message, pattern
from travelagent.assistant.grammar.vocabulary import UNIT, is_ruled_out
from travelagent.assistant.proposal import TimeLimit

Limits = tuple[time | None, time | None]

_HALF = r"""(?:[ap]\.?m\.?|o.?clock(?: in the (?:morning|afternoon|evening))?|in the (?:morning|
    afternoon|evening))"""
CLOCK = rf"(?:\d\d?(?:[:.]\d\d)? ?{_HALF}|\d\d?[:h]\d\d|noon|midday|midnight)"
# After "at" or "before", a bare number is an hour unless a month or a unit follows.
_HOUR = rf"""(?:{CLOCK}|\d\d?(?![-/.,]?\d|[ -]?{UNIT}|
    (?: ?(?:-|to|and) ?\d\d?(?:st|nd|rd|th)?)? (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|
    nov|dec)))"""
_BETWEEN = pattern(rf"(?:between|from) (?P<after>{_HOUR}) ?(?:and|to|-) ?(?P<before>{CLOCK})")
_LIMIT = pattern(
    rf"""(?:(?P<after>(?:not|nothing|no flights?) (?:before|earlier than)|no earlier than|after)|
    (?P<before>(?:not|nothing|no flights?) (?:after|later than)|no later than|before|by)|
    at about|at around|around|at) (?P<clock>{_HOUR})"""
)
_PLAIN_CLOCK = pattern(rf"(?P<clock>{CLOCK})")
_PARTS_OF_DAY: dict[re.Pattern[str], Limits] = {
    pattern("(?:not|nothing) (?:too |very |so )?early(?: in the morning)?|no early [a-z]+"): (
        time(8),
        None,
    ),
    pattern("(?:not|nothing) (?:too |very |so )?late(?: at night)?"): (None, time(20)),
    pattern("(?:no|not an?|avoid) (?:red[ -]?eyes?|overnight flights?)"): (time(5), time(21)),
    pattern("early (?:in the )?morning|first thing|early(?= flight)"): (None, time(9)),
    pattern("(?<!good )mornings?"): (None, time(12)),
    pattern("(?<!good )afternoons?"): (time(12), time(18)),
    pattern("(?<!good )evenings?|after work"): (time(17), None),
    pattern("red[ -]?eye|at night|(?:late|night|overnight)(?= flight)"): (time(20), None),
    pattern("any ?time(?: of day)?"): (None, None),
}
_LEG = Cues(
    {
        "outbound": "outbound|out|there|an? return",
        "return": "return(?:ing)?|back|home|inbound",
    }
)
_EVENT = Cues(
    {
        "arrive": "arriv[a-z]+|land(?:s|ing)?|(?:be|get|gets|getting) (?:there|in|back|home)",
        "depart": "leav[a-z]+|depart[a-z]*|fly(?:ing)?|flights?|take off|return(?:ing)?",
        # Not the flight's time at all.
        "other": "meeting|conference|call|dinner|appointment|event|interview|check[a-z]*[ -]?in",
    }
)
_FOLLOWING = re.compile(
    r" (?:flight )?(?:return|back|home|arrival|on the way (?:back|home))\b(?! [a-z0-9])"
)
_PASTIME = re.compile(r"(?:(?:,|,? and|,? or) [a-z]+){0,2} (?:activities|attractions|sightseeing)")
_SLACK_HOURS = 2


def find_clock_times(message: Message) -> list[TimeLimit]:
    """Finds clock times. Runs before dates, so that the 9 of "after 9" is never a day."""
    rules = (_BETWEEN, _LIMIT, _PLAIN_CLOCK)
    return _limits(message, [match for rule in rules for match in message.take(rule)])


def find_parts_of_day(message: Message) -> list[TimeLimit]:
    matches = [match for rule in _PARTS_OF_DAY for match in message.take(rule, Mark.OTHER)]
    matches = [match for match in matches if not _PASTIME.match(message.text, match.end())]
    return _limits(
        message, [match for match in matches if not is_ruled_out(message, match.start())]
    )


def _limits(message: Message, matches: list[re.Match[str]]) -> list[TimeLimit]:
    limits = []
    for match in matches:
        following = _FOLLOWING.match(message.after(match.end()))
        around = message.before(match.start()) + (following[0] if following else "")
        event = _EVENT.last_in(around)
        if event != "other":
            limits.append(
                TimeLimit(
                    quote=message.quote(match.span()),
                    leg="return" if _LEG.last_in(around) == "return" else "outbound",
                    event="arrive" if event == "arrive" else "depart",
                )
            )
    return limits


def read_limits(quote: str) -> Limits | None:
    """The earliest and the latest time that the words allow. None if they name no time."""
    text = Message(quote).text
    if match := _BETWEEN.search(text):
        after, before = read_clock(match["after"]), read_clock(match["before"])
        return (after, before) if after and before else None
    if match := _LIMIT.search(text) or _PLAIN_CLOCK.search(text):
        if (clock := read_clock(match["clock"])) is None:
            return None
        if match.groupdict().get("after"):
            return clock, None
        if match.groupdict().get("before"):
            return None, clock
        earliest, latest = clock.hour - _SLACK_HOURS, clock.hour + _SLACK_HOURS
        return (
            clock.replace(hour=earliest) if earliest >= 0 else None,
            clock.replace(hour=latest) if latest < 24 else None,
        )
    return next((limits for rule, limits in _PARTS_OF_DAY.items() if rule.search(text)), None)


def read_clock(words: str) -> time | None:
    digits = re.findall("[0-9]+", words)
    if not digits:
        return time(23, 59) if words == "midnight" else time(12)
    hour, minute = int(digits[0]), int(digits[1]) if len(digits) > 1 else 0
    if re.search(r"a\.?m|morning", words):
        hour = 0 if hour == 12 else hour
    # Nobody means 3 in the morning by "after 3".
    elif re.search(r"p\.?m|afternoon|evening", words) or (hour < 6 and words[0] != "0"):
        hour = hour + 12 if hour < 12 else hour
    return time(hour, minute) if hour < 24 and minute < 60 else None
