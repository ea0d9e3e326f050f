"""Pieces of plain English."""

from collections.abc import Sequence
from datetime import date, timedelta

from babel.lists import format_list


def spoken(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def counted(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number} {noun}s"


def lasting(duration: timedelta) -> str:
    hours, minutes = divmod(duration // timedelta(minutes=1), 60)
    parts = [
        counted(count, unit) for count, unit in ((hours, "hour"), (minutes, "minute")) if count
    ]
    return " ".join(parts) or "no time"


def listed(phrases: Sequence[str]) -> str:
    return format_list(phrases, locale="en_US")
