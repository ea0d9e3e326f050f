"""The admin's front page, and its downloads."""

from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from bookings.reporting import facts
from bookings.reporting.dashboard import PANELS, export_panel, panel_for
from bookings.reporting.period import PeriodForm, countries, presets, recent
from travelagent.accounts.authentication import actor

PERMISSION = "bookings.view_booking"
FEATURED = ("spend", "policy", "cases", "whereabouts")
MAX_REFRESHED = 50
"""Bookings whose facts one request brings up to date. The scheduled task has no limit."""


def add_dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold's dashboard callback. A user without the permission gets the plain index."""
    if not request.user.has_perm(PERMISSION):
        return context
    facts.refresh_stale(MAX_REFRESHED)
    form = PeriodForm(request.GET)
    period = form.period if form.is_valid() else recent()
    panels = {name: panel_for(actor(request), name, period) for name in PANELS}
    return context | {
        "title": _("Dashboard"),
        "period": period,
        "presets": presets(period),
        "countries": countries(),
        "complaint": form.complaint,
        "stale": facts.count_stale(),
        "panels": panels,
        "featured": {name: panels[name] for name in FEATURED},
    }


@require_GET
@permission_required(PERMISSION, raise_exception=True)
def download(request: HttpRequest) -> HttpResponse:
    name, form = request.GET.get("panel", "spend"), PeriodForm(request.GET)
    if name not in PANELS:
        raise Http404(_("There is no such panel."))
    if not form.is_valid():
        return HttpResponseBadRequest(form.complaint, content_type="text/plain; charset=utf-8")
    is_behind = facts.count_stale() > MAX_REFRESHED
    facts.refresh_stale(MAX_REFRESHED)
    if is_behind:  # A file has no place for a warning.
        return HttpResponse(
            _("The figures are still being brought up to date. Try again in a minute."),
            content_type="text/plain; charset=utf-8",
            status=HTTPStatus.SERVICE_UNAVAILABLE,
            headers={"Retry-After": "60"},
        )
    period = form.period
    days = period.on if name == "whereabouts" else f"{period.first}-to-{period.last}"
    return HttpResponse(
        export_panel(name, period, by=actor(request)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}-{days}.csv")},
    )
