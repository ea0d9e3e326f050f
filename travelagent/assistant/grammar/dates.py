"""The ways of writing a day. Which day that is depends on the trip, and is left to `resolve`."""

import re
from dataclasses import dataclass

from travelagent.assistant.grammar.message import Mark, Message, Span, pattern
from travelagent.assistant.grammar.vocabulary import NUMBER, ORDINAL, UNIT, number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS_FROM_TODAY = {
    "yesterday": -1,
    **dict.fromkeys(["today", "tonight", "tonite", "now"], 0),
    **dict.fromkeys(["tomorrow", "tommorow", "tomorow", "tommorrow", "tmrw", "tmr"], 1),
}
# By the name's letters alone.
_FIXED_HOLIDAYS = {
    "christmas": (12, 25),
    "christmaseve": (12, 24),
    "boxing": (12, 26),
    "newyear": (1, 1),
    "newyeareve": (12, 31),
    "valentine": (2, 14),
    "halloween": (10, 31),
}

# The long names are loose about their middles, where people misspell them.
MONTH_NAME = """jan(?:[ua][a-z]{1,3}y)?|feb(?:[a-z]{2,5}y)?|mar(?:ch)?|apr(?:il{1,2})?|may|june?|
    july?|
    aug(?:u?st)?|sep(?:t|t[a-z]{2,4}r)?|oct(?:o[a-z]{1,2}r)?|nov(?:[a-z]{2,4}r)?|
    dec(?:[em]{1,2}be?r)?"""
_MONTH = rf"(?P<month>{MONTH_NAME})(?![a-z])"
_WEEKDAY = """(?P<weekday>mon(?:day)?|tue(?:s|s?day)?|wed(?:s|[a-z]{1,4}day)?|thu(?:rs?|
    [rs]{1,2}day)?|
    fri(?:day)?|sat(?:[ue]r?day)?|sun(?:day)?)(?![a-z])"""
_DAY = rf"(?P<day>{ORDINAL}|(?!\d\d\d){NUMBER}(?!\d|:\d|[ -]?{UNIT}))"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_AND_YEAR = rf"(?:(?:,? (?:of )?|[-/,]){_YEAR}|,? (?P<which_year>this|next) year)?"
_WHICH = "this coming|this upcoming|this|coming|upcoming|next|following|last"
_AMOUNT = rf"(?P<amount>{NUMBER}|an?) (?P<unit>day|night|week|fortnight|month|year)s?"
_NOT_A_DAY = """(?![ -](?:class|one(?!.way)|flight|option|hotel|choice|time|floor|leg|stop|place|
    available|thing|day|week|night|half|ave|avenue|street|name|person|room|result)s?(?![a-z]))"""
_NOT_A_SUM = rf"(?![-/.]?\d|[ -]?{UNIT})"
THROUGH = r" ?(?:-|to|till?|until|through|thru|and|/) ?"

# Any day may follow these: "three days after", "Tuesday,".
# But "for three days from Tuesday" and "three days from 9 May" are the length of a stay.
_OFFSET = rf"""(?:(?<!for )(?<!stay )(?![a-z0-9]+ nights? from)(?:{_AMOUNT}|the day|day)
    [ ](?P<direction>after|before|from(?= to[dm]| tmr| (?:next |
    this )?[a-z]+day(?! ?,? ?(?:the )?\d))) )?"""
_ON_WEEKDAY = rf"(?:(?:(?:{_WHICH}) )?{_WEEKDAY}\.?,? ?)?"
_LEAD = _OFFSET + _ON_WEEKDAY

