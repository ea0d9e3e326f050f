"""Where an approver reads a quote and decides. Opening the link from an e-mail changes nothing."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking, visible_bookings
from bookings.models import Approval
from bookings.services import book
from bookings.web.forms.words import DecisionForm
from bookings.web.http import PageRequest, require_valid, status_of
from bookings.web.presenters.trip import TripPage


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def review(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    form, refusal = DecisionForm(request.POST if request.method == "POST" else None), None
    if form.is_bound:
        try:
            require_valid(form)
            book.decide_approval(booking_id, by=request.user, **form.cleaned_data)
            return _after_deciding(request, booking_id)
        except BookingError as error:
            refusal, booking = error, get_booking(request.user, booking_id)
    asked = Approval.objects.filter(quote__booking=booking)
    approval = asked.select_related("quote__consent__given_by", "approver", "traveler").last()
    if approval is None:
        raise Http404(_("Nobody has been asked to approve this trip."))
    context = {
        "page": TripPage(booking, request.user),
        "booking": booking,
        "approval": approval,
        "cleared": [person for person in booking.party if person.pk in approval.cleared],
        "form": form,
        "error": refusal,
    }
    return render(request, "trips/approval.html", context, status=status_of(refusal))


def _after_deciding(request: PageRequest, booking_id: UUID) -> HttpResponse:
    """Someone who covered for a manager loses sight of a trip that goes to the next approver."""
    if visible_bookings(request.user).filter(pk=booking_id).exists():
        return redirect("bookings:approval", booking_id)
    messages.success(request, _("Approved. Another traveler’s approver is asked next."))
    return redirect("bookings:inbox")
