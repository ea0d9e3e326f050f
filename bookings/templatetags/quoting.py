"""Shows a person's own words inside our sentences."""

import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

_QUOTED = re.compile("“([^“”]+)”")


@register.filter
def isolate_quotes(text: str) -> SafeString:
    """Quoted words keep their own direction, so Hebrew does not reorder the English around it."""
    return mark_safe(_QUOTED.sub(r"“<bdi>\1</bdi>”", escape(text)))