# The most specific first.
_RULES = [
    pattern(source)
    for source in (
        # 2027-02-09
        rf"{_LEAD}{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t[\d:]{{5,8}}z?)?",
        # 02/09/2027, 9.2.27
        rf"{_LEAD}(?P<a>\d\d?)(?P<by>[-/.])(?P<b>\d\d?)(?P=by)(?P<year>\d{{4}}|\d\d)(?!/)",
        # 02/09
        rf"{_LEAD}(?<![/.])(?!24/7)(?P<a>\d\d?)/(?P<b>\d\d?)"
        rf"(?!/| ?(?:{MONTH_NAME})(?![a-z])|[ -]?{UNIT})",
        # Feb 9-Feb 12, before "9-Feb" can be taken for a date
        rf"{_LEAD}(?<!\d ){_MONTH} {_DAY}(?=[-,/]? ?(?:{MONTH_NAME}) ?\d\d?(?!\d))",
        # 9-Feb-27, 9FEB27
        rf"{_LEAD}(?P<day>\d\d?)(?P<by>[-/]?){_MONTH}(?P=by)(?P<year>\d{{4}}|\d\d)(?![a-z]| ?-)",
        # 9 February, the ninth of Feb 2027
        rf"{_LEAD}(?:the )?{_DAY}(?: day)?(?: of | in |\.? |[-/,] ?)?{_MONTH}(?! {ORDINAL})"
        rf"{_AND_YEAR}",
        # February 9, Feb the 9th, 2027
        rf"{_LEAD}{_MONTH}(?:\.? (?:the )?|[-/.]|, (?=\d\d?[a-z]))?{_DAY}{_AND_YEAR}",
        # the 9th of next month
        rf"{_LEAD}(?:the )?{_DAY}(?: day)?,? (?:of |in )?(?:the )?(?P<which_month>this|next) month",
        rf"(?P<which_month>this|next) month,? (?:on )?(?:the )?(?P<day>{ORDINAL})",
        # the day after tomorrow, a week from today
        rf"{_LEAD}(?P<named>{'|'.join(_DAYS_FROM_TODAY)})(?<!now)",
        rf"{_ON_WEEKDAY}{_AMOUNT} (?P<direction>from) (?P<named>now)",
        r"(?<=from )(?P<named>now)(?= (?:to|till?|until) )",
        r"this (?P<named>morning|afternoon|evening)",
        rf"in {_AMOUNT}(?P<named>)(?:'? time|'s time)?",
        # Christmas Eve, Easter 2027
        rf"""{_OFFSET}(?P<holiday>christmas|boxing(?= day)|new year(?='?s| day| eve)|valentine|
            halloween|easter|thanksgiving)(?:'?s)?(?P<eve> eve)?(?: day| sunday)?
            (?! (?:party|break|holidays?|week|weekend|market|island|trip)){_AND_YEAR}""",
        # the 9th, Tuesday the ninth, Friday 29
        rf"{_LEAD}(?:the |(?=\d))(?P<day>{ORDINAL}){_NOT_A_DAY}",
        rf"(?<=on )the (?P<day>\d\d?){_NOT_A_SUM}",
        rf"{_WEEKDAY} (?:the )?(?P<day>\d\d?)(?![:.]?\d|[ -]?{UNIT})",
        # Tuesday next week, next week on Tuesday, next Tuesday
        rf"{_WEEKDAY},? (?:of |in |on |for )?(?:the )?(?P<which>{_WHICH}) week",
        rf"(?P<which>{_WHICH}) week(?:'s)?,? (?:on )?{_WEEKDAY}",
        rf"(?P<amount>a) (?P<unit>week) on {_WEEKDAY}",
        rf"{_OFFSET}(?:(?:the )?(?P<which>{_WHICH}) )?(?!sun(?!day)(?! ?(?:$|[,.]))){_WEEKDAY}",
        # two days later, the next day
        rf"{_AMOUNT} (?P<shift>later|earlier|sooner|longer)",
        rf"(?P<shift>back|forward|extend(?: it)?) by {_AMOUNT}",
        r"(?:the )?(?P<after_start>same|next|following) (?:day|morning|evening|night)",
    )
]

