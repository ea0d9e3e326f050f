"""The ways of writing a day. Each becomes one token, tagged `date`. The first to match wins."""

import re
from functools import cache
from typing import Any

from travelagent.assistant.grammar.text import Match, Text
from travelagent.assistant.languages import Tags
from travelagent.assistant.proposal import Day

_PARTS = {
    "DAY": "day|ordinal",
    "YEAR": "( comma|dash|slash|of? year / comma? which unit_year )?",
    "COUNT": "num|a unit",
    "UNCOUNTED": "(?! dash? unit|person|ticket|bag|counted|of_us|oclock|meridiem|currency)",
    "NO_TIME": "(?! num|clock|time|noon|date|place|famous)",
}
_CALENDAR = (
    """the? ( nth=ordinal|which_last weekday|unit_day / nth=relative_event_0 ) of|in ( month YEAR /
        which|the unit_month )""",
    "iso",
    "( ^ / _!day|ordinal ) [ month dot? days=numeric ]",
    "the? ordinal|which_last ( period=unit_week|weekend|half of|in / period=bound ) month YEAR",
    """the? DAY unit_day? of|dash|slash|unit_month{0,2} month
        ( dash|slash? short_year=digits_2+glued (?! month|dash) / YEAR )
    / month dot|dash|slash? the? DAY YEAR""",
    "numeric",
    "on|from|through|back|out|date [ dotted!hours dot+glued ]",
    "[ dotted dot+glued ] through date",
    "( ^ / _!at|before|after|by|currency ) [ dotted!hours dot+glued ] lower|digits",
    "the? DAY unit_day? comma|of|in? the? ( which unit_month / unit_month which )",
    "which unit_month comma? on? the? ordinal",
    """( ^ / on|for|before|after|place|name|from|through|back ) [ holiday unit_day? (?!
        background|unknown|occasion|unit|weekend) YEAR ]""",
    "today",
    "from [ today=now ]",
    "hence COUNT time_word? (?! before|after|of)",
)
_RANGE_STARTS = (
    "[ the|on_date? DAY ] through|or the|on|to|weekday{0,3} date!offset",
    "between|on|nights_of [ the? DAY ] and the? date",
)
_RANGE_END = "date daypart? through|or [ the{0,2} unit_day? DAY YEAR ] UNCOUNTED"
_RANGES = (
    "^ [ day ] through day instead|please? $",
    "[ DAY ] comma DAY comma? and date",
    _RANGE_END,
    "date comma [ DAY ] comma? and|or DAY",
    "date comma? and|or [ the? DAY ] ( stop|comma|with|for|of|on|in|from / $ )",
)
_DAYS_ALONE = (
    "[ dotted+dotted_clock ] (?! currency|scale|unit|counted|start|occasion)",
    "weekday comma? [ the? unit_day? DAY ] UNCOUNTED (?! cabin|class)",
    "[ the? ordinal+written ] (?! dash? counted|class|unit)",
    "[ the ordinal ] (?! dash? counted|class|unit|num|hotel|flight|unknown|background|time_word)",
    "[ on_date ordinal ]",
    "[ on_date unit_day? day ] UNCOUNTED (?! unknown)",
    "on|back|through|check_in|check_out|leave|out|arrive [ the day+digits ] UNCOUNTED (?! unknown)",
    "date _!stop{0,4} back on? [ day+digits ] ( stop|comma|daypart / $ )",
    "comma [ unit_day day+digits ] ( stop / $ )",
)
_ANSWER = "^ on? [ the? DAY ] please? stop? $"
_WEEKDAYS = (
    "weekday comma|of|in|on? the? week_number week=num / week_number week=num comma|on? weekday",
    "weekday comma|of|in|on|for? the? ( which unit_week / unit_week which+trailing )",
    "the? ( which unit_week / unit_week which+trailing ) comma|on|the{0,2} weekday",
    "a unit_week on weekday / weekday unit_week (?! of|before|after|num|date)",
    "the? weekday the? which+trailing (?! unit|weekday|occasion|background)",
    "the? which? ( weekday!num / weekday UNCOUNTED )",
)
_FROM_A_DAY = (
    "named=date+weekday_only dot|comma|open? on|the? date!weekday_only",
    "date!weekday_only open|comma named=date+weekday_only (?= close)",
    "date+offset comma? on? named=date+weekday_only",
    "earlier=date+offset|relative comma|open? on? date!offset|weekday_only|relative",
    "( ^ / _!for|stay ) [ num|a unit!unit_night side=before|after|from date+offset|weekday_only ]",
    "( ^ / _!for|stay ) [ COUNT side=before|after date ]",
    "num|a unit!unit_day|unit_night from_day=date+offset",
    "the? unit_day side=before|after date",
    "hop=date+weekday_only side=before|after date",
)
_RELATIVE = (
    "date+weekday_only vague=before|after ( capital unit_day / the|my occasion )",
    "date+weekday_only vague=before (?= comma|stop|through)",
    "the? relative (?! of month)",
    "[ the|a|num? unit_day|unit_night|daypart filler? side=before|after ] NO_TIME",
    "COUNT shift|resize",
    "num|a more unit",
    "more+another unit_night",
    "add num|a more? unit_night (?! in|at)",
    "move _!stop|comma|date{0,3} [ way by? COUNT ]",
    "[ postpone|extend _!stop|comma|date|num|a{0,4} num|a? unit ]",
)
_PERIODS = (
    "the? ( which period=unit_week|weekend|unit_month / period=unit_week|weekend which+trailing )",
    "in|for|part_of|which dash? period=month YEAR",
    "( ^ / correction comma? ) [ period=month ] ( stop|comma|instead / $ )",
    "vague=vague_day",
)
_BOUNDS = ("bound date", "date bound=weekend", "not? limit=before|after date!relative")
_CHOICES = (
    "date ( comma date )* comma? or!slash on? other=date",
    "sometime between date and other=date",
)
_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12}
_FIXED_HOLIDAYS = {
    "christmas": (12, 25),
    "christmas_eve": (12, 24),
    "boxing_day": (12, 26),
    "new_year": (1, 1),
    "new_years_eve": (12, 31),
}


