"""The ways of writing a day. Which day that is depends on the trip, and is left to `resolve`."""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from travelagent.assistant.grammar.message import Mark, Message, Span, ending, pattern
from travelagent.assistant.grammar.vocabulary import EVERYDAY_WORDS, NUMBER, ORDINAL, UNIT, number
from travelagent.domain.places import name_prominence

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONG_MONTHS = (
    *("january", "february", "march", "april", "august"),
    *("september", "october", "november", "december"),
)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_FROM_TODAY = {
    "yesterday": -1,
    **dict.fromkeys(["today", "tonight", "tonite", "now"], 0),
    **dict.fromkeys(["tomorrow", "tommorow", "tomorow", "tommorrow", "tmrw", "tmr"], 1),
}
# Keyed by the holiday's name in letters only.
_FIXED_HOLIDAYS = {
    "christmas": (12, 25),
    "christmaseve": (12, 24),
    "boxing": (12, 26),
    "newyear": (1, 1),
    "newyeareve": (12, 31),
    "valentine": (2, 14),
    "halloween": (10, 31),
}

# The patterns for long names accept misspellings in the middle of the word.
MONTH_NAME = """jan(?:[ua][a-z]{1,3}y)?|feb(?:[a-z]{2,5}y)?|mar(?:ch)?|apr(?:il{1,2})?|may|june?|
    july?|
    aug(?:u?st)?|sep(?:t|t[a-z]{2,4}r)?|oct(?:o[a-z]{1,2}r)?|nov(?:[a-z]{2,4}r)?|
    dec(?:[em]{1,2}be?r)?"""
_MONTH = rf"(?P<month>{MONTH_NAME})(?![a-z])"
_WEEKDAY_NAME = """mon(?:day)?|tue(?:s|s?day)?|wed(?:s|[a-z]{1,4}day)?|thu(?:rs?|[rs]{1,2}day)?|
    fri(?:day)?|sat(?:[ue]r?day)?|sun(?:day)?"""
_WEEKDAY = f"(?P<weekday>{_WEEKDAY_NAME})(?![a-z])"
_DAY = rf"(?P<day>{ORDINAL}(?![ -]class)|(?!\d\d\d){NUMBER}(?!\d|:\d|[ -]?{UNIT}))"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_AND_YEAR = rf"(?:(?:,? (?:of )?|[-/,]){_YEAR}|,? (?P<which_year>this|next) year)?"
_WHICH = "this coming|this upcoming|this|coming|upcoming|next|following|last"
_AMOUNT = rf"(?P<amount>{NUMBER}|an?) (?P<unit>day|night|week|fortnight|month|year)s?"
_NOT_A_DAY = r"""(?![ -](?:class|one(?!.way)|flight|option|hotel|choice|time|floor|leg|stop|place|
    available|thing|day|week|night|half|ave|avenue|street|name|person|room|result|
    (?<=first )(?:two|three|four|few|\d) (?:day|night))s?(?![a-z]))"""
_NOT_A_SUM = rf"(?![-/.]?\d|[ -]?{UNIT})"
# As in "for two in March" and "for 2, March 3-5".
_NOT_A_PARTY = rf"(?!(?<=for ){NUMBER}(?: in |, ))"
_SUBJECT = "(?P<subject> it| everything| (?:the|my|our)(?: (?!to )[a-z-]+){1,2}?)?"
THROUGH = r" ?(?:-|to|till?|until|through|thru|and|/) ?"

# Any day may follow these: "three days after", "the Monday before", "Tuesday,".
# But "for three days from Tuesday" and "three days from 9 May" are the length of a stay.
_OFFSET = rf"""(?:(?<!for )(?<!stay )(?![a-z0-9]+ nights? from)(?:{_AMOUNT}|the day|day)
    [ ](?P<direction>after|before|from(?= to[dm]| tmr| (?:next |
    this )?[a-z]+day(?! ?,? ?(?:the |(?:{MONTH_NAME}) )?\d))) |
    (?:the )?(?P<hop>{_WEEKDAY_NAME}) (?P<hop_direction>after|before) )?"""
_ON_WEEKDAY = rf"(?:(?:(?:{_WHICH}) )?{_WEEKDAY}\.?,? ?)?"
_LEAD = _OFFSET + _ON_WEEKDAY

