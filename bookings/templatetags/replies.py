"""How a reply's template says whose a line is, so that others in the party are not shown it."""

from django import template
from django.utils.translation import gettext as _

from bookings.messaging.replies import line_break, personal_line_break
from bookings.models.speech import WHOLE_PARTY
from travelagent.accounts.models import User

register = template.Library()


@register.simple_tag(takes_context=True)
def line_about(context: template.Context, person: User | None) -> str:
    """Starts a line about one traveler, with their name if the reader may be someone else."""
    if not person:
        return line_break()
    booking = context["booking"]
    named = booking.arranger_id is not None or len(booking.party) > 1
    opening = _("For %(name)s:") % {"name": person} if named else ""
    return f"{line_break(person.pk)}{opening} "


@register.simple_tag
def private_line(traveler_id: int | None = None) -> str:
    """Starts a line of one traveler's without naming them, or with no id, one of anybody's."""
    return line_break(traveler_id or WHOLE_PARTY)


@register.simple_tag
def personal_line() -> str:
    return personal_line_break()
