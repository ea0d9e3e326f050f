"""Sorts and filters a trip's stored results. It asks no supplier, and writes nothing."""

from http import HTTPStatus
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from bookings.engine.access import get_booking
from bookings.web.forms.selection import SelectionForm
from bookings.web.http import PageRequest
from bookings.web.presenters.trip import TripPage


@login_required
@require_GET
@never_cache
def browse(request: PageRequest, booking_id: UUID) -> HttpResponse:
    """A new step replaces a kind's whole panel. A filter replaces only the rows beneath it."""
    booking, kind = get_booking(request.user, booking_id), request.GET.get("kind", "")
    if not request.htmx:
        return redirect(f"{booking.get_absolute_url()}?{request.GET.urlencode()}#options")
    panels = SelectionForm(booking, browsing=request.GET).panels
    if kind not in panels:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # The next poll brings the news.
    part = "_rows" if request.htmx.target == f"rows-{kind}" else "_panel"
    context = {
        "booking": booking,
        "page": TripPage(booking, request.user),
        "panel": panels[kind],
        "may_skip": len(panels) > 1,
    }
    return render(request, f"trips/results/{part}.html", context)