# The most specific first.
_RULES = [
    pattern(source)
    for source in (
        # the first Monday in March, the last Friday of next month
        rf"""(?:the )?(?P<nth>{ORDINAL}|last) {_WEEKDAY} (?:of|in)
            [ ](?:{_MONTH}{_AND_YEAR}|(?P<which_month>this|next|the) month)""",
        # 2027-02-09
        rf"{_LEAD}{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t[\d:]{{5,8}}z?)?",
        # 02/09/2027, 9.2.27
        rf"{_LEAD}(?P<a>\d\d?)(?P<by>[-/.])(?P<b>\d\d?)(?P=by)(?P<year>\d{{4}}|\d\d)(?!/)",
        # May 10/11, before "10/11" can be taken for a date
        rf"{_LEAD}(?<!\d ){_MONTH} {_DAY}(?=/\d\d?(?![/\d]))",
        # 02/09
        rf"{_LEAD}(?<![/.])(?!24/7)(?P<a>\d\d?)/(?P<b>\d\d?)"
        rf"(?!/| ?(?:{MONTH_NAME})(?![a-z])|[ -]?{UNIT})",
        # Feb 9-Feb 12, before "9-Feb" can be taken for a date
        rf"{_LEAD}(?<!\d ){_MONTH} {_DAY}(?=[-,/]? ?(?:{MONTH_NAME}) ?\d\d?(?!\d))",
        # 9-Feb-27, 9FEB27
        rf"{_LEAD}(?P<day>\d\d?)(?P<by>[-/]?){_MONTH}(?P=by)(?P<year>\d{{4}}|\d\d)(?![a-z]| ?-)",
        # 9 February, the ninth of Feb 2027
        rf"{_NOT_A_PARTY}{_LEAD}(?:the )?{_DAY}(?: day)?(?: of | in |\.? |[-/,] ?)?{_MONTH}"
        rf"(?! {ORDINAL}){_AND_YEAR}",
        # February 9, Feb the 9th, 2027
        rf"{_LEAD}{_MONTH}(?:\.? (?:the )?|[-/.]|, (?=\d\d?[a-z]))?{_DAY}{_AND_YEAR}",
        # the last day of February
        rf"(?:the )?(?P<nth>last) day (?:of|in) {_MONTH}{_AND_YEAR}",
        # the 9th of next month
        rf"{_LEAD}(?:the )?{_DAY}(?: day)?,? (?:of |in )?(?:the )?(?P<which_month>this|next) month",
        rf"(?P<which_month>this|next) month,? (?:on )?(?:the )?(?P<day>{ORDINAL})",
        # the day after tomorrow, a week from today
        rf"{_LEAD}(?P<named>{'|'.join(_DAYS_FROM_TODAY)})(?<!now)",
        rf"{_ON_WEEKDAY}{_AMOUNT} (?P<direction>from) (?P<named>now)",
        r"(?<=from )(?P<named>now)(?= (?:to|till?|until) )",
        r"this (?P<named>morning|afternoon|evening)",
        rf"in {_AMOUNT}(?P<named>),? on {_WEEKDAY}",
        rf"{_ON_WEEKDAY}in {_AMOUNT}(?P<named>)(?:'? time|'s time)?",
        # Christmas Eve, Easter 2027
        rf"""{_OFFSET}(?P<holiday>christmas|boxing(?= day)|new year(?='?s| day| eve)|valentine|
            halloween|easter|thanksgiving)(?:'?s)?(?P<eve> eve)?(?: day| sunday)?
            (?! (?:party|break|holidays?|week|weekend|market|island|trip)){_AND_YEAR}""",
        # the 9th, Tuesday the ninth, Friday 29
        rf"{_LEAD}(?:the |(?=\d))(?P<day>{ORDINAL}){_NOT_A_DAY}",
        rf"(?<=on )the (?P<day>\d\d?){_NOT_A_SUM}",
        rf"{_WEEKDAY} (?:the )?(?P<day>\d\d?)(?![:.]?\d|[ -]?{UNIT})",
        # the Tuesday after Memorial Day, the Friday before the conference
        rf"""(?:the |(?=[a-z]+ [a-z]+ [a-z']+ day))(?:{_WEEKDAY_NAME}) (?P<landmark>after|before)
            [ ](?!next|that|then|instead|please)(?:the |my |our )?[a-z']+(?: day)?""",
        # Tuesday next week, next week on Tuesday, next Tuesday
        rf"{_WEEKDAY},? (?:of |in |on |for )?(?:the )?(?P<which>{_WHICH}) week",
        rf"(?P<which>{_WHICH}) week(?:'s)?,? (?:on )?{_WEEKDAY}",
        rf"(?P<amount>a) (?P<unit>week) on {_WEEKDAY}",
        rf"{_WEEKDAY} (?P<unit>week)(?! (?:of|after|before|\d))",
        rf"(?:the )?{_WEEKDAY} (?P<which>after next)",
        rf"{_OFFSET}(?:(?:the )?(?P<which>{_WHICH}) )?(?!sun(?!day)(?! ?(?:$|[,.]))){_WEEKDAY}",
        # two days later, the next day
        rf"{_AMOUNT} (?P<shift>later|earlier|sooner|longer|shorter|less|fewer|after(?=$|[.,!?]))",
        "the day (?P<shift>before|after)",
        "(?P<subject>in|out|fly|arrive|leave) the (?:night|evening) (?P<shift>before|after)",
        # one more night, push the return back a week, extend my stay by two nights
        rf"(?P<amount>{NUMBER}|an) (?P<shift>more|extra|less|fewer) (?P<unit>day|night|week)s?",
        rf"(?:push|move|shift|bring){_SUBJECT} (?P<shift>back|forward|up)(?: by)? {_AMOUNT}",
        rf"(?P<shift>back|forward) by {_AMOUNT}",
        rf"(?P<shift>extend|shorten|postpone|delay){_SUBJECT}(?: by| for)? {_AMOUNT}",
        r"(?:the )?(?P<after_start>same|next|following) (?:day|morning|evening|night)",
    )
]

