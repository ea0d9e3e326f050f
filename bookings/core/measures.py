"""Distances and ratings in the current locale."""

from babel.numbers import format_decimal
from babel.units import format_unit

from travelagent.locales import current_locale


def kilometres(distance: float) -> str:
    """Such as "400 m", "1.2 km" or "14 km"."""
    if (metres := round(distance * 100) * 10) < 1000:
        return format_unit(metres, "length-meter", "short", locale=current_locale())
    rounded = round(distance, 1 if distance < 10 else 0)
    return format_unit(rounded, "length-kilometer", "short", locale=current_locale())


def tenths(rating: float) -> str:
    return format_decimal(rating, "0.0", locale=current_locale())
