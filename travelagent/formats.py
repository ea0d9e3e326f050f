"""Dates, times, money and lists in the current locale. Every template has these filters."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from babel.dates import format_datetime, format_skeleton
from babel.numbers import format_decimal
from django import template
from django.utils.translation import gettext as _

from travelagent.domain.money import Money
from travelagent.locales import DEFAULT, current_locale

register = template.Library()

# Each style's CLDR skeleton, and its pattern for en-US, which is written as timetables are.
DAYS = {
    "day": ("MMMEd", "EEE d MMM"),
    "day_year": ("yMMMEd", "EEE d MMM y"),
    "day_month": ("MMMd", "d MMM"),
    "date": ("yMMMd", "d MMM y"),
    "weekday": ("Ed", "EEEE d"),
    "long_day": ("MMMMEd", "EEEE d MMMM"),
    "long_date": ("yMMMMd", "d MMMM y"),
    "full_date": ("yMMMMEd", "EEEE d MMMM y"),
    "month": ("MMM", "MMM"),
    "month_year": ("yMMM", "MMM y"),
}
# Each style's CLDR length, and its pattern for en-US.
CLOCKS = {"time": ("short", "HH:mm"), "seconds": ("medium", "HH:mm:ss")}


@register.filter
def local(moment: date | time | None, styles: str) -> str:
    """Formats in the moment's own time zone. `styles` is like "day time zone"."""
    if not moment:
        return ""
    wall = _wall_clock(moment)
    text = ", ".join(_write(wall, style) for style in styles.split() if style != "zone")
    if isinstance(moment, datetime) and styles.endswith("zone"):
        return f"{text} {moment.tzname()}"
    return text


@register.filter(expects_localtime=True)
def when(moment: date | None, styles: str) -> str:
    """Like `local`, once the template has moved the moment into the current time zone."""
    return local(moment, styles)


@register.filter
def money(value: object) -> object:
    """Formats an amount or a list of them. Other values, such as a default, pass through."""
    if isinstance(value, list | tuple):
        return [money(amount) for amount in value]
    return value.written(current_locale()) if isinstance(value, Money) else value


@register.filter
def brief(amount: Money) -> str:
    return amount.written(current_locale(), brief=True)


@register.filter
def number(value: int) -> str:
    return format_decimal(value, locale=current_locale())


@register.filter
def duration(span: timedelta) -> str:
    hours, minutes = divmod(int(span.total_seconds()) // 60, 60)
    if not hours:
        return _("%(minutes)dm") % {"minutes": minutes}
    return _("%(hours)dh %(minutes)02dm") % {"hours": hours, "minutes": minutes}


@register.filter
def joined(items: Iterable[object], word: str = "") -> str:
    return f" {word or _('and')} ".join(map(str, items))


@register.simple_tag
def locale_tag() -> str:
    """The current locale as a tag for the browser's `Intl`."""
    return str(current_locale()).replace("_", "-")


def _wall_clock(moment: date | time) -> datetime:
    if isinstance(moment, time):
        return datetime.combine(date.min, moment)
    return datetime(*moment.timetuple()[:6])  # noqa: DTZ001


def _write(wall: datetime, style: str) -> str:
    locale = current_locale()
    if locale == DEFAULT:
        return format_datetime(wall, (DAYS | CLOCKS)[style][1], locale=locale)
    if style in CLOCKS:
        return format_datetime(wall, locale.time_formats[CLOCKS[style][0]].pattern, locale=locale)
    return format_skeleton(DAYS[style][0], wall, locale=locale)