# Without these, "7th Agust" would be read as the 7th of this month.
_MISSPELT_RULES = [
    pattern(rf"{_ON_WEEKDAY}(?:the )?{_DAY} (?:of )?(?P<month>[a-z]{{4,10}}){_AND_YEAR}"),
    pattern(rf"{_ON_WEEKDAY}(?P<month>[a-z]{{4,10}}) (?:the )?{_DAY}{_AND_YEAR}"),
]
_KNOWN_MONTH = pattern(MONTH_NAME)

# The half of a range that takes its month from the other: "9 to 12 February", "February 9-12".
_RANGE_RULES = [
    pattern(r"^(?P<day>\d\d?)(?=(?: to | ?- ?)\d\d?(?: instead| please)?$)"),
    pattern(rf"(?<![:.$])(?P<day>\d\d?)(?=(?! and)(?:{THROUGH}| or ){Mark.DATE})"),
    pattern(rf"(?:(?<=between )|(?<=on )|(?<=nights of ))(?P<day>\d\d?)(?= and {Mark.DATE})"),
    # March 3, 4 and 5; 3, 4 and 5 March
    pattern(rf"(?<={Mark.DATE}, )(?P<day>\d\d?)(?=,? and \d\d?(?:$|[.,]| [a-z]{{2,4}} ))"),
    pattern(rf"(?<=\d, )(?P<day>\d\d?)(?=,? and {Mark.DATE})"),
    pattern(rf"(?P<day>\d\d?)(?=, {Mark.DATE}{{1,2}},? and {Mark.DATE})"),
    pattern(
        rf"""(?:(?<={Mark.DATE}[-/])|(?<={Mark.DATE} - )|(?<={Mark.DATE} to )|
        (?<={Mark.DATE} till )|
        (?<={Mark.DATE} until )|(?<={Mark.DATE} through )|(?<={Mark.DATE} thru )|
        (?<={Mark.DATE} or )|(?<={Mark.DATE}, )(?=\d\d?,? or \d)|
        (?:(?<={Mark.DATE} and )|(?<={Mark.DATE}, and ))
        (?=\d\d?(?:$|[.,?]| (?:with|for|of|on|in|from) )))
        (?:the )?(?P<day>\d\d?)(?![:.]?\d|[ -]?{UNIT}){_AND_YEAR}"""
    ),
]
_BARE_DAY = pattern(
    rf"""^(?:on )?(?:the )?(?:(?P<day>\d\d?|{ORDINAL})|
        (?P<named>now)){_AND_YEAR}(?=(?: please)?[.!]?$)"""
)
_PERIOD_RULES = [
    pattern(
        rf"(?:the )?(?:{ORDINAL}|last) (?P<period>week ?end|week|half) (?:of|in) "
        rf"{_MONTH}{_AND_YEAR}"
    ),
    pattern(rf"(?:the )?(?P<which>{_WHICH}) (?P<period>week ?end|week|month)"),
    pattern("(?:the )?(?P<period>week ?end|week) (?P<which>after next)"),
    pattern(
        rf"""(?P<period>in|for|during|early|mid|late|(?:end|start|beginning|middle) of|next|this)
        [ -]{_MONTH}{_AND_YEAR}"""
    ),
    pattern(
        rf"""(?:^|(?<=sorry, )|(?<=actually )|(?<=meant )|(?<=make it ))(?P<period>){_MONTH}
        (?=[.!]?$|,? not | instead)"""
    ),
]