def find_calendar_dates(text: Text) -> None:
    """Those that no other number can be mistaken for."""
    text.mark("day month comma? [ dotted_clock through dotted_clock ]", hours=True)
    _apply(text, _CALENDAR)
    if text.language.day_first:
        _apply(text, ["( ^ / _!currency|at ) [ dotted dot+glued? ] (?! currency|scale|oclock)"])
    ranges = (
        "[ dotted!hours ] through dotted (?! currency|meridiem|oclock)",
        "date through [ dotted ]",
    )
    _apply(text, ranges)
    _apply(text, _RANGE_STARTS)


def find_dates(text: Text, *, expected: bool) -> None:
    """If a day is `expected`, a bare number is one."""
    # The last rules of a range run again for the third day of "Feb 9, 10 or 11".
    _apply(text, [*_RANGES, *_RANGES[-3:], *_DAYS_ALONE, *([_ANSWER] if expected else [])])
    _apply(text, [*_RANGE_STARTS, _RANGE_END, *_WEEKDAYS, *_FROM_A_DAY, *_RELATIVE, *_PERIODS])
    text.take("[ bound_week ] date through date")  # "The week of 3 to 9 May" names its days.
    _apply(text, _BOUNDS)
    for pattern in _CHOICES:
        text.rewrite(pattern, lambda match: {"date": either(text, match.tokens), "used": True})


def either(text: Text, tokens: list[Any]) -> Day:
    first, *others = (token["date"] for token in tokens if "date" in token)
    day: Day = first.replace(words=text.words(tokens), alternatives=tuple(others))
    return day


def _apply(text: Text, patterns: list[str] | tuple[str, ...]) -> None:
    for pattern in patterns:
        text.rewrite(_expanded(pattern), lambda match: _token(text, match))


@cache
def _expanded(pattern: str) -> str:
    return re.sub("[A-Z][A-Z_]+", lambda name: _PARTS[name[0]], pattern)


def _token(text: Text, match: Match) -> Tags:
    parts = _calendar(match) | _week(match) | _offset(match) | _stretch(match)
    day = match.get("date", Day()).replace(words=text.words(match.tokens), **parts)
    kinds = {
        "weekday_only": day.weekday is not None
        and not (day.day or day.numeric or day.nth or day.hop),
        "offset": day.days_ahead is not None,
        "relative": day.relative_to,
    }
    part_of_day = next((token["daypart"] for token in match.tokens if "daypart" in token), None)
    extras = {"daypart": part_of_day, "night": any("unit_night" in t for t in match.tokens)}
    return {"date": day, "used": True} | {tag: on for tag, on in (kinds | extras).items() if on}


