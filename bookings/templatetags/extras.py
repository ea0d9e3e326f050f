"""How pages, replies and e-mails word seats and bags."""

from django import template

from bookings.core import extras
from travelagent.domain.extras import Extra

register = template.Library()
register.filter("extra_label", extras.label)
register.filter("allowance", extras.allowance)


@register.filter
def seat_position(extra: Extra) -> str:
    return str(extras.POSITIONS[extra.position]) if extra.position else ""