# Words that make the day after them a limit, not the day of travel. The first match wins.
_BOUNDS = {
    "from": ending("on or after|(?:not|no) (?:before|earlier than|sooner than)"),
    "until": ending("on or before|(?:not|no) (?:after|later than)"),
    "before": ending("before|prior to|(?:earlier|sooner) than"),
    "after": ending("after|later than"),
    "week": ending(
        "(?:the )?(?<!a )(?<!one )(?<!one-)(?<!full )week (?:of|commencing|beginning)|w/c"
    ),
    "weekend": ending("(?:the )?week ?end of"),
}
_RANGE_GOES_ON = re.compile(f"{THROUGH}{Mark.DATE}")
_ITS_WEEKEND = re.compile(r" week ?end\b")
NIGHTS_OF = ending("nights of")
_BACKWARDS = ("before", "earlier", "sooner", "forward", "up", "shorter", "shorten", "less", "fewer")
_OF_LENGTH = ("longer", "shorter", "extend", "shorten", "more", "extra", "less", "fewer")


@dataclass(frozen=True)
class DateWords:
    """The parsed parts of one date phrase, before they are resolved to a day."""

    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    numeric: tuple[int, int] | None = None
    """A day and a month, in either order."""
    weekday: int | None = None
    """Monday is 0."""
    nth: int | None = None
    """The nth day of the month, or its nth `weekday`: 1 is the first, and -1 the last."""
    hop: tuple[int, int] | None = None
    """A weekday to move to from the day, and the direction: (0, -1) is the Monday before."""
    holiday: str | None = None
    """A holiday with no fixed date: "easter" or "thanksgiving"."""
    which: str | None = None
    """Which week or period: "this", "coming", "next", "following", "last" or "after next"."""
    years_ahead: int | None = None
    months_ahead: int | None = None
    days_ahead: int | None = None
    plus_days: int = 0
    plus_months: int = 0
    relative_to: str | None = None
    """What the days are added to, if no day is named: "itself", or the trip's "start" or "end"."""
    subject: str = ""
    """What is moved, as in "push the return back a day"."""
    bound: str | None = None
    """Set when the day is a limit and not the day of travel. A key of `_BOUNDS`."""
    period: str | None = None
    """A "week", "weekend" or "month" instead of a day, or "unknown" beside an undated event."""

    @property
    def is_stretch(self) -> bool:
        return bool(self.period) or self.bound in ("week", "weekend")


def find_dates(message: Message, *, expected: bool = False) -> list[DateWords]:
    """Dates in the order written. If one is `expected`, a bare number is a day of the month."""
    bare = [_BARE_DAY] if expected else []
    # The last range rule runs again for the third day of "Feb 9, 10 or 11".
    rules = [*_RULES, *_RANGE_RULES, _RANGE_RULES[-1], *bare, *_PERIOD_RULES]
    matches = _take_misspelt(message)
    matches += [match for rule in rules for match in message.take(rule, Mark.DATE)]
    found = [_bounded(message, _read(match)) for match in matches]
    dates = sorted(found, key=lambda words: words.span)
    if len(dates) == 2 and NIGHTS_OF.search(message.before(dates[0].span.start)):
        # The last night ends on the day after it.
        dates[1] = replace(dates[1], plus_days=1)
    return dates


def _take_misspelt(message: Message) -> list[re.Match[str]]:
    taken = []
    for rule in _MISSPELT_RULES:
        matches = [match for match in message.find(rule) if _respelled_month(match["month"])]
        message.claim((match.span() for match in matches), Mark.DATE)
        taken += matches
    return taken


