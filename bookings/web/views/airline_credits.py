"""Airline credits that cancelled tickets have left."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking
from bookings.services.airline_credits import (
    choose_credit,
    credits_of,
    expired_credits,
    mark_credit,
    usable_credits,
    used_credits,
)
from bookings.web import live
from bookings.web.http import PageRequest

PAGE_SIZE = 20


@login_required
@require_safe
@never_cache
def show(request: PageRequest) -> HttpResponse:
    lists = {"usable": usable_credits, "expired": expired_credits, "used": used_credits}
    context = {
        name: Paginator(select(request.user), PAGE_SIZE).get_page(request.GET.get(name))
        for name, select in lists.items()
    }
    return render(request, "trips/credits.html", context)


@login_required
@require_POST
def mark(request: PageRequest, pk: int) -> HttpResponse:
    credit = get_object_or_404(credits_of(request.user), pk=pk, spent_on=None)
    used = "unused" not in request.POST
    mark_credit(credit, by=request.user, used=used)
    news = _("%(credit)s is marked as used.") if used else _("%(credit)s is marked as unused.")
    messages.success(request, news % {"credit": credit})
    return redirect("bookings:credits")


@login_required
@require_POST
def choose(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    digest, use = request.POST.get("digest", ""), "keep" not in request.POST
    try:
        choose_credit(booking_id, by=request.user, digest=digest, use=use)
    except BookingError as error:
        return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)
