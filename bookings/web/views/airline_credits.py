"""Airline credits that cancelled tickets have left."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from bookings.services.airline_credits import (
    credits_of,
    expired_credits,
    mark_credit,
    usable_credits,
    used_credits,
)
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
    credit = get_object_or_404(credits_of(request.user), pk=pk)
    used = "unused" not in request.POST
    mark_credit(credit, by=request.user, used=used)
    news = _("%(credit)s is marked as used.") if used else _("%(credit)s is marked as unused.")
    messages.success(request, news % {"credit": credit})
    return redirect("bookings:credits")