def _respelled_month(word: str) -> str | None:
    """The month that a word misspells by one edit, unless it is a word or city, like Augusta."""
    near = (name for name in _LONG_MONTHS if name[0] == word[0] and OSA.distance(word, name) == 1)
    month = next(near, None)
    if not month or _KNOWN_MONTH.fullmatch(word) or word in (*EVERYDAY_WORDS, "match", "marco"):
        return None
    return month if name_prominence(word) is None else None


def _bounded(message: Message, words: DateWords) -> DateWords:
    start, end = words.span
    lead = message.free[max(0, start - 20) : start]
    for bound, rule in _BOUNDS.items():
        # "The week of 3 to 9 May" names its days.
        is_range = bound.startswith("week") and _RANGE_GOES_ON.match(message.free, end)
        if (match := rule.search(lead)) and not is_range:
            span = Span(start - len(match[0]), end)
            message.claim([span], Mark.DATE)
            return replace(words, span=span, bound=bound)
    if match := _ITS_WEEKEND.match(message.free, end):
        message.claim([match.span()], Mark.DATE)
        return replace(words, span=Span(start, match.end()), bound="weekend")
    return words


def _read(match: re.Match[str]) -> DateWords:
    parts = {name: words for name, words in match.groupdict().items() if words is not None}
    month, day = _month_and_day(parts)
    plus_days, plus_months = _offset(parts)
    year = int(parts["year"]) if "year" in parts else None
    return DateWords(
        span=Span(*match.span()),
        year=year + 2000 if year is not None and len(parts["year"]) == 2 else year,
        month=month,
        day=day,
        numeric=(int(parts["a"]), int(parts["b"])) if "a" in parts else None,
        weekday=_WEEKDAYS.index(parts["weekday"][:3]) if "weekday" in parts else None,
        nth=_nth(parts),
        hop=_hop(parts),
        holiday=parts.get("holiday") if month is None else None,
        which=re.sub("^(?:this )?(?:up)?(?=coming)", "", parts["which"])
        if "which" in parts
        else None,
        years_ahead=int(parts["which_year"] == "next") if "which_year" in parts else None,
        months_ahead=int(parts["which_month"] == "next") if "which_month" in parts else None,
        days_ahead=_DAYS_FROM_TODAY.get(parts["named"], 0) if "named" in parts else None,
        plus_days=plus_days,
        plus_months=plus_months,
        relative_to=_relative_to(parts),
        subject=parts.get("subject", ""),
        period=_period(parts),
    )


def _month_and_day(parts: dict[str, str]) -> tuple[int | None, int | None]:
    if "holiday" in parts:
        name = (parts["holiday"] + parts.get("eve", "")).replace(" ", "")
        return _FIXED_HOLIDAYS.get(name, (None, None))
    day = number(parts["day"]) if "day" in parts else None
    if (month := parts.get("month")) is None:
        return None, day
    month = _respelled_month(month) or month
    return int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, day


def _nth(parts: dict[str, str]) -> int | None:
    if "nth" not in parts:
        return None
    return -1 if parts["nth"] == "last" else number(parts["nth"])


def _hop(parts: dict[str, str]) -> tuple[int, int] | None:
    if "hop" not in parts:
        return None
    return _WEEKDAYS.index(parts["hop"][:3]), -1 if parts["hop_direction"] == "before" else 1


def _relative_to(parts: dict[str, str]) -> str | None:
    if "shift" in parts:
        return "end" if parts["shift"] in _OF_LENGTH else "itself"
    return "start" if "after_start" in parts else None


def _offset(parts: dict[str, str]) -> tuple[int, int]:
    if "after_start" in parts:
        return int(parts["after_start"] != "same"), 0
    if not {"unit", "direction", "shift"} & parts.keys():
        return 0, 0
    direction = parts.get("direction") or parts.get("shift")
    amount = number(parts.get("amount", "1")) * (-1 if direction in _BACKWARDS else 1)
    unit = parts.get("unit", "day")
    if unit in ("month", "year"):
        return 0, amount * (12 if unit == "year" else 1)
    return amount * {"week": 7, "fortnight": 14}.get(unit, 1), 0


def _period(parts: dict[str, str]) -> str | None:
    if "landmark" in parts:
        return "unknown"
    if "period" not in parts:
        return None
    return "month" if "month" in parts else parts["period"].replace(" ", "")
