"""Resolves a date phrase to a day, or to a question when it has several readings."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from babel import Locale, UnknownLocaleError
from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from travelagent.assistant.dialogue import Choice, Problem
from travelagent.assistant.proposal import Day
from travelagent.assistant.resolve.draft import Draft, quoted, spoken

# "20 December", typed on the 25th, is a slip and not a plan for next year.
_RECENT_DAYS = 30
# "The 24th to the 4th" crosses into the next month, but "the 12th to the 9th" is a mistake.
_MAX_WRAP_DAYS = 20
_MAX_YEAR_WRAP_DAYS = 180
_YEARS = range(1900, 2200)
# The days to offer, counted from the one that was named.
_OFFERED = {
    "before": range(-3, 0),
    "until": range(-2, 1),
    "from": range(3),
    "after": range(1, 4),
}


@dataclass(frozen=True)
class Anchors:
    """The known dates against which a partial date is resolved."""

    today: date
    day_first: bool | None
    start: date | None = None
    """When the trip starts, if the words are for its end."""
    end: date | None = None
    """When the trip ends, if the words are for its start."""
    near: date | None = None
    """The day that the words correct."""


@dataclass(frozen=True)
class Unclear:
    question: str
    choices: tuple[Choice, ...] = ()
    near: date | None = None


Reading = date | Unclear | Problem


def writes_day_first(locale: str | None) -> bool | None:
    """Whether the locale puts the day first. None for plain "en" and for Canada, which vary."""
    try:
        parsed = Locale.parse((locale or "").replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return None
    if parsed.language == "en" and parsed.territory in (None, "CA"):
        return None
    layout: str = parsed.date_formats["short"].pattern
    return layout.find("d") < layout.find("M")


def anchors_for(draft: Draft, *days: Day | None) -> Anchors:
    """In "03/04 to 15/04" the second date shows how to read the first."""
    stated = [day for day in days if day]
    orders = (*map(_evident_order, stated), draft.dialogue.day_first)
    day_first = next((order for order in orders if order is not None), None)
    if day_first is None and any(day.numeric for day in stated):
        is_english = draft.dialogue.language in (None, "en")
        day_first = writes_day_first(draft.context.locale) if is_english else True
    return Anchors(draft.context.today, day_first)


def certain_day(words: Day | None, anchors: Anchors) -> date | None:
    day = read_day(words, anchors) if words else None
    return day if isinstance(day, date) else None


def read_day(words: Day, anchors: Anchors) -> Reading:
    quote = words.words
    if words.alternatives:
        return _one_of(words, anchors)
    if words.period:
        return _period(words, quote, anchors)
    if words.numeric:
        return _numeric(words, quote, anchors)
    base = _base(words, anchors)
    if base is None:
        return _missing(words, quote, anchors)
    day = base + relativedelta(months=words.plus_months, days=words.plus_days)
    if words.bound:
        return _around(day, words.bound, quote, anchors)
    if words.hop:
        weekday, direction = words.hop
        return _following(weekday, day if direction > 0 else day - timedelta(8))
    if words.weekday is None or words.weekday in (base.weekday(), day.weekday()):
        return day
    other = _nearest_weekday(words.weekday, day)
    question = f"{day.day} {day:%B} {day.year} is a {day:%A}, not a {other:%A}. Which do you mean?"
    return Unclear(question, choices_of([day, other], anchors), near=day)


def _one_of(words: Day, anchors: Anchors) -> Unclear:
    """In "9 or 10 February" and "February 9 or 10", one date lends the other its month."""
    options = [words.replace(alternatives=()), *words.alternatives][:7]
    near = certain_day(max(options, key=lambda day: day.is_anchored), anchors) or anchors.near
    days = dict.fromkeys(certain_day(day, replace(anchors, near=near)) for day in options)
    return Unclear("Which day do you prefer?", choices_of([*filter(None, days)], anchors), near)


def choices_of(days: list[date], anchors: Anchors) -> tuple[Choice, ...]:
    earliest = anchors.start or anchors.today
    return tuple(Choice(label=spoken(day), day=day) for day in days if day >= earliest)


def _base(words: Day, anchors: Anchors) -> date | None:
    today = anchors.today
    if words.relative_to in ("itself", "end", "event"):
        return anchors.near or anchors.start
    if words.relative_to == "start":
        return anchors.start or anchors.near
    if words.days_ahead is not None:
        return today + timedelta(words.days_ahead)
    if words.week is not None:
        weeks = (_in_week(words, year) for year in (today.year, today.year + 1))
        return next((day for day in weeks if day and day >= today), None)
    if words.nth is not None:
        return _nth_weekday(words, anchors)
    if words.holiday or words.month is not None:
        return _in_year(words, anchors)
    if words.day is None:
        return _weekday(words, anchors)
    if words.months_ahead is not None:
        return _in_month(today + relativedelta(months=words.months_ahead), words.day)
    return _day_of_month(words.day, words.weekday, anchors)


def _in_week(words: Day, year: int) -> date | None:
    try:
        return date.fromisocalendar(year, words.week or 0, (words.weekday or 0) + 1)
    except ValueError:
        return None


def _nth_weekday(words: Day, anchors: Anchors) -> date | None:
    if words.month is None:
        month = anchors.today + relativedelta(months=words.months_ahead or 0)
    elif (year := _year(words, anchors)) in _YEARS:
        month = date(year, words.month, 1)
    else:
        return None
    days = (_in_month(month, number) for number in range(1, 32))
    fitting = [day for day in days if day and words.weekday in (None, day.weekday())]
    return {-1: fitting[-1], **dict(enumerate(fitting, start=1))}.get(words.nth or 0)


def _in_year(words: Day, anchors: Anchors) -> date | None:
    year = _year(words, anchors)
    if year not in _YEARS:
        return None
    if words.holiday:
        return _holiday(words.holiday, year)
    try:
        return date(year, words.month or 0, words.day or 0)
    except ValueError:
        return None


def _year(words: Day, anchors: Anchors) -> int:
    today = anchors.today
    if words.year is not None:
        return words.year
    if words.years_ahead is not None:
        return today.year + words.years_ahead

    def roughly(year: int) -> date:
        if words.holiday:
            return _holiday(words.holiday, year)
        return date(year, 1, 1) + relativedelta(months=(words.month or 1) - 1, day=words.day or 31)

    if start := anchors.start:
        earliest = start - timedelta(365 - _MAX_YEAR_WRAP_DAYS)
        earliest = max(earliest, today - timedelta(_RECENT_DAYS))
    else:
        earliest = today - timedelta(0 if words.holiday or words.period else _RECENT_DAYS)
    return earliest.year if roughly(earliest.year) >= earliest else earliest.year + 1


def _holiday(name: str, year: int) -> date:
    return easter(year) if name == "easter" else date(year, 11, 1) + relativedelta(weekday=TH(4))


def _in_month(month: date, day: int) -> date | None:
    try:
        return month.replace(day=day)
    except ValueError:
        return None


def _day_of_month(number: int, weekday: int | None, anchors: Anchors) -> date | None:
    today, start, end = anchors.today, anchors.start, anchors.end
    around = start or anchors.near or end or today
    months = (around + relativedelta(months=step) for step in (-1, 0, 1, 2))
    days = [day for month in months if (day := _in_month(month, number))]
    if start:
        soon = [day for day in days if 0 <= (day - start).days <= _MAX_WRAP_DAYS]
        return soon[0] if soon else _in_month(start, number)
    days = [day for day in days if day >= today]
    if anchors.near:
        return min(days, key=lambda day: abs(day - around), default=None)
    if end and (before := [day for day in days if 0 <= (end - day).days <= _MAX_WRAP_DAYS]):
        return before[-1]
    if end and (same_month := _in_month(end, number)):
        return same_month
    # "Friday 29th" is next month's 29th when only that one is a Friday.
    return next((day for day in days[:2] if day.weekday() == weekday), days[0] if days else None)


def _weekday(words: Day, anchors: Anchors) -> date:
    today, weekday = anchors.today, words.weekday or 0
    this_week = today + timedelta(weekday - today.weekday())
    match words.which:
        case "last":
            return this_week if this_week < today else this_week - timedelta(7)
        case "this" if not (anchors.start and anchors.start > this_week):
            return this_week if this_week >= today else this_week + timedelta(7)
        case "after_next":
            return this_week + timedelta(14)
        case "following" | "coming" if anchors.start:
            return _following(weekday, anchors.start)
        case "next" | "following":
            return this_week + timedelta(7)
    if anchors.start:
        return _following(weekday, anchors.start)
    if anchors.near and words.which is None:
        nearest = _nearest_weekday(weekday, anchors.near)
        return nearest if nearest >= today else nearest + timedelta(7)
    if anchors.end and (before := _following(weekday, anchors.end - timedelta(8))) > today:
        return before
    return _following(weekday, today)


def _following(weekday: int, day: date) -> date:
    return day + timedelta((weekday - day.weekday() - 1) % 7 + 1)


def _nearest_weekday(weekday: int, day: date) -> date:
    return day + timedelta((weekday - day.weekday() + 3) % 7 - 3)


def _numeric(words: Day, quote: str, anchors: Anchors) -> Reading:
    first, second = words.numeric or (0, 0)

    def read(*, day_first: bool) -> Reading:
        day, month = (first, second) if day_first else (second, first)
        return read_day(words.replace(numeric=None, month=month, day=day), anchors)

    if (order := _evident_order(words)) is not None or first == second:
        return read(day_first=bool(order))
    if anchors.day_first is not None:
        return read(day_first=anchors.day_first)
    readings = {order: read(day_first=order) for order in (False, True)}
    days = {order: day for order, day in readings.items() if isinstance(day, date)}
    if len(days) < 2:
        return next(iter(days.values()), readings[False])
    choices = (Choice(label=spoken(day), day=day, day_first=order) for order, day in days.items())
    return Unclear(f"Which date is {quoted(quote)}?", tuple(choices))


def _evident_order(words: Day) -> bool | None:
    """Whether the day comes first, where only one order makes a date."""
    first, second = words.numeric or (0, 0)
    return first > 12 if max(first, second) > 12 else None


def _missing(words: Day, quote: str, anchors: Anchors) -> Reading:
    if words.relative_to:
        return Unclear(f"Which date is {quoted(quote)}?")
    if (words.month, words.day) == (2, 29) and (year := _year(words, anchors)) in _YEARS:
        days = [date(year, 2, 28), date(year, 3, 1)]
        question = f"There is no 29 February in {year}. Which day do you mean?"
        return Unclear(question, choices_of(days, anchors), near=days[0])
    return Problem(code="no_such_date", text=f"There is no such date as {quoted(quote)}.")


def _period(words: Day, quote: str, anchors: Anchors) -> Reading:
    today = anchors.today
    step = {"next": 1, "following": 1, "after_next": 2, "last": -1}.get(words.which or "", 0)
    question = f"Which day do you mean by {quoted(quote)}?"
    if words.period == "unknown":
        return Unclear(question)
    if words.month:
        return Unclear(question, near=_middle(date(_year(words, anchors), words.month, 1)))
    if words.period == "month":
        return Unclear(question, near=_middle(today + relativedelta(months=step)))
    step += {"before": -1, "after": 1}.get(words.bound or "", 0)
    return _around(today + timedelta(weeks=step), words.period or "week", quote, anchors)


def _middle(month: date) -> date:
    """The middle of the month, from which the nearest 1st and 28th are both in that month."""
    return month.replace(day=((month + relativedelta(day=31)).day + 1) // 2)


def _around(day: date, extent: str, quote: str, anchors: Anchors) -> Unclear:
    """Asks for one of the days before or after a day, or of its week or weekend."""
    of_week = range(4 * (extent == "weekend") - day.weekday(), 7 - day.weekday())
    days = [day + timedelta(offset) for offset in _OFFERED.get(extent, of_week)]
    question = f"Which day do you mean by {quoted(quote)}?"
    return Unclear(question, choices_of(days, anchors), near=days[len(days) // 2])
