"""What the policy's own admin pages share."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from policy import publishing
from policy.engine import Policy
from policy.engine.changes import Difference, compare
from travelagent.accounts.authentication import actor
from travelagent.accounts.models import User

DRAFT_PAGE = "admin:policy_rule_changelist"
PUBLISH = "policy.add_version"


def page(
    model_admin: admin.ModelAdmin[Any], request: HttpRequest, template: str, **context: Any
) -> HttpResponse:
    context |= model_admin.admin_site.each_context(request)
    context |= {"opts": model_admin.opts, "may_publish": request.user.has_perm(PUBLISH)}
    return TemplateResponse(request, f"admin/policy/{template}", context)


def require(permitted: bool) -> None:
    if not permitted:
        raise PermissionDenied


def publish(request: HttpRequest, *, note: str = "", reviewed: str | None = None) -> None:
    require(request.user.has_perm(PUBLISH))
    try:
        version = publishing.publish(by=actor(request), note=note, reviewed=reviewed)
    except publishing.PublishingError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"{version} is published, and applies from the next search.")


def changes(old: Policy, new: Policy) -> list[Difference]:
    """Compares two policies, and adds the fallback approver, whom the engine knows only by id."""
    found = compare(old, new)
    ids = [policy.approvals.fallback_approver for policy in (old, new)]
    if ids[0] != ids[1]:
        people = User.objects.in_bulk(filter(None, ids))
        names = (people.get(pk, "a deleted account") if pk else "nobody" for pk in ids)
        sentence = _("The fallback approver is %(name)s.")
        found.append(Difference(*(sentence % {"name": name} for name in names)))
    return found