def _calendar(match: Match) -> dict[str, Any]:
    if "iso" in match:
        return dict(zip(("year", "month", "day"), match["iso"], strict=True))
    if days := match.parts.get("days"):  # "May 10/11".
        first, second = (Day(month=match["month"], day=day) for day in days["numeric"][:2])
        return {"month": first.month, "day": first.day, "alternatives": (second,)}
    if numbers := match.get("numeric") or match.get("dotted"):
        first, second, *years = numbers
        year = {"year": years[0] + (2000 if years[0] < 100 else 0)} if years else {}
        if "dotted" in match and "dot" in match and second <= 12:  # Only ever day first: "4.10."
            return {"day": first, "month": second}
        return {"numeric": (first, second)} | year
    parts = {name: match[name] for name in ("year", "month") if name in match}
    if "short_year" in match:
        parts["year"] = 2000 + match.parts["short_year"]["num"]
    if "nth" in match:
        parts["nth"] = match.parts["nth"].tags.get("ordinal", -1)
    elif ("day" in match or "ordinal" in match) and "period" not in match:
        parts["day"] = match.get("day") or match["ordinal"]
    if holiday := match.get("holiday"):
        month, day = _FIXED_HOLIDAYS.get(holiday, (None, None))
        parts |= {"month": month, "day": day, "holiday": None if day else holiday}
    return parts


def _week(match: Match) -> dict[str, Any]:
    parts: dict[str, Any] = {"weekday": match["weekday"]} if "weekday" in match else {}
    if "named" in match:
        parts["weekday"] = match.parts["named"]["date"].weekday
    if "week" in match:
        parts["week"] = match.parts["week"]["num"]
    ahead = int(match.get("which") in ("next", "following", "coming"))
    if "unit_year" in match:
        parts["years_ahead"] = ahead
    elif "unit_month" in match and "month" not in match:
        parts["months_ahead"] = ahead
    elif "which" in match and "month" not in match:
        parts["which"] = match["which"]
    elif "unit_week" in match and "weekday" in match:
        parts["plus_days"] = 7
    return parts


def _offset(match: Match) -> dict[str, Any]:
    if "today" in match:
        return {"days_ahead": match.parts["today"].tags.get("today", 0)}
    if "from_day" in match:
        days = match.get("num", 1) * _DAYS_IN.get(match["unit"], 0)
        return {"days_ahead": match.parts["from_day"]["date"].days_ahead + days}
    if "relative" in match:
        anchor, days = match["relative"].split("_")
        return {"relative_to": anchor, "plus_days": int(days)}
    side = match.parts.get("side")
    sign = -1 if side and "before" in side else 1
    if "hop" in match:
        return {"hop": (match.parts["hop"]["date"].weekday, sign)}
    movers = {"shift": "itself", "way": "itself", "postpone": "itself", "hence": None}
    movers |= dict.fromkeys(("resize", "more", "extend", "add"), "end")
    mover = next((name for name in movers if name in match), None)
    if not (side or mover):
        return {}
    amount, unit = match.get("num", 1) * sign * int(match.get(mover or "", 1)), match.get("unit")
    length = {"plus_days": amount * _DAYS_IN.get(unit or "day", 0)}
    length["plus_months"] = amount * _MONTHS_IN.get(unit, 0)
    if mover == "hence":
        return length | {"days_ahead": 0}
    return length if "date" in match else length | {"relative_to": movers.get(mover or "", "event")}


def _stretch(match: Match) -> dict[str, Any]:
    if "vague" in match:
        return {"period": "unknown"}
    if period := match.parts.get("period"):
        if "month" in period or "month" in match:
            return {"period": "month", "month": period.tags.get("month") or match["month"]}
        name = "weekend" if "weekend" in period else period["unit"]
        return {"period": name, "which": match["which"], "months_ahead": None}
    if bound := match.parts.get("bound"):
        return {"bound": bound.tags.get("bound", "weekend")}
    if limit := match.parts.get("limit"):
        names = ("from", "until") if "not" in match else ("before", "after")
        return {"bound": names["after" in limit]}
    return {}
