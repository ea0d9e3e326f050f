"""Helpers shared by the admin pages about people."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from travelagent.accounts.hooks import LooseEnd
from travelagent.accounts.models import User

MAX_MESSAGES = 20


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    context = {**admin.site.each_context(request), "opts": User._meta, **context}
    return TemplateResponse(request, f"admin/accounts/{template}", context)


def ask(
    request: HttpRequest, template: str, title: Any, people: Iterable[User], **context: Any
) -> HttpResponse:
    """Renders a confirmation page, which posts the same admin action again."""
    context |= {"action": request.POST["action"], "checkbox": ACTION_CHECKBOX_NAME}
    return page(request, template, title=title, people=people, **context)


def tell_loose_ends(request: HttpRequest, ends: Sequence[LooseEnd]) -> None:
    for person, text, url in ends[:MAX_MESSAGES]:
        linked = format_html('<a class="underline" href="{}">{}</a>', url, text) if url else text
        messages.warning(request, format_html("{}: {}", person, linked))
    if (more := len(ends) - MAX_MESSAGES) > 0:
        messages.warning(
            request, _("%(count)d more. The Deactivate action lists them all.") % {"count": more}
        )
