"""What waits for an approver, what they decided, and who covers for them."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from bookings.approvals.approvers import record_absence
from bookings.engine.access import awaiting_decision
from bookings.models import Absence, Booking
from bookings.web.forms.absence import AbsenceForm
from bookings.web.http import PageRequest
from travelagent.accounts.models import User

PAGE_SIZE = 12


def waiting_for(approver: User) -> QuerySet[Booking]:
    """With all that a row of the list shows."""
    waiting = awaiting_decision(approver).select_related("quote__approval__traveler")
    return waiting.prefetch_related("companions", "reservations__steps")


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def show(request: PageRequest) -> HttpResponse:
    user = request.user
    data = request.POST if request.method == "POST" else None
    form = AbsenceForm(data, instance=Absence(approver=user))
    if form.is_valid():
        record_absence(form.save(commit=False))
        cover = {"cover": form.instance.cover}
        messages.success(request, _("%(cover)s decides while you are away.") % cover)
        return redirect("bookings:inbox")
    decided = user.approvals.exclude(decision="").select_related("quote__booking", "traveler")
    context = {
        "waiting": Paginator(waiting_for(user), PAGE_SIZE).get_page(request.GET.get("page")),
        "decided": decided.order_by("-decided_at")[:PAGE_SIZE],
        "absences": user.absences.filter(last_day__gte=user.today).select_related("cover"),
        "form": form,
    }
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "trips/inbox.html", context, status=status)


@login_required
@require_POST
def end_absence(request: PageRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.absences, pk=pk).delete()
    messages.success(request, _("New requests come to you again."))
    return redirect("bookings:inbox")
