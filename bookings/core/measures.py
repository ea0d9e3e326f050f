"""Distances and ratings in the current locale."""

from babel.numbers import format_decimal
from django.utils.translation import gettext as _

from travelagent.locales import current_locale


def kilometres(distance: float) -> str:
    """Such as "400 m", "1.2 km" or "14 km"."""
    if (metres := round(distance * 100) * 10) < 1000:
        return _("%(metres)d m") % {"metres": metres}
    number = format_decimal(distance, "0.#" if distance < 10 else "#,##0", locale=current_locale())
    return _("%(kilometres)s km") % {"kilometres": number}


def tenths(rating: float) -> str:
    return format_decimal(rating, "0.0", locale=current_locale())