# The half of a range that leans on the other: "9 to 12 February", "February 9-12".
_RANGE_RULES = [
    pattern(r"^(?P<day>\d\d?)(?=(?: to | ?- ?)\d\d?$)"),
    pattern(rf"(?<![:.$])(?P<day>\d\d?)(?=(?! and)(?:{THROUGH}| or ){Mark.DATE})"),
    pattern(rf"(?<=between )(?P<day>\d\d?)(?= and {Mark.DATE})"),
    pattern(
        rf"""(?:(?<={Mark.DATE}-)|(?<={Mark.DATE} - )|(?<={Mark.DATE} to )|(?<={Mark.DATE} till )|
        (?<={Mark.DATE} until )|(?<={Mark.DATE} through )|(?<={Mark.DATE} thru )|
        (?<={Mark.DATE} or ))
        (?:the )?(?P<day>\d\d?)(?![:.]?\d|[ -]?{UNIT}){_AND_YEAR}"""
    ),
]
_BARE_DAY = pattern(
    rf"""^(?:on )?(?:the )?(?:(?P<day>\d\d?|{ORDINAL})|
        (?P<named>now)){_AND_YEAR}(?=(?: please)?[.!]?$)"""
)
_PERIOD_RULES = [
    pattern(rf"(?:the )?(?P<which>{_WHICH}) (?P<period>week ?end|week|month)"),
    pattern(
        rf"""(?P<period>in|for|during|early|mid|late|(?:end|start|beginning|middle) of|next|this)
        [ -]{_MONTH}{_AND_YEAR}"""
    ),
    pattern(rf"^(?P<period>){_MONTH}(?=[.!]?$)"),
]


@dataclass(frozen=True)
class DateWords:
    """All that some words say about a day."""

    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    numeric: tuple[int, int] | None = None
    """A day and a month, in either order."""
    weekday: int | None = None
    """Monday is 0."""
    holiday: str | None = None
    """One that moves: "easter" or "thanksgiving"."""
    which: str | None = None
    """Which week or period: "this", "coming", "next", "following" or "last"."""
    years_ahead: int | None = None
    months_ahead: int | None = None
    days_ahead: int | None = None
    plus_days: int = 0
    plus_months: int = 0
    relative_to: str | None = None
    """What the days are added to, if not a day in these words: "itself" or the trip's "start"."""
    period: str | None = None
    """No one day, but a "week", "weekend" or "month"."""


def find_dates(message: Message, *, expected: bool = False) -> list[DateWords]:
    """In the order written. Where a date is `expected`, a number alone is a day of the month."""
    rules = [*_RULES, *_RANGE_RULES, *([_BARE_DAY] if expected else []), *_PERIOD_RULES]
    found = [_read(match) for rule in rules for match in message.take(rule, Mark.DATE)]
    # "Next week, on the 5th" names one day.
    exact = [each for each in found if not each.period]
    return sorted(exact or found, key=lambda each: each.span)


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
        holiday=parts.get("holiday") if month is None else None,
        which=parts["which"].split()[-1].removeprefix("up") if "which" in parts else None,
        years_ahead=int(parts["which_year"] == "next") if "which_year" in parts else None,
        months_ahead=int(parts["which_month"] == "next") if "which_month" in parts else None,
        days_ahead=_DAYS_FROM_TODAY.get(parts["named"], 0) if "named" in parts else None,
        plus_days=plus_days,
        plus_months=plus_months,
        relative_to="itself" if "shift" in parts else "start" if "after_start" in parts else None,
        period=_period(parts),
    )


def _month_and_day(parts: dict[str, str]) -> tuple[int | None, int | None]:
    if "holiday" in parts:
        name = (parts["holiday"] + parts.get("eve", "")).replace(" ", "")
        return _FIXED_HOLIDAYS.get(name, (None, None))
    day = number(parts["day"]) if "day" in parts else None
    if (month := parts.get("month")) is None:
        return None, day
    return int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, day


def _offset(parts: dict[str, str]) -> tuple[int, int]:
    if "after_start" in parts:
        return int(parts["after_start"] != "same"), 0
    if not {"amount", "direction"} & parts.keys():
        return 0, 0
    direction = parts.get("direction") or parts.get("shift")
    backwards = direction in ("before", "earlier", "sooner", "forward")
    amount = number(parts.get("amount", "1")) * (-1 if backwards else 1)
    unit = parts.get("unit", "day")
    if unit in ("month", "year"):
        return 0, amount * (12 if unit == "year" else 1)
    return amount * {"week": 7, "fortnight": 14}.get(unit, 1), 0


def _period(parts: dict[str, str]) -> str | None:
    if "period" not in parts:
        return None
    return "month" if "month" in parts else parts["period"].replace(" ", "")
